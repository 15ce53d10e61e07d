"""Pieces that the wrong implementations are put together from."""

import numpy as np

# What people add to a matrix or a denominator "to be safe".
EPSILONS = (1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9, 1e-10)


def split(values, y):
    return values[y == 0], values[y == 1]


def means(values, y):
    return tuple(rows.mean(axis=0) for rows in split(values, y))


def gap(X, y):
    low, high = means(X, y)
    return high - low


def scatter(rows, centre=None):
    """The sum of outer products about `centre`, which is by default the rows' own mean."""
    deviations = rows - (rows.mean(axis=0) if centre is None else centre)
    return deviations.T @ deviations


def sample_covariance(rows):
    """What `np.cov` gives: the divisor is one less than the number of rows."""
    return scatter(rows) / (len(rows) - 1)


def unit(w):
    return w / np.linalg.norm(w)


def raising(error):
    raise error("refused")


def variants(known, settings):
    """Decorate `wrong(setting, reference, ...)` into a variant of `known` for each setting."""

    def register(wrong):
        for setting in settings:
            known.variant(lambda *args, _fixed=setting, **options: wrong(_fixed, *args, **options))

    return register
