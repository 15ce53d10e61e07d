"""Python lists and loops with a home-made elimination; NumPy only wraps the results."""

import math

import numpy as np


def eliminate(matrix):
    """Gaussian elimination: the multipliers below the diagonal and U on and above it.

    A positive definite matrix needs no row swaps.
    """
    rows = matrix.tolist()
    for j, pivot_row in enumerate(rows):
        tail = pivot_row[j + 1 :]
        for row in rows[j + 1 :]:
            factor = row[j] = row[j] / pivot_row[j]
            row[j + 1 :] = [a - factor * b for a, b in zip(row[j + 1 :], tail, strict=True)]
    return rows


def substitute(rows, right_side):
    x = list(right_side)
    for i in range(len(x)):
        for j in range(i):
            x[i] -= rows[i][j] * x[j]
    for i in reversed(range(len(x))):
        for j in range(i + 1, len(x)):
            x[i] -= rows[i][j] * x[j]
        x[i] /= rows[i][i]
    return x


def list_dot(u, v):
    total = 0.0
    for a, b in zip(u, v, strict=True):
        total += a * b
    return total


def list_minus(u, v):
    return [a - b for a, b in zip(u, v, strict=True)]


def estimate_phi(y):
    ones = 0
    for label in y:
        if label == 1:
            ones += 1
    return ones / len(y)


def class_means(X, y):
    d = len(X[0])
    sums, counts = [[0.0] * d, [0.0] * d], [0, 0]
    for row, k in zip(X.tolist(), y.tolist(), strict=True):
        counts[k] += 1
        for j in range(d):
            sums[k][j] += row[j]
    return np.array([[total / counts[k] for total in sums[k]] for k in (0, 1)])


def pooled_covariance(X, y):
    d = len(X[0])
    means = class_means(X, y).tolist()
    cov = [[0.0] * d for _ in range(d)]
    for row, k in zip(X.tolist(), y.tolist(), strict=True):
        residual = list_minus(row, means[k])
        for i in range(d):
            for j in range(d):
                cov[i][j] += residual[i] * residual[j] / len(y)
    return np.array(cov)


def gaussian_log_density(X, mean, cov):
    rows = eliminate(cov)
    constant = 0.0
    for j in range(len(rows)):
        constant += math.log(2 * math.pi * rows[j][j])
    result = []
    for x in X.tolist():
        residual = list_minus(x, mean.tolist())
        result.append(-(constant + list_dot(residual, substitute(rows, residual))) / 2)
    return np.array(result)


def log_sum_exp(A):
    result = []
    for row in A.tolist():
        largest = max(row)
        total = 0.0
        for entry in row:
            total += math.exp(entry - largest)
        result.append(largest + math.log(total))
    return np.array(result)


def log_posterior(X, phi, means, cov):
    density0 = gaussian_log_density(X, means[0], cov)
    density1 = gaussian_log_density(X, means[1], cov)
    result = []
    for i in range(len(X)):
        joint0, joint1 = density0[i] + math.log(1 - phi), density1[i] + math.log(phi)
        evidence = log_sum_exp(np.array([[joint0, joint1]]))[0]
        result.append([joint0 - evidence, joint1 - evidence])
    return np.array(result)


def linear_boundary(phi, means, cov):
    mu0, mu1 = means.tolist()
    theta = substitute(eliminate(cov), list_minus(mu1, mu0))
    theta0 = math.log(phi / (1 - phi))
    for j in range(len(theta)):
        theta0 -= theta[j] * (mu0[j] + mu1[j]) / 2
    return np.array(theta), theta0


def predict(X, phi, means, cov, threshold=0.5):
    labels = []
    for _, log_p1 in log_posterior(X, phi, means, cov):
        labels.append(1 if math.exp(log_p1) > threshold else 0)
    return np.array(labels)
