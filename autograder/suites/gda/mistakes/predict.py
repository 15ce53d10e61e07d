import numpy as np

from gdakit.suite import mistake

from .parts import densities, joints, log_odds


def log_posteriors(reference, X, phi, means, cov):
    return -np.logaddexp(0, np.outer(log_odds(reference, X, phi, means, cov), [1, -1]))


def posterior(reference, X, phi, means, cov):
    return np.exp(log_posteriors(reference, X, phi, means, cov)[:, 1])


@mistake(at=(r"0\.5|argmax", r"[<>]"))
def threshold_ignored(reference, X, phi, means, cov, threshold=0.5):
    """You always answer with the more probable class, whatever `threshold` is. Compare the
    posterior of class 1 with it."""
    return reference.predict(X, phi, means, cov)


@mistake(at=r"\bthreshold\b|@|dot\(")
def log_odds_against_probability(reference, X, phi, means, cov, threshold=0.5):
    """You compare the log-odds with `threshold`, which is a probability. On their scale the cut is
    log(t / (1 − t))."""
    return (log_odds(reference, X, phi, means, cov) > threshold).astype(int)


@mistake(at=r"\bthreshold\b")
def odds_against_probability(reference, X, phi, means, cov, threshold=0.5):
    """You compare the odds with t, or the log-odds with log t. On the scale of log-odds the cut is
    log(t / (1 − t))."""
    return (log_odds(reference, X, phi, means, cov) > np.log(threshold)).astype(int)


@mistake(at=r"1 - threshold|/ \(1(\.0)? \+ ")
def log_posterior_as_log_odds(reference, X, phi, means, cov, threshold=0.5):
    """You treat the log posterior as if it were the log-odds. It is log p, so it goes with exp and
    with log t, not with the logistic function or log(t / (1 − t))."""
    log_p = log_posteriors(reference, X, phi, means, cov)[:, 1]
    return (log_p > np.log(threshold / (1 - threshold))).astype(int)


@mistake(at=r"\bthreshold\b|\bphi\b")
def joint_against_probability(reference, X, phi, means, cov, threshold=0.5):
    """You compare class 1's prior times its density with `threshold`. That is not a probability
    until it is divided by the sum over both classes."""
    return (joints(reference, X, phi, means, cov)[:, 1] > np.log(threshold)).astype(int)


@mistake(at=r"\bthreshold\b|log_posterior\(")
def never_class_one(reference, X, phi, means, cov, threshold=0.5):
    """You always answer 0. That is what comes of comparing a log probability, which is never
    positive, with `threshold` itself."""
    return np.zeros(len(X), dtype=int)


@mistake(at=r"\bthreshold\b")
def always_class_one(reference, X, phi, means, cov, threshold=0.5):
    """You always answer 1. That is what comes of comparing a probability with log(threshold), which
    is negative."""
    return np.ones(len(X), dtype=int)


@mistake(at=(r", 0\]|\]\[0\]", r"exp\(|<"))
def posterior_of_class_zero(reference, X, phi, means, cov, threshold=0.5):
    """You test the posterior of class 0. Use column 1, or give the logistic function the log-odds
    with their own sign: 1 / (1 + exp(−z))."""
    return (1 - posterior(reference, X, phi, means, cov) > threshold).astype(int)


@mistake(at=r"\bthreshold\b")
def threshold_mirrored(reference, X, phi, means, cov, threshold=0.5):
    """You cut at 1 − t instead of t. A higher threshold should give fewer ones."""
    return reference.predict(X, phi, means, cov, 1 - threshold)


@mistake(at=r"quantile\(|percentile\(")
def threshold_as_a_quantile(reference, X, phi, means, cov, threshold=0.5):
    """You take `threshold` for the share of the rows to label 0, so a row's label depends on the
    rows that it came with. It is a probability: compare each row's own posterior with it."""
    for score in (log_odds, posterior):
        scores = score(reference, X, phi, means, cov)
        yield (scores > np.quantile(scores, threshold)).astype(int)


@mistake(at=r"max\(|where\(| and |&|0\.5")
def must_also_be_likelier(reference, X, phi, means, cov, threshold=0.5):
    """A threshold below 0.5 has no effect on your labels. Class 1 need only exceed the threshold:
    it need not be the more probable class too."""
    return reference.predict(X, phi, means, cov, max(threshold, 0.5))


@mistake(at=r"log\(.*phi|phi \*|\* phi|1 - phi")
def prior_counted_twice(reference, X, phi, means, cov, threshold=0.5):
    """The prior counts twice in your labels. θ0 and the log posterior hold it already."""
    return reference.predict(X, phi**2 / (phi**2 + (1 - phi) ** 2), means, cov, threshold)


@mistake
def prior_left_out(reference, X, phi, means, cov, threshold=0.5):
    """Your labels do not depend on φ, as if the classes were equally common. The posterior includes
    the prior."""
    yield reference.predict(X, 0.5, means, cov, threshold)
    yield densities(reference, X, means, cov).argmax(axis=1)


@mistake(at=r"@|dot\(")
def intercept_wrong(reference, X, phi, means, cov, threshold=0.5):
    """You leave out θ0, or subtract it. The log-odds are θᵀx + θ0."""
    theta, theta0 = reference.linear_boundary(phi, means, cov)
    for sign in (0, -1):
        yield (X @ theta + sign * theta0 > np.log(threshold / (1 - threshold))).astype(int)


@mistake(at=r"\bexp\(")
def out_of_range(reference, X, phi, means, cov, threshold=0.5):
    """Your labels go wrong far from the means. Both densities are 0 there and the odds are 0 or
    inf, so a ratio turns into NaN and a comparison tells nothing. Compare logs, or log-odds."""
    weights = np.exp(joints(reference, X, phi, means, cov))
    yield (weights[:, 1] / weights.sum(axis=1) > threshold).astype(int)
    odds = np.exp(log_odds(reference, X, phi, means, cov))
    yield (odds / (1 + odds) > threshold).astype(int)
