"""An exercise's hints as Markdown."""

import re

from gdalab.cases import Exercise
from gdalab.results import ExerciseResult, Fault

STEPS = ("the idea", "the formula", "the NumPy calls")
REPAIR_STEP = len(STEPS) + 1


def has_repair_step(exercise: Exercise) -> bool:
    """Whether a last hint may repair the student's code, which is allowed only in self-study.

    A graded release is recognised by having fewer written hints than there are STEPS.
    """
    return len(exercise.hints) >= len(STEPS)


def hints_markdown(exercise: Exercise, steps: range) -> str:
    """The written hints with these numbers, counted from 1, and what asking again would bring."""
    name, available = exercise.name, min(len(exercise.hints), len(STEPS))
    parts = [
        f"**Hint {step} of {available} for `{name}`: {title}.** {text}"
        for step, (title, text) in enumerate(zip(STEPS, exercise.hints, strict=False), 1)
        if step in steps
    ]
    if steps[-1] < available:
        parts.append(f'*Still stuck? `hint("{name}")` again gives {STEPS[steps[-1]]}.*')
    elif not has_repair_step(exercise):
        parts.append(f"*This is a graded release, so the hints stop at {STEPS[available - 1]}.*")
    elif steps[-1] < REPAIR_STEP:
        parts.append(
            f'*If your answer fails, `hint("{name}")` again tries to repair your own line.*'
        )
    return "\n\n".join(parts)


def repairs_markdown(result: ExerciseResult, repairs: list[tuple[Fault, str]]) -> str:
    """The last hint. `repairs` are the faults that an edit mends, each with its new code."""
    name = result.name
    parts = [f"**Last hint for `{name}`{': your own code, repaired' if repairs else ''}.**"]
    for fault, code in repairs:
        parts += [f"At {fault.place}, in place of", _block(fault.code), "try", _block(code)]
    if repairs:
        parts.append(f'Work out why that helps, and then run `check("{name}")` again.')
    elif result.status == "passed":
        parts.append("Your answer passes, so there is nothing to repair.")
    elif result.status == "unchecked" or result.problem == "earlier-exercise":
        parts.append(result.message)
    elif result.status == "not-attempted":
        parts.append("Write an answer first, even a wrong one, and run its cell.")
    else:
        parts.append(f'The search found no small repair. `check("{name}")` says what is known.')
    return "\n\n".join(parts)


def _block(code: str) -> str:
    """`code` as a Markdown block, fenced by more backticks in a row than it holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}python\n{code}\n{fence}"
