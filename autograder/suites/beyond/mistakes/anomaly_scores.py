import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import mahalanobis, pooled, uniform


def fit(reference, X, y):
    means, covs = reference.class_centroids(X, y), reference.class_covariances(X, y)
    return reference.class_priors(y), means, covs


def joint(reference, X_normal, y_normal, X):
    return reference.log_joint(X, *fit(reference, X_normal, y_normal))


def scores(reference, X, priors, means, covs):
    return -reference.log_sum_exp(reference.log_joint(X, priors, means, covs))


@mistake(at=(r"(exp|reduce)\(-", r"-log_joint\("))
def sign_inside_the_sum(reference, X_normal, y_normal, X):
    """The log joint is negated before the log-sum-exp, so the class that fits worst sets the score.
    Sum first, and negate the result."""
    return reference.log_sum_exp(-joint(reference, X_normal, y_normal, X))


@mistake(at=(r"\bexp\(log_sum_exp", r"^return"))
def density_not_logged(reference, X_normal, y_normal, X):
    """You return the density p(x), or minus it, with no logarithm. The score is −log p(x), which
    still tells far rows apart after p(x) has underflowed."""
    yield np.exp(-reference.anomaly_scores(X_normal, y_normal, X))
    yield -np.exp(-reference.anomaly_scores(X_normal, y_normal, X))


@mistake(at=r"(max|min)(imum)?\((?!y_normal|\))")
def best_class_only(reference, X_normal, y_normal, X):
    """Only the likeliest class counts in your score. p(x) is the sum over all the classes, which
    matters wherever they overlap."""
    return -joint(reference, X_normal, y_normal, X).max(axis=1)


@mistake(at=(r"\bsum\(|(mean|average)\(.*\b1\b|[-+]=", r"\) @ | @ pri"))
def logs_summed(reference, X_normal, y_normal, X):
    """You add up or average the classes' logarithms, so a row must fit every class to look normal.
    Add the densities and then take the log: that is log-sum-exp."""
    table, priors = joint(reference, X_normal, y_normal, X), reference.class_priors(y_normal)
    yield -table.sum(axis=1)
    yield -table.mean(axis=1)
    yield -(table - np.log(priors)) @ priors


@mistake(at=(r"ones(_like)?\(|full\(.* / ", r"gaussian_log_density\("))
def priors_left_out(reference, X_normal, y_normal, X):
    """The class densities all count alike in your p(x). Weight each by its prior."""
    priors, means, covs = fit(reference, X_normal, y_normal)
    yield scores(reference, X, np.ones(len(priors)), means, covs)
    yield scores(reference, X, uniform(priors), means, covs)


@mistake(at=(r"\blog\(pri|\blog\(class_priors", r"\blog\("))
def prior_counted_twice(reference, X_normal, y_normal, X):
    """The prior is counted twice. `log_joint` already includes log π_k."""
    priors, means, covs = fit(reference, X_normal, y_normal)
    return scores(reference, X, priors**2, means, covs)


@mistake(at=r"class_log_posterior\(")
def posterior_used(reference, X_normal, y_normal, X):
    """Your score comes from the posterior. That has already been divided by p(x), the very thing
    that says how unusual a row is. Start from the log joint."""
    posterior = reference.class_log_posterior(X, *fit(reference, X_normal, y_normal))
    yield -posterior.max(axis=1)
    yield -reference.log_sum_exp(posterior)


@mistake(at=r"X_normal\.mean\(|(mean|cov)\(X_normal[,.)]|zeros_like\(y")
def one_gaussian(reference, X_normal, y_normal, X):
    """One Gaussian is fitted to all the normal rows, so the empty space between the classes looks
    normal. Use the labels, and fit one to each class."""
    return reference.anomaly_scores(X_normal, 0 * y_normal, X)


@mistake(at=r"shared_covariance\(")
def shared_covariance_used(reference, X_normal, y_normal, X):
    """The classes share one covariance in your model. Here each has its own."""
    priors, means, covs = fit(reference, X_normal, y_normal)
    return scores(reference, X, priors, means, pooled(priors, covs))


@mistake(at=r"average\(|tensordot\(|einsum\(| @ |\bsum\(")
def parameters_averaged(reference, X_normal, y_normal, X):
    """You average the classes' means and covariances into one Gaussian, which peaks in the space
    between them. A mixture averages their densities."""
    priors, means, covs = fit(reference, X_normal, y_normal)
    return scores(reference, X, np.ones(1), [priors @ means], pooled(priors, covs))


@mistake(credit=Credit.CONVENTION, at=(r"\bcov\(", r"- 1\)"))
def unbiased_divisor(reference, X_normal, y_normal, X):
    """Your covariances have the divisor m_k − 1, which `np.cov` uses by default. Use the
    maximum-likelihood ones of Exercise 3."""
    priors, means, covs = fit(reference, X_normal, y_normal)
    sizes = np.bincount(y_normal)[:, None, None]
    return scores(reference, X, priors, means, covs * sizes / (sizes - 1))


@mistake(at=r"min(imum)?\(")
def distance_only(reference, X_normal, y_normal, X):
    """This is the Mahalanobis distance to the nearest class, or its square. −log p(x) also depends
    on how wide and how common each class is."""
    yield mahalanobis(X, *fit(reference, X_normal, y_normal)[1:]).min(axis=1)
    yield np.sqrt(mahalanobis(X, *fit(reference, X_normal, y_normal)[1:]).min(axis=1))


@mistake(at=r"(log_joint|log_density)\(X_normal")
def normal_rows_scored(reference, X_normal, y_normal, X):
    """These are the scores of the rows of `X_normal`. Fit to those, but score the rows of `X`."""
    return reference.anomaly_scores(X_normal, y_normal, X_normal)


@mistake(at=r"abs\(|clip\(|max(imum)?\((0|.*, 0(\.0)?\))")
def never_negative(reference, X_normal, y_normal, X):
    """Your scores are never below 0. A density can exceed 1 inside a tight class, and −log p(x) is
    then negative."""
    yield np.abs(reference.anomaly_scores(X_normal, y_normal, X))
    yield np.maximum(reference.anomaly_scores(X_normal, y_normal, X), 0)


@mistake(at=r"\bexp\(")
def density_underflows(reference, X_normal, y_normal, X):
    """Far rows score infinity. That happens when p(x) is formed before its log is taken: by then it
    has underflowed to 0. Sum over the classes with log-sum-exp."""
    return -np.log(np.exp(joint(reference, X_normal, y_normal, X)).sum(axis=1))


@mistake(fit="epsilon", at=r"\de-\d|finfo")
def density_floored(reference, X_normal, y_normal, X, epsilon=1e-300):
    """Far rows get the wrong score. That happens when a small constant keeps p(x) from 0 before its
    log is taken, which caps the score. With log-sum-exp, none is needed."""
    return -np.log(np.exp(-reference.anomaly_scores(X_normal, y_normal, X)) + epsilon)
