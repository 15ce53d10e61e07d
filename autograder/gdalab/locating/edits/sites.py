"""The places in a draft that an edit can change, with what one call showed of them."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gdalab.locating.drafts import Draft
from gdalab.locating.functions import statements_in
from gdalab.locating.running import Observation, Span, span_of

Shape = tuple[int, ...]
NUMPY = "_numpy_"  # in an edit, whatever the student calls it

_TIGHT = (ast.Name, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp, ast.Slice)


class Rewrite(NamedTuple):
    """New `code` for a site. In `message`, {0} is the site's code and {1}... are those of `about`.

    Rewrites with the same `habit` are also tried together, as one slip is often made twice.
    """

    code: str
    cost: float
    message: str
    about: tuple[ast.AST, ...] = ()
    habit: str = ""
    rearranges: bool = False  # it changes the entries' order, and none of their values
    renames: bool = False  # it puts a name that may have been meant in the place of another
    discards: bool = False  # it leaves out a whole step of the work


Rewrites = Iterator[Rewrite]


@dataclass
class Surroundings:
    """One function. `reads` counts the uses of each name, and `unused` are variables with none.

    `helpers` gives the parameters of the notebook's functions that an edit may call. The result
    would be right if it were multiplied by `factor`, unless that is 0.
    """

    draft: Draft
    seen: Observation
    function: ast.FunctionDef
    helpers: dict[str, list[str]]
    factor: float = 0
    parameters: list[str] = field(init=False)
    reads: Counter[str] = field(init=False)
    unused: set[str] = field(init=False)
    variables: set[str] = field(init=False)
    parents: dict[ast.AST, ast.AST] = field(init=False)

    def __post_init__(self) -> None:
        self.parameters = [argument.arg for argument in self.function.args.args]
        self.variables, self.reads, self.parents = set(self.parameters), Counter(), {}
        pending: list[ast.AST] = [self.function]
        for node in pending:
            if isinstance(node, ast.Name):
                if isinstance(node.ctx, ast.Load):
                    self.reads[node.id] += 1
                else:
                    self.variables.add(node.id)
            elif isinstance(node, ast.arg):
                self.variables.add(node.arg)
            elif not isinstance(node, ast.JoinedStr | ast.Raise | ast.pattern):
                for child in ast.iter_child_nodes(node):
                    self.parents[child] = node
                    pending.append(child)
        self.unused = {name for name in self.variables - self.reads.keys() if name[0] != "_"}

    def statements(self) -> list[ast.stmt]:
        return list(statements_in(self.function))

    def text(self, node: ast.expr | ast.stmt | ast.keyword) -> str:
        line, start, end = span_of(node)
        return self.draft.lines[line].encode()[start:end].decode()

    def cleared(self, right: set[Span]) -> set[ast.AST]:
        """The expressions with right values, their parts, and the definitions that they rest on."""
        stores = Counter(
            n.id for n in self.parents if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        )
        definitions = {
            target.id: node.value
            for node in self.statements()
            if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
            if stores[target.id] == 1
        }
        pending: list[ast.AST] = [
            n for n in self.parents if isinstance(n, ast.expr) and span_of(n) in right
        ]
        cleared = set()
        for node in pending:
            if node not in cleared:
                cleared.add(node)
                pending += ast.iter_child_nodes(node)
                if isinstance(node, ast.Name) and node.id in definitions:
                    pending.append(definitions[node.id])
        return {node for node in cleared if isinstance(node, ast.expr | ast.keyword)}

    def scope(self, line: int) -> dict[str, Any]:
        held = self.seen.scopes.get(line, {})
        return {name: held[name] for name in sorted(held) if name in self.variables}


@dataclass(slots=True)
class Site:
    """One expression, and the variables in `scope` there."""

    node: ast.expr
    parent: ast.AST
    around: Surroundings
    scope: dict[str, Any]

    def code(self, node: ast.expr | None = None) -> str:
        """Of this or another expression, in brackets unless it can do without them."""
        node = node or self.node
        text = self.around.text(node)
        return text if isinstance(node, (*_TIGHT, ast.Starred)) else f"({text})"

    def value(self, node: ast.expr | None = None) -> Any:
        node = node or self.node
        if isinstance(node, ast.Constant):
            return node.value
        return self.around.seen.values.get(span_of(node))

    def shape(self, node: ast.expr | None = None) -> Shape | None:
        return shape_of(self.value(node))

    def may_have(self, dimensions: int, node: ast.expr | None = None) -> bool:
        """Whether it has at least so many dimensions, or was never computed."""
        shape = self.shape(node)
        return self.value(node) is None if shape is None else len(shape) >= dimensions

    @property
    def is_whole(self) -> bool:
        """Whether it is all that a statement assigns or returns, or one part of such a tuple."""
        parent = self.parent
        if isinstance(parent, ast.Tuple | ast.IfExp):
            parent = self.around.parents[parent]
        if isinstance(parent, ast.Call) and isinstance(parent.func, ast.Attribute):
            return parent.func.attr == "append" and parent.args == [self.node]
        if isinstance(parent, ast.ListComp):
            return self.node is parent.elt
        return isinstance(parent, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return)

    @property
    def is_index(self) -> bool:
        parent = self.parent
        if isinstance(parent, ast.Tuple):
            parent = self.around.parents[parent]
        is_inside = isinstance(parent, ast.Subscript) and parent.value is not self.node
        return is_inside or isinstance(parent, ast.Slice)

    def sizes(self) -> Iterator[str]:
        """Code for each different count that is at hand: a variable, or a length of an array."""
        found: dict[object, str] = {}
        for name, value in self.scope.items():
            if is_count(value):
                found[name] = name
                found.setdefault((int(value), 0), "")
        for name, value in self.scope.items():
            for axis, length in enumerate(value.shape if isinstance(value, np.ndarray) else ()):
                # The axes of an argument may be equally long by chance.
                key = (name, axis) if name in self.around.parameters else (length, 0)
                found.setdefault(key, f"{name}.shape[{axis}]")
                found.setdefault((length, 0), "")
        return filter(None, found.values())


def shape_of(value: Any) -> Shape | None:
    if isinstance(value, np.ndarray | np.generic):
        return value.shape
    return () if isinstance(value, int | float) else None


def is_count(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def kind_of(value: Any) -> str:
    """NumPy's letter for its type of number, or nothing."""
    return np.asarray(value).dtype.kind if shape_of(value) is not None else ""
