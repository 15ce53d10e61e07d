import numpy as np

from gdakit.suite import Credit, mistake

from ..pieces import softmax, uniform


def posterior(reference, X, priors, means, covs):
    return softmax(reference.log_joint(X, priors, means, covs))


def with_labels(y, guesses):
    """`guesses`, with each labelled row replaced by its 0s and 1."""
    return np.where(y[:, None] >= 0, y[:, None] == np.arange(guesses.shape[1]), guesses)


@mistake(at=r"^return")
def labels_ignored(reference, X, y, priors, means, covs):
    """Labelled rows get their posterior too, as in a mixture with no labels. A known label stands:
    that row is 1 for its class and 0 for the others."""
    return posterior(reference, X, priors, means, covs)


@mistake(at=r"\[y\]|, y\]|y\[\w+\]\]|>= -1|not None")
def unknown_as_last_class(reference, X, y, priors, means, covs):
    """Unlabelled rows are given to the last class. As an index, −1 means "the last one", so set
    those rows apart before you index with y."""
    return np.eye(len(priors))[y]


@mistake(at=r"(>|<=) 0\b|(>=|<) 1\b")
def class_zero_as_unknown(reference, X, y, priors, means, covs):
    """Rows labelled 0 are treated as unlabelled. Only −1 means unknown; 0 is a class."""
    return reference.e_step(X, np.where(y > 0, y, -1), priors, means, covs)


@mistake(at=r"\] = 1(\.0)?$")
def other_classes_not_cleared(reference, X, y, priors, means, covs):
    """A labelled row gets 1 for its class but keeps its posterior for the others, so it sums to
    more than 1. Set the others to 0."""
    R = posterior(reference, X, priors, means, covs)
    R[y >= 0, y[y >= 0]] = 1
    return R


@mistake(at=r"\]\[.*\] = 1")
def labelled_rows_empty(reference, X, y, priors, means, covs):
    """Labelled rows are all zeros, so the M step would never see them. Each needs a 1 for its
    class. (Assigning through two indexings in a row, as in `R[mask][...] = 1`, changes a copy.)"""
    return posterior(reference, X, priors, means, covs) * (y < 0)[:, None]


@mistake(at=r"\] = 1(\.0)?$")
def whole_columns_set(reference, X, y, priors, means, covs):
    """Every labelled row gets a 1 for every label that occurs. Pair each row with its own label
    when you index."""
    R = posterior(reference, X, priors, means, covs)
    R[y >= 0] = np.isin(np.arange(len(priors)), y)
    return R


@mistake(credit=Credit.FORM, at=r"vstack\(|concatenate\(|r_\[")
def rows_reordered(reference, X, y, priors, means, covs):
    """The labelled and unlabelled rows come back in two blocks. Row i of R must belong to row i of
    X."""
    yield reference.e_step(X, y, priors, means, covs)[np.argsort(y < 0, kind="stable")]
    yield reference.e_step(X, y, priors, means, covs)[np.argsort(y >= 0, kind="stable")]


@mistake(at=(r"argmax\(", r"max\(|round\("))
def hard_assignment(reference, X, y, priors, means, covs):
    """Each unlabelled row goes wholly to its likeliest class, as in k-means. EM shares it out in
    proportion to the posterior."""
    winners = reference.log_joint(X, priors, means, covs).argmax(axis=1)
    return with_labels(y, np.eye(len(priors))[winners])


@mistake(at=(r"(=|,|else) priors\b|append\(priors|tile\(", r"1(\.0)? / "))
def features_ignored(reference, X, y, priors, means, covs):
    """Every unlabelled row gets the same shares, the priors or 1/K each. Its features say which
    class it is likely to be in: use its posterior."""
    for shares in (priors, uniform(priors)):
        yield with_labels(y, np.tile(shares, (len(y), 1)))


@mistake(at=r"\*=| \* |\] = \w+\[.*, ")
def label_weighted_by_posterior(reference, X, y, priors, means, covs):
    """A labelled row counts only as much as the model believes its label, so it sums to less than
    1. A known label has responsibility 1, however much the model disagrees."""
    R = posterior(reference, X, priors, means, covs)
    return R * with_labels(y, np.ones_like(R))


@mistake(at=r"\+=? ")
def label_blended_with_posterior(reference, X, y, priors, means, covs):
    """A labelled row gets the average of its label and its posterior. A known label is certain:
    that row is 1 for its class and 0 for the others."""
    R = posterior(reference, X, priors, means, covs)
    return (R + with_labels(y, R)) / 2


@mistake(at=r"class_log_posterior\(|- log_sum_exp\(|\] = \w+\[\w+\]$")
def logs_not_exponentiated(reference, X, y, priors, means, covs):
    """The unlabelled rows hold log posteriors. Responsibilities are the probabilities
    themselves."""
    return with_labels(y, reference.class_log_posterior(X, priors, means, covs))


@mistake(at=r"y\.max\(|max\(y\b|(unique|set)\(y")
def classes_counted_from_labels(reference, X, y, priors, means, covs):
    """Your function fails when the last class has no labelled row, as it does if K is worked out
    from y. Take K from the model."""
    right, K = reference.e_step(X, y, priors, means, covs), y.max() + 1
    yield lambda: np.where(y[:, None] < 0, right, y[:, None] == np.arange(K))
    R = np.zeros((len(y), K))
    R += right
    yield R


@mistake(at=r"\bexp\(")
def not_normalised(reference, X, y, priors, means, covs):
    """The unlabelled rows hold prior × density, and do not sum to 1. Divide each by its total,
    p(x)."""
    return with_labels(y, np.exp(reference.log_joint(X, priors, means, covs)))


@mistake(at=r"/ |/=")
def logs_normalised(reference, X, y, priors, means, covs):
    """You divide the log joints by their sum. It is the densities, not their logarithms, that are
    shared out in proportion."""
    joint = reference.log_joint(X, priors, means, covs)
    return with_labels(y, joint / joint.sum(axis=1, keepdims=True))


@mistake(at=(r"ones(_like)?\(priors|- np\.log\(priors", r"gaussian_log_density\("))
def prior_left_out(reference, X, y, priors, means, covs):
    """The priors have no effect on your responsibilities. Normalise prior × density, not the
    density alone."""
    return reference.e_step(X, y, uniform(priors), means, covs)


@mistake(at=r"bincount\(|class_priors\(|^priors\S* = ")
def priors_from_labels(reference, X, y, priors, means, covs):
    """You estimate the priors afresh from the labelled rows. The E step uses the model as it is
    given; only the M step changes it."""
    counts = np.bincount(y[y >= 0], minlength=len(priors))
    return reference.e_step(X, y, counts / counts.sum() if counts.any() else priors, means, covs)


@mistake(at=r"\bexp\(")
def raw_densities(reference, X, y, priors, means, covs):
    """Far rows give NaN. That happens when the densities are exponentiated before normalising: they
    all underflow to 0, and 0/0 follows. Normalise in log space, and exponentiate last."""
    joint = np.exp(reference.log_joint(X, priors, means, covs))
    return with_labels(y, joint / joint.sum(axis=1, keepdims=True))
