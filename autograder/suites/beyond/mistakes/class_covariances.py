import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import by_class, pooled, scatter


def scatters(X, y):
    return np.array([scatter(rows, rows.mean(axis=0)) for rows in by_class(X, y)])


def sizes(y):
    return np.bincount(y)[:, None, None]


def second_moments(X, y):
    return np.array([scatter(rows, 0) for rows in by_class(X, y)]) / sizes(y)


@mistake(credit=Credit.CONVENTION, at=(r"\bcov\(", r"- 1\b"))
def unbiased_divisor(reference, X, y):
    """Each Σ_k is m_k/(m_k − 1) times too large. That is the unbiased estimate, which `np.cov`
    gives by default; the maximum-likelihood estimate divides by m_k."""
    yield scatters(X, y) / (sizes(y) - 1)
    yield scatters(X, y) / np.maximum(sizes(y) - 1, 1)


@mistake(at=(r"/ (len\([Xy]\)|[Xy]\.s)", r"/|len\((mask|.*==)"))
def divided_by_all_rows(reference, X, y):
    """Each class's scatter is divided by m, the number of all rows. That suits the shared Σ, but a
    class's own covariance divides by its own size, m_k."""
    return scatters(X, y) / len(y)


@mistake(at=(r"append\(|\[\w+\] = |^return.* for", r"@|einsum\("))
def scatter_not_covariance(reference, X, y):
    """These are scatter matrices, the sums of the outer products. Divide each by its class's number
    of rows."""
    return scatters(X, y)


@mistake(at=r"X\.mean\(|mean\(X[,)]")
def centred_on_overall_mean(reference, X, y):
    """The deviations are measured from the mean of all the rows, so the distance between classes is
    counted as spread. Centre each class on its own mean."""
    return np.array([scatter(rows, X.mean(axis=0)) for rows in by_class(X, y)]) / sizes(y)


@mistake(at=r"\.T\b|outer\(|einsum\(")
def not_centred(reference, X, y):
    """You average x xᵀ without subtracting the class mean, which gives second moments about the
    origin. A covariance is made of deviations from the mean."""
    return second_moments(X, y)


@mistake(at=r"\bX - | in X:|range\((len\(X\)|m)\)")
def all_rows_in_every_class(reference, X, y):
    """Each Σ_k sums over all the rows of X, measured from μ_k. Only class k's own rows belong in
    it."""
    yield np.array([scatter(X, mean) for mean in reference.class_centroids(X, y)]) / sizes(y)
    yield np.array([scatter(X, mean) for mean in reference.class_centroids(X, y)]) / len(y)


@mistake(at=r"shared_covariance\(|tile\(|repeat\(|\] \* ")
def shared_for_every_class(reference, X, y):
    """Every class gets the same, pooled matrix. Here each class keeps its own covariance."""
    return pooled(reference.class_priors(y), reference.class_covariances(X, y)).copy()


@mistake(at=r"zeros\(\((\S+), \1\)|= 0(\.0)?$")
def running_total(reference, X, y):
    """Each class's sum includes the classes before it. Start the sum from zero for every class."""
    return np.cumsum(scatters(X, y), axis=0) / sizes(y)


@mistake(at=r"corrcoef\(|std\(|sqrt\(|/ (sd|std|spread|scale)")
def correlations_returned(reference, X, y):
    """These are correlation matrices: each feature is divided by its standard deviation. A
    covariance keeps the features' units, with their variances on its diagonal."""
    covs = reference.class_covariances(X, y)
    spreads = np.sqrt(np.diagonal(covs, axis1=1, axis2=2))
    for divisors in (spreads, np.where(spreads > 0, spreads, 1)):
        yield covs / (divisors[:, :, None] * divisors[:, None, :])


@mistake(at=r"\de-\d|eye\(|identity\(")
def singular_ones_repaired(reference, X, y):
    """You add a small constant to the diagonal of a singular covariance. Nothing is inverted here,
    so return the maximum-likelihood estimate as it is."""
    covs, d = reference.class_covariances(X, y), X.shape[1]
    singular = np.linalg.matrix_rank(covs) < d
    for epsilon in (1e-6, 1e-4, 1e-3):
        yield covs + epsilon * singular[:, None, None] * np.eye(d)


@mistake(at=(r"(- |-= )np\.outer\(", r"\S - |-="))
def one_pass_formula(reference, X, y):
    """Your result is right until the features sit far from 0. That happens when a covariance is
    found as a mean of products minus a product of means: two huge numbers cancel. Centre first."""
    means = reference.class_centroids(X, y)
    return second_moments(X, y) - means[:, :, None] * means[:, None, :]


@mistake(at=r"X \*|\* X\b|where\(")
def other_rows_zeroed(reference, X, y):
    """Multiplying by a mask turns the other classes' rows into zeros, and those still count as
    data. Index with the mask to leave them out."""
    masked = (X * (y == k)[:, None] for k in range(y.max() + 1))
    return np.array([np.atleast_2d(np.cov(rows.T, bias=True)) for rows in masked])
