import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

LOGS = Tolerance(1e-10, entrywise=True)


@ordinary("ordinary rows", weight=3)
def test_ordinary(student, rng):
    """Each row gives one number: the log of the sum of the exponentials of its entries."""
    student.log_sum_exp.agrees(np.array([[0.0, 0.0], [1.0, 2.0], [-1.0, -3.0]]), tolerance=LOGS)
    student.log_sum_exp.agrees(rng.uniform(-4, 4, (6, 3)), tolerance=LOGS)
    student.log_sum_exp.agrees(rng.uniform(-9, -2, (2, 5)), tolerance=LOGS)


@edge("awkward shapes")
def test_shapes(student, rng):
    """The result has one entry for each row, also when m = K, m = 1 or K = 1."""
    student.log_sum_exp.agrees(np.array([[0.0, 1.0], [3.0, 2.0]]), tolerance=LOGS)
    for shape in (4, 4), (1, 3), (3, 1):
        student.log_sum_exp.agrees(rng.uniform(-4, 4, shape), tolerance=LOGS)


@extreme("entries of ±1e4", weight=3)
def test_large_entries(student, rng):
    """exp overflows above 709 and gives 0 below −745. Shift each row so that its largest entry is
    0 before you exponentiate."""
    student.log_sum_exp.agrees(np.array([[1000.0, 1000.0]]), tolerance=LOGS)
    student.log_sum_exp.agrees(rng.uniform(-1e4, -9996, (4, 3)), tolerance=LOGS)
    both_signs = rng.uniform(9996, 1e4, (4, 3)) * [[1, -1, -1], [-1, 1, 1], [-1, -1, 1], [1, 1, -1]]
    student.log_sum_exp.agrees(both_signs, tolerance=LOGS)


@extreme("rows on different scales", weight=2)
def test_row_scales(student, rng):
    """No single shift suits rows that are thousands apart. Each row needs its own."""
    student.log_sum_exp.agrees(np.array([[0.0, 0.0], [1e3, 1e3], [-1e3, -1e3]]), tolerance=LOGS)
    levels = rng.permutation([-9990.0, -2000.0, 0.0, 3000.0, 9990.0])
    student.log_sum_exp.agrees(levels[:, None] + rng.uniform(-3, 3, (5, 4)), tolerance=LOGS)


@extreme("entries of −inf")
def test_minus_infinity(student, rng):
    """An entry of −inf adds exp(−inf) = 0 to the sum. Subtracting it from itself, or multiplying it
    by 0, gives nan."""
    student.log_sum_exp.agrees(np.array([[-np.inf, -np.inf, 2.0], [0, -np.inf, 0]]), tolerance=LOGS)
    A = rng.uniform(-4, 2, (3, 4))
    A[[0, 0, 1, 1, 2], [0, 1, 2, 3, 1]] = -np.inf
    student.log_sum_exp.agrees(A, tolerance=LOGS)
