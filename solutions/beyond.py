"""The reference solution of beyond, built from its master notebook."""

import numpy as np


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


def normalize_direction(w):
    """The (d,) unit vector along w whose first entry of magnitude above 1e-9 is positive.

    w is (d,), float or integer. Raises ValueError if w is the zero vector.
    """
    length = np.linalg.norm(w)
    if length == 0:
        raise ValueError("The zero vector has no direction.")
    unit = w / length
    deciding = unit[np.abs(unit) > 1e-9][0]
    return unit if deciding > 0 else -unit


def class_priors(y):
    """The (K,) shares of the labels 0..K-1 in y, which has shape (m,)."""
    return np.bincount(y) / len(y)


def class_centroids(X, y):
    """The (K, d) class means of X (m, d): row k is the mean of the rows with label k."""
    return np.array([X[y == k].mean(axis=0) for k in range(y.max() + 1)])


def class_covariances(X, y):
    """The (K, d, d) covariances of the classes, each about its own mean and with divisor m_k."""
    deviations = [X[y == k] - mean for k, mean in enumerate(class_centroids(X, y))]
    return np.array([rows.T @ rows / len(rows) for rows in deviations])


def shared_covariance(X, y):
    """The (d, d) maximum-likelihood covariance when all K classes share one."""
    return np.einsum("k,kij->ij", class_priors(y), class_covariances(X, y))


def linear_discriminants(priors, means, cov):
    """(W, b), of shapes (K, d) and (K,), such that LDA's class scores are X @ W.T + b."""
    W = np.linalg.solve(cov, means.T).T
    return W, np.log(priors) - 0.5 * np.sum(W * means, axis=1)


def log_joint(X, priors, means, covs):
    """The (m, K) array whose entry [i, k] is log p(x_i, y = k)."""
    columns = [gaussian_log_density(X, means[k], covs[k]) for k in range(len(priors))]
    return np.column_stack(columns) + np.log(priors)


def class_log_posterior(X, priors, means, covs):
    """The (m, K) array whose entry [i, k] is log P(y = k | x_i)."""
    joint = log_joint(X, priors, means, covs)
    return joint - log_sum_exp(joint)[:, None]


def between_covariance(priors, means):
    """The (d, d) covariance of the class means (K, d), weighted by the priors (K,)."""
    offsets = means - priors @ means
    return (offsets.T * priors) @ offsets


def discriminant_axes(between, within, n_axes):
    """The (d, n_axes) leading solutions of between @ w = λ within @ w, as columns.

    The largest λ is first, w @ within @ w = 1, and signs are those of normalize_direction.
    """
    # In coordinates where `within` is the identity, the problem is symmetric.
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    _, vectors = np.linalg.eigh(whiten @ between @ whiten.T)
    leading = (whiten.T @ vectors[:, ::-1])[:, :n_axes]
    return np.column_stack([w * np.sign(w @ normalize_direction(w)) for w in leading.T])


def newton_step(X, y, theta, theta0, penalty=0.0):
    """(theta, theta0) after one Newton step on logistic regression's penalised log-likelihood.

    The objective is the sum over rows minus (penalty / 2) |theta|²; theta0 is not penalised.
    """
    design = np.column_stack([X, np.ones(len(X))])
    beta = np.append(theta, theta0)
    penalties = np.append(np.full(len(theta), penalty), 0.0)
    p = np.exp(-np.logaddexp(0, -design @ beta))  # the logistic function, without overflow
    gradient = design.T @ (y - p) - penalties * beta
    curvature = (design.T * (p * (1 - p))) @ design + np.diag(penalties)
    beta = beta + np.linalg.solve(curvature, gradient)
    return beta[:-1], float(beta[-1])


def likelihood_ratio_threshold(priors, means, variances):
    """The z, nearest to the midpoint of the means, where two 1-D Gaussian classes are level.

    Each argument has shape (2,). Raises ValueError if one class is more probable everywhere.
    """
    v0, v1 = variances
    delta = means[1] - means[0]
    a = 0.5 / v0 - 0.5 / v1
    b = delta / v1
    c = np.log(priors[1] / priors[0]) - 0.5 * np.log(v1 / v0) - 0.5 * delta**2 / v1
    discriminant = b**2 - 4 * a * c
    if discriminant < 0:
        raise ValueError("one class is the more probable everywhere")
    # This form of the root adds two numbers of the same sign, and never divides by a.
    return float(means[0] - 2 * c / (b + np.sign(b) * np.sqrt(discriminant)))


def sample_model(u, noise, priors, means, covs):
    """(X, y) sampled from the model, using uniform draws u (m,) and normal draws noise (m, d).

    u[i] picks the class from the cumulative priors, and its lower Cholesky factor shapes noise[i].
    """
    # The last sum is left out because rounding can put it just under 1.
    y = np.searchsorted(np.cumsum(priors)[:-1], u, side="right")
    factors = np.linalg.cholesky(covs)
    return means[y] + np.einsum("mij,mj->mi", factors[y], noise), y


def anomaly_scores(X_normal, y_normal, X):
    """-log p(x) for each row of X (n, d), under the QDA model fitted to the normal data alone."""
    priors = class_priors(y_normal)
    means = class_centroids(X_normal, y_normal)
    covs = class_covariances(X_normal, y_normal)
    return -log_sum_exp(log_joint(X, priors, means, covs))


def e_step(X, y, priors, means, covs):
    """The (m, K) responsibilities: the posterior where y is -1, and one-hot where y is known."""
    posterior = np.exp(class_log_posterior(X, priors, means, covs))
    labels = y[:, None]
    return np.where(labels >= 0, labels == np.arange(len(priors)), posterior)


def m_step(X, R):
    """(priors, means, covs) fitted to X (m, d), with row i counted R[i, k] times in class k."""
    counts = R.sum(axis=0)
    means = R.T @ X / counts[:, None]
    deviations = X - means[:, None, :]  # (K, m, d)
    weighted = deviations * (R / counts).T[:, :, None]
    return counts / len(X), means, weighted.transpose(0, 2, 1) @ deviations


def em_log_likelihood(X, y, priors, means, covs):
    """The sum of log p(x, y) over the labelled rows and log p(x) over those where y is -1."""
    joint = log_joint(X, priors, means, covs)
    known = y >= 0
    return float(joint[known, y[known]].sum() + log_sum_exp(joint)[~known].sum())
