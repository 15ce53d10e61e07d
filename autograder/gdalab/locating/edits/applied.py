"""A call in one form, whether it is written `np.sum(x)` or `x.sum()`."""

import ast
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from gdalab.locating.edits.sites import NUMPY, Site


@dataclass
class Applied:
    """A call as a function of its `subject`: the first argument, or the object of a method."""

    site: Site
    name: str
    owner: str
    subject: ast.expr | None
    arguments: list[str]
    is_method: bool

    @classmethod
    def of(cls, site: Site, node: ast.Call) -> "Applied":
        arguments = [site.code(a) for a in node.args] + [site.around.text(k) for k in node.keywords]
        first = node.args[0] if node.args and not isinstance(node.args[0], ast.Starred) else None
        if not isinstance(node.func, ast.Attribute):
            return cls(site, site.code(node.func), "", first, arguments, False)
        owner = node.func.value
        is_method = not isinstance(site.value(owner), ModuleType | np.ufunc)
        subject = owner if is_method else first
        return cls(site, node.func.attr, f"{site.code(owner)}.", subject, arguments, is_method)

    def as_log_sum_exp(self, logs: str) -> str:
        """Of `logs` in place of the subject, along the same axes."""
        options = self.arguments[not self.is_method :]
        return f"{NUMPY}.logaddexp.reduce({', '.join([logs, *options])})"

    def on(self, subject: str) -> str:
        if self.is_method:
            return f"({subject}).{self.name}({', '.join(self.arguments)})"
        return self.taking([f"({subject})", *self.arguments[1:]])

    def taking(self, arguments: list[str]) -> str:
        return f"{self.owner}{self.name}({', '.join(arguments)})"

    def setting(self, *options: str) -> str:
        keywords = tuple(option.partition("=")[0] + "=" for option in options)
        return self.taking([*(a for a in self.arguments if not a.startswith(keywords)), *options])

    def renamed(self, name: str) -> str:
        """With NumPy's function of that name, where this one's owner has none."""
        arguments = ", ".join(self.arguments)
        if self.is_method and (hasattr(np.ndarray, name) or hasattr(list, name)):
            return f"{self.owner}{name}({arguments})"
        if self.is_method:
            arguments = f"{self.owner[:-1]}, {arguments}"
        if not self.owner and name in ("int", "float", "max", "min", "sum", "any", "all"):
            return f"{name}({arguments})"
        return f"{NUMPY}{'' if hasattr(np, name) else '.linalg'}.{name}({arguments})"
