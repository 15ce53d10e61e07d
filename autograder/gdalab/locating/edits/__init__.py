"""All the small edits of a draft. They are general: none is drawn from an exercise's reference."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edits.calls import call_edits
from gdalab.locating.edits.omissions import NOT_CENTRED, omission_edits
from gdalab.locating.edits.operators import NO_ALLOWANCE, operator_edits
from gdalab.locating.edits.precision import cancellation_in, precision_edits
from gdalab.locating.edits.reductions import reduction_edits
from gdalab.locating.edits.sites import Rewrite, Rewrites, Site, Surroundings
from gdalab.locating.edits.statements import statement_edits
from gdalab.locating.edits.synthesis import Synthesis
from gdalab.locating.edits.twins import twin_edits
from gdalab.locating.edits.values import value_edits
from gdalab.locating.leads import Target
from gdalab.locating.running import Observation, Span, span_of
from gdalab.locating.undefined_names import import_of, undefined_message

_KINDS = (operator_edits, call_edits, reduction_edits, precision_edits, value_edits, omission_edits)
_WORD = re.compile(r"\w+")
_COST_OF_DISCARDING = 0.9
_COST_OF_DOUBTING_A_RIGHT_VALUE = 0.8
_MOST_REPEATS = 4
COST_OF_REPEATING = 0.6  # on another line


def edits_of(
    draft: Draft, seen: Observation, target: Target, helpers: dict[str, list[str]], error: str
) -> list[Edit]:
    """Those of the lines that ran, the likeliest first.

    `helpers` gives the parameters of the notebook's functions that an edit may call, and `error`
    the exception that the exercise raises on bad input.
    """
    edits: list[Edit] = []
    right, factor = target.right_spans(seen), target.factor_lacking(seen.attempt)
    for function in draft.tree.body:
        assert isinstance(function, ast.FunctionDef)
        others = {name: helpers[name] for name in helpers if name != function.name}
        around = Surroundings(draft, seen, function, others, factor)
        edits += [*_expression_edits(around, right), *statement_edits(around, error)]
        edits += twin_edits(around)
    if seen.undefined:
        edits = list(_definitions(edits, draft, seen))
    elif cancellation_in(draft, seen):  # centring above it, or going round it, would hide it
        edits = [edit for edit in edits if edit.message not in (NOT_CENTRED, NO_ALLOWANCE)]
    edits.sort(key=lambda edit: (edit.cost, edit.line, edit.changes.get(edit.line, "")))
    different: dict[object, Edit] = {}
    for edit in edits:
        different.setdefault(tuple(edit.changes.items()), edit)
    return list(different.values())


def synthesised_edits(
    draft: Draft, seen: Observation, target: Target, needed: dict[Span, Any]
) -> list[Edit]:
    """Those that give one expression its `needed` value, the likeliest first."""
    right, kinds = target.right_spans(seen), [Synthesis(needed)]
    functions = (node for node in draft.tree.body if isinstance(node, ast.FunctionDef))
    edits = (
        replace(edit, is_fitted=True)
        for function in functions
        for edit in _expression_edits(Surroundings(draft, seen, function, {}), right, kinds)
    )
    # A formula that does without a variable can stand in for any fault in that variable.
    return sorted((edit for edit in edits if not edit.discards), key=lambda edit: edit.cost)


def _definitions(edits: list[Edit], draft: Draft, seen: Observation) -> Iterator[Edit]:
    """The only edits to try for an undefined name: its import, or a name that may have been meant.

    Any other edit would get past the error only by removing code that may well be right.
    """
    name, line = seen.undefined, seen.attempt.line
    message = undefined_message(name)
    if statement := import_of(name):
        header = draft.function_at(line).lineno - 1
        changes = {header: f"{draft.lines[header]}\n    {statement}"}
        yield Edit(line, changes, 0.1, message, [ast.Name(name)])
        return
    for edit in edits:
        match edit.about:
            case [ast.Name(used) | ast.Call(ast.Name(used)), *_] if used == name and edit.renames:
                yield replace(edit, message=message, about=[ast.Name(name)], code="")


def _expression_edits(
    around: Surroundings, right: set[Span], kinds: Sequence[Callable[[Site], Rewrites]] = _KINDS
) -> Iterator[Edit]:
    lines, header = around.draft.lines, around.function.lineno - 1
    habits: dict[str, list[tuple[Span, str, Edit]]] = defaultdict(list)
    scopes = {line: around.scope(line) for line in [header, *around.seen.scopes]}
    read_once = {name for name in around.variables if around.reads[name] == 1}
    cleared = around.cleared(right)
    for node, parent in around.parents.items():
        if not isinstance(node, ast.expr) or node.lineno - 1 not in scopes:
            continue
        if getattr(parent, "func", None) is node or not _can_edit(node, parent):
            continue
        line, start, end = span = span_of(node)
        site, text = Site(node, parent, around, scopes[line]), lines[line].encode()
        before, old, after = text[:start].decode(), text[start:end].decode(), text[end:].decode()
        at_stake = read_once.intersection(_WORD.findall(old))
        for kind in kinds:
            for rewrite in kind(site):
                code = _in_place(node, rewrite)
                if rewrite.code == old:
                    continue
                changes = {line: before + code + after}
                edit = Edit(line, changes, rewrite.cost, rewrite.message, (node, *rewrite.about))
                edit.code, edit.renames = rewrite.code, rewrite.renames
                if at_stake and rewrite.code in around.unused:
                    edit.cost += 0.2  # the variable that it replaces may be wrongly defined
                elif at_stake and old not in code:
                    edit.discards = not at_stake <= set(_WORD.findall(code))
                    edit.cost += _COST_OF_DISCARDING * edit.discards
                edit.discards |= rewrite.discards
                if line == header:  # the stub supplied it, so it is seldom at fault
                    edit.cost += 1
                is_doubting = parent in cleared or (node in cleared and old not in code)
                if is_doubting and not rewrite.rearranges:  # fingerprints are blind to order
                    edit.cost += _COST_OF_DOUBTING_A_RIGHT_VALUE
                if kind is omission_edits and isinstance(parent, ast.Return):
                    edit.cost -= 0.02  # a last step is missed where the result is returned
                if rewrite.habit:
                    habits[rewrite.habit].append((span, code, edit))
                yield edit
    for found in habits.values():
        # A test of the input's range is often unmoved by the edit, and is then no part of the slip.
        rest = [each for each in found if not _is_a_guard(lines, each[0][0])]
        if 1 < len(rest) < len(found):
            yield from _together(lines, rest[:_MOST_REPEATS])
        if 1 < len(found) <= _MOST_REPEATS:
            yield from _together(lines, found)
        if len(found) > 2:
            for line in sorted({span[0] for span, _, _ in found}):
                if len(same := [each for each in found if each[0][0] == line]) > 1:
                    yield from _together(lines, same)


def _is_a_guard(lines: tuple[str, ...], line: int) -> bool:
    return lines[line].endswith(":") and lines[line + 1].lstrip().startswith("raise ")


def _can_edit(node: ast.expr, parent: ast.AST) -> bool:
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return isinstance(node, ast.Tuple | ast.Subscript) or isinstance(parent, ast.AugAssign)
    return not isinstance(node, ast.Starred | ast.JoinedStr)


def _in_place(node: ast.expr, rewrite: Rewrite) -> str:
    return rewrite.code if isinstance(node, ast.Slice) else f"({rewrite.code})"


def _together(lines: tuple[str, ...], found: list[tuple[Span, str, Edit]]) -> Iterator[Edit]:
    """One edit that makes them all, unless one lies inside another."""
    changes: dict[int, str] = {}
    found = sorted(found, key=lambda each: each[0], reverse=True)
    limit = (len(lines), 0)
    for (line, start, end), code, _ in found:
        if (line, end) > limit:
            return
        text, limit = changes.get(line, lines[line]).encode(), (line, start)
        changes[line] = text[:start].decode() + code + text[end:].decode()
    first = found[-1][2]
    cost = max(edit.cost for _, _, edit in found) + (COST_OF_REPEATING if len(changes) > 1 else 0.3)
    message = first.message + " The line has this slip more than once." * (len(changes) == 1)
    yield replace(first, changes=changes, cost=cost, message=message, is_repeated=True)
