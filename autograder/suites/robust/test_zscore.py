import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .data import skewed_columns


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng):
    """Take each column's mean and standard deviation (divisor m) from `X_train` alone."""
    student.zscore.agrees(np.array([[0.0, 10.0], [4.0, 30.0]]), np.array([[6.0, 0.0], [2.0, 50.0]]))
    X = skewed_columns(rng, 14, 3)
    student.zscore.agrees(X[:9], X[9:])
    student.zscore.agrees(X, X)
    student.zscore.agrees(X[:, :1], X[:1, :1] + 1)


@edge("constant columns", weight=2)
def test_constant(student, rng):
    """A column that is constant in `X_train` is centred and then divided by 1."""
    student.zscore.agrees(np.array([[0, 5], [4, 5]]), np.array([[6, 5], [2, 8]]))
    student.zscore.agrees(np.array([[7, 0], [7, 4]]), np.array([[7, 1], [5, 5]]))
    X = skewed_columns(rng, 11, 4)
    X[:8, 1], X[:8, 3] = 0, -2
    student.zscore.agrees(X[:8], X[8:])


@edge("tiny spreads")
def test_tiny(student, rng):
    """A column in very small units still varies, and is scaled like any other."""
    student.zscore.agrees(np.array([[0.0], [4e-9]]), np.array([[6e-9], [2e-9]]))
    X = skewed_columns(rng, 12, 2)
    X[:, 0] *= 3e-9 / X[:8, 0].std()
    student.zscore.agrees(X[:8], X[8:])


@extreme("rounding in the spread")
def test_rounding(student, rng):
    """Rounding gives a constant column a spread near 1e-17, and E[x²] − E[x]² loses a real one."""
    student.zscore.agrees(np.full((3, 1), 0.1), np.array([[0.1], [1.1]]))
    X = skewed_columns(rng, 9, 4)
    X[:7, 1:] = 0.1, 0.7, 1.1
    student.zscore.agrees(X[:7], X[7:])
    X = 1e8 + rng.standard_normal((15, 2))
    student.zscore.agrees(X[:10], X[10:], tolerance=Tolerance(1e-5))
