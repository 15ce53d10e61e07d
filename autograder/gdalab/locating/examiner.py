"""Trying the loaded draft on the public cases, and counting the steps that a search has left."""

from collections.abc import Sequence

from gdalab.cases import Outcome
from gdalab.judging.compare import judge, size_of
from gdalab.locating.drafts import Draft
from gdalab.locating.findings import Brief
from gdalab.locating.leads import Target
from gdalab.locating.running import Observation, Runner

_STEPS_TO_COMPILE = 14
_MOST_STEPS_PER_CALL = 100  # so that even a slow answer gets its likeliest edits


class Examiner:
    """Cases are known by their indices in `brief`."""

    def __init__(self, runner: Runner, brief: Brief, steps: int) -> None:
        self.runner, self.brief = runner, brief
        self.steps_left, self.steps_per_call = steps, 1
        self._sizes = [size_of(case.args) for case in brief.cases]
        self._breaks_often: list[int] = []

    def target(self, index: int) -> Target:
        brief = self.brief
        intermediates = brief.intermediates if index == brief.telling else []
        return Target(brief.cases[index], brief.known.get(index, []), intermediates)

    @property
    def steps_per_edit(self) -> int:
        return _STEPS_TO_COMPILE + self.steps_per_call

    def kind(self, index: int) -> str:
        return self.brief.cases[index].group.kind

    def observe(self, draft: Draft, index: int) -> Observation:
        """It also tells how many steps the calls that follow are counted as."""
        seen = self.runner.observe(draft, self.brief.cases[index])
        self.steps_per_call = min(seen.steps, _MOST_STEPS_PER_CALL) + self._sizes[index] // 50
        return seen

    def passes(self, index: int) -> bool:
        case = self.brief.cases[index]
        self.steps_left -= 20 + self.steps_per_call + self._sizes[index] // 10
        return judge(case, self.runner.outcome(case)) == "right"

    def is_near(self, index: int) -> bool:
        """Whether the numbers are right, in whatever form."""
        self.steps_left -= self.steps_per_call
        target = self.target(index)
        return target.may_be_met_by(self.runner.attempt(target.case))

    def failing(self, required: Sequence[int] = ()) -> list[int] | None:
        """The cases that the loaded draft fails, or None as soon as it fails a `required` one."""
        for index in sorted(required, key=lambda index: index not in self._breaks_often):
            if not self.passes(index):
                self._breaks_often = [index, *self._breaks_often[:2]]
                return None
        return [i for i in self.brief.order if i not in required and not self.passes(i)]

    def required(self, failing: list[int]) -> list[int]:
        """A repair must mend every case of the tamest failing kind, and break no tame one."""
        kind = self.kind(failing[0])
        return [
            index
            for index in self.brief.order
            if self.kind(index) == kind or (index not in failing and self.kind(index) != "extreme")
        ]

    def outcomes(self, draft: Draft) -> list[Outcome]:
        is_loaded = self.runner.load(draft)
        return [self.runner.outcome(case) for case in self.brief.cases] if is_loaded else []
