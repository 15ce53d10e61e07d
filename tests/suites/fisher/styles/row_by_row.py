"""NumPy one row at a time: running means, summed outer products and an inverted Cholesky factor."""

import numpy as np


def running_statistics(X, y):
    """Welford's updates of each class's count, mean and scatter."""
    d = X.shape[1]
    counts, centres, scatters = np.zeros(2), np.zeros((2, d)), np.zeros((2, d, d))
    for x, k in zip(X, y, strict=True):
        counts[k] += 1
        before = x - centres[k]
        centres[k] += before / counts[k]
        scatters[k] += np.outer(before, x - centres[k])
    return counts, centres, scatters


def within_scatter(X, y, balanced=False):
    counts, _, scatters = running_statistics(X, y)
    return (scatters / counts[:, None, None] if balanced else scatters).sum(axis=0)


def between_scatter(X, y):
    centres = running_statistics(X, y)[1]
    return np.array([entry * (centres[1] - centres[0]) for entry in centres[1] - centres[0]])


def fisher_criterion(w, S_b, S_w):
    top = bottom = 0.0
    for i, entry in enumerate(w):
        top += entry * np.dot(S_b[i], w)
        bottom += entry * np.dot(S_w[i], w)
    return top / bottom


def normalize_direction(w):
    if all(entry == 0 for entry in w):
        raise ValueError("all entries are zero")
    u = w.astype(float) / np.sqrt(np.dot(w, w))
    i = 0
    while abs(u[i]) <= 1e-9:
        i += 1
    return -u if u[i] < 0 else u


def shrink(S, alpha):
    if alpha > 1:
        raise ValueError("alpha is too large")
    if alpha < 0:
        raise ValueError("alpha is negative")
    result = S.copy()
    result *= 1 - alpha
    for i in range(len(S)):
        result[i, i] += alpha * S.trace() / len(S)
    return result


def fisher_direction(X, y, shrinkage=0.0, balanced=False):
    centres = running_statistics(X, y)[1]
    L = np.linalg.cholesky(shrink(within_scatter(X, y, balanced), shrinkage))
    return normalize_direction(np.linalg.solve(L.T, np.linalg.solve(L, centres[1] - centres[0])))


def leading_direction(S_b, S_w):
    inverse = np.linalg.inv(np.linalg.cholesky(S_w))
    candidates = np.linalg.eigh(inverse @ S_b @ inverse.T)[1].T @ inverse
    return normalize_direction(max(candidates, key=lambda w: fisher_criterion(w, S_b, S_w)))


def midpoint_threshold(z, y):
    return running_statistics(z.reshape(-1, 1), y)[1].sum() / 2


def fisher_predict(X_train, y_train, X, shrinkage=0.0):
    w = fisher_direction(X_train, y_train, shrinkage, False)
    centres = running_statistics(X_train, y_train)[1]
    if np.dot(w, centres[1]) < np.dot(w, centres[0]):
        w = -w
    threshold = midpoint_threshold(X_train @ w, y_train)
    labels = np.zeros(len(X), dtype=np.int8)
    for i, x in enumerate(X):
        labels[i] = np.dot(w, x) > threshold
    return labels
