import numpy as np

from gdakit.suite import Credit, mistake


def _count(values, cut_off):
    return int(np.sum(values > cut_off))


@mistake(at=(r"([<>]=? |= |tol=)rtol\b(?! \*)|isclose\(", r"\de-\d|rtol"))
def absolute_cut_off(reference, S, rtol=1e-10):
    """You compare the eigenvalues with a fixed number, such as `rtol` itself, so your rank changes
    with the units. The cut-off is `rtol` times the largest eigenvalue. (The `tol` of `matrix_rank`
    is absolute, and so is `np.isclose` against 0.)"""
    for cut_off in (rtol, 1e-8, 1e-10):
        yield _count(np.linalg.eigvalsh(S), cut_off)


@mistake(at=r"matrix_rank\(|finfo")
def default_cut_off(reference, S, rtol=1e-10):
    """Your cut-off is near machine precision, as is the default of `np.linalg.matrix_rank`, and
    does not follow `rtol`. Eigenvalues that the exercise calls negligible are counted."""
    return int(np.linalg.matrix_rank(S))


@mistake(at=(r"(?<!shape)\[0\]|min\(", r"(>|!=) 0\b|nonzero\("))
def no_cut_off(reference, S, rtol=1e-10):
    """You count every eigenvalue above zero, however tiny. Either there is no cut-off, or it is
    tied to the smallest eigenvalue, which `eigh` and `eigvalsh` put first. It should be `rtol`
    times the largest."""
    eigenvalues = np.linalg.eigvalsh(S)
    yield _count(eigenvalues, 0)
    yield _count(eigenvalues, rtol * eigenvalues[0])
    yield int(np.count_nonzero(np.linalg.svd(S, compute_uv=False)))


@mistake(at=r"1e-10")
def rtol_ignored(reference, S, rtol=1e-10):
    """Your cut-off is always 1e-10 of the largest eigenvalue, whatever `rtol` is passed."""
    return reference.numerical_rank(S)


@mistake(at=(r"trace\(|rtol.*(sum|len|norm)\(", r"rtol"))
def scaled_by_trace(reference, S, rtol=1e-10):
    """Your cut-off is `rtol` times something larger than the largest eigenvalue, such as the sum of
    them all. It should be `rtol` times the largest alone."""
    yield _count(np.linalg.eigvalsh(S), rtol * np.trace(S))
    yield reference.numerical_rank(S, rtol * len(S))


@mistake(at=r"diag(onal)?\(|S\[(\w+), \2\]")
def counts_diagonal(reference, S, rtol=1e-10):
    """You count diagonal entries, which are the eigenvalues only when the matrix is diagonal. Two
    identical columns both have a variance, yet together they have rank 1."""
    return _count(np.diag(S), rtol * np.diag(S).max())


@mistake(credit=Credit.SPECIAL_CASE, at=r">=| < ")
def inclusive_comparison(reference, S, rtol=1e-10):
    """You give the zero matrix full rank. Its cut-off is 0, and an eigenvalue must be strictly
    greater than the cut-off to count."""
    eigenvalues = np.linalg.eigvalsh(S)
    return int(np.sum(eigenvalues >= rtol * eigenvalues[-1]))


@mistake(at=r"sqrt\(|\*\* 0\.5")
def square_roots_compared(reference, S, rtol=1e-10):
    """You apply the cut-off to the square roots of the eigenvalues, which keeps too many. `S` is
    already a covariance: compare its eigenvalues as they are."""
    return reference.numerical_rank(S, rtol**2)


@mistake(at=(r"^return .*(len\(|\.size|\.shape)", r"len\(|\.size|>="))
def all_counted(reference, S, rtol=1e-10):
    """You always return d. The length of an array of comparisons counts the false ones too: count
    only those that are true."""
    return len(S)


@mistake(at=r"eig(vals)?\(|\[-1\]")
def unsorted_eigenvalues(reference, S, rtol=1e-10):
    """You scale the cut-off by the last eigenvalue from `eig` or `eigvals`, which return them in no
    particular order. Take the maximum."""
    eigenvalues = np.linalg.eigvals(S).real
    return _count(eigenvalues, rtol * eigenvalues[-1])


@mistake(at=r"unique\(|\bset\(")
def repeats_counted_once(reference, S, rtol=1e-10):
    """You count equal eigenvalues once, which gives the identity matrix rank 1. Each has a
    direction of its own, so count them all."""
    eigenvalues = np.unique(np.linalg.eigvalsh(S))
    return _count(eigenvalues, rtol * eigenvalues[-1])
