"""What a student calls from a running notebook."""

from pathlib import Path

from IPython import get_ipython
from IPython.display import Markdown, display

from gdalab.answers.cells import Cell
from gdalab.answers.program import extract
from gdalab.checkfile import SUFFIX, Checks, load_checks
from gdalab.local import LocalChecker

_open: list[Checks] = []


def begin(assignment: str) -> None:
    _open[:] = [load_checks(Path(assignment + SUFFIX))]


def _checker() -> LocalChecker:
    cells = [Cell(source) for source in get_ipython().history_manager.input_hist_raw]
    return LocalChecker(_open[0], extract(cells, _open[0].layout))


def check(name: str) -> None:
    print(_checker().result(name).message or f"`{name}` passes.")


def ready(*names: str) -> bool:
    checker = _checker()
    usable = (None, "wrong-value", "unstable")
    waiting = [name for name in names if checker.result(name).problem not in usable]
    if waiting:
        print(f"Still to do before this cell can run: {', '.join(waiting)}.")
    return not waiting


def hint(name: str) -> None:
    display(Markdown(_open[0].exercises[name].hints[0]))


def progress() -> None:
    checker = _checker()
    for name in _open[0].exercises:
        print(f"{name}: {checker.result(name).status}")
