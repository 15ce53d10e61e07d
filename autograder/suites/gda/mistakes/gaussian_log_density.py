import numpy as np

from gdakit.suite import Credit, mistake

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


@mistake(credit=Credit.SCALE, at=r"pi\b|0\.5|/ 2\b")
def constant_left_out(reference, X, mean, cov):
    """The term d log 2π is missing, so every value is too high by half of it. It cancels in a
    posterior, but a density needs it."""
    return density(X, mean, cov, constant=0)


@mistake(credit=Credit.SCALE, at=r"pi\b")
def constant_without_d(reference, X, mean, cov):
    """You count log 2π once. Each of the d features brings one: the term is d log 2π."""
    return density(X, mean, cov, constant=LOG_2PI)


@mistake(credit=Credit.SPECIAL_CASE, at=(r"^\w+ = 2$", r"pi\b"))
def two_features_assumed(reference, X, mean, cov):
    """Your constant is right only for d = 2. In general it is d log 2π, with d from the data."""
    return density(X, mean, cov, constant=2 * LOG_2PI)


@mistake(at=(r"^[dkp] = (len\(X\)|X\.shape\[0\])", r"len\(X\)|X\.shape(\[0\]|$)|pi\b"))
def rows_counted_for_features(reference, X, mean, cov):
    """Your constant uses m, the number of rows. It needs d, the number of features."""
    return density(X, mean, cov, constant=len(X) * LOG_2PI)


@mistake(at=r"pi\b|3\.14")
def wrong_constant(reference, X, mean, cov):
    """Your constant is d times something other than log 2π. Check the 2, the log and the π, which
    is `np.pi`."""
    for value in (2 * np.pi, np.log(np.pi), np.log(2) * np.pi, np.log(2 * 3.14)):
        yield density(X, mean, cov, constant=len(mean) * value)


@mistake(at=r"0\.5|/ 2\b")
def half_missing(reference, X, mean, cov):
    """The factor ½ is missing from at least one term. It multiplies all three: d log 2π, log|Σ| and
    the squared distance."""
    for factors in ((0.5, 0.5, 1), (0.5, 1, 0.5), (1, 0.5, 0.5), (1, 1, 0.5)):
        yield density(X, mean, cov, factors=factors)


@mistake(at=r"0\.5|/ 2\b|^return")
def wrong_sign(reference, X, mean, cov):
    """At least one term has the wrong sign. All three are subtracted, so check your brackets."""
    for signs in ((1, 1, -1), (1, -1, 1), (-1, 1, 1), (-1, -1, 1), (-1, -1, -1), (1, -1, -1)):
        yield density(X, mean, cov, factors=0.5 * np.array(signs))


@mistake(at=(r"slogdet\(.*\[0\]|, (sign|sgn|_) = .*slogdet", r"slogdet|0\.5|/ 2\b"))
def determinant_left_out(reference, X, mean, cov):
    """The term log|Σ| is missing. (`slogdet` returns two things: the sign, then the log.)"""
    yield density(X, mean, cov, log_det=0)
    yield density(X, mean, cov, log_det=1)


@mistake(at=(r"norm\(cov", r"norm\("))
def norm_for_determinant(reference, X, mean, cov):
    """You take the norm of Σ. Around a matrix, the bars in |Σ| mean its determinant, which measures
    the volume of its ellipse."""
    return density(X, mean, cov, log_det=np.log(np.linalg.norm(cov)))


@mistake
def exponent_only(reference, X, mean, cov):
    """You return the exponent alone. The density also has a normaliser: d log 2π and log|Σ|."""
    return density(X, mean, cov, constant=0, log_det=0)


@mistake(at=(r"log.*(diag|\[(\w+), \2\])", r"sqrt\(.*det|diag"))
def determinant_halved_twice(reference, X, mean, cov):
    """You have only half of log|Σ| before the ½ is applied. For a Cholesky factor L, |Σ| = |L|², so
    the sum of the logs of its diagonal must be doubled."""
    return density(X, mean, cov, factors=(0.5, 0.25, 0.5))


@mistake(at=r"@ cov\b|\bcov @|(dot|einsum)\(.*\bcov\b|cov\.dot|= cov$")
def covariance_for_its_inverse(reference, X, mean, cov):
    """Your quadratic form uses Σ where it needs Σ⁻¹. A large variance should make a point less
    surprising, not more."""
    return density(X, mean, cov, squared=distances(X, mean, cov))


@mistake(at=r"/ cov\b|cov \*\*|reciprocal|power\(cov")
def entrywise_inverse(reference, X, mean, cov):
    """`1 / cov` and `cov ** -1` invert each entry by itself. That is not the matrix inverse."""
    return density(X, mean, cov, squared=distances(X, mean, 1 / cov))


@mistake(at=r"\*\* 2|square\(|norm\(|einsum|\b(\w+) [*@] \1\b")
def euclidean_distance(reference, X, mean, cov):
    """Your quadratic form is the plain squared distance. Σ⁻¹ belongs between the two residuals."""
    return density(X, mean, cov, squared=distances(X, mean, np.eye(len(mean))))


@mistake(at=r"\*\* 2|square\(|norm\(|\b(\w+) [*@] \1\b|solve\(|einsum")
def inverse_applied_twice(reference, X, mean, cov):
    """You square Σ⁻¹(x − μ), which applies Σ⁻¹ twice. Multiply it by x − μ instead."""
    inverse = np.linalg.inv(cov)
    return density(X, mean, cov, squared=distances(X, mean, inverse @ inverse))


@mistake(at=(r"solve\w*\(\w+\.T|@ .*inv", r"solve|cholesky|@|dot\("))
def factor_transposed(reference, X, mean, cov):
    """You whiten with the transpose of the Cholesky factor. NumPy's L has Σ = LLᵀ, so solve L z = x
    − μ, with x − μ as a column."""
    factor = np.linalg.cholesky(cov)
    return density(X, mean, cov, squared=distances(X, mean, np.linalg.inv(factor.T @ factor)))


@mistake(at=r"norm\(|sqrt\(|0\.5|/ 2\b")
def distance_not_squared(reference, X, mean, cov):
    """You use the Mahalanobis distance. The exponent holds its square: take no root."""
    return density(X, mean, cov, squared=np.sqrt(distances(X, mean, np.linalg.inv(cov))))


@mistake(at=r"diag\w*\(cov|cov\.diagonal|cov\[(\w+), \1\]")
def correlations_ignored(reference, X, mean, cov):
    """You use only the diagonal of Σ in at least one term, as if the features were independent."""
    yield density(X, mean, np.diag(np.diag(cov)))
    yield density(X, mean, cov, log_det=np.sum(np.log(np.diag(cov))))
    yield density(X, mean, cov, squared=distances(X, mean, np.diag(1 / np.diag(cov))))


@mistake(at=(r"[-+] mean\b", r"= X$|\bX @|\bX\.T"))
def mean_not_subtracted(reference, X, mean, cov):
    """You measure the rows from the origin. Subtract the mean first."""
    return density(X, 0 * mean, cov)


@mistake(at=r"mean\(|average\(")
def batch_statistics(reference, X, mean, cov):
    """You centre the rows on their own average. Use the `mean` that you are given."""
    return density(X, X.mean(axis=0), cov)


@mistake(at=(r"@.*@|dot\(.*dot\(", r"@|dot\("))
def one_vector_formula(reference, X, mean, cov):
    """`diff @ inv(cov) @ diff` is the quadratic form of one vector. On a batch it raises, or gives
    a matrix when m = d. Pair each row with itself: multiply entry by entry, then sum."""
    return density(X, mean, cov, squared=(X - mean) @ np.linalg.inv(cov) @ (X - mean))


@mistake(at=(r"einsum|@.*\.T\b|dot\(.*\.T\b", r"@|dot\("))
def all_pairs_of_rows(reference, X, mean, cov):
    """You pair every row with every other, which gives an m × m matrix. Only its diagonal is
    wanted: multiply entry by entry, then sum over the features."""
    pairs = (X - mean) @ np.linalg.inv(cov) @ (X - mean).T
    yield density(X, mean, cov, squared=pairs)
    yield density(X, mean, cov, squared=pairs.sum(axis=1))


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo")
def epsilon_in_the_log(reference, X, mean, cov, epsilon=1e-15):
    """You add a small constant to the determinant before the log. A true determinant can be far
    smaller than that. Get log|Σ| as a sum of logs instead."""
    for added in (epsilon, 1e-12):
        yield density(X, mean, cov, log_det=np.log(np.linalg.det(cov) + added))


@mistake(at=r"\bdet\(|prod\(")
def determinant_overflows(reference, X, mean, cov):
    """You form the determinant and then take its log. With many features it has underflowed to 0 or
    overflowed to inf by then. Get the log directly, as a sum of logs."""
    for invert in (np.linalg.inv, np.linalg.pinv):
        squared = distances(X, mean, invert(cov))
        yield density(X, mean, cov, log_det=np.log(np.linalg.det(cov)), squared=squared)


@mistake(credit=Credit.SMALL_CONSTANT, at=r"\bdet\(|prod\(|\de-\d|finfo")
def determinant_floored(reference, X, mean, cov):
    """With many features your determinant underflows to 0 or overflows to inf, and a tiny constant
    cannot bring it back. Get its log directly, as a sum of logs."""
    return density(X, mean, cov, log_det=np.log(np.linalg.det(cov) + 1e-300))


@mistake(at=r"exp\(|pdf\(")
def density_underflows(reference, X, mean, cov):
    """You form the density and then take its log. Far from the mean it has underflowed to 0 by
    then. Add up the logs of its factors instead."""
    return np.log(np.exp(density(X, mean, cov)))


@mistake(fit="epsilon", at=r"exp\(|\de-\d|finfo|clip\(|maximum\(")
def density_floored(reference, X, mean, cov, epsilon=1e-300):
    """Your logs stop at a floor, as happens when the density is clipped or has a tiny constant
    added. A point 1,000 σ away must give about −500,000: add up logs, and never call exp."""
    yield np.log(np.exp(density(X, mean, cov)) + epsilon)
    yield np.maximum(density(X, mean, cov), np.log(1e-300))


@mistake(at=r"pinv\(|lstsq\(|eigh?\(|svd\(")
def small_variances_lost(reference, X, mean, cov):
    """Small variances get lost beside large ones, as happens in `pinv`, `lstsq`, `eigh` and `svd`.
    `solve` and `cholesky` keep them."""
    yield density(X, mean, cov, squared=distances(X, mean, np.linalg.pinv(cov)))
    for values, vectors in (np.linalg.eigh(cov), np.linalg.svd(cov)[1::-1]):
        squared = np.sum(((X - mean) @ vectors) ** 2 / values, axis=1)
        yield density(X, mean, cov, log_det=np.sum(np.log(values)), squared=squared)
