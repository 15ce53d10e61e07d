import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import first_seen, uniform


@mistake(at=r"/|len\(")
def divided_by_classes(reference, y):
    """Each count is divided by the number of classes, K. Divide by the number of rows, so that the
    priors sum to 1."""
    return np.bincount(y) / (y.max() + 1)


@mistake(at=(r"\b1(\.0)? / |ones\(|full\(", r"/ |/="))
def equal_priors(reference, y):
    """Every class gets 1/K. The estimate follows the data: a class with more rows has a larger
    prior."""
    return uniform(np.unique(y))


@mistake(at=(r"\.(values|items|keys)\(\)|fromkeys", r"^return.* for "))
def order_of_appearance(reference, y):
    """The shares are listed in the order in which the labels first appear, as a dict or a `Counter`
    keeps them. Entry k must belong to label k."""
    return reference.class_priors(y)[first_seen(y)]


@mistake(at=(r"most_common|value_counts", r"sort(ed)?\("))
def sorted_by_size(reference, y):
    """The shares are sorted by size, which loses track of whose they are. Entry k must belong to
    label k."""
    yield np.sort(reference.class_priors(y))[::-1]
    yield np.sort(reference.class_priors(y))


@mistake(credit=Credit.SPECIAL_CASE, at=(r"range\(2\)|\b0, 1\b|== [01]\b", r"= 2$|\b1 - "))
def two_classes_only(reference, y):
    """You always return two priors, as in the two-class model. Work out K from the labels."""
    yield np.array([1 - y.mean(), y.mean()])
    yield np.array([np.mean(y == 0), np.mean(y == 1)])


@mistake(at=(r"max\((?!.*\+ 1)|- 1\b", r"range\("))
def last_class_missing(reference, y):
    """The last class is missing. Labels start at 0, so K is one more than the largest label."""
    return reference.class_priors(y)[:-1]


@mistake(credit=Credit.CONVENTION, at=(r"\+ 1\) /|bincount\(.*\+ 1|ones\(", r"/ \(.* \+ "))
def smoothed(reference, y):
    """You add 1 to every count (Laplace smoothing). That is a reasonable estimate, but not the
    maximum-likelihood one, which is the plain share."""
    return (np.bincount(y) + 1) / (len(y) + y.max() + 1)


@mistake(at=(r"len\(.*==|==.*\.(size|shape)", r"len\((?!y\)|np|set)"))
def mask_length_as_count(reference, y):
    """Every prior is 1. The length of a mask such as `y == k` is m whatever it holds; count its
    true entries instead."""
    return np.ones(y.max() + 1)


@mistake(at=(r"sum\(y\[|y\[.*\]\.sum\(|weights=", r"\+= (?!1)|\bsum\("))
def labels_summed(reference, y):
    """You add up the labels instead of counting them, so entry k is k times too large. That works
    only for class 1."""
    return reference.class_priors(y) * np.arange(y.max() + 1)


@mistake(at=r"sum\(y\)|\by\.sum\(")
def divided_by_label_sum(reference, y):
    """Each count is divided by the sum of the labels. Divide by the number of rows."""
    return np.bincount(y) / y.sum()
