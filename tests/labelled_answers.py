"""Answers whose faulty lines are labelled, and how the checks fare on them.

An answer's first line is `# kind: what is wrong`, where the kind is slip (one small fault), double
(two faults), concept (a wrong idea) or correct. After ` -> ` come the names that its outputs earn,
if any. `# BUG` marks each faulty line, and a number after it says which of two faults the line
belongs to. `# ALSO` marks a line that the labeller would accept as the fault's place just as well.
The answers are model-written and model-labelled.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gdakit.authoring.current_checks import current_checks_file
from gdalab.checkfile import Checks, parse_checks
from gdalab.checking.notebook_runs import NotebookRuns
from gdalab.execution.cells import Cell
from gdalab.execution.reading import read_program
from gdalab.guests.launcher import Launcher
from gdalab.local.checker import LocalChecker, checking
from gdalab.results import ExerciseResult
from tests.notebooks import assignment, reference_source

ANSWERS = Path(__file__).parent / "suites" / "answers"

_TITLE = re.compile(r"^#### (\w+)\n", re.MULTILINE)
_LABEL = re.compile(r" *# BUG.*")
_ALSO = re.compile(r" *# ALSO.*")
_RIVALS = re.compile(r"A change to (.*?) would do as well")


@dataclass(frozen=True)
class Answer:
    assignment: str
    title: str
    text: str

    @property
    def exercise(self) -> str:
        return self.title.partition("__")[0]

    @property
    def kind(self) -> str:
        return re.findall(r"\w+", self.text)[0]

    @property
    def names(self) -> list[str]:
        return re.findall(r"[\w-]+", self.text.partition("\n")[0].partition(" -> ")[2])

    @property
    def source(self) -> str:
        return _ALSO.sub("", _LABEL.sub("", self.text.partition("\n")[2]))

    @property
    def faulty_lines(self) -> dict[int, list[str]]:
        """With the faults that each belongs to."""
        labels = ((n, _LABEL.search(line)) for n, line in enumerate(self.text.split("\n")) if n)
        return {n: re.findall(r"\d", label[0]) or [f"line {n}"] for n, label in labels if label}

    @property
    def acceptable_lines(self) -> set[int]:
        also = (n for n, line in enumerate(self.text.split("\n")) if _ALSO.search(line))
        return {*self.faulty_lines, *also}


@dataclass(frozen=True)
class Finding:
    answer: Answer
    result: ExerciseResult
    seconds: float

    @property
    def kind(self) -> str:
        return self.answer.kind

    @property
    def pointers(self) -> list[bool]:
        """For each fault with a line, whether that line is labelled. Rival lines do not count."""
        return [f.line in self.answer.faulty_lines for f in self.result.faults if f.code]

    @property
    def pointers_with_rivals(self) -> list[bool]:
        """As `pointers`, but any line that the card says would do as well also counts."""
        found = []
        for fault in (fault for fault in self.result.faults if fault.code):
            rivals = re.findall(r"line (\d+)", " ".join(_RIVALS.findall(fault.message)))
            found.append(not {fault.line, *map(int, rivals)}.isdisjoint(self.answer.faulty_lines))
        return found

    @property
    def shows_both(self) -> bool:
        """Two faults, each named or on a line that is labelled as that fault's."""
        faults, faulty = self.result.faults, self.answer.faulty_lines
        lines = [fault.line for fault in faults if fault.line in faulty]
        labels = {label for line in lines for label in faulty[line]}
        placed = len(lines) if len(faulty) == 1 else min(len(lines), len(labels))
        return placed + len({f.mistake for f in faults if f.mistake and f.line not in faulty}) >= 2

    @property
    def is_explained(self) -> bool:
        return any(self.pointers) or any(fault.mistake for fault in self.result.faults)

    @property
    def is_missed(self) -> bool:
        by_kind = {
            "slip": any(self.pointers),
            "double": self.shows_both,
            "correct": not self.result.faults,
        }
        return not by_kind.get(self.kind, self.is_explained) or not all(self.pointers)


def read_answers(folder: Path) -> Iterator[Answer]:
    for path in sorted(folder.glob("*.txt")):
        _, *parts = _TITLE.split(path.read_text("utf-8"))
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            yield Answer(path.stem, title, text)
    for path in sorted(folder.glob("*/*__*.py")):
        yield Answer(path.parent.name, path.stem, path.read_text("utf-8"))


@cache
def public_checks(name: str) -> Checks:
    return parse_checks(current_checks_file(assignment(name)), Path(name))


def checker_of(answer: Answer, launcher: Launcher) -> AbstractContextManager[LocalChecker]:
    """As `gdakit check` does, with the reference's answers for the other exercises."""
    checks = public_checks(answer.assignment)
    sources = {name: reference_source(answer.assignment, name) for name in checks.exercises}
    sources[answer.exercise] = answer.source
    program = read_program(list(map(Cell, sources.values())), checks.layout)
    return checking(checks, NotebookRuns(launcher, program))


def check_answer(answer: Answer, launcher: Launcher) -> Finding:
    with checker_of(answer, launcher) as checker:
        checker.result(answer.exercise)
        start = time.perf_counter()
        result = checker.located(answer.exercise)
    return Finding(answer, result, time.perf_counter() - start)


def shares(findings: Sequence[Finding]) -> dict[str, tuple[int, int]]:
    """Each measure, as a count and what it is out of."""
    wrong = [finding for finding in findings if finding.kind != "correct"]
    measures = {
        "slips located": [any(f.pointers) for f in wrong if f.kind == "slip"],
        "doubles with both faults shown": [f.shows_both for f in wrong if f.kind == "double"],
        "wrong answers named or located": [f.is_explained for f in wrong],
        "pointers on a line not at fault": [not right for f in wrong for right in f.pointers],
        "pointers that name no line at fault": [
            not right for f in wrong for right in f.pointers_with_rivals
        ],
        "pointers on a line that is not acceptable either": [
            fault.line not in f.answer.acceptable_lines
            for f in wrong
            for fault in f.result.faults
            if fault.code
        ],
        "correct answers with a fault": [
            bool(f.result.faults) for f in findings if f.kind == "correct"
        ],
    }
    return {label: (sum(values), len(values)) for label, values in measures.items()}
