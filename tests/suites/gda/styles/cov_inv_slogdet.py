"""The formulas as the notebook prints them, with np.cov, an explicit inverse and slogdet."""

import numpy as np


def estimate_phi(y):
    return np.sum(y == 1) / y.shape[0]


def class_means(X, y):
    mu0 = np.mean(X[y == 0], axis=0)
    mu1 = np.mean(X[y == 1], axis=0)
    return np.vstack((mu0, mu1))


def pooled_covariance(X, y):
    X0, X1 = X[y == 0], X[y == 1]
    cov0 = np.cov(X0.T, bias=True)
    cov1 = np.cov(X1.T, bias=True)
    return np.atleast_2d((len(X0) * cov0 + len(X1) * cov1) / len(X))


def gaussian_log_density(X, mean, cov):
    d = X.shape[1]
    diff = X - mean
    _, logdet = np.linalg.slogdet(cov)
    mahalanobis = np.sum(diff @ np.linalg.inv(cov) * diff, axis=1)
    return -0.5 * (d * np.log(2 * np.pi) + logdet + mahalanobis)


def log_sum_exp(A):
    c = np.max(A, axis=1)
    return c + np.log(np.sum(np.exp(A - c.reshape(-1, 1)), axis=1))


def log_posterior(X, phi, means, cov):
    a0 = np.log(1 - phi) + gaussian_log_density(X, means[0], cov)
    a1 = np.log(phi) + gaussian_log_density(X, means[1], cov)
    A = np.column_stack((a0, a1))
    return A - log_sum_exp(A).reshape(-1, 1)


def linear_boundary(phi, means, cov):
    mu0, mu1 = means
    inv = np.linalg.inv(cov)
    theta = inv @ (mu1 - mu0)
    theta0 = -0.5 * mu1.T @ inv @ mu1 + 0.5 * mu0.T @ inv @ mu0 + np.log(phi / (1 - phi))
    return theta, theta0


def predict(X, phi, means, cov, threshold=0.5):
    p = np.exp(log_posterior(X, phi, means, cov))[:, 1]
    return (p > threshold).astype(int)
