"""The one entry point: from an exercise's outcomes to the mistake in them, and what it earns.

It reads outputs alone, so it gives the same answer in the grader and in a local check.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gdalab.cases import Case, Exercise, Outcome
from gdalab.diagnosis.credits import Credit
from gdalab.diagnosis.fitted import fit_nearly, fit_one_size, fit_pair, fit_rule
from gdalab.diagnosis.forms import FORM_EXPLANATIONS, reformed
from gdalab.diagnosis.named import fit_named
from gdalab.diagnosis.parts import fit_named_part, fit_parts
from gdalab.diagnosis.samples import Fit, Sample, samples_of
from gdalab.diagnosis.small_constants import fit_small_constant
from gdalab.judging.compare import judge

CHANGED_ARGUMENT = "changed-argument"
# An integer result is part of these mistakes, not a second one.
_CAUSES_OF_A_DTYPE = ("integer-buffer", "fractions-lost")


@dataclass(frozen=True)
class Diagnosis:
    """What is wrong with an answer: usually one name, and two for a pair of mistakes.

    `credits` holds, by index, each failing case that this accounts for, with the share it earns.
    `is_complete` says that one cause is known for every failing ordinary and edge case. `detail`
    holds fitted constants, and so may be shown only if the cases are public.
    """

    names: tuple[str, ...]
    explanation: str
    credits: dict[int, float]
    is_complete: bool
    detail: str = ""


def diagnose(exercise: Exercise, outcomes: Sequence[Outcome]) -> Diagnosis | None:
    """The named or fitted mistake in one outcome per case. None if all are right, or none fits."""
    # The student's own NumPy settings apply in a notebook, and wrong results overflow freely.
    with np.errstate(all="ignore"):
        return _diagnose(exercise, outcomes)


def _diagnose(exercise: Exercise, given: Sequence[Outcome]) -> Diagnosis | None:
    cases = exercise.cases
    if all(outcome.value is None for outcome in given):
        return None
    outcomes, forms = reformed(cases, given)
    wrong = {
        index
        for index, (case, outcome) in enumerate(zip(cases, outcomes, strict=True))
        if judge(case, replace(outcome, changed=()) if outcome.changed else outcome) != "right"
    }
    changed = {index for index, outcome in enumerate(given) if outcome.changed}
    if not (failing := wrong | changed | forms.keys()):
        return None
    samples = samples_of(cases, outcomes)
    tame = {index for index in wrong if cases[index].group.kind != "extreme"}
    as_given = fit_named(exercise, given)
    named = as_given or (fit_named(exercise, outcomes) if forms and wrong else None)
    fits = _fits_of_values(exercise, outcomes, samples, tame, named)
    best = max(fits, key=lambda fit: (not fit.is_vague, len(tame & fit.explained)), default=None)
    if best and best.names[0] in _CAUSES_OF_A_DTYPE:
        forms = {index: form for index, form in forms.items() if form != "wrong-dtype"}

    credits = {}
    for index in failing:
        shares = [fit.credit for fit in fits if index in fit.explained] if index in wrong else [1.0]
        if shares:
            is_misformed = index in forms or index in changed or index not in wrong
            credits[index] = max(shares) * (Credit.FORM if is_misformed else 1)
        # A credit that the instructor states in the catalogue overrides a family's.
        if best and best is named and named.credit and index in named.explained - changed:
            credits[index] = named.credit if as_given else credits.get(index, 0)
    if _is_lazy(samples):
        credits = dict.fromkeys(credits, 0.0)

    names, sentences = ([*best.names], [best.explanation]) if best else ([], [])
    # The form is worth naming only where the values are right, or wrong in a known way.
    slips = [forms[i] for i in sorted(forms) if i in credits and not _covers(as_given, i)]
    if best and best.names[0] == "inner-product":
        slips = []  # with one feature it gives the right number, which is no second mistake
    if slips and (best or not any(cases[index].group.kind == "ordinary" for index in wrong)):
        names.append(slips[0])
        sentences.append(FORM_EXPLANATIONS[slips[0]])
        if not best:
            sentences.insert(0, "The numbers themselves are right.")
    if changed & credits.keys():
        names.append(CHANGED_ARGUMENT)
    if not names:
        return None
    is_complete = tame <= (best.explained if best and not best.is_vague else set())
    detail = best.detail if best else ""
    return Diagnosis(tuple(dict.fromkeys(names)), " ".join(sentences), credits, is_complete, detail)


def _covers(fit: Fit | None, index: int) -> bool:
    return fit is not None and index in fit.explained


def _fits_of_values(
    exercise: Exercise,
    outcomes: Sequence[Outcome],
    samples: list[Sample],
    tame: set[int],
    named: Fit | None,
) -> list[Fit]:
    """What fits the `tame` wrong cases, in order of preference.

    1. The catalogue's mistake, whose explanation is the most particular.
    2. Families, until one accounts for every case. They also give a named mistake its credit.
    3. The right parts of a tuple or dict, which earn their share whatever is wrong with the others.
    """
    fits = [named] if named else []
    valueless = (exercise.cases[index] for index in tame - {sample.index for sample in samples})
    always_returns = all(case.raises or case.group.kind != "ordinary" for case in valueless)

    def is_settled() -> bool:
        return any(tame <= fit.explained and not fit.is_vague for fit in fits)

    def families() -> Iterator[Fit | None]:
        yield _fit_errors(exercise.cases, outcomes, tame)
        rule = fit_rule(exercise, samples) if always_returns else None
        # A tiny offset or factor is better explained by the constant that causes it.
        if always_returns and not (rule and rule.names[0] in ("ridge-added", "rounded")):
            yield fit_small_constant(exercise, samples)
        yield rule
        # These can fit by luck, so they add no credit to a mistake that is already known.
        if is_settled():
            return
        yield fit_one_size(exercise, samples, tame)
        if always_returns:
            yield fit_pair(exercise, samples) or fit_named_part(exercise, samples)
            yield fit_nearly(samples)

    if not tame or (named and named.credit and is_settled()):
        return fits
    for fit in filter(None, families()):
        fits.append(fit)
        if tame <= fit.explained and not fit.is_vague:
            break
    if always_returns and (parts := fit_parts(exercise, samples)):
        fits.append(parts)
    return fits


def _fit_errors(cases: Sequence[Case], outcomes: Sequence[Outcome], wrong: set[int]) -> Fit | None:
    """A fit if the only `wrong` cases are those on which an exception is required."""
    if not all(cases[index].raises and not outcomes[index].stop for index in wrong):
        return None
    error = cases[min(wrong)].raises
    if all(outcomes[index].failure for index in wrong):
        explanation = (
            f"Your values are right, and you refuse bad input, but not with `{error}`. Test for it"
            " first and raise that error yourself: `assert` raises a different one."
        )
        return Fit(("wrong-exception",), explanation, Credit.CONVENTION, frozenset(wrong))
    explanation = (
        f"Your values are right, but bad input gets a result where it should raise `{error}`. NumPy"
        " only warns, so test for it yourself. If you have a test, see whether it covers this case."
    )
    return Fit(("error-not-raised",), explanation, 0, frozenset(wrong))


def _is_lazy(samples: list[Sample]) -> bool:
    """Whether the answer returns one value, one number in any shape, or one of its arguments."""

    def is_argument(sample: Sample) -> bool:
        given: list[Any] = [*sample.case.args, *sample.case.kwargs.values()]
        arrays = [np.ravel(value) for value in given if isinstance(value, np.ndarray | float | int)]
        return all(any(np.array_equal(part.ravel(), a) for a in arrays) for part in sample.yours)

    def numbers(sample: Sample) -> tuple[bytes, ...]:
        flat = (part.ravel() for part in sample.yours)
        return tuple((part[:1] if (part == part[:1]).all() else part).tobytes() for part in flat)

    if len(samples) < 2:
        return False
    first = numbers(samples[0])
    return all(numbers(sample) == first for sample in samples) or all(map(is_argument, samples))
