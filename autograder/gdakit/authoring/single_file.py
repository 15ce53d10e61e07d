"""The notebook that works alone: the student's notebook, under a cell that carries gdalab."""

import base64
import bz2
import json
import zlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from gdakit.authoring.lab_files import lab_files_used
from gdakit.authoring.notebooks import student_notebook
from gdakit.authoring.pages import page
from gdakit.authoring.shortened_code import shortened
from gdakit.course import Assignment
from gdakit.support.files import digest_of
from gdalab.checkfile import heading_of
from gdalab.execution.cells import NotANotebook, import_nbformat, read_notebook
from gdalab.execution.unpacking_cell import FUNCTION, PACKED_LINE_START

# What a kernel must have besides IPython. Colab has them all.
LIBRARIES = ("numpy", "matplotlib", "ipywidgets", "jinja2", "cloudpickle", "psutil")

_LINE_LENGTH = 4000  # few lines, for the editors that do not fold the cell
# Folders compress better together. But an edit adds its whole part to the history of each of the
# four built notebooks, which may grow by 100 KB in all, so a part of code stays under 24 KB.
_PACKED_WITH = {
    "gdalab": "gdalab/execution",
    "gdalab/checking": "gdalab/display",
    "gdalab/datasets": "gdalab/display",
    "gdalab/display/templates": "gdalab/display",
    "gdalab/guests": "gdalab/notebook",
    "gdalab/judging": "gdalab/diagnosis",
    "gdalab/local": "gdalab/notebook",
    "gdalab/locating/edits/statements.py": "gdalab/locating",
}
_FOLDED_AND_LOCKED = {
    "cellView": "form",  # Colab
    "jupyter": {"source_hidden": True},  # JupyterLab, Jupyter Notebook and VS Code
    "deletable": False,
    "editable": False,
}


def single_file(assignment: Assignment, checks: bytes) -> bytes:
    """The notebook with stubs, carrying this `.checks` file. Equal inputs give equal bytes."""
    notebook = stub_notebook(assignment)
    cell = unpacking_cell(assignment, checks)
    cell.metadata["gdakit"] = {"built_from": _digest(assignment, notebook)}
    if notebook.get("nbformat_minor", 0) < 5:  # cells had no ids before
        del cell["id"]
    notebook.cells.insert(0, cell)
    return f"{import_nbformat().v4.writes(notebook)}\n".encode()


def unpacking_cell(assignment: Assignment, checks: bytes) -> Any:
    """A code cell that makes gdalab importable, with these checks."""
    contents = [checks, *map(_compressed, _in_parts(lab_files_used(assignment)))]
    parts = [base64.b85encode(content).decode() for content in contents]
    source = page(
        "unpacking_cell.txt",
        function=FUNCTION,
        line_start=PACKED_LINE_START,
        libraries=(*LIBRARIES, *assignment.packages),
        assignment=repr(assignment.name),
        made=heading_of(checks).get("made", ""),
        checksum=zlib.crc32(" ".join(parts).encode()),
        parts=[[p[i : i + _LINE_LENGTH] for i in range(0, len(p), _LINE_LENGTH)] for p in parts],
    )
    cell = {"cell_type": "code", "id": "unpack-gdalab", "source": source.rstrip()}
    return import_nbformat().from_dict(
        {**cell, "metadata": _FOLDED_AND_LOCKED, "execution_count": None, "outputs": []}
    )


def stub_notebook(assignment: Assignment) -> Any:
    """The student's notebook without the first cell."""
    return built_stubs(assignment) or student_notebook(assignment)


def built_stubs(assignment: Assignment) -> Any:
    """The built notebook without its first cell, which spares the seconds that nbgrader takes.

    It is None if the master or the code that makes stubs has changed since, or if anyone has worked
    in the built file.
    """
    with suppress(FileNotFoundError, NotANotebook, IndexError):
        notebook = read_notebook(assignment.checks_path.with_suffix(".ipynb").read_bytes())
        label = notebook.cells.pop(0).metadata.get("gdakit")
        if label == {"built_from": _digest(assignment, notebook)}:
            return notebook
    return None


def _digest(assignment: Assignment, stubs: Any) -> str:
    makers = sorted(Path(__file__).parent.glob("*.py"))
    return digest_of(json.dumps([assignment.master, stubs], sort_keys=True), *makers)


def _in_parts(files: dict[str, str]) -> list[dict[str, str]]:
    """A part for each data set and each folder or few, so that an edit changes few lines."""
    parts: dict[str, dict[str, str]] = defaultdict(dict)
    for path, text in files.items():
        folder = str(PurePosixPath(path).parent)
        packed_with = _PACKED_WITH.get(path) or _PACKED_WITH.get(folder, folder)
        part = path if path.endswith(".csv") else packed_with
        parts[part][path] = shortened(path, text)
    return list(parts.values())


def _compressed(files: dict[str, str]) -> bytes:
    # Of Python's compressors, bz2 packs text best, and gives the same bytes on every machine.
    return bz2.compress(json.dumps(files, ensure_ascii=False).encode())
