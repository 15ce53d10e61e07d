import numpy as np

from gdakit.suite import mistake

from .parts import EPSILONS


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


@mistake
def prior_left_out(reference, phi, means, cov):
    """Your θ0 lacks the prior, so the boundary always passes midway between the means. Add
    log(φ / (1 − φ))."""
    return with_prior_term(reference, means, cov, 0)


@mistake
def prior_inverted(reference, phi, means, cov):
    """The prior enters your θ0 with the wrong sign. The log-odds of class 1 gain
    log(φ / (1 − φ))."""
    return with_prior_term(reference, means, cov, -logit(phi))


@mistake
def prior_not_log_odds(reference, phi, means, cov, term=np.log):
    """Your θ0 has something other than the log-odds of the prior, log φ − log(1 − φ). That term
    uses natural logs, and stands outside the factor ½."""
    return with_prior_term(reference, means, cov, term(phi))


prior_not_log_odds.vary(
    term=[
        lambda phi: phi / (1 - phi),
        lambda phi: np.log(phi) / np.log(1 - phi),
        lambda phi: np.log10(phi / (1 - phi)),
        lambda phi: np.log(phi) + np.log(1 - phi),
        lambda phi: logit(phi) / 2,
        lambda phi: -logit(phi) / 2,
    ],
)


@mistake
def half_missing(reference, phi, means, cov):
    """The quadratic terms in your θ0 lack their factor ½."""
    return with_weights(phi, means, cov, 1, -1)


@mistake
def quadratic_sign(reference, phi, means, cov, weights=(-0.5, 0.5)):
    """A quadratic term in your θ0 has the wrong sign. That of μ1 is subtracted, and that of μ0 is
    added."""
    return with_weights(phi, means, cov, *weights)


quadratic_sign.vary(weights=[(-0.5, -0.5), (0.5, 0.5)])


@mistake
def quadratic_term_missing(reference, phi, means, cov, weights=(0, 0)):
    """Your θ0 lacks a quadratic term. It needs both −½ μ1ᵀΣ⁻¹μ1 and +½ μ0ᵀΣ⁻¹μ0."""
    return with_weights(phi, means, cov, *weights)


quadratic_term_missing.vary(weights=[(0, -0.5)])


@mistake
def difference_for_sum(reference, phi, means, cov):
    """Your θ0 uses (μ1 − μ0)ᵀΣ⁻¹(μ1 − μ0). A difference of squares factors into the difference
    times the sum: one factor must be μ1 + μ0."""
    theta, _ = reference.linear_boundary(phi, means, cov)
    return theta, logit(phi) - theta @ (means[1] - means[0]) / 2


@mistake
def threshold_not_intercept(reference, phi, means, cov):
    """Your θ0 has the opposite sign. It is added to θᵀx, not compared with it."""
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    return theta, -theta0


@mistake
def log_odds_of_class_zero(reference, phi, means, cov):
    """Both θ and θ0 have the opposite sign: they give the log-odds of class 0, not of class 1."""
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    return -theta, -theta0


@mistake
def means_swapped(reference, phi, means, cov):
    """Your θ points from class 1 to class 0. It is Σ⁻¹(μ1 − μ0), with μ1 in `means[1]`."""
    return reference.linear_boundary(phi, means[::-1], cov)


@means_swapped.variant
def _(reference, phi, means, cov):
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    return -theta, theta0


@mistake
def covariance_for_its_inverse(reference, phi, means, cov):
    """You multiply by Σ where Σ⁻¹ is needed. Solve Σθ = μ1 − μ0."""
    return from_theta(phi, means, cov @ (means[1] - means[0]))


@mistake
def covariance_ignored(reference, phi, means, cov):
    """Your θ is just μ1 − μ0. That is right only for Σ = I: it must be multiplied by Σ⁻¹."""
    return from_theta(phi, means, means[1] - means[0])


@mistake
def covariance_missing_from_intercept(reference, phi, means, cov):
    """θ is right, but the quadratic terms of your θ0 lack Σ⁻¹ between the two means."""
    theta, _ = reference.linear_boundary(phi, means, cov)
    return theta, from_theta(phi, means, means[1] - means[0])[1]


@covariance_missing_from_intercept.variant
def _(reference, phi, means, cov):
    theta, _ = reference.linear_boundary(phi, means, cov)
    return theta, from_theta(phi, means, cov @ (means[1] - means[0]))[1]


@mistake
def means_added(reference, phi, means, cov):
    """Your θ is built from the sum of the means. It is Σ⁻¹ times their difference, μ1 − μ0."""
    return np.linalg.solve(cov, means.sum(axis=0)), reference.linear_boundary(phi, means, cov)[1]


@mistake
def entrywise_product(reference, phi, means, cov):
    """Your θ is a matrix, because `*` multiplies Σ⁻¹ and μ1 − μ0 entry by entry. Use `@`."""
    theta = np.linalg.inv(cov) * (means[1] - means[0])
    return theta, reference.linear_boundary(phi, means, cov)[1]


@mistake
def correlations_ignored(reference, phi, means, cov):
    """You use only the diagonal of Σ. The correlations turn θ too."""
    return from_theta(phi, means, (means[1] - means[0]) / np.diag(cov))


@mistake
def entrywise_inverse(reference, phi, means, cov):
    """`1 / cov` and `cov ** -1` invert each entry by itself. That is not the matrix inverse."""
    return from_theta(phi, means, (1 / cov) @ (means[1] - means[0]))


@mistake
def normalised(reference, phi, means, cov):
    """Your θ has unit length. Its length matters here: it sets how fast the log-odds grow."""
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    return theta / np.linalg.norm(theta), theta0


@normalised.variant
def _(reference, phi, means, cov):
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    return theta / np.linalg.norm(theta), theta0 / np.linalg.norm(theta)


@normalised.variant
def _(reference, phi, means, cov):
    theta, _ = reference.linear_boundary(phi, means, cov)
    return from_theta(phi, means, theta / np.linalg.norm(theta))


@mistake
def parts_reversed(reference, phi, means, cov):
    """You return `(theta0, theta)`. The order is `(theta, theta0)`."""
    return reference.linear_boundary(phi, means, cov)[::-1]


@mistake
def parts_joined(reference, phi, means, cov, order=-1):
    """You join θ and θ0 into one vector. Return them apart, as the tuple `(theta, theta0)`."""
    return np.hstack(reference.linear_boundary(phi, means, cov)[::order])


parts_joined.vary(order=[1])


@mistake(credit=0.6)
def column_vectors(reference, phi, means, cov, shapes=((-1, 1), (1, 1))):
    """Your numbers are right, but they have kept an extra axis, as happens when the means are made
    columns. θ has shape (d,), and θ0 is a plain float: see `.ravel()` and `.item()`."""
    return tuple(map(np.reshape, reference.linear_boundary(phi, means, cov), shapes))


column_vectors.vary(shapes=[(-1, (1, 1)), (-1, 1), ((-1, 1), ())])


@mistake(credit=0.4)
def ridge_added(reference, phi, means, cov, ridge=1e-3):
    """You add a small constant to Σ's diagonal, which changes θ, most of all when features are
    strongly correlated. Σ is positive definite, so use it as it is."""
    return reference.linear_boundary(phi, means, cov + ridge * np.eye(len(cov)))


ridge_added.vary(ridge=EPSILONS)


@mistake(credit=0.4)
def epsilon_in_the_prior(reference, phi, means, cov, epsilon=1e-8, above=1):
    """You add a small constant to a prior before the log, which matters when a class is rare. φ is
    never 0 or 1, so take it as it is."""
    odds = (phi + above * epsilon) / (1 - phi + epsilon)
    return with_prior_term(reference, means, cov, np.log(odds))


epsilon_in_the_prior.vary(epsilon=[1e-9, 1e-10, 1e-12])
epsilon_in_the_prior.vary(above=[0])
