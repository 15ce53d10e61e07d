import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import pooled, scatter


def scatters(X, weights, centres):
    """For each class, the sum of the rows' outer products about its centre, weighted."""
    offsets = X - centres[:, None, :]
    return np.einsum("mk,kmi,kmj->kij", weights, offsets, offsets)


def totals(R):
    return R.sum(axis=0)[:, None, None]


def with_divisors(X, R, counts):
    means = R.T @ X / counts[:, None]
    return counts / len(X), means, scatters(X, R, means) / counts[:, None, None]


def with_covs(reference, X, R, change):
    """The right priors and means, and `change(means, covs)` for the covariances."""
    priors, means, covs = reference.m_step(X, R)
    return priors, means, change(means, covs)


@mistake(at=r"/ (K\b|R\.shape\[1\]|len\((?![XR]\)))")
def priors_divided_by_classes(reference, X, R):
    """Your priors are N_k divided by K. Divide by the number of rows, so that they sum to 1."""
    return R.sum(axis=0) / R.shape[1], *reference.m_step(X, R)[1:]


@mistake(at=r"X\b.*(\.mean\(|/ (m\b|len\(|X\.s))|mean\(.*X")
def means_divided_by_all_rows(reference, X, R):
    """Each weighted sum of rows is divided by m, which pulls the means towards 0. A weighted mean
    divides by the sum of its weights, N_k."""
    means = R.T @ X / len(X)
    yield R.mean(axis=0), means, scatters(X, R, means) / totals(R)
    yield R.mean(axis=0), means, scatters(X, R, means) / len(X)


@mistake(at=r"(@ X|dot\(.*X\)|, X\)).* / ")
def weights_along_features(reference, X, R):
    """Column j of the weighted sums is divided by N_j: a (K,) array broadcasts along the last axis.
    Each class's row needs its own N_k."""
    means = R.T @ X / R.sum(axis=0)
    return R.mean(axis=0), means, scatters(X, R, means) / totals(R)


@mistake(at=(r"(@|einsum).* / ([mn]\b|len\(|X\.s)", r"/=? ([mn]\b|len\(|X\.s)"))
def covariances_divided_by_all_rows(reference, X, R):
    """Each Σ_k is divided by m. A class's covariance divides by its own total weight, N_k."""
    return with_covs(reference, X, R, lambda _, covs: covs * totals(R) / len(X))


@mistake(at=r"\.T\b.* @ (?!X\b)|outer\(|einsum\(")
def covariances_not_divided(reference, X, R):
    """Each Σ_k is a weighted scatter matrix. It still has to be divided by N_k."""
    return with_covs(reference, X, R, lambda _, covs: covs * totals(R))


@mistake(credit=Credit.CONVENTION, at=(r"\bcov\(", r"- 1\b"))
def unbiased_divisor(reference, X, R):
    """Your covariances carry a correction for bias, such as N_k − 1 or the one that `np.cov` makes
    by default. The M step maximises a likelihood, so it divides by N_k."""
    yield with_covs(reference, X, R, lambda _, covs: covs * totals(R) / (totals(R) - 1))
    yield with_covs(reference, X, R, lambda _, covs: covs / (1 - totals(R**2) / totals(R) ** 2))


@mistake(at=(r"\*\* 2", r"\* \(X - |\(X - .*\) \*|\b(\w+)\.T @ \1\b"))
def weights_squared(reference, X, R):
    """The responsibilities are squared in your covariances, as when both factors of the product are
    weighted. Weight just one of them."""
    return with_covs(reference, X, R, lambda means, _: scatters(X, R**2, means) / totals(R))


@mistake(at=r"\b(\w+)\.T @ \1\b|outer\(|\bcov\(")
def covariances_unweighted(reference, X, R):
    """Every row counts in full in every Σ_k. Weight row i's outer product by its responsibility, as
    you do for the means."""
    yield with_covs(reference, X, R, lambda means, _: scatters(X, R**0, means) / totals(R))
    yield with_covs(reference, X, R, lambda means, _: scatters(X, R**0, means) / len(X))


@mistake(at=(r"\* X - |X \* .* -", r"\S - "))
def weighted_before_centring(reference, X, R):
    """The rows are multiplied by their responsibilities before the mean is subtracted, which moves
    them towards the origin. Centre first; the weight belongs to the outer product."""
    priors, means, _ = reference.m_step(X, R)
    covs = [scatter(X * weights[:, None], mean) for weights, mean in zip(R.T, means, strict=True)]
    return priors, means, np.array(covs) / totals(R)


@mistake(at=r"X\.T|outer\(|X, X\)")
def not_centred(reference, X, R):
    """Your covariances are weighted second moments about the origin. Subtract each class's new mean
    from the rows first."""
    return with_covs(reference, X, R, lambda means, _: scatters(X, R, 0 * means) / totals(R))


@mistake(at=r"X\.mean\(|mean\(X[,)]")
def centred_on_overall_mean(reference, X, R):
    """Your covariances are measured from the mean of all the rows. Class k's is measured from its
    own new mean, μ_k."""
    centres = np.tile(X.mean(axis=0), (R.shape[1], 1))
    return with_covs(reference, X, R, lambda *_: scatters(X, R, centres) / totals(R))


@mistake(at=r"tile\(|repeat\(|broadcast_to\(|\] \* (K|len)")
def covariances_pooled(reference, X, R):
    """Every class gets the same, pooled covariance. Here each keeps its own."""
    return with_covs(reference, X, R, lambda _, covs: pooled(R.mean(axis=0), covs).copy())


@mistake(at=r"argmax\(")
def hard_assignment(reference, X, R):
    """Each row is given wholly to its likeliest class, as in k-means. The M step counts it in every
    class, in proportion to its responsibility."""
    return reference.m_step(X, np.eye(R.shape[1])[R.argmax(axis=1)])


@mistake(at=r"argmax\(")
def priors_from_winners(reference, X, R):
    """Your priors count the rows that each class wins. A row is shared out among the classes, so
    N_k is the sum of column k of R."""
    wins = np.bincount(R.argmax(axis=1), minlength=R.shape[1])
    return wins / len(X), *reference.m_step(X, R)[1:]


@mistake(fit="epsilon", at=r"\de-\d|finfo")
def epsilon_in_weights(reference, X, R, epsilon=1e-10):
    """A small constant is added to each N_k, which shrinks a light class's mean and covariance.
    Every N_k is positive here, so none is needed."""
    return with_divisors(X, R, R.sum(axis=0) + epsilon)


@mistake(at=(r"(- |-= )np\.outer\(", r"\S - |-="))
def one_pass_formula(reference, X, R):
    """Your result is right until the features sit far from 0. That happens when a covariance is
    found as a mean of products minus a product of means: two huge numbers cancel. Centre first."""
    priors, means, _ = reference.m_step(X, R)
    moments = scatters(X, R, 0 * means) / totals(R)
    return priors, means, moments - means[:, :, None] * means[:, None, :]
