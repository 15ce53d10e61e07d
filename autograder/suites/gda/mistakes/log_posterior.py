import numpy as np

from gdakit.suite import Credit, mistake

from .parts import densities, joints, log_odds


def normalised(scores):
    return scores - np.logaddexp(scores[:, :1], scores[:, 1:])


@mistake(at=(r"\bphi\b", r"gaussian_log_density"))
def prior_left_out(reference, X, phi, means, cov):
    """Your result does not depend on φ, as if the classes were equally common. Add log(1 − φ) to
    class 0's log density and log φ to class 1's."""
    return reference.log_posterior(X, 0.5, means, cov)


@mistake(at=r"\bphi\b")
def prior_inverted(reference, X, phi, means, cov):
    """Your priors are swapped. φ belongs to class 1, and 1 − φ to class 0."""
    return normalised(densities(reference, X, means, cov) + np.log([phi, 1 - phi]))


@mistake(at=(r"\+.*(phi|prior|gaussian_log)|(phi|prior).*\+", r"\bphi\b"))
def prior_without_log(reference, X, phi, means, cov):
    """You add the priors themselves to log densities. Add their logs."""
    return normalised(densities(reference, X, means, cov) + np.array([1 - phi, phi]))


@mistake(at=r"\*.*(phi|prior|gaussian_log)|(phi|prior|gaussian_log).*\*")
def prior_multiplied(reference, X, phi, means, cov):
    """You multiply the log densities by something made from the prior. In log space a product
    becomes a sum: add the log of the prior."""
    for transform in (np.array, np.log):
        yield normalised(densities(reference, X, means, cov) * transform([1 - phi, phi]))


@mistake(at=r"1(\.0)? - (\w+\.)?log")
def one_minus_log(reference, X, phi, means, cov):
    """Class 0's log prior is log(1 − φ). You have 1 − log φ."""
    return normalised(
        densities(reference, X, means, cov) + np.array([1 - np.log(phi), np.log(phi)])
    )


@mistake(at=r"^return")
def not_normalised(reference, X, phi, means, cov):
    """You return the log joints, whose probabilities do not sum to 1. Subtract each row's
    log-sum-exp: that is the denominator of Bayes' rule."""
    return joints(reference, X, phi, means, cov)


@mistake(at=r"log_sum_exp|logaddexp|stack\(")
def normaliser_without_prior(reference, X, phi, means, cov):
    """Your denominator sums the bare densities. It must sum the joints, priors included."""
    return reference.log_posterior(X, 0.5, means, cov) + np.log([1 - phi, phi])


@mistake(at=r"max(imum)?\(")
def normalised_by_the_maximum(reference, X, phi, means, cov):
    """You subtract each row's maximum, which gives the likelier class a probability of 1. Subtract
    the row's log-sum-exp."""
    scores = joints(reference, X, phi, means, cov)
    return scores - scores.max(axis=1, keepdims=True)


@mistake(at=r"reshape\(.*, 2\)")
def reshaped_not_transposed(reference, X, phi, means, cov):
    """You turn a (2, m) array into (m, 2) with `reshape`, which deals the numbers out in their old
    order and mixes up the points. Transpose it, or use `np.column_stack`."""
    yield normalised(joints(reference, X, phi, means, cov).T.reshape(-1, 2))
    yield reference.log_posterior(X, phi, means, cov).T.reshape(-1, 2)


@mistake(at=r"(-|-=) (np\.)?(log_sum_exp|logaddexp)")
def total_taken_again(reference, X, phi, means, cov):
    """Column 0 is right, but column 1 is normalised against a column 0 that you have already
    overwritten. Work out each row's total once, before you change either column."""
    scores = joints(reference, X, phi, means, cov)
    scores[:, 0] = normalised(scores)[:, 0]
    scores[:, 1] = normalised(scores)[:, 1]
    return scores


@mistake(at=r"\b1(\.0)? - (?!phi)")
def complement_of_a_log(reference, X, phi, means, cov):
    """Your column 0 is 1 minus column 1. It is the probabilities that sum to 1, not their logs:
    subtract the row's log-sum-exp from each log joint."""
    second = reference.log_posterior(X, phi, means, cov)[:, 1]
    return np.column_stack([1 - second, second])


@mistake(at=(r"sum\(", r"= \w+(\[:, 0\])? \+ \w+(\[:, 1\])?$"))
def logs_summed(reference, X, phi, means, cov):
    """Your denominator is the sum of the two logs, which is the log of a product. You need the log
    of the sum."""
    scores = joints(reference, X, phi, means, cov)
    return scores - scores.sum(axis=1, keepdims=True)


@mistake(at=r"/|divide\(")
def logs_divided(reference, X, phi, means, cov):
    """You divide one log by another. The log of a quotient is a difference: subtract."""
    scores = joints(reference, X, phi, means, cov)
    yield scores / reference.log_sum_exp(scores)[:, None]
    yield scores / scores.sum(axis=1, keepdims=True)
    yield np.log(scores / scores.sum(axis=1, keepdims=True))


@mistake(at=r"log_sum_exp|logaddexp|axis=0")
def normalised_over_the_rows(reference, X, phi, means, cov):
    """You normalise across the points. Each point's two probabilities must sum to 1 by
    themselves."""
    scores = joints(reference, X, phi, means, cov)
    yield scores - reference.log_sum_exp(scores.T)
    yield scores - reference.log_sum_exp(scores.reshape(1, -1))


@mistake(at=(r"-=? log_sum_exp", r"log_sum_exp|logaddexp|^return.* - "))
def totals_along_the_row(reference, X, phi, means, cov):
    """Your totals have shape (m,), so they are matched with the two columns: that raises, or is
    wrong when m = 2. Make them a column before you subtract."""
    scores = joints(reference, X, phi, means, cov)
    return scores - reference.log_sum_exp(scores)


@mistake(at=r"means\[[01]\]|gaussian_log_density")
def one_mean_twice(reference, X, phi, means, cov):
    """Your result is just the prior, whatever the point: both classes use the same mean."""
    return reference.log_posterior(X, phi, means[[0, 0]], cov)


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo")
def epsilon_in_the_prior(reference, X, phi, means, cov, epsilon=1e-8):
    """You add a small constant to the priors before the log, which matters when a class is rare. φ
    is never 0 or 1, so take its log as it is."""
    log_priors = np.log(np.array([1 - phi, phi]) + epsilon)
    return normalised(densities(reference, X, means, cov) + log_priors)


@mistake(at=r"\bexp\(")
def densities_underflow(reference, X, phi, means, cov):
    """You leave log space for Bayes' rule. Far from the means both densities underflow to 0, and
    nothing can be recovered from 0/0. Subtract the log-sum-exp of the log joints."""
    weights = np.exp(joints(reference, X, phi, means, cov))
    return np.log(weights / weights.sum(axis=1, keepdims=True))


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo")
def epsilon_in_the_denominator(reference, X, phi, means, cov, epsilon=1e-12):
    """You add a small constant to the denominator of Bayes' rule, but densities can be far smaller
    than any constant. Subtract the log-sum-exp of the log joints, which needs no guard."""
    weights = np.exp(joints(reference, X, phi, means, cov))
    return np.log(weights / (weights.sum(axis=1, keepdims=True) + epsilon))


@mistake(at=r"\bexp\(|log\((?!.*(phi|prior))")
def probability_underflows(reference, X, phi, means, cov):
    """You leave log space and come back with a log. Far from the boundary a probability has become
    exactly 0 by then, or the exp of the log-odds inf. Keep everything as logs, in both columns."""
    yield np.log(np.exp(reference.log_posterior(X, phi, means, cov)))
    p = 1 / (1 + np.exp(-log_odds(reference, X, phi, means, cov)))
    yield np.log(np.column_stack([1 - p, p]))
    second = reference.log_posterior(X, phi, means, cov)[:, 1]
    yield np.column_stack([np.log(1 - np.exp(second)), second])


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo|clip\(")
def probability_floored(reference, X, phi, means, cov, epsilon=1e-300):
    """Your logs of small probabilities are finite but wrong, as happens when a tiny constant is
    added inside a log, or something is clipped. A probability of exp(−2000) must give −2000: stay
    in log space, and nothing needs protecting."""
    logs = reference.log_posterior(X, phi, means, cov)
    yield np.log(np.exp(logs) + epsilon)
    yield np.maximum(logs, np.log(1e-16))


@mistake(credit=Credit.SMALL_CONSTANT, at=r"clip\(|(min|max)(imum)?\(.*phi")
def prior_clipped(reference, X, phi, means, cov):
    """You keep φ away from 0, which matters when a class is rare. Take it as it is."""
    for floor in (1e-6, 1e-7, 1e-8):
        yield reference.log_posterior(X, np.clip(phi, floor, 1 - floor), means, cov)
