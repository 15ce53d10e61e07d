"""What a student calls from a running notebook."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from gdalab.display import exercise_html, exercise_text, summary_html, summary_text
from gdalab.display.wording import listed, progress_notes
from gdalab.notebook.hints import REPAIR_STEP, has_repair_step, hints_markdown, repairs_markdown
from gdalab.notebook.notes import has_unsaved_work, note_on_the_file, notes_on_the_kernel
from gdalab.notebook.output import CheckError, can_replace_output, show, show_for_now, show_notice
from gdalab.notebook.readiness import readiness
from gdalab.notebook.session import Session, nbgrader_mode
from gdalab.results import ExerciseResult

Named = str | Callable[..., Any]

_SLOW = ("timeout", "earlier-exercise")

_session = cache(Session)


@contextmanager
def _interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise CheckError("The check was interrupted. Your kernel is as it was.") from None


@contextmanager
def _collecting_garbage_later() -> Iterator[None]:
    """A full collection in a kernel takes longer than a verdict, so it waits for the end."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def begin(assignment: str) -> None:
    """Choose the assignment. The setup cell calls this."""
    _session().begin(assignment)


@_interruptible()
@_collecting_garbage_later()
def check(exercise: Named) -> float | None:
    """Test the function that the kernel holds, and say what is wrong: `check("class_means")`.

    It returns nothing, except under nbgrader, which reads partial credit from a cell's value.
    """
    session = _session()
    found = session.exercise(exercise)
    with session.checking_the_kernel() as (checker, runs):
        result = checker.result(found.name)
        notes = list(notes_on_the_kernel(result, runs, session.history))

        def card(result: ExerciseResult) -> tuple[str, str]:
            if result.status == "not-attempted" and not (notes or nbgrader_mode()):
                advice = "If you have typed it, run its cell."
                result = replace(result, message=f"{result.message} {advice}")
            shown = (result, [] if nbgrader_mode() else notes, found.withheld)
            return exercise_text(*shown), exercise_html(*shown)

        # The verdict does not wait for the search.
        is_early = (
            result.status in ("partial", "failed") and can_replace_output() and not nbgrader_mode()
        )
        show_in_full = show_for_now(*card(result)) if is_early else show
        result = checker.located(found.name)
        show_in_full(*card(result))
    _compare_with_the_file(session, [result])
    return _nbgrader_marks(result) if nbgrader_mode() else None


@_interruptible()
def hint(exercise: Named, step: int | None = None) -> None:
    """Give one more hint each time: the idea, the formula, the NumPy calls, your line repaired.

    `step` picks one. A graded release stops earlier.
    """
    session = _session()
    found = session.exercise(exercise)
    if step is None:
        steps = range(1, min(session.hints_given[found.name] + 1, REPAIR_STEP) + 1)
    elif step in range(1, REPAIR_STEP + 1):
        steps = range(int(step), int(step) + 1)
    else:
        raise CheckError(f'A hint\'s step is 1, 2, 3 or 4, as in hint("{found.name}", 2).')
    session.hints_given[found.name] = steps[-1]
    text = hints_markdown(found, steps)
    if REPAIR_STEP in steps and has_repair_step(found):
        with session.checking_the_kernel() as (checker, _):
            result, repairs = checker.result(found.name), checker.repairs(found.name)
        text = f"{text}\n\n{repairs_markdown(result, repairs)}".strip()
    show(text, text, "text/markdown")


@_interruptible()
def ready(*exercises: Named) -> bool:
    """Whether these functions run and return the right type and shape. If not, say what to do."""
    session = _session()
    names = [session.exercise(exercise).name for exercise in exercises]
    with session.checking_the_kernel() as (checker, runs):
        state = readiness(names, checker, runs, session.history)
    if state.notice:
        show_notice(state.notice)
    if session.guard and not state.tasks and state.advice_on_error:
        session.guard.arm(state.advice_on_error)
    return not state.tasks


@_interruptible()
def progress() -> None:
    """List every exercise with its result on the local checks."""
    session = _session()
    exercises = session.checks().exercises
    with session.checking_the_kernel() as (checker, _):
        results = [checker.result(name) for name in exercises]
    notes = progress_notes(results, any(exercise.withheld for exercise in exercises.values()))
    show(summary_text(results, notes), summary_html(results, notes))
    _compare_with_the_file(session, results)


def _compare_with_the_file(session: Session, results: list[ExerciseResult]) -> None:
    """Warn if the saved file gives another result. Call it last, as it runs the notebook."""
    saved = session.saved()
    if saved is None:
        return
    is_unsaved = has_unsaved_work(saved, session.history.run_since(session.files.stamp()))
    # Waiting once more for an endless loop would tell the student nothing new.
    results = [r for r in results if r.status == "passed" or not (is_unsaved or r.problem in _SLOW)]
    try:
        with session.checking_the_file() as checker:
            pairs = [(live, checker.result(live.name)) for live in results]
    except CheckError as error:
        show_notice(f"{saved.path.name}, as saved: {error}")
        return
    notes = {live.name: note_on_the_file(live, other, saved.path.name) for live, other in pairs}
    if differing := [name for name, note in notes.items() if note]:
        reminder = (
            f"Save the notebook: in {saved.path.name}, {listed(differing)} would not pass yet."
        )
        show_notice(reminder if is_unsaved else " ".join(notes[name] for name in differing[:3]))


def _nbgrader_marks(result: ExerciseResult) -> float | None:
    """A check cell's value for nbgrader: a float gives that many points, and None gives all."""
    if result.status == "passed" or (result.status, nbgrader_mode()) == ("unchecked", "validate"):
        return None
    if nbgrader_mode() == "validate" and result.max_score:
        # `nbgrader validate` shows a failing cell's error, and none of its output.
        raise CheckError(exercise_text(result))
    return float(min(result.score, result.max_score))
