"""Python lists, loops and the standard library, with Jacobi rotations for the eigenvalues."""

import math
import statistics

import numpy as np


def columns(X):
    return [[float(value) for value in column] for column in zip(*X, strict=True)]


def dot(a, b):
    return math.fsum(p * q for p, q in zip(a, b, strict=True))


def rotate(rows, p, q, cosine, sine):
    pairs = list(zip(rows[p], rows[q], strict=True))
    rows[p] = [cosine * a - sine * b for a, b in pairs]
    rows[q] = [sine * a + cosine * b for a, b in pairs]


def eigenpairs(S):
    """(eigenvalue, eigenvector) pairs, largest first."""
    A, d = columns(S), len(S)
    vectors = [[float(i == j) for j in range(d)] for i in range(d)]
    size = max(abs(A[i][i]) for i in range(d))
    for _ in range(12):
        for p in range(d):
            for q in range(p + 1, d):
                if abs(A[p][q]) > 1e-18 * size:
                    angle = math.atan2(2 * A[p][q], A[q][q] - A[p][p]) / 2
                    if abs(angle) > math.pi / 4:
                        angle -= math.copysign(math.pi / 2, angle)
                    turn = p, q, math.cos(angle), math.sin(angle)
                    rotate(A, *turn)
                    A = columns(A)
                    rotate(A, *turn)
                    rotate(vectors, *turn)
    return sorted(((A[i][i], vectors[i]) for i in range(d)), reverse=True)


def solve(matrix, right):
    rows = [[*map(float, row), float(b)] for row, b in zip(matrix, right, strict=True)]
    for i, pivot in enumerate(rows):
        for j, row in enumerate(rows):
            if j != i:
                factor = row[i] / pivot[i]
                row[:] = [a - factor * b for a, b in zip(row, pivot, strict=True)]
    return [row[-1] / row[i] for i, row in enumerate(rows)]


def rows_of_class(X, y, k):
    return [row for row, label in zip(X, y, strict=True) if label == k]


def deviations(X, y):
    means = class_means(X, y)
    return [[x - means[k][j] for j, x in enumerate(row)] for row, k in zip(X, y, strict=True)]


def estimate_phi(y):
    return sum(int(label) for label in y) / len(y)


def class_means(X, y):
    return np.array([list(map(statistics.fmean, columns(rows_of_class(X, y, k)))) for k in (0, 1)])


def pooled_covariance(X, y):
    centred = columns(deviations(X, y))
    return np.array([[dot(a, b) / len(y) for b in centred] for a in centred])


def linear_boundary(phi, means, cov):
    theta = solve(cov, [b - a for a, b in zip(*means, strict=True)])
    centre = (dot(theta, means[0]) + dot(theta, means[1])) / 2
    return np.array(theta), math.log(phi) - math.log1p(-phi) - centre


def shrink(S, alpha):
    if alpha < 0 or alpha > 1:
        raise ValueError("alpha is out of range")
    average = statistics.fmean(S[i][i] for i in range(len(S)))
    return add_ridge([[(1 - alpha) * value for value in row] for row in S], alpha * average)


def numerical_rank(S, rtol=1e-10):
    pairs = eigenpairs(S)
    return len([value for value, _ in pairs if value > rtol * pairs[0][0]])


def condition_number(S, rtol=1e-10):
    pairs = eigenpairs(S)
    largest, smallest = pairs[0][0], pairs[-1][0]
    return largest / smallest if smallest > rtol * largest else math.inf


def add_ridge(S, lam):
    if lam < 0:
        raise ValueError("negative ridge")
    rows = [[float(value) for value in row] for row in S]
    for i, row in enumerate(rows):
        row[i] += lam
    return np.array(rows)


def pinv_direction(S, delta, rtol=1e-10):
    w = [0.0] * len(S)
    for value, vector in eigenpairs(S)[: numerical_rank(S, rtol)]:
        for j, entry in enumerate(vector):
            w[j] += dot(vector, delta) / value * entry
    return np.array(w)


def fit_shrunk_gda(X, y, alpha):
    cov = shrink(pooled_covariance(X, y), alpha)
    return linear_boundary(estimate_phi(y), class_means(X, y), cov)


def ledoit_wolf_alpha(X, y):
    S, rows, d = pooled_covariance(X, y), deviations(X, y), len(X[0])
    average = sum(S[j][j] for j in range(d)) / d
    distance = noise = 0.0
    for j in range(d):
        for k in range(d):
            distance += (S[j][k] - average * (j == k)) ** 2
            noise += sum((r[j] * r[k] - S[j][k]) ** 2 for r in rows) / len(rows) ** 2
    return min(1.0, noise / distance) if distance else 0.0


def cross_validate_alpha(X, y, folds, alphas):
    tallies = []
    for alpha in alphas:
        wrong = 0
        for fold in set(folds):
            kept = [i for i in range(len(y)) if folds[i] != fold]
            theta, theta0 = fit_shrunk_gda(X[kept], y[kept], alpha)
            for i in set(range(len(y))) - set(kept):
                wrong += int(dot(X[i], theta) + theta0 > 0) != int(y[i])
        tallies.append(wrong)
    best = max(zip([-wrong for wrong in tallies], alphas, strict=True))[1]
    return float(best), np.array([wrong / len(y) for wrong in tallies])


def naive_bayes_log_odds(X_train, y_train, X, lam=0.0):
    phi = estimate_phi(y_train)
    result = [math.log(phi / (1 - phi))] * len(X)
    for k, sign in ((0, -1), (1, 1)):
        for j, column in enumerate(columns(rows_of_class(X_train, y_train, k))):
            mean, variance = statistics.fmean(column), statistics.pvariance(column) + lam
            for i, row in enumerate(X):
                square = (row[j] - mean) ** 2 / variance
                result[i] -= sign * (math.log(2 * math.pi * variance) + square) / 2
    return np.array(result)


def zscore(X_train, X):
    fitted = [(statistics.mean(c), statistics.pstdev(c) or 1.0) for c in columns(X_train)]
    return np.array([[(x - c) / s for x, (c, s) in zip(row, fitted, strict=True)] for row in X])


def pca_project(X_train, X, k):
    centre = [statistics.fmean(column) for column in columns(X_train)]
    centred = columns(X_train - np.array(centre))
    axes = []
    for _, axis in eigenpairs([[dot(a, b) for b in centred] for a in centred])[:k]:
        axes.append(axis if max(axis, key=abs) > 0 else [-entry for entry in axis])
    return np.array([[dot(row - np.array(centre), axis) for axis in axes] for row in X])


def skew_and_kurtosis(X):
    scores = columns(zscore(X, X))
    skew = [statistics.fmean(z**3 for z in column) for column in scores]
    kurtosis = [statistics.fmean(z**4 for z in column) - 3 for column in scores]
    return np.array(skew), np.array(kurtosis)


def box_cox(x, lam):
    # math.log raises ValueError itself for a value that is not positive.
    logs = [math.log(value) for value in x.flat]
    return np.array([math.expm1(lam * t) / lam if lam else t for t in logs]).reshape(x.shape)


def mad_scores(X):
    scores = []
    for column in columns(X):
        centre = statistics.median(column)
        mad = statistics.median(abs(x - centre) for x in column)
        if mad == 0:
            raise ValueError("no spread")
        scores.append([0.6745 * (x - centre) / mad for x in column])
    return np.array(scores).T


def iqr_fences(X, k=1.5):
    low, high = [], []
    for column in columns(X):
        q1, _, q3 = statistics.quantiles(column, n=4, method="inclusive")
        low.append(q1 - k * (q3 - q1))
        high.append(q3 + k * (q3 - q1))
    return np.array(low), np.array(high)


def shift_prior(log_odds, phi_old, phi_new):
    shift = math.log(phi_new * (1 - phi_old) / (phi_old * (1 - phi_new)))
    return np.array([value + shift for value in log_odds])


def balanced_accuracy(y_true, y_pred):
    right, seen = [0, 0], [0, 0]
    for truth, guess in zip(y_true, y_pred, strict=True):
        seen[truth] += 1
        right[truth] += int(truth == guess)
    return (right[0] / seen[0] + right[1] / seen[1]) / 2
