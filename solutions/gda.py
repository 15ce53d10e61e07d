"""The reference solution of gda, built from its master notebook."""

import numpy as np


def estimate_phi(y):
    """The maximum-likelihood estimate of φ = P(y = 1).

    y: (m,) labels, each 0 or 1.
    Returns a float: the share of class 1.
    """
    return np.count_nonzero(y == 1) / len(y)


def class_means(X, y):
    """The mean of each class.

    X: (m, d) floats or integers. y: (m,) labels, each 0 or 1, in any order.
    Returns a (2, d) float64 array whose row k is the mean of the rows with label k.
    """
    return np.stack([X[y == k].mean(axis=0) for k in (0, 1)])


def pooled_covariance(X, y):
    """The maximum-likelihood estimate of the shared covariance Σ: divisor m, nothing added.

    X: (m, d) floats or integers. y: (m,) labels, each 0 or 1, in any order.
    Returns a (d, d) float64 array, which may be singular.
    """
    # Centring before multiplying keeps the digits that a large offset would swamp.
    residuals = X - class_means(X, y)[y]
    return residuals.T @ residuals / len(X)


def gaussian_log_density(X, mean, cov):
    """The log of the Gaussian density N(mean, cov) at each row of X.

    X: (m, d) floats or integers. mean: (d,). cov: (d, d), symmetric positive definite.
    Returns an (m,) float64 array, finite even where the density or det(cov) is out of range.
    """
    factor = np.linalg.cholesky(cov)
    whitened = np.linalg.solve(factor, (X - mean).T)  # one column for each row of X
    squared_distances = np.sum(whitened**2, axis=0)
    log_determinant = 2 * np.sum(np.log(np.diag(factor)))
    return -0.5 * (len(mean) * np.log(2 * np.pi) + log_determinant + squared_distances)


def log_sum_exp(A):
    """The log of the sum of exp over each row, without overflow or underflow.

    A: (m, K) float64. Entries may be huge or -inf; each row has a finite one.
    Returns an (m,) float64 array.
    """
    largest = A.max(axis=1)
    return largest + np.log(np.exp(A - largest[:, None]).sum(axis=1))


def log_posterior(X, phi, means, cov):
    """The log of each class's posterior probability at each row of X.

    X: (m, d) floats or integers. phi: P(y = 1). means: (2, d). cov: (d, d), positive definite.
    Returns an (m, 2) float64 array whose column k is log P(y = k | x), finite even for far points.
    """
    log_densities = np.column_stack([gaussian_log_density(X, mean, cov) for mean in means])
    log_joints = log_densities + np.log([1 - phi, phi])
    return log_joints - log_sum_exp(log_joints)[:, None]


def linear_boundary(phi, means, cov):
    """The coefficients with which X @ theta + theta0 is the log-odds of class 1.

    phi: P(y = 1). means: (2, d). cov: (d, d), positive definite.
    Returns (theta, theta0): a (d,) float64 array and a float.
    """
    theta = np.linalg.solve(cov, means[1] - means[0])
    # The two quadratic terms factor, as a² − b² does, into θ times the midpoint of the means.
    midpoint = (means[0] + means[1]) / 2
    return theta, float(np.log(phi / (1 - phi)) - theta @ midpoint)


def predict(X, phi, means, cov, threshold=0.5):
    """Label 1 for each row of X where P(y = 1 | x) exceeds the threshold, and 0 elsewhere.

    X: (m, d) floats or integers. phi: P(y = 1). means: (2, d). cov: (d, d), positive definite.
    threshold: a probability strictly between 0 and 1.
    Returns an (m,) array of integers, not booleans.
    """
    theta, theta0 = linear_boundary(phi, means, cov)
    return (X @ theta + theta0 > np.log(threshold / (1 - threshold))).astype(np.int64)
