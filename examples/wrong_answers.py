"""Wrong answers to `gda`, written as students write them: `<exercise>__<what went wrong>`."""

# ruff: noqa: F821

import numpy as np


def estimate_phi__counts_class_zero(y):
    return float(np.sum(y == 0) / len(y))


def estimate_phi__smooths(y):
    return (np.count_nonzero(y) + 1) / (y.size + 2)


def class_means__divides_by_all_rows(X, y):
    m = X.shape[0]
    return np.array([X[y == 0].sum(axis=0) / m, X[y == 1].sum(axis=0) / m])


def class_means__integer_buffer(X, y):
    means = np.zeros_like(X[:2])
    for k in (0, 1):
        means[k] = X[y == k].mean(axis=0)
    return means.astype(float)


def pooled_covariance__unbiased(X, y):
    residuals = X - class_means(X, y)[y]
    return residuals.T @ residuals / (len(X) - 2)


def pooled_covariance__averages_the_classes(X, y):
    first, second = (np.cov(X[y == k], rowvar=False, bias=True) for k in (0, 1))
    return np.atleast_2d((first + second) / 2)


def pooled_covariance__ignores_the_labels(X, y):
    centred = X - X.mean(axis=0)
    return centred.T @ centred / len(X)


def pooled_covariance__centres_in_place(X, y):
    X = np.asarray(X, dtype=float)
    X -= class_means(X, y)[y]
    return X.T @ X / len(X)


def gaussian_log_density__log_of_det(X, mean, cov):
    diff = X - mean
    quadratic = np.sum(diff @ np.linalg.inv(cov) * diff, axis=1)
    return -0.5 * (quadratic + np.log(np.linalg.det(cov)) + len(mean) * np.log(2 * np.pi))


def gaussian_log_density__forgets_the_inverse(X, mean, cov):
    diff = X - mean
    quadratic = np.einsum("ij,jk,ik->i", diff, cov, diff)
    return -0.5 * (quadratic + np.linalg.slogdet(cov)[1] + len(mean) * np.log(2 * np.pi))


def gaussian_log_density__uses_scipy(X, mean, cov):
    from scipy.stats import multivariate_normal

    return np.atleast_1d(multivariate_normal(mean, cov).logpdf(X))


def log_sum_exp__does_not_shift(A):
    return np.log(np.exp(A).sum(axis=1))


def log_sum_exp__shifts_once(A):
    top = A.max()
    return top + np.log(np.exp(A - top).sum(axis=1))


def log_posterior__leaves_out_the_prior(X, phi, means, cov):
    joint = np.column_stack([gaussian_log_density(X, mean, cov) for mean in means])
    return joint - log_sum_exp(joint)[:, None]


def log_posterior__divides_densities(X, phi, means, cov):
    p0 = (1 - phi) * np.exp(gaussian_log_density(X, means[0], cov))
    p1 = phi * np.exp(gaussian_log_density(X, means[1], cov))
    return np.log(np.column_stack([p0, p1]) / (p0 + p1)[:, None])


def linear_boundary__inverts_the_prior(phi, means, cov):
    theta = np.linalg.solve(cov, means[1] - means[0])
    return theta, -theta @ (means[0] + means[1]) / 2 + np.log((1 - phi) / phi)


def predict__ignores_the_threshold(X, phi, means, cov, threshold=0.5):
    return np.argmax(log_posterior(X, phi, means, cov), axis=1)


def predict__compares_a_log_with_a_probability(X, phi, means, cov, threshold=0.5):
    theta, theta0 = linear_boundary(phi, means, cov)
    return (X @ theta + theta0 > threshold).astype(int)
