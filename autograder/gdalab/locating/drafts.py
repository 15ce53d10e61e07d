"""The student's functions as lines of text, and an edit as new text for some of those lines."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

_LONGEST_SNIPPET = 60


@dataclass(slots=True)
class Edit:
    """`changes` gives new text by line, and the fault that it would mend is on `line`.

    The less usual that fault, the higher the `cost`. `message` is a template for the code of the
    nodes in `about`. An edit that `discards` a part of the work may only hide a fault in that part.
    """

    line: int
    changes: dict[int, str]
    cost: float
    message: str
    about: Sequence[ast.AST] = ()
    code: str = ""  # what takes the place of the first of `about`, if that is an expression
    discards: bool = False
    is_repeated: bool = False  # it mends the same slip on each line that it changes
    is_fitted: bool = False  # it was made to fit one case, so doing so is no sign of progress
    renames: bool = False  # it puts a name that may have been meant in the place of another

    def words(self) -> str:
        return self.message.format(*(f"`{shortened(ast.unparse(node))}`" for node in self.about))

    def snippet(self) -> str:
        return ast.unparse(self.about[0]) if self.about else ""


@dataclass(frozen=True)
class Draft:
    """All the functions, one after another. `origins` are the lines' numbers in the first draft."""

    lines: tuple[str, ...]
    origins: tuple[int, ...]

    @classmethod
    def of(cls, functions: Sequence[str]) -> "Draft":
        lines = tuple("\n".join(functions).split("\n"))
        return cls(lines, tuple(range(len(lines))))

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse("\n".join(self.lines))

    def normal_form(self) -> str:
        """Empty if an edit has broken its syntax."""
        try:
            return ast.dump(self.tree)
        except SyntaxError:
            return ""

    def function_at(self, line: int) -> ast.FunctionDef:
        function = next(f for f in reversed(self.tree.body) if f.lineno - 1 <= line)
        assert isinstance(function, ast.FunctionDef)
        return function

    def edited(self, edit: Edit) -> "Draft":
        changed = {self.lines[line].strip(): self.origins[line] for line in edit.changes}
        lines, origins = [], []
        for line, (text, origin) in enumerate(zip(self.lines, self.origins, strict=True)):
            for new in edit.changes.get(line, text).split("\n"):
                lines.append(new)
                # A statement that was only moved is still the one that the student typed.
                origins.append(changed.get(new.strip(), origin) if new != text else origin)
        return Draft(tuple(lines), tuple(origins))


def indent_of(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" "))]


def shortened(code: str, longest: int = _LONGEST_SNIPPET) -> str:
    """To stand between backticks in a sentence."""
    code = code.partition("\n")[0].replace("`", "'")
    half = longest // 2
    return code if len(code) <= longest else f"{code[:half]} … {code[-half:]}"
