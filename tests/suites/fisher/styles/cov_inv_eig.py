"""The textbook route: `np.cov`, explicit inverses, and `eig` for both directions."""

import numpy as np


def within_scatter(X, y, balanced=False):
    covariances = [np.atleast_2d(np.cov(X[y == k].T, bias=True)) for k in (0, 1)]
    if balanced:
        return covariances[0] + covariances[1]
    return np.sum(y == 0) * covariances[0] + np.sum(y == 1) * covariances[1]


def between_scatter(X, y):
    column = (np.mean(X[y == 0], axis=0) - np.mean(X[y == 1], axis=0)).reshape(-1, 1)
    return column.dot(column.T)


def fisher_criterion(w, S_b, S_w):
    column = w.reshape(-1, 1)
    return (column.T.dot(S_b).dot(column) / column.T.dot(S_w).dot(column)).item()


def normalize_direction(w):
    if np.linalg.norm(w) < 1e-12:
        raise ValueError("w is zero")
    w = w / np.linalg.norm(w)
    return w * np.sign(w[np.where(np.abs(w) > 1e-9)[0][0]])


def shrink(S, alpha):
    if not (alpha >= 0 and alpha <= 1):
        raise ValueError("alpha must lie in [0, 1]")
    return S + alpha * (np.identity(S.shape[0]) * np.mean(np.diag(S)) - S)


def top_eigenvector(S_b, S_w):
    values, vectors = np.linalg.eig(np.linalg.inv(S_w).dot(S_b))
    return normalize_direction(np.real(vectors[:, np.argsort(np.abs(values))[::-1][0]]))


def fisher_direction(X, y, shrinkage=0.0, balanced=False):
    S_w = within_scatter(X, y, balanced=balanced)
    if shrinkage > 0:
        S_w = shrink(S_w, shrinkage)
    return top_eigenvector(between_scatter(X, y), S_w)


def leading_direction(S_b, S_w):
    return top_eigenvector(S_b, S_w)


def midpoint_threshold(z, y):
    return 0.5 * (np.mean(z[y == 0]) + np.mean(z[y == 1]))


def fisher_predict(X_train, y_train, X, shrinkage=0.0):
    w = fisher_direction(X_train, y_train, shrinkage=shrinkage)
    z = X_train.dot(w)
    if np.mean(z[y_train == 1]) > np.mean(z[y_train == 0]):
        return np.where(X.dot(w) >= midpoint_threshold(z, y_train), 1, 0)
    return np.where(X.dot(w) >= midpoint_threshold(z, y_train), 0, 1)
