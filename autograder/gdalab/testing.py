"""The checks as pytest tests, for the test file in an assignment's folder."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import pytest

from gdalab.answers.cells import read_cells
from gdalab.answers.program import extract
from gdalab.checkfile import SUFFIX, load_checks
from gdalab.local import LocalChecker


def notebook_test(test_file: str, assignment: str) -> Callable[[str], None]:
    """A test per exercise, run on the saved notebook beside `test_file`."""
    notebook = Path(test_file).with_name(f"{assignment}.ipynb")
    checks = load_checks(notebook.with_suffix(SUFFIX))

    @cache
    def checker() -> LocalChecker:
        cells = read_cells(notebook.name, notebook.read_bytes())
        return LocalChecker(checks, extract(cells, checks.layout))

    @pytest.mark.parametrize("name", [name for name, e in checks.exercises.items() if e.points])
    def test_exercise(name: str) -> None:
        result = checker().result(name)
        if result.status != "passed":
            pytest.fail(result.message, pytrace=False)

    return test_exercise
