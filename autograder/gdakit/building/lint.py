"""What is missing or inconsistent in an assignment, in plain words."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gdakit.assignment import Assignment
from gdakit.suite.collected import HINT_STEPS, Suite
from gdalab.answers.parsing import parse_cell
from gdalab.cases import Case, Outcome
from gdalab.judging.compare import is_sequence, judge
from gdalab.judging.examples import PICTURE_KINDS
from gdalab.judging.matching import match_mistake


def lint(suite: Suite) -> list[str]:
    faults = [*_master_faults(suite.assignment), *_orphans(suite.assignment)]
    for name in suite.assignment.graded:
        faults += [
            *_hint_faults(suite, name),
            *weak_groups(suite, name),
            *mistake_faults(suite, name),
        ]
    return faults


def _master_faults(assignment: Assignment) -> Iterator[str]:
    last = ""
    for number, cell in enumerate(assignment.master.cells, 1):
        label = cell.metadata.get("nbgrader", {})
        if cell.cell_type != "code":
            continue
        if label.get("solution"):
            last = label.get("grade_id", "")
            if "BEGIN SOLUTION" not in cell.source:
                yield f"`{last}`: put its body between ### BEGIN SOLUTION and ### END SOLUTION."
        elif label.get("grade") and not _calls(cell.source, "check", last):
            yield f'Cell {number} follows `{last}`, so it should be check("{last}").'
        elif bound := {n for s in parse_cell(cell.source).statements for n in s.binds} & set(
            assignment.points
        ):
            yield f"Cell {number} is supplied, but rebinds `{min(bound)}`."
    if not any(_calls(source, "begin", assignment.name) for source in assignment.layout.supplied):
        yield f'The setup cell should call begin("{assignment.name}").'
    for name, answer in assignment.program.answers.items():
        if later := set(answer.uses) - set(assignment.program.earlier_than(name)):
            yield f"The reference `{name}` calls `{min(later)}`, which comes after it."


def _calls(source: str, function: str, argument: str) -> bool:
    statements = (statement.source for statement in parse_cell(source).statements)
    wanted = f"{function}({argument!r})"
    return any(
        ast.unparse(ast.parse(text)).endswith(wanted) for text in statements if function in text
    )


def _orphans(assignment: Assignment) -> Iterator[str]:
    folder = assignment.course.suites / assignment.name
    for path in sorted(folder.glob("test_*.py")):
        if path.stem.removeprefix("test_") not in assignment.points:
            yield f"{path} tests no exercise of the master. Delete it, or add the answer cell."


def _hint_faults(suite: Suite, name: str) -> Iterator[str]:
    exercise = suite.exercises[name]
    path = suite.assignment.suite_folder(name) / "hints.toml"
    if missing := [step for step, hint in zip(HINT_STEPS, exercise.hints, strict=True) if not hint]:
        yield f"`{name}` lacks hints: add {', '.join(missing)} under [{name}] in {path}."
    if exercise.picture not in ("", *PICTURE_KINDS):
        yield f"`{name}`: picture must be one of {', '.join(PICTURE_KINDS)} in {path}."


def weak_groups(suite: Suite, name: str) -> Iterator[str]:
    """Groups that an answer with no work in it would pass."""
    exercise = suite.exercises[name]
    asserting = {test.group.name for test in suite.properties[name]}
    lazy_answers: dict[str, Any] = {
        "returning None": lambda *args, **kwargs: None,
        "returning the first argument": lambda *args, **kwargs: args[0],
    }
    for description, function in lazy_answers.items():
        for passed in suite.try_trusted(name, function).passed_groups(exercise):
            yield f"`{name}`: {description} passes the group “{passed}”. Add a case."
    for group in exercise.groups:
        cases = [case for case in exercise.cases if case.group.name == group.name]
        if group.name in asserting:
            continue
        if all(case.raises for case in cases):
            yield f"`{name}`: always raising passes the group “{group.name}”. Add a value case."
        elif _constant_passes(cases):
            yield f"`{name}`: a constant passes the group “{group.name}”. Add a case that differs."


def _constant_passes(cases: list[Case]) -> bool:
    """Whether one result, or one number in the right shape, suits every case."""
    first = cases[0].expected
    if len(cases) > 1 and all(judge(case, Outcome(first)) == "right" for case in cases):
        return True

    def filled(expected: Any, number: Any) -> Any:
        if is_sequence(expected):
            return [filled(part, number) for part in expected]
        return np.full(np.shape(expected), number, np.asarray(expected).dtype)

    return any(
        all(
            not case.raises and judge(case, Outcome(filled(case.expected, n))) == "right"
            for case in cases
        )
        for n in (0, 1)
    )


def mistake_faults(suite: Suite, name: str) -> Iterator[str]:
    """Known mistakes that the cases miss, or cannot tell apart."""
    exercise = suite.with_mistakes(name)
    for known, function in suite.wrong_functions(name):
        attempt = suite.try_trusted(name, function)
        which = f"`{name}`: the mistake {known.name}"
        if not known.explanation:
            yield f"{which} needs a docstring that explains it."
        if attempt.passed:
            yield f"{which} is caught by no case."
        elif all(outcome.failure for outcome in attempt.outcomes):
            failure = attempt.outcomes[0].failure
            yield f"{which} raises on every case ({failure and failure.text}), so it cannot be recognised."
        elif (matched := match_mistake(exercise, attempt.outcomes)) is None:
            others = [m for m in exercise.mistakes if m.name != known.name]
            twin = match_mistake(replace(exercise, mistakes=others), attempt.outcomes)
            like = (
                f"its outputs equal those of {twin.name}"
                if twin
                else "too few cases show it, or others share its outputs"
            )
            yield f"{which} is not recognised: {like}."
        elif matched.name != known.name:
            yield f"{which} is taken for {matched.name}."
