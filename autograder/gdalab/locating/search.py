"""The search for edits that make the public cases pass, within a budget of steps."""

import builtins
import io
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from types import FunctionType

import numpy as np

from gdalab import limits
from gdalab.execution.calling import Function
from gdalab.judging.compare import returns_floats
from gdalab.locating.doubts import likeliest_first
from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edit_trials import BATCH, RESERVE, EditTrials, Repair
from gdalab.locating.edits import COST_OF_REPEATING, edits_of, synthesised_edits
from gdalab.locating.edits.sites import NUMPY
from gdalab.locating.examiner import Examiner
from gdalab.locating.findings import Brief, Findings, Spot
from gdalab.locating.intermediates import obscurity
from gdalab.locating.leads import Lead, Target, numbers_in
from gdalab.locating.needed_values import Solver
from gdalab.locating.running import Observation, Runner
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
# Edits that cost more than this are tried only on their own, once the strong leads have failed.
_USUAL = 2.65
_CHEAPEST = 0.4
_COSTLIEST = 4.2
_STRONG_PROMISE = 2.0
_SUREST_PROMISE = 20.0
_LEAST_PROMISE = -1.5
_COSTLIEST_HALF = 2.3
_MOST_HALVES = 2
_SUSPICION = 0.8  # how much less an edit costs on a line where its mistake is usually typed
_MOST_RIVALS = 6
# What two or three edits may cost in all, if none mends anything alone. Enough unusual edits can
# imitate any repair, on lines that are right. That is likelier still for a single known mistake.
_COSTLIEST_CHAIN = {2: 6.1, 3: 4.2}
_COSTLIEST_CHAIN_IF_NAMED = 3.5
_COSTLIEST_REPAIR_IF_NAMED = 5.0
# Likewise for edits that leave some cases failing.
_COSTLIEST_UNFINISHED = 3.95
_COSTLIEST_UNFINISHED_IF_NAMED = 2.55


@dataclass
class _Node:
    """A draft, the edits that led to it, and the cases that it fails, the tamest first.

    The edits to try on it are those within `costs`. `guesses` are the costs of the last edits,
    which have mended nothing yet.
    """

    draft: Draft
    made: list[Made]
    failing: list[int]
    promise: float = 0
    costs: tuple[float, float] = (0, _USUAL)
    guesses: tuple[float, ...] = ()

    def after(
        self, edit: Edit, rivals: list[Edit], failing: list[int], promise: float = 0
    ) -> "_Node":
        made = [*self.made, Made(self.draft, edit, rivals)]
        guesses = (*self.guesses, edit.cost) if promise else ()
        return _Node(self.draft.edited(edit), made, failing, promise, guesses=guesses)

    def guessing(self, edits: list[Edit], promise: float) -> "_Node":
        """After the likeliest of `edits`, which all have the same effect."""
        edit, *rivals = likeliest_first(edits[:_MOST_RIVALS], self.draft)
        return self.after(edit, rivals, [], promise)

    def rivals(self) -> list["_Node"]:
        """With another line's edit in place of the last one: the harder cases may prefer it."""
        *earlier, last = self.made
        others = [edit for edit in last.rivals if edit.line != last.edit.line][:3]
        start = _Node(last.draft, earlier, [])
        return [start.after(edit, [], [], _STRONG_PROMISE) for edit in others]


def search(
    answer: Function,
    functions: Sequence[FunctionType],
    texts: Sequence[str],
    brief: Brief,
    is_single: bool,
    suspects: list[int],
) -> Findings:
    """`texts` are the normal forms of the live `functions`, which `answer` calls.

    Where the outcomes show a single known mistake, even an unusual edit is likelier than two.
    `suspects` are the lines on which the known mistakes are usually typed.
    """
    runner, unheard = Runner(answer, functions), io.StringIO()
    vars(builtins).update({NUMPY: np, "builtins": builtins})  # for the edits' code
    namespace = functions[0].__globals__
    helpers = {name: brief.helpers[name] for name in brief.helpers if callable(namespace.get(name))}
    for function in functions[1:]:
        code = function.__code__
        helpers[code.co_name] = list(code.co_varnames[: code.co_argcount])
    with runner.in_place(), runner.watchdog(), np.errstate(all="ignore"), redirect_stdout(unheard):
        steps = limits.SEARCH_STEPS_IF_NAMED if is_single else limits.SEARCH_STEPS
        examiner = Examiner(runner, replace(brief, helpers=helpers), steps)
        return _Search(examiner, is_single, suspects).run(Draft.of(texts))


class _Search:
    """Mends the tamest failing cases first. Where no one edit does, it follows the best leads."""

    def __init__(self, examiner: Examiner, is_single: bool, suspects: list[int]) -> None:
        self._examiner, self._is_single, self._suspects = examiner, is_single, suspects
        self._runner, self._brief = examiner.runner, examiner.brief
        self._error = next((case.raises for case in self._brief.cases if case.raises), "")
        # Of the first draft: its watched call, its leads, and edits that mend its first case.
        self._seen: Observation | None = None
        self._leads: list[Lead] = []
        self._partial: list[Edit] = []

    def run(self, draft: Draft) -> Findings:
        if not self._runner.load(draft) or not (failing := self._examiner.failing()):
            return Findings()
        root = _Node(draft, [], failing)
        best = self._without_needless_edits(self._best_from(root))
        if not best.made or self._is_far_fetched(best):
            best = self._partly_mended(root) or self._with_guards_mended(root) or root
        if not best.made:
            return self._without_edits(root)
        spots = spots_of(best.made, self._examiner)
        if not best.failing:
            return Findings(spots)
        left, index = self._examiner.outcomes(best.draft), best.failing[0]
        if len(spots) == 1 and (lost := self._number_lost(best, [index])):
            # If the result was finite before, the edit has only traded one fault for another.
            if _is_finite(self._examiner.observe(draft, index)):
                return self._without_edits(root)
            return Findings([*spots, replace(lost, alone=left)])
        return Findings(spots, left=left)

    def _with_guards_mended(self, root: _Node) -> _Node | None:
        """Bad input that gets no error is a fault of its own, whatever is wrong with the values."""
        brief, runner = self._brief, self._runner
        unguarded = [index for index in root.failing if brief.cases[index].raises]
        if not unguarded or unguarded == root.failing:
            return None
        order = [i for i in brief.order if i in unguarded or i not in root.failing]
        examiner = Examiner(runner, replace(brief, order=order), _STEPS_FOR_ANOTHER_FAULT)
        start = _Node(root.draft, [], unguarded)
        mended, _ = _Search(examiner, self._is_single, [])._expand(start, start)
        if not (mended and runner.load(mended.draft)):
            return None
        # A test that refused valid input too would pass those cases.
        refuses = (runner.attempt(brief.cases[i]).error for i in root.failing if i not in unguarded)
        return None if any(refuses) else replace(mended, failing=self._examiner.failing() or [])

    def _best_from(self, root: _Node) -> _Node:
        examiner, best, pending, expanded = self._examiner, root, [root], set()
        while pending and examiner.steps_left > 0:
            node = pending.pop(0)
            # In a normal form, so that an edit which undoes another leads nowhere new.
            if (key := (node.draft.normal_form(), node.costs, best.draft.lines)) in expanded:
                continue
            expanded.add(key)
            mended, leads = self._expand(node, best)
            if mended:
                if best is root:
                    examiner.steps_left = max(examiner.steps_left, _STEPS_FOR_ANOTHER_FAULT)
                best = mended
                can_go_on = best.failing and len(best.made) < _MOST_EDITS_IN_A_ROW
                pending = [best, *best.rivals()] if can_go_on else []
            elif len(node.made) + 1 < _MOST_EDITS_IN_A_ROW:
                pending = sorted([*pending, *leads], key=lambda each: -each.promise)
        return best

    def _without_edits(self, root: _Node) -> Findings:
        draft, seen, target = root.draft, self._seen, self._examiner.target(root.failing[0])
        assert seen is not None
        halves, right = self._halves(draft), right_so_far(draft, seen, target)
        evident = (
            evident_fault(self._runner, draft, target.case, seen)
            or argument_left_behind(draft, seen, self._brief.helpers)
            or misjudging_guard(draft, target.case, seen)
            or only_line_left(draft, seen, target)
        )
        # Extreme input may show a fault of another kind than the one that has no line.
        is_tame = target.case.group.kind == "ordinary" and _is_finite(seen)
        if not evident and is_tame and (lost := self._number_lost(root, root.failing)):
            return Findings([lost], halves, right, self._examiner.outcomes(draft))
        return Findings([evident] if evident else [], halves, right)

    def _number_lost(self, node: _Node, among: Sequence[int]) -> Spot | None:
        extreme = (self._brief.cases[i] for i in among if self._examiner.kind(i) == "extreme")
        spot = next(filter(None, (number_lost(self._runner, node.draft, c) for c in extreme)), None)
        return spot and replace(spot, line=node.draft.origins[spot.line])

    def _is_far_fetched(self, mended: _Node) -> bool:
        """Whether unusual edits have mended only some of the cases, which is too often luck."""
        most = _COSTLIEST_UNFINISHED_IF_NAMED if self._is_single else _COSTLIEST_UNFINISHED
        if self._is_single and len(mended.made) > 2:
            return True
        if not mended.failing:
            most = _COSTLIEST_REPAIR_IF_NAMED if self._is_single else np.inf
        return sum(made.edit.cost for made in mended.made) > most

    def _without_needless_edits(self, mended: _Node) -> _Node:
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
            rest = _Node(first, [], [])
            for made in mended.made:
                if made is not dropped:
                    rest = rest.after(made.edit, made.rivals, mended.failing)
            if self._runner.load(rest.draft) and self._examiner.failing(required) == mended.failing:
                return self._without_needless_edits(rest)
        return mended

    def _affordable(self, guesses: tuple[float, ...]) -> float:
        """The most that one more edit may cost."""
        if not guesses:
            return _COSTLIEST
        most = _COSTLIEST_CHAIN[len(guesses) + 1]
        return (min(most, _COSTLIEST_CHAIN_IF_NAMED) if self._is_single else most) - sum(guesses)

    def _partly_mended(self, root: _Node) -> _Node | None:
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
                    and not self._is_far_fetched(mended)
                ):
                    return mended
        return None

    def _expand(self, node: _Node, best: _Node) -> tuple[_Node | None, list[_Node]]:
        """The best repair of `node` or, without one, the drafts that are worth going on with."""
        examiner, required = self._examiner, self._examiner.required(best.failing)
        limit = min(node.costs[1], self._affordable(node.guesses))
        if node is not best:
            if limit < _CHEAPEST or not self._runner.load(node.draft):
                return None, []
            first = next((i for i in [best.failing[0], *required] if not examiner.passes(i)), None)
            if first is None:
                return replace(node, failing=examiner.failing(required) or []), []
            node.failing = [first]
        index = node.failing[0]
        target, seen = examiner.target(index), examiner.observe(node.draft, index)
        self._seen = self._seen or seen
        trials = EditTrials(examiner, node.draft, index, seen.attempt, required)
        trials.run(self._edits(node, seen, target), limit)
        pairs = () if node.made else target.pairs(seen.attempt, trials.tried)
        if trials.repairs:
            likeliest = self._likeliest(node, trials.repairs, target)
            edit = likeliest.made[-1].edit
            if edit.is_repeated and len(edit.changes) == 2:
                # One slip made twice can imitate two different slips that are each more usual.
                most = 2 * (edit.cost - COST_OF_REPEATING) - AS_LIKELY
                likelier = (pair for pair in pairs if pair[0].cost + pair[1].cost < most)
                return self._by_a_pair(node, likelier, required) or likeliest, []
            return likeliest, []
        if mended := self._by_a_pair(node, pairs, required):
            return mended, []
        examiner.steps_left -= 5 * len(trials.tried)
        return None, self._next_drafts(node, trials, target.leads(seen.attempt, trials.tried))

    def _edits(self, node: _Node, seen: Observation, target: Target) -> list[Edit]:
        edits = edits_of(node.draft, seen, target, self._brief.helpers, self._error)
        self._examiner.steps_left -= 2 * len(edits)
        edits = self._favouring_suspects(edits, node)
        least, most = node.costs[0], self._affordable(node.guesses)
        edits = [edit for edit in edits if edit.cost > least]
        if least:  # the usual edits have failed, but one that mended a case shows where to look
            promising = {edit.line for edit in self._partial}
            edits.sort(key=lambda edit: edit.line not in promising)
            edits[:0] = self._favouring_suspects(self._synthesised(node.draft, seen, target), node)
        return [edit for edit in edits if edit.cost <= most]

    def _favouring_suspects(self, edits: list[Edit], node: _Node) -> list[Edit]:
        """Until one of the suspects has been edited."""
        if any(made.draft.origins[made.edit.line] in self._suspects for made in node.made):
            return edits
        for edit in edits:
            edit.cost -= _SUSPICION * (node.draft.origins[edit.line] in self._suspects)
        return sorted(edits, key=lambda edit: edit.cost)

    def _next_drafts(self, node: _Node, trials: EditTrials, leads: list[Lead]) -> list[_Node]:
        found, is_first_try = [], not node.costs[0]
        unusual = replace(node, costs=(trials.limit, _COSTLIEST))
        if not node.made:
            self._partial += likeliest_first(trials.partial[:4], node.draft)
        if is_first_try and not node.made:
            self._leads = leads
            unusual.promise = _SUREST_PROMISE - 1 if self._is_single else _STRONG_PROMISE
            found.append(unusual)
        elif is_first_try and len(node.made) == 1 and node.promise > _STRONG_PROMISE:
            unusual.promise = _STRONG_PROMISE - 0.1
            found.append(unusual)
        if trials.misformed:
            found.append(node.guessing(trials.misformed, _SUREST_PROMISE))
        handicap = 1.5 * len(node.made)
        for lead in leads[:8]:
            if lead.promise - handicap > _LEAST_PROMISE:
                found.append(node.guessing(lead.edits, lead.promise - handicap))
        return found + [node.guessing([e], 3 - e.cost - handicap) for e in trials.partial[:2]]

    def _synthesised(self, draft: Draft, seen: Observation, target: Target) -> list[Edit]:
        if not returns_floats([target.case]):
            return []
        examiner = self._examiner
        steps = _STEPS_TO_SOLVE + examiner.steps_per_call
        solver = Solver(self._runner, target, int(RESERVE * examiner.steps_left / steps))
        needed = solver.needed_values(draft, seen)
        examiner.steps_left -= steps * solver.calls + _STEPS_TO_SYNTHESISE * len(needed)
        return synthesised_edits(draft, seen, target, needed)[: BATCH // 2]

    def _likeliest(self, node: _Node, repairs: list[Repair], target: Target) -> _Node:
        """Of those that leave the fewest cases failing, the most usual one.

        An edit that leaves more intermediate values right mends the cause, and not its effect. Two
        faults are likelier to be on two lines than on one.
        """

        def cost(repair: Repair) -> float:
            is_again = any(made.edit.line == repair.edit.line for made in node.made)
            return repair.edit.cost + 0.3 * is_again - 0.12 * target.right_values(repair.attempt)

        fewest = min(len(repair.failing) for repair in repairs)
        repairs = [repair for repair in repairs if len(repair.failing) == fewest]
        # If a branch's statement is best left out, any test that never holds would do too.
        removed = {r.edit.line for r in repairs if r.edit.changes.get(r.edit.line, "").strip() == "pass"}
        tests = {line - 1 for line in removed if node.draft.lines[line - 1].lstrip().startswith("if ")}
        best, *others = sorted((r for r in repairs if r.edit.line not in tests), key=cost)
        rivals = [other.edit for other in others if cost(other) <= cost(best) + AS_LIKELY]
        return node.after(best.edit, rivals, best.failing)

    def _by_a_pair(
        self, node: _Node, pairs: Iterable[tuple[Edit, Edit]], required: list[int]
    ) -> _Node | None:
        draft = node.draft
        weighed = [likeliest_first(pair, draft) for pair in pairs]
        for first, second in sorted(weighed, key=lambda pair: pair[0].cost + pair[1].cost):
            is_far_fetched = second.cost > self._affordable((first.cost,))
            if is_far_fetched or first.changes.keys() & second.changes.keys():
                continue
            both = draft.edited(replace(first, changes=first.changes | second.changes))
            if self._runner.load(both):
                if (failing := self._examiner.failing(required)) is not None:
                    return _Node(both, [Made(draft, first), Made(draft, second)], failing)
        return None

    def _halves(self, draft: Draft) -> list[Spot]:
        known = (
            likeliest_first(lead.edits[:_MOST_RIVALS], draft)
            for lead in self._leads
            if lead.is_known and lead.edits[0].cost <= _COSTLIEST_HALF
        )
        sure = [Made(draft, edit, rivals) for edit, *rivals in known if not edit.discards]
        return [
            replace(spot_of(made), alone=self._examiner.outcomes(draft.edited(made.edit)))
            for made in sure[:_MOST_HALVES]
        ]


def _is_finite(seen: Observation) -> bool:
    given = numbers_in(seen.attempt.value)
    return given is not None and bool(np.isfinite(given.entries).all())
