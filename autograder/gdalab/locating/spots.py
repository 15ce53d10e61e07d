"""From an edit that was made to the fault that it shows."""

import ast
from dataclasses import dataclass, field

from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.edits.sites import NUMPY
from gdalab.locating.findings import Spot

# Edits whose costs differ by no more than this are equally likely.
AS_LIKELY = 0.45


@dataclass
class Made:
    """An edit of `draft`, and the edits of other lines that did as well."""

    draft: Draft
    edit: Edit
    rivals: list[Edit] = field(default_factory=list)


def spot_of(made: Made) -> Spot:
    edit, origins = made.edit, made.draft.origins
    line = origins[edit.line]
    repeated = {origins[other] for other in edit.changes if edit.is_repeated} - {line}
    rivals = {
        origins[other.line] for other in made.rivals if other.cost <= edit.cost + 2 * AS_LIKELY
    }
    message = edit.words().replace(NUMPY, "np")
    return Spot(
        line,
        message,
        edit.snippet(),
        _repaired(made),
        sorted(repeated),
        sorted(rivals - repeated - {line}),
    )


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
