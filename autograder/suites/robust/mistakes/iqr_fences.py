import numpy as np

from gdakit.suite import Credit, mistake


def _fences(q1, q3, k):
    return q1 - k * (q3 - q1), q3 + k * (q3 - q1)


@mistake(at=r"percentile\(")
def percent_for_share(reference, X, k=1.5):
    """Your quartiles are the 0.25th and 0.75th percentiles, both next to the minimum.
    `np.percentile` counts from 0 to 100, and `np.quantile` from 0 to 1."""
    return _fences(*np.percentile(X, [0.25, 0.75], axis=0), k)


@mistake(at=r"0\.[27]5|/ 4\b")
def quarters_of_the_range(reference, X, k=1.5):
    """Your quartiles lie a quarter of the way in from the smallest and largest values, so one
    outlier moves them. A quartile has a quarter of the sorted rows on one side of it."""
    low, high = X.min(axis=0), X.max(axis=0)
    return _fences(low + (high - low) / 4, high - (high - low) / 4, k)


@mistake(at=(r"[-+] k \*", r"median\(|mean\("))
def measured_from_centre(reference, X, k=1.5):
    """You measure both fences from the centre of the data. The low one starts at Q₁, and the high
    one at Q₃."""
    q1, median, q3 = np.percentile(X, [25, 50, 75], axis=0)
    for centre in (median, X.mean(axis=0)):
        yield centre - k * (q3 - q1), centre + k * (q3 - q1)


@mistake(at=(r"(?i)(q_?1|q25|low\w*) \+|(q_?3|q75|up\w*) - k", r" \+ "))
def one_quartile_for_both(reference, X, k=1.5):
    """Both of your fences start at the same quartile. The low one starts at Q₁, and the high one at
    Q₃."""
    q1, q3 = reference.iqr_fences(X, 0)
    yield q1 - k * (q3 - q1), q1 + k * (q3 - q1)
    yield q3 - k * (q3 - q1), q3 + k * (q3 - q1)


@mistake(at=r"(?i)q_?(1|25) (- q_?(3|75)|\+)|q_?(3|75) - k")
def fences_point_inward(reference, X, k=1.5):
    """A fence of yours steps toward the middle of the data. With IQR = Q₃ − Q₁, go down from Q₁ and
    up from Q₃."""
    yield reference.iqr_fences(X, -k)
    yield reference.iqr_fences(X, -k)[0], reference.iqr_fences(X, k)[1]
    yield reference.iqr_fences(X, k)[0], reference.iqr_fences(X, -k)[1]


@mistake(at=r"1\.5")
def k_ignored(reference, X, k=1.5):
    """Your fences are always 1.5 IQR out, whatever `k` is passed."""
    return reference.iqr_fences(X)


@mistake(credit=Credit.CONVENTION, at=(r"method=|interpolation=|median\(", r"//|int\(|round\("))
def other_quartile_rule(reference, X, k=1.5):
    """You use another textbook's quartiles, such as the nearest value or the median of each half.
    Interpolate linearly at positions 0.25 (m − 1) and 0.75 (m − 1), as NumPy does by default."""
    ordered, half = np.sort(X, axis=0).astype(float), len(X) // 2
    yield _fences(ordered[len(X) // 4], ordered[3 * len(X) // 4], k)
    yield _fences(np.median(ordered[:half], axis=0), np.median(ordered[-half:], axis=0), k)
    for method in ("lower", "nearest", "midpoint"):
        yield _fences(*np.percentile(ordered, [25, 75], axis=0, method=method), k)


@mistake(at=(r"clip\(|maximum\(|minimum\(", r"max\(|min\("))
def clipped_to_data(reference, X, k=1.5):
    """You pull the fences in to the range of the data. A fence may lie beyond every value."""
    low, high = reference.iqr_fences(X, k)
    return np.maximum(low, X.min(axis=0)), np.minimum(high, X.max(axis=0))


@mistake(at=r"max\(|min\(")
def whiskers_for_fences(reference, X, k=1.5):
    """You return the most extreme values inside the fences, where a box plot's whiskers end. Return
    the fences themselves, which need not be values in the data."""
    low, high = reference.iqr_fences(X, k)
    return np.where(low <= X, X, np.inf).min(axis=0), np.where(high >= X, X, -np.inf).max(axis=0)


@mistake(at=r"0\.674")
def gaussian_quartiles(reference, X, k=1.5):
    """You work the quartiles out from the mean and standard deviation, as for a Gaussian. Outliers
    move both of those. Read the quartiles from the sorted data."""
    step = 0.6745 * X.std(axis=0)
    return _fences(X.mean(axis=0) - step, X.mean(axis=0) + step, k)
