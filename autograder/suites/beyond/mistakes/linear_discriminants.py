import numpy as np

from gdakit.suite import Credit, mistake


def weights_and_forms(means, matrix):
    """(W, the K quadratic forms), with `matrix` in the place of Σ⁻¹."""
    W = means @ matrix
    return W, np.sum(W * means, axis=1)


def scores(priors, means, matrix):
    W, forms = weights_and_forms(means, matrix)
    return W, np.log(priors) - 0.5 * forms


@mistake(at=r"0\.5|/ 2")
def prior_left_out(reference, priors, means, cov):
    """W is right, but b lacks log π_k, so a rare class is treated like a common one."""
    W, b = reference.linear_discriminants(priors, means, cov)
    return W, b - np.log(priors)


@mistake(at=(r"priors(\[\w+\])? [-+]|\+ priors", r"0\.5|/ 2"))
def prior_not_logged(reference, priors, means, cov):
    """b contains π_k where it needs log π_k. The scores are logarithms, so the prior enters as one
    too."""
    W, b = reference.linear_discriminants(priors, means, cov)
    return W, b - np.log(priors) + priors


@mistake(at=(r"- ?(np|math)\.log\(|-= .*log\(", r"log\("))
def prior_subtracted(reference, priors, means, cov):
    """log π_k enters b with a minus sign, which favours the rare classes. It should be added."""
    W, b = reference.linear_discriminants(priors, means, cov)
    return W, b - 2 * np.log(priors)


@mistake(at=(r"log\(.* - |- .*log\(|-=", r"\S - "))
def half_missing(reference, priors, means, cov):
    """The quadratic form in b is twice too large. The ½ of the Gaussian's exponent cancels in the
    cross term, which appears twice, but not in μᵀΣ⁻¹μ."""
    W, forms = weights_and_forms(means, np.linalg.inv(cov))
    return W, np.log(priors) - forms


@mistake(at=r"0\.5|/ 2|\S - ")
def quadratic_form_added(reference, priors, means, cov):
    """½ μᵀΣ⁻¹μ is added to b. It comes from the Gaussian's exponent, and so is subtracted."""
    W, forms = weights_and_forms(means, np.linalg.inv(cov))
    return W, np.log(priors) + 0.5 * forms


@mistake(at=r"log\(")
def quadratic_form_left_out(reference, priors, means, cov):
    """b holds only the log priors. Without −½ μᵀΣ⁻¹μ, a class far from the origin wins too
    often."""
    return reference.linear_discriminants(priors, means, cov)[0], np.log(priors)


@mistake(at=r"\bcov\b")
def covariance_not_inverted(reference, priors, means, cov):
    """You multiply by Σ where the formula has Σ⁻¹. A direction in which the classes are noisy
    should count for less, not more."""
    return scores(priors, means, cov)


@mistake(at=r"/ cov|cov \*\*|reciprocal\(")
def entrywise_inverse(reference, priors, means, cov):
    """You use the reciprocal of each entry of Σ, as `1 / cov` and `cov ** -1` give. That is not the
    matrix inverse."""
    return scores(priors, means, 1 / cov)


@mistake(at=r"diag(onal)?\(cov|cov\.diagonal|cov\[")
def correlations_ignored(reference, priors, means, cov):
    """Only the diagonal of Σ is used, as in naive Bayes. The correlations turn each w_k too."""
    return scores(priors, means, np.diag(1 / np.diag(cov)))


@mistake(at=r"1 - pri|!= |delete\(|~")
def one_versus_rest(reference, priors, means, cov):
    """Each of your scores is a two-class boundary, between class k and all the others together.
    Here a score uses its own class's mean and prior alone, and the largest score wins."""
    rest = (priors @ means - priors[:, None] * means) / (1 - priors[:, None])
    W = np.linalg.solve(cov, (means - rest).T).T
    return W, np.log(priors / (1 - priors)) - 0.5 * np.sum(W * (means + rest), axis=1)


@mistake(at=r"(- |-= )\w+\[0\]")
def measured_from_class_zero(reference, priors, means, cov):
    """You subtract class 0's score from every score, as the two-class log-odds do. The winner is
    the same, but the exercise asks for the K scores with nothing subtracted."""
    W, b = reference.linear_discriminants(priors, means, cov)
    return W - W[0], b - b[0]


@mistake(at=(r"\b(\S+)( [@*]|,) \1(\)|$| )|\*\* 2|@ cov\b", r"0\.5|/ 2"))
def wrong_quadratic_form(reference, priors, means, cov):
    """W is right, but the quadratic form in b has the wrong matrix in the middle. μᵀΣ⁻¹μ has Σ⁻¹
    exactly once: it is w_k dotted with μ_k."""
    W, _ = reference.linear_discriminants(priors, means, cov)
    for products in (means**2, W**2, means @ cov * means):
        yield W, np.log(priors) - 0.5 * products.sum(axis=1)


@mistake(at=(r"\bsum\(", r"@ (means|W)\.T|dot\(.*\.T"))
def all_pairs_of_means(reference, priors, means, cov):
    """b uses μ_jᵀΣ⁻¹μ_k for every pair of classes. One matrix product over all the means gives that
    K × K table, and only its diagonal is wanted."""
    W, _ = reference.linear_discriminants(priors, means, cov)
    yield W, np.log(priors) - 0.5 * W @ means.T
    yield W, np.log(priors) - 0.5 * (W @ means.T).sum(axis=1)


@mistake(at=r"\bsum\(|einsum\(|trace\(")
def forms_summed_over_classes(reference, priors, means, cov):
    """The quadratic term of b is summed across the classes. Sum over the features only, so that
    each class keeps its own."""
    W, _ = reference.linear_discriminants(priors, means, cov)
    for axis in (None, 0):
        yield W, np.log(priors) - 0.5 * np.sum(W * means, axis=axis)


@mistake(credit=Credit.SCALE, at=r"det\(|np\.pi|gaussian_log_density\(")
def constant_kept(reference, priors, means, cov):
    """b includes part of the Gaussian's normalising constant. That is the same for every class, and
    the definition of b_k leaves it out."""
    W, b = reference.linear_discriminants(priors, means, cov)
    yield W, b - 0.5 * np.linalg.slogdet(cov)[1]
    yield W, b - 0.5 * np.linalg.slogdet(2 * np.pi * cov)[1]
