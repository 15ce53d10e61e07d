import numpy as np

from gdakit.suite import Credit, mistake


def scatter(rows):
    centred = rows - rows.mean(axis=0)
    return centred.T @ centred


def class_covariances(X, y, ddof):
    return [scatter(X[y == k]) / (np.sum(y == k) - ddof) for k in (0, 1)]


def covariance_about(X, centres):
    return (X - centres).T @ (X - centres) / len(X)


@mistake(credit=Credit.CONVENTION, at=(r"- (2\b|len\()|ddof=2", r"/|\bcov\("))
def unbiased_divisor(reference, X, y):
    """Your Σ is m/(m−2) times too large: that is the unbiased estimate, and the MLE divides by
    m."""
    return reference.pooled_covariance(X, y) * len(y) / (len(y) - 2)


@mistake(at=r"^return")
def scatter_not_covariance(reference, X, y):
    """Your Σ is m times too large: it is the scatter matrix. Divide it by m."""
    return reference.pooled_covariance(X, y) * len(y)


@mistake(at=r"/")
def classes_divided_unequally(reference, X, y):
    """Class 1's scatter is divided by m once, but class 0's is not. Add the two first, in brackets
    or by finishing the loop, and then divide."""
    for power in (0, 2):
        yield scatter(X[y == 0]) / len(y) ** power + scatter(X[y == 1]) / len(y)


@mistake(at=(r"^[mnN] = .*shape\[1\]|/=? (\w+\.shape\[1\]|d\b)", r"/|\.shape$"))
def divided_by_d(reference, X, y):
    """You divide by d, the number of features. The divisor is m, the number of rows."""
    return reference.pooled_covariance(X, y) * len(y) / X.shape[1]


@mistake(at=(r"/ 2\b|0\.5", r"mean\("))
def unweighted_average(reference, X, y):
    """You average the two class covariances with equal weights, so a small class counts as much as
    a large one. Every row should count equally."""
    for ddof in (0, 1):
        yield sum(class_covariances(X, y, ddof)) / 2


@mistake(at=r"^return|\+")
def covariances_summed(reference, X, y):
    """You add the two class covariances. Σ is their average, weighted by the class sizes."""
    for ddof in (0, 1):
        yield sum(class_covariances(X, y, ddof))


@mistake(at=(r"\bcov\(", r"/"))
def covariances_taken_for_scatters(reference, X, y):
    """You add the class covariances and divide by m, but each is already an average. Multiply each
    by its class's size first."""
    for ddof in (0, 1):
        yield sum(class_covariances(X, y, ddof)) / len(y)


@mistake(credit=Credit.CONVENTION, at=r"\bcov\(|/.* - 1\)")
def unbiased_class_covariances(reference, X, y):
    """Your weights are right, but each class's covariance divides by its size minus 1, as `np.cov`
    does by default. The MLE divides by the size itself."""
    first, second = class_covariances(X, y, ddof=1)
    return (1 - y.mean()) * first + y.mean() * second


@mistake(at=(r"\*.* \+ .*\*", r"\(1 - "))
def weights_swapped(reference, X, y):
    """Each class's covariance has the other class's weight. Class 1 gets φ, class 0 gets 1 − φ."""
    for ddof in (0, 1):
        first, second = class_covariances(X, y, ddof)
        yield y.mean() * first + (1 - y.mean()) * second


@mistake(at=r"X\.mean\(|mean\(X[,)]|\bcov\(X[.,)]")
def total_covariance(reference, X, y):
    """You measure every row from the overall mean, so the gap between the classes counts as spread.
    Subtract each row's own class mean."""
    for ddof in (0, 1):
        yield scatter(X) / (len(y) - ddof)


@mistake(at=r"/ 2\b|0\.5|mean\(")
def centred_between_the_means(reference, X, y):
    """You measure every row from the point halfway between the means. The classes share a shape,
    but not a centre: subtract each row's own class mean."""
    return covariance_about(X, reference.class_means(X, y).mean(axis=0))


@mistake(at=r"@|dot\(|outer\(|\+=|^return")
def one_class_only(reference, X, y):
    """Your Σ comes from one class alone. Pool the residuals of both."""
    for rows in (X[y == 0], X[y == 1]):
        for divisor in (len(y), len(rows)):
            yield scatter(rows) / divisor


@mistake(at=r"- \w*(mu|mean|cent|m[01])|\[1 - ")
def wrong_class_mean(reference, X, y):
    """Some rows are measured from the other class's mean. Each row needs the mean of its own."""
    for which in ([1, 0], [0, 0], [1, 1]):
        yield covariance_about(X, reference.class_means(X, y)[which][y])


@mistake(at=r"mean\((?!.*(axis=0|\b0\)))")
def mean_over_wrong_axis(reference, X, y):
    """What you subtract from a row is averaged across the features. A class's mean has one entry
    for each feature, so average down the rows only, with `axis=0`."""
    return covariance_about(X, reference.class_means(X, y).mean(axis=1, keepdims=True)[y])


@mistake(at=(r"X \*|\* X\b|where\(", r"\bX - "))
def other_rows_counted(reference, X, y):
    """Each class's sum runs over all m rows. Multiplying by a mask leaves the other class's rows in
    as zeros, and no mask leaves them in as they are: select rows with `X[y == k]`."""
    for zeroed in (True, False):
        rows = [X * (y == k)[:, None] if zeroed else X for k in (0, 1)]
        yield sum(map(covariance_about, rows, reference.class_means(X, y)))


@mistake(at=r"-=|@|dot\(|outer\(|einsum")
def not_centred(reference, X, y):
    """You multiply the raw rows. Subtract each row's class mean first."""
    return covariance_about(X, 0.0)


@mistake(at=(r"\bcov\(|@ \w+\.T|dot\(.*\.T\)", r"@|dot\(|einsum"))
def rows_as_variables(reference, X, y):
    """Your matrix pairs rows with rows. Σ pairs features with features, so the transpose belongs on
    the other factor (for `np.cov`, pass `rowvar=False`)."""
    residuals = X - reference.class_means(X, y)[y]
    yield residuals @ residuals.T / len(y)
    for ddof in (0, 1):
        yield np.cov(residuals, ddof=ddof)


@mistake(fit="epsilon", at=r"eye\(|identity\(|\de-\d")
def singular_repaired(reference, X, y, epsilon=1e-6):
    """When Σ is singular you add a small constant to its diagonal. A singular Σ is still the MLE:
    return it as it is."""
    cov = reference.pooled_covariance(X, y)
    return cov + epsilon * np.eye(len(cov)) * (np.linalg.matrix_rank(cov) < len(cov))


@mistake(at=r"\bcov\(")
def one_row_class(reference, X, y):
    """Your Σ is right until a class has one row, and then it is NaN. `np.cov` divides by the class
    size minus 1, which is 0 there, and multiplying back cannot undo that."""
    first, second = class_covariances(X, y, ddof=1)
    for shaped in (np.asarray, np.squeeze):
        yield shaped(((np.sum(y == 0) - 1) * first + (np.sum(y == 1) - 1) * second) / len(y))


@mistake(credit=Credit.SPECIAL_CASE, at=r"_like\(X|X\.copy\(|copy\(X|X\.dtype|array\(X\)")
def integer_buffer(reference, X, y):
    """With integer X your residuals are cut down to whole numbers. A copy of X, or `zeros_like(X)`,
    cannot hold fractions: convert to float first."""
    residuals = (X - reference.class_means(X, y)[y]).astype(X.dtype)
    yield residuals.T @ residuals / len(y)
    yield covariance_about(X, reference.class_means(X, y).astype(X.dtype)[y])


@mistake(at=(r"-=? .*outer\(|@.* - .*@", r"@|outer\(|dot\("))
def cancellation(reference, X, y):
    """You lose the variance to rounding, as the shortcut "mean of the squares minus square of the
    mean" does: it subtracts two numbers near 1e16. Centre the rows first, then multiply."""
    centres = reference.class_means(X, y)[y]
    return (X.T @ X - centres.T @ centres) / len(y)
