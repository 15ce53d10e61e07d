import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import scatter, uniform


def weighted(weights, offsets):
    return (offsets.T * weights) @ offsets


@mistake
def unweighted_centre(reference, priors, means):
    """The class means are measured from their plain average. The centre is the mean of all the
    rows, which weights each class by its prior."""
    return weighted(priors, means - means.mean(axis=0))


@mistake
def unweighted_sum(reference, priors, means):
    """The centre is right, but the outer products all count alike. Weight each by its class's
    prior."""
    yield scatter(means, priors @ means)
    yield scatter(means, priors @ means) / len(means)


@mistake
def priors_ignored(reference, priors, means):
    """The priors play no part in your result. They weight both the overall mean and the outer
    products."""
    yield reference.between_covariance(uniform(priors), means)
    yield scatter(means, means.mean(axis=0))
    yield scatter(means, means.mean(axis=0)) / (len(means) - 1)


@mistake
def weights_squared(reference, priors, means):
    """Each outer product is weighted by π_k², as when both of its factors are multiplied by the
    prior. Weight just one of them."""
    return weighted(priors**2, means - priors @ means)


@mistake
def not_centred(reference, priors, means):
    """The means are measured from the origin, so your B changes when the data is moved. Subtract
    the overall mean first."""
    return weighted(priors, means)


@mistake
def centre_is_a_number(reference, priors, means):
    """Your overall mean is one number, summed over the features as well as the classes. It should
    be a vector, with an entry for each feature."""
    return weighted(priors, means - (priors @ means).sum())


@mistake
def averaged_twice(reference, priors, means):
    """Your B is divided by K or K − 1. The priors sum to 1, so no divisor is needed."""
    yield reference.between_covariance(priors, means) / len(means)
    yield reference.between_covariance(priors, means) / (len(means) - 1)


@mistake(credit=Credit.CONVENTION)
def unbiased_weights(reference, priors, means):
    """Your B is too large by the factor 1/(1 − Σ π_k²). That is the correction for bias that
    `np.cov` applies to weighted data by default; B has none."""
    return reference.between_covariance(priors, means) / (1 - priors @ priors)


@mistake
def two_class_formula(reference, priors, means):
    """This is (μ₁ − μ₀)(μ₁ − μ₀)ᵀ, the two-class scatter. With K classes, measure every mean from
    the overall mean and weight it by its prior."""
    return np.outer(means[1] - means[0], means[1] - means[0])


@mistake
def one_pass_formula(reference, priors, means):
    """Your result is right until the means sit far from 0. That happens when B is found as a mean
    of products minus a product of means: two huge numbers cancel. Centre first."""
    return weighted(priors, means) - np.outer(priors @ means, priors @ means)
