"""Explaining a failure on the hidden cases by the same failure on a public one, and its line."""

from dataclasses import replace

from gdakit.grading.remembered_faults import FaultMemory
from gdakit.grading.suite_tests import SuiteTests
from gdalab.checking.checker import Judged
from gdalab.checking.faults import functions_to_search, with_faults
from gdalab.checking.notebook_runs import NotebookRuns
from gdalab.diagnosis.explain import assess
from gdalab.guests.budget import Budget
from gdalab.results import ExerciseResult

# The public cases only illustrate a failure, so a slow answer is not given its time twice over.
_SECONDS_FOR_AN_EXAMPLE = 3.0


def with_public_example(
    judged: Judged, public: SuiteTests, runs: NotebookRuns, memory: FaultMemory
) -> ExerciseResult:
    """The hidden cases' marks with the public cases' words. No guest may have seen hidden data."""
    result, name = judged.result, judged.result.name
    if judged.passed or judged.was_stopped or judged.trial is None:
        return with_faults(result, judged.program, [], None)
    if runs.views.could_be_damaged(name, judged.program):
        runs.close()
    guest, budget = runs.guest(judged.view), Budget(_SECONDS_FOR_AN_EXAMPLE, runs.launcher.folder)
    trial = public.run(name, guest, result.assisted_by, budget)
    if trial.stopped:
        guest.close()
    if trial.passed or trial.stopped:
        return with_faults(result, judged.program, [], None)
    exercise = public.with_mistakes(name)
    mistake = on_public = public.diagnose(name, trial.outcomes)
    if judged.mistake and (not mistake or mistake.names != judged.mistake.names):
        # The marks came from this one, but its constants were fitted to hidden cases.
        mistake = replace(judged.mistake, detail="")
    shown = assess(exercise, judged.program, trial, mistake, public=True)
    is_blank = shown.status == "not-attempted" and not result.score
    functions = functions_to_search(judged, shown)
    located = (
        memory.locate(judged, functions, trial, on_public, public, runs) if functions else None
    )
    shown = replace(
        shown,
        score=result.score,
        status="not-attempted" if is_blank else result.status,
        groups=result.groups,
        assisted_by=result.assisted_by,
    )
    return with_faults(shown, judged.program, functions, located)
