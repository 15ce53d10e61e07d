import numpy as np

from gdakit.suite import Credit, mistake


def _unless_singular(reference, S, rtol, formula):
    return np.inf if reference.numerical_rank(S, rtol) < len(S) else float(formula(S))


@mistake(at=r" / |\[-1\]|sorted\(")
def upside_down(reference, S, rtol=1e-10):
    """You divide the smallest eigenvalue by the largest; a condition number is never below 1.
    `eigh` and `eigvalsh` put the smallest eigenvalue first."""
    yield _unless_singular(reference, S, rtol, lambda S: 1 / np.linalg.cond(S))
    eigenvalues = np.linalg.eigvalsh(S)
    yield np.inf if eigenvalues[-1] <= rtol * eigenvalues[0] else eigenvalues[0] / eigenvalues[-1]


@mistake(at=r"diag(onal)?\(")
def diagonal_ratio(reference, S, rtol=1e-10):
    """You compare the largest and smallest diagonal entries. Those are variances along the
    coordinate axes, and miss a tilted ellipse that is thin: use the eigenvalues."""
    yield _unless_singular(reference, S, rtol, lambda S: np.diag(S).max() / np.diag(S).min())
    yield reference.condition_number(np.diag(np.diag(S)), rtol)


@mistake(at=r"norm\(|'fro'")
def frobenius_norm(reference, S, rtol=1e-10):
    """You multiply the Frobenius norms of `S` and its inverse, which is what `np.linalg.norm` gives
    for a matrix by default. Here κ uses only the largest and smallest eigenvalues."""
    return _unless_singular(reference, S, rtol, lambda S: np.linalg.cond(S, "fro"))


@mistake(at=r"eig(vals)?\(|(?<!shape)\[0\]")
def unsorted_eigenvalues(reference, S, rtol=1e-10):
    """You take the first and last eigenvalues from `eig` or `eigvals`, which return them in no
    particular order."""
    yield _unless_singular(reference, S, rtol, lambda S: np.divide(*np.linalg.eigvals(S)[[0, -1]]))
    yield _unless_singular(reference, S, rtol, lambda S: np.divide(*np.linalg.eigvals(S)[[-1, 0]]))


@mistake(at=r"^if .*(== 0|<= 0)")
def no_rank_test(reference, S, rtol=1e-10):
    """You return a finite ratio even when the smallest eigenvalue is below the cut-off. A test for
    exactly 0 is not enough: the answer is infinity whenever the numerical rank is below d."""
    yield float(np.linalg.cond(S))
    eigenvalues = np.linalg.eigvalsh(S)
    yield eigenvalues[-1] / eigenvalues[0]
    yield np.inf if np.linalg.det(S) == 0 else float(np.linalg.cond(S))


@mistake(credit=Credit.SPECIAL_CASE, at=(r"<.*rtol|rtol.*>", r"^if .*[<>]"))
def zero_matrix_missed(reference, S, rtol=1e-10):
    """For the zero matrix you compute 0/0. Its cut-off is 0, and an eigenvalue that equals the
    cut-off is negligible too, so the answer is infinity."""
    return reference.condition_number(S, rtol) if S.any() else np.nan


@mistake(at=r"[<>]=? rtol|tol=rtol|isclose\(")
def absolute_cut_off(reference, S, rtol=1e-10):
    """You call `S` singular when its smallest eigenvalue is below `rtol` itself, so your answer
    depends on the units. The cut-off is `rtol` times the largest eigenvalue."""
    eigenvalues = np.linalg.eigvalsh(S)
    return np.inf if eigenvalues[0] <= rtol else eigenvalues[-1] / eigenvalues[0]


@mistake(at=r"det\(|prod\(")
def determinant_test(reference, S, rtol=1e-10):
    """You call `S` singular when its determinant is small. The determinant is the product of all
    the eigenvalues, so it mostly measures units: compare the smallest with the largest."""
    return np.inf if abs(np.linalg.det(S)) < rtol else float(np.linalg.cond(S))


@mistake(at=(r"_rank\(", r"\de-\d|finfo"))
def rtol_ignored(reference, S, rtol=1e-10):
    """Your test for a singular matrix does not follow `rtol`. If you call `numerical_rank`, pass
    `rtol` on to it."""
    yield reference.condition_number(S)
    yield np.inf if np.linalg.matrix_rank(S) < len(S) else float(np.linalg.cond(S))


@mistake(at=r"^if (not \w+:|len\(|\w+\.size)|\[.* > ")
def negligible_dropped(reference, S, rtol=1e-10):
    """You drop the negligible eigenvalues and take the ratio of the rest, so a singular matrix
    looks healthy. If any eigenvalue is negligible, the answer is infinity."""
    eigenvalues = np.linalg.eigvalsh(S)
    kept = eigenvalues[eigenvalues > rtol * eigenvalues[-1]]
    return kept[-1] / kept[0] if len(kept) else np.inf
