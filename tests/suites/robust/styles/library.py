"""NumPy's ready-made routines wherever there is one: cov, inv, matrix_rank, cond and pinv."""

import numpy as np


def estimate_phi(y):
    return np.mean(y)


def class_means(X, y):
    return np.array([np.mean(X[y == 0], axis=0), np.mean(X[y == 1], axis=0)])


def pooled_covariance(X, y):
    covs = [np.atleast_2d(np.cov(X[y == k].T, bias=True)) for k in (0, 1)]
    return np.average(covs, axis=0, weights=np.bincount(y))


def linear_boundary(phi, means, cov):
    precision = np.linalg.inv(cov)
    quadratic = means[0] @ precision @ means[0] - means[1] @ precision @ means[1]
    return precision @ (means[1] - means[0]), quadratic / 2 + np.log(phi) - np.log(1 - phi)


def shrink(S, alpha):
    if alpha < 0 or alpha > 1:
        raise ValueError("alpha must lie in [0, 1]")
    return (1 - alpha) * S + alpha * np.mean(np.diag(S)) * np.identity(S.shape[0])


def numerical_rank(S, rtol=1e-10):
    return np.linalg.matrix_rank(S, tol=rtol * np.linalg.norm(S, 2))


def condition_number(S, rtol=1e-10):
    return np.linalg.cond(S) if numerical_rank(S, rtol) == S.shape[0] else float("inf")


def add_ridge(S, lam):
    if lam < 0:
        raise ValueError("lam must be at least 0")
    result = S.astype(float)
    result[np.diag_indices_from(result)] += lam
    return result


def pinv_direction(S, delta, rtol=1e-10):
    return np.linalg.pinv(S, rcond=rtol) @ delta


def fit_shrunk_gda(X, y, alpha):
    phi, means, cov = estimate_phi(y), class_means(X, y), pooled_covariance(X, y)
    theta, theta0 = linear_boundary(phi, means, shrink(cov, alpha))
    return theta, theta0


def ledoit_wolf_alpha(X, y):
    m, d = X.shape
    S = pooled_covariance(X, y)
    distance = np.linalg.norm(S - np.trace(S) / d * np.eye(d), "fro") ** 2
    if distance == 0:
        return 0.0
    residuals = X - class_means(X, y)[y]
    noise = np.mean([np.linalg.norm(np.outer(r, r) - S) ** 2 for r in residuals]) / m
    return np.clip(noise / distance, 0, 1)


def cross_validate_alpha(X, y, folds, alphas):
    errors = np.empty(len(alphas))
    for j, alpha in enumerate(alphas):
        predicted = np.empty_like(y)
        for fold in np.unique(folds):
            theta, theta0 = fit_shrunk_gda(X[folds != fold], y[folds != fold], alpha)
            predicted[folds == fold] = X[folds == fold] @ theta + theta0 > 0
        errors[j] = 1 - np.mean(predicted == y)
    return np.max(alphas[np.isclose(errors, errors.min())]), errors


def naive_bayes_log_odds(X_train, y_train, X, lam=0.0):
    means, scores = class_means(X_train, y_train), []
    for k in (0, 1):
        cov = add_ridge(np.diag(np.var(X_train[y_train == k], axis=0)), lam)
        squares = np.sum((X - means[k]) @ np.linalg.inv(cov) * (X - means[k]), axis=1)
        log_density = -(squares + np.linalg.slogdet(2 * np.pi * cov)[1]) / 2
        scores.append(log_density + np.log(np.mean(y_train == k)))
    return scores[1] - scores[0]


def zscore(X_train, X):
    spread = np.std(X_train, axis=0)
    spread[spread < 1e-12] = 1
    return (X - np.mean(X_train, axis=0)) / spread


def pca_project(X_train, X, k):
    values, vectors = np.linalg.eigh(np.atleast_2d(np.cov(X_train, rowvar=False)))
    vectors = vectors[:, np.argsort(values)[::-1][:k]]
    for j in range(k):
        if vectors[np.argmax(np.abs(vectors[:, j])), j] < 0:
            vectors[:, j] *= -1
    return (X - np.mean(X_train, axis=0)) @ vectors


def skew_and_kurtosis(X):
    second, third, fourth = (np.mean((X - np.mean(X, axis=0)) ** p, axis=0) for p in (2, 3, 4))
    return third / second**1.5, fourth / second**2 - 3


def box_cox(x, lam):
    if np.min(x) <= 0:
        raise ValueError("x must be positive")
    if abs(lam) < 1e-5:
        t = np.log(x)
        return t + lam * t**2 / 2 + lam**2 * t**3 / 6
    return (np.float_power(x, lam) - 1) / lam


def mad_scores(X):
    centre = np.percentile(X, 50, axis=0)
    mad = np.percentile(np.absolute(X - centre), 50, axis=0)
    if not mad.all():
        raise ValueError("a MAD is zero")
    return (X - centre) / mad / 1.482602218505602


def iqr_fences(X, k=1.5):
    q1, q3 = np.percentile(X, 25, axis=0), np.percentile(X, 75, axis=0)
    return (1 + k) * q1 - k * q3, (1 + k) * q3 - k * q1


def shift_prior(log_odds, phi_old, phi_new):
    return log_odds + np.log(phi_new / phi_old) - np.log((1 - phi_new) / (1 - phi_old))


def balanced_accuracy(y_true, y_pred):
    return np.average(y_true == y_pred, weights=1 / np.bincount(y_true)[y_true])
