"""The lines on which an answer's known mistakes are usually typed."""

import ast
import re
from collections.abc import Iterable, Sequence

from gdalab.locating.functions import expressions_of, statements_in

_LONGEST_LINE = 400  # so that no pattern takes long


def suspects_in(lines: Sequence[str], places: Iterable[str]) -> dict[int, str]:
    """The lines of a normal form that the first of `places` to match any line matches.

    Each comes with its smallest expression that holds the match, or with an empty string.
    """
    for place in places:
        matches = {
            number: match
            for number, line in enumerate(lines)
            if not line.lstrip().startswith("def ")
            if (match := re.search(place, line.strip()[:_LONGEST_LINE]))
        }
        if matches:
            statements = {n.lineno - 1: n for n in statements_in(ast.parse("\n".join(lines)))}
            return {n: _part_with(match[0], statements.get(n)) for n, match in matches.items()}
    return {}


def _part_with(text: str, statement: ast.stmt | None) -> str:
    nodes = expressions_of(statement) if statement else ()
    parts = (ast.unparse(n) for n in nodes if not isinstance(n, ast.Name | ast.Attribute))
    return min((part for part in parts if text.strip() in part), key=len, default="")
