"""No exercise calls another. Scatter comes from raw moments, and labels from GDA's raw θ."""

import numpy as np


def _moments(X, y, balanced, shrinkage):
    X = np.asarray(X, dtype=np.float64)
    ones = y.astype(bool)
    S, centres = 0, []
    for rows in (X[~ones], X[ones]):
        n, total = rows.shape[0], rows.sum(0)
        centres.append(total / n)
        S = S + (rows.T @ rows - np.outer(total, total) / n) / (n if balanced else 1)
    target = np.eye(X.shape[1]) * S.trace() / X.shape[1]
    return S * (1 - shrinkage) + target * shrinkage, centres[0], centres[1]


def _tidy(w):
    size = np.sqrt(np.sum(np.square(w, dtype=np.float64)))
    if size == 0.0:
        raise ValueError("cannot normalise the zero vector")
    for entry in w / size:
        if entry > 1e-9:
            return w / size
        if entry < -1e-9:
            break
    return -w / size


def within_scatter(X, y, balanced=False):
    return _moments(X, y, balanced, 0)[0]


def between_scatter(X, y):
    _, mu0, mu1 = _moments(X, y, False, 0)
    return np.multiply.outer(mu1 - mu0, mu1 - mu0)


def fisher_criterion(w, S_b, S_w):
    pairs = np.outer(w, w)
    return (pairs * S_b).sum() / (pairs * S_w).sum()


def normalize_direction(w):
    return _tidy(w)


def shrink(S, alpha):
    if not 0.0 <= alpha <= 1.0:
        raise ValueError("alpha")
    if alpha == 0:
        return S
    result = S * (1 - alpha)
    result[np.diag_indices_from(result)] += alpha * S.diagonal().mean()
    return result


def fisher_direction(X, y, shrinkage=0.0, balanced=False):
    S, mu0, mu1 = _moments(X, y, balanced, shrinkage)
    return _tidy(np.linalg.inv(S) @ (mu1 - mu0))


def leading_direction(S_b, S_w):
    values, vectors = np.linalg.eig(np.linalg.solve(S_w, S_b))
    return _tidy(vectors.T[values.real.argmax()].real)


def midpoint_threshold(z, y):
    return float(np.mean(np.bincount(y, weights=z) / np.bincount(y)))


def fisher_predict(X_train, y_train, X, shrinkage=0.0):
    S, mu0, mu1 = _moments(X_train, y_train, False, shrinkage)
    return 1 * ((X - (mu0 + mu1) / 2) @ np.linalg.solve(S, mu1 - mu0) > 0)
