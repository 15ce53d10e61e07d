"""The `fisher` reference against other libraries, exact arithmetic and published figures."""

from itertools import combinations

import mpmath
import numpy as np
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.covariance import empirical_covariance, shrunk_covariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gdakit.course import Course
from gdalab import datasets

each_seed = pytest.mark.parametrize("seed", range(5))


@pytest.fixture(scope="module")
def reference():
    return Course.packaged().assignment("fisher").reference


def unequal_classes(seed, sizes=(40, 10), d=4):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1], sizes))
    shapes, centres = rng.normal(size=(2, d, d)), rng.normal(3, 1, size=(2, d))
    return np.einsum("ij,ijk->ik", rng.normal(size=(len(y), d)), shapes[y]) + centres[y], y


def assert_same_direction(w, expected, tolerance=1e-9):
    expected = np.ravel(expected)
    assert_allclose(w, expected * np.sign(expected[0]) / np.linalg.norm(expected), atol=tolerance)


@each_seed
def test_scatter_is_scikit_learns_covariance_times_the_count(reference, seed):
    X, y = unequal_classes(seed, (800, 200))
    first, second = (empirical_covariance(X[y == k]) for k in (0, 1))
    assert_allclose(reference.within_scatter(X, y), 800 * first + 200 * second, rtol=1e-10)
    assert_allclose(reference.within_scatter(X, y, balanced=True), first + second, rtol=1e-10)


@each_seed
def test_within_and_between_add_up_to_the_total_scatter(reference, seed):
    X, y = unequal_classes(seed)
    total = reference.within_scatter(X, y) + 40 * 10 / 50 * reference.between_scatter(X, y)
    assert_allclose(total, 50 * empirical_covariance(X), rtol=1e-10)


@each_seed
@pytest.mark.parametrize("length", [1e-8, 1, 1e8])
def test_criterion_is_the_projected_gap_over_the_projected_scatter(reference, seed, length):
    X, y = unequal_classes(seed)
    w = scipy.linalg.orth(X[:1].T).ravel()
    first, second = (X[y == k] @ w for k in (0, 1))
    expected = (second.mean() - first.mean()) ** 2 / (40 * first.var() + 10 * second.var())
    matrices = reference.between_scatter(X, y), reference.within_scatter(X, y)
    assert reference.fisher_criterion(length * w, *matrices) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("w", "expected"),
    [
        ([-3, 4], [0.6, -0.8]),
        ([0, -2], [0, 1]),
        ([-1e-17, 3, -4], [0, 0.6, -0.8]),
        ([-1e-3, 1e7], [-1e-10, 1]),
        ([-1e-10, 1e-2], [1e-8, -1]),
    ],
)
def test_sign_rule(reference, w, expected):
    assert_allclose(reference.normalize_direction(np.array(w)), expected, atol=1e-15)


def test_bad_arguments_raise(reference):
    with pytest.raises(ValueError, match="zero vector"):
        reference.normalize_direction(np.zeros(3))
    for alpha in (-1e-9, 1 + 1e-9, np.nan):
        with pytest.raises(ValueError, match="between 0 and 1"):
            reference.shrink(np.eye(2), alpha)


@pytest.mark.parametrize("alpha", [0.0, 0.3, 1.0])
def test_shrink_matches_scikit_learn(reference, alpha):
    singular = reference.within_scatter(*unequal_classes(0, (2, 2), d=6))
    assert_allclose(reference.shrink(singular, alpha), shrunk_covariance(singular, alpha))


@each_seed
@pytest.mark.parametrize(("shrinkage", "d"), [(0.0, 4), (0.3, 4), (0.1, 60)])
@pytest.mark.parametrize("balanced", [False, True])
def test_direction_matches_scikit_learn(reference, seed, shrinkage, d, balanced):
    X, y = unequal_classes(seed, d=d)
    priors = [0.5, 0.5] if balanced else None
    model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage, priors=priors).fit(X, y)
    assert_same_direction(reference.fisher_direction(X, y, shrinkage, balanced), model.coef_)


@each_seed
@pytest.mark.parametrize("shrinkage", [0.0, 0.3])
def test_labels_match_scikit_learn_once_its_prior_is_removed(reference, seed, shrinkage):
    X, y = unequal_classes(seed)
    rows = unequal_classes(seed, (100, 100))[0]
    model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(X, y)
    expected = model.decision_function(rows) > np.log(10 / 40)
    assert_array_equal(reference.fisher_predict(X, y, rows, shrinkage), expected)
    assert_array_equal(reference.fisher_predict(X, 1 - y, rows, shrinkage), ~expected)


@each_seed
@pytest.mark.parametrize("rank", [1, 3, 5])
def test_leading_direction_at_condition_1e6(reference, seed, rank):
    rng = np.random.default_rng(seed)
    basis, steps = scipy.linalg.orth(rng.normal(size=(5, 5))), rng.normal(size=(rank, 5))
    S_b, S_w = steps.T @ steps, basis * np.geomspace(1, 1e-6, 5) @ basis.T
    w = reference.leading_direction(S_b, S_w)
    assert_same_direction(w, scipy.linalg.eigh(S_b, S_w)[1][:, -1])
    with mpmath.workdps(40):
        values, vectors = mpmath.eig(mpmath.matrix(S_w) ** -1 * mpmath.matrix(S_b))
        best = vectors[:, max(range(5), key=lambda i: values[i].real)]
        assert_same_direction(w, [float((entry / best[0]).real) for entry in best])


@each_seed
def test_both_routes_give_the_direction_that_no_other_beats(reference, seed):
    X, y = unequal_classes(seed)
    matrices = reference.between_scatter(X, y), reference.within_scatter(X, y)
    w = reference.fisher_direction(X, y)
    assert_same_direction(reference.leading_direction(*matrices), w)
    rivals = w + np.random.default_rng(seed).normal(scale=0.05, size=(100, 4))
    best_rival = max(reference.fisher_criterion(rival, *matrices) for rival in rivals)
    assert best_rival < reference.fisher_criterion(w, *matrices)


def test_worked_data_set_b(reference):
    B = datasets.load("worked_b")
    w = reference.fisher_direction(B.X, B.y)
    assert_allclose(w, [0.97098, 0.23916], atol=5e-6)
    assert reference.midpoint_threshold(B.X @ w, B.y) == pytest.approx(3.9475, abs=5e-5)
    assert np.sum(reference.fisher_predict(B.X, B.y, B.X) == B.y) == 907


def test_the_theta_quoted_in_the_notebook_is_gdas_on_data_set_a(reference):
    A, theta = datasets.load("worked_a"), [1.67168692, 2.21170009]
    assert_allclose(LinearDiscriminantAnalysis(solver="lsqr").fit(A.X, A.y).coef_[0], theta)
    assert_same_direction(reference.fisher_direction(A.X, A.y), theta, tolerance=1e-8)


def test_fishers_weights_for_setosa_against_versicolor(reference):
    two = datasets.load("iris").select(["setosa", "versicolor"])
    w = reference.fisher_direction(two.X, two.y)
    assert_allclose(w / w[0], [1, 5.9037, -7.1299, -10.1036], atol=2e-4)


def test_three_irises_as_r_reports_them(reference):
    iris = datasets.load("iris")
    pairs = [iris.select(names) for names in combinations(iris.classes, 2)]
    S_w = sum(reference.within_scatter(pair.X, pair.y) for pair in pairs) / 2
    gaps = [reference.between_scatter(pair.X, pair.y) for pair in pairs]

    axis = reference.leading_direction(sum(gaps), S_w)
    assert_same_direction(axis, [0.8293776, 1.5344731, -2.2012117, -2.8104603], tolerance=1e-7)
    trace = scipy.linalg.eigvalsh(sum(gaps), S_w).sum()
    share = reference.fisher_criterion(axis, sum(gaps), S_w) / trace
    assert share == pytest.approx(0.9912, abs=5e-5)

    errors = 0
    for pair, S_b in zip(pairs, gaps, strict=True):
        z = pair.X @ reference.leading_direction(S_b, S_w)[:, None]
        errors += np.sum(reference.fisher_predict(z, pair.y, z) != pair.y)
    assert errors == 3
