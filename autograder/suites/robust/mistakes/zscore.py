import numpy as np

from gdakit.suite import Credit, mistake


def _spread(X_train, spread=None):
    """The divisor of each column, with constant columns treated as the exercise asks."""
    spread = X_train.std(axis=0) if spread is None else spread
    return np.where(np.ptp(X_train, axis=0) == 0, 1.0, spread)


def _centred(X_train, X):
    return X - X_train.mean(axis=0)


@mistake(at=r"\bX\.(mean|std|var)\(|(mean|std|var)\(X(,|\[)")
def own_statistics(reference, X_train, X):
    """You take the mean or the spread from `X` itself. Both belong to the model and come from
    `X_train`; otherwise a row's score depends on which other rows arrive with it."""
    yield reference.zscore(X, X)
    yield _centred(X_train, X) / _spread(X)
    yield _centred(X, X) / _spread(X_train)


@mistake(at=r"stack\(|concatenate\(|r_\[|append\(X")
def statistics_of_both(reference, X_train, X):
    """Your mean and spread come from `X_train` and `X` together, so the new rows leak into the
    model. Use `X_train` alone."""
    return reference.zscore(np.vstack([X_train, X]), X)


@mistake(at=r"X_train(\[.*\])? - ")
def training_rows_returned(reference, X_train, X):
    """You return the z-scores of `X_train`. It only supplies the statistics: scale `X`."""
    return reference.zscore(X_train, X_train)


@mistake(credit=Credit.CONVENTION, at=r"ddof=1|- 1\)")
def unbiased_divisor(reference, X_train, X):
    """Your standard deviation divides by m − 1. The exercise uses m, as `np.std` does by
    default."""
    return _centred(X_train, X) / _spread(X_train, X_train.std(axis=0, ddof=1))


@mistake(at=r"var\(|\*\* 2|/ np\.where")
def divided_by_variance(reference, X_train, X):
    """You divide by the variance. A z-score divides by its square root, and so has no units."""
    return _centred(X_train, X) / _spread(X_train) ** 2


@mistake(at=r"- [\w.\[\]]+ / |- .*mean\(.* / ")
def brackets_missing(reference, X_train, X):
    """You compute x − (mean / s): division binds more tightly than subtraction."""
    return X - X_train.mean(axis=0) / _spread(X_train)


@mistake(at=(r"^\S+ == 1|nan_to_num\(", r" / "))
def constant_divided_by_zero(reference, X_train, X):
    """A column that is constant in `X_train` has a spread of 0, and you divide by it. Tidying up
    afterwards is too late: use 1 as that column's spread."""
    yield _centred(X_train, X) / X_train.std(axis=0)
    yield np.nan_to_num(_centred(X_train, X) / X_train.std(axis=0))


@mistake(at=(r"where\(.*, 0(\.0)?[,)]|\] = 0(\.0)?$|^continue", r"zeros\w*\(| \*=? "))
def constant_zeroed(reference, X_train, X):
    """You set a constant column to 0 in every row. New rows may differ from the training constant:
    subtract it, and divide by 1."""
    return reference.zscore(X_train, X) * (np.ptp(X_train, axis=0) > 0)


@mistake(at=r"^continue|where\(|\] = X\[[^-]*$")
def constant_not_centred(reference, X_train, X):
    """You leave a constant column as it is. It is not scaled, but its mean is still subtracted."""
    return np.where(np.ptp(X_train, axis=0) == 0, X, reference.zscore(X_train, X))


@mistake(fit="epsilon", at=r"\de-\d|\beps")
def epsilon_in_divisor(reference, X_train, X, epsilon=1e-15):
    """You keep the divisor from 0 with a tiny constant. A new value in a constant column then gets
    an enormous score: find the constant columns, and divide those by 1."""
    spread = X_train.std(axis=0)
    yield _centred(X_train, X) / (spread + epsilon)
    for floor in (1e-8, 1e-12):
        yield _centred(X_train, X) / np.maximum(spread, floor)
    for floor in (1e-6, 1e-8, 1e-10):
        yield _centred(X_train, X) / np.where(spread == 0, floor, spread)


@mistake(at=r"close\(|\de-\d|\beps")
def small_spread_as_constant(reference, X_train, X):
    """You treat a column with a spread near 1e-9 as constant, as `np.isclose` would. It is only in
    small units. A column is constant when all its entries are equal."""
    spread = X_train.std(axis=0)
    return _centred(X_train, X) / np.where(np.isclose(spread, 0), 1, spread)


@mistake(at=r"(==|!=|>|<=) 0\b")
def spread_compared_with_zero(reference, X_train, X):
    """You miss a constant column such as 0.1, 0.1, 0.1. Its computed mean is off by rounding, so
    its spread is about 1e-17, not 0, and you divide by that. Compare the entries themselves."""
    spread = X_train.std(axis=0)
    return _centred(X_train, X) / np.where(spread == 0, 1, spread)


@mistake(at=r"max\(.* - .*min\(|ptp\((?!.*==)")
def divided_by_range(reference, X_train, X):
    """You divide by each column's range, as min-max scaling does. A z-score counts standard
    deviations."""
    return _centred(X_train, X) / _spread(X_train, np.ptp(X_train, axis=0))
