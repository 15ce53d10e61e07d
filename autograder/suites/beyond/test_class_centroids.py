import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic
from . import data


@ordinary("ordinary data", weight=2)
def test_ordinary(student, rng):
    """Row k of the result is the mean, feature by feature, of the rows with label k."""
    student.class_centroids.agrees(*data.tiny_classes())
    student.class_centroids.agrees(*synthetic.classes(rng, (4, 9, 6), d=4))
    student.class_centroids.agrees(*synthetic.classes(rng, (5, 3, 7, 4), d=4))


@edge("integer X")
def test_integers(student, rng):
    """The mean of whole numbers is seldom whole: store the result in a float array."""
    student.class_centroids.agrees(np.array([[1, 2], [5, 0], [2, 5]]), np.array([1, 0, 1]))
    X, y = synthetic.classes(rng, (3, 7, 5), d=4)
    student.class_centroids.agrees(data.whole_numbers(X), y)


@edge("one row, one feature or one class")
def test_small(student, rng):
    """The result has shape (K, d) even when K or d is 1, or a class has a single row."""
    student.class_centroids.agrees(np.array([[1.0], [8], [3], [5]]), np.array([2, 0, 2, 1]))
    student.class_centroids.agrees(*synthetic.classes(rng, (5,), d=3))
    student.class_centroids.agrees(*synthetic.classes(rng, (2, 1, 3), d=6))
