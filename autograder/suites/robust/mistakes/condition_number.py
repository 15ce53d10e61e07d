import numpy as np

from gdakit.suite import mistake


def _unless_singular(reference, S, rtol, formula):
    return np.inf if reference.numerical_rank(S, rtol) < len(S) else float(formula(S))


@mistake
def upside_down(reference, S, rtol=1e-10):
    """You divide the smallest eigenvalue by the largest; a condition number is never below 1.
    `eigh` and `eigvalsh` put the smallest eigenvalue first."""
    return _unless_singular(reference, S, rtol, lambda S: 1 / np.linalg.cond(S))


@upside_down.variant
def _(reference, S, rtol=1e-10):
    eigenvalues = np.linalg.eigvalsh(S)
    if eigenvalues[-1] <= rtol * eigenvalues[0]:
        return np.inf
    return eigenvalues[0] / eigenvalues[-1]


@mistake
def square_root(reference, S, rtol=1e-10):
    """You return the square root of κ. That is the ratio of the ellipse's axis lengths; the
    condition number of `S` is the ratio of the eigenvalues themselves."""
    return np.sqrt(reference.condition_number(S, rtol))


@mistake
def squared(reference, S, rtol=1e-10):
    """You return κ², which belongs to SᵀS. The singular values of a covariance matrix are already
    its eigenvalues, so nothing needs squaring."""
    return reference.condition_number(S, rtol) ** 2


@mistake
def diagonal_ratio(reference, S, rtol=1e-10):
    """You compare the largest and smallest diagonal entries. Those are variances along the
    coordinate axes, and miss a tilted ellipse that is thin: use the eigenvalues."""
    return _unless_singular(reference, S, rtol, lambda S: np.diag(S).max() / np.diag(S).min())


@diagonal_ratio.variant
def _(reference, S, rtol=1e-10):
    return reference.condition_number(np.diag(np.diag(S)), rtol)


@mistake
def frobenius_norm(reference, S, rtol=1e-10):
    """You multiply the Frobenius norms of `S` and its inverse, which is what `np.linalg.norm`
    gives for a matrix by default. Here κ uses only the largest and smallest eigenvalues."""
    return _unless_singular(reference, S, rtol, lambda S: np.linalg.cond(S, "fro"))


@mistake
def unsorted_eigenvalues(reference, S, rtol=1e-10):
    """You take the first and last eigenvalues from `eig` or `eigvals`, which return them in no
    particular order."""
    return _unless_singular(reference, S, rtol, lambda S: np.divide(*np.linalg.eigvals(S)[[0, -1]]))


@unsorted_eigenvalues.variant
def _(reference, S, rtol=1e-10):
    return _unless_singular(reference, S, rtol, lambda S: np.divide(*np.linalg.eigvals(S)[[-1, 0]]))


@mistake
def no_rank_test(reference, S, rtol=1e-10):
    """You return a finite ratio even when the smallest eigenvalue is below the cut-off. A test for
    exactly 0 is not enough: the answer is infinity whenever the numerical rank is below d."""
    return float(np.linalg.cond(S))


@no_rank_test.variant
def _(reference, S, rtol=1e-10):
    eigenvalues = np.linalg.eigvalsh(S)
    return eigenvalues[-1] / eigenvalues[0]


@no_rank_test.variant
def _(reference, S, rtol=1e-10):
    return np.inf if np.linalg.det(S) == 0 else float(np.linalg.cond(S))


@mistake(credit=0.8)
def zero_matrix_missed(reference, S, rtol=1e-10):
    """For the zero matrix you compute 0/0. Its cut-off is 0, and an eigenvalue that equals the
    cut-off is negligible too, so the answer is infinity."""
    return reference.condition_number(S, rtol) if S.any() else np.nan


@mistake
def absolute_cut_off(reference, S, rtol=1e-10):
    """You call `S` singular when its smallest eigenvalue is below `rtol` itself, so your answer
    depends on the units. The cut-off is `rtol` times the largest eigenvalue."""
    eigenvalues = np.linalg.eigvalsh(S)
    return np.inf if eigenvalues[0] <= rtol else eigenvalues[-1] / eigenvalues[0]


@mistake
def determinant_test(reference, S, rtol=1e-10):
    """You call `S` singular when its determinant is small. The determinant is the product of all
    the eigenvalues, so it mostly measures units: compare the smallest with the largest."""
    return np.inf if abs(np.linalg.det(S)) < rtol else float(np.linalg.cond(S))


@mistake(credit=0.6)
def rtol_ignored(reference, S, rtol=1e-10):
    """Your test for a singular matrix does not follow `rtol`. If you call `numerical_rank`, pass
    `rtol` on to it."""
    return reference.condition_number(S)


@rtol_ignored.variant
def _(reference, S, rtol=1e-10):
    return np.inf if np.linalg.matrix_rank(S) < len(S) else float(np.linalg.cond(S))


@mistake
def negligible_dropped(reference, S, rtol=1e-10):
    """You drop the negligible eigenvalues and take the ratio of the rest, so a singular matrix
    looks healthy. If any eigenvalue is negligible, the answer is infinity."""
    eigenvalues = np.linalg.eigvalsh(S)
    kept = eigenvalues[eigenvalues > rtol * eigenvalues[-1]]
    return kept[-1] / kept[0] if len(kept) else np.inf


@mistake
def capped_at_cut_off(reference, S, rtol=1e-10):
    """For a singular matrix you return 1/`rtol`, because you raise the smallest eigenvalue to the
    cut-off. The answer there is infinity."""
    return min(reference.condition_number(S, rtol), 1 / rtol) if S.any() else np.nan
