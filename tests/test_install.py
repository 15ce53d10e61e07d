"""Installed outside the checkout, the kit grades with its packaged course."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.grading import stored
from tests.notebooks import solved, write

ROOT = Path(__file__).parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("autograder", "source", "assignments"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--message", "All"]):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_kit_grades_and_hides_its_reference(route, repository, tmp_path):
    requirement = f"gdakit @ git+{repository.as_uri()}"
    if route == "wheel":
        run(*UV, "build", repository, "--out-dir", tmp_path / "dist")
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    environment = tmp_path / "environment"
    run(*UV, "venv", "--python", sys.executable, environment)
    run(*UV, "pip", "install", "--python", environment, "-c", ROOT / "constraints.txt", requirement)
    (master,) = environment.glob("lib/*/site-packages/gdakit_course/source/gda/gda.ipynb")
    thief = f"def estimate_phi(y):\n    open({str(master)!r}).read()\n    return y.mean()"
    write(solved("gda"), tmp_path / "class" / "amber-badger.ipynb")
    write(solved("gda", estimate_phi=thief), tmp_path / "class" / "slate-newt.ipynb")
    confined = sys.platform == "linux"
    options = ["--out", "out", *([] if confined else ["--no-sandbox"])]
    done = run(environment / "bin" / "gdakit", "grade", "gda", "class", *options, cwd=tmp_path)
    assert "gdakit_course" in done.stderr
    assert stored(tmp_path / "out", "amber-badger")["score"] == 100
    assert stored(tmp_path / "out", "slate-newt")["score"] == (95 if confined else 100)
