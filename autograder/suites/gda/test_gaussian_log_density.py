import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic
from . import models

LOGS = Tolerance(1e-10, entrywise=True)
HARD_LOGS = Tolerance(1e-7, entrywise=True)
MEAN, COV = np.array([1.0, 2.0]), np.array([[2.0, 1.0], [1.0, 3.0]])


def case(rng, m, d, nearest=0.5, farthest=4):
    _, (mean, _), cov = models.draw(rng, d, 0.5)
    return models.around(rng, mean, cov, rng.uniform(nearest, farthest, m)), mean, cov


@ordinary("ordinary data", weight=7)
def test_ordinary(student, rng):
    """Each row gets −½ times the sum of three terms: d·log 2π, log|Σ| and its squared Mahalanobis
    distance."""
    X = np.array([[1.0, 2.0], [3.0, 3.0], [0.0, 4.0]])
    student.gaussian_log_density.agrees(X, MEAN, COV, tolerance=LOGS)
    student.gaussian_log_density.agrees(*case(rng, 7, 3), tolerance=LOGS)
    student.gaussian_log_density.agrees(*case(rng, 4, 6), tolerance=LOGS)


@edge("awkward shapes", weight=4)
def test_shapes(student, rng):
    """The result has one entry for each row, also when m = d, m = 1, d = 1 or X holds integers."""
    student.gaussian_log_density.agrees(np.array([[3, 3], [0, 4]]), MEAN + 0.5, COV, tolerance=LOGS)
    for m, d in (4, 4), (1, 3), (5, 1):
        student.gaussian_log_density.agrees(*case(rng, m, d), tolerance=LOGS)


@extreme("far points", weight=3)
def test_far_points(student, rng):
    """Far from the mean the density underflows to 0, though its log is an ordinary number. Work
    with logs throughout, and never call exp."""
    X = np.array([[1.0, 2.0], [1001.0, 2.0]])
    student.gaussian_log_density.agrees(X, MEAN, np.diag([1.0, 4.0]), tolerance=HARD_LOGS)
    student.gaussian_log_density.agrees(*case(rng, 5, 3, 100, 1000), tolerance=HARD_LOGS)


@extreme("300 features", weight=4)
def test_many_features(student, rng):
    """With 300 features the determinant underflows to 0 or overflows. Get its log as a sum of logs,
    without forming the product."""
    d = 300
    for variance in 1e-3, 1e3:
        shared = rng.uniform(-0.3, 0.3, d)
        cov = variance * (np.diag(rng.uniform(0.5, 2, d)) + np.outer(shared, shared))
        mean = rng.uniform(-1, 1, d)
        X = mean + np.sqrt(variance) * rng.standard_normal((2, d))
        student.gaussian_log_density.agrees(X, mean, cov, tolerance=HARD_LOGS)


@extreme("scales from 1e-4 to 1e4", weight=2)
def test_scales(student, rng):
    """Beside a variance of 1e8, one of 1e-8 looks like rounding noise to pinv, lstsq, eigh and svd.
    Use a method that keeps it, such as solve or cholesky."""
    X, cov = np.array([[1e-4, 1e4], [2e-4, 0.0], [0.0, 0.0]]), np.diag([1e-8, 1e8])
    student.gaussian_log_density.agrees(X, np.zeros(2), cov, tolerance=HARD_LOGS)
    for scales in [1.0, 1e-4, 1e4], [1e-2, 1e4, 1e-4, 1.0, 1e4]:
        d = len(scales)
        mean, cov = rng.uniform(-3, 3, d), synthetic.covariance(rng, d)
        X = models.around(rng, mean, cov, rng.uniform(1, 4, 6))
        scaled = X * scales, mean * scales, cov * np.outer(scales, scales)
        student.gaussian_log_density.agrees(*scaled, tolerance=HARD_LOGS)
