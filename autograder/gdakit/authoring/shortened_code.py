"""gdalab's code without what only its readers need, to save space in a notebook."""

import ast
import re
from functools import cache

# Students call these, and may ask for their help texts.
_DOCUMENTED = ("datasets/", "plots/", "notebook/commands.py", "notebook/sliders.py")
_PROSE = re.compile(
    r"""(?msx) (?:^[ ]*+|[ ]{2})\#[^\n]*
    | (?P<lead>\A|:\n[ ]++) "{3}.*?"{3}$
    # Any other string, in which nothing is to be taken for a comment:
    | (?P<string>"{3}.*?"{3} | '{3}.*?'{3} | "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+')
    """
)
_BEFORE_ANNOTATION = re.compile(rb"(?::| ->) $")


@cache
def shortened(path: str, text: str) -> str:
    """A file without comments, docstrings and functions' annotations. Lines keep their numbers."""
    if not path.endswith(".py") or path.removeprefix("gdalab/").startswith(_DOCUMENTED):
        return text
    return _without_annotations(_PROSE.sub(_emptied, text))


def _emptied(found: re.Match[str]) -> str:
    start = "" if found["lead"] is None else found["lead"] + '""'
    return found["string"] or start + "\n" * (found[0].count("\n") - start.count("\n"))


def _without_annotations(text: str) -> str:
    """The annotations of fields stay, since dataclasses are made from them."""
    annotations = (
        node.annotation if isinstance(node, ast.arg) else getattr(node, "returns", None)
        for node in ast.walk(ast.parse(text))
    )
    spans = [
        (node.lineno - 1, node.col_offset, node.end_col_offset)
        for node in annotations
        if node and node.lineno == node.end_lineno
    ]
    lines = text.encode().split(b"\n")  # the parser counts columns in bytes
    for row, start, end in sorted(spans, reverse=True):
        if before := _BEFORE_ANNOTATION.search(lines[row], endpos=start):
            lines[row] = lines[row][: before.start()] + lines[row][end:]
    return b"\n".join(lines).decode()
