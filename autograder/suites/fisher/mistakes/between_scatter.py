import numpy as np

from gdakit.suite import Credit, mistake

from .parts import means, split


def square(step):
    return np.outer(step, step)


def about(centre, X, y, weights=(1, 1)):
    """The scatter of the two class means about `centre`."""
    pairs = zip(weights, means(X, y), strict=True)
    return sum(weight * square(mean - centre) for weight, mean in pairs)


@mistake(credit=Credit.CONVENTION, at=r"within_scatter|\*.*(outer\(|@)|(outer\(|@).*\*")
def weighted_by_class_sizes(reference, X, y):
    """Your S_b is weighted by the class sizes, as in books that sum over the classes about the
    overall mean. It gives the same best direction, but this exercise asks for the plain outer
    product of μ_1 − μ_0."""
    yield about(X.mean(axis=0), X, y, np.bincount(y))
    yield about(X.mean(axis=0), X, y, np.bincount(y) / len(y))
    yield about(sum(means(X, y)) / 2, X, y, np.bincount(y))
    yield len(y) * reference.between_scatter(X, y)


@mistake(at=r"X\.mean\(|mean\(X[,)]|outer\(")
def about_overall_mean(reference, X, y):
    """You measure each class mean from the mean of all the data, so the class sizes creep in. S_b
    uses the step from one class mean straight to the other."""
    return about(X.mean(axis=0), X, y)


@mistake(at=r"/|mean\(.*\*")
def wrong_count(reference, X, y):
    """A class's sum is divided by the wrong count: the total number of rows, or the other class's.
    Each mean needs the number of rows in its own class."""
    first, second = (rows.sum(axis=0) for rows in split(X, y))
    m_0, m_1 = np.bincount(y)
    yield square(second / m_0 - first / m_1)
    for count in (len(y), m_0, m_1):
        yield square((second - first) / count)


@mistake(at=r"outer\(|@|dot\(")
def product_before_difference(reference, X, y):
    """You take outer products of the means themselves. Subtract first: S_b is the outer product of
    the one vector μ_1 − μ_0 with itself."""
    low, high = means(X, y)
    yield square(high) - square(low)
    yield np.outer(low, high)
    yield np.outer(high, low)


@mistake(at=r" \+ |sum\(\w+\)")
def means_added(reference, X, y):
    """You add the two class means. S_b is built from their difference."""
    return square(sum(means(X, y)))


@mistake(credit=Credit.SPECIAL_CASE, at=r"X\.dtype|_like\(X|dtype=int|astype\(int")
def integer_buffer(reference, X, y):
    """With integer X, your class means lose their fractions. An array made with X's dtype can hold
    only whole numbers. Work in float64."""
    low, high = np.array(means(X, y)).astype(X.dtype)
    yield square(high - low).astype(np.float64)
    yield square(high - low)
