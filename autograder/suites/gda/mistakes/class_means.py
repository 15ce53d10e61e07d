import numpy as np

from gdakit.suite import mistake


def sums(X, y):
    return np.array([X[y == k].sum(axis=0) for k in (0, 1)], dtype=float)


def counts(y):
    return np.bincount(y)[:, None]


@mistake(at=(r"/=? (len\(|[Xy]\.s|m\b)|mean\(", r"/|\+= 1$"))
def divided_by_all_rows(reference, X, y):
    """You divide each class's sum by m, the number of all rows. Divide it by the number of rows in
    that class."""
    return sums(X, y) / len(y)


@mistake(at=r"/|sum\(y|bincount")
def other_class_count(reference, X, y):
    """You divide a class's sum by the other class's count. Each sum needs its own."""
    for which in ([1, 0], [0, 0], [1, 1]):
        yield sums(X, y) / counts(y)[which]


@mistake(at=r"[-+] 1\)|\) [-+] 1$|ones\(| = 1$|\[1, 1\]")
def count_off_by_one(reference, X, y):
    """Your divisor is off by one. A mean divides by the number of rows in the class, exactly."""
    for extra in (-1, 1):
        yield sums(X, y) / (counts(y) + extra)


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo")
def epsilon_in_the_count(reference, X, y, epsilon=1e-8):
    """You add a small constant to each class's count. Both classes are present, so the division
    needs no guard."""
    return sums(X, y) / (counts(y) + epsilon)


@mistake(at=(r"= \w+ = .*zeros|\)\] \* 2", r"^\w+ = \w+$"))
def one_sum_for_both(reference, X, y):
    """Both of your classes add into the same array. `a = b = np.zeros(d)` and `[np.zeros(d)] * 2`
    each make one array, not two."""
    return X.sum(axis=0) / counts(y)


@mistake(at=r"/|divide\(")
def counts_along_the_features(reference, X, y):
    """Your two counts divide the columns instead of the rows. Shape (2,) broadcasts along the last
    axis: make the counts a column."""
    return sums(X, y) / np.bincount(y)


@mistake(at=r"fromkeys|return_index|not in |y\[0\]|\.(values|items)\(")
def order_of_appearance(reference, X, y):
    """You put first whichever class appears first in y. Row k belongs to label k."""
    return reference.class_means(X, y)[[y[0], 1 - y[0]]]


@mistake(at=(r"hstack|concatenate|mean\((?!.*(axis|\b0\)))", r"sum\((?!.*(axis|\b0\)))"))
def axis_left_out(reference, X, y):
    """You add all the features together, into one number for each class. Sum or average down the
    rows only, with `axis=0`."""
    yield np.array([X[y == k].mean() for k in (0, 1)])
    yield np.array([np.full(X.shape[1], X[y == k].mean()) for k in (0, 1)])
    yield sums(X, y).sum(axis=1) / np.bincount(y)
    yield np.zeros((2, X.shape[1])) + sums(X, y).sum(axis=1, keepdims=True) / counts(y)


@mistake(at=(r"X\[(~|1 - )?y[],]", r"array\(y\)|= (~|1 - )?y$|astype\(int"))
def labels_as_indices(reference, X, y):
    """You use the labels as row numbers: `X[y]` picks rows 0 and 1 over and over. A mask needs
    booleans, as in `y == 1`."""
    for others in (1 - y, ~y):
        yield np.array([X[others].mean(axis=0), X[y].mean(axis=0)])


@mistake(at=r"split\(|X\[(:\w|\w+:)")
def rows_assumed_sorted(reference, X, y):
    """You split the rows by position, as if class 0 came first. The labels may be in any order."""
    cut = np.sum(y == 0)
    return np.array([X[:cut].mean(axis=0), X[cut:].mean(axis=0)])


@mistake(at=(r"\[y\] \+=", r"\] = (X\[\w+(, :)?\]|\w+)$|= \+"))
def one_row_only(reference, X, y):
    """Only one row of each class reaches its sum. Look for `=` in place of `+=`, or for
    `total[y] += X`, in which NumPy does not add up over repeated indices."""
    return np.array([X[y == k][-1] for k in (0, 1)]) / counts(y)
