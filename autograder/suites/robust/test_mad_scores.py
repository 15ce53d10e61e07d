import numpy as np

from gdakit.suite import Tolerance, edge, ordinary

from .data import skewed_columns

# Admits 1.4826, its exact value and 1/0.6745 alike.
CONSTANT = Tolerance(5e-5)
TINY = np.array([[1.0], [3.0], [5.0], [7.0], [34.0]])


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng):
    """Subtract each column's median, and divide by 1.4826 times that column's MAD."""
    student.mad_scores.agrees(TINY, tolerance=CONSTANT)
    student.mad_scores.agrees(skewed_columns(rng, 11, 3), tolerance=CONSTANT)
    student.mad_scores.agrees(skewed_columns(rng, 5, 5), tolerance=CONSTANT)


@edge("an even number of rows")
def test_even(student, rng):
    """The median of an even number of values is the mean of the middle two."""
    student.mad_scores.agrees(np.array([[0], [1], [4], [20]]), tolerance=CONSTANT)
    student.mad_scores.agrees(skewed_columns(rng, 8, 2), tolerance=CONSTANT)


@edge("a zero or tiny MAD")
def test_no_spread(student, rng):
    """Raise ValueError if any column's MAD is exactly 0, but not if it is merely tiny."""
    student.mad_scores.raises(ValueError, np.array([[2.0], [2.0], [9.0]]))
    student.mad_scores.raises(ValueError, np.array([[1.0, 5.0], [2.0, 5.0], [4.0, 5.0]]))
    student.mad_scores.agrees(TINY * 1e-12, tolerance=CONSTANT)
    X = rng.permutation(TINY) * [rng.uniform(1e-12, 2e-12), 1]
    student.mad_scores.agrees(X, tolerance=CONSTANT)
