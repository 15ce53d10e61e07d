import numpy as np

from gdakit.suite import mistake

from .parts import gap, means, split


def square(step):
    return np.outer(step, step)


def about(centre, X, y, weights=(1, 1)):
    """The scatter of the two class means about `centre`."""
    pairs = zip(weights, means(X, y), strict=True)
    return sum(weight * square(mean - centre) for weight, mean in pairs)


@mistake
def inner_product(reference, X, y):
    """You have the inner product of μ_1 − μ_0 with itself, a single number, and S_b is the outer
    product. On a 1-D array `.T` does nothing, so `v @ v.T` is not a matrix."""
    return gap(X, y) @ gap(X, y)


@inner_product.variant
def _(reference, X, y):
    return np.array([[gap(X, y) @ gap(X, y)]])


@inner_product.variant
def _(reference, X, y):
    return np.full((X.shape[1],) * 2, gap(X, y) @ gap(X, y))


@mistake
def squares_only(reference, X, y):
    """You square the entries of μ_1 − μ_0 one by one, which gives only the diagonal of S_b. The
    outer product also multiplies each entry by every other."""
    return gap(X, y) * gap(X, y).T


@squares_only.variant
def _(reference, X, y):
    return np.diag(gap(X, y) ** 2)


@mistake(credit=0.5)
def weighted_by_class_sizes(reference, X, y):
    """Your S_b is weighted by the class sizes, as in books that sum over the classes about the
    overall mean. It gives the same best direction, but this exercise asks for the plain outer
    product of μ_1 − μ_0."""
    return about(X.mean(axis=0), X, y, np.bincount(y))


@weighted_by_class_sizes.variant
def _(reference, X, y):
    return about(X.mean(axis=0), X, y, np.bincount(y) / len(y))


@weighted_by_class_sizes.variant
def _(reference, X, y):
    return about(sum(means(X, y)) / 2, X, y, np.bincount(y))


@weighted_by_class_sizes.variant
def _(reference, X, y):
    return len(y) * reference.between_scatter(X, y)


@mistake
def about_overall_mean(reference, X, y):
    """You measure each class mean from the mean of all the data, so the class sizes creep in. S_b
    uses the step from one class mean straight to the other."""
    return about(X.mean(axis=0), X, y)


@mistake
def about_midpoint(reference, X, y):
    """Your S_b is half of what it should be, which is the scatter of the two means about their
    midpoint. S_b uses the whole step from one mean to the other."""
    return about(sum(means(X, y)) / 2, X, y)


@mistake
def divided_by_rows(reference, X, y):
    """Your S_b is divided by the number of rows. It is a single outer product, not a sum over the
    rows, so there is nothing to average."""
    return reference.between_scatter(X, y) / len(y)


@mistake
def sums_for_means(reference, X, y):
    """You subtract the classes' sums, not their means. Divide each by its own number of rows."""
    return square(X[y == 1].sum(axis=0) - X[y == 0].sum(axis=0))


@mistake
def wrong_count(reference, X, y):
    """A class's sum is divided by the wrong count: the total number of rows, or the other class's.
    Each mean needs the number of rows in its own class."""
    return square((X[y == 1].sum(axis=0) - X[y == 0].sum(axis=0)) / len(y))


@wrong_count.variant
def _(reference, X, y):
    first, second = split(X, y)
    return square(second.sum(axis=0) / len(first) - first.sum(axis=0) / len(second))


@wrong_count.variant
def _(reference, X, y):
    return square((X[y == 1].sum(axis=0) - X[y == 0].sum(axis=0)) / np.sum(y == 0))


@wrong_count.variant
def _(reference, X, y):
    return square((X[y == 1].sum(axis=0) - X[y == 0].sum(axis=0)) / np.sum(y == 1))


@mistake
def mean_over_wrong_axis(reference, X, y):
    """Each of your class means is one number, averaged over all the features too. Average down the
    rows only, with `axis=0`, to get one entry for each feature."""
    return square(X[y == 1].mean() - X[y == 0].mean())


@mistake
def product_before_difference(reference, X, y):
    """You take outer products of the means themselves. Subtract first: S_b is the outer product of
    the one vector μ_1 − μ_0 with itself."""
    low, high = means(X, y)
    return square(high) - square(low)


@product_before_difference.variant
def _(reference, X, y):
    return np.outer(*means(X, y))


@product_before_difference.variant
def _(reference, X, y):
    return np.outer(*means(X, y)).T


@mistake
def means_added(reference, X, y):
    """You add the two class means. S_b is built from their difference."""
    return square(sum(means(X, y)))


@mistake
def opposite_differences(reference, X, y):
    """Your S_b has the wrong sign, as when one factor is μ_1 − μ_0 and the other is μ_0 − μ_1.
    Either order will do, but use the same one twice."""
    return np.outer(gap(X, y), -gap(X, y))


@mistake
def difference_only(reference, X, y):
    """You return the difference of the means. S_b is that vector's outer product with itself."""
    return gap(X, y)


@mistake
def row_against_column(reference, X, y):
    """Your two means have shapes (d, 1) and (d,), so NumPy broadcasts their difference to a d × d
    table. Give them the same shape before you subtract."""
    low, high = means(X, y)
    table = high[:, None] - low
    return table @ table.T


@row_against_column.variant
def _(reference, X, y):
    low, high = means(X, y)
    table = high - low[:, None]
    return table @ table.T


@mistake
def absolute_difference(reference, X, y):
    """All your entries are positive, because the signs in μ_1 − μ_0 have been dropped. An entry of
    S_b is negative where one feature rises between the classes and the other falls."""
    return square(np.abs(gap(X, y)))


@mistake
def integer_buffer(reference, X, y):
    """With integer X, your class means lose their fractions. An array made with X's dtype can hold
    only whole numbers. Work in float64."""
    low, high = np.array(means(X, y)).astype(X.dtype)
    return square(high - low).astype(np.float64)


@integer_buffer.variant
def _(reference, X, y):
    low, high = np.array(means(X, y)).astype(X.dtype)
    return square(high - low)


@mistake
def two_features_assumed(reference, X, y):
    """Your function works only when there are exactly two features. Take d from the shape of X."""
    return square(gap(X, y).reshape(2, 1))
