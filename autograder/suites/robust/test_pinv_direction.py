import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .data import NEARLY_ONES, sample_covariance, with_eigenvalues


@ordinary("invertible matrices", weight=2)
def test_ordinary(student, rng):
    """When no eigenvalue is cut, the result solves S w = δ and is not normalised."""
    student.pinv_direction.agrees(np.array([[2, 1], [1, 2]]), np.array([3, 0]))
    student.pinv_direction.agrees(np.array([[4.0]]), np.array([-2.0]))
    student.pinv_direction.agrees(with_eigenvalues(rng, [6, 2, 0.5]), rng.normal(0, 2, 3))
    student.pinv_direction.agrees(with_eigenvalues(rng, [9, 5, 3, 1, 0.3]), rng.normal(0, 2, 5))


@ordinary("singular matrices", weight=2)
def test_singular(student, rng):
    """An axis whose eigenvalue is at or below the cut-off adds nothing to the result."""
    student.pinv_direction.agrees(np.diag([2.0, 0.0]), np.array([4.0, 3.0]))
    student.pinv_direction.agrees(np.diag([1e-12, 4.0]), np.array([1.0, 2.0]))
    student.pinv_direction.agrees(np.diag([2.0, 1e-11, 5.0]), rng.uniform(1, 3, 3))
    constant_column = np.pad(with_eigenvalues(rng, [5, 2, 0.6]), (0, 1))
    student.pinv_direction.agrees(constant_column, rng.uniform(1, 3, 4))


@edge("the cut-off", weight=2)
def test_cut_off(student, rng):
    """The cut-off is the given `rtol` times the largest eigenvalue, at any scale, even 0."""
    student.pinv_direction.agrees(np.diag([10.0, 0.5]), np.array([5.0, 1.0]), rtol=0.1)
    student.pinv_direction.agrees(np.diag([1e-12, 2e-12]), np.array([1.0, 1.0]))
    student.pinv_direction.agrees(np.zeros((2, 2)), np.array([1.0, 2.0]))
    student.pinv_direction.agrees(NEARLY_ONES, rng.uniform(1, 3, 5), rtol=0.1)
    S = with_eigenvalues(rng, [90, 70, 50, 1.6, 0.2])
    student.pinv_direction.agrees(S, rng.normal(0, 2, 5), rtol=0.01)
    student.pinv_direction.agrees(S * 1e-14, rng.normal(0, 2, 5), rtol=0.1)


@extreme("rounding noise")
def test_rounding_noise(student, rng):
    """With d > m most eigenvalues are rounding noise, and dividing by one ruins the result."""
    student.pinv_direction.agrees(np.outer([0.1, 0.3], [0.1, 0.3]), np.array([1.0, 1.0]))
    student.pinv_direction.agrees(sample_covariance(rng, 4, 12, scale=1e9), rng.normal(0, 2, 12))
    small_but_real = with_eigenvalues(rng, [3, 1, 1e-8, 0])
    delta = np.linalg.eigh(small_but_real)[1] @ rng.uniform(1, 2, 4)
    student.pinv_direction.agrees(small_but_real, delta, tolerance=Tolerance(1e-4))
