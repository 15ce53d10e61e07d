import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic
from . import data

LOGS = Tolerance(1e-10, entrywise=True)
FAR = Tolerance(1e-7, entrywise=True)


def problem(rng, sizes, d, n):
    """(X_normal, y_normal, X): overlapping classes, none nearly flat, and new rows among them."""
    while True:
        X, y = synthetic.classes(rng, sizes, d, separation=0.7)
        thinnest = (np.linalg.eigvalsh(np.atleast_2d(np.cov(X[y == k].T)))[0] for k in set(y))
        if min(thinnest) > 0.1:
            return X, y, X.mean(axis=0) + rng.standard_normal((n, d))


def tiny():
    """Two classes on a line, with means 1 and 4 and variances 1 and 4."""
    return np.array([[0.0], [2], [2], [6], [2], [6]]), np.array([0, 0, 1, 1, 1, 1])


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng):
    """Add up prior × density over the classes of the normal data, then take minus the log."""
    student.anomaly_scores.agrees(*tiny(), np.array([[1.0], [4], [8]]), tolerance=LOGS)
    student.anomaly_scores.agrees(*problem(rng, (7, 12, 9), d=2, n=5), tolerance=LOGS)
    student.anomaly_scores.agrees(*problem(rng, (15, 10), d=3, n=4), tolerance=LOGS)
    student.anomaly_scores.agrees(*problem(rng, (8, 7, 9), d=3, n=2), tolerance=LOGS)


@edge("one class, one row, integers and tight classes")
def test_shapes(student, rng):
    """The result is a float array of shape (n,). A score below 0 is a density above 1: keep it."""
    X_normal, y_normal = tiny()
    student.anomaly_scores.agrees(X_normal / 10, y_normal, np.array([[0.1]]), tolerance=LOGS)
    X_normal, y_normal, X = problem(rng, (9, 8), d=2, n=3)
    student.anomaly_scores.agrees(X_normal / 50, y_normal, X / 50, tolerance=LOGS)
    X_normal, y_normal, X = problem(rng, (11,), d=2, n=2)
    student.anomaly_scores.agrees(
        data.whole_numbers(3 * X_normal), y_normal, data.whole_numbers(3 * X), tolerance=LOGS
    )


@extreme("far rows", weight=2)
def test_far(student, rng):
    """Sum over the classes in log space, row by row: a far row's density rounds to 0."""
    student.anomaly_scores.agrees(*tiny(), np.array([[204.0], [2]]), tolerance=FAR)
    X_normal, y_normal, X = problem(rng, (8, 11), d=2, n=3)
    X[1, 0] += 250
    student.anomaly_scores.agrees(X_normal, y_normal, X, tolerance=FAR)
