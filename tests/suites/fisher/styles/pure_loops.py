"""Python lists and loops throughout: Gaussian elimination and power iteration, written out."""

import math

import numpy as np


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def times(matrix, vector):
    return [dot(row, vector) for row in matrix]


def rows_of(X, y, k):
    return [row for row, label in zip(X.tolist(), y.tolist(), strict=True) if label == k]


def mean_of(rows):
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def step_between_means(X, y):
    low, high = mean_of(rows_of(X, y, 0)), mean_of(rows_of(X, y, 1))
    return [b - a for a, b in zip(low, high, strict=True)]


def eliminate(matrix, vector):
    d = len(vector)
    table = [[*row, value] for row, value in zip(matrix, vector, strict=True)]
    for i in range(d):
        pivot = max(range(i, d), key=lambda r: abs(table[r][i]))
        table[i], table[pivot] = table[pivot], table[i]
        for r in range(i + 1, d):
            factor = table[r][i] / table[i][i]
            for c in range(i, d + 1):
                table[r][c] -= factor * table[i][c]
    solution = [0.0] * d
    for i in reversed(range(d)):
        solution[i] = (table[i][d] - dot(table[i][:d], solution)) / table[i][i]
    return solution


def within_scatter(X, y, balanced=False):
    d = len(X[0])
    total = [[0.0] * d for _ in range(d)]
    for k in range(2):
        rows = rows_of(X, y, k)
        mean = mean_of(rows)
        for row in rows:
            for i in range(d):
                for j in range(d):
                    term = (row[i] - mean[i]) * (row[j] - mean[j])
                    total[i][j] += term / len(rows) if balanced else term
    return np.array(total)


def between_scatter(X, y):
    step = step_between_means(X, y)
    return np.array([[a * b for b in step] for a in step])


def fisher_criterion(w, S_b, S_w):
    w = w.tolist()
    return dot(w, times(S_b.tolist(), w)) / dot(w, times(S_w.tolist(), w))


def normalize_direction(w):
    entries = [float(entry) for entry in w]
    length = math.hypot(*entries)
    if length == 0:
        raise ValueError("zero vector")
    for entry in entries:
        if abs(entry / length) > 1e-9:
            length = math.copysign(length, entry)
            break
    return np.array([entry / length for entry in entries])


def shrink(S, alpha):
    if alpha < 0 or alpha > 1:
        raise ValueError("bad alpha")
    d = len(S)
    level = sum(S[i][i] for i in range(d)) / d
    result = [[(1 - alpha) * S[i][j] for j in range(d)] for i in range(d)]
    for i in range(d):
        result[i][i] += alpha * level
    return np.array(result)


def fisher_direction(X, y, shrinkage=0.0, balanced=False):
    matrix = shrink(within_scatter(X, y, balanced), shrinkage).tolist()
    return normalize_direction(np.array(eliminate(matrix, step_between_means(X, y))))


def leading_direction(S_b, S_w):
    columns = [eliminate(S_w.tolist(), column) for column in S_b.tolist()]
    product = list(zip(*columns, strict=True))
    w = [math.sqrt(i + 2) for i in range(len(S_w))]
    for _ in range(200):
        w = times(product, w)
        length = math.hypot(*w)
        w = [entry / length for entry in w]
    return normalize_direction(np.array(w))


def midpoint_threshold(z, y):
    first, second = rows_of(z, y, 0), rows_of(z, y, 1)
    return (sum(first) / len(first) + sum(second) / len(second)) / 2


def fisher_predict(X_train, y_train, X, shrinkage=0.0):
    w = fisher_direction(X_train, y_train, shrinkage).tolist()
    centres = [dot(w, mean_of(rows_of(X_train, y_train, k))) for k in range(2)]
    labels = []
    for row in X.tolist():
        z = dot(w, row)
        labels.append(1 if abs(z - centres[1]) < abs(z - centres[0]) else 0)
    return np.array(labels)
