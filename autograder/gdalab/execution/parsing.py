"""Parsing cells, with IPython's syntax, into top-level statements.

It also recovers code from a cell with a syntax error, from a function that was split over several
cells, and from a code cell that was turned into Markdown.
"""

import ast
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from gdalab.execution.cells import Cell
from gdalab.execution.statements import PARSE_ERRORS, Kind, Statement, file_name_of, statements_of

MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")

_MOST_PIECES = 12
_LONGEST_TEXT = 50_000
_DEFINITION = re.compile(r"^[ \t]*def[ \t]+(\w+)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"(\w+)[ \t]*=")
_BINDING = re.compile(r"^[ \t]*(?:def |class |import |from \S+ import |\w+ *=)", re.MULTILINE)
_FENCED = re.compile(r"^```[^\n]*\n(.*?)^```", re.MULTILINE | re.DOTALL)
_STATEMENT_START = re.compile(r"(?!else\b|elif\b|except\b|finally\b|return\b)[\w@%!]")
_INVALID_CHARACTER = re.compile(r"invalid character '(.)'")


@dataclass(frozen=True)
class Parsed:
    """One cell's statements. `is_open` says that its last function may go on in the next cell."""

    source: str
    statements: tuple[Statement, ...]
    had_errors: bool = False
    is_open: bool = False


@dataclass(frozen=True)
class ParsedCell:
    """A parsed cell and its number, from 1. Rejoined cells have the number of the first."""

    number: int
    parsed: Parsed
    is_code: bool = True
    was_split: bool = False


def parse_cells(cells: Sequence[Cell]) -> list[ParsedCell]:
    """Parse the code cells, and the text cells that hold code, in the notebook's order."""
    code = [(n, cell.source) for n, cell in enumerate(cells, 1) if cell.is_code and cell.source]
    found, start = [], 0
    while start < len(code):
        parsed, pieces = _rejoin([source for _, source in code[start : start + _MOST_PIECES]])
        found.append(ParsedCell(code[start][0], parsed, was_split=pieces > 1))
        start += pieces
    for number, cell in enumerate(cells, 1):
        if not cell.is_code and may_hold_code(cell):
            found.append(ParsedCell(number, _code_in_text(cell.source), is_code=False))
    return sorted(found, key=lambda cell: cell.number)


def may_hold_code(cell: Cell) -> bool:
    return cell.is_code or (len(cell.source) <= _LONGEST_TEXT and _binds_a_name(cell.source))


@lru_cache(maxsize=512)  # most cells are the same in every student's copy
def _binds_a_name(text: str) -> bool:
    return _BINDING.search(text) is not None


@lru_cache(maxsize=512)
def parse_cell(source: str) -> Parsed:
    source = _with_unix_line_ends(source)
    file = file_name_of(source)
    return _parse_python(source, file) or _parse_ipython(source, file) or _salvage(source, file)


def _with_unix_line_ends(source: str) -> str:
    return source.replace("\r\n", "\n").replace("\r", "\n")


def _rejoin(sources: list[str]) -> tuple[Parsed, int]:
    """Parse the first cell together with any following cells that continue it.

    Returns the result and the number of cells that it covers.
    """
    best, pieces = parse_cell(sources[0]), 1
    is_whole = not best.had_errors
    for count, source in enumerate(sources[1:], 2):
        continues = _continues_a_function(source)
        if not best.had_errors and (not best.is_open or (is_whole and not continues)):
            break
        text = _with_unix_line_ends("\n".join(sources[:count]))
        joined = _parse_python(text, file_name_of(text))
        is_whole = joined is not None
        # An unclosed string would swallow the next answer, up to that one's docstring.
        if joined is None or (not continues and _DEFINITION.search(source)):
            continue
        # Indented lines that return nothing are more likely scratch work than a function's end.
        if best.had_errors or "return" in source:
            best, pieces = joined, count
    return best, pieces


def _continues_a_function(source: str) -> bool:
    """Whether a cell starts indented, like the rest of a function from the cell above.

    A whole definition that was indented by accident does not count.
    """
    lines = (line for line in source.split("\n") if line.strip()[:1] not in ("", "#"))
    if next(lines, " ")[0] not in " \t":
        return False
    return not (_DEFINITION.search(source) and _parse_python(textwrap.dedent(source), ""))


def _statements(source: str, file: str, above: int) -> tuple[list[Statement], list[ast.stmt]]:
    """Parse `source` into statements, and also return its syntax nodes.

    `above` is the number of lines before `source` in its cell. Raises one of PARSE_ERRORS.
    """
    with warnings.catch_warnings(action="ignore"):
        tree, lines = ast.parse(source), source.split("\n")
        body = (ast.increment_lineno(tree, above) if above else tree).body
        found: list[Statement] = []
        for node in body:
            found += _inside_magic(node, file) or statements_of(node, lines, file, above)
    return found, body


def _parse_python(source: str, file: str, above: int = 0) -> Parsed | None:
    try:
        statements, body = _statements(source, file, above)
    except PARSE_ERRORS:
        return None
    match body:
        case [*_, ast.FunctionDef(body=[*_, last])]:
            is_open = not isinstance(last, ast.Return | ast.Raise)
        case _:
            is_open = False
    return Parsed(source, tuple(statements), is_open=is_open)


def _inside_magic(node: ast.stmt, file: str) -> tuple[Statement, ...]:
    """The statements inside a magic such as `%%time`, or none if `node` is something else.

    IPython and nbconvert have by now rewritten the magic as a call with the code in a string.
    """
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic" as method),
                [ast.Constant(magic), *_, ast.Constant(str(code))],
            )
        ) if magic in MAGICS_THAT_RUN_CODE:
            above = node.lineno - (method == "run_line_magic")
            parsed = _parse_python(code, file, above) or _parse_ipython(code, file, above)
            return (parsed or _salvage(code, file, above)).statements
    return ()


def _parse_ipython(source: str, file: str, above: int = 0) -> Parsed | None:
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        python = TransformerManager().transform_cell(source)
    except Exception:  # the tokenizer's errors differ between versions of Python
        return None
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # IPython drops them
    parsed = _parse_python(python, file, above + blank_lines)
    return parsed and replace(parsed, source=source)


def _salvage(source: str, file: str, above: int = 0) -> Parsed:
    """Parse a cell with a syntax error piece by piece, keeping the statements that are valid.

    They keep their line numbers. A broken `def` or assignment becomes a BROKEN statement.
    """
    lines = source.split("\n")
    starts = [
        index
        for index, line in enumerate(lines)
        if index == 0 or (_STATEMENT_START.match(line) and not lines[index - 1].startswith("@"))
    ]
    chunks = list(pairwise([*starts, len(lines)]))
    statements: list[Statement] = []
    resume = 0
    for position, (start, end) in enumerate(chunks):
        if start < resume:
            continue
        # A docstring or a bracket can hold lines that look like the start of a statement.
        for _, stop in chunks[position : position + _MOST_PIECES]:
            text = "\n".join(lines[start:stop])
            parsed = _parse_python(text, file, above + start)
            if parsed := parsed or (
                _parse_ipython(text, file, above + start) if stop == end else None
            ):
                statements += [replace(found, is_rescued=True) for found in parsed.statements]
                resume = stop
                break
        else:
            statements += _broken_definition("\n".join(lines[start:end]), above + start)
    return Parsed(source, tuple(statements), had_errors=True)


def _broken_definition(source: str, above: int) -> Iterator[Statement]:
    if definition := _DEFINITION.search(source) or _ASSIGNMENT.match(source):
        try:
            _statements(source, "", 0)
        except PARSE_ERRORS as error:
            line = getattr(error, "lineno", None) or 1
            text = "".join(source.split("\n")[line - 1 : line]).strip()[:200]
            cause = _in_plain_words(getattr(error, "msg", "it cannot be parsed"))
            detail = f"{cause} (line {line + above}: `{text}`)"
            name = frozenset([definition[1]])
            defines = name if definition.re is _DEFINITION else frozenset()
            yield Statement(Kind.BROKEN, source, above + 1, b"", name, defines, detail=detail)


def _in_plain_words(cause: str) -> str:
    """Reword a syntax error about look-alike punctuation, as Chinese or Japanese keyboards type.

    Any other message is returned unchanged.
    """
    if found := _INVALID_CHARACTER.match(cause):
        wanted = unicodedata.normalize("NFKC", found[1]).translate(
            str.maketrans("、。【】“”‘’−", ",.[]\"\"''-")
        )
        if wanted.isascii():
            return (
                f"`{found[1]}` only looks like `{wanted}`: type it again with an English keyboard"
            )
    return cause


@lru_cache(maxsize=512)
def _code_in_text(source: str) -> Parsed:
    """The code in a Markdown or raw cell that was, or quotes, a code cell."""
    code = _with_unix_line_ends(textwrap.dedent("\n".join(_FENCED.findall(source)) or source))
    if _DEFINITION.search(code):
        return parse_cell(code)
    return _parse_python(code, file_name_of(code)) or Parsed(code, ())
