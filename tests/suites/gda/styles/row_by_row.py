"""A loop over the rows with NumPy calls inside, each exercise built on the earlier ones."""

import numpy as np


def estimate_phi(y):
    return sum(1 for label in y if label == 1) / len(y)


def class_means(X, y):
    means = np.zeros((2, X.shape[1]))
    counts = np.zeros((2, 1))
    for i in range(len(X)):
        means[y[i]] += X[i]
        counts[y[i]] += 1
    return means / counts


def pooled_covariance(X, y):
    m, d = X.shape
    means = class_means(X, y)
    sigma = np.zeros((d, d))
    for i in range(m):
        column = (X[i] - means[y[i]]).reshape(d, 1)
        sigma += np.dot(column, column.T)
    return sigma / m


def gaussian_log_density(X, mean, cov):
    m, d = X.shape
    log_det = np.linalg.slogdet(cov)[1]
    out = np.zeros(m)
    for i in range(m):
        diff = X[i] - mean
        distance = np.dot(diff, np.linalg.solve(cov, diff))
        out[i] = -d / 2 * np.log(2 * np.pi) - log_det / 2 - distance / 2
    return out


def log_sum_exp(A):
    out = np.zeros(len(A))
    for i, row in enumerate(A):
        c = np.max(row)
        out[i] = c + np.log(np.sum(np.exp(row - c)))
    return out


def log_posterior(X, phi, means, cov):
    priors = [1 - phi, phi]
    out = np.zeros((len(X), 2))
    for i in range(len(X)):
        for k in range(2):
            out[i, k] = np.log(priors[k]) + gaussian_log_density(X[i : i + 1], means[k], cov)[0]
        out[i] -= log_sum_exp(out[i : i + 1])[0]
    return out


def linear_boundary(phi, means, cov):
    theta = np.linalg.solve(cov, means[1] - means[0])
    theta0 = np.log(phi) - np.log(1 - phi)
    for sign, mean in zip((1, -1), means, strict=True):
        theta0 += sign * np.dot(mean, np.linalg.solve(cov, mean)) / 2
    return theta, theta0


def predict(X, phi, means, cov, threshold=0.5):
    posterior = np.exp(log_posterior(X, phi, means, cov))
    labels = np.zeros(len(X), dtype=int)
    for i in range(len(X)):
        if posterior[i][1] > threshold:
            labels[i] = 1
    return labels
