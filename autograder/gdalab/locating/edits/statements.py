"""Edits of whole statements: their kind, their indentation, their order, and their absence."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from gdalab.locating.drafts import Edit, indent_of
from gdalab.locating.edits.operators import MEANT, SYMBOLS
from gdalab.locating.edits.sites import NUMPY, Surroundings, is_count, kind_of, shape_of
from gdalab.locating.functions import expressions_of
from gdalab.locating.running import span_of

_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Assert, ast.Break)
_LOOPS = (ast.For, ast.While)
_STEP = "    "


def statement_edits(around: Surroundings, error: str) -> Iterator[Edit]:
    """`error` names the exception that the exercise raises on bad input, if any."""
    lines = around.draft.lines
    for node in around.statements():
        line = node.lineno - 1
        if line in around.seen.scopes:
            yield from _reused_names(around, node)
            yield from _crossed_names(around, node)
            for code, cost, message in _replacements(around, node, error):
                changes = {line: indent_of(lines[line]) + code}
                yield Edit(line, changes, cost, message, (node,))
        if lines[line].lstrip().startswith("elif "):
            message = "This test is skipped when the one above it has passed."
            yield Edit(line, {line: lines[line].replace("elif ", "if ", 1)}, 1.4, message)
        for block in (getattr(node, "body", []), getattr(node, "orelse", [])):
            yield from _moves(around, node, block)
    last = around.function.body[-1]
    if not isinstance(last, ast.Return | ast.Raise):
        line = (last.end_lineno or 1) - 1
        for name in sorted(around.variables):
            changes = {line: f"{lines[line]}\n{_STEP}return {name}"}
            yield Edit(line, changes, 1.2, "The function ends here without returning its result.")


def _reused_names(around: Surroundings, node: ast.stmt) -> Iterator[Edit]:
    """A variable that takes the name of one which is still in use."""
    lines, first, owner = around.draft.lines, node.lineno - 1, around.parents.get(node)
    match node:
        case ast.For(target):
            end = node.end_lineno
        case ast.Assign([target]) if isinstance(owner, _LOOPS) and isinstance(target, ast.Name):
            end = owner.end_lineno
        case _:
            return
    names = {part.id for part in ast.walk(target) if isinstance(part, ast.Name)}
    for name in sorted(names & around.seen.scopes[first].keys()):
        pattern = re.compile(rf"(?<![\w.]){name}\b")
        changes = {line: pattern.sub(f"{name}_", lines[line]) for line in range(first, end or 0)}
        changes[first] = pattern.sub(f"{name}_", lines[first], 1)
        yield Edit(first, changes, 1, f"This line overwrites `{name}`, which is still needed.")


def _crossed_names(around: Surroundings, node: ast.stmt) -> Iterator[Edit]:
    """Two variables that play the same part in one line, each in the other's place."""
    line = node.lineno - 1
    text, scope = around.draft.lines[line].encode(), around.scope(line)
    names = [e for e in expressions_of(node) if isinstance(e, ast.Name) and e.id in scope]
    for a, b in combinations(sorted(names, key=span_of), 2):
        first, second = around.parents.get(a), around.parents.get(b)
        if not (isinstance(first, ast.expr) and isinstance(second, ast.expr)) or a.id == b.id:
            continue
        if first is not second and around.text(first).replace(a.id, b.id) == around.text(second):
            (_, i, j), (_, k, m) = span_of(a), span_of(b)
            code = text[:i] + text[k:m] + text[j:k] + text[i:j] + text[m:]
            message = "{0} and {1} stand in each other's place."
            yield Edit(line, {line: code.decode()}, 1.9, message, (first, second))


def _other_targets(around: Surroundings, node: ast.AugAssign) -> Iterator[tuple[str, str]]:
    """What an update in place may have been meant for, with what is wrong."""
    name, scope = around.text(node.target), around.scope(node.lineno - 1)
    if isinstance(node.target, ast.Subscript):
        yield around.text(node.target.value), "{0} changes only one part of the array."
    if not (shape := shape_of(scope.get(name))):
        return
    for index in (other for other, value in scope.items() if is_count(value)):
        for form in ("{}", ":, {}", "{0}, {0}")[: 3 if len(shape) > 1 else 1]:
            yield f"{name}[{form.format(index)}]", f"{{0}} changes all of `{name}`, not one part."
    for other in around.statements():
        match other:
            case ast.Assign([ast.Name(defined)], ast.Subscript() as source) if defined == name:
                yield around.text(source), f"`{name}` is a copy, so {{0}} changes nothing else."


def _replacements(
    around: Surroundings, node: ast.stmt, error: str
) -> Iterator[tuple[str, float, str]]:
    text, scope = around.text, around.scope(node.lineno - 1)
    match node:
        case ast.Assign([target], value) if not isinstance(target, ast.Tuple | ast.List):
            if not isinstance(target, ast.Name) or target.id in scope:
                message = "{0} overwrites what was there, so the earlier values are lost."
                for symbol, cost in (("+", 0.9), ("-", 2), ("*", 2.5), ("/", 2.5)):
                    yield f"{text(target)} {symbol}= {text(value)}", cost, message
                yield "pass", 1.8, "{0} changes a value that should stay as it is."
            match target:
                case ast.Subscript(ast.Name(name)) if kind_of(scope.get(name)) == "i":
                    message = f"`{name}` holds integers, so {{0}} drops the fractions."
                    yield f"{name} = {name}.astype(float); {text(node)}", 2.1, message
            match target, value:
                case ast.Subscript(array, ast.Tuple([row, _])), ast.Constant():
                    message = "{0} sets one entry, and the rest of its row keeps its old values."
                    yield f"{text(array)}[{text(row)}] = 0; {text(node)}", 1.7, message
                case ast.Subscript(array, ast.Tuple([ast.Name(row), ast.Name(column)])), _:
                    message = "{0} fills only one side of the diagonal."
                    yield f"{text(array)}[{column}, {row}] = {text(node)}", 1.25, message
                case ast.Subscript(array), _ if text(target) in text(value):
                    code = text(node).replace(text(target), text(array))
                    yield code, 1.45, "{0} changes only one part of the array."
                case ast.Name(name), ast.UnaryOp(ast.USub()):
                    for other in sorted(scope.keys() - {name}):
                        message = f"{{0}} changes one sign, but `{other}` keeps its own."
                        yield f"{text(node)}; {other} = -{other}", 1.7, message
            if isinstance(target, ast.Name) and target.id in scope:
                message = f"{{0}} only gives the name `{target.id}` a new value: no array changes."
                yield f"{target.id}[...] = {text(value)}", 1.4, message
        case ast.Assign([_, _, *_] as targets, value):
            code = "; ".join(f"{text(target)} = {text(value)}" for target in targets)
            yield code, 0.5, "{0} gives one and the same object several names."
        case ast.AugAssign(target, op, value):
            symbol, left, right = SYMBOLS[type(op)], text(target), text(value)
            message = (
                f"`{symbol}=` works in place: it changes the original array, and keeps its type."
            )
            yield f"{left} = {left} {symbol} ({right})", 1, message
            if isinstance(target, ast.Subscript) and symbol == "+":
                index = text(target.slice)
                index = index if index.isidentifier() else f"{NUMPY}.s_[{index}]"
                message = "{0} counts an index only once, however often it is repeated."
                yield f"{NUMPY}.add.at({text(target.value)}, {index}, {right})", 1.1, message
            for update in around.statements() if symbol in "*/" else ():
                match update:
                    case ast.AugAssign(total, ast.Add(), term) if text(total) == left:
                        code = f"{left} += ({text(term)}) {symbol} ({right}) - ({text(term)})"
                        yield code, 1.5, "{0} changes the whole total so far, not its last term."
            for code, message in _other_targets(around, node):
                yield f"{code} {symbol}= {right}", 1.45, message
            yield f"{left} = {right}", 1.5, "{0} builds on an old value that should be replaced."
            for other, cost in MEANT.get(symbol, {}).items():
                message = f"`{symbol}=` is the wrong operation here."
                yield f"{left} {other}= {right}", cost + 0.2 * (symbol == "+"), message
            yield "pass", 1.6, "{0} changes a value that should stay as it is."
        case ast.Expr(value):
            yield f"return {text(value)}", 1, "The value of {0} is computed but not returned."
            yield "pass", 2, "{0} changes a value that should stay as it is."
            for name in sorted(
                {n.id for n in ast.walk(value) if isinstance(n, ast.Name)} & scope.keys()
            ):
                yield f"{name} = {text(value)}", 1, "The result of {0} is thrown away."
            match value:
                case ast.Call(ast.Attribute(ast.Name(name), "sort")) if name in scope:
                    code = f"{name} = {name}.copy(); {text(value)}"
                    yield code, 1, "{0} works in place, and so changes the original array."
            if isinstance(value, ast.Compare):
                yield text(value).replace("==", "=", 1), 1, "{0} compares, and assigns nothing."
            if error:
                yield f"raise {error}()", 1.2, "{0} raises no error."
        case ast.Return() | ast.Pass() if error:
            yield f"raise {error}()", 1.2, "{0} lets bad input pass without an error."
        case ast.Raise():
            if error:
                yield f"raise {error}()", 1, "{0} raises the wrong kind of error."
            yield "pass", 2.5, "{0} is reached for input that is valid."
        case ast.Assert(test):
            if error:
                code = f"if not ({text(test)}):\n{_STEP * 8}raise {error}()"
                yield code, 1, "`assert` raises the wrong kind of error."
            yield "pass", 2.5, "{0} refuses input that is valid."
        case ast.Break() | ast.Continue():
            for code in ("pass", "continue", "break"):
                yield code, 1.5, "{0} skips the wrong turns of the loop."
        case ast.If(orelse=[]) if around.draft.lines[node.lineno - 1].lstrip().startswith("if "):
            yield "if False:", 2.4, "This special case does not belong here."


def _neighbours(
    around: Surroundings, first: ast.stmt, second: ast.stmt, end: int
) -> Iterator[Edit]:
    """Edits of two statements that follow each other, in a block whose last line is `end`."""
    lines = around.draft.lines
    a, b = first.lineno - 1, second.lineno - 1
    if isinstance(second, _SIMPLE) and isinstance(first, (*_LOOPS, ast.If)):
        inside = "loop" if isinstance(first, _LOOPS) else "branch"
        message = f"{{0}} stands after the {inside}, so it does not run as a part of it."
        yield Edit(b, {b: _STEP + lines[b]}, 1.3, message, (second,))
    if isinstance(first, ast.If) and not first.orelse and isinstance(second, _SIMPLE):
        changes = {b: f"{indent_of(lines[b])}else:\n{_STEP}{lines[b]}"}
        last = first.body[-1]
        if not isinstance(last, ast.Return | ast.Raise | ast.Continue | ast.Break):
            message = "{0} runs even when the branch above it has been taken."
            yield Edit(b, changes, 1.3, message, (second,))
    if isinstance(first, ast.If) and not first.orelse and isinstance(second, ast.If):
        changes = {b: lines[b].replace("if ", "elif ", 1)}
        yield Edit(b, changes, 1.5, "This test is made even when the one above it has passed.")
    if isinstance(first, ast.Assign | ast.AugAssign) and lines[b].lstrip()[0] in "+-":
        changes = {a: f"{lines[a]} {lines[b].strip()}", b: f"{indent_of(lines[b])}pass"}
        message = "{0} is a statement of its own, and does not continue the line above."
        yield Edit(b, changes, 0.4, message, (second,))
    match first, second:
        case ast.If(body=[*_, ast.Return()]), ast.If(body=[ast.Raise()], orelse=[]):
            changes = {a: "\n".join([*lines[b : b + 2], lines[a]])}
            changes |= dict.fromkeys((b, b + 1), f"{indent_of(lines[b])}pass")
            yield Edit(a, changes, 1.3, "This case returns before the input has been checked.")
    if isinstance(first, ast.Return):
        changes = {a: f"{indent_of(lines[a])}pass", end: f"{lines[end]}\n{lines[a]}"}
        yield Edit(a, changes, 0.5, "The lines below this `return` never run.")
    match first, second:
        case ast.Assign([ast.Name(name)], value), ast.Assign([target], later):
            both = f"{name}, {around.text(target)} = ({around.text(value)}), "
            changes = {a: f"{indent_of(lines[a])}pass", b: indent_of(lines[b]) + both}
            changes[b] += f"({around.text(later)})"
            message = f"This line uses `{name}` after the line above has changed it."
            if name in around.scope(a):
                yield Edit(b, changes, 1.4, message)
    if isinstance(first, ast.Assign) and isinstance(second, _LOOPS):
        changes = {a: f"{indent_of(lines[a])}pass", b: f"{lines[b]}\n{_STEP}{lines[a]}"}
        yield Edit(a, changes, 1.6, "{0} runs only once, not for each turn of the loop.", (first,))
    if isinstance(first, _SIMPLE) and isinstance(second, ast.Assign | ast.AugAssign | ast.Expr):
        yield Edit(a, {a: lines[b], b: lines[a]}, 2.2, "{0} comes too early.", (first,))


def _moves(around: Surroundings, owner: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    lines = around.draft.lines
    where = "loop" if isinstance(owner, _LOOPS) else "branch"
    for first, second in pairwise(block):
        yield from _neighbours(around, first, second, (block[-1].end_lineno or 1) - 1)
    if owner is around.function or not block or isinstance(owner, ast.FunctionDef):
        return
    is_search = isinstance(owner, ast.If) and isinstance(around.parents[owner], _LOOPS)
    if is_search and isinstance(block[-1], ast.Assign):
        line = block[-1].lineno - 1
        message = "The loop goes on after {0}, so a later match replaces the first."
        yield Edit(line, {line: f"{lines[line]}; break"}, 1.4, message, (block[-1],))
    header = owner.lineno - 1
    for count in range(1, min(len(block), 3) + 1):
        moved = block[-count:]
        if all(isinstance(node, _SIMPLE) for node in moved) and count < len(block):
            changes = {node.lineno - 1: lines[node.lineno - 1][len(_STEP) :] for node in moved}
            message = f"{{0}} is indented inside the {where}, so it runs at the wrong time."
            yield Edit(moved[0].lineno - 1, changes, 0.6 + 0.3 * count, message, (moved[0],))
    if not isinstance(owner, _LOOPS):
        return
    for node in block:
        if isinstance(node, ast.Assign):
            line = node.lineno - 1
            changes = {
                header: f"{lines[line][len(_STEP) :]}\n{lines[header]}",
                line: f"{indent_of(lines[line])}pass",
            }
            message = "{0} is inside the loop, so it starts afresh at every turn."
            yield Edit(line, changes, 1.4, message, (node,))
    # An accumulator that is made before an outer loop, and never again.
    for node in around.statements():
        is_earlier = isinstance(node, ast.Assign) and node.lineno < owner.lineno - 1
        if is_earlier and node.col_offset == owner.col_offset:
            line = node.lineno - 1
            message = "{0} runs only once, not for each turn of the loop."
            yield Edit(
                line, {header: f"{lines[header]}\n{_STEP}{lines[line]}"}, 2, message, (node,)
            )
