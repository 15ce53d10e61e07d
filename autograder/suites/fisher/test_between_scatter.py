from gdakit.suite import edge, ordinary

from .. import synthetic
from . import data


@ordinary("ordinary data", weight=4)
def test_ordinary(student, rng):
    """Subtract one class mean from the other, and take the outer product of that with itself."""
    student.between_scatter.agrees(*data.five_rows())
    student.between_scatter.agrees(*synthetic.classes(rng, (7, 4), d=3))
    student.between_scatter.agrees(*synthetic.classes(rng, (2, 3), d=5))


@edge("unequal classes", weight=2)
def test_imbalance(student, rng):
    """Only the two means matter: the class sizes do not appear in the result."""
    student.between_scatter.agrees(*data.two_against_four())
    student.between_scatter.agrees(*synthetic.classes(rng, (80, 5), d=4))
    student.between_scatter.agrees(*synthetic.classes(rng, (6, 1), d=3))


@edge("integer X, or one feature", weight=2)
def test_integers_and_one_feature(student, rng, reference):
    """The means of integers need not be whole, and one feature still gives a (1, 1) matrix."""
    student.between_scatter.agrees(*data.whole_numbers())
    X, y = data.training_set(rng, reference, (7, 5), 4, edit=data.as_integers)
    student.between_scatter.agrees(X, y)
    student.between_scatter.agrees(*data.training_set(rng, reference, (3, 5), 1))
