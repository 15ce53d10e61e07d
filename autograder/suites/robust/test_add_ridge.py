import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic
from .data import sample_covariance


@ordinary("ordinary matrices", weight=2)
def test_ordinary(student, rng):
    """Add `lam` to each diagonal entry, and leave the other entries as they are."""
    student.add_ridge.agrees(np.array([[4.0, 1.0], [1.0, 2.0]]), 0.5)
    student.add_ridge.agrees(synthetic.covariance(rng, 3), rng.uniform(0.1, 0.4))
    student.add_ridge.agrees(synthetic.covariance(rng, 5, scale=6), rng.uniform(0.6, 0.9))


@edge("integer and singular matrices")
def test_unusual(student, rng):
    """The result is float64 even when `S` holds integers, and `S` may be singular or 1 × 1."""
    student.add_ridge.agrees(np.array([[1, 1], [1, 1]]), 0.5)
    student.add_ridge.agrees(rng.integers(2, 9, (1, 1)), 0.25)
    student.add_ridge.agrees(sample_covariance(rng, rank=2, d=4), 1e-3)


@edge("the range of λ")
def test_range(student, rng):
    """Any `lam` from 0 upward is allowed, and a negative one raises ValueError."""
    S = np.array([[4.0, 1.0], [1.0, 2.0]])
    student.add_ridge.agrees(S, 0.0)
    student.add_ridge.agrees(S, 3)
    student.add_ridge.raises(ValueError, S, -1.0)
    student.add_ridge.agrees(synthetic.covariance(rng, 3), 0)
    student.add_ridge.agrees(synthetic.covariance(rng, 3), rng.uniform(5, 50))
    student.add_ridge.raises(ValueError, synthetic.covariance(rng, 3), -1e-9)
