"""From an edit that was made to the fault that it shows."""

import ast
import re
from dataclasses import dataclass, field, replace

from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edits.sites import NUMPY
from gdalab.locating.examiner import Examiner
from gdalab.locating.findings import Spot

# Edits whose costs differ by no more than the first are about as likely. Within the second, the
# cheaper one is on the wrong line about one time in four.
AS_LIKELY = 0.45
_TIE = 0.3


@dataclass
class Made:
    """An edit of `draft`, and the edits of other lines that did as well."""

    draft: Draft
    edit: Edit
    rivals: list[Edit] = field(default_factory=list)


def spots_of(chain: list[Made], examiner: Examiner) -> list[Spot]:
    """One for each fault that the edits, made one after another, have mended."""
    typed = "\n".join(chain[0].draft.lines)
    spots: list[Spot] = []
    for made in chain:
        spot, edit = spot_of(made), made.edit
        if spots and spot.line == spots[-1].line and _rewrites(edit, chain[len(spots) - 1].edit):
            spots[-1] = replace(spots[-1], repaired=spot.repaired)
            continue
        # It must not quote what an earlier edit wrote, which would give that repair away.
        if spots and any(ast.unparse(node).partition("\n")[0] not in typed for node in edit.about):
            spot = replace(spot, message="Another part of this line is wrong as well.", snippet="")
        spots.append(spot)
    if len(spots) == len(chain) == 2:
        first, second = chain
        spots[1] = replace(spots[1], alone=examiner.outcomes(first.draft.edited(first.edit)))
        is_apart = first.edit.changes.keys().isdisjoint(second.edit.changes)
        if is_apart and first.draft.origins == second.draft.origins:
            spots[0] = replace(spots[0], alone=examiner.outcomes(first.draft.edited(second.edit)))
    return spots


def _rewrites(edit: Edit, earlier: Edit) -> bool:
    """Whether it replaces code that `earlier` wrote, so that both mend one fault."""
    old = edit.snippet()
    whole = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)")
    is_written = whole.search(earlier.code) and not whole.search(earlier.snippet())
    return bool(edit.code and is_written) and not (old == earlier.code and old in edit.code)


def spot_of(made: Made) -> Spot:
    edit, origins = made.edit, made.draft.origins
    line = origins[edit.line]
    repeated = {origins[other] for other in edit.changes if edit.is_repeated} - {line}
    others = [other for other in made.rivals if origins[other.line] not in {line, *repeated}]
    rivals = {origins[other.line] for other in others if other.cost <= edit.cost + 2 * AS_LIKELY}
    message = edit.words().replace(NUMPY, "np")
    spot = Spot(line, message, edit.snippet(), _repaired(made), sorted(repeated), sorted(rivals))
    return replace(spot, is_tied=any(other.cost <= edit.cost + _TIE for other in others))


def _repaired(made: Made) -> str:
    """The new line or, where statements were moved, all of them from the first to the last."""
    edit, draft = made.edit, made.draft
    new = [line.strip() for text in edit.changes.values() for line in text.split("\n")]
    is_moved = any(draft.lines[line].strip() in new for line in edit.changes)
    if not is_moved and len(new) == len(edit.changes):
        return "\n".join(_tidied(edit.changes[line].strip()) for line in sorted(edit.changes))
    position = draft.tree.body.index(draft.function_at(edit.line))
    whole = ast.unparse(draft.edited(edit).tree.body[position]).replace(NUMPY, "np")
    return "\n".join(line for line in whole.split("\n") if line.strip() != "pass")


def _tidied(line: str) -> str:
    prefix, suffix = "if _:\n pass\n" * line.startswith("elif"), " pass" * line.endswith(":")
    lines = ast.unparse(ast.parse(prefix + line + suffix)).replace(NUMPY, "np").split("\n")
    return lines[2 if prefix else 0] if suffix else "\n".join(lines)
