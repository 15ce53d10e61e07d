import numpy as np

from gdakit.suite import Credit, mistake


def _moments(Z):
    return np.mean(Z**3, axis=0), np.mean(Z**4, axis=0) - 3


def _centred(X):
    return X - X.mean(axis=0)


@mistake(credit=Credit.SCALE, at=(r"\*\* 4|4 / ", r"\b4\b"))
def three_not_subtracted(reference, X):
    """Your kurtosis is 3 too large. The excess kurtosis subtracts a Gaussian's value, 3."""
    skew, kurtosis = reference.skew_and_kurtosis(X)
    return skew, kurtosis + 3


@mistake(at=r"- 3\b")
def three_misplaced(reference, X):
    """You subtract the 3 from the sum of the fourth powers. It is subtracted from their mean."""
    skew, kurtosis = reference.skew_and_kurtosis(X)
    return skew, kurtosis + 3 - 3 / len(X)


@mistake(credit=Credit.CONVENTION, at=r"ddof=1|- 1\b")
def unbiased_divisor(reference, X):
    """You divide by m − 1, in the standard deviation or in the averages of the powers. All the
    divisors here are m."""
    yield _moments(_centred(X) / X.std(axis=0, ddof=1))
    for ddof in (0, 1):
        Z = _centred(X) / X.std(axis=0, ddof=ddof)
        yield np.sum(Z**3, axis=0) / (len(X) - 1), np.sum(Z**4, axis=0) / (len(X) - 1) - 3


@mistake(credit=Credit.CONVENTION, at=r"- [23]\)|bias=False")
def small_sample_correction(reference, X):
    """You apply the small-sample corrections that spreadsheets and pandas use. The exercise asks
    for the plain averages of z³ and z⁴."""
    m, (skew, kurtosis) = len(X), reference.skew_and_kurtosis(X)
    corrected = ((m + 1) * kurtosis + 6) * (m - 1) / ((m - 2) * (m - 3))
    return skew * np.sqrt(m * (m - 1)) / (m - 2), corrected


@mistake(at=r"\*\* [34]|power\(")
def not_scaled(reference, X):
    """You average powers of the deviations without dividing by the standard deviation, so your
    numbers depend on the units."""
    return _moments(_centred(X))


@mistake(at=(r"/.*std\(", r"\*\* [34]"))
def not_centred(reference, X):
    """You take powers without subtracting each column's mean, so your numbers describe where the
    data are, not their shape."""
    yield _moments(X / X.std(axis=0))
    yield _moments(X.astype(float))


@mistake(at=r"/.*var\(|\*\* [34].* / |var\(")
def wrong_power_of_spread(reference, X):
    """You divide by the wrong power of the spread. The third moment is divided by σ³ and the fourth
    by σ⁴, where σ is the standard deviation, not the variance."""
    yield _moments(_centred(X) / X.var(axis=0))
    third, fourth = _moments(_centred(X))
    yield third / X.std(axis=0), (fourth + 3) / X.std(axis=0) - 3


@mistake(at=r"abs\(")
def sign_lost(reference, X):
    """Your skewness is never negative. Keep the sign: it says which tail is the long one."""
    return _moments(np.abs(reference.zscore(X, X)))


@mistake(fit="epsilon", at=r"\de-\d|\beps")
def epsilon_in_divisor(reference, X, epsilon=1e-15):
    """You add a small constant to the standard deviation, which matters in small units. No column
    is constant, so none is needed."""
    return _moments(_centred(X) / (X.std(axis=0) + epsilon))
