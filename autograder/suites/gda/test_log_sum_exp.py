import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

LOGS = Tolerance(1e-10, entrywise=True)


@ordinary("ordinary rows", weight=3)
def test_ordinary(student, rng):
    """For each row: the log of the sum of the exponentials of its entries."""
    student.log_sum_exp.agrees(np.array([[0.0, 0], [1, 2], [3, -1]]), tolerance=LOGS)
    student.log_sum_exp.agrees(rng.normal(-1, 2, (5, 3)), tolerance=LOGS)
    student.log_sum_exp.agrees(rng.normal(2, 2, (3, 6)), tolerance=LOGS)


@edge("m = K, m = 1, K = 1")
def test_forms(student, rng):
    """Each row is shifted by its own maximum, so the maxima must stand in a column. The result
    has shape (m,) even when m or K is 1."""
    student.log_sum_exp.agrees(np.array([[0.0, 1], [5, 3]]), tolerance=LOGS)
    for shape in ((4, 4), (1, 3), (3, 1)):
        student.log_sum_exp.agrees(rng.normal(0, 2, shape), tolerance=LOGS)


@extreme("entries of ±1e4", weight=2)
def test_large(student, rng):
    """exp overflows above 709 and underflows below −745. Shift by the maximum first."""
    student.log_sum_exp.agrees(np.array([[1000.0, 1000]]), tolerance=LOGS)
    student.log_sum_exp.agrees(rng.normal(-9990, 2, (4, 3)), tolerance=LOGS)
    # Below any finite number that is likely to be put in place of -inf.
    student.log_sum_exp.agrees(np.array([[-9000, -np.inf, -9001]]), tolerance=LOGS)
    signs = np.array([[1, -1, 1], [-1, 1, -1]])
    student.log_sum_exp.agrees(9990 * signs + rng.normal(0, 2, (2, 3)), tolerance=LOGS)


@extreme("rows on very different scales", weight=2)
def test_mixed_rows(student, rng):
    """One shift cannot suit rows that lie thousands apart. Shift each by its own maximum."""
    student.log_sum_exp.agrees(np.array([[0.0, 0], [-1000, -1000], [1, 1]]), tolerance=LOGS)
    levels = rng.permutation([9990.0, -9990, 0, -2000])
    student.log_sum_exp.agrees(levels[:, None] + rng.normal(0, 2, (4, 3)), tolerance=LOGS)


@extreme("-inf entries", weight=2)
def test_minus_infinity(student, rng):
    """An entry of -inf stands for a probability of 0, and adds nothing to the sum. Shift by the
    row's maximum, which is finite: -inf minus -inf is NaN."""
    student.log_sum_exp.agrees(np.array([[-np.inf, 2.0]]), tolerance=LOGS)
    A = rng.normal(0, 2, (3, 4))
    A[0, :3] = A[1, 1] = A[2, -1] = -np.inf
    student.log_sum_exp.agrees(A, tolerance=LOGS)
