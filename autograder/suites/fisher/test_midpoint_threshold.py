import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic


def projections(rng, sizes, means):
    """(z, y) with unequal spreads. Choose `means` whose midpoint is far from 0."""
    y = synthetic.labels(rng, sizes)
    return np.take(means, y) + (1 + y) * rng.uniform(-1, 1, len(y)), y


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng):
    """Take the mean of z in each class, then the point halfway between those two numbers."""
    student.midpoint_threshold.agrees(np.array([1.0, 6, 3, 7, 11]), np.array([0, 1, 0, 1, 1]))
    student.midpoint_threshold.agrees(*projections(rng, (7, 4), means=(9, 2)))
    student.midpoint_threshold.agrees(*projections(rng, (5, 8), means=(-8, -3)))
    student.midpoint_threshold.agrees(*projections(rng, (6, 6), means=(1, -7)))


@edge("unequal classes", weight=2)
def test_imbalance(student, rng):
    """The two class means count equally, however many rows each class has."""
    student.midpoint_threshold.agrees(np.array([0.0, 1, 5, 10]), np.array([0, 0, 0, 1]))
    student.midpoint_threshold.agrees(*projections(rng, (95, 5), means=(2, 6)))
    student.midpoint_threshold.agrees(*projections(rng, (1, 12), means=(8, 1)))


@edge("integer z")
def test_integers(student, rng):
    """The means of integers, and the point between them, need not be whole."""
    student.midpoint_threshold.agrees(np.array([1, 2, 4, 8]), np.array([0, 0, 1, 1]))
    z, y = projections(rng, (7, 5), means=(3, 8))
    student.midpoint_threshold.agrees(np.rint(10 * z).astype(np.int64), y)
