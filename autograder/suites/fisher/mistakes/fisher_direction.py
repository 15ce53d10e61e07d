from functools import partial

import numpy as np

from gdakit.suite import Credit, mistake

from .parts import gap, means, sample_covariance, scatter, split, unit


def shrunk_scatter(reference, X, y, shrinkage, balanced):
    return reference.shrink(reference.within_scatter(X, y, balanced), shrinkage)


def raw_solution(reference, X, y, shrinkage, balanced):
    return np.linalg.solve(shrunk_scatter(reference, X, y, shrinkage, balanced), gap(X, y))


def solved(reference, matrix, step):
    return reference.normalize_direction(np.linalg.solve(matrix, step))


@mistake(credit=Credit.CONVENTION, at=(r"^normalize_direction", r"^return"))
def length_or_sign_not_fixed(reference, X, y, shrinkage=0.0, balanced=False):
    """You return the solution of the linear system as it is. It lies on the right line, but still
    needs the length and sign that `normalize_direction` gives it."""
    yield raw_solution(reference, X, y, shrinkage, balanced)
    yield -raw_solution(reference, X, y, shrinkage, balanced)


@mistake(credit=Credit.CONVENTION, at=r"^if .*\[0\]|sign\(|\[0\] [<>]")
def sign_from_first_entry(reference, X, y, shrinkage=0.0, balanced=False):
    """Your sign is right unless w[0] is 0. The first entry above 1e-9 in magnitude decides, as in
    exercise 4: call `normalize_direction`."""
    w = unit(raw_solution(reference, X, y, shrinkage, balanced))
    yield -w if w[0] < 0 else w
    for sign in (np.sign, lambda first: 1 if first > 0 else -1):
        yield sign(w[0]) * w
    yield sign_from_first_entry(reference, X, 1 - y, shrinkage, balanced)


@mistake(at=r"^return|^w =|shrink\(")
def mean_difference(reference, X, y, shrinkage=0.0, balanced=False):
    """Your w is just the direction from one mean to the other, so the shape of the classes plays no
    part. Solve with S_w to discount the directions in which they are spread out."""
    return reference.normalize_direction(gap(X, y))


@mistake(at=(r"@|dot\(|matmul\(", r" \* "))
def multiplied_not_solved(reference, X, y, shrinkage=0.0, balanced=False):
    """You multiply μ_1 − μ_0 by S_w, which favours the directions of greatest spread. w is the
    solution of S_w w = μ_1 − μ_0, so it is the inverse that acts on the difference."""
    S_w = shrunk_scatter(reference, X, y, shrinkage, balanced)
    return reference.normalize_direction(S_w @ gap(X, y))


@mistake(at=r"\*\* \(?-1|\b1(\.0)? / |diag|reciprocal")
def entrywise_inverse(reference, X, y, shrinkage=0.0, balanced=False):
    """You invert S_w entry by entry, or use only its diagonal. `1 / S` and `S ** -1` are not the
    matrix inverse: solve the linear system with the whole matrix."""
    S_w = shrunk_scatter(reference, X, y, shrinkage, balanced)
    yield reference.normalize_direction(gap(X, y) / np.diag(S_w))
    yield reference.normalize_direction(S_w ** (-1) @ gap(X, y))


@mistake(at=(r"^shrink\(", r"shrink\(|solve\(|inv\(|^if (?!balanced)"))
def shrinkage_ignored(reference, X, y, shrinkage=0.0, balanced=False):
    """`shrinkage` makes no difference to your w. `shrink` returns a new matrix, and that is the one
    to solve with."""
    yield reference.fisher_direction(X, y, 0.0, balanced)
    inverse = np.linalg.pinv(reference.within_scatter(X, y, balanced))
    yield reference.normalize_direction(inverse @ gap(X, y))


@mistake(at=r"within_scatter\(")
def balanced_ignored(reference, X, y, shrinkage=0.0, balanced=False):
    """`balanced=True` makes no difference to your w. Pass it on to `within_scatter`."""
    return reference.fisher_direction(X, y, shrinkage)


@mistake(at=(r"^elif", r"^if.*(balanced|shrinkage)"))
def options_exclusive(reference, X, y, shrinkage=0.0, balanced=False):
    """Each option works alone, but one is dropped when both are given. Choose the scatter first,
    balanced or not, and then shrink whichever you chose."""
    yield reference.fisher_direction(X, y, 0.0 if balanced else shrinkage, balanced)
    yield reference.fisher_direction(X, y, shrinkage, balanced and (not shrinkage))


@mistake(at=r"\bcov\(|within_scatter\(")
def always_balanced(reference, X, y, shrinkage=0.0, balanced=False):
    """Your S_w adds the two classes' covariances even when `balanced` is false, so a small class
    counts as much as a large one. The plain S_w adds their scatters."""
    yield reference.fisher_direction(X, y, shrinkage, True)
    S_w = sum(map(sample_covariance, split(X, y)))
    yield solved(reference, reference.shrink(S_w, shrinkage), gap(X, y))


@mistake(at=r"X\.mean\(|mean\(X[,)]|\bcov\(X[.,)]")
def total_scatter(reference, X, y, shrinkage=0.0, balanced=False):
    """You solve with the scatter of all the rows about their overall mean. That happens to give the
    right line with no options, but not once it is shrunk or balanced. Use `within_scatter`."""
    return solved(reference, reference.shrink(scatter(X), shrinkage), gap(X, y))


@mistake(at=(r"eye\(|identity\(", r"\bshrinkage\b"))
def ridge_for_shrinkage(reference, X, y, shrinkage=0.0, balanced=False):
    """You blend S_w with the plain identity, or add a multiple of that to it. `shrink` scales the
    identity by tr S_w / d and multiplies S_w by 1 − α."""
    S_w = reference.within_scatter(X, y, balanced)
    yield solved(reference, S_w + shrinkage * np.eye(len(S_w)), gap(X, y))
    yield solved(reference, (1 - shrinkage) * S_w + shrinkage * np.eye(len(S_w)), gap(X, y))


@mistake(at=r"shrink\(|inv\(")
def inverse_shrunk(reference, X, y, shrinkage=0.0, balanced=False):
    """You invert S_w and then shrink the inverse. Shrink first: that is what makes a singular S_w
    invertible."""
    inverse = np.linalg.inv(reference.within_scatter(X, y, balanced))
    return reference.normalize_direction(reference.shrink(inverse, shrinkage) @ gap(X, y))


@mistake(at=(r"1(\.0)? - shrinkage", r"\bshrinkage\b"))
def directions_blended(reference, X, y, shrinkage=0.0, balanced=False):
    """You blend the unshrunk direction with μ_1 − μ_0. Shrinkage blends matrices, and the inverse
    of a blend is not the blend of the inverses. Shrink S_w first, then solve once."""
    S_w, step = reference.within_scatter(X, y, balanced), gap(X, y)
    mean_eigenvalue = np.trace(S_w) / len(S_w)

    def blended(invert, scale):
        plain = invert(S_w) @ step
        return reference.normalize_direction((1 - shrinkage) * plain + shrinkage * scale * step)

    for invert in (np.linalg.pinv, np.linalg.inv):
        for scale in (1, 1 / mean_eigenvalue, mean_eigenvalue):
            yield partial(blended, invert, scale)


@mistake(fit="epsilon", at=r"\de-\d|\beps|eye\(|identity\(")
def ridge_added(reference, X, y, shrinkage=0.0, balanced=False, epsilon=1e-12):
    """You add a small fixed number to the diagonal of S_w. When the features are in small units it
    is not small at all, and it turns w. The given shrinkage is all that is needed."""
    S_w = shrunk_scatter(reference, X, y, shrinkage, balanced)
    looks_singular = np.linalg.det(S_w) < 1e-10
    for ridge in (epsilon, 1e-6 * looks_singular, 1e-8 * looks_singular):
        yield solved(reference, S_w + ridge * np.eye(len(S_w)), gap(X, y))


@mistake(at=r"@|dot\(")
def svd_factor_not_transposed(reference, X, y, shrinkage=0.0, balanced=False):
    """You invert S_w through its SVD, and take the third factor for V. `np.linalg.svd` returns Vᵀ,
    so the inverse needs its transpose. `np.linalg.solve` needs no factors at all."""
    U, values, Vt = np.linalg.svd(shrunk_scatter(reference, X, y, shrinkage, balanced))
    return reference.normalize_direction(Vt @ (U.T @ gap(X, y) / values))


@mistake(at=r"eigh\(")
def eigh_on_product(reference, X, y, shrinkage=0.0, balanced=False):
    """Your w is what `eigh` gives for S_w⁻¹S_b. That matrix is not symmetric, and `eigh` reads only
    one triangle of it. With two classes you need no eigenvectors: solve S_w w = μ_1 − μ_0."""
    S_w = shrunk_scatter(reference, X, y, shrinkage, balanced)
    product = np.linalg.solve(S_w, reference.between_scatter(X, y))
    return reference.normalize_direction(np.linalg.eigh(product)[1][:, -1])


@mistake(at=r"eigh?\(|svd\(")
def principal_component(reference, X, y, shrinkage=0.0, balanced=False):
    """Your w is a direction of greatest spread, as in PCA, and takes no account of where the two
    means are. Solve S_w w = μ_1 − μ_0."""
    for matrix in (reference.within_scatter(X, y, balanced), scatter(X)):
        yield reference.normalize_direction(np.linalg.eigh(matrix)[1][:, -1])


@mistake(at=r"eigh?\(|svd\(|argmin")
def narrowest_axis(reference, X, y, shrinkage=0.0, balanced=False):
    """Your w is the direction in which the classes are narrowest, but their means may not differ
    along it. Fisher weighs the gap against the spread: solve S_w w = μ_1 − μ_0."""
    S_w = shrunk_scatter(reference, X, y, shrinkage, balanced)
    return reference.normalize_direction(np.linalg.eigh(S_w)[1][:, 0])


@mistake(at=r"\bsum\(|(mean|mu|m[01]).* \+ ")
def wrong_right_hand_side(reference, X, y, shrinkage=0.0, balanced=False):
    """Your matrix is right, but you do not solve for the difference of the class means. Each mean
    averages its own class's rows (`axis=0`), and one is subtracted from the other."""
    S_w = shrunk_scatter(reference, X, y, shrinkage, balanced)
    yield solved(reference, S_w, sum(means(X, y)))
    yield solved(reference, S_w, X[y == 1].sum(axis=0) - X[y == 0].sum(axis=0))


@mistake(at=r"solve\(|inv\(")
def whitened_only(reference, X, y, shrinkage=0.0, balanced=False):
    """You solve with a square root of S_w, which gives the gap in whitened coordinates. A direction
    there has to be carried back, and the two steps together are S_w⁻¹."""
    root = np.linalg.cholesky(shrunk_scatter(reference, X, y, shrinkage, balanced))
    return solved(reference, root, gap(X, y))
