"""Checking answers in this process, on the public cases."""

from gdalab.answers.calling import run_case
from gdalab.answers.loading import Functions
from gdalab.answers.program import Program
from gdalab.checkfile import Checks
from gdalab.judging.explain import assess, unattempted
from gdalab.judging.marks import Attempt
from gdalab.judging.matching import match_mistake
from gdalab.results import ExerciseResult


class LocalChecker:
    """Checks one version of the student's code, each exercise at most once."""

    def __init__(self, checks: Checks, program: Program) -> None:
        self._checks = checks
        self._program = program
        self._functions = Functions(program.recipes())
        self._results: dict[str, ExerciseResult] = {}

    def result(self, name: str) -> ExerciseResult:
        if name not in self._results:
            self._results[name] = self._check(name)
        return self._results[name]

    def _check(self, name: str) -> ExerciseResult:
        exercise, answer = self._checks.exercises[name], self._program.answers[name]
        if answer.state != "written":
            return unattempted(exercise, answer)
        outcomes = [run_case(self._functions[name], case) for case in exercise.cases]
        attempt = Attempt.judged(exercise, outcomes)
        earlier = [] if attempt.passed else self._program.earlier_than(name)
        failing = [other for other in earlier if self.result(other).status != "passed"]
        # The outputs of a function that calls a wrong one say nothing sure about its own code.
        mistake = None if attempt.passed or failing else match_mistake(exercise, outcomes)
        result = assess(exercise, self._program, attempt, mistake, public=True)
        if failing:
            result.problem, result.mistakes = "earlier-exercise", []
            result.example = result.picture = None
            result.message = (
                f"`{name}` uses `{failing[0]}`, which does not pass yet. Start there, with"
                f' `check("{failing[0]}")`: `{name}` itself may well be right.'
            )
        return result
