"""Weighing leads again on other cases. Of hundreds of edits, some look good on one case by luck."""

from collections.abc import Sequence
from dataclasses import replace

from gdalab.judging.compare import shapes_of
from gdalab.locating.chains import MOST_RIVALS
from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.examiner import Examiner
from gdalab.locating.findings import Brief
from gdalab.locating.leads import Lead, numbers_in
from gdalab.locating.running import Attempt

_MOST_LEADS = 12
_SHARE_OF_THE_WORSE_CASE = 0.7
_COST_OF_BREAKING = 4.0


def reweighed(
    leads: list[Lead], examiner: Examiner, draft: Draft, index: int, failing: Sequence[int]
) -> list[Lead]:
    """The `leads` that the case `index` gave, with the best of them in a new order.

    A lead's edits are alike on that case. Those that another case tells apart become two leads.
    """
    leads, rest = leads[:_MOST_LEADS], leads[_MOST_LEADS:]
    edits = [edit for lead in leads for edit in lead.edits[:MOST_RIVALS]]
    breaking = _breaking(examiner, draft, edits, failing)
    second = _second_case(examiner.brief, index, failing)
    target, tried = examiner.target(second), _attempts(examiner, draft, edits, second)
    examiner.runner.load(draft)
    at_start, _ = target.merit(numbers_in(examiner.runner.attempt(target.case).value))
    found: dict[object, Lead] = {}
    for lead in leads:
        for edit in (edit for edit in lead.edits[:MOST_RIVALS] if id(edit) in tried):
            given = numbers_in(tried[id(edit)].value)
            signature, gain = target.signature(given), target.merit(given)[0] - at_start
            breaks = id(edit) in breaking
            promise = lead.promise + lead.edits[0].cost - edit.cost - _COST_OF_BREAKING * breaks
            share = _SHARE_OF_THE_WORSE_CASE if gain < lead.gain else 1 - _SHARE_OF_THE_WORSE_CASE
            promise += share * (gain - lead.gain)
            split = replace(lead, edits=[], promise=promise)
            found.setdefault((id(lead), signature, breaks), split).edits.append(edit)
    return sorted(found.values(), key=lambda lead: -lead.promise) + rest


def _second_case(brief: Brief, index: int, failing: Sequence[int]) -> int:
    """Of other shapes if possible. Another group may fail for the other fault alone."""
    first, cases = brief.cases[index], brief.cases
    alike = [i for i in failing if i != index and cases[i].group == first.group]
    alike.sort(key=lambda i: shapes_of(cases[i].args) == shapes_of(first.args))
    is_tame = first.group.kind != "extreme"
    return next((i for i in alike if is_tame and not cases[i].raises), index)


def _breaking(
    examiner: Examiner, draft: Draft, edits: list[Edit], failing: Sequence[int]
) -> set[int]:
    """The ids of the edits that spoil the clearest case which passes."""
    for index in examiner.brief.order:
        is_telling = examiner.kind(index) != "extreme" and not examiner.brief.cases[index].raises
        if is_telling and index not in failing:
            target, tried = examiner.target(index), _attempts(examiner, draft, edits, index)
            return {key for key, attempt in tried.items() if not target.may_be_met_by(attempt)}
    return set()


def _attempts(
    examiner: Examiner, draft: Draft, edits: list[Edit], index: int
) -> dict[int, Attempt]:
    """By each edit's id."""
    examiner.steps_left -= len(edits) * examiner.steps_per_edit
    tried = examiner.runner.attempts(draft, edits, examiner.brief.cases[index])
    return {id(edit): attempt for edit, attempt in tried}
