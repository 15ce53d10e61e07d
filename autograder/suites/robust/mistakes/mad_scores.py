import numpy as np

from gdakit.suite import Credit, mistake


def _deviations(X):
    return X - np.median(X, axis=0)


def _mad(X):
    return np.median(np.abs(_deviations(X)), axis=0)


def _scores(deviations, mad):
    if np.any(mad == 0):
        raise ValueError("no spread")
    return deviations / (1.4826 * mad)


@mistake(credit=Credit.SCALE, at=r" / ")
def constant_left_out(reference, X):
    """Your scores are 1.4826 times too large: you divide by the bare MAD. The constant is what
    makes them comparable with z-scores."""
    return reference.mad_scores(X) * 1.4826


@mistake(at=(r"/ 1\.48", r" / "))
def multiplied_by_mad(reference, X):
    """You divide by 1.4826 and then multiply by the MAD. Put the whole divisor in brackets."""
    return reference.mad_scores(X) * _mad(X) ** 2


@mistake(at=(r"mean\(.*abs\(|abs\(.*mean\(", r"mean\("))
def mean_absolute_deviation(reference, X):
    """Your MAD is the mean of the absolute deviations, which one outlier can inflate. It should be
    their median."""
    yield _scores(_deviations(X), np.abs(_deviations(X)).mean(axis=0))
    centred = X - X.mean(axis=0)
    yield _scores(centred, np.abs(centred).mean(axis=0))
    yield _scores(_deviations(X), np.abs(centred).mean(axis=0))


@mistake(at=r"std\(|sqrt\(")
def standard_deviation_kept(reference, X):
    """You centre on the median, but still measure the spread by the standard deviation, which the
    outliers inflate. The MAD is the median of the absolute deviations."""
    for constant in (1, 1.4826):
        yield _scores(_deviations(X), X.std(axis=0) / constant)


@mistake(at=r"mean\(")
def centred_on_mean(reference, X):
    """You measure deviations from the mean, which the outliers drag toward themselves. Use the
    median, both in the score and inside the MAD."""
    centred = X - X.mean(axis=0)
    yield _scores(centred, np.median(np.abs(centred), axis=0))
    yield _scores(centred, _mad(X))
    yield _scores(_deviations(X), np.median(np.abs(centred), axis=0))


@mistake(at=r"abs\(")
def mad_not_centred(reference, X):
    """Your MAD is the median size of the values themselves. It should be the median size of their
    deviations from the median."""
    return _scores(_deviations(X), np.median(np.abs(X), axis=0))


@mistake(at=(r"\[.*// 2\]", r"// 2|\[(mid|half)"))
def middle_value_only(reference, X):
    """With an even number of rows you take one of the two middle values as the median. It is the
    mean of both."""
    deviations = X - np.sort(X, axis=0)[len(X) // 2]
    return _scores(deviations, np.sort(np.abs(deviations), axis=0)[len(X) // 2])


@mistake(fit="epsilon", at=r"\de-\d|\beps")
def epsilon_in_divisor(reference, X, epsilon=1e-15):
    """You add a small constant to the MAD. A column with no spread then gets scores that mean
    nothing: raise ValueError for it, and add nothing."""
    return _deviations(X) / (1.4826 * _mad(X) + epsilon)


@mistake(at=r"^if .*(==|<=) 0")
def one_column_only(reference, X):
    """Your function fails when there are several columns. There is one MAD for each, and an `if`
    cannot judge a whole array: ask whether any of them is 0."""
    if _mad(X) == 0:
        raise ValueError("no spread")
    return reference.mad_scores(X)


@mistake(at=r"close\(|\de-\d|\beps")
def tiny_mad_refused(reference, X):
    """You refuse a MAD that is tiny but not 0. The column is only in small units: compare with
    exactly 0."""
    return _scores(_deviations(X), np.where(np.isclose(_mad(X), 0), 0, _mad(X)))


@mistake(at=r"\) / 2|0\.5 \*")
def half_the_iqr(reference, X):
    """You take half the interquartile range for the MAD. They agree only for symmetric data: take
    the median of the absolute deviations."""
    return _scores(_deviations(X), np.ptp(np.percentile(X, [25, 75], axis=0), axis=0) / 2)
