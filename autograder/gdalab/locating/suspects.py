"""The lines on which an answer's known mistakes are usually typed."""

import re
from collections.abc import Iterable, Sequence

_LONGEST_LINE = 400  # so that no pattern takes long


def suspects_in(lines: Sequence[str], places: Iterable[str]) -> list[int]:
    """The lines of a normal form that the first of `places` to match any line matches."""
    statements = [line.strip()[:_LONGEST_LINE] for line in lines]
    for place in places:
        found = [
            number
            for number, text in enumerate(statements)
            if not text.startswith("def ") and re.search(place, text)
        ]
        if found:
            return found
    return []
