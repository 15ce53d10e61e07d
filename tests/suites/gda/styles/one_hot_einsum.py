"""One-hot labels and einsum: no loop, no mask, and both classes at once."""

import numpy as np


def one_hot_labels(y):
    return np.eye(2)[y]


def estimate_phi(y):
    return one_hot_labels(y).mean(axis=0)[1]


def class_means(X, y):
    Y = one_hot_labels(y)
    return np.einsum("ik,ij->kj", Y / Y.sum(axis=0), X)


def pooled_covariance(X, y):
    R = X - one_hot_labels(y) @ class_means(X, y)
    return np.einsum("ij,ik->ijk", R, R).mean(axis=0)


def gaussian_log_density(X, mean, cov):
    R = X - mean[np.newaxis]
    quadratic = np.einsum("ij,jk,ik->i", R, np.linalg.inv(cov), R)
    return -0.5 * quadratic - 0.5 * np.linalg.slogdet(2 * np.pi * cov)[1]


def log_sum_exp(A):
    top = A.max(axis=-1, keepdims=True)
    return np.log(np.einsum("ik->i", np.exp(A - top))) + top.squeeze(-1)


def log_posterior(X, phi, means, cov):
    W = np.einsum("kj,jl->kl", means, np.linalg.inv(cov))
    biases = np.log([1 - phi, phi]) - 0.5 * np.einsum("kj,kj->k", W, means)
    logits = np.einsum("ij,kj->ik", X, W) + biases
    logits -= logits.max(axis=1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


def linear_boundary(phi, means, cov):
    W = np.linalg.solve(cov, means.T)
    biases = np.log([1 - phi, phi]) - 0.5 * np.einsum("jk,kj->k", W, means)
    contrast = np.array([-1, 1])
    return W @ contrast, biases @ contrast


def predict(X, phi, means, cov, threshold=0.5):
    costs = np.array([threshold, 1 - threshold])
    return np.argmax(log_posterior(X, phi, means, cov) + np.log(costs), axis=1)
