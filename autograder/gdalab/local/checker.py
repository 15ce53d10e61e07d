"""Checking answers on the public cases, by the grader's rules."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from gdalab import limits
from gdalab.cases import Exercise, Outcome
from gdalab.checkfile import Checks
from gdalab.checking.blame import blaming_a_later_exercise, blaming_an_earlier_exercise
from gdalab.checking.checker import Checker, Remembered
from gdalab.checking.faults import functions_to_search, repairs_in, with_faults
from gdalab.checking.notebook_runs import CannotRun, NotebookRuns
from gdalab.checking.searches import Located, Searcher
from gdalab.diagnosis.diagnose import Diagnosis, diagnose
from gdalab.guests.budget import Budget
from gdalab.guests.guest_process import GuestProcess
from gdalab.guests.messages import Request
from gdalab.judging.trial import Trial
from gdalab.locating.functions import OwnFunction
from gdalab.results import ExerciseResult, Fault


@dataclass
class PublicTests:
    exercises: dict[str, Exercise]
    public: bool = True
    has_reference: bool = False

    def with_mistakes(self, name: str) -> Exercise:
        return self.exercises[name]

    def diagnose(self, name: str, outcomes: Sequence[Outcome]) -> Diagnosis | None:
        return diagnose(self.exercises[name], outcomes)

    def run(self, name: str, guest: GuestProcess, assisted: list[str], budget: Budget) -> Trial:
        exercise = self.exercises[name]
        return Trial.judged(exercise, guest.call(Request.of_cases(exercise), budget))


class LocalChecker(Checker):
    def result(self, name: str) -> ExerciseResult:
        """The exercise's result, which names another exercise if that one causes the failure.

        If only the grader can test the values, an answer of the right type is "unchecked".
        """
        result = blaming_a_later_exercise(self, name) or blaming_an_earlier_exercise(self, name)[0]
        if self._tests_values(name) or result.status == "not-attempted":
            return result
        if result.status != "passed":
            return replace(result, score=0, status="failed", groups=[])
        message = f"Only the grader can tell whether the values of `{name}` are right."
        return replace(result, score=0, status="unchecked", message=message, groups=[])

    def _tests_values(self, name: str) -> bool:
        return any(not case.is_type_only for case in self.tests.exercises[name].cases)

    def located(self, name: str) -> ExerciseResult:
        """Like `result`, with the lines at fault added. That takes a search, so it is slower."""
        result = self.result(name)
        return with_faults(result, self.judge(name).program, *self._search(result))

    def repairs(self, name: str) -> list[tuple[Fault, str]]:
        """Each fault that a small edit mends, with the new code. Only self-study hints show it."""
        return repairs_in(name, self.judge(name).program, *self._search(self.result(name)))

    def _search(self, result: ExerciseResult) -> tuple[list[OwnFunction], Located | None]:
        name, exercises = result.name, self.tests.exercises
        judged = self.judge(name)
        functions = functions_to_search(judged, result)
        if not functions or not self._tests_values(name) or blaming_a_later_exercise(self, name):
            return [], None
        searcher = Searcher(exercises[name], exercises)
        try:
            # Other answers may have changed the state of the last guest.
            self.runs.close()
            guest = self.runs.guest(self.runs.widened(judged.view, [name, *searcher.earlier]))
        except CannotRun:
            return [], None
        budget = Budget(limits.SEARCH_SECONDS, self.runs.launcher.folder)
        return functions, searcher.search(guest, functions, judged.mistake, budget)

    def first_to_fix(self, name: str) -> str:
        """The earliest exercise in the chain that makes `name` fail, which may be `name` itself."""
        cause = blaming_an_earlier_exercise(self, name)[1]
        return self.first_to_fix(cause) if cause else name


@contextmanager
def checking(
    checks: Checks, runs: NotebookRuns, remembered: Remembered | None = None
) -> Iterator[LocalChecker]:
    """Yield a checker with warnings silenced, and end its guest when the block is left."""
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            yield LocalChecker(PublicTests(checks.exercises), runs, remembered)
    finally:
        runs.close()
