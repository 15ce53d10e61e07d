"""Eigenvectors of the correlation matrix, and the posterior as a logistic curve of the boundary."""

import numpy as np


def principal_axes(cov):
    """W with W.T @ cov @ W = I, and log|cov|. Unit variances come first, so eigh loses none."""
    spreads = np.sqrt(np.diag(cov))
    values, vectors = np.linalg.eigh(cov / np.outer(spreads, spreads))
    W = vectors / np.sqrt(values) / spreads[:, None]
    return W, np.log(values).sum() + 2 * np.log(spreads).sum()


def estimate_phi(y):
    return np.bincount(y)[1] / y.size


def class_means(X, y):
    sums = np.zeros((2, X.shape[1]))
    np.add.at(sums, y, X)
    return sums / np.bincount(y)[:, None]


def pooled_covariance(X, y):
    residuals = X - class_means(X, y)[y]
    return np.cov(residuals, rowvar=False, ddof=0).reshape(X.shape[1], X.shape[1])


def gaussian_log_density(X, mean, cov):
    W, log_det = principal_axes(cov)
    return -0.5 * (np.square((X - mean) @ W) + np.log(2 * np.pi)).sum(axis=1) - 0.5 * log_det


def log_sum_exp(A):
    return np.logaddexp.reduce(A, axis=1)


def log_posterior(X, phi, means, cov):
    W, _ = principal_axes(cov)
    z = (X - means.mean(axis=0)) @ W @ ((means[1] - means[0]) @ W) + np.log(phi / (1 - phi))
    return -np.logaddexp(0, np.c_[z, -z])


def linear_boundary(phi, means, cov):
    W, _ = principal_axes(cov)
    theta = W @ W.T @ (means[1] - means[0])
    return theta, np.log(phi / (1 - phi)) - theta @ means.mean(axis=0)


def predict(X, phi, means, cov, threshold=0.5):
    theta, theta0 = linear_boundary(phi, means, cov)
    return 1 * (X @ theta + theta0 > np.log(threshold / (1 - threshold)))
