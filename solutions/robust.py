"""The reference solution of robust, built from its master notebook."""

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


def linear_boundary(phi, means, cov):
    """The coefficients with which X @ theta + theta0 is the log-odds of class 1.

    phi: P(y = 1). means: (2, d). cov: (d, d), positive definite.
    Returns (theta, theta0): a (d,) float64 array and a float.
    """
    theta = np.linalg.solve(cov, means[1] - means[0])
    # The two quadratic terms factor, as a² − b² does, into θ times the midpoint of the means.
    midpoint = (means[0] + means[1]) / 2
    return theta, float(np.log(phi / (1 - phi)) - theta @ midpoint)


def shrink(S, alpha):
    """The (d, d) matrix (1 − alpha) S + alpha (tr S / d) I.

    Raises ValueError unless 0 ≤ alpha ≤ 1.
    """
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha must be between 0 and 1, not {alpha}.")
    d = len(S)
    return (1 - alpha) * S + alpha * (np.trace(S) / d) * np.eye(d)


def numerical_rank(S, rtol=1e-10):
    """The number (an int) of eigenvalues of S (d, d) that exceed rtol times the largest."""
    eigenvalues = np.linalg.eigvalsh(S)
    return int(np.count_nonzero(eigenvalues > rtol * eigenvalues[-1]))


def condition_number(S, rtol=1e-10):
    """Largest over smallest eigenvalue of S (d, d); inf if its numerical rank is below d."""
    if numerical_rank(S, rtol) < len(S):
        return np.inf
    eigenvalues = np.linalg.eigvalsh(S)
    return float(eigenvalues[-1] / eigenvalues[0])


def add_ridge(S, lam):
    """S + lam·I as a new (d, d) float64 array; ValueError if lam is negative."""
    if lam < 0:
        raise ValueError(f"lam must not be negative, got {lam}")
    return S + lam * np.eye(len(S))


def pinv_direction(S, delta, rtol=1e-10):
    """S⁺ delta, shape (d,), using only the eigenvalues of S above rtol times the largest."""
    eigenvalues, axes = np.linalg.eigh(S)
    kept = eigenvalues > rtol * eigenvalues[-1]
    return axes[:, kept] @ (delta @ axes[:, kept] / eigenvalues[kept])


def fit_shrunk_gda(X, y, alpha):
    """(theta (d,), theta0) of GDA whose pooled covariance is shrunk by alpha."""
    cov = shrink(pooled_covariance(X, y), alpha)
    return linear_boundary(estimate_phi(y), class_means(X, y), cov)


def ledoit_wolf_alpha(X, y):
    """Ledoit and Wolf's shrinkage for the pooled covariance: a float from 0 to 1."""
    m = len(X)
    S = pooled_covariance(X, y)
    distance = np.sum((S - shrink(S, 1.0)) ** 2)
    if distance == 0:
        return 0.0
    squared_lengths = np.sum((X - class_means(X, y)[y]) ** 2, axis=1)
    # Σᵢ‖rᵢrᵢᵀ − S‖² = Σᵢ‖rᵢ‖⁴ − m‖S‖², which needs no (m, d, d) array.
    noise = (np.sum(squared_lengths**2) - m * np.sum(S**2)) / m**2
    # Rounding can leave a true zero slightly negative.
    return float(min(1.0, max(0.0, noise / distance)))


def cross_validate_alpha(X, y, folds, alphas):
    """(best, errors): errors[j] is the share of all rows misclassified when held out, at alphas[j].

    best is the alpha with the lowest error, and the largest such alpha if several tie.
    """
    wrong = np.zeros(len(alphas), dtype=int)
    for fold in range(folds.max() + 1):
        held_out = folds == fold
        X_train, y_train = X[~held_out], y[~held_out]
        for j, alpha in enumerate(alphas):
            theta, theta0 = fit_shrunk_gda(X_train, y_train, alpha)
            wrong[j] += np.count_nonzero((X[held_out] @ theta + theta0 > 0) != y[held_out])
    return float(alphas[wrong == wrong.min()].max()), wrong / len(y)


def naive_bayes_log_odds(X_train, y_train, X, lam=0.0):
    """Log-odds of class 1, shape (n,), for the rows of X (n, d) under Gaussian naive Bayes.

    Each class has its own variance for each feature: the MLE (divisor m_k) plus lam.
    """

    def log_joint(rows):
        # Up to terms that both classes share: the 2π, and the m in the prior m_k / m.
        variances = rows.var(axis=0) + lam
        terms = np.log(variances) + (X - rows.mean(axis=0)) ** 2 / variances
        return np.log(len(rows)) - 0.5 * terms.sum(axis=1)

    return log_joint(X_train[y_train == 1]) - log_joint(X_train[y_train == 0])


def zscore(X_train, X):
    """X (n, d) in z-scores, by the column means and standard deviations (divisor m) of X_train.

    A column that is constant in X_train is centred but not scaled.
    """
    constant = (X_train == X_train[0]).all(axis=0)
    return (X - X_train.mean(axis=0)) / np.where(constant, 1.0, X_train.std(axis=0))


def pca_project(X_train, X, k):
    """Scores (n, k) of the rows of X on the first k principal axes of X_train.

    Each axis has unit length, and its entry of largest magnitude is positive.
    """
    centre = X_train.mean(axis=0)
    # The right singular vectors of the centred rows are C's eigenvectors, largest first.
    axes = np.linalg.svd(X_train - centre, full_matrices=False)[2][:k]
    signs = np.sign(axes[np.arange(k), np.abs(axes).argmax(axis=1)])
    return (X - centre) @ axes.T * signs


def skew_and_kurtosis(X):
    """(skewness, excess kurtosis) of each column of X (m, d): two (d,) arrays; divisors are m."""
    Z = zscore(X, X)
    return np.mean(Z**3, axis=0), np.mean(Z**4, axis=0) - 3


def box_cox(x, lam):
    """(x**lam − 1) / lam entry by entry, or ln x for lam = 0; ValueError unless every x > 0."""
    if np.any(x <= 0):
        raise ValueError("Box-Cox needs strictly positive values")
    logs = np.log(x)
    return logs if lam == 0 else np.expm1(lam * logs) / lam


def mad_scores(X):
    """(X − median) / (1.4826·MAD) by column, shape (m, d); ValueError if a column's MAD is 0."""
    deviations = X - np.median(X, axis=0)
    mad = np.median(np.abs(deviations), axis=0)
    if np.any(mad == 0):
        raise ValueError("a column has a MAD of 0, so its scores are undefined")
    return deviations / (1.4826 * mad)


def iqr_fences(X, k=1.5):
    """(Q1 − k·IQR, Q3 + k·IQR) for each column of X (m, d): two (d,) arrays."""
    q1, q3 = np.quantile(X, [0.25, 0.75], axis=0)
    return q1 - k * (q3 - q1), q3 + k * (q3 - q1)


def shift_prior(log_odds, phi_old, phi_new):
    """The log-odds (n,) of class 1 once its prior changes from phi_old to phi_new."""
    return log_odds + np.log(phi_new / (1 - phi_new)) - np.log(phi_old / (1 - phi_old))


def balanced_accuracy(y_true, y_pred):
    """The mean of the two classes' recalls, a float; both arguments are (m,) labels 0 and 1."""
    return float(np.mean([np.mean(y_pred[y_true == k] == k) for k in (0, 1)]))
