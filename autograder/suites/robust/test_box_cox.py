import numpy as np

from gdakit.suite import edge, extreme, ordinary


@ordinary("powers and the logarithm", weight=3)
def test_ordinary(student, rng):
    """Return (x^λ − 1)/λ for each entry, and the natural logarithm when λ is 0."""
    student.box_cox.agrees(np.array([1.0, 4.0, 9.0]), 0.5)
    student.box_cox.agrees(np.array([1.0, 10.0]), 0.0)
    student.box_cox.agrees(rng.lognormal(1, 1, 6), rng.uniform(1.2, 2))
    student.box_cox.agrees(rng.lognormal(0, 1, (4, 3)), -rng.uniform(0.3, 0.8))
    student.box_cox.agrees(rng.lognormal(0, 1, (3, 2)), 0)


@edge("integers and tiny values")
def test_unusual(student, rng):
    """`x` may hold integers while λ is a negative integer, and a tiny `x` is still positive."""
    student.box_cox.agrees(np.array([1, 2, 4]), -1)
    student.box_cox.agrees(rng.integers(2, 30, (3, 2)), -2)
    student.box_cox.agrees(rng.integers(2, 30, 4), 0.25)
    student.box_cox.agrees(np.array([1e-12, 1.0]), 0.0)


@edge("values that are not positive")
def test_not_positive(student, rng):
    """Raise ValueError if any one entry is zero or negative, whatever λ is."""
    student.box_cox.raises(ValueError, np.array([1.0, 0.0]), 0.0)
    student.box_cox.raises(ValueError, np.array([0.0, 4.0]), 0.5)
    student.box_cox.raises(ValueError, np.array([[1.0, 2.0], [3.0, -4.0]]), 2.0)
    student.box_cox.raises(ValueError, np.array([-1.0, -2.0]), 1.0)
    student.box_cox.agrees(rng.uniform(0.1, 3, 5), 1.0)


@extreme("λ close to 0")
def test_small_power(student, rng):
    """For λ near 0, x^λ is so close to 1 that subtracting 1 from it loses most of the digits."""
    student.box_cox.agrees(np.array([2.0, 10.0]), 1e-12)
    student.box_cox.agrees(rng.uniform(3, 30, 8), -3e-9)
    student.box_cox.agrees(rng.uniform(3, 30, 8), 2e-8)
