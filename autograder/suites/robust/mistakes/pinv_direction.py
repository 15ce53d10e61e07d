import numpy as np

from gdakit.suite import Credit, mistake


def _spectrum(S, rtol):
    """Eigenvalues, axes as columns, and the right weight for each axis."""
    eigenvalues, axes = np.linalg.eigh(S)
    kept = eigenvalues > rtol * eigenvalues[-1]
    return eigenvalues, axes, kept / np.where(kept, eigenvalues, 1)


@mistake(at=(r"[<>]=? rtol\b(?! \*)", r"rtol"))
def absolute_cut_off(reference, S, delta, rtol=1e-10):
    """You compare the eigenvalues with `rtol` itself, so what you keep depends on the units. The
    cut-off is `rtol` times the largest eigenvalue."""
    eigenvalues, axes = np.linalg.eigh(S)
    kept = eigenvalues > rtol
    return axes[:, kept] @ (delta @ axes[:, kept] / eigenvalues[kept])


@mistake(at=(r"pinv\(|lstsq\(", r"rtol"))
def default_cut_off(reference, S, delta, rtol=1e-10):
    """You keep eigenvalues far below the cut-off and divide by them. `pinv` and `lstsq` cut only
    near machine precision unless you pass them `rtol`. If you cut by hand, scale `rtol` by the
    largest eigenvalue, which `eigh` puts last."""
    return np.linalg.pinv(S) @ delta


@mistake(at=r"1e-10")
def rtol_ignored(reference, S, delta, rtol=1e-10):
    """Your cut-off is always 1e-10 of the largest eigenvalue, whatever `rtol` is passed."""
    return reference.pinv_direction(S, delta)


@mistake(at=r"rtol \*|\* rtol")
def cut_off_scaled_twice(reference, S, delta, rtol=1e-10):
    """Your cut-off has the largest eigenvalue in it twice. The `rcond` of `pinv` and `lstsq` is
    already relative, so it takes plain `rtol`."""
    return np.linalg.pinv(S, rtol * np.linalg.eigvalsh(S)[-1]) @ delta


@mistake(at=r"solve\(|\binv\(")
def ordinary_inverse(reference, S, delta, rtol=1e-10):
    """You use the ordinary inverse, which divides by every eigenvalue and fails on an exact 0. The
    pseudo-inverse leaves out the axes at or below the cut-off."""
    return np.linalg.solve(S, delta)


@mistake(at=(r"maximum\(|clip\(", r"where\(|\] = |max\(.*,"))
def eigenvalues_floored(reference, S, delta, rtol=1e-10):
    """You raise the small eigenvalues to the cut-off and then divide by them, which gives their
    axes the largest weight of all. They should get weight 0."""
    eigenvalues, axes = np.linalg.eigh(S)
    return axes @ (delta @ axes / np.maximum(eigenvalues, rtol * eigenvalues[-1]))


@mistake(at=r"where\(|\] = 0| / ")
def eigenvalues_zeroed(reference, S, delta, rtol=1e-10):
    """Your result is not finite once an axis is cut, as if you set its eigenvalue to 0 and then
    divided by it. It is the weight 1/λᵢ that becomes 0."""
    eigenvalues, axes, weights = _spectrum(S, rtol)
    return axes @ (delta @ axes / (eigenvalues * (weights > 0)))


@mistake(at=r"diag(onal)?\(S\)|S\.diagonal")
def diagonal_for_eigenvalues(reference, S, delta, rtol=1e-10):
    """You divide each entry of δ by its feature's variance. The cut-off and the division belong to
    the eigenvalues of `S`, along its own axes, which are tilted when features are correlated."""
    return reference.pinv_direction(np.diag(np.diag(S)), delta, rtol)


@mistake(at=(r"ones\w*\(|where\(.*\b1(\.0)?[,)]|\] = 1(\.0)?$", r"/="))
def cut_axes_weight_one(reference, S, delta, rtol=1e-10):
    """The part of δ along the cut axes passes into your result unchanged, as if their eigenvalues
    were 1. They should get weight 0."""
    _, axes, weights = _spectrum(S, rtol)
    return axes @ (np.where(weights > 0, weights, 1) * (delta @ axes))


@mistake(at=r"add_ridge\(|eye\(|identity\(")
def ridge_instead(reference, S, delta, rtol=1e-10):
    """You add a small ridge and solve. That gives the directions with no variance a huge weight,
    where the pseudo-inverse gives them none."""
    yield np.linalg.solve(reference.add_ridge(S, rtol), delta)
    yield np.linalg.solve(reference.add_ridge(S, rtol * np.linalg.eigvalsh(S)[-1]), delta)


@mistake(at=(r"zip\(|\]\.T\b|(vec\w*|\b[UVQ])\[\w", r"\.T\b"))
def eigenvectors_as_rows(reference, S, delta, rtol=1e-10):
    """You use the rows of the eigenvector matrix as axes. `eigh` returns each eigenvector as a
    column."""
    _, axes, weights = _spectrum(S, rtol)
    return axes.T @ (weights * (axes @ delta))


@mistake(at=r"^return (?!np\.zeros)")
def left_in_eigenbasis(reference, S, delta, rtol=1e-10):
    """You return the coefficients (uᵢ·δ)/λᵢ themselves. Each must still multiply its axis uᵢ, to
    bring the result back to the original features."""
    _, axes, weights = _spectrum(S, rtol)
    yield (weights * (delta @ axes))
    yield (weights * (delta @ axes))[weights > 0]


@mistake(at=r"^(?!.*rtol).* \*=? ")
def multiplied_by_eigenvalues(reference, S, delta, rtol=1e-10):
    """You multiply by the kept eigenvalues, which gives about S δ. An inverse divides by them."""
    eigenvalues, axes, weights = _spectrum(S, rtol)
    return axes @ (eigenvalues * (weights > 0) * (delta @ axes))


@mistake(at=r"sqrt\(|\*\* \(?-?0\.5")
def divided_by_square_roots(reference, S, delta, rtol=1e-10):
    """You divide by the square roots of the eigenvalues, which whitens δ. The pseudo-inverse
    divides by the eigenvalues themselves."""
    _, axes, weights = _spectrum(S, rtol)
    return axes @ (np.sqrt(weights) * (delta @ axes))


@mistake(credit=Credit.CONVENTION, at=r"norm\(|normalize_direction\(")
def unit_length(reference, S, delta, rtol=1e-10):
    """Your direction has been scaled to length 1. Here the length matters, because w stands in for
    GDA's θ: return S⁺δ as it is."""
    w = reference.pinv_direction(S, delta, rtol)
    return w / (np.linalg.norm(w) or 1)


@mistake(at=r"^return")
def projected_only(reference, S, delta, rtol=1e-10):
    """You only remove the part of δ along the cut axes. What is left along each kept axis still has
    to be divided by that axis's eigenvalue."""
    _, axes, weights = _spectrum(S, rtol)
    return axes @ ((weights > 0) * (delta @ axes))
