import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic
from . import data


@ordinary("ordinary data", weight=2)
def test_ordinary(student, rng):
    """Every row counts equally, measured from its own class's mean, so big classes weigh more."""
    student.shared_covariance.agrees(*data.tiny_classes())
    student.shared_covariance.agrees(*synthetic.classes(rng, (5, 13, 8), d=4))
    student.shared_covariance.agrees(*synthetic.classes(rng, (9, 3, 5), d=3))
    student.shared_covariance.agrees(*synthetic.classes(rng, (4, 7, 3, 9), d=4))


@edge("small classes and singular Σ")
def test_singular(student, rng):
    """A one-row class adds no spread but still counts as a row. Return a singular Σ as it is."""
    student.shared_covariance.agrees(np.array([[0.0, 1], [5, 5], [6, 4]]), np.array([1, 0, 1]))
    student.shared_covariance.agrees(*synthetic.classes(rng, (2, 1, 3), d=7))
    X, y = synthetic.classes(rng, (2, 3), d=4)
    student.shared_covariance.agrees(X / 1000, y)  # in small units, even a tiny ridge shows


@edge("integer X, one feature or one class")
def test_shapes(student, rng):
    """The result is a float array of shape (d, d), also for integer X and when K or d is 1."""
    student.shared_covariance.agrees(np.array([[1], [4], [2], [7], [4]]), np.array([1, 0, 1, 0, 1]))
    X, y = synthetic.classes(rng, (7,), d=2)
    student.shared_covariance.agrees(data.whole_numbers(X), y)


@extreme("features near 1e8")
def test_offset(student, rng):
    """Subtract the class means before multiplying: squares of numbers near 1e8 lose the spread."""
    X = np.array([[0.0, 1], [5, 5], [1, 4], [6, 2]]) + 1e8
    student.shared_covariance.agrees(X, np.array([1, 0, 1, 0]), tolerance=Tolerance(1e-6))
    X, y = synthetic.classes(rng, (5, 8, 6), d=2)
    student.shared_covariance.agrees(X + 1e8, y, tolerance=Tolerance(1e-6))
