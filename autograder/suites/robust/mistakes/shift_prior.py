import numpy as np

from gdakit.suite import mistake


def _logit(phi):
    return np.log(phi / (1 - phi))


@mistake(at=r"log_odds \+|\+ log_odds")
def old_prior_kept(reference, log_odds, phi_old, phi_new):
    """You add the new prior's log-odds without taking out the old one's, which the log-odds already
    contain. That is right only when the old prior is ½."""
    return log_odds + _logit(phi_new)


@mistake(at=r"\+.*(phi_)?old")
def both_priors_added(reference, log_odds, phi_old, phi_new):
    """You add the old prior's log-odds a second time. They have to be subtracted."""
    return log_odds + _logit(phi_old) + _logit(phi_new)


@mistake(at=(r"old.* [-/] .*new|- .*new.* \+ .*old", r"log_odds -"))
def shifted_backwards(reference, log_odds, phi_old, phi_new):
    """Your shift has the wrong sign. When class 1 becomes rarer, its log-odds must fall."""
    return reference.shift_prior(log_odds, phi_new, phi_old)


@mistake(at=(r"phi_new / (\(1 - )?phi_old|phi_old / \(1 - phi_new", r"phi_new.*phi_old"))
def class_zero_prior(reference, log_odds, phi_old, phi_new):
    """Your shift is right for class 1's prior, but class 0's prior, 1 − φ, is missing or has the
    wrong sign. It changes too, and is the denominator of the odds φ/(1 − φ)."""
    yield log_odds + np.log(phi_new / phi_old)
    yield log_odds + np.log(phi_new / phi_old) + np.log((1 - phi_new) / (1 - phi_old))


@mistake(at=(r"log_odds \*", r"new.*old|old.*new"))
def logarithm_missing(reference, log_odds, phi_old, phi_new):
    """You adjust the log-odds by the priors or their odds directly. The adjustment is the logarithm
    of the ratio of the odds, and it is added."""
    yield log_odds + phi_new / (1 - phi_new) - phi_old / (1 - phi_old)
    yield log_odds + phi_new - phi_old
    yield log_odds * np.exp(_logit(phi_new) - _logit(phi_old))


@mistake(at=r"log_odds \*|\* log_odds")
def evidence_rescaled(reference, log_odds, phi_old, phi_new):
    """You multiply the log-odds by the ratio of the priors. The evidence keeps its strength under a
    new prior: every row moves by the same amount, which is added."""
    return log_odds * phi_new / phi_old


@mistake(at=r"log(2|10)\(")
def wrong_base(reference, log_odds, phi_old, phi_new):
    """Your shift uses logarithms to base 10 or 2. Log-odds are in natural logarithms."""
    yield log_odds + (_logit(phi_new) - _logit(phi_old)) / np.log(10)
    yield log_odds + (_logit(phi_new) - _logit(phi_old)) / np.log(2)


@mistake(at=(r"^return .*(exp\(|/)", r"exp\("))
def probability_returned(reference, log_odds, phi_old, phi_new):
    """You return the new probabilities. The exercise asks for log-odds."""
    return 1 / (1 + np.exp(-reference.shift_prior(log_odds, phi_old, phi_new)))


@mistake(fit="epsilon", at=r"clip\(|\de-\d|\beps")
def prior_padded(reference, log_odds, phi_old, phi_new, epsilon=1e-15):
    """You clip the priors or add a small constant inside a logarithm, which distorts a very rare
    class. A prior is never 0 or 1, so nothing is needed."""
    old, new = (np.log(phi / (1 - phi) + epsilon) for phi in (phi_old, phi_new))
    yield log_odds - old + new
    yield reference.shift_prior(log_odds, *np.clip([phi_old, phi_new], 1e-10, 1 - 1e-10))


@mistake(at=r"exp\(")
def through_probabilities(reference, log_odds, phi_old, phi_new):
    """For huge log-odds your result is not finite: the odds overflow, or the probability rounds to
    0 or 1. There is no need to leave the logarithms, since the shift is a plain addition."""
    return np.log(np.exp(log_odds) * np.exp(_logit(phi_new) - _logit(phi_old)))
