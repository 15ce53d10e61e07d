"""Reading a handed-in file, in time and memory proportional to its size. Outputs are skipped."""

import codecs
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec

from gdakit.submissions.limits import MB
from gdalab.execution.cells import (
    Cell,
    NotANotebook,
    check_size,
    is_script,
    read_cells,
    read_notebook,
)

MOST_CELLS = 20_000
MOST_LINES = 500_000
# Python's own JSON reader takes up to twenty times a file's size in memory.
_LARGEST_IRREGULAR_FILE = 16 * MB
_LARGEST_KEPT_FILE = 4 * MB
_NOTHING = msgspec.Raw(b"null")


class _Label(msgspec.Struct):
    grade_id: str = ""


class _CellMetadata(msgspec.Struct):
    nbgrader: _Label | None = None


class _Cell(msgspec.Struct):
    cell_type: str
    source: msgspec.Raw = _NOTHING
    metadata: msgspec.Raw = _NOTHING
    attachments: msgspec.Raw = _NOTHING


class _Language(msgspec.Struct):
    version: str = ""


class _Metadata(msgspec.Struct):
    language_info: _Language | None = None


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: msgspec.Raw = _NOTHING


# Made once, since msgspec takes longer to study such a type than to decode a cell.
_SOURCE = msgspec.json.Decoder(str | list[str] | None)
_ATTACHMENTS = msgspec.json.Decoder(dict[str, dict[str, str | list[str]]] | None)
_CELL_METADATA = msgspec.json.Decoder(_CellMetadata)
_METADATA = msgspec.json.Decoder(_Metadata)


@dataclass(frozen=True)
class SubmittedNotebook:
    """A file's cells. `python` is the version that it says it ran on, such as "3.12.4", or ""."""

    cells: list[Cell]
    python: str = ""
    _attachments: list[msgspec.Raw] = field(default_factory=list)

    def attachments(self, index: int) -> dict[str, dict[str, str]]:
        """The files pasted into `cells[index]`, as {file name: {media type: base64 text}}."""
        raw = self._attachments[index] if self._attachments else _NOTHING
        if _strings_in(raw) > MOST_LINES:
            return {}
        files = _optional(raw, _ATTACHMENTS) or {}
        return {
            name: {kind: "".join(data) for kind, data in bundle.items()}
            for name, bundle in files.items()
        }


def read_submitted(file_name: str, content: bytes) -> SubmittedNotebook:
    """A notebook or its `.py` export. Raises NotANotebook, also for one that is past a limit."""
    return (_read_and_keep if len(content) <= _LARGEST_KEPT_FILE else _read)(file_name, content)


@lru_cache(maxsize=1)  # a file is read for grading, and then for its written answers
def _read_and_keep(file_name: str, content: bytes) -> SubmittedNotebook:
    return _read(file_name, content)


def _read(file_name: str, content: bytes) -> SubmittedNotebook:
    if is_script(file_name, content) or not content.strip():
        return SubmittedNotebook(read_cells(file_name, content))
    if content.count(b'"cell_type"') > MOST_CELLS:
        raise NotANotebook(f"has more than {MOST_CELLS:,} cells")
    try:
        return _decode(content)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if len(content) > _LARGEST_IRREGULAR_FILE:
            raise NotANotebook("is not a notebook, or is cut short or damaged") from error
    # Jupyter also opens what strict JSON does not allow: NaN, UTF-16, and its own older format.
    try:
        return _decode(msgspec.json.encode(read_notebook(content)))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise NotANotebook("is not a notebook") from error


def _decode(content: bytes) -> SubmittedNotebook:
    start = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0
    notebook = msgspec.json.decode(memoryview(content)[start:], type=_Notebook)
    if sum(_strings_in(cell.source) for cell in notebook.cells) > MOST_LINES:
        raise NotANotebook(f"has more than {MOST_LINES:,} lines in its cells")
    cells = list(map(_cell, notebook.cells))
    check_size(cells)
    metadata = _optional(notebook.metadata, _METADATA)
    python = metadata.language_info.version if metadata and metadata.language_info else ""
    return SubmittedNotebook(cells, python[:20], [cell.attachments for cell in notebook.cells])


def _cell(cell: _Cell) -> Cell:
    source = _SOURCE.decode(cell.source) or ""
    metadata = _optional(cell.metadata, _CELL_METADATA)
    grade_id = metadata.nbgrader.grade_id if metadata and metadata.nbgrader else ""
    text = source if isinstance(source, str) else "".join(source)
    return Cell(text, cell.cell_type == "code", grade_id)


def _strings_in(raw: msgspec.Raw) -> int:
    """An upper bound on the number of strings in this JSON, found without decoding it."""
    return bytes(raw).count(b'"') // 2


def _optional(raw: msgspec.Raw, decoder: msgspec.json.Decoder[Any]) -> Any:
    """Decode `raw`, or return None if an editor has left something else there."""
    with suppress(msgspec.DecodeError, UnicodeError):
        return decoder.decode(raw)
    return None
