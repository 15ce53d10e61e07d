import numpy as np

from gdakit.suite import mistake

from ..pieces import RIDGES, by_class, diagonal_in_every_row, pooled, scatter


def scatters(X, y):
    return np.array([scatter(rows, rows.mean(axis=0)) for rows in by_class(X, y)])


def sizes(y):
    return np.bincount(y)[:, None, None]


def second_moments(X, y):
    return np.array([scatter(rows, 0) for rows in by_class(X, y)]) / sizes(y)


@mistake(credit=0.6)
def unbiased_divisor(reference, X, y):
    """Each Σ_k is m_k/(m_k − 1) times too large. That is the unbiased estimate, which `np.cov`
    gives by default; the maximum-likelihood estimate divides by m_k."""
    return scatters(X, y) / (sizes(y) - 1)


@unbiased_divisor.variant
def _(reference, X, y):
    return scatters(X, y) / np.maximum(sizes(y) - 1, 1)


@mistake
def divided_by_all_rows(reference, X, y):
    """Each class's scatter is divided by m, the number of all rows. That suits the shared Σ, but a
    class's own covariance divides by its own size, m_k."""
    return scatters(X, y) / len(y)


@mistake
def divided_by_features(reference, X, y):
    """Each class's scatter is divided by d, the number of columns. Divide by its number of rows."""
    return scatters(X, y) / X.shape[1]


@mistake
def scatter_not_covariance(reference, X, y):
    """These are scatter matrices, the sums of the outer products. Divide each by its class's number
    of rows."""
    return scatters(X, y)


@mistake
def centred_on_overall_mean(reference, X, y):
    """The deviations are measured from the mean of all the rows, so the distance between classes
    is counted as spread. Centre each class on its own mean."""
    return np.array([scatter(rows, X.mean(axis=0)) for rows in by_class(X, y)]) / sizes(y)


@mistake
def not_centred(reference, X, y):
    """You average x xᵀ without subtracting the class mean, which gives second moments about the
    origin. A covariance is made of deviations from the mean."""
    return second_moments(X, y)


@mistake
def all_rows_in_every_class(reference, X, y):
    """Each Σ_k sums over all the rows of X, measured from μ_k. Only class k's own rows belong in
    it."""
    return np.array([scatter(X, mean) for mean in reference.class_centroids(X, y)]) / sizes(y)


@all_rows_in_every_class.variant
def _(reference, X, y):
    return np.array([scatter(X, mean) for mean in reference.class_centroids(X, y)]) / len(y)


@mistake
def shared_for_every_class(reference, X, y):
    """Every class gets the same, pooled matrix. Here each class keeps its own covariance."""
    return pooled(reference.class_priors(y), reference.class_covariances(X, y)).copy()


@mistake
def variances_only(reference, X, y):
    """The diagonals are right, but the entries off them are 0, as in naive Bayes. A full covariance
    also records how the features vary together."""
    return reference.class_covariances(X, y) * np.eye(X.shape[1])


@mistake
def inner_product(reference, X, y):
    """All the entries of each Σ_k are equal, because each deviation gave one number, its inner
    product with itself. `.T` does nothing to a 1-D array; you need the outer product."""
    traces = np.trace(reference.class_covariances(X, y), axis1=1, axis2=2)
    return traces[:, None, None] * np.ones((X.shape[1], X.shape[1]))


@mistake
def entrywise_product(reference, X, y):
    """Every row of each Σ_k holds the variances, because each deviation was multiplied by itself
    entry by entry. `.T` does nothing to a 1-D array; you need the outer product."""
    return diagonal_in_every_row(reference.class_covariances(X, y))


@mistake
def centred_on_one_number(reference, X, y):
    """Each class is centred on one number, the mean over its rows and its features together. Each
    feature has a mean of its own."""
    return np.array([scatter(rows, rows.mean()) for rows in by_class(X, y)]) / sizes(y)


@mistake(credit=0.5)
def axes_lost_for_one_feature(reference, X, y):
    """With one feature each Σ_k comes back as a bare number, as `np.cov` returns it. It should stay
    a 1 × 1 matrix."""
    covs = reference.class_covariances(X, y)
    return covs.ravel() if X.shape[1] == 1 else covs


@mistake
def running_total(reference, X, y):
    """Each class's sum includes the classes before it. Start the sum from zero for every class."""
    return np.cumsum(scatters(X, y), axis=0) / sizes(y)


@mistake(credit=0.5)
def integer_buffer(reference, X, y):
    """With an integer X your covariances lose their fractions. An array made with X's dtype holds
    only whole numbers, so store the results in a float array."""
    return reference.class_covariances(X, y).astype(X.dtype)


@mistake(credit=0.6)
def hidden_ridge(reference, X, y, epsilon=1e-6):
    """A small constant is added to each diagonal. That is a way to repair a singular Σ, but this
    exercise asks for the plain estimate."""
    return reference.class_covariances(X, y) + epsilon * np.eye(X.shape[1])


hidden_ridge.vary(epsilon=RIDGES)


@mistake
def one_pass_formula(reference, X, y):
    """Your result is right until the features sit far from 0. That happens when a covariance is
    found as a mean of products minus a product of means: two huge numbers cancel. Centre first."""
    means = reference.class_centroids(X, y)
    return second_moments(X, y) - means[:, :, None] * means[:, None, :]
