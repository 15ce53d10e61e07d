"""An exercise's marks, group by group."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from gdalab.answers.program import Program
from gdalab.cases import Exercise, Mistake, Outcome
from gdalab.judging.compare import Verdict, judge
from gdalab.judging.errors import line_number
from gdalab.judging.matching import follows
from gdalab.results import GroupResult

_DETAILS: dict[str, str] = {
    "not-raised": "raised no error",
    "wrong-type": "wrong type",
    "wrong-shape": "wrong shape",
    "changed-argument": "changed its argument",
    "not-finite": "gave inf or NaN",
    "wrong-value": "wrong value",
    "timeout": "out of time",
    "memory": "out of memory",
    "crashed": "crashed",
}


@dataclass(frozen=True)
class Attempt:
    """One outcome and verdict per case, and the first outcome that was stopped.

    `failed_groups` failed a test that calls the function directly instead of listing cases.
    """

    outcomes: Sequence[Outcome]
    verdicts: Sequence[Verdict]
    failed_groups: Collection[str] = ()
    stopped: Outcome | None = None

    @classmethod
    def judged(
        cls,
        exercise: Exercise,
        outcomes: Sequence[Outcome],
        failed_groups: Collection[str] = (),
        direct_calls: Sequence[Outcome] = (),
    ) -> "Attempt":
        verdicts = [judge(*pair) for pair in zip(exercise.cases, outcomes, strict=True)]
        stopped = next((outcome for outcome in [*outcomes, *direct_calls] if outcome.stop), None)
        return cls(outcomes, verdicts, failed_groups, stopped)

    @property
    def passed(self) -> bool:
        return not self.failed_groups and all(verdict == "right" for verdict in self.verdicts)

    def passed_groups(self, exercise: Exercise) -> list[str]:
        pairs = zip(exercise.cases, self.verdicts, strict=True)
        failed = {case.group.name for case, verdict in pairs if verdict != "right"}
        return [g.name for g in exercise.groups if g.name not in {*failed, *self.failed_groups}]


def mark_groups(
    exercise: Exercise, program: Program, attempt: Attempt, mistake: Mistake | None
) -> list[GroupResult]:
    """A group passes or fails whole; a near miss earns its credit where it is all that is wrong."""
    total_weight = sum(group.weight for group in exercise.groups)
    results = []
    for group in exercise.groups:
        points = exercise.points * group.weight / total_weight
        failing = [
            index
            for index, case in enumerate(exercise.cases)
            if case.group.name == group.name and attempt.verdicts[index] != "right"
        ]
        if group.name in attempt.failed_groups:
            share, detail = 0.0, "a required property does not hold"
        elif failing:
            share = _credit(exercise, attempt, mistake, failing)
            detail = _detail(program, attempt.outcomes[failing[0]], attempt.verdicts[failing[0]])
        else:
            share, detail = 1.0, ""
        results.append(GroupResult(group.name, points * share, points, not detail, detail))
    return results


def _credit(
    exercise: Exercise, attempt: Attempt, mistake: Mistake | None, failing: list[int]
) -> float:
    if mistake is None:
        return 0.0
    alone = all(follows(exercise.cases[i], attempt.outcomes[i], mistake.traces[i]) for i in failing)
    return mistake.credit if alone else 0.0


def _detail(program: Program, outcome: Outcome, verdict: Verdict) -> str:
    if outcome.failure:
        line = line_number(program, outcome)
        return f"raised {outcome.failure.types[0]}" + (f" at line {line}" if line else "")
    return _DETAILS[outcome.stop or verdict]
