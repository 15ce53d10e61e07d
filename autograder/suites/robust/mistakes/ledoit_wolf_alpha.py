import numpy as np

from gdakit.suite import Credit, mistake


def _residuals(reference, X, y):
    return X - reference.class_means(X, y)[y]


def _squared_norm(A):
    return np.sum(A**2)


def _terms(R, S=None, size=_squared_norm):
    """The noise N̂ and the distance D for the deviations R."""
    S = R.T @ R / len(R) if S is None else S
    noise = sum(size(np.outer(r, r) - S) for r in R) / len(R) ** 2
    return noise, size(S - np.trace(S) / len(S) * np.eye(len(S)))


def _ratio(noise, distance):
    return 0.0 if distance == 0 else float(min(1, noise / distance))


@mistake(at=r"\bX\.mean\(|mean\(X,")
def overall_mean(reference, X, y):
    """You measure the rows from the mean of all the data, so the gap between the classes counts as
    spread. Each rᵢ is measured from the mean of its own class."""
    yield _ratio(*_terms(X - X.mean(axis=0)))
    yield _ratio(*_terms(X - X.mean(axis=0), reference.pooled_covariance(X, y)))


@mistake(at=r"\bin X\b|outer\(X|\bX\.T @")
def not_centred(reference, X, y):
    """You use the raw rows xᵢ where the formula has rᵢ, the row minus its own class's mean."""
    yield _ratio(*_terms(X.astype(float)))
    yield _ratio(*_terms(X.astype(float), reference.pooled_covariance(X, y)))


@mistake(at=(r"\*\* 2.*(mean\(|/ [mn]$)|mean\(.*\*\* 2", r"/=? ([mn]$|len\()|mean\(\w+\)"))
def divided_by_m_once(reference, X, y):
    """Your N̂ is m times too large, which usually pushes α to 1. Divide the sum by m²: once for the
    variance of one term, and again because S is an average of m terms."""
    noise, distance = _terms(_residuals(reference, X, y))
    return _ratio(noise * len(X), distance)


@mistake(credit=Credit.SPECIAL_CASE, at=r"^(return|alpha =) .* / ")
def not_capped(reference, X, y):
    """Your α can exceed 1, which would give Σ̂ a negative weight. Cap the ratio at 1."""
    noise, distance = _terms(_residuals(reference, X, y))
    return 0.0 if distance == 0 else noise / distance


@mistake(at=r"max(imum)?\(")
def max_for_min(reference, X, y):
    """Your α is never below 1: you take the larger of 1 and N̂/D, and a cap takes the smaller."""
    noise, distance = _terms(_residuals(reference, X, y))
    return 0.0 if distance == 0 else max(1.0, noise / distance)


@mistake(credit=Credit.SPECIAL_CASE, at=(r"^if .*== 0|return 1\b", r"min\(|clip\("))
def zero_distance_unhandled(reference, X, y):
    """When D = 0, as with a single feature, your α is 1: dividing by 0 gives infinity, which the
    cap hides. The exercise asks for 0.0 in that case."""
    noise, distance = _terms(_residuals(reference, X, y))
    return 1.0 if distance == 0 else _ratio(noise, distance)


@mistake(credit=Credit.SMALL_CONSTANT, at=(r"close\(|[<>]=? [\d.]+e-\d", r"\bif .*[<>]"))
def small_distance_as_zero(reference, X, y):
    """You return 0 whenever D is small. D has the units of X to the fourth power, so it is tiny for
    perfectly good data in small units: compare it with exactly 0."""
    noise, distance = _terms(_residuals(reference, X, y))
    return 0.0 if distance < 1e-12 else _ratio(noise, distance)


@mistake(fit="epsilon", at=r"\de-\d|\beps")
def epsilon_in_divisor(reference, X, y, epsilon=1e-12):
    """You add a small constant to D to avoid dividing by 0. In small units it swamps D, and when D
    is 0 it gives the wrong answer: test for D = 0 instead."""
    noise, distance = _terms(_residuals(reference, X, y))
    return _ratio(noise, distance + epsilon)


@mistake(credit=Credit.CONVENTION, at=r"/.* - [12]\)|cov\(")
def unbiased_divisor(reference, X, y):
    """Your S divides by m − 1 or m − 2, as `np.cov` and the unbiased estimate do. The derivation
    needs S to be the plain average of the rᵢrᵢᵀ, with divisor m."""
    R = _residuals(reference, X, y)
    yield _ratio(*_terms(R, R.T @ R / (len(R) - 1)))
    yield _ratio(*_terms(R, R.T @ R / (len(R) - 2)))


@mistake(at=r"norm\((?!.*\*\* 2)|sqrt\(")
def norms_not_squared(reference, X, y):
    """You use a Frobenius norm where the formula has its square. `np.linalg.norm` has already taken
    a square root."""
    R = _residuals(reference, X, y)
    (noise, distance), (plain_noise, plain_distance) = _terms(R), _terms(R, size=np.linalg.norm)
    yield _ratio(plain_noise, plain_distance)
    yield _ratio(noise, plain_distance)
    yield _ratio(plain_noise, distance)


@mistake(at=r"norm\(.*(, |ord=)2\)")
def spectral_norm(reference, X, y):
    """You use the matrix 2-norm, which is the largest singular value. The squared Frobenius norm is
    the sum of the squares of all the entries."""
    return _ratio(*_terms(_residuals(reference, X, y), size=lambda A: np.linalg.norm(A, 2) ** 2))


@mistake(at=(r"\b(\S+) [@*] \1(\.T)? -", r"\b(\S+) [@*] \1\.T|dot\("))
def inner_product(reference, X, y):
    """Your rᵢrᵢᵀ is not a matrix. Transposing a 1-D array does nothing, so `@` gives one number and
    `*` gives a vector; the formula needs the d × d outer product."""
    R, S = _residuals(reference, X, y), reference.pooled_covariance(X, y)
    yield _ratio(sum(_squared_norm(r @ r - S) for r in R) / len(R) ** 2, _terms(R)[1])
    yield _ratio(sum(_squared_norm(r * r - S) for r in R) / len(R) ** 2, _terms(R)[1])


@mistake(at=r"outer\(|einsum\(")
def estimate_not_subtracted(reference, X, y):
    """Your N̂ adds up the sizes of the rᵢrᵢᵀ themselves. Noise is how far each is from their
    average: subtract S before squaring."""
    R = _residuals(reference, X, y)
    return _ratio(np.sum(np.sum(R**2, axis=1) ** 2) / len(R) ** 2, _terms(R)[1])


@mistake(at=r"outer\(.* - |None.* - ")
def noise_about_the_target(reference, X, y):
    """Your N̂ measures each rᵢrᵢᵀ from the target. Noise is how far they lie from their own average,
    S. The target appears only in D."""
    R, S = _residuals(reference, X, y), reference.pooled_covariance(X, y)
    return _ratio(_terms(R, reference.shrink(S, 1.0))[0], _terms(R)[1])


@mistake(at=r"trace\(|diag\(|eye\(|identity\(")
def wrong_target(reference, X, y):
    """Your D measures the distance from S to the wrong matrix. The target has the average variance
    tr S / d in each diagonal entry, and 0 everywhere else."""
    noise, _ = _terms(_residuals(reference, X, y))
    S, identity = reference.pooled_covariance(X, y), np.eye(X.shape[1])
    for target in (identity, np.trace(S) * identity, S * identity, np.trace(S) / len(S)):
        yield _ratio(noise, _squared_norm(S - target))


@mistake(at=r"/ \(\w+ \+ \w+\)")
def noise_counted_twice(reference, X, y):
    """You return N̂/(N̂ + D). D already estimates N + B, the whole denominator, so α is N̂/D."""
    noise, distance = _terms(_residuals(reference, X, y))
    return 0.0 if distance == 0 else noise / (noise + distance)


@mistake(at=r"min\(.* / |clip\(.* / |^return .* / ")
def upside_down(reference, X, y):
    """You divide the distance D by the noise N̂. More noise should mean more shrinkage."""
    noise, distance = _terms(_residuals(reference, X, y))
    return _ratio(distance, noise)
