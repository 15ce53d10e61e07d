import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic

FIVE_ROWS = np.array([[0.0, 0.0], [5.0, 1.0], [2.0, 2.0], [5.0, 5.0], [8.0, 3.0]])
FIVE_LABELS = np.array([0, 1, 0, 1, 1])


@ordinary("ordinary data", weight=5)
def test_ordinary(student, rng):
    """Centre each row on its own class's mean, add up the outer products and divide by m."""
    student.pooled_covariance.agrees(FIVE_ROWS, FIVE_LABELS)
    student.pooled_covariance.agrees(*synthetic.classes(rng, (7, 4), d=3))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (6, 6), d=5))


@edge("imbalance", weight=3)
def test_imbalance(student, rng):
    """Every row counts equally, so a large class weighs more. A class may have a single row."""
    X = np.array([[0.0, 0.0], [9.0, 9.0], [2.0, 4.0], [4.0, 2.0]])
    student.pooled_covariance.agrees(X, np.array([0, 1, 0, 0]))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (26, 3), d=4))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (1, 8), d=3))


@edge("integer X, one feature", weight=2)
def test_integers_and_one_feature(student, rng):
    """Residuals are floats even when X holds integers, and one feature gives shape (1, 1)."""
    student.pooled_covariance.agrees(np.array([[1], [5], [2], [8], [5]]), FIVE_LABELS)
    X = rng.integers(-9, 30, (11, 3))
    X[0, 0] += 1 - X[:4, 0].sum() % 2  # an odd sum over four rows has no whole mean
    student.pooled_covariance.agrees(X, np.repeat([1, 0], [4, 7]))
    student.pooled_covariance.agrees(*synthetic.classes(rng, (3, 6), d=1))


@edge("singular Σ", weight=3)
def test_singular(student, rng):
    """A singular Σ is a valid answer. Return it as it is, with nothing added to the diagonal."""
    student.pooled_covariance.agrees(FIVE_ROWS * [1, 0] + [0, 3], FIVE_LABELS)
    student.pooled_covariance.agrees(*synthetic.classes(rng, (3, 2), d=7))
    X, y = synthetic.classes(rng, (5, 8), d=3)
    # In small units, even a tiny constant on the diagonal shows.
    student.pooled_covariance.agrees(1e-3 * X[:, [0, 1, 2, 0]], y)


@extreme("offset of 1e8", weight=2)
def test_offset(student, rng):
    """Squares of numbers near 1e8 have no digits left for a spread near 1. Centre the rows first,
    and multiply afterwards."""
    # A mean near 1e8 is only known to 1e-8, and a running update inherits that error.
    loose = Tolerance(1e-5)
    student.pooled_covariance.agrees(FIVE_ROWS + 1e8, FIVE_LABELS, tolerance=loose)
    X, y = synthetic.classes(rng, (9, 5), d=3)
    student.pooled_covariance.agrees(X + 1e8, y, tolerance=loose)
