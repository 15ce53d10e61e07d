"""Signs that an edit which works only makes up for a fault that stands on another line.

Outputs cannot tell such an edit from the true repair, but the code around it often can. The
weights are costs, as an edit's are, and come from comparing rival repairs of labelled answers.
"""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edits.sites import Site, Surroundings
from gdalab.locating.edits.twins import for_the_other_class
from gdalab.locating.running import Observation

_CONVERTING = ("float", "int", "array", "asarray", "stack")
# What the parts of a table's shape are usually called.
_ROWS, _COLUMNS = ("m", "n"), ("d", "p", "dim", "n_features")
_LABEL = re.compile(r"(?:== |\[)([01])\b")
_OPPOSITE = {"*": "/", "/": "*", "+": "-", "-": "+"}
_SCALING = re.compile(r"2 \* \$|\(?\$\)? [*/] [\w.\[\]]+")
_WITH_A_NAME = re.compile(r" ([-+*/]) \(*([^\W\d]\w*)")
# For a step that changes the kind of a quantity, the names of variables that have yet to take it.
_NAMES_BEFORE = {
    ".exp(": re.compile(r"log|^l[lnp]", re.IGNORECASE),
    ".sqrt(": re.compile(r"var|sq|2$|^v\d?$", re.IGNORECASE),
    "** 2": re.compile(r"len|norm|std|sd|sigma|^[rz]", re.IGNORECASE),
}


def likeliest_first(edits: Iterable[Edit], draft: Draft) -> list[Edit]:
    return sorted((weighed(edit, draft) for edit in edits), key=lambda edit: edit.cost)


def weighed(edit: Edit, draft: Draft) -> Edit:
    """With its doubts added to its cost."""
    if not edit.code or not isinstance(node := edit.about[0], ast.expr):
        return edit
    around = Surroundings(draft, Observation(), draft.function_at(edit.line), {})
    change = _Change(Site(node, around.parents[node], around, {}), edit)
    doubts = _of_an_added_step if change.step else _of_a_replacement
    return replace(
        edit, cost=edit.cost + doubts(change) + _of_numbering(change) + _of_symmetry(change)
    )


@dataclass
class _Change:
    site: Site
    edit: Edit

    @property
    def old(self) -> str:
        return self.site.around.text(self.site.node)

    @property
    def step(self) -> str:
        """The code that is put around the old expression, which stands in it as `$`."""
        step, count = re.subn(rf"(?<![\w.]){re.escape(self.old)}(?!\w)", "$", self.edit.code)
        return step if count else ""

    @property
    def statement(self) -> ast.stmt:
        node: ast.AST = self.site.node
        while not isinstance(node, ast.stmt):
            node = self.site.around.parents[node]
        return node

    @property
    def above(self) -> str:
        around = self.site.around
        return "\n".join(around.draft.lines[around.function.lineno : self.edit.line])

    @property
    def below(self) -> str:
        around = self.site.around
        return "\n".join(around.draft.lines[self.edit.line + 1 : around.function.end_lineno])

    @property
    def is_definition(self) -> bool:
        return self.site.is_whole and not isinstance(self.statement, ast.Return)

    def variable_in(self, node: ast.expr | None) -> str:
        """The variable that `node` only hands on, if the function works that one out itself."""
        match node:
            case ast.Name(name) if name not in self.site.around.parameters:
                return name
            case ast.Call(ast.Name(call) | ast.Attribute(_, call), [inner]) if call in _CONVERTING:
                return self.variable_in(inner)
        return ""


def _of_an_added_step(change: _Change) -> float:
    """A step can be added wherever the value passes, so its place says less than a change's."""
    doubts = (_of_undoing, _of_a_conversion, _of_scaling_the_terms, _of_a_last_step)
    return 0.25 + sum(doubt(change) for doubt in doubts)


def _of_undoing(change: _Change) -> float:
    """A step that reverses a sign, an order or an operation which an earlier line chose."""
    step, is_variable = change.step, bool(change.variable_in(change.site.node))
    if step in ("-$", "1 - $", "sorted($)"):
        return 0.3 * (is_variable and not isinstance(change.site.parent, ast.Call))
    if "::-1" in step:
        return 0.4
    if step.endswith(".ravel()") and ("reshape" in change.old or "None" in change.old):
        return 1
    joined = _WITH_A_NAME.search(step)
    return 0.8 * bool(joined and f" {_OPPOSITE[joined[1]]} {joined[2]}" in change.above)


def _of_scaling_the_terms(change: _Change) -> float:
    """A factor of a whole sum is missed where the sum is made, and not in each of its terms."""
    match change.statement:
        case ast.Assign([ast.Name(name)]) | ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            summing = rf"(sum|mean|dot)\({name}\b|\b{name}\.(sum|mean)\(|\+= {name}$"
            is_summed = re.search(summing, change.below, re.MULTILINE)
            return 0.35 * bool(is_summed and _SCALING.fullmatch(change.step))
    return 0


def _of_a_last_step(change: _Change) -> float:
    match change.statement:
        case ast.Return() if "::-1" in change.step:
            return 0.4
        case ast.Return(ast.Tuple()):  # each part of a result is finished where it is made
            return 0.5 * bool(change.variable_in(change.site.node))
        case ast.Return(ast.Call(ast.Name(), [result], []) | result) if change.variable_in(result):
            # A variable is returned too soon, unless it is wrongly filled or in the wrong form.
            is_filled = re.search(
                rf"^ *{change.variable_in(result)}\[.*\] = ", change.above, re.MULTILINE
            )
            return 0.1 if is_filled or change.step in ("$.T", "$.real") else -0.45
    return 0


def _of_a_conversion(change: _Change) -> float:
    """A variable's name tells whether it was meant to hold a logarithm, a square or a root."""
    before = next((names for step, names in _NAMES_BEFORE.items() if step in change.step), None)
    node = change.site.node
    if before is None:
        return 0
    if used := change.variable_in(node.value if isinstance(node, ast.Subscript) else node):
        return 0 if before.search(used) else 0.6
    match change.statement:
        case ast.Assign([ast.Name(defined)]) if change.is_definition and before.search(defined):
            return 0.5
    return 0


def _of_a_replacement(change: _Change) -> float:
    code, around = change.edit.code, change.site.around
    match change.statement:
        case ast.Assign([ast.Name(name)], ast.BinOp() as value) if value is change.site.node:
            if code.isidentifier() and code != name and re.search(rf"\b{code}\b", change.below):
                return 1.4  # the fault is likelier to be that later lines mix the two up
        case ast.Assign([ast.Name(name)], ast.Call(ast.Name(called))) if change.site.is_whole:
            if len(name) > 3 and name in called and called not in code:
                return 1.2  # the variable is named for what it holds
    match change.site.node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.BinOp(ast.Constant(), _, term) | term):
            # The sign of a variable is likelier to be wrong where it is worked out.
            name, keeps_left = (
                change.variable_in(term),
                code.lstrip("(").startswith(around.text(left)),
            )
            return 0.25 * bool(name and name in code and keeps_left)
        case ast.Call() if "logaddexp" in code and "logaddexp" not in change.old:
            return 0.9  # it would hide a shift that is made wrongly
    return 0


def _of_numbering(change: _Change) -> float:
    """`n0 = np.sum(y == 0)` and `m, d = X.shape` agree with their names, and so are as meant."""
    if not isinstance(before := change.statement, ast.Assign):
        return 0
    after = ast.parse(change.edit.changes[change.edit.line].strip()).body[0]
    assert isinstance(after, ast.Assign)
    return _agreement(before.targets[0], before.value) - _agreement(after.targets[0], after.value)


def _agreement(target: ast.expr, value: ast.expr) -> float:
    match target, value:
        case ast.Tuple(names), ast.Tuple(values):
            return sum(map(_agreement, names, values))
        case ast.Tuple(names), _:
            written = [ast.unparse(name) for name in names]
            is_a_shape = written[0] in _ROWS or written[-1] in _COLUMNS
            return 0.4 * (is_a_shape or [name[-1] for name in written] == ["0", "1"])
        case ast.Name(name), _:
            return 1.4 * ({name[-1]} == set(_LABEL.findall(ast.unparse(value))))
    return 0


def _of_symmetry(change: _Change) -> float:
    """Two lines that do the same for class 0 and class 1 are seldom wrong one at a time."""
    line = change.site.around.draft.lines[change.edit.line]
    twin = for_the_other_class(line)
    has_twin = twin != line and twin in change.site.around.draft.lines
    return 0.5 * (has_twin and len(change.edit.changes) == 1)
