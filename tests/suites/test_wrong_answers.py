"""What wrong answers of the kinds that learners write are told, and what they earn."""

from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from gdakit.course import Course
from gdakit.suite.collected import collect
from gdalab.cases import Outcome
from gdalab.diagnosis.diagnose import diagnose
from gdalab.diagnosis.examples import show
from gdalab.diagnosis.explain import assess
from gdalab.wire import Opaque
from tests.notebooks import assignment


@cache
def suite(name):
    return collect(assignment(name), ["5"])[0]


def marked(lab, name, body, public=True):
    """The result of an answer whose statements are `body`. `right` is the reference."""
    exercise, reference = suite(lab).with_mistakes(name), assignment(lab).reference
    defaults = {"shrinkage": 0.0, "balanced": False, "lam": 0.0, "threshold": 0.5}
    header = ", ".join(f"{p}={defaults[p]}" if p in defaults else p for p in exercise.parameters)
    namespace = {**vars(reference), "np": np, "right": getattr(reference, name)}
    exec(f"def answer({header}):\n    {body}", namespace)
    trial = suite(lab).try_trusted(name, namespace["answer"])
    mistake = diagnose(exercise, trial.outcomes)
    return assess(exercise, assignment(lab).program, trial, mistake, public)


def share(result):
    return round(result.score / result.max_score, 2)


RESIDUALS = "R = X - class_means(X, y)[y]; m, d = X.shape; "
GAP = "gap = X[y == 1].mean(0) - X[y == 0].mean(0); "
ANSWERS = [
    (
        "gda.class_means",
        "return np.array([X[y == k][-1] / np.sum(y == k) for k in (0, 1)])",
        ["one-row-only"],
        "`=` in place of `+=`",
        0,
    ),
    ("gda.class_means", "return np.zeros((2, 2)) + right(X, y)", ["one-size-only"], "to be 2", 0.4),
    (
        "gda.pooled_covariance",
        RESIDUALS
        + "a, b = R[:, 0], R[:, 1]; return np.array([[a @ a, a @ b], [a @ b, b @ b]]) / m",
        ["one-size-only"],
        "number of columns of `X`",
        0.4,
    ),
    (
        "gda.pooled_covariance",
        RESIDUALS + "C = X - R; return (X.T @ X - C.T @ C + 0.002 * np.eye(d)) / m",
        ["ridge-added"],
        "0.002 divided by the number of rows",
        0.35,
    ),
    (
        "gda.pooled_covariance",
        RESIDUALS + "return R.T @ R / (m - 2) + 1e-5 * np.eye(d)",
        ["unbiased-divisor", "ridge-added"],
        "There is a second mistake",
        0.21,
    ),
    (
        "gda.pooled_covariance",
        "return right(X, y).view(np.matrix)",
        ["numpy-matrix"],
        "returns an `np.matrix`",
        0.6,
    ),
    (
        "gda.log_sum_exp",
        "return 2 * A.max(axis=1) - right(A)",
        ["logarithm-subtracted"],
        "The two must be added",
        None,
    ),
    ("gda.log_sum_exp", "return right(A)[:, None]", ["extra-axis"], "numbers themselves", 0.6),
    (
        "gda.log_sum_exp",
        "c = A.argmax(axis=1); return c + np.log(np.exp(A - c[:, None]).sum(axis=1))",
        ["no-shift"],
        "not its position",
        0.6,
    ),
    (
        "gda.linear_boundary",
        "return np.linalg.solve(cov, means[1]) - means[0], right(phi, means, cov)[1]",
        ["some-parts-right"],
        "Your θ₀ is right, but your θ is not.",
        0.3,
    ),
    (
        "gda.linear_boundary",
        "return right(np.clip(phi, 1e-6, 1 - 1e-6), means, cov)",
        ["prior-clipped"],
        "You keep φ away from 0",
        0.88,
    ),
    (
        "fisher.fisher_direction",
        GAP + "w = np.linalg.solve(shrink(within_scatter(X, y), shrinkage), gap); "
        "return w / np.linalg.norm(w)",
        ["balanced-ignored", "no-sign-rule"],
        "`balanced=True` makes no difference",
        None,
    ),
    (
        "fisher.midpoint_threshold",
        "return sum(z[y == k].sum() / len(y == k) for k in (0, 1)) / 2",
        ["wrong-count"],
        "`len(y == k)`",
        0,
    ),
    (
        "robust.pca_project",
        "return X @ np.linalg.eigh(np.atleast_2d(np.cov(X_train.T)))[1][:, ::-1][:, :k]",
        ["new-rows-not-centred", "no-sign-rule"],
        "Subtract the training mean",
        0,
    ),
    (
        "robust.naive_bayes_log_odds",
        "A, B = X_train[y_train == 0], X_train[y_train == 1]; "
        "u, v = A.var(0) + lam, B.var(0) + lam; "
        "squares = ((X - A.mean(0)) ** 2 - (X - B.mean(0)) ** 2) / u; "
        "return np.log(len(B) / len(A)) + (np.log(u / v) + squares).sum(1) / 2",
        ["one-variance-in-both-distances"],
        "Each needs its own",
        0,
    ),
    (
        "beyond.shared_covariance",
        "return class_priors(y)[0] * class_covariances(X, y)[0]",
        ["one-class-only"],
        "`return` is indented",
        0,
    ),
    (
        "beyond.linear_discriminants",
        "W = means @ cov; return W, np.log(priors) - (W * means).sum(1)",
        ["covariance-not-inverted"],
        "not for all that is wrong with your b",
        0,
    ),
    (
        "beyond.m_step",
        "priors, means, covs = right(X, R); return priors, means, np.sin(covs)",
        ["some-parts-right"],
        "Your π and μ are right, but your Σ is not.",
        0.4,
    ),
    # Wrong ideas, which only the catalogue can explain. Naming one leaves its share as it was.
    (
        "gda.linear_boundary",
        "t = np.linalg.inv(cov) @ (means[1] - means[0]); "
        "return t, -float(np.average(means @ t, weights=[1 - phi, phi]))",
        ["through-the-overall-mean"],
        "start from the midpoint",
        0.3,
    ),
    (
        "fisher.within_scatter",
        "n = min(sum(y), sum(1 - y)); keep = np.r_[np.where(y)[0][:n], np.where(1 - y)[0][:n]]; "
        "return right(X[keep], y[keep], True) if balanced else right(X, y)",
        ["classes-cut-to-one-size"],
        "Keep every row",
        0.4,
    ),
    (
        "robust.pca_project",
        "return (X - X_train.mean(0))[:, np.argsort(-X_train.std(0))[:k]]",
        ["features-picked"],
        "mixes all the features",
        0,
    ),
    (
        "robust.balanced_accuracy",
        "tp = y_true @ y_pred; return tp / (tp + np.sum(y_true != y_pred) / 2)",
        ["precision-and-recall"],
        "F1 score",
        0,
    ),
    (
        "beyond.e_step",
        "return np.array([np.eye(len(priors))[k] if k >= 0 else priors for k in y])",
        ["features-ignored"],
        "use its posterior",
        None,
    ),
]


@pytest.mark.parametrize(("where", "body", "names", "words", "earned"), ANSWERS)
def test_the_cause_and_the_share(where, body, names, words, earned):
    result = marked(*where.split("."), body)
    assert result.mistakes == names
    assert words in result.message
    assert earned is None or share(result) == earned


@pytest.mark.parametrize("ridge", [1e-9, 1e-6, 3e-6, 7e-5, 2e-3])
@pytest.mark.parametrize(
    ("where", "body"),
    [
        ("gda.pooled_covariance", "return right(X, y) + {} * np.eye(X.shape[1])"),
        ("gda.gaussian_log_density", "return right(X, mean, cov + {} * np.eye(len(cov)))"),
        ("gda.linear_boundary", "return right(phi, means, cov + {} * np.eye(len(cov)))"),
        ("gda.log_posterior", "return right(X, phi, means, cov + {} * np.eye(len(cov)))"),
        ("fisher.leading_direction", "return right(S_b, S_w + {} * np.eye(len(S_w)))"),
        (
            "fisher.fisher_direction",
            GAP + "S = shrink(within_scatter(X, y, balanced), shrinkage); "
            "return normalize_direction(np.linalg.solve(S + {} * np.eye(len(S)), gap))",
        ),
        ("beyond.class_covariances", "return right(X, y) + {} * np.eye(X.shape[1])"),
    ],
)
def test_a_ridge_earns_one_share_of_each_group_that_it_fails(where, body, ridge):
    result = marked(*where.split("."), body.format(ridge))
    assert result.mistakes == ["ridge-added"]
    assert {share(group) for group in result.groups if not group.passed} == {0.4}


@pytest.mark.parametrize("ridge", [3e-8, 2e-6, 7e-5])
def test_a_ridge_is_recognised_from_labels_alone(ridge):
    body = f"return right(X, phi, means, cov + {ridge} * np.eye(len(cov)), threshold)"
    assert marked("gda", "predict", body).mistakes == ["ridge-added"]


@pytest.mark.parametrize(
    ("class_1_is_high", "earned"),
    [
        ("np.mean((z > t) == y_train) >= 0.5", 0.92),
        ("np.mean(ones > t) > 0.5", 0.92),
        ("np.mean(ones > t) > np.mean(zeros > t)", 0.92),
        ("np.mean(ones[:, None] > zeros) > 0.5", 0.92),
        ("np.median(ones) > np.median(zeros)", 0.92),
        ("ones[0] > zeros[0]", 0.92),
        ("ones.min() > zeros.min()", 0.92),
        ("ones.min() + ones.max() > zeros.min() + zeros.max()", 0.92),
        ("np.corrcoef(z, y_train)[0, 1] > 0", 1),
    ],
)
def test_only_the_means_say_which_side_is_class_1(class_1_is_high, earned):
    body = (
        "w = fisher_direction(X_train, y_train, shrinkage); z = X_train @ w; "
        "t = midpoint_threshold(z, y_train); zeros, ones = z[y_train == 0], z[y_train == 1]; "
        f"return ((X @ w > t) == ({class_1_is_high})).astype(int)"
    )
    assert share(marked("fisher", "fisher_predict", body)) == earned


def test_a_constant_fitted_to_hidden_cases_is_not_shown():
    body = "return 1.2345 * right(y)"
    assert "1.2345" in marked("gda", "estimate_phi", body).message
    assert "1.2345" not in repr(marked("gda", "estimate_phi", body, public=False))


def test_a_name_has_one_credit_in_every_suite():
    credits = defaultdict(set)
    for lab in Course.packaged().names():
        for mistakes in suite(lab).known_mistakes.values():
            for mistake in mistakes:
                credits[mistake.name].add(mistake.credit)
    assert {name: shares for name, shares in credits.items() if len(shares) > 1} == {}


def test_zero_is_shown_without_a_sign():
    assert show(np.array([-0.0, 1.0]), 6) == "[0.0, 1.0]"


def mangled(value, rng):
    """`value`, or a part of it, turned into something else that a function might return."""
    if isinstance(value, tuple) and rng.random() < 0.7:
        return tuple(mangled(part, rng) if rng.random() < 0.6 else part for part in value)
    array = np.asarray(value[0] if isinstance(value, tuple) else 0.0 if value is None else value)
    odd = [None, "text", (), [], [1.0, [2.0, 3.0]], [array, array.ravel()], Opaque("a set"), True]
    odd += [np.empty(0), np.empty((0, 3)), np.ones((1,) * 30), 2**62, (array, None), [array] * 2]
    odd += [array * factor for factor in (np.nan, np.inf, 0, 1j, 1e300, 1e-320, -1, 1 + 1e-7)]
    odd += [array.astype(dtype) for dtype in (bool, np.uint8, np.float16, np.longdouble)]
    odd += [array.T, array.ravel(), array.ravel()[1:], array[..., None], array.tolist(), array + 1]
    odd += [np.atleast_2d(array.ravel()).view(np.matrix), tuple(array.ravel().tolist())]
    return odd[rng.integers(len(odd))]


@pytest.mark.parametrize("lab", Course.packaged().names())
def test_no_output_upsets_the_diagnosis_or_earns_full_credit(lab, rounds=8):
    for number, name in enumerate(assignment(lab).graded * rounds):
        exercise, rng = suite(lab).with_mistakes(name), np.random.default_rng(number)
        # Mostly one oddity throughout, as a real answer has, and sometimes a mixture.
        seeds = rng.integers(10**6, size=rng.choice([1, 1, 3])).tolist() + [None] * (number % 2)
        outcomes = []
        for case in exercise.cases:
            seed = seeds[rng.integers(len(seeds))]
            with np.errstate(all="ignore"):
                odd = mangled(case.expected, np.random.default_rng(seed or 0))
            outcomes.append(Outcome(case.expected if seed is None else odd))
        diagnosis = diagnose(exercise, outcomes)
        assert diagnosis is None or all(0 <= share < 1 for share in diagnosis.credits.values())


def test_a_varying_factor_must_be_the_same_for_all_the_parts():
    body = "t, t0 = right(phi, means, cov); k = 1 + phi; return k * t, {} * t0"
    assert marked("gda", "linear_boundary", body.format("k")).mistakes == ["varying-factor"]
    assert marked("gda", "linear_boundary", body.format("k ** 2")).mistakes == []


@pytest.mark.parametrize("lab", Course.packaged().names())
@pytest.mark.parametrize("index", [np.s_[..., None], np.s_[None]], ids=["last", "first"])
def test_right_values_with_an_extra_axis_are_not_taken_for_a_wrong_formula(lab, index):
    def widened(value):
        if isinstance(value, tuple):
            return (widened(value[0]), *value[1:])
        return np.asarray(value)[index]

    for name in assignment(lab).graded:
        exercise, right = suite(lab).with_mistakes(name), getattr(assignment(lab).reference, name)
        trial = suite(lab).try_trusted(name, lambda *a, right=right, **k: widened(right(*a, **k)))
        assert diagnose(exercise, trial.outcomes).names == ("extra-axis",), name
