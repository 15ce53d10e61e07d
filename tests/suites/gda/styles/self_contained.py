"""No function calls another. Single numbers are Python floats and labels are int32."""

import math

import numpy as np


def estimate_phi(y):
    return float(np.count_nonzero(y)) / float(len(y))


def class_means(X, y):
    X = np.asarray(X, dtype=float)
    means = np.empty((2, X.shape[1]))
    means[0] = (1 - y) @ X / np.sum(1 - y)
    means[1] = y @ X / np.sum(y)
    return means


def pooled_covariance(X, y):
    centred = np.array(X, dtype=float)
    for label in np.unique(y):
        rows = np.where(y == label)[0]
        centred[rows] -= centred[rows].mean(axis=0)
    return 1 / len(y) * np.matmul(centred.T, centred)


def gaussian_log_density(X, mean, cov):
    diff = (X - mean).T
    quadratic = np.diag(diff.T.dot(np.linalg.solve(cov, diff)))
    log_det = 2 * sum(math.log(entry) for entry in np.linalg.cholesky(cov).diagonal())
    return -(len(mean) * math.log(math.tau) + log_det + quadratic) / 2


def log_sum_exp(A):
    total = A[:, 0].copy()
    for column in A.T[1:]:
        total = np.logaddexp(total, column)
    return total


def log_posterior(X, phi, means, cov):
    precision = np.linalg.inv(cov)
    d0, d1 = X - means[0], X - means[1]
    a0 = math.log(1 - phi) - 0.5 * (d0.dot(precision) * d0).sum(1)
    a1 = math.log(phi) - 0.5 * (d1.dot(precision) * d1).sum(1)
    evidence = np.logaddexp(a0, a1)
    return np.array([a0 - evidence, a1 - evidence]).T


def linear_boundary(phi, means, cov):
    precision = np.linalg.inv(cov)
    mu0, mu1 = means[0].reshape(-1, 1), means[1].reshape(-1, 1)
    theta = precision.dot(mu1 - mu0)
    theta0 = 0.5 * (mu0 + mu1).T.dot(precision).dot(mu0 - mu1) - math.log((1 - phi) / phi)
    return theta.flatten(), theta0.item()


def predict(X, phi, means, cov, threshold=0.5):
    theta = np.linalg.solve(cov, means[1] - means[0])
    z = (X - (means[0] + means[1]) / 2).dot(theta) + math.log(phi / (1 - phi))
    probability = (1 + np.tanh(z / 2)) / 2
    return np.array(probability > threshold, dtype=np.int32)
