"""What one watched call shows, for when no edit makes the cases pass."""

import ast

import numpy as np

from gdalab.cases import Case
from gdalab.judging.compare import is_finite
from gdalab.locating.drafts import Draft
from gdalab.locating.edits.precision import cancellation_in
from gdalab.locating.edits.sites import Surroundings
from gdalab.locating.findings import Spot
from gdalab.locating.functions import statements_in
from gdalab.locating.intermediates import fingerprint
from gdalab.locating.leads import Target, numbers_in
from gdalab.locating.running import Observation, Runner, span_of
from gdalab.locating.undefined_names import undefined_message

_MOST_VARIABLES = 6


def evident_fault(runner: Runner, draft: Draft, case: Case, seen: Observation) -> Spot | None:
    """A line that uses a missing name, makes an `np.matrix`, or leaves float64's range."""
    attempt = seen.attempt
    error = attempt.error
    if isinstance(error, AttributeError) and type(error.obj) is type(np) and attempt.line >= 0:
        return Spot(attempt.line, f"`{error.obj.__name__}` has no `{error.name}`.")
    if seen.undefined and attempt.line >= 0:
        return Spot(attempt.line, undefined_message(seen.undefined), seen.undefined)
    matrices = [span for span, value in seen.values.items() if isinstance(value, np.matrix)]
    if error and matrices:
        line, start, end = span = matrices[0]
        code, shape = draft.lines[line].encode()[start:end].decode(), seen.values[span].shape
        return Spot(
            line,
            f"This makes an `np.matrix`, of shape {shape} in one case. It stays two-dimensional"
            " through every later step, where a plain vector or array is expected.",
            code,
        )
    if case.group.kind != "ordinary" and (edit := cancellation_in(draft, seen)):
        return Spot(edit.line, edit.words(), edit.snippet())
    return number_lost(runner, draft, case) if case.group.kind == "extreme" else None


def number_lost(runner: Runner, draft: Draft, case: Case) -> Spot | None:
    """The line at which a number leaves float64's range, if the result is not finite for it."""
    seen = runner.observe(draft, case)
    given = numbers_in(seen.attempt.value)
    if given is None or is_finite(given.entries) or not is_finite(case.expected):
        return None
    # Underflow does no harm to exponentials that were shifted first, until a logarithm is taken.
    is_shifted = any(
        isinstance(node, ast.Call)
        and getattr(node.func, "attr", "") == "exp"
        and np.all(np.atleast_1d(seen.values.get(span_of(node), 0)).max(axis=-1, initial=0) == 1)
        for node in ast.walk(draft.tree)
    )
    with np.errstate(over="raise", divide="raise", under="ignore" if is_shifted else "raise"):
        strict = runner.attempt(case)
    if not isinstance(strict.error, FloatingPointError) or strict.line < 0:
        return None
    size = "large" if "overflow" in str(strict.error) else "small"
    if size == "large":
        with np.errstate(invalid="raise"):  # an infinity is harmless until it meets another
            later = runner.attempt(case)
        if "divide" in str(later.error) and later.line >= 0:
            return Spot(later.line, "On extreme input, this divides one infinity by another.")
    return Spot(strict.line, f"On extreme input, a number here gets too {size} for float64.")


def argument_left_behind(
    draft: Draft, seen: Observation, helpers: dict[str, list[str]]
) -> Spot | None:
    """A call that leaves an option at its default, while the caller's own is never used."""
    answer = draft.tree.body[0]
    assert isinstance(answer, ast.FunctionDef)
    around = Surroundings(draft, seen, answer, helpers)
    for node in around.parents:
        match node:
            case ast.Call(ast.Name(helper), given, []):
                for name in helpers.get(helper, [])[len(given) :]:
                    if name in around.parameters and name in around.unused:
                        message = f"`{name}` is not passed on to `{helper}`."
                        return Spot(node.lineno - 1, message, ast.unparse(node))
    return None


def misjudging_guard(draft: Draft, case: Case, seen: Observation) -> Spot | None:
    """The test that refuses valid input, or the only test for bad input if it lets some through."""
    guards = [
        node
        for node in statements_in(draft.tree)
        if isinstance(node, ast.If) and isinstance(node.body[0], ast.Raise)
    ]
    names = [node for node in ast.walk(draft.tree) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for guard in guards:
        line, test = guard.lineno - 1, ast.unparse(guard.test)
        if any(getattr(part, "id", "") in assigned for part in ast.walk(guard.test)):
            continue  # the test may be right, and the value that it is given wrong
        if not case.raises and seen.attempt.line == line + 1:
            return Spot(line, "This test refuses some input that is valid.", test)
        if case.raises and not seen.attempt.error and len(guards) == 1:
            return Spot(line, "Some input that should be refused gets past this test.", test)
    return None


def only_line_left(draft: Draft, seen: Observation, target: Target) -> Spot | None:
    """The one line that works something out, when all the others are known to give right values.

    The first line with an unknown value would not do: right answers take many routes.
    """
    # A fingerprint is blind to shape, and a stray axis of length 1 is a common fault.
    right = {span for span in target.right_spans(seen) if 1 not in np.shape(seen.values[span])}
    if not right or seen.attempt.error:
        return None
    left = []
    for function in draft.tree.body:
        assert isinstance(function, ast.FunctionDef)
        around = Surroundings(draft, seen, function, {})
        cleared = around.cleared(right)
        for node in around.statements():
            match node:
                case ast.If(_, [ast.Raise()]) | ast.Import() | ast.ImportFrom() | ast.FunctionDef():
                    pass
                case ast.If(_, [ast.Return()]) if node.lineno not in seen.scopes:
                    pass  # a special case that did not arise
                case ast.Assign([ast.Name()], value) if value in cleared:
                    pass
                case ast.Return(ast.Name()):
                    pass
                case ast.Assign([ast.Tuple()], ast.Call()):
                    return None  # no fingerprint tells whether its parts are right
                case _ if node.lineno - 1 in seen.scopes:
                    left.append(node.lineno - 1)
    message = (
        "On one of the cases, the other lines work out values that a right answer also computes."
        " So look for the fault here, or for a step that is missing."
    )
    return Spot(left[0], message) if len(left) == 1 else None


def right_so_far(draft: Draft, seen: Observation, target: Target) -> list[tuple[int, str]]:
    """The variables, with their lines, that are given a value on the way to the right result."""
    found = {}
    for node in statements_in(draft.tree):
        match node:
            case ast.Assign([ast.Name(name)], value):
                held = seen.values.get(span_of(value))
                # A fingerprint is blind to shape, and a stray axis of length 1 is a common fault.
                if fingerprint(held) in target.intermediates and 1 not in getattr(
                    held, "shape", ()
                ):
                    found[name] = node.lineno - 1
    return sorted((line, name) for name, line in found.items())[:_MOST_VARIABLES]
