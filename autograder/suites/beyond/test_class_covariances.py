import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic
from . import data


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng):
    """Centre each class on its own mean, and divide by the number of rows in that class."""
    student.class_covariances.agrees(*data.tiny_classes())
    student.class_covariances.agrees(*synthetic.classes(rng, (6, 11, 8), d=4))
    student.class_covariances.agrees(*synthetic.classes(rng, (5, 9, 4, 7), d=3))


@edge("small classes and singular Σ")
def test_singular(student, rng):
    """A class with few rows has a singular covariance, and one with a single row has all zeros."""
    student.class_covariances.agrees(np.array([[0.0, 1], [5, 5], [2, 5]]), np.array([1, 0, 1]))
    student.class_covariances.agrees(*synthetic.classes(rng, (3, 1, 2), d=6))
    X, y = synthetic.classes(rng, (2, 3), d=4)
    student.class_covariances.agrees(X / 1000, y)  # in small units, even a tiny ridge shows


@edge("integer X, one feature or one class")
def test_shapes(student, rng):
    """The result is a float array of shape (K, d, d), also for integer X and when K or d is 1."""
    student.class_covariances.agrees(np.array([[1], [4], [2], [7], [4]]), np.array([1, 0, 1, 0, 1]))
    student.class_covariances.agrees(*synthetic.classes(rng, (6,), d=2))
    X, y = synthetic.classes(rng, (7, 3, 5), d=3)
    student.class_covariances.agrees(data.whole_numbers(X), y)


@extreme("features near 1e8")
def test_offset(student, rng):
    """Subtract the class mean before multiplying: squares of numbers near 1e8 lose the spread."""
    X = np.array([[0.0, 1], [5, 5], [1, 4], [6, 2]]) + 1e8
    student.class_covariances.agrees(X, np.array([1, 0, 1, 0]), tolerance=Tolerance(1e-6))
    X, y = synthetic.classes(rng, (5, 8, 6), d=2)
    student.class_covariances.agrees(X + 1e8, y, tolerance=Tolerance(1e-6))
