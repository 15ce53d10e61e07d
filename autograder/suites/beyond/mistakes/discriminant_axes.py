import numpy as np

from gdakit.suite import Credit, mistake


def by_cholesky(between, within):
    """Every solution, largest λ first, with the solver's own signs."""
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    return whiten.T @ np.linalg.eigh(whiten @ between @ whiten.T)[1][:, ::-1]


def by_eig(between, within):
    values, vectors = np.linalg.eig(np.linalg.solve(within, between))
    return vectors[:, np.argsort(-values.real)].real


def scaled(axes, within):
    return axes / np.sqrt(np.sum(axes * (within @ axes), axis=0))


def unit(reference, axes):
    return np.column_stack([reference.normalize_direction(w) for w in axes.T])


def finished(reference, axes, within, n_axes):
    """The first columns of `axes`, with the right lengths and signs."""
    return scaled(unit(reference, axes[:, :n_axes]), within)


@mistake(credit=Credit.CONVENTION, at=(r"norm\(", r"normalize_direction\("))
def unit_length(reference, between, within, n_axes):
    """The directions are right, but each has length 1. Here an axis is scaled so that wᵀΣw = 1: one
    unit along it is one within-class standard deviation."""
    return unit(reference, reference.discriminant_axes(between, within, n_axes))


@mistake(credit=Credit.CONVENTION, at=(r"/.*within", r"/ |/="))
def square_root_missing(reference, between, within, n_axes):
    """The directions are right, but each unit vector was divided by wᵀΣw. That form grows with the
    square of the length, so divide by its square root."""
    axes = unit(reference, reference.discriminant_axes(between, within, n_axes))
    return axes / np.sum(axes * (within @ axes), axis=0)


@mistake(credit=Credit.CONVENTION, at=r"^return")
def raw_eigenvectors(reference, between, within, n_axes):
    """The directions are right, but they have length 1 and the eigensolver's own signs. Fix each
    sign as `normalize_direction` does, then scale the axis so that wᵀΣw = 1."""
    yield by_eig(between, within)[:, :n_axes]
    axes = by_cholesky(between, within)[:, :n_axes]
    yield axes / np.linalg.norm(axes, axis=0)


@mistake(at=r"sign\(")
def multiplied_by_sign_of_zero(reference, between, within, n_axes):
    """An axis that starts with 0 comes out as all zeros, as when it is multiplied by the sign of
    its first entry. The first entry that is not negligible should decide."""
    axes = reference.discriminant_axes(between, within, n_axes)
    return axes * np.sign(axes[0])


@mistake(at=(r"argsort\(|sorted\(", r":n_axes|range\(n_axes|vec\w*\[:, "))
def smallest_first(reference, between, within, n_axes):
    """Your first axis has the smallest λ of all. `eigh` and `argsort` put the values in ascending
    order, so the best axes are at the end."""
    yield finished(reference, by_cholesky(between, within)[:, ::-1], within, n_axes)
    yield finished(reference, by_eig(between, within)[:, ::-1], within, n_axes)


@mistake(credit=Credit.CONVENTION, at=r"-n_axes|- n_axes")
def ascending_order(reference, between, within, n_axes):
    """You have the right axes in reverse order. The one with the largest λ comes first."""
    return reference.discriminant_axes(between, within, n_axes)[:, ::-1]


@mistake(at=r":n_axes|range\(n_axes")
def not_sorted(reference, between, within, n_axes):
    """The axes come in the order in which `eig` found them, and it promises no order. Sort them by
    eigenvalue before you keep the first few."""
    vectors = np.linalg.eig(np.linalg.solve(within, between))[1].real
    return finished(reference, vectors, within, n_axes)


@mistake(at=r"eigh\(")
def eigh_on_asymmetric(reference, between, within, n_axes):
    """These are what `eigh` returns for Σ⁻¹B. That matrix is not symmetric, and `eigh` silently
    reads only one triangle of it. Whiten first, so that the problem is symmetric."""
    vectors = np.linalg.eigh(np.linalg.solve(within, between))[1][:, ::-1]
    yield finished(reference, vectors, within, n_axes)
    yield vectors[:, :n_axes]
    yield unit(reference, vectors[:, :n_axes])


@mistake(at=r"\+ \w+\.T\b|\.T \+ |svd\(")
def product_treated_as_symmetric(reference, between, within, n_axes):
    """You symmetrise Σ⁻¹B, or take its singular vectors. It is not symmetric, so either step
    changes its eigenvectors. Whitening gives a symmetric matrix without changing the problem."""
    product = np.linalg.solve(within, between)
    yield finished(reference, np.linalg.eigh(product + product.T)[1][:, ::-1], within, n_axes)
    yield finished(reference, np.linalg.svd(product)[0], within, n_axes)


@mistake(at=r"(vec\w*|\b[UV])\[(?!:,)|in (\w*vec\w*|[UV]):")
def rows_as_eigenvectors(reference, between, within, n_axes):
    """You take rows of the matrix that the eigensolver returns. The eigenvectors are its
    columns."""
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    rows = np.linalg.eigh(whiten @ between @ whiten.T)[1][::-1]
    yield finished(reference, whiten.T @ rows.T, within, n_axes)
    values, vectors = np.linalg.eig(np.linalg.inv(within) @ between)
    yield finished(reference, vectors[np.argsort(-values.real)].real.T, within, n_axes)


@mistake(at=r"(eigh?|svd)\(between")
def within_ignored(reference, between, within, n_axes):
    """These are the eigenvectors of B alone, the principal components of the class means. The best
    axes also avoid the directions in which each class is noisy, so Σ must shape them too."""
    return finished(reference, np.linalg.eigh(between)[1][:, ::-1], within, n_axes)


@mistake(at=(r"qr\(", r"-= .*(@|dot\()"))
def orthogonalised(reference, between, within, n_axes):
    """Your first axis is right, but you make the later ones perpendicular to it, so they no longer
    solve B w = λΣw. The axes are uncorrelated within the classes, which is not a right angle."""
    axes = np.linalg.qr(reference.discriminant_axes(between, within, n_axes))[0]
    return finished(reference, axes, within, n_axes)


@mistake
def not_mapped_back(reference, between, within, n_axes):
    """These are eigenvectors of the whitened problem. They still have to be mapped back to the
    original features."""
    axes = reference.discriminant_axes(between, within, n_axes)
    yield finished(reference, np.linalg.cholesky(within).T @ axes, within, n_axes)
    yield unit(reference, np.linalg.cholesky(within).T @ axes)


@mistake(at=r"(solve\(\w+,|inv\(\w+\) @|inv @) (?!.*(between|\.T\b))")
def mapped_back_untransposed(reference, between, within, n_axes):
    """The whitened eigenvectors are mapped back with L⁻¹, where Σ = LLᵀ. The substitution was v =
    Lᵀw, so the way back is the inverse of Lᵀ."""
    factor = np.linalg.cholesky(within)
    axes = np.linalg.solve(factor, factor.T @ reference.discriminant_axes(between, within, n_axes))
    yield finished(reference, axes, within, n_axes)
    yield unit(reference, axes) * np.linalg.norm(axes, axis=0)


@mistake(at=(r"between @ .*inv\(within|within, between\)\.T", r"= (L|chol\w*) @"))
def product_reversed(reference, between, within, n_axes):
    """Your columns lie along Σw instead of w, as the eigenvectors of BΣ⁻¹ do. B w = λΣw calls for
    Σ⁻¹B, and the order of the factors matters."""
    axes = reference.discriminant_axes(between, within, n_axes)
    return finished(reference, within @ axes, within, n_axes)
