import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import mahalanobis, pooled

LOG_2PI = np.log(2 * np.pi)


def log_densities(reference, X, means, covs):
    return reference.log_joint(X, np.ones(len(means)), means, covs)


def log_determinants(covs):
    return np.linalg.slogdet(covs)[1]


@mistake(at=r"gaussian_log_density\(")
def prior_left_out(reference, X, priors, means, covs):
    """These are the log densities of x given the class. The joint density also has the class's
    prior as a factor, so add log π_k."""
    return log_densities(reference, X, means, covs)


@mistake(at=(r"priors(\[\w+\])? \+|\+=? priors", r"\+ .*log_density\(|log_density\(.* \+"))
def prior_not_logged(reference, X, priors, means, covs):
    """You add π_k to the log density. In log space the product π_k × density becomes log π_k plus
    the log density."""
    return log_densities(reference, X, means, covs) + priors


@mistake(at=(r"priors\S* \*|\*=? (np\.log\()?priors", r"\S \*=? "))
def logs_multiplied(reference, X, priors, means, covs):
    """The log density is multiplied by the prior or its log. A product of probabilities is a sum of
    their logarithms."""
    yield log_densities(reference, X, means, covs) * priors
    yield log_densities(reference, X, means, covs) * np.log(priors)


@mistake(at=r"covs\[0\]|covs\.mean|(mean|average|tensordot|einsum)\(.*covs")
def one_covariance_for_all(reference, X, priors, means, covs):
    """Every class is scored with the same covariance. Class k needs its own, `covs[k]`."""
    yield reference.log_joint(X, priors, means, covs[[0] * len(covs)])
    yield reference.log_joint(X, priors, means, pooled(priors, covs))


@mistake(at=r"0\.5|/ 2")
def determinant_dropped(reference, X, priors, means, covs):
    """The term −½ log |Σ_k| is missing. It cancels in LDA, but here it differs between the classes:
    it is what a wide class pays for spreading out."""
    yield reference.log_joint(X, priors, means, covs) + 0.5 * log_determinants(covs)
    yield np.log(priors) - 0.5 * mahalanobis(X, means, covs)


@mistake(at=(r"(\+=?|-=?) .*(det\(|log_?det)", r"det\("))
def determinant_added(reference, X, priors, means, covs):
    """½ log |Σ_k| is added, which rewards a class for being wide. The determinant is in the
    density's denominator."""
    return reference.log_joint(X, priors, means, covs) + log_determinants(covs)


@mistake(credit=Credit.SCALE, at=r"0\.5|/ 2")
def constant_left_out(reference, X, priors, means, covs):
    """The constant −(d/2) log 2π is missing. It would not change which class wins, but anomaly
    scores and likelihoods need the true density."""
    return reference.log_joint(X, priors, means, covs) + 0.5 * X.shape[1] * LOG_2PI


@mistake(credit=Credit.SPECIAL_CASE, at=r"\.pi\b")
def constant_for_fixed_dimension(reference, X, priors, means, covs):
    """The constant is that of a Gaussian in one or two dimensions. It is −(d/2) log 2π, with d the
    number of features."""
    yield reference.log_joint(X, priors, means, covs) + 0.5 * (X.shape[1] - 1) * LOG_2PI
    yield reference.log_joint(X, priors, means, covs) + 0.5 * (X.shape[1] - 2) * LOG_2PI


@mistake(at=(r"- (maha|quad|q\b|dist|np\.(sum|einsum))", r"0\.5|/ 2"))
def quadratic_form_not_halved(reference, X, priors, means, covs):
    """The squared Mahalanobis distance enters in full. The Gaussian's exponent is half of it."""
    return reference.log_joint(X, priors, means, covs) - 0.5 * mahalanobis(X, means, covs)


@mistake(at=r"log_sum_exp\(|logaddexp")
def normalised(reference, X, priors, means, covs):
    """Your rows are normalised over the classes, which makes them log posteriors. The log joint is
    what you have before that step."""
    return reference.class_log_posterior(X, priors, means, covs)


@mistake(at=(r"reshape\(", r"array\(|stack\("))
def reshaped_not_transposed(reference, X, priors, means, covs):
    """The right numbers are in the wrong places. `reshape` keeps the entries in their order, so it
    cannot turn a (K, m) table into an (m, K) one; a transpose does."""
    return reference.log_joint(X, priors, means, covs).T.reshape(len(X), -1)


@mistake(at=r"\bexp\(")
def log_of_density(reference, X, priors, means, covs):
    """Far points give −inf. That happens when the density is computed first and its log is taken
    afterwards: by then it has underflowed to 0. Stay in logarithms throughout."""
    yield np.log(np.exp(reference.log_joint(X, priors, means, covs)))
    heights = priors / np.sqrt((2 * np.pi) ** X.shape[1] * np.linalg.det(covs))
    yield np.log(heights * np.exp(-0.5 * mahalanobis(X, means, covs)))


@mistake(at=r"\bdet\(|prod\(")
def log_of_determinant(reference, X, priors, means, covs):
    """With many features your result is not finite. A determinant is a product of d numbers, and
    underflows or overflows long before its logarithm would. Get the logarithm directly."""
    constants = X.shape[1] * LOG_2PI + np.log(np.linalg.det(covs))
    return np.log(priors) - 0.5 * (constants + mahalanobis(X, means, covs))


@mistake(at=r"logaddexp\(|log_sum_exp\(")
def prior_and_density_summed(reference, X, priors, means, covs):
    """You take the log of prior plus density. The joint is their product, and the log of a product
    is the plain sum of the logs."""
    return np.logaddexp(np.log(priors), log_densities(reference, X, means, covs))
