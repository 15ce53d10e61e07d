"""The reference of `beyond` against scikit-learn, SciPy, mpmath and the iris figures."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, optimize, special, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture

from gdakit.course import Course
from gdalab import datasets


@pytest.fixture(scope="module")
def reference():
    return Course.packaged().assignment("beyond").reference


@pytest.fixture(params=["iris", "wine", "penguins"])
def real(request):
    data = datasets.load(request.param)
    return data.X, data.y


def fit(reference, X, y):
    means, covs = reference.class_centroids(X, y), reference.class_covariances(X, y)
    return reference.class_priors(y), means, covs


def fit_axes(reference, X, y):
    priors, means, _ = fit(reference, X, y)
    between = reference.between_covariance(priors, means)
    return reference.discriminant_axes(between, reference.shared_covariance(X, y), len(priors) - 1)


def scipy_log_joint(X, priors, means, covs):
    densities = [
        stats.multivariate_normal(*pair).logpdf(X) for pair in zip(means, covs, strict=True)
    ]
    return np.column_stack(densities) + np.log(priors)


def hide_labels(y, rng, share):
    return np.where(rng.random(len(y)) < share, -1, y)


def test_lda_parameters_match_scikit_learn(reference, real):
    X, y = real
    lda = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    priors, means, _ = fit(reference, X, y)
    cov = reference.shared_covariance(X, y)
    W, b = reference.linear_discriminants(priors, means, cov)
    assert_allclose(priors, lda.priors_, rtol=1e-12)
    assert_allclose(means, lda.means_, rtol=1e-12)
    assert_allclose(cov, lda.covariance_, rtol=1e-10)
    assert_allclose(W, lda.coef_, rtol=1e-6)
    assert_allclose(b, lda.intercept_, rtol=1e-8)


def test_lda_posteriors_match_scikit_learn(reference, real):
    X, y = real
    priors, means, _ = fit(reference, X, y)
    covs = np.array([reference.shared_covariance(X, y)] * 3)
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(X, y).predict_log_proba(X)
    assert_allclose(reference.class_log_posterior(X, priors, means, covs), expected, atol=1e-8)


def test_qda_matches_scikit_learn(reference, real):
    X, y = real
    qda = QuadraticDiscriminantAnalysis(store_covariance=True).fit(X, y)
    priors, means, covs = fit(reference, X, y)
    assert_allclose(covs, qda.covariance_, rtol=1e-8)
    posterior = reference.class_log_posterior(X, priors, means, covs)
    assert_allclose(posterior, qda.predict_log_proba(X), atol=1e-8)


@pytest.mark.parametrize("solver", ["eigen", "svd"])
def test_projection_matches_scikit_learns_transform_up_to_sign(reference, real, solver):
    X, y = real
    expected = LinearDiscriminantAnalysis(solver=solver).fit(X, y).transform(X)
    expected -= expected.mean(axis=0)
    Z = (X - X.mean(axis=0)) @ fit_axes(reference, X, y)
    assert_allclose(Z, expected * np.sign(np.sum(Z * expected, axis=0)), atol=1e-8)


def test_iris_figures(reference):
    iris = datasets.load("iris")
    X, y = iris.X, iris.y
    axes = fit_axes(reference, X, y)
    # R's MASS::lda scales by the unbiased covariance, whose divisor is 147.
    printed_by_r = [0.8293776, 1.5344731, -2.2012117, -2.8104603]
    assert_allclose(axes[:, 0] * np.sqrt(147 / 150), printed_by_r, atol=1e-7)
    priors, means, _ = fit(reference, X, y)
    ratios = np.diag(axes.T @ reference.between_covariance(priors, means) @ axes)
    assert ratios[0] / ratios.sum() == pytest.approx(0.9912, abs=5e-5)
    W, b = reference.linear_discriminants(priors, means, reference.shared_covariance(X, y))
    assert np.sum((X @ W.T + b).argmax(axis=1) != y) == 3


def test_within_and_between_add_up_to_the_total_covariance(reference, real):
    X, y = real
    between = reference.between_covariance(*fit(reference, X, y)[:2])
    assert_allclose(between + reference.shared_covariance(X, y), np.cov(X.T, bias=True), rtol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_axes_match_scipys_generalised_eigenvectors(reference, seed):
    rng = np.random.default_rng(seed)
    between, within = (M @ M.T for M in (rng.normal(size=(6, 4)), rng.normal(size=(6, 9))))
    expected = linalg.eigh(between, within)[1][:, :-4:-1]
    axes = reference.discriminant_axes(between, within, 3)
    assert_allclose(axes, expected * np.sign(expected[0]), atol=1e-10)


@pytest.mark.parametrize("penalty", [0.0, 0.5, 20.0])
def test_newton_converges_to_scikit_learns_logistic_regression(reference, penalty):
    pair = datasets.load("iris").select(["versicolor", "virginica"])
    theta, theta0 = np.zeros(4), 0.0
    for _ in range(20):
        theta, theta0 = reference.newton_step(pair.X, pair.y, theta, theta0, penalty)
    C = 1 / penalty if penalty else np.inf
    expected = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(pair.X, pair.y)
    assert_allclose([*theta, theta0], [*expected.coef_[0], *expected.intercept_], rtol=1e-7)


def test_one_newton_step_matches_mpmaths_derivatives_with_far_rows(reference):
    x, y = [0, 1, 1, 2, 1000, -999], [0, 1, 0, 1, 0, 0]

    def objective(theta, theta0):
        scores = [theta * value + theta0 for value in x]
        terms = [k * z - mpmath.log1p(mpmath.exp(z)) for k, z in zip(y, scores, strict=True)]
        return sum(terms) - 1.5 * theta**2

    with mpmath.workdps(50):
        g0, g1, h00, h01, h11 = (
            mpmath.diff(objective, (1, -1), orders)
            for orders in [(1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
        )
        expected = mpmath.matrix([1, -1]) - mpmath.lu_solve([[h00, h01], [h01, h11]], [g0, g1])
    theta, theta0 = reference.newton_step(np.c_[x], np.array(y), np.ones(1), -1.0, penalty=3.0)
    assert_allclose([*theta, theta0], [float(value) for value in expected], rtol=1e-12)


@pytest.mark.parametrize("ratio", [0.2, 1 - 1e-11, 1, 1 + 1e-14, 1 + 1e-7, 5])
@pytest.mark.parametrize("means", [(1.0, 5.0), (5.0, 1.0)])
def test_threshold_matches_scipys_root_finder(reference, means, ratio):
    priors, variances = np.array([0.3, 0.7]), np.array([1.5, 1.5 * ratio])

    def log_odds(z):
        return np.diff(np.log(priors) + stats.norm.logpdf(z, means, np.sqrt(variances)))[0]

    found = reference.likelihood_ratio_threshold(priors, np.array(means), variances)
    assert found == pytest.approx(optimize.brentq(log_odds, *means, xtol=1e-14), rel=1e-12)


def test_threshold_is_the_crossing_nearest_the_midpoint_or_an_error(reference):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(200):
        priors, means, variances = rng.dirichlet([1, 1]), rng.normal(size=2), rng.uniform(0.2, 4, 2)
        z = np.array([-1.0, 0, 1])
        heights = np.log(priors) + stats.norm.logpdf(z[:, None], means, np.sqrt(variances))
        roots = np.roots(np.polyfit(z, heights @ [-1, 1], 2))
        outcomes.add(np.iscomplexobj(roots))
        if np.iscomplexobj(roots):
            with pytest.raises(ValueError, match="everywhere"):
                reference.likelihood_ratio_threshold(priors, means, variances)
        else:
            nearest = roots[np.abs(roots - means.mean()).argmin()]
            found = reference.likelihood_ratio_threshold(priors, means, variances)
            assert found == pytest.approx(nearest, rel=1e-7)
    assert outcomes == {True, False}


def test_far_posteriors_match_mpmath(reference):
    priors, means, variances = np.array([1e-6, 0.4, 0.599999]), [0, 3, -2], [1, 4, 0.25]
    X = np.array([[0.5], [40], [-500]])
    with mpmath.workdps(60):
        classes = list(zip(priors, means, np.sqrt(variances), strict=True))
        joint = [[p * mpmath.npdf(x, mu, sigma) for p, mu, sigma in classes] for x in X[:, 0]]
        expected = [[float(mpmath.log(value / sum(row))) for value in row] for row in joint]
    found = reference.class_log_posterior(X, priors, np.c_[means], np.reshape(variances, (3, 1, 1)))
    assert_allclose(found, expected, rtol=1e-12, atol=1e-10)


def test_refitting_to_samples_recovers_the_model(reference):
    iris, rng, m = datasets.load("iris"), np.random.default_rng(0), 60_000
    model = np.array([0.2, 0.5, 0.3]), *fit(reference, iris.X, iris.y)[1:]
    sample = reference.sample_model(rng.random(m), rng.standard_normal((m, 4)), *model)
    for found, expected in zip(fit(reference, *sample), model, strict=True):
        assert_allclose(found, expected, atol=0.015)


def test_the_largest_uniform_draw_picks_the_last_class(reference):
    model = np.full(10, 0.1), np.zeros((10, 1)), np.ones((10, 1, 1))
    _, y = reference.sample_model(np.array([np.nextafter(1, 0)]), np.zeros((1, 1)), *model)
    assert y.tolist() == [9]


def test_anomaly_scores_match_scipy(reference):
    iris = datasets.load("iris")
    normal, rows = iris.select(["setosa", "versicolor"]), np.vstack([iris.X, iris.X + 100])
    joint = scipy_log_joint(rows, *fit(reference, normal.X, normal.y))
    scores = reference.anomaly_scores(normal.X, normal.y, rows)
    assert_allclose(scores, -special.logsumexp(joint, axis=1), rtol=1e-10, atol=1e-10)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("rounds", [1, 7])
def test_em_without_labels_matches_scikit_learns_mixture(reference, rounds):
    X = datasets.load("iris").X
    y, model = np.full(len(X), -1), (np.array([0.2, 0.3, 0.5]), X[::60], np.array([np.eye(4)] * 3))
    start = dict(zip(["weights_init", "means_init", "precisions_init"], model, strict=True))
    mixture = GaussianMixture(3, reg_covar=0, max_iter=rounds, tol=0, random_state=0, **start).fit(
        X
    )
    for _ in range(rounds):
        model = reference.m_step(X, reference.e_step(X, y, *model))
    fitted = mixture.weights_, mixture.means_, mixture.covariances_
    for found, expected in zip(model, fitted, strict=True):
        assert_allclose(found, expected, atol=1e-10)
    assert_allclose(reference.e_step(X, y, *model), mixture.predict_proba(X), atol=1e-9)
    assert reference.em_log_likelihood(X, y, *model) == pytest.approx(len(X) * mixture.score(X))


def test_em_with_every_label_is_qda(reference, real):
    X, y = real
    model = fit(reference, X, y)
    refitted = reference.m_step(X, reference.e_step(X, y, *model))
    for found, expected in zip(refitted, model, strict=True):
        assert_allclose(found, expected, rtol=1e-9)


def test_partly_labelled_likelihood_matches_scipy(reference):
    iris = datasets.load("iris")
    model, y = fit(reference, iris.X, iris.y), hide_labels(iris.y, np.random.default_rng(0), 0.7)
    rows = zip(scipy_log_joint(iris.X, *model), y, strict=True)
    expected = sum(special.logsumexp(row) if label < 0 else row[label] for row, label in rows)
    assert reference.em_log_likelihood(iris.X, y, *model) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_the_likelihood_never_falls(reference, seed):
    rng, iris = np.random.default_rng(seed), datasets.load("iris")
    X, y = iris.X, hide_labels(iris.y, rng, 0.8)
    model, climb = reference.m_step(X, rng.dirichlet(np.ones(3), len(X))), []
    for _ in range(15):
        climb.append(reference.em_log_likelihood(X, y, *model))
        model = reference.m_step(X, reference.e_step(X, y, *model))
    assert np.diff(climb).min() > -1e-9
    assert climb[-1] > climb[0] + 100
