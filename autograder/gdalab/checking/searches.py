"""Having a guest search for an answer's faults, and naming what it finds."""

import pickle
from dataclasses import dataclass, field, replace
from functools import cached_property

from gdalab.cases import Exercise, Group, Outcome
from gdalab.diagnosis.diagnose import Diagnosis, diagnose
from gdalab.guests.budget import Budget
from gdalab.guests.guest_process import GuestProcess
from gdalab.guests.messages import Locate
from gdalab.judging.compare import judge
from gdalab.locating.findings import Brief, Findings, Spot
from gdalab.locating.functions import OwnFunction
from gdalab.locating.intermediates import obscurity, telling_case
from gdalab.locating.odds import Odds
from gdalab.locating.suspects import suspects_in

_CASES_WITH_KNOWN_RESULTS = 3
_USUAL_PLACE = "The mistake that your results show is usually made on a line like this one."


@dataclass(frozen=True)
class Located:
    """Faults in the normal form of an answer, with the known mistake that each is, if any.

    When they are mended, the `unmended` groups still fail, and `remaining` is the known mistake
    that is left. `right` is as in `Findings`.
    """

    spots: list[tuple[Spot, Diagnosis | None]] = field(default_factory=list)
    remaining: Diagnosis | None = None
    right: list[tuple[int, str]] = field(default_factory=list)
    unmended: list[str] = field(default_factory=list)


class Searcher:
    """For one exercise, with its public cases and its mistakes, among all the `exercises`."""

    def __init__(self, exercise: Exercise, exercises: dict[str, Exercise]) -> None:
        self.exercise = exercise
        before = list(exercises)[: list(exercises).index(exercise.name)]
        self.earlier = {name: exercises[name].parameters for name in before}

    def search(
        self,
        guest: GuestProcess,
        functions: list[OwnFunction],
        mistake: Diagnosis | None,
        budget: Budget,
    ) -> Located | None:
        """`mistake` is what the answer's outcomes show. None if the guest had to be stopped."""
        is_single = mistake is not None and mistake.is_complete and len(mistake.names) == 1
        texts = [function.text for function in functions]
        lines = "\n".join(texts).split("\n")
        suspects = self._suspects(mistake.names[0], lines) if mistake else {}
        odds = Odds(is_single, list(suspects))
        request = Locate(self._brief, [f.name for f in functions], texts, odds)
        if (found := guest.locate(request, len(self.exercise.cases), budget)) is None:
            return None
        located = self._named(found, mistake, is_single)
        has_repair = located.remaining or any(spot.repaired for spot, _ in located.spots)
        is_placed = has_repair or any(spot.line in suspects for spot, _ in located.spots)
        if is_placed or len(suspects) != 1 or not mistake or len(mistake.names) > 1:
            return located
        ((line, part),) = suspects.items()
        return Located([(Spot(line, _USUAL_PLACE, part), mistake)])

    def _named(self, found: Findings, mistake: Diagnosis | None, is_single: bool) -> Located:
        for half in [] if is_single else found.halves:
            remaining = self._known_in(half.alone)
            if remaining and len(remaining.names) == 1:
                return Located([(replace(half, alone=[]), None)], remaining)
        spots = [(replace(spot, alone=[]), self._known_in(spot.alone)) for spot in found.spots]
        # Two edits can imitate the repair of one mistake, with neither of them on its line.
        names = {known.names[0] for _, known in spots if known}
        if mistake and is_single and len(names - {*mistake.names}) == len(spots) == 2:
            failing = (self._failing(spot.alone) for spot in found.spots)
            if all(any(group.kind == "ordinary" for group in groups) for groups in failing):
                return Located(right=found.right)
        unmended = [group.name for group in self._failing(found.left)]
        return Located(spots, self._known_in(found.left), found.right, unmended)

    def _suspects(self, name: str, lines: list[str]) -> dict[int, str]:
        places = (mistake.places for mistake in self.exercise.mistakes if mistake.name == name)
        return suspects_in(lines, next(places, ()))

    def _known_in(self, outcomes: list[Outcome]) -> Diagnosis | None:
        mistake = diagnose(self.exercise, outcomes) if outcomes else None
        return mistake if mistake and mistake.is_complete else None

    def _failing(self, outcomes: list[Outcome]) -> list[Group]:
        calls = zip(self.exercise.cases, outcomes, strict=False)
        return list(dict.fromkeys(c.group for c, outcome in calls if judge(c, outcome) != "right"))

    @cached_property
    def _brief(self) -> bytes:
        exercise, cases = self.exercise, self.exercise.cases
        order = sorted(range(len(cases)), key=lambda index: obscurity(cases[index]))
        chosen = telling_case(exercise)
        telling = next((index for index in order if cases[index] is chosen), -1)
        named = [mistake for mistake in exercise.mistakes if not mistake.is_fitted]
        known = {
            index: [value for m in named if (value := m.traces[index].value) is not None]
            for index in order[:_CASES_WITH_KNOWN_RESULTS]
        }
        brief = Brief(
            exercise.name, cases, order, self.earlier, telling, known, exercise.intermediates
        )
        return pickle.dumps(brief)
