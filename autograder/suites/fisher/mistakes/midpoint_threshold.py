import numpy as np

from gdakit.suite import mistake

from .parts import gap, means, split, variants


@mistake
def overall_mean(reference, z, y):
    """You return the mean of all the projections, which is the class means weighted by class size.
    It is dragged toward the larger class. The midpoint counts the two means equally."""
    return z.mean()


@mistake
def weighted_midpoint(reference, z, y):
    """You weight the two class means, by the classes' sizes or spreads. That can be a sensible cut,
    but the midpoint counts them equally."""
    return np.average(means(z, y), weights=np.bincount(y)[::-1])


@variants(weighted_midpoint, (np.std, np.var))
def _(spread, reference, z, y):
    return np.average(means(z, y), weights=[spread(part) for part in split(z, y)][::-1])


@mistake
def difference_of_means(reference, z, y):
    """You subtract the class means, which measures how far apart they are. The point halfway
    between them is half their sum."""
    return gap(z, y) / 2


@variants(difference_of_means, (lambda step: abs(step) / 2, lambda step: -step / 2, float, abs))
def _(adjusted, reference, z, y):
    return adjusted(gap(z, y))


@mistake
def sum_not_halved(reference, z, y):
    """You add the two class means but do not halve the sum."""
    return sum(means(z, y))


@mistake
def missing_brackets(reference, z, y):
    """Only one of your two class means is halved. Division comes before addition, so the sum needs
    brackets."""
    low, high = means(z, y)
    return low + high / 2


@missing_brackets.variant
def _(reference, z, y):
    low, high = means(z, y)
    return high + low / 2


@mistake
def class_1_assumed_higher(reference, z, y):
    """You step half the distance between the means in a fixed direction, which leads away from the
    other class when class 1 is the lower one. Half the sum of the means works either way."""
    return means(z, y)[0] + abs(gap(z, y)) / 2


@mistake
def absolute_value(reference, z, y):
    """Your threshold is never negative, but projections can be. The midpoint is a position on the
    line, not a distance, so it keeps its sign."""
    return abs(reference.midpoint_threshold(z, y))


@mistake
def medians(reference, z, y):
    """You use medians. The threshold lies halfway between the two class means."""
    return np.mean([np.median(part) for part in split(z, y)])


@medians.variant
def _(reference, z, y):
    return np.median(z)


@mistake
def extreme_values(reference, z, y):
    """Your cut lies halfway between a largest and a smallest projection, so it rests on just two
    rows. Use the two class means."""
    return (z.min() + z.max()) / 2


@extreme_values.variant
def _(reference, z, y):
    return (z[y == 0].max() + z[y == 1].min()) / 2


@extreme_values.variant
def _(reference, z, y):
    lower, upper = sorted(split(z, y), key=np.mean)
    return (lower.max() + upper.min()) / 2


@mistake
def wrong_count(reference, z, y):
    """A class's sum is not divided by its own number of rows. Multiplying z by a mask keeps all m
    entries, so `.mean()` then divides by m: select the class's entries instead."""
    return (np.mean(z * (y == 0)) + np.mean(z * (y == 1))) / 2


@wrong_count.variant
def _(reference, z, y):
    first, second = split(z, y)
    return (first.sum() / len(second) + second.sum() / len(first)) / 2


@wrong_count.variant
def _(reference, z, y):
    return z.sum() / 2


@mistake
def labels_as_indices(reference, z, y):
    """Your result depends only on the first and second (or last) entries of z. Integers used as an
    index pick out positions: to select a class you need a boolean mask, such as `y == 1`."""
    return (z[y].mean() + z[1 - y].mean()) / 2


@labels_as_indices.variant
def _(reference, z, y):
    return (z[y].mean() + z[~y].mean()) / 2


@mistake
def one_class_only(reference, z, y):
    """You return the mean of one class. Check that your two masks select different classes."""
    return means(z, y)[0]


@one_class_only.variant
def _(reference, z, y):
    return means(z, y)[1]


@mistake
def rounded_down(reference, z, y):
    """Your threshold is cut down to a whole number. Divide with `/`, and use neither `//` nor
    `int`."""
    return sum(means(z, y)) // 2


@rounded_down.variant
def _(reference, z, y):
    return int(reference.midpoint_threshold(z, y))


@mistake
def step_away_from_the_other_mean(reference, z, y):
    """You start at one class's mean and step half the gap away from the other. Half the sum of the
    means lies between them whichever is higher."""
    return means(z, y)[1] + gap(z, y) / 2


@step_away_from_the_other_mean.variant
def _(reference, z, y):
    return means(z, y)[0] - gap(z, y) / 2
