"""Which repairs to believe. Enough unusual edits can imitate any repair, on right lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from gdalab.locating.chains import Chain
from gdalab.locating.drafts import Edit
from gdalab.locating.edit_trials import Repair
from gdalab.locating.leads import Target
from gdalab.locating.spots import AS_LIKELY

COSTLIEST = 4.2
# What two or three edits may cost in all, if none of them mends anything alone.
_COSTLIEST_GUESSES = {2: 6.1, 3: 4.2}
_COSTLIEST_UNFINISHED = 3.95  # for edits that leave some cases failing
# The same, and what any repair may cost, where one known mistake accounts for the outcomes.
_COSTLIEST_GUESSES_IF_SINGLE = 3.5
_COSTLIEST_UNFINISHED_IF_SINGLE = 2.55
_COSTLIEST_IF_SINGLE = 5.0
_COSTLIEST_OFF_THE_SUSPECTS = 1.85

_SAVED_ON_A_SUSPECT = 0.35
_SAVED_BY_A_RIGHT_VALUE = 0.12
_COST_OF_THE_SAME_LINE = 0.3


@dataclass(frozen=True)
class Odds:
    """What an answer's outcomes tell before the search begins.

    `is_single` says that one known mistake accounts for them, so that even an unusual edit is
    likelier than two. `suspects` are the lines on which their mistake is usually typed.
    """

    is_single: bool
    suspects: Sequence[int] = ()

    def affordable(self, guesses: tuple[float, ...]) -> float:
        """The most that one more edit may cost."""
        if not guesses:
            return COSTLIEST
        most = _COSTLIEST_GUESSES[len(guesses) + 1]
        return (min(most, _COSTLIEST_GUESSES_IF_SINGLE) if self.is_single else most) - sum(guesses)

    def favouring_suspects(self, edits: list[Edit], chain: Chain) -> list[Edit]:
        """The likeliest first. Suspects are favoured until one of them has been edited."""
        for edit in () if self._has_edited_a_suspect(chain) else edits:
            edit.cost -= _SAVED_ON_A_SUSPECT * (chain.draft.origins[edit.line] in self.suspects)
        return sorted(edits, key=lambda edit: edit.cost)

    def is_far_fetched(self, mended: Chain) -> bool:
        costs = [made.edit.cost for made in mended.made]
        if not self.is_single:
            return bool(mended.failing) and sum(costs) > _COSTLIEST_UNFINISHED
        is_elsewhere = self.suspects and not self._has_edited_a_suspect(mended)
        if len(costs) > 2 or (is_elsewhere and max(costs) > _COSTLIEST_OFF_THE_SUSPECTS):
            return True
        most = _COSTLIEST_UNFINISHED_IF_SINGLE if mended.failing else _COSTLIEST_IF_SINGLE
        return sum(costs) > most

    def _has_edited_a_suspect(self, chain: Chain) -> bool:
        edited = {made.draft.origins[line] for made in chain.made for line in made.edit.changes}
        return not edited.isdisjoint(self.suspects)


def likeliest_of(chain: Chain, repairs: list[Repair], target: Target) -> Chain:
    """`chain` with the most usual of the repairs that leave the fewest cases failing.

    An edit that leaves more intermediate values right mends the cause, and not its effect. Two
    faults are likelier to be on two lines than on one.
    """

    def cost(repair: Repair) -> float:
        is_again = any(made.edit.line == repair.edit.line for made in chain.made)
        saved = _SAVED_BY_A_RIGHT_VALUE * target.right_values(repair.attempt)
        return repair.edit.cost + _COST_OF_THE_SAME_LINE * is_again - saved

    fewest = min(len(repair.failing) for repair in repairs)
    repairs = [repair for repair in repairs if len(repair.failing) == fewest]
    idle = {repair.edit.line - 1 for repair in repairs if _empties_a_branch(repair.edit, chain)}
    best, *others = sorted((r for r in repairs if r.edit.line not in idle), key=cost)
    rivals = [other.edit for other in others if cost(other) <= cost(best) + AS_LIKELY]
    return chain.after(best.edit, rivals, best.failing)


def _empties_a_branch(edit: Edit, chain: Chain) -> bool:
    """Then any change that keeps the test above it from holding would do too, and tells nothing."""
    is_removal = edit.changes.get(edit.line, "").strip() == "pass"
    return is_removal and chain.draft.lines[edit.line - 1].lstrip().startswith("if ")
