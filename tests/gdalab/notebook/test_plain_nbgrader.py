"""The masters in an nbgrader course that has none of our configuration."""

import copy
import os
import sys
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.validator import Validator

from tests.checks import SETUP, UNBIASED_SCATTER, WRONG_MIDPOINT, right, write_checks
from tests.notebooks import answer_cell, assignment, write

EXERCISES = ["within_scatter", "between_scatter", "shrink", "midpoint_threshold"]
NOISY = "import sys, warnings; warnings.warn('hm'); print('hm', file=sys.stderr); np.log(0.0)"
NOISY_SHRINK = right("shrink").replace("    if not", f"    {NOISY}\n    if not", 1)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Four of fisher's exercises without the pictures, which only cost time here."""
    root, master = tmp_path_factory.mktemp("course"), copy.deepcopy(assignment("fisher").master)
    kept = [answer_cell(master, f"{kind}{name}") for name in EXERCISES for kind in ("", "check_")]
    master.cells = [nbformat.v4.new_code_cell(SETUP), *kept]
    write(master, root / "source" / "fisher" / "fisher.ipynb")
    write_checks(root / "source" / "fisher", "fisher")
    folders = CourseDirectory(root=str(root), assignment_id="fisher")
    with pytest.MonkeyPatch.context() as patch:
        # nbgrader runs alembic from PATH, and the first kernel named python3 that it finds.
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
        GenerateAssignment(coursedir=folders).start()
        yield folders


def hand_in(course, student, **answers):
    notebook = nbformat.read(Path(course.root, "release", "fisher", "fisher.ipynb"), 4)
    for name, source in answers.items():
        answer_cell(notebook, name).source = source
    folder = Path(course.root, "submitted", student, "fisher")
    write_checks(folder, "fisher")
    return write(notebook, folder / "fisher.ipynb")


def test_autograde_gives_full_partial_and_no_marks(course):
    assert NOISY in NOISY_SHRINK
    answers = {"within_scatter": UNBIASED_SCATTER, "midpoint_threshold": WRONG_MIDPOINT}
    hand_in(course, "ada", shrink=NOISY_SHRINK, **answers)
    course.student_id = "ada"
    Autograde(coursedir=course).start()
    with Gradebook(course.db_url) as gradebook:
        grades = [gradebook.find_grade(f"check_{e}", "fisher", "fisher", "ada") for e in EXERCISES]
        near_miss, blank, noisy, wrong = (grade.score / grade.max_score for grade in grades)
    assert 0 < near_miss < 1
    assert (blank, noisy, wrong) == (0, 1, 0)


def test_validate_passes_right_work_and_explains_wrong_work(course):
    answers = {name: right(name) for name in EXERCISES} | {"shrink": NOISY_SHRINK}
    assert Validator().validate(str(hand_in(course, "bo", **answers))) == {}
    wrong = hand_in(course, "cy", **answers | {"within_scatter": UNBIASED_SCATTER})
    (failure,) = Validator().validate(str(wrong))["failed"]
    assert failure["source"] == 'check("within_scatter")'
    assert "Smallest failing example" in failure["raw_error"]
