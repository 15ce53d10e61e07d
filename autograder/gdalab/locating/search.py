"""The search for edits that make the public cases pass, within a budget of steps."""

import ast
import builtins
import io
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from types import FunctionType

import numpy as np

from gdalab import limits
from gdalab.cases import Outcome
from gdalab.execution.calling import Function
from gdalab.judging.compare import judge, returns_floats, size_of
from gdalab.locating.doubts import likeliest_first, weighed
from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edits import COST_OF_REPEATING, edits_of, synthesised_edits
from gdalab.locating.edits.sites import NUMPY
from gdalab.locating.findings import Brief, Findings, Spot
from gdalab.locating.intermediates import obscurity
from gdalab.locating.leads import Lead, Target
from gdalab.locating.needed_values import Solver
from gdalab.locating.running import Attempt, Observation, Runner
from gdalab.locating.spots import AS_LIKELY, Made, spot_of
from gdalab.locating.without_edits import (
    argument_left_behind,
    evident_fault,
    misjudging_guard,
    only_line_left,
    right_so_far,
)

_STEPS_TO_COMPILE = 14
_STEPS_TO_SOLVE = 8
_STEPS_TO_SYNTHESISE = 300
_MOST_EDITS_IN_A_ROW = 3
_MOST_STEPS_PER_CALL = 100  # so that even a slow answer gets its likeliest edits
_BATCH = 48
_RESERVE = 0.5  # the share of the steps that one draft leaves for those after it
# After a repair is found, edits that cost up to this much more are still tried.
_LOOK_FURTHER = 0.7
# Edits that cost more than this are tried only on their own, once the strong leads have failed.
_USUAL = 2.65
_CHEAPEST = 0.4
_COSTLIEST = 4.2
_STRONG_PROMISE = 2.0
_SUREST_PROMISE = 20.0
_COSTLIEST_HALF = 2.05
_LEAST_PROMISE = -1.5
_MOST_HALVES = 2
_MOST_RIVALS = 6
# What two or three edits may cost in all, if none mends anything alone. Enough unusual edits can
# imitate any repair, on lines that are right. That is likelier still for a single known mistake.
_COSTLIEST_CHAIN = {2: 6.1, 3: 4.5}
_COSTLIEST_CHAIN_IF_NAMED = 3.5
_COSTLIEST_UNFINISHED, _COSTLIEST_UNFINISHED_IF_NAMED = 4.05, 2.3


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
) -> Findings:
    """`texts` are the normal forms of the live `functions`, which `answer` calls.

    Where the outcomes show a single known mistake, even an unusual edit is likelier than two.
    """
    runner, unheard = Runner(answer, functions), io.StringIO()
    vars(builtins).update({NUMPY: np, "builtins": builtins})  # for the edits' code
    namespace = functions[0].__globals__
    helpers = {name: brief.helpers[name] for name in brief.helpers if callable(namespace.get(name))}
    for function in functions[1:]:
        code = function.__code__
        helpers[code.co_name] = list(code.co_varnames[: code.co_argcount])
    with runner.in_place(), runner.watchdog(), np.errstate(all="ignore"), redirect_stdout(unheard):
        return _Search(runner, replace(brief, helpers=helpers), is_single).run(Draft.of(texts))


class _Search:
    """Mends the tamest failing cases first. Where no one edit does, it follows the best leads."""

    def __init__(self, runner: Runner, brief: Brief, is_single: bool) -> None:
        self._runner, self._brief, self._is_single = runner, brief, is_single
        self._steps_left = limits.SEARCH_STEPS_IF_NAMED if is_single else limits.SEARCH_STEPS
        self._error = next((case.raises for case in brief.cases if case.raises), "")
        self._sizes = [size_of(case.args) for case in brief.cases]
        self._steps_per_call = 1
        self._first: tuple[Observation, list[Lead]] | None = None
        self._breaks_often: list[int] = []
        self._partial: list[Edit] = []  # edits of the first draft that mend its first failing case

    def run(self, draft: Draft) -> Findings:
        if not self._runner.load(draft) or not (failing := self._failing()):
            return Findings()
        best = root = _Node(draft, [], failing)
        pending, expanded = [root], set()
        while pending and self._steps_left > 0:
            node = pending.pop(0)
            if (key := (node.draft.lines, node.costs, best.draft.lines)) in expanded:
                continue
            expanded.add(key)
            mended, leads = self._expand(node, best)
            if mended:
                best = mended
                can_go_on = best.failing and len(best.made) < _MOST_EDITS_IN_A_ROW
                pending = [best, *best.rivals()] if can_go_on else []
            elif len(node.made) + 1 < _MOST_EDITS_IN_A_ROW:
                pending = sorted([*pending, *leads], key=lambda each: -each.promise)
        if best is not root and not self._is_far_fetched(best):
            best = self._without_needless_edits(best)
            left = self._outcomes(best.draft) if best.failing else []
            return Findings(self._spots(best), left=left)
        if partly := self._partly_mended(root):
            return Findings(self._spots(partly), left=self._outcomes(partly.draft))
        assert self._first is not None
        seen, leads_at_first = self._first
        target = self._target(failing[0])
        evident = (
            evident_fault(self._runner, draft, target.case, seen)
            or argument_left_behind(draft, seen, self._brief.helpers)
            or misjudging_guard(draft, target.case, seen)
            or only_line_left(draft, seen, target)
        )
        right = right_so_far(draft, seen, target)
        return Findings([evident] if evident else [], self._halves(draft, leads_at_first), right)

    def _is_far_fetched(self, mended: _Node) -> bool:
        """Whether unusual edits have mended only some of the cases, which is too often luck."""
        most = _COSTLIEST_UNFINISHED_IF_NAMED if self._is_single else _COSTLIEST_UNFINISHED
        return bool(mended.failing) and sum(made.edit.cost for made in mended.made) > most

    def _without_needless_edits(self, mended: _Node) -> _Node:
        """An edit that looked like progress may be no part of the repair that was found later."""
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
            if self._runner.load(rest.draft) and self._failing(required) == mended.failing:
                return self._without_needless_edits(rest)
        return mended

    def _affordable(self, guesses: tuple[float, ...]) -> float:
        """The most that one more edit may cost."""
        if not guesses:
            return _COSTLIEST
        most = _COSTLIEST_CHAIN[len(guesses) + 1]
        return (min(most, _COSTLIEST_CHAIN_IF_NAMED) if self._is_single else most) - sum(guesses)

    def _partly_mended(self, root: _Node) -> _Node | None:
        """By a usual edit that makes several cases' floats right, and breaks none."""
        for edit in self._partial:
            if edit.cost > _COSTLIEST_HALF or edit.discards:
                continue
            if self._runner.load(root.draft.edited(edit)) and (failing := self._failing()):
                cases = [self._brief.cases[i] for i in set(root.failing) - set(failing)]
                telling = [case for case in cases if not obscurity(case)[1]]
                is_better = set(failing) < set(root.failing)
                if is_better and len(telling) > 1 and returns_floats(telling):
                    return root.after(edit, self._partial, failing)
        return None

    def _target(self, index: int) -> Target:
        brief = self._brief
        if index != brief.telling:
            return Target(brief.cases[index], [], [])
        return Target(brief.cases[index], brief.known, brief.intermediates)

    def _passes(self, index: int) -> bool:
        case = self._brief.cases[index]
        self._steps_left -= 20 + self._steps_per_call + self._sizes[index] // 10
        return judge(case, self._runner.outcome(case)) == "right"

    def _is_near(self, index: int) -> bool:
        """Whether the numbers are right, in whatever form."""
        self._steps_left -= self._steps_per_call
        target = self._target(index)
        return target.may_be_met_by(self._runner.attempt(target.case))

    def _failing(self, required: Sequence[int] = ()) -> list[int] | None:
        """The cases that the loaded draft fails, or None as soon as it fails a `required` one."""
        for index in sorted(required, key=lambda index: index not in self._breaks_often):
            if not self._passes(index):
                self._breaks_often = [index, *self._breaks_often[:2]]
                return None
        return [i for i in self._brief.order if i not in required and not self._passes(i)]

    def _required(self, best: _Node) -> list[int]:
        """A repair must mend every case of the tamest failing kind, and break no tame one."""
        kinds = [case.group.kind for case in self._brief.cases]
        kind = kinds[best.failing[0]]
        return [
            index
            for index in self._brief.order
            if kinds[index] == kind or (index not in best.failing and kinds[index] != "extreme")
        ]

    def _expand(self, node: _Node, best: _Node) -> tuple[_Node | None, list[_Node]]:
        """The best repair of `node` or, without one, the drafts that are worth going on with."""
        runner, required = self._runner, self._required(best)
        least, limit = node.costs[0], min(node.costs[1], self._affordable(node.guesses))
        if node is not best:
            if limit < _CHEAPEST or not runner.load(node.draft):
                return None, []
            first = next((i for i in [best.failing[0], *required] if not self._passes(i)), None)
            if first is None:
                return replace(node, failing=self._failing(required) or []), []
            node.failing = [first]
        target = self._target(node.failing[0])
        seen = runner.observe(node.draft, target.case)
        self._first = self._first or (seen, [])
        self._steps_per_call = (
            min(seen.steps, _MOST_STEPS_PER_CALL) + self._sizes[node.failing[0]] // 50
        )
        edits = edits_of(node.draft, seen, target, self._brief.helpers, self._error)
        self._steps_left -= 2 * len(edits)
        edits = [edit for edit in edits if edit.cost > least]
        if least:  # the usual edits have failed, but one that mended a case shows where to look
            suspects = {edit.line for edit in self._partial}
            edits.sort(key=lambda edit: edit.line not in suspects)
            edits[:0] = self._synthesised(node.draft, seen, target)
        edits = [edit for edit in edits if edit.cost <= self._affordable(node.guesses)]
        tried: list[tuple[Edit, Attempt]] = []
        partial: list[Edit] = []
        # Edits that leave only a type or a shape wrong, unless that is all that is wrong already.
        misformed: list[Edit] = []
        has_right_numbers = target.may_be_met_by(seen.attempt)
        repairs: list[tuple[Edit, Attempt, list[int]]] = []
        reserve = _RESERVE * self._steps_left
        for start in range(0, len(edits), _BATCH):
            if not any(edit.cost <= limit for edit in edits[start:]):
                break
            if self._steps_left < reserve and not repairs:
                limit = min(limit, edits[start - 1].cost - 0.01)
                break
            settled = {edit.line for edit, _, failing in repairs if not failing}
            batch = [
                e
                for e in edits[start : start + _BATCH]
                if e.cost <= limit and e.line not in settled
            ]
            if self._steps_left <= 0:
                break
            for edit, attempt in runner.attempts(node.draft, batch, target.case):
                self._steps_left -= _STEPS_TO_COMPILE + self._steps_per_call
                if not edit.is_fitted:
                    tried.append((edit, attempt))
                if edit.line in settled or not target.may_be_met_by(attempt):
                    continue
                if self._steps_left <= 0:
                    break
                if not self._passes(node.failing[0]):
                    if not (has_right_numbers or misformed[2:]) and all(
                        map(self._is_near, required)
                    ):
                        misformed.append(edit)
                elif (failing := self._failing(required)) is None:
                    partial += [] if edit.is_fitted else [edit]
                else:
                    repairs.append((weighed(edit, node.draft), attempt, failing))
                    settled |= set() if failing else {edit.line}
                    # One that leaves harder cases failing may only hide the fault.
                    limit = min(e.cost + _LOOK_FURTHER * (3 if f else 1) for e, _, f in repairs)
        pairs = () if node.made else target.pairs(seen.attempt, tried)
        if repairs:
            likeliest = self._likeliest(node, repairs, target)
            edit = likeliest.made[-1].edit
            if edit.is_repeated and len(edit.changes) == 2:
                # One slip made twice can imitate two different slips that are each more usual.
                most = 2 * (edit.cost - COST_OF_REPEATING) - AS_LIKELY
                likelier = (pair for pair in pairs if pair[0].cost + pair[1].cost < most)
                return self._by_a_pair(node, likelier, required) or likeliest, []
            return likeliest, []
        if mended := self._by_a_pair(node, pairs, required):
            return mended, []
        leads = target.leads(seen.attempt, tried)
        self._steps_left -= 5 * len(tried)
        unusual = []
        if not node.made and not least:
            self._first, self._partial = (seen, leads), likeliest_first(partial[:4], node.draft)
            promise = _SUREST_PROMISE - 1 if self._is_single else _STRONG_PROMISE
            unusual = [replace(node, promise=promise, costs=(limit, _COSTLIEST))]
        elif len(node.made) == 1 and node.promise > _STRONG_PROMISE and not least:
            unusual = [replace(node, promise=_STRONG_PROMISE - 0.1, costs=(limit, _COSTLIEST))]
        handicap = 1.5 * len(node.made)
        if misformed:
            unusual.append(node.guessing(misformed, _SUREST_PROMISE))
        return None, unusual + [
            node.guessing(lead.edits, lead.promise - handicap)
            for lead in leads[:8]
            if lead.promise - handicap > _LEAST_PROMISE
        ] + [node.guessing([edit], 3 - edit.cost - handicap) for edit in partial[:2]]

    def _synthesised(self, draft: Draft, seen: Observation, target: Target) -> list[Edit]:
        if not returns_floats([target.case]):
            return []
        steps = _STEPS_TO_SOLVE + self._steps_per_call
        solver = Solver(self._runner, target, int(_RESERVE * self._steps_left / steps))
        needed = solver.needed_values(draft, seen)
        self._steps_left -= steps * solver.calls + _STEPS_TO_SYNTHESISE * len(needed)
        return synthesised_edits(draft, seen, target, needed)[: _BATCH // 2]

    def _likeliest(
        self, node: _Node, repairs: list[tuple[Edit, Attempt, list[int]]], target: Target
    ) -> _Node:
        """Of those that leave the fewest cases failing, the most usual one.

        An edit that leaves more intermediate values right mends the cause, and not its effect.
        """
        fewest = min(len(failing) for _, _, failing in repairs)
        ranked = sorted(
            (
                (edit.cost - 0.12 * target.right_values(attempt), position)
                for position, (edit, attempt, failing) in enumerate(repairs)
                if len(failing) == fewest
            )
        )
        edit, _, failing = repairs[ranked[0][1]]
        rivals = [
            repairs[position][0] for cost, position in ranked if cost <= ranked[0][0] + AS_LIKELY
        ]
        return node.after(edit, rivals, failing)

    def _by_a_pair(
        self, node: _Node, pairs: Iterable[tuple[Edit, Edit]], required: list[int]
    ) -> _Node | None:
        both_weighed = [likeliest_first(pair, node.draft) for pair in pairs]
        for first, second in sorted(both_weighed, key=lambda pair: pair[0].cost + pair[1].cost):
            is_far_fetched = second.cost > self._affordable((first.cost,))
            if is_far_fetched or first.changes.keys() & second.changes.keys():
                continue
            both = node.draft.edited(replace(first, changes=first.changes | second.changes))
            if self._runner.load(both) and (failing := self._failing(required)) is not None:
                return _Node(both, [Made(node.draft, first), Made(node.draft, second)], failing)
        return None

    def _outcomes(self, draft: Draft) -> list[Outcome]:
        is_loaded = self._runner.load(draft)
        return [self._runner.outcome(case) for case in self._brief.cases] if is_loaded else []

    def _spots(self, mended: _Node) -> list[Spot]:
        spots = [spot_of(made) for made in mended.made]
        typed = "\n".join(mended.made[0].draft.lines)
        for position, made in enumerate(mended.made[1:], 1):
            # It must not quote what an earlier edit wrote, which would give that repair away.
            if any(ast.unparse(node).partition("\n")[0] not in typed for node in made.edit.about):
                message = "Another part of this line is wrong as well."
                spots[position] = replace(spots[position], message=message, snippet="")
        if len(mended.made) == 2:
            first, second = mended.made
            spots[1] = replace(spots[1], alone=self._outcomes(first.draft.edited(first.edit)))
            is_apart = first.edit.changes.keys().isdisjoint(second.edit.changes)
            if is_apart and first.draft.origins == second.draft.origins:
                spots[0] = replace(spots[0], alone=self._outcomes(first.draft.edited(second.edit)))
        return spots

    def _halves(self, draft: Draft, leads: list[Lead]) -> list[Spot]:
        known = (
            likeliest_first(lead.edits[:_MOST_RIVALS], draft)
            for lead in leads
            if lead.is_known and lead.edits[0].cost <= _COSTLIEST_HALF
        )
        sure = [Made(draft, edit, rivals) for edit, *rivals in known if not edit.discards]
        return [
            replace(spot_of(made), alone=self._outcomes(draft.edited(made.edit)))
            for made in sure[:_MOST_HALVES]
        ]
