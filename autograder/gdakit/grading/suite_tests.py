"""A recorded suite as the tests that a `Checker` runs, with the reference at hand."""

from collections.abc import Sequence

from gdakit.grading.reference import Reference
from gdakit.grading.remembered_diagnoses import DiagnosisMemory
from gdakit.sandbox.remote_function import remote_function
from gdakit.suite.collected import Suite
from gdalab.cases import Exercise, Outcome
from gdalab.diagnosis.diagnose import Diagnosis
from gdalab.guests.budget import Budget
from gdalab.guests.guest_process import GuestProcess
from gdalab.guests.messages import Request
from gdalab.judging.trial import Trial


class SuiteTests:
    """One serves a whole class, so what students have in common is worked out once."""

    has_reference = True

    def __init__(self, suite: Suite, reference: Reference, public: bool) -> None:
        self.public = public
        self._suite, self._reference = suite, reference
        self._requests = {name: Request.of_cases(each) for name, each in suite.exercises.items()}
        self._diagnoses = DiagnosisMemory(suite)

    @property
    def exercises(self) -> dict[str, Exercise]:
        return self._suite.exercises

    def with_mistakes(self, name: str) -> Exercise:
        return self._suite.with_mistakes(name)

    def diagnose(self, name: str, outcomes: Sequence[Outcome]) -> Diagnosis | None:
        return self._diagnoses.diagnose(name, outcomes)

    def assist(self, name: str, guest: GuestProcess, assisted: list[str]) -> None:
        parameters = {other: self.exercises[other].parameters for other in assisted}
        guest.assist(name, parameters, self._reference.ask)

    def run(self, name: str, guest: GuestProcess, assisted: list[str], budget: Budget) -> Trial:
        self.assist(name, guest, assisted)
        outcomes = guest.call(self._requests[name], budget)
        direct: list[Outcome] = []

        def call_once(request: Request) -> Outcome:
            direct.extend(guest.call(request, budget))
            return direct[-1]

        failed = self._suite.failed_properties(name, remote_function(name, call_once))
        return Trial.judged(self.exercises[name], outcomes, failed, direct)
