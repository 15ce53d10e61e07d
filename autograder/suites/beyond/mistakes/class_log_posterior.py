import numpy as np

from gdakit.suite import mistake

from ..pieces import pooled, softmax, uniform


@mistake(at=r"^return")
def not_normalised(reference, X, priors, means, covs):
    """This is the log joint. A posterior is divided by p(x), so that each row's probabilities sum
    to 1."""
    return reference.log_joint(X, priors, means, covs)


@mistake(at=(r"ones(_like)?\(|- np\.log\(priors", r"gaussian_log_density\("))
def prior_left_out(reference, X, priors, means, covs):
    """The priors have no effect on your result, as if all classes were equally common. Normalise
    prior × density, not the density alone."""
    return reference.class_log_posterior(X, uniform(priors), means, covs)


@mistake(at=r"log\(priors|\* priors|priors\S* \*")
def prior_counted_twice(reference, X, priors, means, covs):
    """The prior is counted twice. `log_joint` already includes log π_k."""
    return reference.class_log_posterior(X, priors**2, means, covs)


@mistake(at=r"axis=0|(sum|max)\(0|log_sum_exp\(.*\.T\b")
def normalised_over_examples(reference, X, priors, means, covs):
    """Your columns sum to 1 after exponentiating, rather than your rows. Normalise each example
    over the classes."""
    joint = reference.log_joint(X, priors, means, covs)
    return joint - reference.log_sum_exp(joint.T)


@mistake(at=(r"\(1, -1\)|\[(None|np\.newaxis)", r"\S - |-="))
def normaliser_along_columns(reference, X, priors, means, covs):
    """Row k's normaliser is subtracted from column k, because an (m,) array broadcasts along the
    last axis. Make it a column first."""
    joint = reference.log_joint(X, priors, means, covs)
    return joint - reference.log_sum_exp(joint)


@mistake(at=r"max\(|^return \w+$")
def only_maximum_subtracted(reference, X, priors, means, covs):
    """You subtract each row's largest entry, so the winner always gets probability 1. The shift is
    only the first half of log-sum-exp."""
    joint = reference.log_joint(X, priors, means, covs)
    return joint - joint.max(axis=1, keepdims=True)


@mistake(at=r"/ |/=")
def logs_divided(reference, X, priors, means, covs):
    """You divide one logarithm by another. Dividing probabilities means subtracting their
    logarithms."""
    joint = reference.log_joint(X, priors, means, covs)
    yield joint / reference.log_sum_exp(joint)[:, None]
    yield joint / joint.sum(axis=1, keepdims=True)
    yield np.log(joint / joint.sum(axis=1, keepdims=True))


@mistake(at=(r"\bsum\(", r"\+="))
def sum_of_logs(reference, X, priors, means, covs):
    """Your normaliser is the sum of the logarithms, which is the log of a product. p(x) is a sum of
    densities, so it needs log-sum-exp."""
    joint = reference.log_joint(X, priors, means, covs)
    return joint - joint.sum(axis=1, keepdims=True)


@mistake(at=r"logaddexp\(0|log1p\(|1(\.0)? \+ ")
def logistic_of_each_score(reference, X, priors, means, covs):
    """You pass each log joint through the logistic function by itself, so a row does not sum to 1.
    That function takes two-class log-odds. With K classes, divide by the row's total."""
    return -np.logaddexp(0, -reference.log_joint(X, priors, means, covs))


@mistake(at=(r"\bexp\((log_joint|gaussian)", r"\bexp\("))
def softmax_of_densities(reference, X, priors, means, covs):
    """You take the softmax of the joint densities, which exponentiates twice. Softmax expects
    logarithms: give it the log joint."""
    return np.log(softmax(np.exp(reference.log_joint(X, priors, means, covs))))


@mistake(at=r"^return.* - |\blog\(")
def shift_not_restored(reference, X, priors, means, covs):
    """Each row is off by its own largest log joint. You shifted by that inside the normaliser, but
    not in the numerator: shift both, or neither."""
    joint = reference.log_joint(X, priors, means, covs)
    return reference.class_log_posterior(X, priors, means, covs) + joint.max(axis=1, keepdims=True)


@mistake(at=r"(average|mean|tensordot|einsum)\(.*covs|covs\.mean|\* covs")
def shared_covariance_used(reference, X, priors, means, covs):
    """These are LDA's posteriors, with the covariances pooled. Class k needs its own, `covs[k]`."""
    return reference.class_log_posterior(X, priors, means, pooled(priors, covs))


@mistake(at=r"\bexp\(")
def raw_densities(reference, X, priors, means, covs):
    """Far points give NaN or infinities. That happens when the densities are exponentiated as they
    are: they underflow to 0, and 0/0 follows. Normalise by subtracting in log space."""
    joint = reference.log_joint(X, priors, means, covs)
    totals = np.exp(joint).sum(axis=1, keepdims=True)
    yield np.log(np.exp(joint) / totals)
    yield joint - np.log(totals)


@mistake(at=r"\blog\((?!priors)")
def log_of_softmax(reference, X, priors, means, covs):
    """A very unlikely class gets −inf. That happens when the probability is computed first and its
    log is taken afterwards: by then it has underflowed to 0. Subtract in log space instead."""
    return np.log(softmax(reference.log_joint(X, priors, means, covs)))


@mistake(at=r"max\((\w*|log_joint\(.*\))\)")
def one_shift_for_all_rows(reference, X, priors, means, covs):
    """Far rows are right by themselves, but not beside near ones. That happens when the whole table
    is shifted by a single maximum. Each row needs its own."""
    joint = reference.log_joint(X, priors, means, covs)
    shifted = joint - joint.max()
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


@mistake(fit="epsilon", at=r"\de-\d|finfo")
def probability_floored(reference, X, priors, means, covs, epsilon=1e-300):
    """Very unlikely classes get the wrong log posterior. That happens when a small constant keeps
    the probability from 0 before its log is taken. Subtract in log space, and none is needed."""
    return np.log(softmax(reference.log_joint(X, priors, means, covs)) + epsilon)
