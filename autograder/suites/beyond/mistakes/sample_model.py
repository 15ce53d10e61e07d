import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import pooled, uniform


def picked(u, priors):
    return np.searchsorted(np.cumsum(priors)[:-1], u, side="right")


def shaped(y, noise, means, factors):
    """(X, y), with `factors[k]` in the place of class k's Cholesky factor."""
    return means[y] + np.einsum("mij,mj->mi", factors[y], noise), y


@mistake(at=r"\bcovs\b(?!\.shape)")
def covariance_as_factor(reference, u, noise, priors, means, covs):
    """The noise is multiplied by Σ itself, so your samples have covariance Σ². You need a square
    root of Σ, its Cholesky factor."""
    return shaped(picked(u, priors), noise, means, covs)


@mistake(at=(r"noise.* @ |dot\(noise|\.T @|einsum\(", r"@|dot\("))
def factor_transposed(reference, u, noise, priors, means, covs):
    """The noise is multiplied by Lᵀ, so your samples have covariance LᵀL, which is not Σ. For noise
    held in rows, Lε becomes the row times Lᵀ."""
    return shaped(picked(u, priors), noise, means, np.linalg.cholesky(covs).transpose(0, 2, 1))


@mistake(at=r"sqrt\(|\*\* 0\.5")
def entrywise_square_root(reference, u, noise, priors, means, covs):
    """You take the square root of each entry of Σ. That is not a matrix L with LLᵀ = Σ, and it
    gives NaN for a negative covariance."""
    return shaped(picked(u, priors), noise, means, np.sqrt(covs))


@mistake(at=(r"diag(onal)?\(|\[(\w+), \2\]", r"\* noise|noise\S* \*"))
def correlations_ignored(reference, u, noise, priors, means, covs):
    """Each feature is scaled by itself, so your features are independent. The entries of L below
    the diagonal are what makes them vary together."""
    yield shaped(picked(u, priors), noise, means, np.sqrt(covs * np.eye(means.shape[1])))
    diagonals = np.linalg.cholesky(covs) * np.eye(means.shape[1])
    yield shaped(picked(u, priors), noise, means, diagonals)


@mistake(credit=Credit.CONVENTION, at=r"eigh?\(|svd\(|sqrtm\(")
def another_square_root(reference, u, noise, priors, means, covs):
    """Your samples have the right distribution, but come from another square root of Σ. So that
    there is one right answer, the exercise asks for the lower Cholesky factor."""
    variances, basis = np.linalg.eigh(covs)
    roots = basis * np.sqrt(variances)[:, None, :]
    yield shaped(picked(u, priors), noise, means, roots)
    yield shaped(picked(u, priors), noise, means, roots @ basis.transpose(0, 2, 1))


@mistake(at=r"inv\(|solve\(")
def factor_inverted(reference, u, noise, priors, means, covs):
    """You apply L⁻¹, which whitens. Sampling goes the other way, from round noise to the class's
    ellipse, by multiplying by L."""
    return shaped(picked(u, priors), noise, means, np.linalg.inv(np.linalg.cholesky(covs)))


@mistake(at=(r"\(means\[.*\] \+ noise|, means\[.*\] \+ |noise\S* \+ means", r"means\["))
def mean_added_first(reference, u, noise, priors, means, covs):
    """L multiplies the mean as well as the noise, which moves the class to Lμ. Shape the noise
    first, then add the mean."""
    y = picked(u, priors)
    return shaped(y, noise + means[y], 0 * means, np.linalg.cholesky(covs))


@mistake(at=r"covs\[0\]|covs\.mean|(mean|average|tensordot)\(.*covs")
def one_covariance_for_all(reference, u, noise, priors, means, covs):
    """Every row is shaped by the same covariance. Each needs the factor of its own class."""
    yield reference.sample_model(u, noise, priors, means, covs[[0] * len(covs)])
    yield reference.sample_model(u, noise, priors, means, pooled(priors, covs))


@mistake(at=r"\bu(\[\w+\])? \*|\* u\b|linspace\(")
def classes_equally_likely(reference, u, noise, priors, means, covs):
    """The interval from 0 to 1 is cut into K equal pieces. Piece k should have length π_k."""
    return reference.sample_model(u, noise, uniform(priors), means, covs)


@mistake(at=(r"[<>]=? priors|priors\S* [<>]|searchsorted\(priors", r"= priors(\[\w+\])?$"))
def priors_not_accumulated(reference, u, noise, priors, means, covs):
    """You compare u with the priors themselves. The pieces lie end to end, so compare it with their
    running totals."""
    for ends in (priors, np.append(priors[:-1], 1)):
        yield shaped((u[:, None] < ends).argmax(axis=1), noise, means, np.linalg.cholesky(covs))


@mistake(at=r"noise\[")
def noise_indexed_by_class(reference, u, noise, priors, means, covs):
    """All the rows of class k are made from `noise[k]`, so they are equal. Row i has its own
    noise."""
    return reference.sample_model(u, noise[picked(u, priors)], priors, means, covs)


@mistake(at=(r"^\S+ = [kcj]$", r"^if .*[<>]"))
def last_match_wins(reference, u, noise, priors, means, covs):
    """Every row lands in the last class, because u is always below the last running total. Stop at
    the first total that exceeds it."""
    return shaped(np.full(len(u), len(priors) - 1), noise, means, np.linalg.cholesky(covs))


@mistake(credit=Credit.FORM, at=r"vstack\(|concatenate\(|extend\(")
def rows_grouped_by_class(reference, u, noise, priors, means, covs):
    """The right rows come back sorted by class. Row i should be the one made from `u[i]` and
    `noise[i]`."""
    X, y = reference.sample_model(u, noise, priors, means, covs)
    order = np.argsort(y, kind="stable")
    yield X[order], y[order]
    yield X[order], y


@mistake(at=(r"argmax\(|searchsorted\(|digitize\(", r"^(if|while) .*[<>]"))
def last_total_trusted(reference, u, noise, priors, means, covs):
    """Rounding can leave the last running total just under 1, and a u above it then matches no
    class. It belongs to the last class."""
    y = (u[:, None] < np.cumsum(priors)).argmax(axis=1)
    return shaped(y, noise, means, np.linalg.cholesky(covs))
