"""Whitening with a Cholesky factor, after which every quadratic form is a squared length."""

import numpy as np


def whiten_rows(L, rows):
    return np.linalg.solve(L, rows.T).T


def estimate_phi(y):
    return y.mean()


def class_means(X, y):
    return np.stack([np.average(X, axis=0, weights=y == k) for k in range(2)])


def pooled_covariance(X, y):
    mu0, mu1 = class_means(X, y)
    centred = np.concatenate([X[y == 0] - mu0, X[y == 1] - mu1])
    R = np.linalg.qr(centred / np.sqrt(len(y)), mode="r")
    return R.T @ R


def gaussian_log_density(X, mean, cov):
    L = np.linalg.cholesky(cov)
    lengths = np.linalg.norm(whiten_rows(L, X - mean), axis=1)
    return -(lengths**2) / 2 - np.log(np.sqrt(2 * np.pi) * np.diag(L)).sum()


def log_sum_exp(A):
    ordered = np.sort(A, axis=1)
    return ordered[:, -1] + np.log1p(np.exp(ordered[:, :-1] - ordered[:, -1:]).sum(axis=1))


def log_posterior(X, phi, means, cov):
    L = np.linalg.cholesky(cov)
    offsets = whiten_rows(L, X)[:, None, :] - whiten_rows(L, means)
    scores = np.log([1 - phi, phi]) - (offsets**2).sum(axis=2) / 2
    return scores - log_sum_exp(scores)[:, None]


def linear_boundary(phi, means, cov):
    L = np.linalg.cholesky(cov)
    z0, z1 = whiten_rows(L, means)
    return np.linalg.solve(L.T, z1 - z0), (z0 @ z0 - z1 @ z1) / 2 + np.log(phi) - np.log1p(-phi)


def predict(X, phi, means, cov, threshold=0.5):
    return np.where(log_posterior(X, phi, means, cov)[:, 1] > np.log(threshold), 1, 0)
