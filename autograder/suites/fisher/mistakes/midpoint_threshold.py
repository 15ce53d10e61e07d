import numpy as np

from gdakit.suite import mistake

from .parts import gap, means, split


@mistake(at=(r"z\.mean\(|mean\(z\)", r"\*.* \+ |average\("))
def overall_mean(reference, z, y):
    """You return the mean of all the projections, which is the class means weighted by class size.
    It is dragged toward the larger class. The midpoint counts the two means equally."""
    return z.mean()


@mistake(at=r"\*.* \+ |average\(")
def weighted_midpoint(reference, z, y):
    """You weight the two class means, by the classes' sizes or spreads. That can be a sensible cut,
    but the midpoint counts them equally."""
    yield np.average(means(z, y), weights=np.bincount(y)[::-1])
    for spread in (np.std, np.var):
        yield np.average(means(z, y), weights=[spread(part) for part in split(z, y)][::-1])


@mistake(at=r" - |diff\(")
def difference_of_means(reference, z, y):
    """You subtract the class means, which measures how far apart they are. The point halfway
    between them is half their sum."""
    for distance in (gap(z, y), -gap(z, y), abs(gap(z, y))):
        yield distance / 2


@mistake(at=r"/ 2\b|0\.5")
def missing_brackets(reference, z, y):
    """Only one of your two class means is halved. Division comes before addition, so the sum needs
    brackets."""
    low, high = means(z, y)
    yield low + high / 2
    yield high + low / 2


@mistake(at=r"abs\(")
def class_1_assumed_higher(reference, z, y):
    """You step half the distance between the means in a fixed direction, which leads away from the
    other class when class 1 is the lower one. Half the sum of the means works either way."""
    return means(z, y)[0] + abs(gap(z, y)) / 2


@mistake(at=r"median\(")
def medians(reference, z, y):
    """You use medians. The threshold lies halfway between the two class means."""
    yield np.mean([np.median(part) for part in split(z, y)])
    yield np.median(z)


@mistake(at=r"(min|max)\(")
def extreme_values(reference, z, y):
    """Your cut lies halfway between a largest and a smallest projection, so it rests on just two
    rows. Use the two class means."""
    yield (z.min() + z.max()) / 2
    yield (z[y == 0].max() + z[y == 1].min()) / 2
    lower, upper = sorted(split(z, y), key=np.mean)
    yield (lower.max() + upper.min()) / 2


@mistake(at=(r"len\(|\.size|\.shape|bincount|mean\(.*\*|\*.*\.mean\(", r"/(?! 2)"))
def wrong_count(reference, z, y):
    """A class's sum is not divided by its own number of rows. Both `len(y == k)` and the `.mean()`
    of z times a mask count all m entries: count, or select, the class's own."""
    first, second = split(z, y)
    yield z.sum() / len(z) / 2
    yield (first.sum() / len(second) + second.sum() / len(first)) / 2


@mistake(at=r"z\[(~|1 - )?y\]")
def labels_as_indices(reference, z, y):
    """Your result depends only on the first and second (or last) entries of z. Integers used as an
    index pick out positions: to select a class you need a boolean mask, such as `y == 1`."""
    yield (z[y].mean() + z[1 - y].mean()) / 2
    yield (z[y].mean() + z[~y].mean()) / 2


@mistake(at=r"y [=!]= ")
def one_class_only(reference, z, y):
    """You return the mean of one class. Check that your two masks select different classes."""
    yield from means(z, y)
