"""Which edits come nearer to the right result without reaching it, as when there are two faults."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gdalab.cases import Case
from gdalab.locating.drafts import Edit
from gdalab.locating.intermediates import fingerprint, fingerprints
from gdalab.locating.running import Attempt, Observation, Span

_LARGEST_RESULT = 20_000
_SAME = 1e-7
_MOST_PAIRS = 12
_HARDLY_IN_DOUBT = 0.6  # the cost of an edit that mends what is nearly always a fault


@dataclass(slots=True)
class Numbers:
    """A result's entries in one row, and the shapes of its parts."""

    entries: Any
    shapes: list[tuple[int, ...]]


def numbers_in(value: Any) -> Numbers | None:
    try:
        parts = [np.asarray(p) for p in value] if type(value) is tuple else [np.asarray(value)]
    except ValueError:  # ragged
        return None
    if not parts or any(p.dtype.kind not in "biufc" or p.size > _LARGEST_RESULT for p in parts):
        return None
    entries = parts[0].ravel() if len(parts) == 1 else np.concatenate(parts, axis=None)
    return Numbers(entries.real.astype(float), [part.shape for part in parts])


@dataclass(slots=True)
class Lead:
    """`edits` with one result. If `is_known`, that is a known mistake's, or wrong by one rule.

    `gain` is the part of the `promise` that comes from the result's being nearer.
    """

    edits: list[Edit]
    promise: float
    is_known: bool
    gain: float = 0


class Target:
    """One case's right result. `known` are the results of known mistakes on it."""

    def __init__(self, case: Case, known: Sequence[Any], intermediates: Sequence[int]) -> None:
        self.case, self.intermediates = case, set(intermediates)
        self.wanted = None if case.raises else numbers_in(case.expected)
        self._known = known
        if self.wanted is not None:
            entries = self.wanted.entries
            self.scale = float(np.abs(entries[np.isfinite(entries)]).max(initial=0)) or 1.0
            self._weights = np.cos(np.arange(entries.size) + 1.0) + 1.5
            self._allowed = 2 * case.tolerance.relative * max(self.scale, case.tolerance.entrywise)

    def may_be_met_by(self, attempt: Attempt) -> bool:
        """A quick test that every right call passes."""
        if (attempt.error is not None) != bool(self.case.raises):
            return False
        if self.wanted is None:
            return True
        given = numbers_in(attempt.value)
        if given is None or given.entries.size != self.wanted.entries.size:
            return False
        yours, wanted = given.entries, self.wanted.entries
        return bool(((abs(yours - wanted) <= self._allowed) | ~np.isfinite(wanted)).all())

    def factor_lacking(self, attempt: Attempt) -> float:
        """What would make its result right if it were multiplied by it, or 0."""
        given = None if attempt.error else numbers_in(attempt.value)
        if given is None or self.wanted is None or given.shapes != self.wanted.shapes:
            return 0
        yours, wanted = given.entries, self.wanted.entries
        factor = float(yours @ wanted / (yours @ yours))
        is_near = abs(factor * yours - wanted).max(initial=0) <= _SAME * self.scale
        return factor if is_near and np.isfinite(factor) else 0

    def right_values(self, attempt: Attempt) -> int:
        """How many of the stored intermediate values its variables hold."""
        return (
            len(self.intermediates & fingerprints(attempt.variables)) if self.intermediates else 0
        )

    def right_spans(self, seen: Observation) -> set[Span]:
        """Where the call computed one of the stored intermediate values."""
        values = seen.values.items() if self.intermediates else ()
        return {span for span, value in values if fingerprint(value) in self.intermediates}

    def leads(self, start: Attempt, tried: Sequence[tuple[Edit, Attempt]]) -> list[Lead]:
        """The most promising first. Edits with the same result make one lead."""
        merit_at_start, is_known_at_start = self.merit(numbers_in(start.value))
        right_at_start = self.right_values(start)
        unchanged = self.signature(numbers_in(start.value))
        found: dict[object, Lead] = {}
        for edit, attempt in tried:
            given = None if attempt.error else numbers_in(attempt.value)
            if attempt.error and not (start.error and attempt.line > start.line):
                continue
            signature = self.signature(given)
            key = signature or (attempt.line, given and str(given.shapes), edit.line)
            if signature and signature == unchanged:
                # What it mends may show only on other cases, or only once a later line is right.
                if edit.cost < _HARDLY_IN_DOUBT or (
                    edit.cost < 2.4 and self.right_values(attempt) > right_at_start
                ):
                    found[id(edit)] = Lead([edit], 1.5 - edit.cost, edit.cost < _HARDLY_IN_DOUBT)
                continue
            if key in found and (signature or not self.intermediates):
                found[key].edits += [edit] if signature else []
                continue
            merit, is_known = self.merit(given)
            gained = self.right_values(attempt) - right_at_start
            promise = merit - merit_at_start + 1.5 * bool(start.error) - edit.cost
            promise += 2.5 + min(gained, 3) / 2 if gained > 0 else max(gained, -2)
            if key not in found or promise > found[key].promise:
                found[key] = Lead(
                    [edit], promise, is_known and not is_known_at_start, merit - merit_at_start
                )
        return sorted(found.values(), key=lambda lead: -lead.promise)

    def pairs(
        self, start: Attempt, tried: Sequence[tuple[Edit, Attempt]]
    ) -> Iterator[tuple[Edit, Edit]]:
        """Edits whose effects on the result add up, or multiply, to just what is lacking."""
        wanted, before = self.wanted, numbers_in(start.value)
        if wanted is None or before is None or before.shapes != wanted.shapes:
            return
        results = (
            (edit, numbers_in(attempt.value)) for edit, attempt in tried if not attempt.error
        )
        fitting = [
            (edit, given.entries)
            for edit, given in results
            if given and given.shapes == wanted.shapes
        ]
        if not fitting or not wanted.entries.size:
            return
        rows = np.array([before.entries, wanted.entries, *(entries for _, entries in fitting)])
        found = set()
        for totals in (rows @ self._weights, np.log(abs(rows) + 1e-300) @ self._weights):
            lacking, effects = totals[1] - totals[0], totals[2:] - totals[0]
            margin = _SAME * abs(lacking)
            useful = np.flatnonzero(abs(effects) > 1000 * margin)
            misses = abs(effects[useful, None] + effects[useful] - lacking)
            found |= {(useful[a], useful[b]) for a, b in np.argwhere(misses < margin) if a < b}
        edits = [(fitting[a][0], fitting[b][0]) for a, b in sorted(found)]
        yield from sorted(edits, key=lambda pair: pair[0].cost + pair[1].cost)[:_MOST_PAIRS]

    @cached_property
    def _known_signatures(self) -> set[str | None]:
        return {self.signature(numbers_in(value)) for value in self._known} - {None}

    def signature(self, given: Numbers | None) -> str | None:
        if given is None or self.wanted is None or given.shapes != self.wanted.shapes:
            return None
        total = given.entries @ self._weights
        return f"{total:.9g}" if total == total else None

    def merit(self, given: Numbers | None) -> tuple[float, bool]:
        """How near it is to the right result, and whether it is wrong in a known way."""
        if given is None or self.wanted is None:
            return 0, False
        yours, wanted = given.entries, self.wanted.entries
        shapes = sum(a == b for a, b in zip(given.shapes, self.wanted.shapes, strict=False))
        merit = 1 + 2.5 * shapes / len(self.wanted.shapes)
        if yours.size != wanted.size or not yours.size:
            return merit, False
        gaps = abs(yours - wanted)
        error = gaps.max() / self.scale
        if not error < np.inf:
            return merit - 1, False
        share = np.count_nonzero(gaps <= _SAME * self.scale) / gaps.size
        is_known = self.signature(given) in self._known_signatures or self._is_related(
            yours, wanted
        )
        nearness = min(max(-np.log10(error + 1e-300), -2), 3)
        return merit + 4 * share + 3.5 * is_known + 0.8 * nearness, is_known

    def _is_related(self, yours: Any, wanted: Any) -> bool:
        """Whether they differ only by one factor, by one offset, by signs, or in order."""
        margin = _SAME * self.scale
        if abs(abs(yours).sum() - abs(wanted).sum()) <= margin:
            return True
        if yours.size < 3 or (size := yours @ yours) == 0:
            return False
        gaps = yours - wanted
        scaled = yours * (yours @ wanted / size)
        return bool(min(abs(gaps - gaps[0]).max(), abs(scaled - wanted).max()) <= margin)
