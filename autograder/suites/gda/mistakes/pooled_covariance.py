from functools import partial

import numpy as np

from gdakit.suite import mistake

from .parts import EPSILONS


def scatter(rows):
    centred = rows - rows.mean(axis=0)
    return centred.T @ centred


def class_covariances(X, y, ddof):
    return [scatter(X[y == k]) / (np.sum(y == k) - ddof) for k in (0, 1)]


def covariance_about(X, centres):
    return (X - centres).T @ (X - centres) / len(X)


@mistake(credit=0.6)
def unbiased_divisor(reference, X, y):
    """Your Σ is m/(m−2) times too large: that is the unbiased estimate, and the MLE divides by
    m."""
    return reference.pooled_covariance(X, y) * len(y) / (len(y) - 2)


@mistake(credit=0.6)
def divisor_m_minus_one(reference, X, y):
    """Your Σ is m/(m−1) times too large. `np.cov` divides by m − 1 unless told otherwise, and the
    MLE divides by m."""
    return reference.pooled_covariance(X, y) * len(y) / (len(y) - 1)


@mistake
def scatter_not_covariance(reference, X, y):
    """Your Σ is m times too large: it is the scatter matrix. Divide it by m."""
    return reference.pooled_covariance(X, y) * len(y)


@mistake
def divided_twice(reference, X, y):
    """Your Σ is m times too small: you divide by m twice."""
    return reference.pooled_covariance(X, y) / len(y)


@mistake
def classes_divided_unequally(reference, X, y, power=0):
    """Class 1's scatter is divided by m once, but class 0's is not. Add the two first, in brackets
    or by finishing the loop, and then divide."""
    return scatter(X[y == 0]) / len(y) ** power + scatter(X[y == 1]) / len(y)


classes_divided_unequally.vary(power=[2])


@mistake
def divided_by_d(reference, X, y):
    """You divide by d, the number of features. The divisor is m, the number of rows."""
    return reference.pooled_covariance(X, y) * len(y) / X.shape[1]


@mistake
def unweighted_average(reference, X, y, ddof=0):
    """You average the two class covariances with equal weights, so a small class counts as much as
    a large one. Every row should count equally."""
    return sum(class_covariances(X, y, ddof)) / 2


unweighted_average.vary(ddof=[1])


@mistake
def covariances_summed(reference, X, y, ddof=0):
    """You add the two class covariances. Σ is their average, weighted by the class sizes."""
    return sum(class_covariances(X, y, ddof))


covariances_summed.vary(ddof=[1])


@mistake
def covariances_taken_for_scatters(reference, X, y, ddof=0):
    """You add the class covariances and divide by m, but each is already an average. Multiply each
    by its class's size first."""
    return sum(class_covariances(X, y, ddof)) / len(y)


covariances_taken_for_scatters.vary(ddof=[1])


@mistake(credit=0.4)
def unbiased_class_covariances(reference, X, y):
    """Your weights are right, but each class's covariance divides by its size minus 1, as `np.cov`
    does by default. The MLE divides by the size itself."""
    first, second = class_covariances(X, y, ddof=1)
    return (1 - y.mean()) * first + y.mean() * second


@mistake
def weights_swapped(reference, X, y, ddof=0):
    """Each class's covariance has the other class's weight. Class 1 gets φ, class 0 gets 1 − φ."""
    first, second = class_covariances(X, y, ddof)
    return y.mean() * first + (1 - y.mean()) * second


weights_swapped.vary(ddof=[1])


@mistake
def total_covariance(reference, X, y, ddof=0):
    """You measure every row from the overall mean, so the gap between the classes counts as
    spread. Subtract each row's own class mean."""
    return scatter(X) / (len(y) - ddof)


total_covariance.vary(ddof=[1, 2])


@mistake
def one_class_only(reference, X, y, which=(0, 0)):
    """Your Σ comes from one class alone. Pool the residuals of both."""
    label, ddof = which
    return scatter(X[y == label]) / (len(y) if ddof is None else np.sum(y == label) - ddof)


one_class_only.vary(which=[(1, 0), (0, 1), (1, 1), (0, None), (1, None)])


@mistake
def wrong_class_mean(reference, X, y, pick=(1, 0)):
    """Some rows are measured from the other class's mean. Each row needs the mean of its own."""
    return covariance_about(X, reference.class_means(X, y)[list(pick)][y])


wrong_class_mean.vary(pick=[(0, 0), (1, 1)])


@mistake
def mean_over_wrong_axis(reference, X, y):
    """What you subtract from a row is averaged across the features. A class's mean has one entry
    for each feature, so average down the rows only, with `axis=0`."""
    return covariance_about(X, reference.class_means(X, y).mean(axis=1, keepdims=True)[y])


@mistake
def other_rows_counted(reference, X, y, zeroed=True):
    """Each class's sum runs over all m rows. Multiplying by a mask leaves the other class's rows in
    as zeros, and no mask leaves them in as they are: select rows with `X[y == k]`."""
    rows = [X * (y == k)[:, None] if zeroed else X for k in (0, 1)]
    return sum(map(covariance_about, rows, reference.class_means(X, y)))


other_rows_counted.vary(zeroed=[False])


@mistake
def not_centred(reference, X, y):
    """You multiply the raw rows. Subtract each row's class mean first."""
    return covariance_about(X, 0.0)


@mistake
def inner_product(reference, X, y, spread=True):
    """You take inner products, which are numbers, where outer products, which are d × d matrices,
    are needed. `.T` does nothing to a 1-D array: use `np.outer`."""
    cov = reference.pooled_covariance(X, y)
    return np.full_like(cov, np.trace(cov)) if spread else np.trace(cov)


inner_product.vary(spread=[False])


@mistake
def entrywise_product(reference, X, y):
    """Each row of your Σ holds the variances. For a 1-D residual, `r * r.T` multiplies entry by
    entry: use `np.outer`."""
    cov = reference.pooled_covariance(X, y)
    return np.zeros_like(cov) + np.diag(cov)


@mistake
def column_minus_row(reference, X, y, product="ijk,ilk->jl"):
    """One of x and μ is a column and the other is flat, so their difference broadcasts to a d × d
    table instead of a vector. Give both the same shape."""
    tables = X[:, :, None] - reference.class_means(X, y)[y][:, None, :]
    return np.einsum(product, tables, tables) / len(y)


column_minus_row.vary(product=["ikj,ikl->jl"])


@mistake
def rows_as_variables(reference, X, y, ddof=None):
    """Your matrix pairs rows with rows. Σ pairs features with features, so the transpose belongs on
    the other factor (for `np.cov`, pass `rowvar=False`)."""
    residuals = X - reference.class_means(X, y)[y]
    return residuals @ residuals.T / len(y) if ddof is None else np.cov(residuals, ddof=ddof)


rows_as_variables.vary(ddof=[0, 1])


@rows_as_variables.variant
def _(reference, X, y):
    first, second = (X[y == k] - X[y == k].mean(axis=0) for k in (0, 1))
    return (first @ first.T + second @ second.T) / len(y)


def classes_as_variables(reference, X, y, ddof):
    return sum(np.mean(y == k) * np.cov(X[y == k], ddof=ddof) for k in (0, 1))


rows_as_variables.variant(partial(classes_as_variables, ddof=0))
rows_as_variables.variant(partial(classes_as_variables, ddof=1))


@mistake
def diagonal_only(reference, X, y, as_matrix=True):
    """You have the variances, but not the covariances between features. Σ is a full matrix."""
    variances = np.diag(reference.pooled_covariance(X, y))
    return np.diag(variances) if as_matrix else variances


diagonal_only.vary(as_matrix=[False])


@mistake
def last_row_only(reference, X, y):
    """Only the last row's outer product is left in your Σ. The loop overwrites the sum with `=`
    where it should add with `+=`."""
    residual = X[-1] - reference.class_means(X, y)[y[-1]]
    return np.outer(residual, residual) / len(y)


@mistake(credit=0.4)
def ridge_added(reference, X, y, ridge=1e-3):
    """You add a small constant to the diagonal. Return the MLE as it is, even when singular."""
    return reference.pooled_covariance(X, y) + ridge * np.eye(X.shape[1])


ridge_added.vary(ridge=EPSILONS)


@mistake
def singular_repaired(reference, X, y, ridge=1e-3):
    """When Σ is singular you add a small constant to its diagonal. A singular Σ is still the MLE:
    return it as it is."""
    cov = reference.pooled_covariance(X, y)
    return cov + ridge * np.eye(len(cov)) * (np.linalg.matrix_rank(cov) < len(cov))


singular_repaired.vary(ridge=EPSILONS)


@mistake
def one_row_class(reference, X, y, shaped=np.asarray):
    """Your Σ is right until a class has one row, and then it is NaN. `np.cov` divides by the class
    size minus 1, which is 0 there, and multiplying back cannot undo that."""
    first, second = class_covariances(X, y, ddof=1)
    return shaped(((np.sum(y == 0) - 1) * first + (np.sum(y == 1) - 1) * second) / len(y))


one_row_class.vary(shaped=[np.squeeze])


@mistake
def integer_buffer(reference, X, y):
    """With integer X your residuals are cut down to whole numbers. A copy of X, or
    `zeros_like(X)`, cannot hold fractions: convert to float first."""
    residuals = (X - reference.class_means(X, y)[y]).astype(X.dtype)
    return residuals.T @ residuals / len(y)


@integer_buffer.variant
def _(reference, X, y):
    return covariance_about(X, reference.class_means(X, y).astype(X.dtype)[y])


@mistake
def scalar_for_one_feature(reference, X, y):
    """With one feature your result is a bare number, as `np.cov` gives. It must have shape
    (1, 1)."""
    return reference.pooled_covariance(X, y).squeeze()


@mistake
def two_features_assumed(reference, X, y):
    """Your function works only when d = 2. Take d from the shape of X."""
    total = np.zeros((2, 2))
    total += reference.pooled_covariance(X, y)
    return total


@mistake
def cancellation(reference, X, y):
    """You lose the variance to rounding, as the shortcut "mean of the squares minus square of the
    mean" does: it subtracts two numbers near 1e16. Centre the rows first, then multiply."""
    centres = reference.class_means(X, y)[y]
    return (X.T @ X - centres.T @ centres) / len(y)
