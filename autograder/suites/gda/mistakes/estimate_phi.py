import numpy as np

from gdakit.suite import mistake


@mistake
def share_of_class_zero(reference, y):
    """You return the share of class 0, which is 1 − φ. φ is the share of the labels equal to 1."""
    return np.mean(y == 0)


@mistake
def count_not_share(reference, y):
    """You return the number of ones. Divide it by the number of labels."""
    return float(np.sum(y))


@mistake
def odds_not_share(reference, y):
    """You divide the count of class 1 by the count of class 0, which gives the odds. Divide by the
    number of all labels."""
    return np.sum(y == 1) / np.sum(y == 0)


@mistake
def divisor_m_minus_one(reference, y):
    """You divide by m − 1. A share is a plain average, so its divisor is m."""
    return np.sum(y) / (len(y) - 1)


@mistake
def smoothed(reference, y, below=2):
    """You add imaginary rows to the counts (Laplace smoothing). The MLE is the plain share."""
    return (np.sum(y) + 1) / (len(y) + below)


smoothed.vary(below=[1])


@mistake
def always_zero(reference, y):
    """Your result is always 0. `//` and `int` round a share down to 0: divide with `/`."""
    return float(np.sum(y) // len(y))


@mistake
def equal_priors(reference, y):
    """Your result is always ½, whatever the labels. Estimate φ by counting them."""
    return 0.5


@mistake
def percentage(reference, y):
    """You return a percentage. φ is a probability, between 0 and 1."""
    return 100 * np.mean(y)


@mistake
def smaller_or_larger_class(reference, y, pick=min):
    """You choose the class by its size. φ is the share of class 1, whether it is rare or common."""
    return pick(np.mean(y), 1 - np.mean(y))


smaller_or_larger_class.vary(pick=[max])


@mistake
def both_shares(reference, y):
    """You return the shares of both classes. Return only that of class 1, as one float."""
    return np.bincount(y) / len(y)


@mistake
def length_of_the_mask(reference, y):
    """Your result is always 1. `len(y == 1)` is the length of the whole mask, not the number of
    its true entries."""
    return len(y == 1) / len(y)


@mistake
def rounded(reference, y, digits=2):
    """You round the share. Return it in full: a rare class must not end up with a prior of 0."""
    return round(float(np.mean(y)), digits)


rounded.vary(digits=[3, 4, 6])


@mistake
def one_counted(reference, y):
    """Your result is 1/m, however many ones there are. `np.where` returns a tuple of one array, so
    its `len` is 1; a counter set with `=` in place of `+=` does the same."""
    return len(np.where(y == 1)) / len(y)


@mistake
def clipped(reference, y, floor=0.01):
    """You keep the share away from 0 and 1. Return it as it is, however rare a class may be."""
    return np.clip(np.mean(y), floor, 1 - floor)


clipped.vary(floor=[0.05])


@mistake(credit=0.4)
def epsilon_in_the_count(reference, y, epsilon=1e-8):
    """You add a small constant to the divisor. There is always a label, so it needs no guard."""
    return np.sum(y) / (len(y) + epsilon)


epsilon_in_the_count.vary(epsilon=[1e-6])


@mistake
def upside_down(reference, y):
    """Your fraction is upside down. The count of ones goes on top, and m below."""
    return len(y) / np.sum(y)


@mistake
def first_label_only(reference, y):
    """Only the first label counts in your result, as when `return` is indented inside the loop."""
    return y[0] / len(y)


@mistake
def label_skipped(reference, y, counted=slice(1, None)):
    """Your count misses the first label or the last. `range(m)` runs from 0 to m − 1, which is
    every index."""
    return np.sum(y[counted]) / len(y)


label_skipped.vary(counted=[slice(-1)])
