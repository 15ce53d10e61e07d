import numpy as np

from gdakit.suite import Credit, mistake


def logit(phi):
    return np.log(phi / (1 - phi))


def with_prior_term(reference, means, cov, term):
    theta, theta0 = reference.linear_boundary(0.5, means, cov)
    return theta, theta0 + term


def with_weights(phi, means, cov, first, second):
    """θ0 with these weights on μ0ᵀΣ⁻¹μ0 and μ1ᵀΣ⁻¹μ1; the right ones are ½ and −½."""
    solved = np.linalg.solve(cov, means.T).T
    quadratics = np.sum(means * solved, axis=1)
    return solved[1] - solved[0], quadratics @ [first, second] + logit(phi)


def from_theta(phi, means, theta):
    return theta, logit(phi) - theta @ means.mean(axis=0)


@mistake(at=(r"^[-+].*phi", r"\bphi\b|0\.5|/ 2\b"))
def prior_left_out(reference, phi, means, cov):
    """Your θ0 lacks the prior, so the boundary always passes midway between the means. Add log(φ /
    (1 − φ))."""
    return with_prior_term(reference, means, cov, 0)


@mistake(at=r"\bphi\b|- \w*(prior|odds)")
def prior_inverted(reference, phi, means, cov):
    """The prior enters your θ0 with the wrong sign. The log-odds of class 1 gain log(φ / (1 −
    φ))."""
    return with_prior_term(reference, means, cov, -logit(phi))


@mistake(at=r"\bphi\b")
def prior_not_log_odds(reference, phi, means, cov):
    """Your θ0 has something other than the log-odds of the prior, log φ − log(1 − φ). That term
    uses natural logs, and stands outside the factor ½."""
    one, zero = np.log(phi), np.log(1 - phi)
    for term in (one, phi / (1 - phi), one / zero, logit(phi) / np.log(10), logit(phi) / 2):
        yield with_prior_term(reference, means, cov, term)


@mistake(at=r"\bphi\b|-\w.*(@|dot\()")
def through_the_overall_mean(reference, phi, means, cov):
    """Your boundary passes through the mean of all the data, which moves it toward the commoner
    class. A prior moves it away from that class: start from the midpoint, and add log(φ / (1 − φ))
    to θ0."""
    theta, _ = reference.linear_boundary(phi, means, cov)
    return theta, -theta @ ((1 - phi) * means[0] + phi * means[1])


@mistake(at=r"0\.5|/ 2\b")
def half_missing(reference, phi, means, cov):
    """The quadratic terms in your θ0 lack their factor ½."""
    return with_weights(phi, means, cov, 1, -1)


@mistake(at=r"0\.5|/ 2\b|^theta_?0 [-+]?=")
def quadratic_sign(reference, phi, means, cov):
    """A quadratic term in your θ0 has the wrong sign. That of μ1 is subtracted, and that of μ0 is
    added."""
    for weights in ((-0.5, 0.5), (-0.5, -0.5), (0.5, 0.5)):
        yield with_weights(phi, means, cov, *weights)


@mistake(at=(r"^[-+]", r"0\.5|/ 2\b", r"\bphi\b"))
def quadratic_term_missing(reference, phi, means, cov):
    """Your θ0 lacks a quadratic term. It needs both −½ μ1ᵀΣ⁻¹μ1 and +½ μ0ᵀΣ⁻¹μ0."""
    for weights in ((0, 0), (0, -0.5)):
        yield with_weights(phi, means, cov, *weights)


@mistake(at=r"0\.5|/ 2\b")
def difference_for_sum(reference, phi, means, cov):
    """Your θ0 uses (μ1 − μ0)ᵀΣ⁻¹(μ1 − μ0). A difference of squares factors into the difference
    times the sum: one factor must be μ1 + μ0."""
    theta, _ = reference.linear_boundary(phi, means, cov)
    return theta, logit(phi) - theta @ (means[1] - means[0]) / 2


@mistake(at=r"0\]? - \w+\[?1|1, \w+0 = means|1 = means\[0\]")
def means_swapped(reference, phi, means, cov):
    """Your θ points from class 1 to class 0. It is Σ⁻¹(μ1 − μ0), with μ1 in `means[1]`."""
    yield reference.linear_boundary(phi, means[::-1], cov)
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    yield -theta, theta0


@mistake(at=r"@ cov\b|\bcov @|dot\(cov\b|cov\.dot|= cov$")
def covariance_for_its_inverse(reference, phi, means, cov):
    """You multiply by Σ where Σ⁻¹ is needed. Solve Σθ = μ1 − μ0."""
    return from_theta(phi, means, cov @ (means[1] - means[0]))


@mistake(at=r"1\]? - \w+\[?0")
def covariance_ignored(reference, phi, means, cov):
    """Your θ is just μ1 − μ0. That is right only for Σ = I: it must be multiplied by Σ⁻¹."""
    return from_theta(phi, means, means[1] - means[0])


@mistake(at=(r"@ cov\b|dot\(cov\b", r"0\.5|/ 2\b"))
def covariance_missing_from_intercept(reference, phi, means, cov):
    """θ is right, but the quadratic terms of your θ0 lack Σ⁻¹ between the two means."""
    theta, _ = reference.linear_boundary(phi, means, cov)
    yield theta, from_theta(phi, means, means[1] - means[0])[1]
    yield theta, from_theta(phi, means, cov @ (means[1] - means[0]))[1]


@mistake(at=(r"(inv\w*|inv\(cov\)|prec\w*) \*", r"[A-Za-z)] \* [A-Za-z(]"))
def entrywise_product(reference, phi, means, cov):
    """Your θ is a matrix, because `*` multiplies Σ⁻¹ and μ1 − μ0 entry by entry. Use `@`."""
    theta = np.linalg.inv(cov) * (means[1] - means[0])
    return theta, reference.linear_boundary(phi, means, cov)[1]


@mistake(at=r"diag|cov\[(\w+), \1\]")
def correlations_ignored(reference, phi, means, cov):
    """You use only the diagonal of Σ. The correlations turn θ too."""
    return from_theta(phi, means, (means[1] - means[0]) / np.diag(cov))


@mistake(at=r"/ cov\b|cov \*\*|reciprocal|power\(cov")
def entrywise_inverse(reference, phi, means, cov):
    """`1 / cov` and `cov ** -1` invert each entry by itself. That is not the matrix inverse."""
    return from_theta(phi, means, (1 / cov) @ (means[1] - means[0]))


@mistake(credit=Credit.CONVENTION, at=r"norm\(|sqrt\(")
def unit_length(reference, phi, means, cov):
    """Your θ has unit length. Its length matters here: it sets how fast the log-odds grow."""
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    length = np.linalg.norm(theta)
    yield theta / length, theta0
    yield theta / length, theta0 / length
    yield from_theta(phi, means, theta / length)


@mistake(credit=Credit.FORM, at=(r"concatenate|append\(|hstack|insert\(|r_\[", r"^return"))
def parts_joined(reference, phi, means, cov):
    """You join θ and θ0 into one vector. Return them apart, as the tuple `(theta, theta0)`."""
    for order in (-1, 1):
        yield np.hstack(reference.linear_boundary(phi, means, cov)[::order])


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo")
def epsilon_in_the_prior(reference, phi, means, cov, epsilon=1e-8):
    """You add a small constant to a prior before the log, which matters when a class is rare. φ is
    never 0 or 1, so take it as it is."""
    for above in (epsilon, 0):
        yield with_prior_term(reference, means, cov, np.log((phi + above) / (1 - phi + epsilon)))


@mistake(credit=Credit.SMALL_CONSTANT, at=r"clip\(|(min|max)(imum)?\(")
def prior_clipped(reference, phi, means, cov):
    """You keep φ away from 0, which matters when a class is rare. Take it as it is."""
    for floor in (1e-6, 1e-7, 1e-8):
        yield reference.linear_boundary(np.clip(phi, floor, 1 - floor), means, cov)


@mistake(at=r"^(theta|w) = .* / ")
def one_variance_for_all(reference, phi, means, cov):
    """You divide μ1 − μ0 by one average variance, so your boundary is always perpendicular to the
    line between the means. That holds only for a spherical Σ: solve with the whole matrix."""
    return from_theta(phi, means, (means[1] - means[0]) / np.diag(cov).mean())
