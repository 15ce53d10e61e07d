import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic


@ordinary("ordinary data", weight=4)
def test_ordinary(student, rng):
    """Row k is the average of the rows labelled k. Labels come in any order and any numbers."""
    X = np.array([[6.0, 1.0], [1.0, 2.0], [8.0, 5.0], [3.0, 6.0], [2.0, 7.0]])
    student.class_means.agrees(X, np.array([1, 0, 1, 0, 0]))
    student.class_means.agrees(*synthetic.classes(rng, (9, 4), d=3))
    student.class_means.agrees(*synthetic.classes(rng, (3, 14), d=5))
    student.class_means.agrees(*synthetic.classes(rng, (2, 2), d=4))


@edge("one-row class", weight=2)
def test_one_row(student, rng):
    """The mean of a class with a single row is that row."""
    student.class_means.agrees(np.array([[7.0, 0.0], [1.0, 2.0], [3.0, 6.0]]), np.array([1, 0, 0]))
    student.class_means.agrees(*synthetic.classes(rng, (1, 6), d=3))


@edge("integer X", weight=2)
def test_integers(student, rng):
    """The means of integers are floats. An array that copies the dtype of X cannot hold them."""
    student.class_means.agrees(np.array([[1, 2], [7, 0], [2, 6], [4, 1]]), np.array([0, 1, 0, 1]))
    X = rng.integers(-9, 30, (11, 3))
    X[0, 0] += 1 - X[:4, 0].sum() % 2  # an odd sum over four rows has no whole mean
    student.class_means.agrees(X, np.repeat([1, 0], [4, 7]))


@edge("one feature", weight=2)
def test_one_feature(student, rng):
    """With one feature the result still has two axes: its shape is (2, 1)."""
    student.class_means.agrees(np.array([[1.0], [6.0], [3.0], [9.0]]), np.array([0, 1, 0, 1]))
    student.class_means.agrees(*synthetic.classes(rng, (5, 3), d=1))
