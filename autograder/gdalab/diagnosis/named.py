"""Recognising a named mistake by its outputs. When in doubt, nothing is named."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

from gdalab.cases import Case, Exercise, Mistake, Outcome, Trace
from gdalab.diagnosis.samples import Fit
from gdalab.judging.compare import (
    close,
    describe_form,
    form_problem,
    has_the_keys,
    is_finite,
    is_numeric,
    is_out_of_range,
    leaves,
    returns_floats,
    shapes_of,
    size_of,
)

_LARGEST_KEPT_VALUE = 300
# A wrong formula is often worse conditioned than the right one, so the two need only make the same
# error to this many parts.
_SAME_ERROR = 1e-6
_MISTYPED = "right, but as "

Agreement = Literal["both-right", "same-value", "same-symptom", "contradiction", "no-evidence"]


class _Outline(NamedTuple):
    """Enough of a value to tell cheaply that most others differ from it."""

    shapes: list[tuple[int, ...] | None]
    total: float
    magnitude: float


@dataclass
class _Seen:
    """The student's outcome on one case, with what every comparison needs worked out once."""

    case: Case
    outcome: Outcome

    @cached_property
    def symptom(self) -> str:
        return _symptom(self.case, self.outcome)

    @cached_property
    def yours(self) -> _Outline:
        return _outline(self.outcome.value)

    @cached_property
    def expected(self) -> _Outline:
        return _outline(self.case.expected)


def trace_of(case: Case, outcome: Outcome) -> Trace:
    """What is worth storing of a known mistake's outcome."""
    symptom = _symptom(case, outcome)
    reproducible = case.group.kind != "extreme" and size_of(outcome.value) <= _LARGEST_KEPT_VALUE
    return Trace(symptom, outcome.value if symptom == "wrong" and reproducible else None)


def fit_named(exercise: Exercise, outcomes: Sequence[Outcome]) -> Fit | None:
    """The catalogued mistake that fits best, unless another fits as well."""
    seen = list(map(_Seen, exercise.cases, outcomes))
    # Wrong ordinary cases rule out most mistakes at once, before their other traces are made.
    order = sorted(
        (index for index, case in enumerate(exercise.cases) if case.group.kind != "extreme"),
        key=lambda i: (seen[i].case.group.kind != "ordinary", seen[i].symptom != "wrong"),
    )
    fits = [
        (fit, mistake)
        for mistake in exercise.mistakes
        if not mistake.is_fitted and (fit := _fit(seen, order, mistake))
    ]
    best = max((fit for fit, _ in fits), default=None)
    winners = [mistake for fit, mistake in fits if fit == best]
    if len({mistake.name for mistake in winners}) != 1:
        return None
    mistake = winners[0]
    agreements = (_agreement(s, s.symptom, mistake.traces[i]) for i, s in enumerate(seen))
    followed = (i for i, found in enumerate(agreements) if found in ("same-value", "same-symptom"))
    return Fit((mistake.name,), mistake.explanation, mistake.credit, frozenset(followed))


def _symptom(case: Case, outcome: Outcome) -> str:
    if outcome.stop:
        return "stopped"
    if case.group.kind == "extreme" and not case.raises and is_out_of_range(outcome):
        return "not finite"
    if outcome.failure:
        return (
            "right"
            if case.raises in outcome.failure.types
            else f"raised {outcome.failure.types[0]}"
        )
    if case.raises:
        return "not raised"
    if close(outcome.value, case.expected, case.tolerance):
        is_mistyped = form_problem(outcome.value, case.expected)
        return _MISTYPED + describe_form(outcome.value, required=True) if is_mistyped else "right"
    is_comparable = has_the_keys(outcome.value, case.expected)
    if not is_comparable or not all(map(is_numeric, leaves(outcome.value))):
        return "not numeric"
    return "wrong" if is_finite(outcome.value) else "not finite"


def _agreement(seen: _Seen, symptom: str, trace: Trace) -> Agreement:
    case = seen.case
    if symptom == trace.symptom == "right":
        return "both-right"
    if trace.value is not None and symptom == "wrong":
        if _is_same_value(seen, trace):
            return "same-value"
        return "contradiction" if seen.yours.shapes == _outline_of(trace).shapes else "no-evidence"
    if symptom == trace.symptom:
        is_specific = symptom.startswith(_MISTYPED) and case.group.kind != "extreme"
        return "same-value" if is_specific else "same-symptom"
    if symptom.startswith(_MISTYPED):
        # Labels as booleans, say, must not hide or imitate a mistake in the values.
        return _agreement(seen, "right", trace)
    if (symptom, trace.symptom) == ("right", "wrong"):
        return "contradiction"
    if symptom == "wrong" and trace.symptom.startswith("right"):
        return "contradiction" if seen.yours.shapes == seen.expected.shapes else "no-evidence"
    # One of the two raises or gives NaN here: variants of one mistake differ in just that way.
    return "no-evidence"


def _is_same_value(seen: _Seen, trace: Trace) -> bool:
    tolerance, theirs = seen.case.tolerance, _outline_of(trace)
    # No entry may differ by more than this, so neither may the totals by more than a multiple.
    bound = (tolerance.relative + _SAME_ERROR) * (1 + theirs.magnitude + seen.expected.magnitude)
    if abs(seen.yours.total - theirs.total) > bound * _LARGEST_KEPT_VALUE:
        return False
    slack = _SAME_ERROR * _distance(trace.value, seen.case.expected)
    return close(seen.outcome.value, trace.value, tolerance, slack)


def _outline(value: Any) -> _Outline:
    arrays = [np.asarray(leaf) * 1.0 for leaf in leaves(value) if is_numeric(leaf)]
    with np.errstate(all="ignore"):
        total = sum(float(np.real(array).sum()) for array in arrays)
    magnitude = max((float(np.abs(array).max(initial=0)) for array in arrays), default=0.0)
    return _Outline(shapes_of(value), total, magnitude)


@lru_cache(maxsize=4096)
def _outline_of(trace: Trace) -> _Outline:
    return _outline(trace.value)


def _distance(value: Any, expected: Any) -> float:
    if shapes_of(value) != shapes_of(expected):
        return 0.0
    with np.errstate(all="ignore"):
        pairs = zip(leaves(value), leaves(expected), strict=True)
        gaps = [np.abs(np.asarray(part) * 1.0 - wanted) for part, wanted in pairs]
        return max(float(np.max(gap, where=np.isfinite(gap), initial=0.0)) for gap in gaps)


def _fit(seen: list[_Seen], tame_order: list[int], mistake: Mistake) -> tuple[int, ...] | None:
    """How well the outcomes fit the mistake (greater is better), or None if they do not."""

    def agreement(index: int) -> Agreement:
        return _agreement(seen[index], seen[index].symptom, mistake.traces[index])

    tame: Counter[Agreement] = Counter()
    ordinary: set[Agreement] = set()
    for index in tame_order:
        tame[found := agreement(index)] += 1
        if seen[index].case.group.kind == "ordinary":
            if found == "contradiction":
                return None
            ordinary.add(found)
    # With one feature, say, results of quite different shapes hold the same single number.
    if ordinary == {"no-evidence"}:
        return None
    values, contradictions = tame["same-value"], tame["contradiction"]
    misses = contradictions + tame["no-evidence"]
    is_instability = not values and not tame["same-symptom"]
    if contradictions:
        # Three equal wrong floats are no accident: the edge cases show a second mistake.
        fits = values >= max(3, 2 * contradictions) and returns_floats([s.case for s in seen])
    else:
        fits = values >= 2 or (not misses and values + tame["both-right"] > 0)
    if not fits:
        return None
    extreme = Counter(agreement(index) for index in range(len(seen)) if index not in tame_order)
    extreme_misses = extreme["contradiction"] + extreme["no-evidence"]
    # An instability shows on the extreme cases alone, and must show in just the same way.
    if is_instability and (extreme_misses or not extreme["same-symptom"]):
        return None
    return (-contradictions, values - misses, tame["same-symptom"], -extreme_misses)
