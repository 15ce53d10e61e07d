"""What a student calls from a running notebook."""

from collections.abc import Callable
from functools import cache
from typing import Any

from gdalab.display import exercise_html, exercise_text, summary_html, summary_text
from gdalab.display.wording import progress_notes
from gdalab.notebook.hints import STEPS, hints_markdown
from gdalab.notebook.output import CheckError, show, show_notice
from gdalab.notebook.readiness import readiness
from gdalab.notebook.session import Session, nbgrader_mode
from gdalab.results import ExerciseResult

Named = str | Callable[..., Any]

_session = cache(Session)


def begin(assignment: str) -> None:
    """Choose the assignment. The setup cell calls this."""
    _session().begin(assignment)


def check(exercise: Named) -> float | None:
    """Test one answer by the grader's rules and say what is wrong: `check("class_means")`.

    It returns nothing, except under nbgrader, which reads partial credit from a cell's value.
    """
    session = _session()
    found, snapshot = session.exercise(exercise), session.snapshot()
    result = session.checker().check(snapshot.program, found.name).result
    shown = (result, snapshot.warnings(found.name), found.withheld)
    show(exercise_text(*shown), exercise_html(*shown))
    return _nbgrader_marks(result) if nbgrader_mode() else None


def hint(exercise: Named, step: int | None = None) -> None:
    """Give one more hint each time: the idea, the formula, the NumPy calls. `step` picks one."""
    session = _session()
    found = session.exercise(exercise)
    if step is None:
        steps = range(1, min(session.hints_given[found.name] + 1, len(STEPS)) + 1)
    elif step in range(1, len(STEPS) + 1):
        steps = range(int(step), int(step) + 1)
    else:
        raise CheckError(f'A hint\'s step is 1, 2 or 3, as in hint("{found.name}", 2).')
    session.hints_given[found.name] = steps[-1]
    text = hints_markdown(found, steps)
    show(text, text, "text/markdown")


def ready(*exercises: Named) -> bool:
    """Whether these functions run and return the right type and shape. If not, say what to do."""
    session = _session()
    names = [session.exercise(exercise).name for exercise in exercises]
    state = readiness(names, session.checker(), session.snapshot())
    if state.notice:
        show_notice(state.notice)
    if session.guard and not state.tasks and state.advice_on_error:
        session.guard.arm(state.advice_on_error)
    return not state.tasks


def progress() -> None:
    """List every exercise with its result on the local checks."""
    session = _session()
    checker, snapshot = session.checker(), session.snapshot()
    exercises = checker.checks.exercises
    results = [checker.check(snapshot.program, name).result for name in exercises]
    warnings = [text for name in exercises for text in snapshot.hand_in_warnings(name)]
    notes = [f"! {text}" for text in dict.fromkeys(warnings)]
    notes += progress_notes(results, any(exercise.withheld for exercise in exercises.values()))
    show(summary_text(results, notes), summary_html(results, notes))


def _nbgrader_marks(result: ExerciseResult) -> float | None:
    """nbgrader gives full marks for any value but a plain float, and none after an error."""
    if result.status == "passed":
        return None
    if nbgrader_mode() == "validate" and result.max_score:
        # `nbgrader validate` shows a failing cell's error, and none of its output.
        raise CheckError(exercise_text(result))
    return float(min(result.score, result.max_score))
