import numpy as np

from gdakit.suite import mistake


def terms(reference, X, y, priors, means, covs):
    """(the labelled rows' total, the unlabelled rows of the log joint)."""
    joint = reference.log_joint(X, priors, means, covs)
    return joint[y >= 0, y[y >= 0]].sum(), joint[y < 0]


def marginals(joint):
    return np.logaddexp.reduce(joint, axis=1)


@mistake(at=r"log_sum_exp\(|^return")
def labels_ignored(reference, X, y, priors, means, covs):
    """Every row contributes log p(x), as in a mixture with no labels. For a labelled row the label
    was observed too, so its term is log p(x, y)."""
    return reference.em_log_likelihood(X, np.full(len(y), -1), priors, means, covs)


@mistake
def unlabelled_rows_dropped(reference, X, y, priors, means, covs):
    """Only the labelled rows count. Each unlabelled row adds log p(x), which is how it comes to
    influence the fit."""
    return terms(reference, X, y, priors, means, covs)[0]


@mistake(at=(r"log_sum_exp\(.*sum\(|sum\(log_sum_exp", r"\+=? |log_sum_exp\("))
def labelled_rows_counted_twice(reference, X, y, priors, means, covs):
    """The labelled rows are counted twice, once with their label and once without. Only the
    unlabelled rows add log p(x)."""
    labelled, _ = terms(reference, X, y, priors, means, covs)
    return labelled + marginals(reference.log_joint(X, priors, means, covs)).sum()


@mistake(at=(r", y\]|y\[\w\]\]|take_along_axis", r"\+= \w+\["))
def unknown_as_last_class(reference, X, y, priors, means, covs):
    """Unlabelled rows are scored as members of the last class. As an index, −1 means "the last
    one", so set those rows apart before you index with y."""
    yield reference.em_log_likelihood(X, y % len(priors), priors, means, covs)
    _, unlabelled = terms(reference, X, y, priors, means, covs)
    yield reference.em_log_likelihood(X, y, priors, means, covs) + unlabelled[:, -1].sum()


@mistake(at=r"(>|<=) 0\b|(>=|<) 1\b")
def class_zero_as_unknown(reference, X, y, priors, means, covs):
    """Rows labelled 0 are not scored as labelled rows. Only −1 means unknown; 0 is a class."""
    yield reference.em_log_likelihood(X, np.where(y > 0, y, -1), priors, means, covs)
    joint = reference.log_joint(X, priors, means, covs)
    yield reference.em_log_likelihood(X, y, priors, means, covs) - joint[y == 0, 0].sum()


@mistake(at=(r"\[:, y|ix_\(", r"\[:, "))
def every_label_for_every_row(reference, X, y, priors, means, covs):
    """Each labelled row is scored under all the labels that occur, not just its own. Pair each row
    with its own label when you index."""
    joint = reference.log_joint(X, priors, means, covs)
    return joint[y >= 0][:, y[y >= 0]].sum() + marginals(joint[y < 0]).sum()


@mistake(at=r"(?<!y\.)max\((?!y\))")
def best_class_only(reference, X, y, priors, means, covs):
    """An unlabelled row counts only under its likeliest class. Its p(x) is the sum over all the
    classes."""
    labelled, unlabelled = terms(reference, X, y, priors, means, covs)
    return labelled + unlabelled.max(axis=1).sum()


@mistake(at=(r"(< 0|== -1|~\w+)(, :)?\].*sum\(|sum\(.*(< 0|== -1|~)", r"\bsum\("))
def logs_summed(reference, X, y, priors, means, covs):
    """For an unlabelled row you add up the classes' logarithms. The sum over the classes is inside
    the log, so it needs log-sum-exp."""
    labelled, unlabelled = terms(reference, X, y, priors, means, covs)
    return labelled + unlabelled.sum()


@mistake(at=(r"ravel\(|flatten\(|reshape\(1, -1|axis=None", r"log_sum_exp\(|\blog\("))
def one_sum_for_all_rows(reference, X, y, priors, means, covs):
    """One log-sum-exp covers all the unlabelled rows, which adds their densities together. Rows are
    independent: take it for each row, then add the logs."""
    labelled, unlabelled = terms(reference, X, y, priors, means, covs)
    return labelled + (np.logaddexp.reduce(unlabelled.ravel()) if len(unlabelled) else 0.0)


@mistake(at=(r"\S \* |einsum\(| @", r"e_step\("))
def expected_log_joint(reference, X, y, priors, means, covs):
    """This is the responsibility-weighted sum of the log joints, which the M step maximises. It is
    below the log-likelihood, and unlike the log-likelihood it can fall from round to round."""
    R = reference.e_step(X, y, priors, means, covs)
    return np.sum(R * reference.log_joint(X, priors, means, covs))


@mistake(at=r"gaussian_log_density\(")
def labelled_prior_left_out(reference, X, y, priors, means, covs):
    """The labelled rows contribute their density but not their prior. The label was observed, so
    its probability π_y is part of the likelihood."""
    return reference.em_log_likelihood(X, y, priors, means, covs) - np.log(priors[y[y >= 0]]).sum()


@mistake(at=(r"ones(_like)?\(", r"gaussian_log_density\("))
def priors_left_out(reference, X, y, priors, means, covs):
    """The priors have no effect on your result. Every term is built from prior × density."""
    return reference.em_log_likelihood(X, y, np.ones(len(priors)), means, covs)


@mistake(at=r"class_log_posterior\(|e_step\(")
def posterior_for_joint(reference, X, y, priors, means, covs):
    """You use log P(y | x) where the likelihood has log p(x, y). A generative model must account
    for the features as well as the label."""
    yield reference.class_log_posterior(X, priors, means, covs)[y >= 0, y[y >= 0]].sum()
    labelled = marginals(reference.log_joint(X, priors, means, covs)[y >= 0]).sum()
    yield reference.em_log_likelihood(X, y, priors, means, covs) - labelled


@mistake(at=r"\bexp\(")
def density_underflows(reference, X, y, priors, means, covs):
    """A far row makes your total −inf. That happens when its density is formed before the log is
    taken: by then it has underflowed to 0. Stay in log space, with log-sum-exp."""
    labelled, unlabelled = terms(reference, X, y, priors, means, covs)
    yield labelled + np.log(np.exp(unlabelled).sum(axis=1)).sum()
    joint = np.exp(reference.log_joint(X, priors, means, covs))
    yield np.log(np.where(y >= 0, joint[np.arange(len(y)), y], joint.sum(axis=1))).sum()
