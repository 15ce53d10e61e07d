"""How well and how fast faults are located: python -m benchmarks.locating --help.

The answers are a folder with one file for each assignment, as tests/suites/answers has, or with a
folder of `<exercise>__<label>.py` files for each.
"""

import random
import statistics
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import psutil
import typer

from benchmarks.grading import made_unique
from gdakit.grading.grader import Grader
from gdalab.local.launchers import new_launcher
from tests.grading import submission
from tests.labelled_answers import ANSWERS, Finding, check_answer, read_answers, shares
from tests.notebooks import assignment, solved

app = typer.Typer(add_completion=False)


@app.command()
def accuracy(folder: Path = ANSWERS, misses: bool = False, only: str = "") -> None:
    """The shares located, and the time of a local search. `misses` lists what went wrong."""
    answers = [answer for answer in read_answers(folder) if only in answer.title]
    with closing(new_launcher()) as launcher:
        findings = [check_answer(answer, launcher) for answer in answers]
    for finding in findings if misses else ():
        if only or finding.is_missed:
            print(*_described(finding), sep="\n")
    print(dict(Counter(finding.kind for finding in findings)))
    for label, (count, total) in shares(findings).items():
        print(f"{label}: {count} of {total} ({count / max(total, 1):.1%})")
    seconds = sorted(f.seconds for f in findings if f.result.status != "passed")
    print(
        f"search: median {statistics.median(seconds):.2f} s, mean {statistics.mean(seconds):.2f} s,"
        f" 95% within {seconds[int(0.95 * len(seconds))]:.2f} s, slowest {seconds[-1]:.2f} s"
        f" ({max(findings, key=lambda finding: finding.seconds).answer.title})"
    )


def _described(finding: Finding) -> Iterator[str]:
    answer = finding.answer
    yield f"\n== {answer.title} {finding.result.mistakes} {finding.seconds:.2f} s"
    yield answer.text.strip()
    for fault in finding.result.faults:
        if fault.message != finding.result.message:
            yield f"-> {fault.place}: {fault.code} [{fault.mistake}] {fault.message[:150]}"


@app.command()
def grading(
    folder: Path = ANSWERS, name: str = "gda", size: int = 100, seed: int = 0, repeats: bool = True
) -> None:
    """CPU time for a class in which half the notebooks have one to three wrong answers.

    They are drawn from the folder's. Without `repeats`, no search is remembered.
    """
    draw = random.Random(seed)
    wrong = [a for a in read_answers(folder) if a.assignment == name and a.kind != "correct"]
    notebooks = []
    for student in range(size):
        chosen = draw.sample(wrong, draw.randint(1, 3)) if student % 2 else []
        own = {a.exercise: a.source if repeats else made_unique(a.source, student) for a in chosen}
        notebooks.append(solved(name, **own))
    with Grader(assignment(name), "1") as grader:
        start = _cpu_seconds()
        records = [grader.grade(submission({f"{name}.ipynb": book})) for book in notebooks]
        each = (_cpu_seconds() - start) / size
    placed = sum(any(f.code for f in e.faults) for r in records for e in r.exercises)
    print(f"{1000 * each:.0f} ms of CPU a notebook; {placed} answers got a line")


def _cpu_seconds() -> float:
    """Of this process and of all below it, whether running or ended."""
    own = psutil.Process()
    while True:
        # A process that ends during the count hands its time to its parent, so count again.
        with suppress(psutil.NoSuchProcess):
            return sum(sum(each.cpu_times()[:4]) for each in [own, *own.children(recursive=True)])


if __name__ == "__main__":
    app()
