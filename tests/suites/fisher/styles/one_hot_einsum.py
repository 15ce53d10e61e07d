"""No masks and no loops: one-hot weights and `einsum`, with a symmetric square root to whiten."""

import numpy as np


def averaging_weights(y):
    one_hot = np.eye(2)[y]
    return one_hot / one_hot.sum(axis=0)


def within_scatter(X, y, balanced=False):
    weights = averaging_weights(y)
    residuals = X - np.einsum("ik,ij->kj", weights, X)[y]
    votes = weights.sum(axis=1) if balanced else np.ones(len(y))
    return np.einsum("i,ij,ik->jk", votes, residuals, residuals)


def between_scatter(X, y):
    step = np.einsum("ik,k,ij->j", averaging_weights(y), [-1, 1], X)
    return step[:, None] * step[None, :]


def fisher_criterion(w, S_b, S_w):
    return np.divide(*np.einsum("i,nij,j->n", w, np.stack([S_b, S_w]), w))


def normalize_direction(w):
    if not np.any(w):
        raise ValueError("no direction")
    u = w * np.einsum("i,i", w, w) ** -0.5
    return u * np.sign(u[np.argmax(np.abs(u) > 1e-9)])


def shrink(S, alpha):
    if np.clip(alpha, 0, 1) != alpha:
        raise ValueError("alpha outside [0, 1]")
    return (1 - alpha) * S + np.diag(np.full(len(S), alpha * np.einsum("ii", S) / len(S)))


def fisher_direction(X, y, shrinkage=0.0, balanced=False):
    inverse = np.linalg.pinv(shrink(within_scatter(X, y, balanced), shrinkage))
    return normalize_direction(inverse @ X.T @ averaging_weights(y) @ [-1, 1])


def leading_direction(S_b, S_w):
    values, vectors = np.linalg.eigh(S_w)
    root = np.einsum("ik,k,jk->ij", vectors, values**-0.5, vectors)
    return normalize_direction(root @ np.linalg.eigh(root @ S_b @ root)[1][:, -1])


def midpoint_threshold(z, y):
    return (z @ averaging_weights(y)).mean()


def fisher_predict(X_train, y_train, X, shrinkage=0.0):
    w = fisher_direction(X_train, y_train, shrinkage)
    centres = (X_train @ w) @ averaging_weights(y_train)
    return np.square(np.subtract.outer(X @ w, centres)).argmin(axis=1).astype(np.int32)
