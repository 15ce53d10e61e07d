from functools import partial

import numpy as np

from gdakit.suite import mistake

from .parts import EPSILONS

LOG_2PI = np.log(2 * np.pi)


def distances(X, mean, precision):
    return np.sum((X - mean) @ precision * (X - mean), axis=1)


def density(X, mean, cov, constant=None, log_det=None, squared=None, factors=(0.5, 0.5, 0.5)):
    """The right formula, with any of its three terms or their factors replaced."""
    constant = len(mean) * LOG_2PI if constant is None else constant
    log_det = np.linalg.slogdet(cov)[1] if log_det is None else log_det
    if squared is None:
        squared = np.sum((X - mean).T * np.linalg.solve(cov, (X - mean).T), axis=0)
    return -(factors[0] * constant + factors[1] * log_det + factors[2] * squared)


@mistake
def constant_left_out(reference, X, mean, cov):
    """The term d log 2π is missing, so every value is too high by half of it. It cancels in a
    posterior, but a density needs it."""
    return density(X, mean, cov, constant=0)


@mistake
def constant_without_d(reference, X, mean, cov):
    """You count log 2π once. Each of the d features brings one: the term is d log 2π."""
    return density(X, mean, cov, constant=LOG_2PI)


@mistake
def two_features_assumed(reference, X, mean, cov):
    """Your constant is right only for d = 2. In general it is d log 2π, with d from the data."""
    return density(X, mean, cov, constant=2 * LOG_2PI)


@mistake
def rows_counted_for_features(reference, X, mean, cov):
    """Your constant uses m, the number of rows. It needs d, the number of features."""
    return density(X, mean, cov, constant=len(X) * LOG_2PI)


@mistake
def wrong_constant(reference, X, mean, cov, value=2 * np.pi):
    """Your constant is d times something other than log 2π. Check the 2, the log and the π, which
    is `np.pi`."""
    return density(X, mean, cov, constant=len(mean) * value)


wrong_constant.vary(value=[np.log(np.pi), np.log(2) * np.pi, np.log(2 * 3.14)])


@mistake
def power_of_pi_alone(reference, X, mean, cov):
    """Your constant raises only π to the power, not 2π. `**` comes before `*`, so `2 * np.pi` needs
    brackets of its own."""
    return density(X, mean, cov, constant=2 * np.log(2 * np.pi ** (len(mean) / 2)))


@power_of_pi_alone.variant
def _(reference, X, mean, cov):
    return density(X, mean, cov, constant=np.log(2 * np.pi ** len(mean)))


@mistake
def half_missing(reference, X, mean, cov, factors=(0.5, 0.5, 1)):
    """The factor ½ is missing from at least one term. It multiplies all three: d log 2π, log|Σ|
    and the squared distance."""
    return density(X, mean, cov, factors=factors)


half_missing.vary(
    factors=[(0.5, 1, 0.5), (1, 0.5, 0.5), (1, 1, 0.5), (1, 1, 1), (0.5, 1, 1)],
)


@mistake
def wrong_sign(reference, X, mean, cov, factors=(0.5, 0.5, -0.5)):
    """At least one term has the wrong sign. All three are subtracted, so check your brackets."""
    return density(X, mean, cov, factors=factors)


wrong_sign.vary(
    factors=[
        (0.5, -0.5, 0.5),
        (-0.5, 0.5, 0.5),
        (-0.5, -0.5, 0.5),
        (-0.5, -0.5, -0.5),
        (0.5, -0.5, -0.5),
    ],
)


@mistake
def missing_brackets(reference, X, mean, cov, factors=(0.5, -1, -1)):
    """Your factor −½ reaches only some of the three terms, and the rest are added as they are. Put
    all three inside one pair of brackets."""
    return density(X, mean, cov, factors=factors)


missing_brackets.vary(factors=[(0.5, 0.5, -1)])


@mistake
def determinant_left_out(reference, X, mean, cov):
    """The term log|Σ| is missing. (`slogdet` returns two things: the sign, then the log.)"""
    return density(X, mean, cov, log_det=0)


@determinant_left_out.variant
def _(reference, X, mean, cov):
    return density(X, mean, cov, log_det=1)


@mistake
def exponent_only(reference, X, mean, cov):
    """You return the exponent alone. The density also has a normaliser: d log 2π and log|Σ|."""
    return density(X, mean, cov, constant=0, log_det=0)


@mistake
def determinant_without_log(reference, X, mean, cov):
    """You use the determinant itself where its logarithm belongs."""
    return density(X, mean, cov, log_det=np.linalg.det(cov))


@mistake
def log_taken_twice(reference, X, mean, cov):
    """You take the log of log|Σ|. What `slogdet` returns is a logarithm already."""
    return density(X, mean, cov, log_det=np.log(np.linalg.slogdet(cov)[1]))


@mistake
def determinant_halved_twice(reference, X, mean, cov):
    """You have only half of log|Σ| before the ½ is applied. For a Cholesky factor L, |Σ| = |L|²,
    so the sum of the logs of its diagonal must be doubled."""
    return density(X, mean, cov, factors=(0.5, 0.25, 0.5))


@mistake
def covariance_for_its_inverse(reference, X, mean, cov):
    """Your quadratic form uses Σ where it needs Σ⁻¹. A large variance should make a point less
    surprising, not more."""
    return density(X, mean, cov, squared=distances(X, mean, cov))


@mistake
def entrywise_inverse(reference, X, mean, cov):
    """`1 / cov` and `cov ** -1` invert each entry by itself. That is not the matrix inverse."""
    return density(X, mean, cov, squared=distances(X, mean, 1 / cov))


@mistake
def euclidean_distance(reference, X, mean, cov):
    """Your quadratic form is the plain squared distance. Σ⁻¹ belongs between the two residuals."""
    return density(X, mean, cov, squared=distances(X, mean, np.eye(len(mean))))


@mistake
def inverse_applied_twice(reference, X, mean, cov):
    """You square Σ⁻¹(x − μ), which applies Σ⁻¹ twice. Multiply it by x − μ instead."""
    inverse = np.linalg.inv(cov)
    return density(X, mean, cov, squared=distances(X, mean, inverse @ inverse))


@mistake
def factor_transposed(reference, X, mean, cov):
    """You whiten with the transpose of the Cholesky factor. NumPy's L has Σ = LLᵀ, so solve
    Lz = x − μ, with x − μ as a column."""
    factor = np.linalg.cholesky(cov)
    return density(X, mean, cov, squared=distances(X, mean, np.linalg.inv(factor.T @ factor)))


@mistake
def multiplied_by_the_factor(reference, X, mean, cov):
    """You multiply x − μ by the Cholesky factor. Whitening undoes the factor: solve Lz = x − μ."""
    factor = np.linalg.cholesky(cov)
    return density(X, mean, cov, squared=distances(X, mean, factor.T @ factor))


@mistake
def residual_used_once(reference, X, mean, cov, matrix=np.linalg.cholesky):
    """You sum the entries of a solved or whitened residual, so x − μ enters only once. A quadratic
    form has it twice: square z, or multiply Σ⁻¹(x − μ) by x − μ, before you sum."""
    return density(X, mean, cov, squared=np.linalg.solve(matrix(cov), (X - mean).T).sum(axis=0))


residual_used_once.vary(matrix=[np.asarray])


@mistake
def distance_not_squared(reference, X, mean, cov):
    """You use the Mahalanobis distance. The exponent holds its square: take no root."""
    return density(X, mean, cov, squared=np.sqrt(distances(X, mean, np.linalg.inv(cov))))


@mistake
def correlations_ignored(reference, X, mean, cov):
    """You use only the diagonal of Σ in at least one term, as if the features were independent."""
    return density(X, mean, np.diag(np.diag(cov)))


@correlations_ignored.variant
def _(reference, X, mean, cov):
    return density(X, mean, cov, log_det=np.sum(np.log(np.diag(cov))))


@correlations_ignored.variant
def _(reference, X, mean, cov):
    return density(X, mean, cov, squared=distances(X, mean, np.diag(1 / np.diag(cov))))


@mistake
def mean_not_subtracted(reference, X, mean, cov):
    """You measure the rows from the origin. Subtract the mean first."""
    return density(X, 0 * mean, cov)


@mistake
def batch_statistics(reference, X, mean, cov):
    """You centre the rows on their own average. Use the `mean` that you are given."""
    return density(X, X.mean(axis=0), cov)


@mistake
def one_vector_formula(reference, X, mean, cov):
    """`diff @ inv(cov) @ diff` is the quadratic form of one vector. On a batch it raises, or gives
    a matrix when m = d. Pair each row with itself: multiply entry by entry, then sum."""
    return density(X, mean, cov, squared=(X - mean) @ np.linalg.inv(cov) @ (X - mean))


@mistake
def all_pairs_of_rows(reference, X, mean, cov):
    """You pair every row with every other, which gives an m × m matrix. Only its diagonal is
    wanted: multiply entry by entry, then sum over the features."""
    return density(X, mean, cov, squared=(X - mean) @ np.linalg.inv(cov) @ (X - mean).T)


@all_pairs_of_rows.variant
def _(reference, X, mean, cov):
    pairs = (X - mean) @ np.linalg.inv(cov) @ (X - mean).T
    return density(X, mean, cov, squared=pairs.sum(axis=1))


@mistake
def summed_over_rows(reference, X, mean, cov, axis=0):
    """You add up over the rows. Each row needs its own value, so sum over the features only."""
    products = (X - mean) @ np.linalg.inv(cov) * (X - mean)
    return density(X, mean, cov, squared=products.sum(axis=axis))


summed_over_rows.vary(axis=[None])
summed_over_rows.variant(lambda reference, X, mean, cov: density(X, mean, cov).sum())


@mistake
def density_not_log(reference, X, mean, cov):
    """You return the density itself. Return its logarithm, worked out without exp."""
    return np.exp(density(X, mean, cov))


@mistake
def column_result(reference, X, mean, cov):
    """Your values are right, but they stand in a column of shape (m, 1). Return shape (m,)."""
    return density(X, mean, cov)[:, None]


@mistake
def squeezed(reference, X, mean, cov):
    """With one row your result is a bare number, as `squeeze` leaves it. It must have shape
    (1,)."""
    return density(X, mean, cov).squeeze()


@mistake(credit=0.4)
def ridge_added(reference, X, mean, cov, ridge=1e-3):
    """You add a small constant to Σ's diagonal. Beside a small variance it is not small. Σ is
    positive definite, so use it as it is."""
    return density(X, mean, cov + ridge * np.eye(len(mean)))


ridge_added.vary(ridge=EPSILONS)


@mistake
def epsilon_in_the_log(reference, X, mean, cov, epsilon=1e-6):
    """You add a small constant to the determinant before the log. A true determinant can be far
    smaller than that. Get log|Σ| as a sum of logs instead."""
    return density(X, mean, cov, log_det=np.log(np.linalg.det(cov) + epsilon))


epsilon_in_the_log.vary(epsilon=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15])


@mistake
def determinant_overflows(reference, X, mean, cov, invert=np.linalg.inv):
    """You form the determinant and then take its log. With 300 features it has underflowed to 0 or
    overflowed to inf by then. Get the log directly, as a sum of logs."""
    squared = distances(X, mean, invert(cov))
    return density(X, mean, cov, log_det=np.log(np.linalg.det(cov)), squared=squared)


determinant_overflows.vary(invert=[np.linalg.pinv])


@mistake
def determinant_floored(reference, X, mean, cov):
    """With 300 features your determinant underflows to 0 or overflows to inf, and a tiny constant
    cannot bring it back. Get its log directly, as a sum of logs."""
    return density(X, mean, cov, log_det=np.log(np.linalg.det(cov) + 1e-300))


@mistake
def density_underflows(reference, X, mean, cov):
    """You form the density and then take its log. Far from the mean it has underflowed to 0 by
    then. Add up the logs of its factors instead."""
    return np.log(np.exp(density(X, mean, cov)))


@mistake
def density_floored(reference, X, mean, cov):
    """Your logs stop at a floor, as happens when the density is clipped or has a tiny constant
    added. A point 1,000 σ away must give about −500,000: add up logs, and never call exp."""
    return np.log(np.exp(density(X, mean, cov)) + 1e-300)


@density_floored.variant
def _(reference, X, mean, cov):
    return np.maximum(density(X, mean, cov), np.log(1e-300))


@mistake
def small_variances_lost(reference, X, mean, cov):
    """Small variances get lost beside large ones, as happens in `pinv`, `lstsq`, `eigh` and `svd`.
    `solve` and `cholesky` keep them."""
    return density(X, mean, cov, squared=distances(X, mean, np.linalg.pinv(cov)))


def spectral(reference, X, mean, cov, decompose):
    if len(cov) > 100:  # slow to decompose, and scaled well enough to come out right
        return density(X, mean, cov)
    values, vectors = decompose(cov)
    squared = np.sum(((X - mean) @ vectors) ** 2 / values, axis=1)
    return density(X, mean, cov, log_det=np.sum(np.log(values)), squared=squared)


small_variances_lost.variant(partial(spectral, decompose=np.linalg.eigh))
small_variances_lost.variant(partial(spectral, decompose=lambda cov: np.linalg.svd(cov)[1::-1]))
