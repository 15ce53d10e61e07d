"""Labelled answers: all their names, and some lines. `python -m benchmarks.locating` finds all."""

import ast
import random
from contextlib import closing
from dataclasses import replace
from textwrap import indent

import numpy as np
import pytest

from gdakit.authoring import handout
from gdalab.diagnosis.diagnose import diagnose
from gdalab.execution.calling import run_case
from gdalab.local.launchers import new_launcher
from tests.labelled_answers import ANSWERS, check_answer, checker_of, public_checks, read_answers
from tests.notebooks import assignment

LABELLED = {answer.title: answer for answer in read_answers(ANSWERS)}
# What is said of each, in its message or its faults, and the lines that are marked.
CAUSES = {
    "class_means__assign_not_add": (["overwrites what was there"], [5]),
    "class_means__two_wide_totals": (["`2` is written in", "to be 2"], [7]),
    "fisher_direction__matrix_column_into_helper": (["inside `normalize_", "`np.matrix`"], [7]),
    "fisher_direction__nobalanced_nosign": (["`balanced` is not passed on", "its sign"], [2, 5]),
    "fisher_direction__svd_factor_not_transposed": (["lacks a transpose"], [7]),
    "linear_boundary__precedence": (["`mu0` is left out of the `@`"], [4]),
    "linear_discriminants__noinv_nohalf": (["`cov` is not inverted", "twice too large"], [2, 3]),
    "log_posterior__priors_swapped": (["`phi` stands where its complement belongs"], [2]),
    "log_sum_exp__argmax": (["`argmax` is the wrong function"], [4]),
    "log_sum_exp__column_result": (["extra axis of length 1"], [7]),
    "midpoint_threshold__len_of_mask": (["counts every entry of the mask"], [4]),
    "naive_bayes_log_odds__copy_paste_v0": (["`v0` is the wrong variable"], [8]),
    "pca_project__uncentred_nosign": (["Subtract the training mean", "its sign"], []),
    "pooled_covariance__removed_np_mat": (
        ["no function called `mat`", "not a plain array"],
        [6, 7],
    ),
    "pooled_covariance__shortcut_and_ridge": (["does not belong here", "the shortcut"], [8]),
    "pooled_covariance__two_by_two_by_hand": (["number of columns of `X`", "to be 2"], []),
    "pooled_covariance__unbiased_ridge": (["unbiased", "to the diagonal"], [8, 9]),
    "shared_covariance__return_in_loop": (["indented inside the loop"], [7]),
    "ledoit_wolf_alpha__isclose_and_no_cap": (
        ["fixed tolerance", "no upper limit. If this"],
        [10, 14],
    ),
    "mad_scores__list_not_sorted": (["`list(values)` is not sorted"], [2]),
    "naive_bayes_log_odds__one_class_without_lam": (["in the way that `v0` is"], [9]),
    "sample_model__raw_priors_no_mean": (["not accumulated", "`means` is never used"], [2, 6]),
    "shared_covariance__einsum_over_features": (["pairs the wrong axes"], [4]),
    # For each of these, an edit of another line mends some of the cases.
    "balanced_accuracy__fn_in_specificity_brackets": (["`fn` is the wrong variable"], [7, 8]),
    "class_log_posterior__unshifted_numerator": (["`J` is the wrong variable"], [5]),
    "newton_step__row_zeroed_descent": (["spares one entry of θ", "or line 14 (`new"], [7]),
    "predict__column_bool": (["The index `0`", "wrong type of number"], [2, 4]),
}
# Another line would do as well, or no edit reaches one of the faults.
BEYOND_THE_SEARCH = {
    "balanced_accuracy__table_transposed",
    "between_covariance__plain_centre_overwrite",
    "class_priors__off_by_one",
    "cross_validate_alpha__count_carried_over",
    "discriminant_axes__whiten_order_unit",
    "estimate_phi__len_of_where",
    "fisher_criterion__half_normalised",
    "fisher_predict__argmax",
    "fisher_predict__shrink_mean",
    "gaussian_log_density__inverse_det_row_sums",
    "gaussian_log_density__norm_not_squared",
    "linear_discriminants__cholesky_once",
    "newton_step__sigmoid",
    "pooled_covariance__removed_np_mat",
    "pooled_covariance__upper_only_dof",
    "shared_covariance__one_short",
}


@pytest.fixture(scope="module")
def launcher():
    with closing(new_launcher()) as launcher:
        yield launcher


def names_of(answer):
    exercise = public_checks(answer.assignment).exercises[answer.exercise]
    namespace = {**vars(assignment(answer.assignment).reference), "np": np}
    exec(answer.source, namespace)
    outcomes = [run_case(namespace[answer.exercise], case) for case in exercise.cases]
    return list(mistake.names) if (mistake := diagnose(exercise, outcomes)) else []


def test_every_answer_gets_its_names_and_no_others():
    found = {title: names_of(answer) for title, answer in LABELLED.items()}
    assert found == {title: answer.names for title, answer in LABELLED.items()}


@pytest.mark.parametrize("title", CAUSES)
def test_the_true_cause_is_given(launcher, title):
    result, (phrases, lines) = check_answer(LABELLED[title], launcher).result, CAUSES[title]
    said = " ".join([result.message, *(fault.message for fault in result.faults)])
    assert [phrase for phrase in phrases if phrase not in said] == [], said
    assert [fault.line for fault in result.faults if fault.code] == lines


def test_a_sample_is_located_and_no_pointer_is_wrong(launcher):
    titles = random.Random(0).sample(sorted(LABELLED.keys() - {*CAUSES, *BEYOND_THE_SEARCH}), 40)
    assert [title for title in titles if check_answer(LABELLED[title], launcher).is_missed] == []


def test_an_answer_passes_when_the_last_hint_is_followed(launcher):
    titles = random.Random(1).sample(sorted(LABELLED), 25)
    # In the first the slip is on two lines, and in the second a statement moves.
    titles += ["log_posterior__priors_swapped", "shared_covariance__return_in_loop"]
    followed = [
        replace(LABELLED[title], text=f"# repaired\n{source}")
        for title in titles
        if (source := with_the_hint_followed(LABELLED[title], launcher))
    ]
    assert len(followed) > 15
    results = {answer.title: check_answer(answer, launcher).result for answer in followed}
    assert [title for title, result in results.items() if result.status != "passed"] == []


def with_the_hint_followed(answer, launcher):
    """Its normal form with each repair put in, or nothing unless they are said to mend it all."""
    with checker_of(answer, launcher) as checker:
        faults, repairs = checker.located(answer.exercise).faults, checker.repairs(answer.exercise)
    if len(repairs) != len(faults) or any("check the rest too" in f.message for f in faults):
        return ""
    source = ast.unparse(ast.parse(answer.source))
    for fault, code in repairs:
        margins = (" " * width for width in range(0, 28, 4))
        margin = next(m for m in margins if f"\n{indent(fault.code, m)}\n" in f"\n{source}\n")
        source = source.replace(indent(fault.code, margin), indent(code, margin), 1)
    return source


def test_a_second_search_finds_the_same(launcher):
    answer = LABELLED["linear_discriminants__noinv_nohalf"]
    assert check_answer(answer, launcher).result == check_answer(answer, launcher).result


def test_only_self_study_checks_hold_intermediate_values():
    def stored(**options):
        checks = handout.public_checks(public_checks("fisher"), **options)
        return [value for exercise in checks.exercises.values() for value in exercise.intermediates]

    assert stored()
    assert not stored(hints=2)
    assert not stored(basic=True)
