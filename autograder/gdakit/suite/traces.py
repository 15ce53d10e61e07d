"""Running known mistakes on the cases, each case once and only when it is needed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from gdakit.suite.catalogue import KnownMistake
from gdalab.cases import Case, Exercise, Mistake, Outcome, Trace
from gdalab.diagnosis.credits import Credit
from gdalab.diagnosis.named import trace_of
from gdalab.diagnosis.samples import argument_of
from gdalab.diagnosis.small_constants import slope_trace
from gdalab.execution.calling import Function, run_case
from gdalab.judging.compare import returns_floats


class _Traces(Sequence[Trace]):
    """A mistake's traces, each computed when first read.

    That saves time, as the first case rules out most mistakes before any large case is run.
    """

    def __init__(self, length: int, trace: Callable[[int], Trace]) -> None:
        self._length, self._trace = length, cache(trace)

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        return self._trace(index)


class Variant:
    """One wrong function of the catalogue, on the cases of one seed."""

    def __init__(self, known: KnownMistake, function: Function, cases: list[Case]) -> None:
        self.known, self.function, self._cases = known, function, cases
        self._outcome = cache(lambda index: run_case(function, cases[index]))

    def outcomes(self) -> list[Outcome]:
        return [self._outcome(index) for index in range(len(self._cases))]

    def traced(self) -> Iterator[Mistake]:
        """The function as it is and, if it has a constant to fit, with any other constant."""
        known, count = self.known, len(self._cases)
        traces = _Traces(count, self._trace)
        mistake = Mistake(known.name, known.explanation, known.credit, traces, places=known.places)
        yield mistake
        if known.fit:
            yield replace(mistake, traces=_Traces(count, self._slope), is_fitted=True)

    def _trace(self, index: int) -> Trace:
        return trace_of(self._cases[index], self._outcome(index))

    def _slope(self, index: int) -> Trace:
        case, keyword = self._cases[index], self.known.fit
        return slope_trace(case, lambda c: run_case(partial(self.function, **{keyword: c}), case))


def general_mistakes(exercise: Exercise, reference: Function) -> Iterator[Mistake]:
    """A small constant added to a number, to a vector, or to the diagonal of a symmetric matrix."""
    for name in exercise.parameters:
        values = [argument_of(exercise, name, case) for case in exercise.cases]
        given = [value for value in values if isinstance(value, np.ndarray | float)]
        if not any(np.asarray(value).dtype.kind == "f" for value in given):
            continue
        is_ridge = all(map(_is_symmetric, given))
        # Nobody pads a table of data, and labels say too little to tell which argument is padded.
        is_table = any(np.ndim(value) > 1 for value in given)
        if not is_ridge and (is_table or not returns_floats(exercise.cases)):
            continue
        place = f"the diagonal of `{name}`" if is_ridge else f"`{name}`"
        explanation = (
            f"You add a small constant to {place}. Beside small enough values it is not small:"
            f" use `{name}` as it is."
        )
        trace = partial(_padded_trace, exercise, reference, name, is_ridge)
        yield Mistake(
            "ridge-added" if is_ridge else "epsilon-added",
            explanation,
            Credit.SMALL_CONSTANT,
            _Traces(len(exercise.cases), trace),
            is_fitted=True,
        )


def _is_symmetric(value: Any) -> bool:
    is_square = np.ndim(value) > 1 and value.shape[-1] == value.shape[-2]
    return is_square and np.allclose(value, value.swapaxes(-1, -2), atol=0)


def _padded_trace(
    exercise: Exercise, reference: Function, name: str, is_ridge: bool, index: int
) -> Trace:
    case, position = exercise.cases[index], exercise.parameters.index(name)
    value = argument_of(exercise, name, case)
    if not isinstance(value, np.ndarray | float):
        return Trace("unknown")

    def run(constant: float) -> Outcome:
        padded = value + constant * (np.eye(np.shape(value)[-1]) if is_ridge else 1)
        if position >= len(case.args):
            return run_case(reference, replace(case, kwargs=case.kwargs | {name: padded}))
        args = (*case.args[:position], padded, *case.args[position + 1 :])
        return run_case(reference, replace(case, args=args))

    return slope_trace(case, run)
