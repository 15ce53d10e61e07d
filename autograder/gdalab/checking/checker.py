"""Judging each exercise of one notebook: in which view, with what help, and for how long."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from gdalab import limits
from gdalab.cases import Exercise, Outcome
from gdalab.checking.notebook_runs import CannotRun, NotebookRuns
from gdalab.checking.views import View
from gdalab.diagnosis.diagnose import Diagnosis
from gdalab.diagnosis.explain import assess, unattempted
from gdalab.execution.program import Program
from gdalab.guests.budget import Budget
from gdalab.guests.guest_process import GuestProcess
from gdalab.judging.trial import Trial
from gdalab.results import ExerciseResult


class Tests(Protocol):
    """An assignment's cases. They may be shown to the student only if they are `public`.

    The grader's tests also have a reference, which can answer for earlier exercises.
    """

    public: bool
    has_reference: bool

    @property
    def exercises(self) -> dict[str, Exercise]: ...

    def with_mistakes(self, name: str) -> Exercise: ...

    def diagnose(self, name: str, outcomes: Sequence[Outcome]) -> Diagnosis | None: ...

    def run(self, name: str, guest: GuestProcess, assisted: list[str], budget: Budget) -> Trial:
        """Call the answer on its cases, with the reference answering for those `assisted`."""


@dataclass(frozen=True)
class Judged:
    """An exercise's result in one view of the notebook.

    `trial` holds the outcomes of the calls, and is None if the answer is not written. `is_in_doubt`
    says that it failed in a guest which earlier calls may have damaged.
    """

    result: ExerciseResult
    program: Program
    view: View
    trial: Trial | None = None
    mistake: Diagnosis | None = None
    is_in_doubt: bool = False

    @property
    def passed(self) -> bool:
        return self.result.status == "passed"

    @property
    def was_stopped(self) -> bool:
        return self.trial is not None and self.trial.stopped is not None


Remembered = dict[str, tuple[Hashable, Judged]]


class Checker:
    """Judges the exercises of one notebook.

    `remembered` may hold the results of an earlier checker. Each is reused until the code that it
    depends on changes.
    """

    def __init__(
        self, tests: Tests, runs: NotebookRuns, remembered: Remembered | None = None
    ) -> None:
        self.tests, self.runs = tests, runs
        self._judged = {} if remembered is None else remembered
        self._hung: set[str] = set()  # the source of each function that has run out of time
        self._spent = 0.0

    def judge(self, name: str) -> Judged:
        """Try the exercise in each view, and return the best result. Of equal ones, the first.

        Raises CannotRun if the notebook cannot be run within the limits.
        """
        version = self.runs.version(name)
        if name not in self._judged or self._judged[name][0] != version:
            self._judged[name] = version, self._best(name)
        return self._judged[name][1]

    def notes(self, names: list[str]) -> list[str]:
        """What was mended, left out or passed over in judging these exercises."""
        views = filter(None, (self.judge(name).view.note for name in names))
        return [*self.runs.program.notes, *self.runs.notes, *views]

    def _best(self, name: str) -> Judged:
        tried = []
        for judged in self._trials(name):
            if judged.passed:
                return judged
            tried.append(judged)
        return max(tried, key=lambda judged: (judged.result.score, judged.trial is not None))

    def _trials(self, name: str) -> Iterator[Judged]:
        first = self.runs.first_view(name)
        guest, is_in_doubt = self.runs.guest(first), False
        for judged in self._trials_in(first, name):
            is_in_doubt |= judged.is_in_doubt
            yield judged
        for view in self.runs.other_views(name, guest):
            yield from self._trials_in(view, name)
        if is_in_doubt:
            self.runs.close()
            yield from self._trials_in(first, name)

    def _trials_in(self, view: View, name: str) -> Iterator[Judged]:
        program = self.runs.guest(view).program
        if (answer := program.answers[name]).state != "written":
            yield Judged(unattempted(self.tests.exercises[name], answer), program, view)
            return
        for assisted in self._help_to_try(name, program, view):
            yield (judged := self._trial(name, view, assisted))
            if judged.was_stopped:
                return

    def _help_to_try(self, name: str, program: Program, view: View) -> list[list[str]]:
        """Sets of earlier exercises for the reference to answer, the likeliest to pass first.

        1. Those that are wrong, or were right only in another view.
        2. Only those that cannot be used at all: two mistakes can cancel.
        3. Carry-overs too. They have no points, so not even a fault that their cases miss may cost.
        """
        earlier = {other: self.judge(other) for other in program.earlier_than(name)}
        if not self.tests.has_reference:
            return [[]]
        wrong = [
            other
            for other, judged in earlier.items()
            if not judged.passed or judged.program.answers[other] != program.answers[other]
        ]
        unusable = [o for o in wrong if earlier[o].was_stopped or earlier[o].trial is None]
        excused = [
            other
            for other, judged in earlier.items()
            if other in wrong or judged.view != view or not self.tests.exercises[other].points
        ]
        return list(map(list, dict.fromkeys(map(tuple, [wrong, unusable, excused]))))

    def _trial(self, name: str, view: View, assisted: list[str]) -> Judged:
        if self._spent > limits.ALL_TRIALS_SECONDS:
            raise CannotRun(f"Its answers take more than {limits.ALL_TRIALS_SECONDS:g} s in all.")
        guest = self.runs.guest(view)
        program, shared_a_guest = guest.program, not guest.is_fresh
        budget = Budget(self._seconds_for(name, program, assisted), self.runs.launcher.folder)
        trial = self.tests.run(name, guest, assisted, budget)
        self._spent += budget.spent
        exercise, mistake = self.tests.exercises[name], None
        if not trial.passed:
            if trial.stopped:  # it may still hold the memory that it ran out of
                guest.close()
            self._remember_hang(trial, program)
            exercise = self.tests.with_mistakes(name)
            mistake = self.tests.diagnose(name, trial.outcomes)
        result = assess(exercise, program, trial, mistake, self.tests.public)
        result.assisted_by = assisted
        is_exposed = trial.stopped is not None or self.runs.views.could_be_damaged(name, program)
        return Judged(result, program, view, trial, mistake, shared_a_guest and is_exposed)

    def _seconds_for(self, name: str, program: Program, assisted: list[str]) -> float:
        running = [name, *program.reached_from(name, without=assisted)] if self._hung else []
        has_hung = any(self._hung & _sources_of(other, program) for other in running)
        return limits.SECONDS_AFTER_A_HANG if has_hung else limits.CPU_SECONDS

    def _remember_hang(self, trial: Trial, program: Program) -> None:
        if trial.stopped and trial.stopped.stop == "timeout":
            steps = filter(None, map(program.step_at, trial.stopped.stack))
            # A right answer that an endless loop kept calling is not to blame.
            cleared = (_sources_of(n, j.program) for n, (_, j) in self._judged.items() if j.passed)
            self._hung |= {step.statement.source for step in steps}.difference(*cleared)


def _sources_of(name: str, program: Program) -> set[str]:
    return {step.statement.source for step in program.steps_of(name)}
