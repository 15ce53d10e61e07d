"""Students share a diagnosis only if their outputs are the same."""

from dataclasses import replace

from gdakit.grading.remembered_diagnoses import DiagnosisMemory
from gdalab.cases import Failure, Outcome
from gdalab.diagnosis.diagnose import diagnose

NAME = "pooled_covariance"


def test_each_output_gets_its_own_diagnosis_and_prints_play_no_part(gda_grader):
    suite = gda_grader._public
    memory, exercise = DiagnosisMemory(suite), suite.with_mistakes(NAME)
    doubled = [Outcome(None if case.raises else 2 * case.expected) for case in exercise.cases]
    answers = [
        doubled,
        [replace(outcome, changed=(0,)) for outcome in doubled],
        [Outcome(failure=Failure(("TypeError",))), *doubled[1:]],
        *(variant.outcomes() for variant in suite.variants(NAME)[:3]),
    ]
    found = [memory.diagnose(NAME, outcomes) for outcomes in answers]
    assert found == [diagnose(exercise, outcomes) for outcomes in answers]
    talkative = [replace(outcome, printed="Amber's note") for outcome in doubled]
    assert memory.diagnose(NAME, talkative) is found[0] is not None
