import numpy as np

from gdakit.suite import Credit, mistake


def _variances(X_train, y_train, ddof=0):
    return np.array([X_train[y_train == k].var(axis=0, ddof=ddof) for k in (0, 1)])


def _parts(reference, X_train, y_train, X, variances):
    """The prior's log-odds, and for each feature the log-variance and squared-distance terms."""
    means, phi = reference.class_means(X_train, y_train), reference.estimate_phi(y_train)
    squares = (X - means[0]) ** 2 / variances[0] - (X - means[1]) ** 2 / variances[1]
    return np.log(phi / (1 - phi)), np.log(variances[0] / variances[1]), squares


def _right_parts(reference, X_train, y_train, X, lam):
    return _parts(reference, X_train, y_train, X, _variances(X_train, y_train) + lam)


def _densities(reference, X_train, y_train, X, lam):
    """Each feature's density for each row and class, shaped (n, 2, d)."""
    variances, means = _variances(X_train, y_train) + lam, reference.class_means(X_train, y_train)
    return np.exp(-((X[:, None] - means) ** 2) / (2 * variances)) / np.sqrt(2 * np.pi * variances)


def _log_odds(reference, X_train, y_train, X, variances):
    prior, logs, squares = _parts(reference, X_train, y_train, X, variances)
    return prior + 0.5 * np.sum(logs + squares, axis=1)


@mistake(at=r"pooled_covariance\(|X_train\.var\(|var\(X_train,")
def shared_variances(reference, X_train, y_train, X, lam=0.0):
    """Both of your classes use the same variances. In naive Bayes each class has its own, from its
    own rows."""
    pooled = np.diag(reference.pooled_covariance(X_train, y_train))
    yield _log_odds(reference, X_train, y_train, X, [pooled + lam] * 2)
    yield _log_odds(reference, X_train, y_train, X, [X_train.var(axis=0) + lam] * 2)


@mistake(at=r"cov\(|\.T @")
def correlations_kept(reference, X_train, y_train, X, lam=0.0):
    """Each of your classes has a full covariance matrix. Naive Bayes treats the features as
    independent, so it keeps only the variances on the diagonal."""

    def log_joint(rows):
        cov = reference.add_ridge(np.atleast_2d(np.cov(rows.T, ddof=0)), lam)
        offsets = (X - rows.mean(axis=0)).T
        squares = np.sum(offsets * np.linalg.solve(cov, offsets), axis=0)
        return np.log(len(rows)) - 0.5 * (np.linalg.slogdet(cov)[1] + squares)

    return log_joint(X_train[y_train == 1]) - log_joint(X_train[y_train == 0])


@mistake(credit=Credit.CONVENTION, at=(r"ddof=1|cov\(", r"/.* - 1\)"))
def unbiased_divisor(reference, X_train, y_train, X, lam=0.0):
    """Your variances divide by mₖ − 1. The maximum likelihood estimate divides by mₖ, which also
    works for a class of one row."""
    return _log_odds(reference, X_train, y_train, X, _variances(X_train, y_train, ddof=1) + lam)


@mistake(at=r"/.*(len\([Xy]_train\)|\bm\b)")
def divided_by_all_rows(reference, X_train, y_train, X, lam=0.0):
    """Your variances divide by m, the number of all training rows. Each class divides by its own
    number of rows."""
    variances = _variances(X_train, y_train) * np.bincount(y_train)[:, None] / len(y_train)
    return _log_odds(reference, X_train, y_train, X, variances + lam)


@mistake(at=r"std\(|sqrt\(")
def deviation_for_variance(reference, X_train, y_train, X, lam=0.0):
    """You use standard deviations where the formula has variances."""
    return _log_odds(reference, X_train, y_train, X, np.sqrt(_variances(X_train, y_train)) + lam)


@mistake(at=(r"\bv(ar\w*|[01])?(\[\w+\])? \*\* 2", r"var\("))
def variance_squared(reference, X_train, y_train, X, lam=0.0):
    """You square the variances, as if they were standard deviations. v is already σ²."""
    return _log_odds(reference, X_train, y_train, X, (_variances(X_train, y_train) + lam) ** 2)


@mistake(at=(r"/ 2(\.0)? \*", r"\*\* 2"))
def multiplied_by_variance(reference, X_train, y_train, X, lam=0.0):
    """You multiply the squared distances by the variances. `a / 2 * v` means (a / 2) · v: put
    brackets round the whole divisor."""
    inverses = 1 / (_variances(X_train, y_train) + lam)
    prior, logs, squares = _parts(reference, X_train, y_train, X, inverses)
    return prior + 0.5 * np.sum(squares - logs, axis=1)


@mistake
def log_variances_left_out(reference, X_train, y_train, X, lam=0.0):
    """You leave out the term ½ log(v₀/v₁). It cancels in GDA, where the classes share Σ, but not
    here: without it the wider class gets an unfair advantage."""
    prior, _, squares = _right_parts(reference, X_train, y_train, X, lam)
    return prior + 0.5 * squares.sum(axis=1)


@mistake(at=(r"log\(.*\bv", r"log\("))
def log_variances_inverted(reference, X_train, y_train, X, lam=0.0):
    """Your log-variance term has the wrong sign. A larger variance lowers a class's density, so
    class 1's variance belongs in the denominator."""
    prior, logs, squares = _right_parts(reference, X_train, y_train, X, lam)
    return prior + 0.5 * np.sum(squares - logs, axis=1)


@mistake(at=r"\*\* 2|log\(")
def half_missing(reference, X_train, y_train, X, lam=0.0):
    """A factor ½ is missing. It multiplies both the log-variances and the squared distances."""
    prior, logs, squares = _right_parts(reference, X_train, y_train, X, lam)
    yield prior + np.sum(logs + squares, axis=1)
    yield prior + np.sum(logs + squares / 2, axis=1)
    yield prior + np.sum(logs / 2 + squares, axis=1)


@mistake
def prior_left_out(reference, X_train, y_train, X, lam=0.0):
    """You return the log-likelihood ratio alone. Add the prior's log-odds, log(φ/(1 − φ))."""
    _, logs, squares = _right_parts(reference, X_train, y_train, X, lam)
    return 0.5 * np.sum(logs + squares, axis=1)


@mistake(at=(r"(sum\(|\+=).*(prior|phi)|prior.*\)\.sum\(", r"sum\("))
def prior_per_feature(reference, X_train, y_train, X, lam=0.0):
    """You count the prior once for every feature. It belongs outside the sum."""
    prior, logs, squares = _right_parts(reference, X_train, y_train, X, lam)
    return np.sum(prior + 0.5 * (logs + squares), axis=1)


@mistake(at=r"mean\(.*axis=(1|2|-1)|\.mean\((1|2|-1)\)")
def features_averaged(reference, X_train, y_train, X, lam=0.0):
    """You average over the features. Independent densities multiply, so their logarithms add."""
    prior, logs, squares = _right_parts(reference, X_train, y_train, X, lam)
    return prior + 0.5 * np.mean(logs + squares, axis=1)


@mistake(at=r"exp\(")
def probability_returned(reference, X_train, y_train, X, lam=0.0):
    """You return the probability of class 1, or its logarithm. The log-odds are class 1's log
    probability minus class 0's."""
    yield 1 / (1 + np.exp(-reference.naive_bayes_log_odds(X_train, y_train, X, lam)))
    yield -np.logaddexp(0, -reference.naive_bayes_log_odds(X_train, y_train, X, lam))


@mistake(at=r"var\(")
def ridge_ignored(reference, X_train, y_train, X, lam=0.0):
    """Your result does not depend on `lam`. Add it to every variance, or a constant column makes
    you divide by 0."""
    return reference.naive_bayes_log_odds(X_train, y_train, X)


@mistake(at=(r"(maximum|max|clip|where|std|sqrt)\(.*\blam\b", r"\blam\b"))
def ridge_misapplied(reference, X_train, y_train, X, lam=0.0):
    """You are right for `lam` = 0, but do not simply add `lam` to every variance. It is not a
    floor, is not added to the standard deviation, and belongs inside the logarithm as well."""
    yield _log_odds(reference, X_train, y_train, X, np.maximum(_variances(X_train, y_train), lam))
    deviations = np.sqrt(_variances(X_train, y_train)) + lam
    yield _log_odds(reference, X_train, y_train, X, deviations**2)
    prior, _, squares = _right_parts(reference, X_train, y_train, X, lam)
    logs = _right_parts(reference, X_train, y_train, X, 0.0)[1]
    yield prior + 0.5 * np.sum(logs + squares, axis=1)


@mistake(fit="epsilon", at=r"\de-\d|\beps")
def hidden_epsilon(reference, X_train, y_train, X, lam=0.0, epsilon=1e-15):
    """You add a small constant of your own to the variances. In small units it is as large as the
    variances themselves: add `lam` and nothing else."""
    return reference.naive_bayes_log_odds(X_train, y_train, X, lam + epsilon)


@mistake(at=r"exp\(")
def densities_computed(reference, X_train, y_train, X, lam=0.0):
    """You compute densities and take logarithms afterwards. Far from a class, or with many
    features, a density underflows to 0: work with its logarithm from the start."""
    joint = _densities(reference, X_train, y_train, X, lam).prod(axis=2) * np.bincount(y_train)
    yield np.log(joint[:, 1]) - np.log(joint[:, 0])
    for floor in (0, 1e-300):
        logs = np.log(_densities(reference, X_train, y_train, X, lam) + floor).sum(axis=2)
        yield (logs + np.log(np.bincount(y_train))) @ [-1, 1]


@mistake(at=r"prod\(|\bdet\(")
def variances_multiplied(reference, X_train, y_train, X, lam=0.0):
    """With hundreds of features your result is not finite: the product of the variances, which is
    the determinant, overflows. Add up their logarithms instead."""
    prior, _, squares = _right_parts(reference, X_train, y_train, X, lam)
    logs = np.log(np.prod(_variances(X_train, y_train) + lam, axis=1))
    return prior + 0.5 * (logs[0] - logs[1] + squares.sum(axis=1))


@mistake(at=r"\*\* 2.* / ")
def one_variance_in_both_distances(reference, X_train, y_train, X, lam=0.0):
    """Both of your squared distances are divided by one class's variance. Each needs its own."""
    prior, logs, _ = _right_parts(reference, X_train, y_train, X, lam)
    for variance in _variances(X_train, y_train) + lam:
        squares = _parts(reference, X_train, y_train, X, [variance] * 2)[2]
        yield prior + 0.5 * np.sum(logs + squares, axis=1)
