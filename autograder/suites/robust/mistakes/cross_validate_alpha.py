import numpy as np

from gdakit.suite import Credit, mistake


def _wrong(reference, X, y, alphas, fitted, scored, cut=np.negative):
    """How many of the `scored` rows each α gets wrong when fitted on the `fitted` rows.

    Class 1 is predicted where θᵀx exceeds `cut(θ₀)`.
    """
    models = [reference.fit_shrunk_gda(X[fitted], y[fitted], alpha) for alpha in alphas]
    return np.array([np.sum((X[scored] @ w > cut(b)) != y[scored]) for w, b in models])


def _table(reference, X, y, folds, alphas, cut=np.negative):
    """Wrong predictions, with a row for each fold and a column for each α."""
    rounds = [folds == fold for fold in np.unique(folds)]
    return np.array([_wrong(reference, X, y, alphas, ~out, out, cut) for out in rounds])


def _choose(alphas, errors):
    return float(alphas[errors <= errors.min() + 1e-12].max()), errors


@mistake(credit=Credit.CONVENTION, at=(r"^(?!.*!=).*mean\(", r"mean\(|average\("))
def fold_rates_averaged(reference, X, y, folds, alphas):
    """You average the folds' error rates, so a row in a small fold counts for more than a row in a
    large one. Add up the mistakes of all the folds and divide by m."""
    errors = np.mean(_table(reference, X, y, folds, alphas) / np.bincount(folds)[:, None], axis=0)
    yield _choose(alphas, errors)
    yield float(alphas[errors.argmin()]), errors


@mistake(at=r"for \w+ in folds\b")
def folds_repeated(reference, X, y, folds, alphas):
    """You hold out each fold once for every row in it. `folds` has an entry for each row: loop over
    its distinct values."""
    return _choose(alphas, np.bincount(folds) @ _table(reference, X, y, folds, alphas) / len(y))


@mistake(at=(r"fit_shrunk_gda\(X, y\b", r"fit_shrunk_gda\("))
def fitted_on_all_rows(reference, X, y, folds, alphas):
    """Your errors are training errors: each model has seen the rows that it is scored on. Fit it
    again for every fold, without that fold's rows."""
    errors = _wrong(reference, X, y, alphas, folds >= 0, folds >= 0) / len(y)
    yield _choose(alphas, errors)
    yield float(alphas[errors.argmin()]), errors


@mistake(at=r"pooled_covariance\(X, y\)")
def covariance_from_all_rows(reference, X, y, folds, alphas):
    """You refit the means for each fold, but estimate Σ̂ once from all the rows. It has then seen
    the held-out rows, which flatters a small α. Estimate it without the fold too."""
    covs = [reference.shrink(reference.pooled_covariance(X, y), alpha) for alpha in alphas]
    wrong = np.zeros(len(alphas))
    for out in (folds == fold for fold in np.unique(folds)):
        phi, means = reference.estimate_phi(y[~out]), reference.class_means(X[~out], y[~out])
        models = [reference.linear_boundary(phi, means, cov) for cov in covs]
        wrong += [np.sum((X[out] @ w + b > 0) != y[out]) for w, b in models]
    return _choose(alphas, wrong / len(y))


@mistake(at=r" @ |dot\(")
def scored_on_training_rows(reference, X, y, folds, alphas):
    """You leave a fold out, but then score the model on the rows that it was fitted on. Score it on
    the fold that was left out."""
    rounds = [folds != fold for fold in np.unique(folds)]
    return _choose(alphas, sum(_wrong(reference, X, y, alphas, r, r) for r in rounds) / len(y))


@mistake(at=r"folds [=!]=|fit_shrunk_gda\(")
def fitted_on_the_fold(reference, X, y, folds, alphas):
    """You fit on the fold and score on all the other rows. It is the other way round: the fold is
    the part that is held out."""
    rounds = [folds == fold for fold in np.unique(folds)]
    return _choose(alphas, sum(_wrong(reference, X, y, alphas, r, ~r) for r in rounds) / len(y))


@mistake(at=(r"range\(.*max\(", r"max\(folds|folds\.max\("))
def last_fold_skipped(reference, X, y, folds, alphas):
    """The last fold is never held out. Folds are numbered from 0, so there is one more of them than
    the largest number in `folds`."""
    return _choose(alphas, _table(reference, X, y, folds, alphas)[:-1].sum(axis=0) / len(y))


@mistake(at=r"split\(|//")
def own_folds(reference, X, y, folds, alphas):
    """You cut the rows into consecutive blocks of your own. `folds[i]` says which fold row i is in,
    and a fold's rows need not be neighbours."""
    sizes = [len(block) for block in np.array_split(folds, folds.max() + 1)]
    return reference.cross_validate_alpha(X, y, np.repeat(range(len(sizes)), sizes), alphas)


@mistake(at=r" = .*(!= y|y\S* !=)")
def only_last_fold(reference, X, y, folds, alphas):
    """Only the last fold's mistakes reach your result. Add each fold's count to a running total
    instead of replacing it."""
    yield _choose(alphas, _table(reference, X, y, folds, alphas)[-1] / len(y))
    yield _choose(alphas, _table(reference, X, y, folds, alphas)[-1] / np.bincount(folds)[-1])


@mistake(at=r"^\w+ = 0(\.0)?$")
def count_not_reset(reference, X, y, folds, alphas):
    """Each of your errors includes those of the candidates before it. Start the count from 0 for
    every α."""
    return _choose(alphas, np.cumsum(reference.cross_validate_alpha(X, y, folds, alphas)[1]))


@mistake
def not_divided_by_m(reference, X, y, folds, alphas):
    """Your errors are counts of mistakes, in total or per fold. Divide the total by the number of
    rows, m."""
    yield _choose(alphas, _table(reference, X, y, folds, alphas).sum(axis=0).astype(float))
    yield _choose(alphas, _table(reference, X, y, folds, alphas).mean(axis=0))


@mistake(at=(r"== y(\b|_)|\by(\[.*\]|_\w+) ==", r"< 0\b"))
def accuracy_for_error(reference, X, y, folds, alphas):
    """You return the share of correct predictions. The exercise asks for the share of wrong ones:
    check the comparison with `y`, and that positive log-odds mean class 1."""
    best, errors = reference.cross_validate_alpha(X, y, folds, alphas)
    yield best, 1 - errors
    yield _choose(alphas, 1 - errors)


@mistake(at=r"[<>]=? 0\.5")
def log_odds_against_half(reference, X, y, folds, alphas):
    """You predict class 1 when the log-odds exceed 0.5. A probability of ½ is log-odds of 0."""
    wrong = _table(reference, X, y, folds, alphas, cut=lambda theta0: 0.5 - theta0)
    return _choose(alphas, wrong.sum(axis=0) / len(y))


@mistake(at=r" @ |dot\(")
def intercept_left_out(reference, X, y, folds, alphas):
    """You predict from X θ alone. The log-odds also include θ₀, which places the boundary."""
    wrong = _table(reference, X, y, folds, alphas, cut=lambda theta0: 0)
    return _choose(alphas, wrong.sum(axis=0) / len(y))


@mistake(credit=Credit.CONVENTION, at=(r"argmin\(|argsort\(|\.index\(|\[-1\]", r"^if .* <=? "))
def tie_by_position(reference, X, y, folds, alphas):
    """Your errors are right, but a tie goes to the first or last candidate in the list, as it does
    with `argmin`. It should go to the largest α, and `alphas` need not be sorted."""
    errors = reference.cross_validate_alpha(X, y, folds, alphas)[1]
    yield float(alphas[errors.argmin()]), errors
    yield float(alphas[errors == errors.min()][-1]), errors


@mistake(credit=Credit.CONVENTION, at=(r"min\((alphas|zip)|alphas.*\.min\(", r"argmin\(|^if .* < "))
def tie_to_smallest(reference, X, y, folds, alphas):
    """Your errors are right, but a tie goes to the smallest α. It should go to the largest, which
    is the simplest model."""
    errors = reference.cross_validate_alpha(X, y, folds, alphas)[1]
    return float(alphas[errors == errors.min()].min()), errors


@mistake(credit=Credit.FORM, at=r"^return .*,|argm(in|ax)\(|lexsort\(")
def position_for_alpha(reference, X, y, folds, alphas):
    """Your errors are right, but you return the best candidate's position in `alphas`, not the
    candidate itself."""
    best, errors = reference.cross_validate_alpha(X, y, folds, alphas)
    yield int(np.flatnonzero(alphas == best)[0]), errors
    yield int(errors.argmin()), errors


@mistake(credit=Credit.FORM, at=r"(sort|sorted|unique)\(alphas|alphas\.sort")
def candidates_sorted(reference, X, y, folds, alphas):
    """Your errors follow the sorted candidates. Return them in the order of `alphas` as given."""
    return reference.cross_validate_alpha(X, y, folds, np.sort(alphas))
