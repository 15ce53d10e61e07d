"""The `robust` reference against scikit-learn, SciPy and mpmath, and the notebook's claims."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, special, stats
from sklearn.covariance import ledoit_wolf_shrinkage, shrunk_covariance
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import RobustScaler, StandardScaler

from gdakit.course import Course
from gdalab import datasets

DIGITS = datasets.load("digits").select(["3", "8"])
PENGUINS = datasets.load("penguins").select(["Adelie", "Chinstrap"])
TUMOURS = datasets.load("breast_cancer")
SAMPLES = {
    "penguins": (PENGUINS.X, PENGUINS.y),
    "tumours": (TUMOURS.X, TUMOURS.y),
    "constant columns": (DIGITS.X, DIGITS.y),
    "d > m": (DIGITS.X[:21], DIGITS.y[:21]),
}
on_real_data = pytest.mark.parametrize(("X", "y"), SAMPLES.values(), ids=SAMPLES)


@pytest.fixture(scope="module")
def reference():
    return Course.packaged().assignment("robust").reference


def assert_close(actual, expected, tolerance=1e-9):
    assert_allclose(actual, expected, rtol=0, atol=tolerance * np.abs(expected).max())


def log_odds(reference, X, y, alpha):
    theta, theta0 = reference.fit_shrunk_gda(X, y, alpha)
    return X @ theta + theta0


@on_real_data
@pytest.mark.parametrize("rtol", [1e-10, 1e-3])
def test_rank_and_pseudo_inverse_match_scipy(reference, X, y, rtol):
    S, means = reference.pooled_covariance(X, y), reference.class_means(X, y)
    inverse, rank = linalg.pinv(S, rtol=rtol, return_rank=True)
    assert reference.numerical_rank(S, rtol) == rank
    delta = means[1] - means[0]
    assert_close(reference.pinv_direction(S, delta, rtol), inverse @ delta, 1e-5)


def test_too_few_rows_leave_rank_m_minus_two(reference):
    S = reference.pooled_covariance(*SAMPLES["d > m"])
    assert reference.numerical_rank(S) == 19
    assert reference.condition_number(S) == np.inf


def test_condition_number_of_a_hilbert_matrix_matches_mpmath(reference):
    with mpmath.workdps(50):
        values = mpmath.eigsy(mpmath.hilbert(6), eigvals_only=True)
    expected = float(max(values) / min(values))
    assert reference.condition_number(linalg.hilbert(6)) == pytest.approx(expected, rel=1e-7)


def test_a_ridge_lifts_every_eigenvalue(reference):
    S = reference.pooled_covariance(*SAMPLES["d > m"])
    assert_close(linalg.eigvalsh(reference.add_ridge(S, 2.5)), linalg.eigvalsh(S) + 2.5)


@on_real_data
def test_shrunk_gda_matches_scikit_learn(reference, X, y):
    model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.2).fit(X, y)
    theta, theta0 = reference.fit_shrunk_gda(X, y, 0.2)
    assert_close(theta, model.coef_[0])
    assert_close(theta0, model.intercept_[0])
    S = reference.pooled_covariance(X, y)
    assert_close(reference.shrink(S, 0.2), shrunk_covariance(S, 0.2))


@on_real_data
def test_ledoit_wolf_matches_scikit_learn(reference, X, y):
    residuals = X - np.array([X[y == label].mean(axis=0) for label in y])
    expected = ledoit_wolf_shrinkage(residuals, assume_centered=True)
    assert reference.ledoit_wolf_alpha(X, y) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("d", [1, 2, 3])
def test_ledoit_wolf_matches_scikit_learn_at_its_limits(reference, d):
    residuals = np.vstack([np.eye(d), -np.eye(d)]) * np.linspace(1, 1.1, d)
    X, y = np.vstack([residuals, residuals + 4]), np.repeat([0, 1], 2 * d)
    expected = ledoit_wolf_shrinkage(np.vstack([residuals, residuals]), assume_centered=True)
    assert reference.ledoit_wolf_alpha(X, y) == expected == (d > 1)


@on_real_data
def test_cross_validation_matches_scikit_learn(reference, X, y):
    folds, alphas = np.arange(len(y)) % 5 % 3, np.array([0.5, 0.001, 0.9])
    models = [LinearDiscriminantAnalysis(solver="lsqr", shrinkage=alpha) for alpha in alphas]
    cv = PredefinedSplit(folds)
    expected = [np.mean(cross_val_predict(model, X, y, cv=cv) != y) for model in models]
    best, errors = reference.cross_validate_alpha(X, y, folds, alphas)
    assert_allclose(errors, expected)
    assert best == alphas[np.lexsort((-alphas, expected))[0]]


@pytest.mark.parametrize(("name", "lam"), [("tumours", 0.0), ("penguins", 2.0), ("d > m", 0.5)])
def test_naive_bayes_matches_scikit_learn(reference, name, lam):
    X, y, X_new, _ = datasets.split(*SAMPLES[name])
    # scikit-learn states its ridge as a share of the largest variance.
    model = GaussianNB(var_smoothing=lam / X.var(axis=0).max()).fit(X, y)
    for rows in (X_new, 1000 * X_new):
        expected = model.predict_joint_log_proba(rows) @ [-1, 1]
        assert_allclose(reference.naive_bayes_log_odds(X, y, rows, lam), expected, rtol=1e-9)


@on_real_data
def test_zscore_matches_scikit_learn(reference, X, y):
    X_train, _, X_new, _ = datasets.split(X + 0.1, y)
    assert_close(reference.zscore(X_train, X_new), StandardScaler().fit(X_train).transform(X_new))


@on_real_data
def test_pca_matches_scikit_learn_signs_included(reference, X, y):
    X_train, _, X_new, _ = datasets.split(X, y)
    expected = PCA(3, svd_solver="full").fit(X_train).transform(X_new)
    assert_close(reference.pca_project(X_train, X_new, 3), expected)


def test_skew_and_kurtosis_match_scipy(reference):
    skew, kurtosis = reference.skew_and_kurtosis(TUMOURS.X)
    assert_close(skew, stats.skew(TUMOURS.X))
    assert_close(kurtosis, stats.kurtosis(TUMOURS.X))


@pytest.mark.parametrize("lam", [-2, -0.5, -3e-9, 0, 1e-12, 0.5, 1, 2.5])
def test_box_cox_matches_scipy(reference, lam):
    assert_allclose(reference.box_cox(PENGUINS.X, lam), special.boxcox(PENGUINS.X, lam), rtol=1e-12)


@pytest.mark.parametrize("lam", [1e-12, -3e-9, 2e-8])
def test_box_cox_near_zero_matches_mpmath(reference, lam):
    x = np.array([1e-12, 0.5, 30.0])
    with mpmath.workdps(50):
        expected = [float((mpmath.power(value, lam) - 1) / lam) for value in x]
    assert_allclose(reference.box_cox(x, lam), expected, rtol=1e-14)


@pytest.mark.parametrize("m", [40, 41])
def test_outlier_rules_match_scipy_and_scikit_learn(reference, m):
    X = TUMOURS.X[:m]
    scaler = RobustScaler().fit(X)
    mad = stats.median_abs_deviation(X, scale="normal")
    assert_close(reference.mad_scores(X), (X - scaler.center_) / mad, 2e-6)
    low, high = reference.iqr_fences(X, 3)
    assert_allclose(high - low, 7 * stats.iqr(X, axis=0))
    assert_allclose(low, stats.scoreatpercentile(X, 25, axis=0) - 3 * scaler.scale_)


def test_shifting_the_prior_matches_refitting_in_scikit_learn(reference):
    X, y = SAMPLES["penguins"]
    old, new = (
        GaussianNB(priors=[1 - phi, phi]).fit(X, y).predict_joint_log_proba(X) @ [-1, 1]
        for phi in (0.3, 1e-6)
    )
    assert_close(reference.shift_prior(old, 0.3, 1e-6), new)


@pytest.mark.parametrize("share_predicted", [0, 0.2, 0.7, 1])
def test_balanced_accuracy_matches_scikit_learn(reference, share_predicted):
    predicted = (np.random.default_rng(0).random(len(PENGUINS.y)) < share_predicted).astype(int)
    expected = balanced_accuracy_score(PENGUINS.y, predicted)
    assert reference.balanced_accuracy(PENGUINS.y, predicted) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
def test_units_and_full_pca_leave_plain_gda_alone_but_not_shrinkage(reference, seed):
    X, y = SAMPLES["penguins"]
    rescaled = X * 10 ** np.random.default_rng(seed).uniform(-2, 2, 4)
    plain = log_odds(reference, X, y, 0.0)
    assert_close(log_odds(reference, rescaled, y, 0.0), plain)
    assert_close(log_odds(reference, reference.pca_project(rescaled, rescaled, 4), y, 0.0), plain)
    change = log_odds(reference, rescaled, y, 0.1) - log_odds(reference, X, y, 0.1)
    assert np.abs(change).max() > 0.01


def test_dropping_a_component_can_discard_the_classes(reference):
    X, y = datasets.gaussians((300, 300), [[0, 0], [1.2, -1.2]], [[4, 3.8], [3.8, 4]])
    first, both = (
        np.mean((log_odds(reference, reference.pca_project(X, X, k), y, 0.0) > 0) != y)
        for k in (1, 2)
    )
    assert both < 0.05 < 0.35 < first
