"""From an edit that was made to the fault that it shows."""

import ast
import re
from dataclasses import dataclass, field, replace

from gdalab.locating.drafts import Draft, Edit, indent_of
from gdalab.locating.edits.sites import NUMPY
from gdalab.locating.examiner import Examiner
from gdalab.locating.findings import Spot

# Of edits whose costs differ by no more, the cheaper is on the wrong line about one time in four.
AS_LIKELY = 0.45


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
        earlier = chain[len(spots) - 1]
        if spots and spot.line == spots[-1].line and _rewrites(edit, earlier.edit):
            spots[-1] = _with_repair(spots[-1], earlier.draft, made)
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
    spot = Spot(line, message, edit.snippet(), repeated=sorted(repeated), rivals=sorted(rivals))
    return _with_repair(spot, made.draft, made)


def _with_repair(spot: Spot, before: Draft, made: Made) -> Spot:
    """With the run of lines in which `before` and the draft after `made` differ."""
    old, new = _tidy_lines(before), _tidy_lines(made.draft.edited(made.edit))
    # At least one line stays on each side, so that an addition or a removal has a place.
    while min(len(old), len(new)) > 1 and old[0] == new[0]:
        del old[0], new[0]
    while min(len(old), len(new)) > 1 and old[-1] == new[-1]:
        del old[-1], new[-1]
    margin = min(len(indent_of(line)) for line in [*old, *new])
    replaced, repaired = ("\n".join(line[margin:] for line in lines) for lines in (old, new))
    return replace(spot, replaced=replaced, repaired=repaired)


def _tidy_lines(draft: Draft) -> list[str]:
    """Without needless brackets, and without the `pass` that stands where a statement was."""
    lines = [line for line in ast.unparse(draft.tree).replace(NUMPY, "np").split("\n") if line]
    return [
        line
        for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False)
        if line.strip() != "pass" or indent_of(line) not in (indent_of(above), indent_of(below))
    ]
