import numpy as np

from gdakit.suite import mistake


def _count(values, cut_off):
    return int(np.sum(values > cut_off))


@mistake
def absolute_cut_off(reference, S, rtol=1e-10):
    """You compare the eigenvalues with `rtol` itself, so your rank changes with the units. The
    cut-off is `rtol` times the largest eigenvalue. (The `tol` of `matrix_rank` is absolute.)"""
    return _count(np.linalg.eigvalsh(S), rtol)


@mistake
def default_cut_off(reference, S, rtol=1e-10):
    """Your cut-off is near machine precision, as is the default of `np.linalg.matrix_rank`, and
    does not follow `rtol`. Eigenvalues that the exercise calls negligible are counted."""
    return int(np.linalg.matrix_rank(S))


@mistake
def no_cut_off(reference, S, rtol=1e-10):
    """You count every eigenvalue that is not zero, however tiny. A computed eigenvalue is hardly
    ever exactly 0, so count only those above `rtol` times the largest."""
    return _count(np.linalg.eigvalsh(S), 0)


@no_cut_off.variant
def _(reference, S, rtol=1e-10):
    return int(np.count_nonzero(np.linalg.svd(S, compute_uv=False)))


@mistake
def scaled_by_smallest(reference, S, rtol=1e-10):
    """Your cut-off is tied to the smallest eigenvalue, not the largest. `eigh` and `eigvalsh`
    return eigenvalues in ascending order, so the largest comes last."""
    eigenvalues = np.linalg.eigvalsh(S)
    return _count(eigenvalues, rtol * eigenvalues[0])


@mistake(credit=0.5)
def rtol_ignored(reference, S, rtol=1e-10):
    """Your cut-off is always 1e-10 of the largest eigenvalue, whatever `rtol` is passed."""
    return reference.numerical_rank(S)


@mistake
def scaled_by_trace(reference, S, rtol=1e-10):
    """Your cut-off is `rtol` times something larger than the largest eigenvalue, such as the sum
    of them all. It should be `rtol` times the largest alone."""
    return _count(np.linalg.eigvalsh(S), rtol * np.trace(S))


@scaled_by_trace.variant
def _(reference, S, rtol=1e-10):
    return reference.numerical_rank(S, rtol * len(S))


@mistake
def counts_diagonal(reference, S, rtol=1e-10):
    """You count diagonal entries, which are the eigenvalues only when the matrix is diagonal. Two
    identical columns both have a variance, yet together they have rank 1."""
    return _count(np.diag(S), rtol * np.diag(S).max())


@mistake
def counts_negligible(reference, S, rtol=1e-10):
    """You count the eigenvalues below the cut-off. The rank is the number above it."""
    return len(S) - reference.numerical_rank(S, rtol)


@counts_negligible.variant
def _(reference, S, rtol=1e-10):
    eigenvalues = np.linalg.eigvalsh(S)
    return int(np.sum(eigenvalues < rtol * eigenvalues[-1]))


@mistake(credit=0.8)
def inclusive_comparison(reference, S, rtol=1e-10):
    """You give the zero matrix full rank. Its cut-off is 0, and an eigenvalue must be strictly
    greater than the cut-off to count."""
    eigenvalues = np.linalg.eigvalsh(S)
    return int(np.sum(eigenvalues >= rtol * eigenvalues[-1]))


@mistake
def square_roots_compared(reference, S, rtol=1e-10):
    """You apply the cut-off to the square roots of the eigenvalues, which keeps too many. `S` is
    already a covariance: compare its eigenvalues as they are."""
    return reference.numerical_rank(S, rtol**2)
