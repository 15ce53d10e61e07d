"""The files of `gdalab` that go out to students."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

import gdalab
from gdakit.course import Assignment

_SUFFIXES = (".py", ".csv", ".md", ".html", ".css")
_IMPORT = re.compile(r"\b(?:from +\S+ +)?import +(?:\([^)]*\)|.*)")


@cache
def lab_files() -> dict[str, str]:
    """The text of every file of gdalab, by a path such as `gdalab/wire.py`, with Unix line ends."""
    lab = Path(gdalab.__file__).parent
    paths = (path.relative_to(lab) for path in lab.rglob("*"))
    files = {
        f"gdalab/{path.as_posix()}": (lab / path).read_text("utf-8")
        for path in paths
        if path.suffix in _SUFFIXES and not any(part.startswith(".") for part in path.parts)
    }
    if licence := distribution("gdakit").read_text("licenses/LICENSE"):
        files["gdalab/LICENSE"] = licence
    return dict(sorted(files.items()))


def lab_files_used(assignment: Assignment) -> dict[str, str]:
    """The files of gdalab that this assignment's notebook needs.

    That leaves out pytest's helper, the plots that the master does not import, and the data sets
    whose names it never puts in quotes.
    """
    files, texts = lab_files(), [cell.source for cell in assignment.master.cells]
    plots = {PurePosixPath(path).stem: path for path in files if path.startswith("gdalab/plots/")}
    drawn = {"__init__"} | _imported(texts, plots)
    while more := _imported((files[plots[name]] for name in drawn), plots) - drawn:
        drawn |= more
    text = "\n".join([*texts, *(files[plots[name]] for name in drawn)])
    named = set(re.findall(r"""(?<=["'])\w+(?=["'])""", text))

    def is_used(path: PurePosixPath) -> bool:
        if path.suffix == ".csv":
            return path.stem in named or "datasets.names(" in text
        return (
            path.stem in drawn if path.parent.name == "plots" else str(path) != "gdalab/testing.py"
        )

    return {path: content for path, content in files.items() if is_used(PurePosixPath(path))}


def _imported(sources: Iterable[str], names: Iterable[str]) -> set[str]:
    statements = " ".join(found for source in sources for found in _IMPORT.findall(source))
    return set(re.findall(r"\w+", statements)).intersection(names)
