"""How fast `gdakit grade` is: python -m benchmarks.grading --help."""

import ast
import csv
import shutil
import statistics
import tempfile
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

import numpy as np
import typer

from benchmarks.timing import timed
from examples.invented_class import answer_cells, notebooks
from gdakit.authoring.notebooks import as_text, run_notebook, solved_notebook
from gdakit.course import Course
from gdakit.suite.collected import collect
from gdalab.execution.cells import read_cells
from gdalab.execution.trusted import answers_only, run_trusted
from gdalab.wire import plain_arguments

app = typer.Typer(add_completion=False)
COURSE = Course.packaged()


def made_unique(answer: str, number: int) -> str:
    """With a last statement of its own that never runs, so that no search of it is remembered."""
    tree = ast.parse(answer)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            node.body += ast.parse(f"return {number}").body
    return ast.unparse(tree)


def write_class(
    folder: Path, size: int, seed: int, wrong_share: float = 0.5, repeats: bool = True
) -> Path:
    """In nbgrader's layout, which both graders read."""
    for number, (student, notebook) in enumerate(notebooks(size, seed, wrong_share)):
        for cell in () if repeats else answer_cells(notebook).values():
            cell.source = made_unique(cell.source, number)
        path = folder / "submitted" / student / "gda" / "gda.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(as_text(notebook), "utf-8")
    return folder / "submitted"


def floor_seconds(submitted: Path) -> float:
    """The students' functions alone, called on the hidden cases in this process."""
    assignment = COURSE.assignment("gda")
    (suite,) = collect(assignment, ["1"])
    total = 0.0
    for path in submitted.rglob("*.ipynb"):
        run = run_trusted(answers_only(read_cells(path.name, path.read_bytes()), assignment.layout))
        for name, exercise in suite.exercises.items():
            for case in exercise.cases:
                function, (args, kwargs) = (
                    run.namespace[name],
                    plain_arguments(case.args, case.kwargs),
                )
                start = time.perf_counter()
                with suppress(Exception), np.errstate(all="ignore"):
                    function(*args, **kwargs)
                total += time.perf_counter() - start
    return total


def stock_nbgrader_seconds(folder: Path, sample: int) -> tuple[float, int]:
    """`autograde` and `generate_feedback` with no configuration, and how many they gave 100."""
    shutil.copytree(COURSE.source / "gda", folder / "source" / "gda")
    shutil.copy(COURSE.assignment("gda").checks_path, folder / "source" / "gda")
    for student in sorted((folder / "submitted").iterdir(), key=lambda p: p.stat().st_mtime_ns)[
        sample:
    ]:
        shutil.rmtree(student)
    timed("nbgrader", "generate_assignment", "gda", cwd=folder)
    seconds = sum(
        timed("nbgrader", step, "gda", cwd=folder).seconds
        for step in ("autograde", "generate_feedback")
    )
    timed("nbgrader", "export", cwd=folder)
    return seconds, full_marks(folder / "grades.csv")


def full_marks(path: Path) -> int:
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return sum(float(row["score"] or 0) == 100 for row in rows)


@app.command()
def nbgrader(size: int = 200, sample: int = 200, seed: int = 0, repeats: bool = True) -> None:
    """Against stock nbgrader, which grades the first `sample` of the same notebooks.

    Without `repeats`, no two students' wrong answers are the same code.
    """
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        submitted = write_class(folder, size, seed, repeats=repeats)
        ours = {
            label: timed(
                "gdakit", "grade", "gda", submitted, "--out", folder / label, cores=cores
            ).seconds
            / size
            for label, cores in (("all cores", 0), ("one core", 1))
        }
        with redirect_stdout(None):  # the notebooks' scratch work prints
            floor = floor_seconds(submitted) / size
        print(f"gdakit: {full_marks(folder / 'all cores' / 'grades.csv')} of {size} score 100")
        print(f"the students' functions alone: {1000 * floor:.1f} ms a submission", flush=True)
        seconds, perfect = stock_nbgrader_seconds(folder, sample)
        print(f"nbgrader: {seconds / sample:.2f} s a submission; {perfect} of {sample} score 100")
        for label, each in ours.items():
            print(
                f"gdakit, {label}: {1000 * each:.1f} ms a submission,"
                f" {seconds / sample / each:.0f} times faster"
            )


@app.command()
def scale(seed: int = 0) -> None:
    """Time and memory at 500 and at 5,000 submissions, and a rerun with nothing changed."""
    for size in (500, 5000):
        with tempfile.TemporaryDirectory() as name:
            command = (
                "gdakit",
                "grade",
                "gda",
                write_class(Path(name), size, seed),
                "--out",
                Path(name, "out"),
            )
            first, again = timed(*command, memory=True), timed(*command)
            print(
                f"{size}: {1000 * first.seconds / size:.1f} ms a submission,"
                f" {first.peak_megabytes:.0f} MB at the peak; rerun {again.seconds:.1f} s",
                flush=True,
            )


@app.command()
def commands(repeats: int = 5) -> None:
    """The median time of each command from a cold start, for every assignment."""

    def report(label: str, *command: object) -> None:
        times = []
        for _ in range(repeats):
            with tempfile.TemporaryDirectory() as folder:
                times.append(timed("gdakit", *command, cwd=Path(folder)).seconds)
        print(f"{label}: {statistics.median(times):.2f} s", flush=True)

    report("--help", "--help")
    report("init", "init", "course")
    report("learn --no-open", "learn", "--no-open")
    for name in COURSE.names():
        notebook = COURSE.solutions / f"{name}.ipynb"
        report(f"grade {name}, one notebook", "grade", name, notebook, "--out", "out")
        report(f"check {name}", "check", notebook)
        report(f"release {name}", "release", name, "--out", "out")
        report(f"gradescope {name}", "gradescope", name, "--out", "out.zip")
        report(f"build {name} --check", "build", name, "--check")


@app.command()
def solved() -> None:
    """Each solved notebook from top to bottom, with the kernel's start. A warning is an error."""
    for assignment in map(COURSE.assignment, COURSE.names()):
        start = time.perf_counter()
        checks = assignment.checks_path.read_bytes()
        run_notebook(solved_notebook(assignment), assignment.name, checks)
        print(f"{assignment.name}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    app()
