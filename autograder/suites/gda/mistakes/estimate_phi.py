import numpy as np

from gdakit.suite import Credit, mistake


@mistake(at=r"/")
def odds_not_share(reference, y):
    """You divide the count of class 1 by the count of class 0, which gives the odds. Divide by the
    number of all labels."""
    return np.sum(y == 1) / np.sum(y == 0)


@mistake(credit=Credit.CONVENTION, at=(r"\+ [12]\b.*/|/.*\+ [12]\b", r"\+ [12]$|/"))
def smoothed(reference, y):
    """You add imaginary rows to the counts (Laplace smoothing). The MLE is the plain share."""
    for below in (2, 1):
        yield (np.sum(y) + 1) / (len(y) + below)


@mistake(at=(r"//", r"\bint\(.*(/|mean)|round\(", r"\bint\("))
def always_zero(reference, y):
    """Your result is always 0. `//` and `int` round a share down to 0: divide with `/`."""
    return float(np.sum(y) // len(y))


@mistake(at=r"(min|max)\(|sort|most_common")
def smaller_or_larger_class(reference, y):
    """You choose the class by its size. φ is the share of class 1, whether it is rare or common."""
    for pick in (min, max):
        yield pick(np.mean(y), 1 - np.mean(y))


@mistake(at=(r"len\(.*==|== 1\)\.(size|shape)", r"len\((?!y\))"))
def length_of_the_mask(reference, y):
    """Your result is always 1. `len(y == 1)` is the length of the whole mask, not the number of its
    true entries."""
    return len(y == 1) / len(y)


@mistake(at=(r"= \+1$|(where|nonzero)\((?!.*\[0\])", r"unique\(|^\w+ = 1$"))
def one_counted(reference, y):
    """Your result is 1/m, however many ones there are. `np.where` returns a tuple of one array, so
    its `len` is 1; a counter set with `=` in place of `+=` does the same."""
    return len(np.where(y == 1)) / len(y)


@mistake(credit=Credit.SMALL_CONSTANT, at=r"clip\(|(min|max)(imum)?\(")
def clipped(reference, y):
    """You keep the share away from 0 and 1. Return it as it is, however rare a class may be."""
    for floor in (0.01, 0.05):
        yield np.clip(np.mean(y), floor, 1 - floor)


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo")
def epsilon_in_the_count(reference, y, epsilon=1e-8):
    """You add a small constant to the divisor. There is always a label, so it needs no guard."""
    return np.sum(y) / (len(y) + epsilon)


@mistake(at=(r"range\((1,|.* - 1\))|\[1:\]|:-1\]", r"^while|^\w+ = 1$"))
def label_skipped(reference, y):
    """Your count misses the first label or the last. `range(m)` runs from 0 to m − 1, which is
    every index."""
    for counted in (slice(1, None), slice(-1)):
        yield np.sum(y[counted]) / len(y)
