"""Cases that several exercises share: small ones to do by hand, and seeded ones that are fair."""

import numpy as np

from gdakit.suite import Tolerance

from .. import synthetic

# Correct solvers differ by up to 5e-11 on the hardest cases.
SOLVED = Tolerance(1e-7)

# The sign rule turns rounding near 0 into a flip, so the entry that decides stays this far from it.
CLEAR_OF_ZERO = 0.05


def five_rows():
    """Means (2, 2) and (5, 3); S_0 = [[2, 2], [2, 2]] and S_1 = [[2, 2], [2, 8]]."""
    return np.array([[1.0, 1], [4, 1], [3, 3], [5, 5], [6, 3]]), np.array([0, 1, 0, 1, 1])


def two_against_four():
    """Means (1, 5) and (3, 1); S_0 = [[2, 0], [0, 0]] and S_1 = [[20, 8], [8, 4]]."""
    X = np.array([[0.0, 5], [2, 5], [0, 0], [2, 0], [4, 2], [6, 2]])
    return X, np.array([0, 0, 1, 1, 1, 1])


def one_above_the_other():
    """Means (2, 1) and (2, 5), and S_w = [[2, 0], [0, 8]], so w[0] is 0 by any method."""
    return np.array([[1.0, 1], [3, 1], [2, 3], [2, 7]]), np.array([0, 0, 1, 1])


def lone_row():
    """Class 0 is the row (1, 5). Class 1 has mean (3, 2) and scatter [[2, 1], [1, 2]]."""
    return np.array([[2.0, 1], [1, 5], [3, 3], [4, 2]]), np.array([1, 0, 1, 1])


def whole_numbers():
    """Integer rows whose means, (1.5, 2) and (4.5, 3.5), are not whole."""
    return np.array([[1, 1], [2, 3], [3, 4], [6, 3]]), np.array([0, 0, 1, 1])


def constant_column():
    """Means (1, 7, 1) and (4, 7, 3); S_w = [[4, 0, 2], [0, 0, 0], [2, 0, 2]]."""
    return np.array([[0.0, 7, 0], [2, 7, 2], [3, 7, 3], [5, 7, 3]]), np.array([0, 0, 1, 1])


def two_rows_each():
    """Means (1, 1, 1, 0, 0) and (3, 0, 2, 1, 1), and an S_w of rank 2."""
    X = np.array([[0.0, 0, 1, 0, 0], [2, 2, 1, 0, 0], [3, 0, 1, 0, 1], [3, 0, 3, 2, 1]])
    return X, np.array([0, 0, 1, 1])


def as_integers(X):
    return np.rint(5 * X).astype(np.int64)


def in_tiny_units(X):
    """Small enough that a ridge of 1e-10 turns the direction."""
    return X * 1e-4


def with_constant_column(X):
    return np.insert(X, 1, 3.0, axis=1)


def with_repeated_column(X):
    return np.column_stack([X, X[:, 1]])


def training_set(rng, reference, sizes, d, *options, edit=np.asarray):
    """(X, y, *options) for `fisher_direction`, with a gap between the means and a clear sign."""
    while True:
        X, y = synthetic.classes(rng, sizes, d)
        X = edit(X)
        gap = np.sqrt(np.trace(reference.between_scatter(X, y)))
        if gap < 0.1 * np.ptp(X, axis=0).max():
            continue
        if reference.fisher_direction(X, y, *options)[0] > CLEAR_OF_ZERO:
            return X, y, *options


def semidefinite(rng, d, rank):
    """An exactly symmetric (d, d) matrix of the given rank."""
    return sum(np.outer(step, step) for step in rng.standard_normal((rank, d)))
