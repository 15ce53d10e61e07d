from itertools import combinations

import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import scatter, uniform


def weighted(weights, offsets):
    return (offsets.T * weights) @ offsets


@mistake(at=(r"\bmean\(|average\((?!.*weights)", r"/ (len\(|K\b)"))
def unweighted_centre(reference, priors, means):
    """The class means are measured from their plain average. The centre is the mean of all the
    rows, which weights each class by its prior."""
    return weighted(priors, means - means.mean(axis=0))


@mistake(at=r"outer\(|\.T @|mean\(|\+=? ")
def unweighted_sum(reference, priors, means):
    """The centre is right, but the outer products all count alike. Weight each by its class's
    prior."""
    yield scatter(means, priors @ means)
    yield scatter(means, priors @ means) / len(means)


@mistake(at=r"\bcov\(|\bmean\(")
def priors_ignored(reference, priors, means):
    """The priors play no part in your result. They weight both the overall mean and the outer
    products."""
    yield reference.between_covariance(uniform(priors), means)
    yield scatter(means, means.mean(axis=0))
    yield scatter(means, means.mean(axis=0)) / (len(means) - 1)


@mistake(at=(r"\*\* 2|\b(\w+)\.T @ \1\b|priors\[:", r"\* priors|priors\S* \*"))
def weights_squared(reference, priors, means):
    """Each outer product is weighted by π_k², as when both of its factors are multiplied by the
    prior. Weight just one of them."""
    return weighted(priors**2, means - priors @ means)


@mistake(at=r"outer\(|means\.T|einsum\(")
def not_centred(reference, priors, means):
    """The means are measured from the origin, so your B changes when the data is moved. Subtract
    the overall mean first."""
    return weighted(priors, means)


@mistake(at=r"\bsum\((?!.*(axis|0\)))|->'")
def centre_is_a_number(reference, priors, means):
    """Your overall mean is one number, summed over the features as well as the classes. It should
    be a vector, with an entry for each feature."""
    return weighted(priors, means - (priors @ means).sum())


@mistake(at=(r"/ |/=", r"\bmean\("))
def averaged_twice(reference, priors, means):
    """Your B is divided by K or K − 1. The priors sum to 1, so no divisor is needed."""
    yield reference.between_covariance(priors, means) / len(means)
    yield reference.between_covariance(priors, means) / (len(means) - 1)


@mistake(credit=Credit.CONVENTION, at=(r"\bcov\(", r"1 - "))
def unbiased_weights(reference, priors, means):
    """Your B is too large by the factor 1/(1 − Σ π_k²). That is the correction for bias that
    `np.cov` applies to weighted data by default; B has none."""
    return reference.between_covariance(priors, means) / (1 - priors @ priors)


@mistake(at=r"means\[[01]\]")
def two_class_formula(reference, priors, means):
    """This is (μ₁ − μ₀)(μ₁ − μ₀)ᵀ, the two-class scatter. With K classes, measure every mean from
    the overall mean and weight it by its prior."""
    return np.outer(means[1] - means[0], means[1] - means[0])


@mistake(at=r"outer\(|\.T @|einsum\(|\+=? ")
def pairs_summed(reference, priors, means):
    """You add up the two-class scatter over the pairs of classes, so a rare class counts as much as
    a common one. Measure every mean from the overall mean and weight it by its prior."""
    pairs = [np.outer(one - other, one - other) for one, other in combinations(means, 2)]
    yield sum(pairs)
    yield 2 * sum(pairs)
    yield sum(pairs) / len(pairs)


@mistake(at=(r"(- |-= )np\.outer\(", r"\S - |-="))
def one_pass_formula(reference, priors, means):
    """Your result is right until the means sit far from 0. That happens when B is found as a mean
    of products minus a product of means: two huge numbers cancel. Centre first."""
    return weighted(priors, means) - np.outer(priors @ means, priors @ means)
