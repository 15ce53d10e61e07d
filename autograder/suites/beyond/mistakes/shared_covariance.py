import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import by_class, scatter


def unbiased_covariances(reference, X, y):
    sizes = np.bincount(y)[:, None, None]
    return reference.class_covariances(X, y) * sizes / (sizes - 1)


@mistake(at=r"\bmean\((?!.*X\[)|average\(|/ (len\(|K\b)")
def unweighted_average(reference, X, y):
    """You take the plain average of the class covariances, so a class of 3 rows counts as much as
    one of 300. Weight each by its prior."""
    yield reference.class_covariances(X, y).mean(axis=0)
    yield unbiased_covariances(reference, X, y).mean(axis=0)


@mistake(at=r"\bsum\(|einsum\(|\+=")
def covariances_summed(reference, X, y):
    """You add the class covariances up, so Σ grows with the number of classes. It should be their
    average, weighted by the priors."""
    yield reference.class_covariances(X, y).sum(axis=0)
    yield unbiased_covariances(reference, X, y).sum(axis=0)


@mistake(at=r"/ |/=")
def covariances_as_scatters(reference, X, y):
    """You add the class covariances and divide by m. That is right for scatter matrices, but each
    covariance has been divided by m_k already: weight it by m_k/m."""
    return reference.class_covariances(X, y).sum(axis=0) / len(y)


@mistake(at=r"inv\(")
def inverses_averaged(reference, X, y):
    """You average the inverses of the class covariances and invert the result, so the tightest
    class dominates. Average the covariances themselves."""
    inverses = np.linalg.pinv(reference.class_covariances(X, y))
    return np.linalg.pinv(np.tensordot(reference.class_priors(y), inverses, axes=1))


@mistake(credit=Credit.CONVENTION, at=r"- 1\b")
def unbiased_weights(reference, X, y):
    """Class k is weighted by (m_k − 1)/(m − K), as in the unbiased pooled estimate. The
    maximum-likelihood weight is its prior, m_k/m."""
    return np.average(reference.class_covariances(X, y), axis=0, weights=np.bincount(y) - 1)


@mistake(credit=Credit.CONVENTION, at=r"(len\([Xy]\)|\b[mn]|shape\[0\]|size) - ")
def unbiased_divisor(reference, X, y):
    """Your Σ is m/(m − K) times too large: that is the unbiased estimate, and the MLE divides by
    m."""
    return reference.shared_covariance(X, y) * len(y) / (len(y) - y.max() - 1)


@mistake(credit=Credit.CONVENTION, at=(r"\bcov\(", r"- 1\b"))
def unbiased_class_covariances(reference, X, y):
    """The weights are right, but each class's covariance has the divisor m_k − 1, which `np.cov`
    uses by default. The maximum-likelihood one divides by m_k."""
    return np.tensordot(reference.class_priors(y), unbiased_covariances(reference, X, y), axes=1)


@mistake(at=r"X\.mean\(|(mean|cov)\(X[,.)]")
def total_covariance(reference, X, y):
    """This is the covariance of all the rows about their overall mean, so it includes the distance
    between the classes. Measure each row from its own class's mean."""
    yield scatter(X, X.mean(axis=0)) / len(y)
    yield scatter(X, X.mean(axis=0)) / (len(y) - 1)


@mistake(at=r"\.T @|\.T\.dot|dot\(.*\.T|outer\(")
def scatters_weighted(reference, X, y):
    """The priors multiply the classes' scatter matrices, so class size is counted twice. They
    should multiply the covariances."""
    weights = reference.class_priors(y) * np.bincount(y)
    return np.tensordot(weights, reference.class_covariances(X, y), axes=1)


@mistake(at=r"\*\* 2|square\(")
def weights_squared(reference, X, y):
    """Each class's covariance is weighted by the square of its prior, as for a weighted sum of
    variables. Σ is an average of the covariances, so its weights must sum to 1."""
    return np.tensordot(reference.class_priors(y) ** 2, reference.class_covariances(X, y), axes=1)


@mistake(at=r"\S [*@] |dot\(")
def priors_along_features(reference, X, y):
    """The priors are lined up with the rows or columns of each Σ_k, as `*` and `@` do with a (K,)
    array. Prior k should multiply the whole of matrix k."""
    yield (reference.class_priors(y) * reference.class_covariances(X, y)).sum(axis=0)
    yield reference.class_priors(y) @ reference.class_covariances(X, y)


@mistake(credit=Credit.SPECIAL_CASE, at=(r"range\(2\)|\b0, 1\b|== [01]\b", r"= 2$|\[1\]"))
def two_classes_only(reference, X, y):
    """Only classes 0 and 1 are pooled, as in the two-class model. Sum over all K classes."""
    return sum(scatter(rows, rows.mean(axis=0)) for rows in by_class(X, y)[:2]) / len(y)


@mistake(at=r"^\w+ = (\w+|.* \* .*)$|^return")
def one_class_only(reference, X, y):
    """Only one class contributes, as when `return` is indented inside the loop, or the loop assigns
    to its total instead of adding to it."""
    yield reference.class_priors(y)[-1] * reference.class_covariances(X, y)[-1]
    yield reference.class_priors(y)[0] * reference.class_covariances(X, y)[0]


@mistake(at=(r"X\.T", r"\S - |-="))
def one_pass_formula(reference, X, y):
    """Your result is right until the features sit far from 0. That happens when a covariance is
    found as a mean of products minus a product of means: two huge numbers cancel. Centre first."""
    means = reference.class_centroids(X, y)
    return X.T @ X / len(y) - (means.T * reference.class_priors(y)) @ means
