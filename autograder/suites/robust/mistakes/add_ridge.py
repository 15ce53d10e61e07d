import numpy as np

from gdakit.suite import mistake


def _ridge(reference, S, lam):
    """λI, or the reference's error for a negative λ."""
    return reference.add_ridge(np.zeros(S.shape), lam)


@mistake(at=(r"ones\w*\(|full\w*\(S(\.shape)?,", r"\+.*\blam\b|\blam\b.* \+"))
def added_everywhere(reference, S, lam):
    """You add λ to every entry. That raises the covariances as much as the variances, and can leave
    the matrix singular: λI touches only the diagonal."""
    return S + _ridge(reference, S, lam)[0, 0]


@mistake(at=r"\*.*\blam\b|\blam\b.*\*")
def diagonal_scaled(reference, S, lam):
    """You add λ times each variance, so a variance of 0 stays 0. A ridge adds λ itself. (`*`
    between `S` and an identity matrix keeps the diagonal of `S`.)"""
    return S + _ridge(reference, S, lam) * S


@mistake(at=r"1(\.0)? - lam")
def blended_with_identity(reference, S, lam):
    """You return (1 − λ) S + λI. A ridge does not scale `S` down; it only adds to the diagonal."""
    return (1 - lam) * S + _ridge(reference, S, lam)


@mistake(at=r"trace\(|mean\(|shrink\(")
def scaled_by_trace(reference, S, lam):
    """You multiply λ by the average variance tr S / d, as in shrinkage. A ridge adds plain λ."""
    yield S + _ridge(reference, S, lam) * np.trace(S) / len(S)
    yield (1 - lam) * S + _ridge(reference, S, lam) * np.trace(S) / len(S)


@mistake(at=r"fill_diagonal|\] = .*lam|where\(")
def diagonal_replaced(reference, S, lam):
    """You overwrite the diagonal with λ. Each variance should keep its value and gain λ."""
    return S - np.diag(np.diag(S)) + _ridge(reference, S, lam)


@mistake(at=r"max(imum)?\(|clip\(|where\(")
def eigenvalues_floored(reference, S, lam):
    """You raise only the eigenvalues below λ, and only as far as λ. A ridge adds λ to every one of
    them, which is the same as adding it to the diagonal."""
    eigenvalues, axes = np.linalg.eigh(S)
    return axes @ np.maximum(np.diag(eigenvalues), _ridge(reference, S, lam)) @ axes.T


@mistake(at=r"^(if|assert) .*lam")
def zero_refused(reference, S, lam):
    """You refuse λ = 0. It is allowed, and gives `S` unchanged; only a negative λ is an error."""
    return reference.add_ridge(S, lam or -1)


@mistake(at=r"^(if|assert) .*\b1\b")
def limited_to_one(reference, S, lam):
    """You refuse a λ above 1. That limit belongs to shrinkage's α; a ridge is a variance, and may
    have any size."""
    return reference.add_ridge(S, lam if lam <= 1 else -1)
