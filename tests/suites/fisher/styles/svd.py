"""Factorisations wherever one will do: SVD, least squares and Cholesky."""

import numpy as np
from numpy.linalg import cholesky, lstsq, norm, svd


def centres_of(values, y):
    return np.stack([np.compress(y == k, values, axis=0).mean(axis=0) for k in np.unique(y)])


def within_scatter(X, y, balanced=False):
    residuals = X - centres_of(X, y)[y]
    if balanced:
        residuals /= np.sqrt(np.bincount(y))[y, None]
    _, singular, basis = svd(residuals, full_matrices=False)
    return basis.T * singular**2 @ basis


def between_scatter(X, y):
    step = np.diff(centres_of(X, y), axis=0)
    return step.T @ step


def fisher_criterion(w, S_b, S_w):
    u = w / norm(w)
    return float(np.vdot(u, S_b @ u) / norm(cholesky(S_w).T @ u) ** 2)


def normalize_direction(w):
    u = np.array(w, dtype=float)
    if np.count_nonzero(u) == 0:
        raise ValueError("zero")
    u /= np.abs(u).max()
    u /= norm(u)
    if next(entry for entry in u if abs(entry) > 1e-9) < 0:
        u *= -1
    return u


def shrink(S, alpha):
    if alpha < 0 or alpha > 1:
        raise ValueError(alpha)
    values, vectors = np.linalg.eigh(S)
    return vectors * ((1 - alpha) * values + alpha * values.mean()) @ vectors.T


def fisher_direction(X, y, shrinkage=0.0, balanced=False):
    low, high = centres_of(X, y)
    matrix = shrink(within_scatter(X, y, balanced), shrinkage)
    return normalize_direction(lstsq(matrix, low - high, rcond=None)[0])


def leading_direction(S_b, S_w):
    basis, singular, _ = svd(S_w)
    whiten = basis / np.sqrt(singular)
    return normalize_direction(whiten @ svd(whiten.T @ S_b @ whiten)[0][:, 0])


def midpoint_threshold(z, y):
    low, high = np.sort(centres_of(z, y))
    return float(low + (high - low) / 2)


def fisher_predict(X_train, y_train, X, shrinkage=0.0):
    w = fisher_direction(X_train, y_train, shrinkage)
    low, high = centres_of(X_train @ w, y_train)
    return (np.sign(X @ w - (low + high) / 2) == np.sign(high - low)).astype(np.uint8)
