"""Trying a draft's edits on one failing case, the likeliest first, and sorting out what they do."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdalab.locating.doubts import weighed
from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.examiner import Examiner
from gdalab.locating.running import Attempt

BATCH = 48
RESERVE = 0.5  # the share of the steps that one draft leaves for those after it
# After a repair is found, edits that cost up to this much more are still tried.
_LOOK_FURTHER = 0.85


@dataclass(slots=True)
class Repair:
    """An edit that passes the required cases. It leaves harder ones `failing`."""

    edit: Edit
    attempt: Attempt
    failing: list[int]


class EditTrials:
    """For `draft`, which fails the case `index` with the attempt `start`.

    `partial` edits mend that case but not all the `required` ones, and `misformed` edits leave
    only a type or a shape wrong. `limit` is the cost up to which every edit was tried.
    """

    def __init__(
        self, examiner: Examiner, draft: Draft, index: int, start: Attempt, required: list[int]
    ) -> None:
        self._examiner, self._draft, self._index, self._required = examiner, draft, index, required
        self._target = examiner.target(index)
        self._has_right_numbers = self._target.may_be_met_by(start)
        self._settled: set[int] = set()  # lines that have a whole repair
        self.limit = 0.0
        self.tried: list[tuple[Edit, Attempt]] = []
        self.repairs: list[Repair] = []
        self.partial: list[Edit] = []
        self.misformed: list[Edit] = []

    def run(self, edits: Sequence[Edit], limit: float) -> None:
        examiner, self.limit = self._examiner, limit
        reserve = RESERVE * examiner.steps_left
        for start in range(0, len(edits), BATCH):
            if examiner.steps_left <= 0 or all(edit.cost > self.limit for edit in edits[start:]):
                return
            if examiner.steps_left < reserve and not self.repairs:
                self.limit = min(self.limit, edits[start - 1].cost - 0.01)
                return
            batch = [
                edit
                for edit in edits[start : start + BATCH]
                if edit.cost <= self.limit and edit.line not in self._settled
            ]
            for edit, attempt in examiner.runner.attempts(self._draft, batch, self._target.case):
                examiner.steps_left -= examiner.steps_per_edit
                if not edit.is_fitted:
                    self.tried.append((edit, attempt))
                if edit.line not in self._settled and self._target.may_be_met_by(attempt):
                    if examiner.steps_left <= 0:
                        return
                    self._examine(edit, attempt)

    def _examine(self, edit: Edit, attempt: Attempt) -> None:
        """An edit that is loaded, and has the right numbers on the one case."""
        examiner = self._examiner
        if not examiner.passes(self._index):
            is_news = not self._has_right_numbers and len(self.misformed) < 3
            if is_news and all(map(examiner.is_near, self._required)):
                self.misformed.append(edit)
        elif (failing := examiner.failing(self._required)) is None:
            self.partial += [] if edit.is_fitted else [edit]
        else:
            self.repairs.append(Repair(weighed(edit, self._draft), attempt, failing))
            self._settled |= set() if failing else {edit.line}
            # One that leaves harder cases failing may only hide the fault.
            self.limit = min(
                repair.edit.cost + _LOOK_FURTHER * (3 if repair.failing else 1)
                for repair in self.repairs
            )
