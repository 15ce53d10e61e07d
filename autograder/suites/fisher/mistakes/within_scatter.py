import numpy as np

from gdakit.suite import Credit, mistake

from .parts import means, sample_covariance, scatter, split


def summed(class_scatter, X, y, balanced):
    """The right outline, around a wrong idea of one class's scatter."""
    return sum(class_scatter(rows) / (len(rows) if balanced else 1) for rows in split(X, y))


def reweighted(weights, X, y, balanced):
    """The right plain scatter, and a balanced one that uses `weights(m_0, m_1)`."""
    first, second = weights(*np.bincount(y)) if balanced else (1, 1)
    S_0, S_1 = map(scatter, split(X, y))
    return first * S_0 + second * S_1


@mistake(at=r"\bcov\(|/.* - 1\)")
def covariances_summed(reference, X, y, balanced=False):
    """You add the classes' covariances, each divided by m_k − 1 as `np.cov` does. A scatter is a
    plain sum of outer products: only the balanced version divides, and it divides by m_k."""
    yield summed(sample_covariance, X, y, balanced)
    yield summed(sample_covariance, X, y, False)


@mistake(at=r"balanced is|/|\bcov\(")
def always_divided(reference, X, y, balanced=False):
    """Each class's scatter is divided by its number of rows even when `balanced` is not asked for.
    That makes it a covariance. The plain S_w is a sum, with no divisor."""
    yield reference.within_scatter(X, y, True)
    yield summed(lambda rows: scatter(rows) / len(rows), X, y, balanced)


@mistake(at=(r"balanced|/", r"\+=|^return"))
def balanced_ignored(reference, X, y, balanced=False):
    """`balanced=True` makes no difference to your result. It should divide each class's scatter by
    that class's number of rows before the two are added."""
    return reference.within_scatter(X, y)


@mistake(at=r"\bbalanced\b")
def balanced_reversed(reference, X, y, balanced=False):
    """Your two versions are the wrong way round: the division by the class sizes belongs to
    `balanced=True`."""
    return reference.within_scatter(X, y, not balanced)


@mistake(credit=Credit.CONVENTION, at=r"- 1\b|\bcov\(")
def unbiased_divisor(reference, X, y, balanced=False):
    """Your balanced scatter divides each class by m_k − 1, as `np.cov` does. The exercise divides
    by m_k, which also works for a class of one row."""
    yield reweighted(lambda m_0, m_1: (1 / (m_0 - 1), 1 / (m_1 - 1)), X, y, balanced)
    yield reweighted(lambda *sizes: [1 / max(size - 1, 1) for size in sizes], X, y, balanced)


@mistake(at=r"/|= len\(")
def balanced_as_a_whole(reference, X, y, balanced=False):
    """Your balanced scatter is the plain one divided by a single number, so the larger class still
    outvotes the smaller. Divide each class's scatter by its own number of rows."""
    for divisor in (len(y), 2, len(y) - 2):
        yield reference.within_scatter(X, y) / (divisor if balanced else 1)


@mistake(at=r"/|sum\(y|bincount")
def other_class_count(reference, X, y, balanced=False):
    """In your balanced scatter, a class is divided by the other class's number of rows. S_0 goes
    with m_0, and S_1 with m_1."""
    yield reweighted(lambda m_0, m_1: (1 / m_1, 1 / m_0), X, y, balanced)
    yield reweighted(lambda m_0, m_1: (1 / m_0, 1 / m_0), X, y, balanced)
    yield reweighted(lambda m_0, m_1: (1 / m_1, 1 / m_1), X, y, balanced)


@mistake(at=r"/")
def weighted_by_class_share(reference, X, y, balanced=False):
    """Your balanced scatter weights each class by its size or its share of the rows. Balancing
    divides S_k by m_k, so that both classes count equally."""
    yield reweighted(lambda m_0, m_1: (m_0 / len(y), m_1 / len(y)), X, y, balanced)
    yield reweighted(lambda m_0, m_1: (len(y) / m_0, len(y) / m_1), X, y, balanced)


@mistake(at=r"min\(|\[:\w+\]|choice\(")
def classes_cut_to_one_size(reference, X, y, balanced=False):
    """You balance the classes by dropping rows of the larger one. Keep every row: dividing S_k by
    m_k is what makes the classes count equally."""
    if not balanced:
        return reference.within_scatter(X, y)
    size = np.bincount(y).min()
    return sum(scatter(rows[:size]) for rows in split(X, y)) / size


@mistake(credit=Credit.CONVENTION, at=r"/ 2\b|/= 2\b|0\.5")
def balanced_averaged(reference, X, y, balanced=False):
    """Your balanced scatter is half of what it should be: it is the average of S_0/m_0 and S_1/m_1,
    and the exercise asks for their sum."""
    return reference.within_scatter(X, y, balanced) / (2 if balanced else 1)


@mistake(at=r"/")
def running_total_divided(reference, X, y, balanced=False):
    """Your balanced scatter is (S_0/m_0 + S_1)/m_1, so class 0 is divided twice. Divide each
    class's own scatter, not the running total."""
    return reweighted(lambda m_0, m_1: (1 / (m_0 * m_1), 1 / m_1), X, y, balanced)


@mistake(at=(r"/=? \(?(len\([Xy]\)|[Xy]\.s|m\b)", r"/"))
def pooled_covariance(reference, X, y, balanced=False):
    """Your plain S_w is divided by the number of rows (or by m − 2), which makes it the pooled
    covariance. A scatter is a sum, with no divisor."""
    yield reference.within_scatter(X, y, balanced) / (1 if balanced else len(y))
    yield reference.within_scatter(X, y, balanced) / (1 if balanced else len(y) - 2)
    yield reference.within_scatter(X, y, balanced) / len(y)


@mistake(credit=Credit.CONVENTION, at=r"\bcov\(")
def covariance_times_size(reference, X, y, balanced=False):
    """Each class's scatter is m_k/(m_k − 1) times too large. That happens when `np.cov`, which
    divides by m_k − 1, is multiplied by m_k."""
    return summed(lambda rows: len(rows) * sample_covariance(rows), X, y, balanced)


@mistake(at=r"\bcov\(")
def one_row_class(reference, X, y, balanced=False):
    """Your scatter is right until a class has one row, and then it is NaN. `np.cov` divides by m_k
    − 1, which is 0 there, and multiplying back cannot undo that. Sum the outer products
    directly."""
    S_w = summed(lambda rows: (len(rows) - 1) * sample_covariance(rows), X, y, balanced)
    for result in (S_w, reference.within_scatter(X, y, True) if balanced else S_w):
        yield result
        yield np.squeeze(result)


@mistake(at=r"X\.mean\(|mean\(X[,)]|\bcov\(X[.,)]")
def total_scatter(reference, X, y, balanced=False):
    """You measure every row from the mean of all the data. That is the total scatter, which also
    counts the gap between the classes. Measure each row from its own class's mean."""
    yield summed(lambda rows: scatter(rows, X.mean(axis=0)), X, y, balanced)
    yield scatter(X) / (len(y) if balanced else 1)
    yield reference.within_scatter(X, y, True) if balanced else scatter(X)


@mistake(at=(r"\w[01]\b.* - \w+[01]\b|- \w+\[[01]\]", r" - "))
def one_mean_for_both(reference, X, y, balanced=False):
    """You measure both classes from the mean of one of them. Each class needs its own mean."""
    yield summed(lambda rows: scatter(rows, means(X, y)[0]), X, y, balanced)
    yield summed(lambda rows: scatter(rows, means(X, y)[1]), X, y, balanced)


@mistake(at=r"-=|@|dot\(|outer\(|einsum")
def not_centred(reference, X, y, balanced=False):
    """You add up the outer products of the rows as they are. Subtract each class's mean from its
    rows first: scatter is spread about the mean, not about the origin."""
    return summed(lambda rows: rows.T @ rows, X, y, balanced)


@mistake(at=r"mean\((?!.*(axis=0|\b0\)))")
def mean_over_wrong_axis(reference, X, y, balanced=False):
    """What you subtract from a row is averaged across the features. A class's mean has one entry
    for each feature, so average down the rows only, with `axis=0`."""
    yield summed(lambda rows: scatter(rows, rows.mean()), X, y, balanced)
    yield summed(lambda rows: scatter(rows, rows.mean(axis=1, keepdims=True)), X, y, balanced)


@mistake(at=(r"\bcov\(|@ \w+\.T|dot\(.*\.T\)", r"@|dot\(|einsum"))
def transpose_on_wrong_side(reference, X, y, balanced=False):
    """Your matrix pairs rows with rows, and the scatter pairs features with features. With one
    deviation in each row of D, the scatter is DᵀD, not DDᵀ. `np.cov` needs `rowvar=False`."""
    deviations = X - np.array(means(X, y))[y]
    yield deviations @ deviations.T
    yield summed(lambda rows: sample_covariance(rows.T) * (len(rows) - 1), X, y, balanced)


@mistake(at=r"@|dot\(|outer\(|\+=|^return")
def one_class_only(reference, X, y, balanced=False):
    """Your result is the scatter of just one class. Look for a `=` that should be `+=`, or a
    `return` inside the loop over the classes."""
    yield scatter(X[y == 1]) / (np.sum(y == 1) if balanced else 1)
    yield scatter(X[y == 0]) / (np.sum(y == 0) if balanced else 1)


@mistake(credit=Credit.SPECIAL_CASE, at=r"_like\(X|X\.copy\(|copy\(X|X\.dtype|array\(X\)")
def integer_buffer(reference, X, y, balanced=False):
    """With integer X you store fractions in an integer array, where they are lost or refused. An
    array made with X's dtype, as by `zeros_like` or `copy`, holds whole numbers. Use float64."""
    yield summed(lambda rows: scatter(rows, rows.mean(axis=0).astype(X.dtype)), X, y, balanced)
    deviations = (X - np.array(means(X, y))[y]).astype(X.dtype)
    yield summed(lambda rows: rows.T @ rows, deviations, y, balanced)
    total = np.zeros((X.shape[1],) * 2, dtype=X.dtype)
    total += reference.within_scatter(X, y, balanced)
    yield total
