import numpy as np

from gdakit.suite import Credit, mistake

from .parts import unit


def top(matrix):
    """The eigenvector of the largest eigenvalue of a matrix that need not be symmetric."""
    values, vectors = np.linalg.eig(matrix)
    return vectors[:, np.argmax(values.real)].real


def whitened(S_b, S_w):
    """The Cholesky factor L of S_w, and the eigenvectors of L⁻¹ S_b L⁻ᵀ as `eigh` orders them."""
    L = np.linalg.cholesky(S_w)
    inverse = np.linalg.inv(L)
    return L, np.linalg.eigh(inverse @ S_b @ inverse.T)[1]


def inverse_root(S_w):
    values, vectors = np.linalg.eigh(S_w)
    return vectors / np.sqrt(values) @ vectors.T


@mistake(at=r"eigh\(")
def eigh_on_product(reference, S_b, S_w):
    """Your w is what `eigh` gives for S_w⁻¹S_b. That product is not symmetric: `eigh` reads one
    triangle of it and solves a different problem. Whiten with a Cholesky factor first."""
    vectors = np.linalg.eigh(np.linalg.solve(S_w, S_b))[1]
    for column in (-1, 0):
        yield reference.normalize_direction(vectors[:, column])


@mistake(at=r"\+ \w+\.T|\.T \+ |svd\(")
def product_treated_as_symmetric(reference, S_b, S_w):
    """You symmetrise S_w⁻¹S_b, or take its singular vectors. It is not symmetric, so either step
    changes its eigenvectors. Whitening gives a symmetric matrix without changing the problem."""
    product = np.linalg.solve(S_w, S_b)
    yield reference.normalize_direction(top(product + product.T))
    yield reference.normalize_direction(np.linalg.svd(product)[0][:, 0])


@mistake(at=(r"\[(-1|[a-z][^,]*)\]", r"\[0\]|zip\("))
def row_for_column(reference, S_b, S_w):
    """You take a row of the matrix of eigenvectors. NumPy puts one eigenvector in each column, so
    the index of the eigenvalue goes second."""
    values, vectors = np.linalg.eig(np.linalg.solve(S_w, S_b))
    yield reference.normalize_direction(vectors[np.argmax(values.real)].real)
    yield reference.normalize_direction(vectors[:, np.argsort(-values.real)][0].real)
    L, vectors = whitened(S_b, S_w)
    yield reference.normalize_direction(np.linalg.solve(L.T, vectors[-1]))


@mistake(at=r"argmin|argsort|\[(:, )?0\]")
def smallest_eigenvalue(reference, S_b, S_w):
    """You return the direction of the smallest λ, which is the worst one. `eigh` and `argsort` both
    put the smallest first."""
    L, vectors = whitened(S_b, S_w)
    return reference.normalize_direction(np.linalg.solve(L.T, vectors[:, 0]))


@mistake(at=(r"\[:, (0|-1)\]|\.T\[(0|-1)\]", r"= (0|-1)$|eig\("))
def eig_assumed_sorted(reference, S_b, S_w):
    """You take the eigenvector in a fixed position. `np.linalg.eig` returns them in no particular
    order, so look up where the largest eigenvalue is."""
    yield reference.normalize_direction(np.linalg.eig(np.linalg.solve(S_w, S_b))[1][:, 0].real)
    yield reference.normalize_direction(np.linalg.eig(np.linalg.solve(S_w, S_b))[1][:, -1].real)


@mistake(at=r"^return|^w =|\[:, -1\]")
def not_carried_back(reference, S_b, S_w):
    """You return the eigenvector v of the whitened matrix. It is the best direction for the
    whitened data, and still has to be carried back to the original coordinates."""
    yield reference.normalize_direction(whitened(S_b, S_w)[1][:, -1])
    root = inverse_root(S_w)
    yield reference.normalize_direction(top(root @ S_b @ root))


@mistake(at=(r"^(w =|return).*(@|solve\(|dot\()", r"^(?!.*S_[bw]).*(@|solve\(|dot\()"))
def carried_back_wrongly(reference, S_b, S_w):
    """Your whitened eigenvector v is right, but the way back is not. With S_w = L Lᵀ, w is the
    solution of Lᵀw = v: it takes both the transpose and the inverse."""
    L, vectors = whitened(S_b, S_w)
    yield reference.normalize_direction(np.linalg.solve(L, vectors[:, -1]))
    yield reference.normalize_direction(L.T @ vectors[:, -1])


@mistake(at=(r"S_b @ .*inv\(S_w|dot\(S_b, .*inv", r"@|dot\("))
def gap_not_direction(reference, S_b, S_w):
    """Your result is S_w w, not w. Either the product is in the wrong order (S_b S_w⁻¹ for
    S_w⁻¹S_b), or the whitened eigenvector is multiplied by L where Lᵀw = v should be solved."""
    return reference.normalize_direction(top(S_b @ np.linalg.inv(S_w)))


@mistake(at=(r"@ S_b @|cholesky\(.*\.T", r"S_b|@|dot\("))
def whitening_transposed(reference, S_b, S_w):
    """The transposes in your whitening are in the wrong places. `np.linalg.cholesky` returns the
    lower factor L, with S_w = L Lᵀ, and the whitened matrix is L⁻¹ S_b L⁻ᵀ."""
    inverse = np.linalg.inv(np.linalg.cholesky(S_w))
    yield reference.normalize_direction(inverse.T @ top(inverse.T @ S_b @ inverse))
    yield reference.normalize_direction(inverse @ top(inverse.T @ S_b @ inverse))
    vectors = np.linalg.eigh(inverse @ S_b @ inverse)[1]
    yield reference.normalize_direction(inverse.T @ vectors[:, -1])


@mistake(at=r"solve\(.*S_b|solve\(\w+(\.T)?, \w+\)|@ S_b")
def whitened_on_one_side(reference, S_b, S_w):
    """You whiten S_b from the left only: `solve` always works on that side. The whitened matrix is
    L⁻¹ S_b L⁻ᵀ, with a factor on each side, which is also what makes it symmetric."""
    L = np.linalg.cholesky(S_w)
    once = np.linalg.solve(L, S_b)
    for matrix in (once, np.linalg.solve(L, once), np.linalg.solve(L.T, once)):
        yield reference.normalize_direction(np.linalg.solve(L.T, np.linalg.eigh(matrix)[1][:, -1]))


@mistake(at=r"(eigh?|svd)\(")
def within_scatter_ignored(reference, S_b, S_w):
    """You return the top eigenvector of S_b alone, so S_w plays no part. Note that NumPy's `eigh`,
    unlike SciPy's, takes only one matrix."""
    return reference.normalize_direction(top(S_b))


@mistake(at=r"S_b - ")
def difference_for_ratio(reference, S_b, S_w):
    """You return the top eigenvector of S_b − S_w. That maximises the gap minus the spread, which
    peaks in another direction than their ratio does. Solve S_b w = λ S_w w."""
    return reference.normalize_direction(top(S_b - S_w))


@mistake(at=r"inv\(S_w|solve\(S_w| / |\*\* \(?-1")
def whitened_without_a_root(reference, S_b, S_w):
    """You put the whole of S_w⁻¹ on each side of S_b, which divides by the spread twice. Each side
    takes a square root of it, such as the inverse of a Cholesky factor."""
    inverse = np.linalg.inv(S_w)
    return reference.normalize_direction(inverse @ top(inverse @ S_b @ inverse))


@mistake(at=r"S_b|solve\(S_w")
def rank_one_assumed(reference, S_b, S_w):
    """You solve S_w w = δ for one vector δ taken from S_b. That shortcut is right only when S_b has
    rank 1. For a higher rank, solve the eigenproblem."""
    for delta in (top(S_b), S_b[:, 0], S_b[:, np.argmax(np.diag(S_b))]):
        yield reference.normalize_direction(np.linalg.solve(S_w, delta))


@mistake(credit=Credit.CONVENTION, at=r"^return|normalize_direction")
def length_or_sign_not_fixed(reference, S_b, S_w):
    """Your w lies on the right line, but its sign or its length is whatever the eigenvalue routine
    left. Pass it through `normalize_direction` as the very last step."""
    yield top(np.linalg.solve(S_w, S_b))
    L, vectors = whitened(S_b, S_w)
    for scaled in (np.asarray, unit):
        yield scaled(np.linalg.solve(L.T, vectors[:, -1]))
    yield np.linalg.solve(L.T, reference.normalize_direction(vectors[:, -1]))


@mistake(at=r"eig\(|\[:, ")
def complex_result(reference, S_b, S_w):
    """Your result is sometimes complex. On a matrix that is not symmetric, rounding can give `eig`
    tiny imaginary parts, and then all its output has a complex dtype. Keep the real part, or whiten
    and use `eigh`."""
    values = np.linalg.eigvals(np.linalg.solve(S_w, S_b))
    return reference.leading_direction(S_b, S_w).astype(complex if values.imag.any() else float)


@mistake(credit=Credit.CONVENTION, at=r"^if .*\[0\]|sign\(|\[0\] [<>]")
def sign_from_first_entry(reference, S_b, S_w):
    """Your sign is right unless w[0] is 0. The first entry above 1e-9 in magnitude decides, as in
    exercise 4: call `normalize_direction`."""
    w = reference.leading_direction(S_b, S_w)
    return w if w[0] > 1e-9 else -w
