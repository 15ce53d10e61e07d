"""Edits made one after another, as a search holds them while it decides which to go on with."""

from dataclasses import dataclass

from gdalab.locating.doubts import likeliest_first
from gdalab.locating.drafts import Draft, Edit
from gdalab.locating.spots import Made

STRONG_PROMISE = 2.0
MOST_RIVALS = 6
# Edits that cost more than this are tried only on their own, once the strong leads have failed.
_USUAL = 2.65


@dataclass
class Chain:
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
    ) -> "Chain":
        made = [*self.made, Made(self.draft, edit, rivals)]
        guesses = (*self.guesses, edit.cost) if promise else ()
        return Chain(self.draft.edited(edit), made, failing, promise, guesses=guesses)

    def guessing(self, edits: list[Edit], promise: float) -> "Chain":
        """After the likeliest of `edits`, which all have the same effect."""
        edit, *rivals = likeliest_first(edits[:MOST_RIVALS], self.draft)
        return self.after(edit, rivals, [], promise)

    def rivals(self, promise: float = STRONG_PROMISE) -> list["Chain"]:
        """With another line's edit in place of the last one: the harder cases may prefer it."""
        *earlier, last = self.made
        others = [edit for edit in last.rivals if edit.line != last.edit.line][:3]
        start = Chain(last.draft, earlier, [])
        return [start.after(edit, [], [], promise) for edit in others]
