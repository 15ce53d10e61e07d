"""The search for edits that make the public cases pass, within a budget of steps."""

import builtins
import io
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from types import FunctionType

import numpy as np

from gdalab import limits
from gdalab.execution.calling import Function
from gdalab.judging.compare import is_finite, returns_floats
from gdalab.locating.chains import MOST_RIVALS, STRONG_PROMISE, Chain
from gdalab.locating.doubts import likeliest_first
from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edit_trials import BATCH, RESERVE, EditTrials
from gdalab.locating.edits import COST_OF_REPEATING, edits_of, synthesised_edits
from gdalab.locating.edits.sites import NUMPY
from gdalab.locating.examiner import Examiner
from gdalab.locating.findings import Brief, Findings, Spot
from gdalab.locating.intermediates import obscurity
from gdalab.locating.leads import Lead, Target, numbers_in
from gdalab.locating.needed_values import Solver
from gdalab.locating.odds import COSTLIEST, Odds, likeliest_of
from gdalab.locating.running import Observation, Runner
from gdalab.locating.second_case import reweighed
from gdalab.locating.spots import AS_LIKELY, Made, spot_of, spots_of
from gdalab.locating.without_edits import (
    argument_left_behind,
    evident_fault,
    misjudging_guard,
    number_lost,
    only_line_left,
    right_so_far,
)

_STEPS_TO_SOLVE = 8
_STEPS_TO_SYNTHESISE = 300
_STEPS_FOR_ANOTHER_FAULT = 40_000  # at least, once a repair has left harder cases failing
_MOST_EDITS_IN_A_ROW = 3
_CHEAPEST = 0.4
_SUREST_PROMISE = 20.0
_LEAST_PROMISE = -1.5
_COSTLIEST_HALF = 2.3
_MOST_HALVES = 2
_BLIND_GUESS = 1.25  # the most that each of two edits may cost, if neither looks like progress
_BLIND_PROMISE = 1.0
_MOST_BLIND = 8


def search(
    answer: Function,
    functions: Sequence[FunctionType],
    texts: Sequence[str],
    brief: Brief,
    odds: Odds,
) -> Findings:
    """`texts` are the normal forms of the live `functions`, which `answer` calls."""
    runner, unheard = Runner(answer, functions), io.StringIO()
    vars(builtins).update({NUMPY: np, "builtins": builtins})  # for the edits' code
    namespace = functions[0].__globals__
    helpers = {name: brief.helpers[name] for name in brief.helpers if callable(namespace.get(name))}
    for function in functions[1:]:
        code = function.__code__
        helpers[code.co_name] = list(code.co_varnames[: code.co_argcount])
    with runner.in_place(), runner.watchdog(), np.errstate(all="ignore"), redirect_stdout(unheard):
        steps = limits.SEARCH_STEPS_IF_NAMED if odds.is_single else limits.SEARCH_STEPS
        examiner = Examiner(runner, replace(brief, helpers=helpers), steps)
        return _Search(examiner, odds).run(Draft.of(texts))


class _Search:
    """Mends the tamest failing cases first. Where no one edit does, it follows the best leads."""

    def __init__(self, examiner: Examiner, odds: Odds) -> None:
        self._examiner, self._odds = examiner, odds
        self._runner, self._brief = examiner.runner, examiner.brief
        self._error = next((case.raises for case in self._brief.cases if case.raises), "")
        # Of the first draft: its watched call, its leads, and edits that mend its first case.
        self._seen: Observation | None = None
        self._leads: list[Lead] = []
        self._partial: list[Edit] = []

    def run(self, draft: Draft) -> Findings:
        if not self._runner.load(draft) or not (failing := self._examiner.failing()):
            return Findings()
        root = Chain(draft, [], failing)
        best = self._without_needless_edits(self._best_from(root))
        if not best.made or self._odds.is_far_fetched(best):
            best = self._partly_mended(root) or self._with_guards_mended(root) or root
        if not best.made:
            return self._without_edits(root)
        spots = spots_of(best.made, self._examiner)
        if not best.failing:
            return Findings(spots)
        left, index = self._examiner.outcomes(best.draft), best.failing[0]
        if len(spots) == 1 and (lost := self._number_lost(best, [index])):
            # The edit may have dropped the very step that kept the numbers in range.
            if best.made[0].edit.discards or _is_finite(self._examiner.observe(draft, index)):
                return self._without_edits(root)
            return Findings([*spots, replace(lost, alone=left)])
        return Findings(spots, left=left)

    def _with_guards_mended(self, root: Chain) -> Chain | None:
        """Bad input that gets no error is a fault of its own, whatever is wrong with the values."""
        brief, runner = self._brief, self._runner
        unguarded = [index for index in root.failing if brief.cases[index].raises]
        if not unguarded or unguarded == root.failing:
            return None
        order = [i for i in brief.order if i in unguarded or i not in root.failing]
        examiner = Examiner(runner, replace(brief, order=order), _STEPS_FOR_ANOTHER_FAULT)
        start = Chain(root.draft, [], unguarded)
        mended, _ = _Search(examiner, Odds(self._odds.is_single))._expand(start, start)
        if not (mended and runner.load(mended.draft)):
            return None
        # A test that refused valid input too would pass those cases.
        refuses = (runner.attempt(brief.cases[i]).error for i in root.failing if i not in unguarded)
        return None if any(refuses) else replace(mended, failing=self._examiner.failing() or [])

    def _best_from(self, root: Chain) -> Chain:
        examiner, best, pending, expanded = self._examiner, root, [root], set()
        while pending and examiner.steps_left > 0:
            chain = pending.pop(0)
            # In a normal form, so that an edit which undoes another leads nowhere new.
            if (key := (chain.draft.normal_form(), chain.costs, best.draft.lines)) in expanded:
                continue
            expanded.add(key)
            mended, leads = self._expand(chain, best)
            if mended:
                if best is root:
                    examiner.steps_left = max(examiner.steps_left, _STEPS_FOR_ANOTHER_FAULT)
                best = mended
                can_go_on = best.failing and len(best.made) < _MOST_EDITS_IN_A_ROW
                pending = [best, *best.rivals()] if can_go_on else []
            elif len(chain.made) + 1 < _MOST_EDITS_IN_A_ROW and chain.costs[1] > _BLIND_GUESS:
                pending = sorted([*pending, *leads], key=lambda each: -each.promise)
        return best

    def _without_edits(self, root: Chain) -> Findings:
        draft, seen, target = root.draft, self._seen, self._examiner.target(root.failing[0])
        assert seen is not None
        halves, right = self._halves(draft), right_so_far(draft, seen, target)
        evident = (
            evident_fault(self._runner, draft, target.case, seen)
            or argument_left_behind(draft, seen, self._brief.helpers)
            or misjudging_guard(draft, target.case, seen)
            or (None if len(self._odds.suspects) == 1 else only_line_left(draft, seen, target))
        )
        # Extreme input may show a fault of another kind than the one that has no line.
        is_tame = target.case.group.kind == "ordinary" and _is_finite(seen)
        if not evident and is_tame and (lost := self._number_lost(root, root.failing)):
            return Findings([lost], halves, right, self._examiner.outcomes(draft))
        return Findings([evident] if evident else [], halves, right)

    def _number_lost(self, chain: Chain, among: Sequence[int]) -> Spot | None:
        extreme = (self._brief.cases[i] for i in among if self._examiner.kind(i) == "extreme")
        spot = next(
            filter(None, (number_lost(self._runner, chain.draft, c) for c in extreme)), None
        )
        return spot and replace(spot, line=chain.draft.origins[spot.line])

    def _without_needless_edits(self, mended: Chain) -> Chain:
        """An edit that looked like progress may be no part of the repair that was found later."""
        if len(mended.made) < 2:
            return mended
        first = mended.made[0].draft
        lines = [line for made in mended.made for line in made.edit.changes]
        if len(set(lines)) < len(lines) or any(
            m.draft.origins != first.origins for m in mended.made
        ):
            return mended
        required = [index for index in self._brief.order if index not in mended.failing]
        for dropped in mended.made[:-1]:
            rest = Chain(first, [], [])
            for made in mended.made:
                if made is not dropped:
                    rest = rest.after(made.edit, made.rivals, mended.failing)
            if self._runner.load(rest.draft) and self._examiner.failing(required) == mended.failing:
                return self._without_needless_edits(rest)
        return mended

    def _partly_mended(self, root: Chain) -> Chain | None:
        """By an edit that makes several cases' floats right, and breaks none."""
        for edit in self._partial:
            if edit.discards or not self._runner.load(root.draft.edited(edit)):
                continue
            if (failing := self._examiner.failing()) and set(failing) < set(root.failing):
                cases = [self._brief.cases[i] for i in set(root.failing) - set(failing)]
                telling = [case for case in cases if not obscurity(case)[1]]
                mended = root.after(edit, self._partial, failing)
                if (
                    len(telling) > 1
                    and returns_floats(telling)
                    and not self._odds.is_far_fetched(mended)
                ):
                    return mended
        return None

    def _expand(self, chain: Chain, best: Chain) -> tuple[Chain | None, list[Chain]]:
        """The best repair of `chain` or, without one, the drafts that are worth going on with."""
        examiner, required = self._examiner, self._examiner.required(best.failing)
        limit = min(chain.costs[1], self._odds.affordable(chain.guesses))
        if chain is not best:
            if limit < _CHEAPEST or not self._runner.load(chain.draft):
                return None, []
            first = next((i for i in [best.failing[0], *required] if not examiner.passes(i)), None)
            if first is None:
                return replace(chain, failing=examiner.failing(required) or []), []
            chain.failing = [first]
        index = chain.failing[0]
        target, seen = examiner.target(index), examiner.observe(chain.draft, index)
        self._seen = self._seen or seen
        trials = EditTrials(examiner, chain.draft, index, seen.attempt, required)
        trials.run(self._edits(chain, seen, target), limit)
        pairs = () if chain.made else target.pairs(seen.attempt, trials.tried)
        if trials.repairs:
            likeliest = likeliest_of(chain, trials.repairs, target)
            edit = likeliest.made[-1].edit
            if edit.is_repeated and len(edit.changes) == 2:
                # One slip made twice can imitate two different slips that are each more usual.
                most = 2 * (edit.cost - COST_OF_REPEATING) - AS_LIKELY
                likelier = (pair for pair in pairs if pair[0].cost + pair[1].cost < most)
                return self._by_a_pair(chain, likelier, required) or likeliest, []
            return likeliest, []
        if mended := self._by_a_pair(chain, pairs, required):
            return mended, []
        examiner.steps_left -= 5 * len(trials.tried)
        leads = target.leads(seen.attempt, trials.tried)
        if not chain.guesses:
            leads = reweighed(leads, examiner, chain.draft, index, best.failing)
        return None, self._next_drafts(chain, trials, leads)

    def _edits(self, chain: Chain, seen: Observation, target: Target) -> list[Edit]:
        edits = edits_of(chain.draft, seen, target, self._brief.helpers, self._error)
        self._examiner.steps_left -= 2 * len(edits)
        edits = self._odds.favouring_suspects(edits, chain)
        least, most = chain.costs[0], self._odds.affordable(chain.guesses)
        edits = [edit for edit in edits if not least or edit.cost > least]
        if least:  # the usual edits have failed, but one that mended a case shows where to look
            promising = {edit.line for edit in self._partial}
            edits.sort(key=lambda edit: edit.line not in promising)
            edits[:0] = self._odds.favouring_suspects(
                self._synthesised(chain.draft, seen, target), chain
            )
        return [edit for edit in edits if edit.cost <= most]

    def _next_drafts(self, chain: Chain, trials: EditTrials, leads: list[Lead]) -> list[Chain]:
        found, is_first_try = [], not chain.costs[0]
        unusual = replace(chain, costs=(trials.limit, COSTLIEST))
        if not chain.made:
            self._partial += likeliest_first(trials.partial[:4], chain.draft)
        if is_first_try and not chain.made:
            self._leads = leads
            unusual.promise = _SUREST_PROMISE - 1 if self._odds.is_single else STRONG_PROMISE
            found.append(unusual)
        elif is_first_try and len(chain.made) == 1 and chain.promise > STRONG_PROMISE:
            unusual.promise = STRONG_PROMISE - 0.1
            found.append(unusual)
        if trials.misformed:
            found.append(chain.guessing(trials.misformed, _SUREST_PROMISE))
        handicap = 1.5 * len(chain.made)
        for lead in leads[:8]:
            if lead.promise - handicap > _LEAST_PROMISE:
                guess = chain.guessing(lead.edits, lead.promise - handicap)
                # An edit with the same effect on this case may be the one that suits the others.
                is_strong = not chain.made and guess.promise > STRONG_PROMISE
                found += [guess, *guess.rivals(guess.promise - 0.5)[: int(is_strong)]]
        if is_first_try and not chain.made and not self._odds.is_single:
            found += _blind_guesses(chain, leads)
        return found + [chain.guessing([e], 3 - e.cost - handicap) for e in trials.partial[:2]]

    def _synthesised(self, draft: Draft, seen: Observation, target: Target) -> list[Edit]:
        if not returns_floats([target.case]):
            return []
        examiner = self._examiner
        steps = _STEPS_TO_SOLVE + examiner.steps_per_call
        solver = Solver(self._runner, target, int(RESERVE * examiner.steps_left / steps))
        needed = solver.needed_values(draft, seen)
        examiner.steps_left -= steps * solver.calls + _STEPS_TO_SYNTHESISE * len(needed)
        return synthesised_edits(draft, seen, target, needed)[: BATCH // 2]

    def _by_a_pair(
        self, chain: Chain, pairs: Iterable[tuple[Edit, Edit]], required: list[int]
    ) -> Chain | None:
        draft = chain.draft
        weighed = [likeliest_first(pair, draft) for pair in pairs]
        for first, second in sorted(weighed, key=lambda pair: pair[0].cost + pair[1].cost):
            is_far_fetched = second.cost > self._odds.affordable((first.cost,))
            if is_far_fetched or first.changes.keys() & second.changes.keys():
                continue
            both = draft.edited(replace(first, changes=first.changes | second.changes))
            failing = self._examiner.failing(required) if self._runner.load(both) else None
            if failing is not None:
                return Chain(both, [Made(draft, first), Made(draft, second)], failing)
        return None

    def _halves(self, draft: Draft) -> list[Spot]:
        known = (
            likeliest_first(lead.edits[:MOST_RIVALS], draft)
            for lead in self._leads
            if lead.is_known and lead.edits[0].cost <= _COSTLIEST_HALF
        )
        sure = [Made(draft, edit, rivals) for edit, *rivals in known if not edit.discards]
        return [
            replace(spot_of(made), alone=self._examiner.outcomes(draft.edited(made.edit)))
            for made in sure[:_MOST_HALVES]
        ]


def _blind_guesses(root: Chain, leads: list[Lead]) -> list[Chain]:
    """Of two usual slips, each may hide that mending the other is progress."""
    usual = [lead for lead in leads if lead.edits[0].cost <= _BLIND_GUESS]
    return [
        replace(root.guessing(lead.edits, _BLIND_PROMISE), costs=(0, _BLIND_GUESS))
        for lead in usual[:_MOST_BLIND]
    ]


def _is_finite(seen: Observation) -> bool:
    given = numbers_in(seen.attempt.value)
    return given is not None and is_finite(given.entries)
