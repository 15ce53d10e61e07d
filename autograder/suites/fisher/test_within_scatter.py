import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic
from . import data


@ordinary("ordinary data", weight=4)
def test_ordinary(student, rng):
    """Centre each class on its own mean and add up the outer products. Nothing is divided."""
    student.within_scatter.agrees(*data.five_rows())
    student.within_scatter.agrees(*synthetic.classes(rng, (7, 4), d=3))
    student.within_scatter.agrees(*synthetic.classes(rng, (2, 3), d=5), balanced=False)


@ordinary("balanced", weight=3)
def test_balanced(student, rng):
    """With `balanced`, divide each class's scatter by its own number of rows before adding."""
    student.within_scatter.agrees(*data.five_rows(), balanced=True)
    student.within_scatter.agrees(*synthetic.classes(rng, (5, 9), d=4), balanced=True)


@edge("unequal classes")
def test_imbalance(student, rng):
    """Each row has one vote in the plain scatter, and each class has one in the balanced."""
    student.within_scatter.agrees(*data.two_against_four())
    X, y = synthetic.classes(rng, (800, 200), d=2)
    student.within_scatter.agrees(X, y)
    student.within_scatter.agrees(X, y, balanced=True)


@edge("a class of one row")
def test_one_row(student, rng):
    """A single row is its own mean, so its class adds zero. Nothing may divide by m_k − 1."""
    student.within_scatter.agrees(*data.lone_row())
    student.within_scatter.agrees(*synthetic.classes(rng, (6, 1), d=3), balanced=True)


@edge("integer X, or one feature")
def test_integers_and_one_feature(student, rng):
    """The means of integers need not be whole, and one feature still gives a (1, 1) matrix."""
    student.within_scatter.agrees(*data.whole_numbers())
    X, y = synthetic.classes(rng, (7, 5), d=3)
    student.within_scatter.agrees(data.as_integers(X), y, balanced=True)
    student.within_scatter.agrees(np.array(X[:, :1]), y)
