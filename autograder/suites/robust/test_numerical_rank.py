import numpy as np

from gdakit.suite import edge, extreme, ordinary

from .data import NEARLY_ONES, sample_covariance, with_eigenvalues


@ordinary("full and deficient rank", weight=2)
def test_ordinary(student, rng):
    """Count the eigenvalues that exceed `rtol` times the largest eigenvalue."""
    student.numerical_rank.agrees(np.array([[1.0, 1.0], [1.0, 1.0]]))
    student.numerical_rank.agrees(np.array([[2, 1], [1, 2]]))
    student.numerical_rank.agrees(np.diag([1.0, 1e-13, 2.0]))
    student.numerical_rank.agrees(with_eigenvalues(rng, [5, 2, 1e-7, 1e-9 * 5]))
    student.numerical_rank.agrees(with_eigenvalues(rng, [3, 2, 1, 1e-12, 1e-12]))


@edge("any scale")
def test_scale(student, rng):
    """The cut-off is relative to the largest eigenvalue, and the zero matrix has rank 0."""
    student.numerical_rank.agrees(np.diag([1e-12, 2e-12]))
    student.numerical_rank.agrees(np.diag([1e12, 1.0, 1e-9]))
    student.numerical_rank.agrees(np.zeros((2, 2)))
    student.numerical_rank.agrees(np.zeros((1, 1)))
    student.numerical_rank.agrees(with_eigenvalues(rng, [4, 2, 1, 1e-12], scale=1e-15))


@edge("other cut-offs")
def test_cut_offs(student, rng):
    """Use the `rtol` that you are given, as a share of the largest eigenvalue."""
    student.numerical_rank.agrees(np.diag([10.0, 0.5]), rtol=0.1)
    student.numerical_rank.agrees(np.diag([10.0, 10.0, 10.0, 2.0, 0.0]), rtol=0.1)
    student.numerical_rank.agrees(with_eigenvalues(rng, [9, 8, 8, 7, 0.2, 1e-3]), rtol=0.01)
    student.numerical_rank.agrees(NEARLY_ONES, rtol=0.1)


@extreme("rounding noise")
def test_rounding_noise(student, rng):
    """An eigenvalue that should be 0 comes out as rounding noise, which must not be counted."""
    student.numerical_rank.agrees(np.outer([0.1, 0.2, 0.3], [0.1, 0.2, 0.3]))
    student.numerical_rank.agrees(sample_covariance(rng, rank=4, d=12, scale=1e12))
