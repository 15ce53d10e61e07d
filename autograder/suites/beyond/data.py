"""Data for the `beyond` suite. A model is the tuple (priors, means, covs)."""

import numpy as np

from .. import synthetic


def tiny_classes():
    """Three classes of 2, 4 and 2 rows with whole-number means, and class 1 listed first."""
    X = np.array([[4.0, 0], [0, 1], [6, 4], [1, 6], [2, 5], [4, 2], [5, 8], [6, 2]])
    return X, np.array([1, 0, 1, 2, 0, 1, 2, 1])


def tiny_model():
    """Three classes in two dimensions, with diagonal covariances."""
    means = np.array([[1.0, 0], [3, 0], [1, 2]])
    covs = np.array([np.eye(2), np.diag([4.0, 1]), np.diag([1.0, 4])])
    return np.array([0.25, 0.5, 0.25]), means, covs


def line_model():
    """Two classes in one dimension."""
    return np.array([0.25, 0.75]), np.array([[1.0], [3]]), np.array([[[1.0]], [[4]]])


def whole_numbers(X):
    """`X` as integers, spread out so that rounding leaves the rows distinct."""
    return np.rint(3 * X).astype(np.int64)


def priors(rng, K):
    """Priors in random order, no two of them close."""
    weights = rng.permutation(np.arange(1, K + 1) + rng.uniform(0, 0.4, K))
    return weights / weights.sum()


def rare_priors(rng, K):
    """Priors of which one is about 1e-6."""
    return rng.permutation(np.append(priors(rng, K - 1) * (1 - 1e-6), 1e-6))


def means(rng, K, d):
    """Class means off the origin, close enough for the classes to overlap."""
    return rng.uniform(2, 4, d) * rng.choice([-1, 1], d) + 0.8 * rng.standard_normal((K, d))


def model(rng, K, d):
    """Overlapping classes, each with its own prior, shape and spread."""
    covs = [synthetic.covariance(rng, d, condition=4, scale=1 + k) for k in rng.permutation(K)]
    return priors(rng, K), means(rng, K, d), np.array(covs)


def scored_rows(rng, m, K, d):
    """(X, priors, means, covs), with the rows scattered among the classes."""
    shares, centres, covs = model(rng, K, d)
    return centres.mean(axis=0) + 1.2 * rng.standard_normal((m, d)), shares, centres, covs


def scored_integers(rng, m, K, d):
    """As `scored_rows`, with an integer X."""
    X, *fitted = scored_rows(rng, m, K, d)
    return np.rint(X).astype(np.int64), *fitted


def rows_far_from_all(rng, distances):
    """(X, priors, means, covs), with row i moved `distances[i]` σ from every class alike.

    Far rows have densities of 0 in floating point, yet their posteriors stay moderate.
    """
    X, shares, centres, covs = scored_rows(rng, len(distances), K=3, d=2)
    padded = np.pad(covs, ((0, 0), (0, 1), (0, 1)))
    padded[:, 2, 2] = 1
    return np.column_stack([X, distances]), shares, np.pad(centres, ((0, 0), (0, 1))), padded


def one_class_far(rng, m, distance):
    """(X, priors, means, covs), with class 1 about `distance` σ from every row."""
    X, shares, centres, covs = scored_rows(rng, m, K=3, d=2)
    centres[1] += distance * np.linalg.cholesky(covs[1])[:, 0]
    return X, shares, centres, covs


def labelled(y, rows):
    """The arguments of an EM function: `rows`, which is (X, *model), with `y` after X."""
    X, *fitted = rows
    return X, np.array(y), *fitted


def partly_labelled(rng, sizes, unknown, d):
    """(X, y, priors, means, covs): `sizes[k]` rows are labelled k, and `unknown` rows -1."""
    y = synthetic.labels(rng, (unknown, *sizes)) - 1
    return labelled(y, scored_rows(rng, len(y), len(sizes), d))
