"""One-hot matrices, einsum and Cholesky factors; no exercise calls another."""

import numpy as np


def _moments(X, y):
    hot = np.eye(2)[y]
    means = np.einsum("ik,ij->kj", hot, X) / hot.sum(axis=0)[:, None]
    residuals = X - hot @ means
    return hot, means, residuals, np.einsum("ij,ik->jk", residuals, residuals) / len(y)


def _toward_sphere(S, alpha):
    return S + alpha * (np.einsum("ii", S) / len(S) * np.eye(len(S)) - S)


def _boundary(phi, means, cov):
    factor = np.linalg.cholesky(cov)
    theta = np.linalg.solve(factor.T, np.linalg.solve(factor, means[1] - means[0]))
    return theta, np.log(phi) - np.log1p(-phi) - np.einsum("kj,j->", means, theta) / 2


def _fit(X, y, alpha):
    hot, means, _, S = _moments(X, y)
    return _boundary(hot[:, 1].mean(), means, _toward_sphere(S, alpha))


def _quantile(X, share):
    ordered, position = np.sort(X, axis=0).astype(float), share * (len(X) - 1)
    weights = np.maximum(0, 1 - np.abs(np.arange(len(X)) - position))
    return weights @ ordered


def estimate_phi(y):
    return float(np.eye(2)[y].mean(axis=0)[1])


def class_means(X, y):
    return _moments(X, y)[1]


def pooled_covariance(X, y):
    return _moments(X, y)[3]


def linear_boundary(phi, means, cov):
    return _boundary(phi, means, cov)


def shrink(S, alpha):
    if not 0 <= alpha <= 1:
        raise ValueError(alpha)
    return _toward_sphere(S, alpha)


def numerical_rank(S, rtol=1e-10):
    values = np.linalg.eigvals(S).real
    return (values > rtol * values.max()).sum(dtype=np.int32)


def condition_number(S, rtol=1e-10):
    values = np.linalg.svd(S, compute_uv=False)
    return np.inf if values[-1] <= rtol * values[0] else values[0] / values[-1]


def add_ridge(S, lam):
    if lam < 0:
        raise ValueError(lam)
    return S + np.diag(np.full(len(S), float(lam)))


def pinv_direction(S, delta, rtol=1e-10):
    return np.linalg.lstsq(S, delta, rcond=rtol)[0]


def fit_shrunk_gda(X, y, alpha):
    return _fit(X, y, alpha)


def ledoit_wolf_alpha(X, y):
    _, _, residuals, S = _moments(X, y)
    noise = np.einsum("ij,ik->ijk", residuals, residuals).var(axis=0).sum() / len(y)
    values = np.linalg.eigvalsh(S)
    distance = len(S) * values.var()
    return float(np.minimum(1, noise / distance)) if distance > 0 else 0.0


def cross_validate_alpha(X, y, folds, alphas):
    models = [[_fit(X[folds != f], y[folds != f], a) for a in alphas] for f in np.unique(folds)]
    slopes = np.array([[theta for theta, _ in row] for row in models])[folds]
    offsets = np.array([[theta0 for _, theta0 in row] for row in models])[folds]
    errors = ((np.einsum("iaj,ij->ia", slopes, X) + offsets > 0) != y[:, None]).mean(axis=0)
    return alphas[np.lexsort((-alphas, errors))[0]], errors


def naive_bayes_log_odds(X_train, y_train, X, lam=0.0):
    hot = np.eye(2)[y_train]
    counts = hot.sum(axis=0)
    means = hot.T @ X_train / counts[:, None]
    variances = hot.T @ (X_train - hot @ means) ** 2 / counts[:, None] + lam
    squares = np.einsum("nkj,kj->nk", (X[:, None] - means) ** 2, 1 / variances)
    return (np.log(counts) - (squares + np.log(variances).sum(axis=1)) / 2) @ [-1.0, 1.0]


def zscore(X_train, X):
    shifted = X_train - X_train[0]
    spread = shifted.std(axis=0)
    return (X - X_train[0] - shifted.mean(axis=0)) / (spread + (spread == 0))


def pca_project(X_train, X, k):
    centred = X_train - X_train.mean(axis=0)
    values, vectors = np.linalg.eig(np.einsum("ij,ik->jk", centred, centred))
    axes = vectors.real[:, np.argsort(-values.real)[:k]]
    axes = axes * np.sign(axes.max(axis=0) + axes.min(axis=0))
    return np.einsum("nj,jk->nk", X - X_train.mean(axis=0), axes)


def skew_and_kurtosis(X):
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return np.einsum("ij,ij,ij->j", Z, Z, Z) / len(X), (Z * Z).var(axis=0) - 2


def box_cox(x, lam):
    if not (x > 0).all():
        raise ValueError(x)
    half = lam * np.log(x) / 2
    return 2 * np.exp(half) * np.sinh(half) / lam if lam else np.log(x)


def mad_scores(X):
    centred = X - _quantile(X, 0.5)
    mad = _quantile(np.abs(centred), 0.5)
    if mad.min() == 0:
        raise ValueError(mad)
    return centred / (1.4826 * mad)


def iqr_fences(X, k=1.5):
    quartiles = np.array([_quantile(X, 0.25), _quantile(X, 0.75)])
    return tuple(np.array([[1 + k, -k], [-k, 1 + k]]) @ quartiles)


def shift_prior(log_odds, phi_old, phi_new):
    priors = np.array([[1 - phi_old, phi_old], [1 - phi_new, phi_new]])
    return log_odds + np.einsum("ij,ij", np.log(priors), [[1, -1], [-1, 1]])


def balanced_accuracy(y_true, y_pred):
    confusion = np.eye(2)[y_true].T @ np.eye(2)[y_pred]
    return np.trace(confusion / confusion.sum(axis=1, keepdims=True)) / 2
