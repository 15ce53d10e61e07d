import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic
from . import data


@ordinary("ordinary data", weight=5)
def test_ordinary(student, rng):
    """Take each row minus its own class's mean, sum the outer products, and divide by m."""
    student.pooled_covariance.agrees(*data.rows_by_hand())
    student.pooled_covariance.agrees(*synthetic.classes(rng, (8, 5), d=3))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (4, 7), d=2))
    X, y = synthetic.classes(rng, (6, 4), d=4)
    student.pooled_covariance.agrees(X / 1000, y)


@edge("imbalance", weight=3)
def test_imbalance(student, rng):
    """Every row counts equally, so a small class counts for little. One row adds no spread."""
    student.pooled_covariance.agrees(np.array([[0.0, 0], [9, 1], [2, 4]]), np.array([0, 1, 0]))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (40, 3), d=3))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (1, 8), d=2))


@edge("integer X, or one feature", weight=2)
def test_forms(student, rng):
    """Residuals of integers are floats, and with one feature the result has shape (1, 1)."""
    X = np.array([[0, 0], [1, 3], [5, 1], [6, 2], [6, 4]])
    student.pooled_covariance.agrees(X, np.array([0, 0, 1, 1, 1]))
    student.pooled_covariance.agrees(rng.integers(-9, 30, (12, 3)), synthetic.labels(rng, (7, 5)))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (4, 6), d=1))


@edge("singular Σ", weight=3)
def test_singular(student, rng):
    """A singular Σ is still the right answer. Do not invert it, repair it or add to it."""
    X, y = synthetic.classes(rng, (5, 4), d=2)
    student.pooled_covariance.agrees(np.column_stack([X, np.full(9, 3.0), X[:, 0]]), y)
    # In classes of equal size, pairing rows with rows gives a value to recognise, not an error.
    student.pooled_covariance.agrees(*synthetic.classes(rng, (3, 3), d=8))
    X, y = synthetic.classes(rng, (3, 2), d=5)
    student.pooled_covariance.agrees(X / 1000, y)  # so that the smallest repair shows


@extreme("features offset by 1e8", weight=2)
def test_offset(student, rng):
    """Subtract the means before you multiply. Squares near 1e16 have no digits left for a
    variance near 1."""
    # Running updates of the mean keep about eight digits here, and the shortcut keeps none.
    tolerance = Tolerance(1e-6)
    X, y = data.rows_by_hand()
    student.pooled_covariance.agrees(X + 1e8, y, tolerance=tolerance)
    X, y = synthetic.classes(rng, (9, 6), d=3)
    student.pooled_covariance.agrees(X + 1e8, y, tolerance=tolerance)
