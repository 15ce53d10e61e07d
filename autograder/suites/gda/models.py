"""Seeded two-class Gaussian models, and points placed where a test wants them."""

from typing import NamedTuple

import numpy as np

from .. import synthetic


class Model(NamedTuple):
    """The parameters, in the order in which the exercises take them."""

    phi: float
    means: np.ndarray
    cov: np.ndarray


def by_hand(phi):
    """A model whose log-odds are 2·x1 + x2 − 7 plus those of the prior."""
    return Model(phi, np.array([[1.0, 1.0], [3.0, 5.0]]), np.diag([1.0, 4.0]))


def unit_vectors(rng, m, d):
    vectors = rng.standard_normal((m, d))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def draw(rng, d, phi, separation=2.0, cov=None):
    """A model off the origin whose means are about `separation` σ apart."""
    cov = synthetic.covariance(rng, d, scale=2) if cov is None else cov
    first = rng.uniform(1, 3, d) * rng.choice([-1, 1], d)
    step = separation * rng.uniform(0.8, 1.2) * unit_vectors(rng, 1, d)[0]
    return Model(phi, np.array([first, first + np.linalg.cholesky(cov) @ step]), cov)


def around(rng, mean, cov, sigmas):
    """One point at each of the Mahalanobis distances `sigmas` from the mean."""
    steps = np.asarray(sigmas)[:, None] * unit_vectors(rng, len(sigmas), len(mean))
    return mean + steps @ np.linalg.cholesky(cov).T


def logit(probability):
    return np.log(probability / (1 - probability))


def with_log_odds(rng, model, log_odds, sideways=1.0):
    """Points with these log-odds, each `sideways` σ off the line through the means."""
    factor = np.linalg.cholesky(model.cov)
    gap = np.linalg.solve(factor, model.means[1] - model.means[0])
    along = gap / (gap @ gap)
    steps = np.outer(np.asarray(log_odds) - logit(model.phi), along)
    if len(gap) > 1:
        across = rng.standard_normal(steps.shape)
        across -= np.outer(across @ gap, along)
        steps += across * (np.asarray(sideways) / np.linalg.norm(across, axis=1))[:, None]
    return model.means.mean(axis=0) + steps @ factor.T
