from functools import reduce

import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import by_class, first_seen


def sums(X, y):
    return np.array([rows.sum(axis=0) for rows in by_class(X, y)], dtype=float)


@mistake(at=(r"/ (len\([Xy]\)|[Xy]\.s|[mn]\b)", r"mean\(|/|len\(.*=="))
def divided_by_all_rows(reference, X, y):
    """Each class's sum is divided by m, the number of all rows. Divide by the number of rows in
    that class. (Zeroing the other rows and taking a mean has the same effect.)"""
    return sums(X, y) / len(y)


@mistake(at=(r"(mean|average)\((?!.*(axis|\b0\)))", r"\bsum\(.*X|X.*\.sum\(\)"))
def mean_of_all_entries(reference, X, y):
    """Each class is reduced to one number, the mean over its rows and its features together.
    Average down the rows only, so that each feature keeps its own mean."""
    yield np.array([np.full(X.shape[1], rows.mean()) for rows in by_class(X, y)])
    yield np.array([rows.mean() for rows in by_class(X, y)])


@mistake(at=(r"min\(.*max\(|max\(.*min\(|ptp\(", r"/ 2|0\.5", r"min\("))
def middle_of_the_range(reference, X, y):
    """You take the point halfway between each feature's smallest and largest value, so two rows
    decide it. A centroid is the mean, in which every row of the class counts alike."""
    return np.array([(rows.min(axis=0) + rows.max(axis=0)) / 2 for rows in by_class(X, y)])


@mistake(at=(r"median\(|percentile\(|quantile\(", r"// 2"))
def median_for_mean(reference, X, y):
    """You take each feature's median. That resists outliers, but the maximum-likelihood centre of a
    Gaussian is the mean."""
    return np.array([np.median(rows, axis=0) for rows in by_class(X, y)])


@mistake(credit=Credit.SPECIAL_CASE, at=(r"range\(2\)|\b0, 1\b|== [01]\b", r"= 2$|\(\(2, "))
def two_classes_only(reference, X, y):
    """You always return two means, as in the two-class model. Work out K from the labels."""
    return np.array([X[y == k].sum(axis=0) / np.sum(y == k) for k in (0, 1)])


@mistake(at=r"(!=|>) 0\b|== 0\b")
def other_classes_merged(reference, X, y):
    """Every row outside class 0 goes into one class, as in the two-class model. Each of the K
    labels needs a mean of its own."""
    return reference.class_centroids(X, np.minimum(y, 1))


@mistake(at=(r"max\((?!.*\+ 1)|- 1\b", r"range\("))
def last_class_missing(reference, X, y):
    """The last class is missing. Labels start at 0, so K is one more than the largest label."""
    return reference.class_centroids(X, y)[:-1]


@mistake(at=(r"\.(values|items|keys)\(\)|fromkeys", r"^return.* for "))
def order_of_appearance(reference, X, y):
    """The means are listed in the order in which the labels first appear. Row k must belong to
    label k."""
    return reference.class_centroids(X, y)[first_seen(y)]


@mistake(at=r"\]\] \*|X\.mean\(|mean\(X[,)]")
def overall_mean(reference, X, y):
    """Every row of your result is the mean of all of X. Row k should use class k's rows alone."""
    return np.tile(X.mean(axis=0), (y.max() + 1, 1))


@mistake(at=r"/ |/=")
def counts_along_features(reference, X, y):
    """Column j of the class sums is divided by the size of class j: a (K,) array broadcasts along
    the last axis. Each row needs its own count."""
    return sums(X, y) / np.bincount(y)


@mistake(at=(r"\[y(, :)?\] \+?=", r"\] = .*(X\[|\b(x|row)\b)"))
def repeated_index_lost(reference, X, y):
    """Only the last row of each class reaches its sum. In `total[y] += X`, NumPy does not
    accumulate over repeated indices: the last one wins."""
    return np.array([rows[-1] / len(rows) for rows in by_class(X, y)])


@mistake(at=r"split\(|reduceat\(|X\[\w+(\[.*\])?:")
def rows_assumed_sorted(reference, X, y):
    """You cut X into blocks by position, as if each class's rows stood together. The labels may
    come in any order, so pick a class's rows by their label."""
    return reference.class_centroids(X, np.sort(y))


@mistake(at=r"\) / 2|0\.5")
def halfway_at_each_row(reference, X, y):
    """You move halfway to each new row, so the last row counts as much as all the others together.
    The nth row should move a running mean only 1/n of the way."""
    return np.array([reduce(lambda mean, row: (mean + row) / 2, rows) for rows in by_class(X, y)])
