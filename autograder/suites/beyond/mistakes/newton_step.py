from dataclasses import dataclass, replace

import numpy as np

from gdakit.suite import Credit, mistake


def logistic(z):
    return np.exp(-np.logaddexp(0, -z))


@dataclass
class Step:
    """The parts of a correct step, for a mistake to recombine."""

    design: np.ndarray
    y: np.ndarray
    beta: np.ndarray
    p: np.ndarray
    penalties: np.ndarray

    @classmethod
    def at(cls, X, y, theta, theta0, penalty, link=logistic):
        design, beta = np.column_stack([X, np.ones(len(X))]), np.append(theta, theta0)
        return cls(design, y, beta, link(design @ beta), np.append(np.full(len(theta), penalty), 0))

    @property
    def g(self):
        return self.design.T @ (self.y - self.p) - self.penalties * self.beta

    @property
    def H(self):
        return self.curvature(self.p * (1 - self.p))

    def curvature(self, weights):
        return (self.design.T * weights) @ self.design + np.diag(self.penalties)

    def take(self, H=None, g=None):
        move = np.linalg.solve(self.H if H is None else H, self.g if g is None else g)
        beta = self.beta + move
        return beta[:-1], beta[-1]


@mistake(at=(r"(- |-= ).*(solve\(|inv\(|step|delta)", r"\w - y\b"))
def wrong_way(reference, X, y, theta, theta0, penalty=0.0):
    """Your step has the right length and the opposite direction. H here is minus the second
    derivative, so with g built from y − p the step is added."""
    step = Step.at(X, y, theta, theta0, penalty)
    yield step.take(g=-step.g)
    yield step.take(g=-step.g - 2 * step.penalties * step.beta)


@mistake(at=r"^return.*, ")
def step_returned(reference, X, y, theta, theta0, penalty=0.0):
    """You return the step H⁻¹g itself. Add it to the current θ and θ₀."""
    new_theta, new_theta0 = reference.newton_step(X, y, theta, theta0, penalty)
    return new_theta - theta, new_theta0 - theta0


@mistake(at=r"\b(beta|theta) \+=? (?!theta0)")
def gradient_step(reference, X, y, theta, theta0, penalty=0.0):
    """You step along the gradient itself. Newton's method first solves H s = g, which sets both the
    length and the direction."""
    step = Step.at(X, y, theta, theta0, penalty)
    return step.take(H=np.eye(len(step.beta)))


@mistake(at=r">=? 0\.5|round\(|astype\(int")
def predictions_for_probabilities(reference, X, y, theta, theta0, penalty=0.0):
    """Your g compares y with predicted labels, so only the misclassified rows count, as in a
    perceptron. Every row pulls by y − p, where p is its probability."""
    step = Step.at(X, y, theta, theta0, penalty)
    return step.take(g=replace(step, p=step.p.round()).g)


@mistake(at=r"\b(\w+)\.T @ \1\b|outer\(")
def weights_left_out(reference, X, y, theta, theta0, penalty=0.0):
    """Every row has weight 1 in your H, as in least squares. Row i's weight is p_i(1 − p_i), the
    slope of the logistic function there."""
    step = Step.at(X, y, theta, theta0, penalty)
    return step.take(H=step.curvature(1))


@mistake(at=(r"[=*] (p|probs?)\b|diag\(p", r"\b(p|probs?)\b\S* \*"))
def weights_are_p(reference, X, y, theta, theta0, penalty=0.0):
    """The rows of your H are weighted by p_i. The slope of the logistic function is p_i(1 −
    p_i)."""
    step = Step.at(X, y, theta, theta0, penalty)
    return step.take(H=step.curvature(step.p))


@mistake(at=r"\b(\w+)\.T @ \1\b|\*\* 2|\[:, (None|np\.newaxis)\]")
def weights_squared(reference, X, y, theta, theta0, penalty=0.0):
    """The weights p(1 − p) are squared in your H, as when both factors of the product are weighted.
    Weight just one of them."""
    step = Step.at(X, y, theta, theta0, penalty)
    return step.take(H=step.curvature((step.p * (1 - step.p)) ** 2))


@mistake(at=r"sum\(.* / |0 = .* / |solve\(|inv\(")
def intercept_stepped_separately(reference, X, y, theta, theta0, penalty=0.0):
    """θ and θ₀ each take a Newton step of their own. H also has entries that link them, so solve
    for all d + 1 numbers at once."""
    step = Step.at(X, y, theta, theta0, penalty)
    H = step.H
    H[-1, :-1] = H[:-1, -1] = 0
    return step.take(H=H)


@mistake(at=r"/ np\.diag|diagonal\(|/ \w+\[(\w+), \1\]")
def diagonal_curvature(reference, X, y, theta, theta0, penalty=0.0):
    """Each entry of g is divided by one diagonal entry of H. The weights affect one another, so
    solve with the whole matrix."""
    step = Step.at(X, y, theta, theta0, penalty)
    return step.take(H=np.diag(np.diag(step.H)))


@mistake(at=r"^return.*theta0")
def intercept_not_updated(reference, X, y, theta, theta0, penalty=0.0):
    """θ₀ comes back unchanged. Treat it as the weight of a feature that is always 1, and step it
    together with θ."""
    step = Step.at(X, y, theta, theta0, penalty)
    return theta + np.linalg.solve(step.H[:-1, :-1], step.g[:-1]), theta0


@mistake(at=r"@ theta\b|theta @|dot\(.*theta\b")
def intercept_not_in_log_odds(reference, X, y, theta, theta0, penalty=0.0):
    """Your probabilities are computed without θ₀. The log-odds are θᵀx + θ₀."""
    return Step.at(X, y, theta, theta0, penalty, lambda z: logistic(z - theta0)).take()


@mistake(at=(r"\[np\.ones|\(\(np\.ones|insert\(X|\[:, 0\] = 1", r"ones\("))
def ones_at_the_other_end(reference, X, y, theta, theta0, penalty=0.0):
    """Your column of ones is at one end of X and θ₀ is at the other end of β, so every weight meets
    the wrong feature. Put both at the same end."""
    rotated = np.column_stack([np.ones(len(X)), X])
    step = Step.at(X, y, theta, theta0, penalty)
    return Step(rotated, y, step.beta, logistic(rotated @ step.beta), step.penalties).take()


@mistake(at=r"\bexp\(|tanh\(")
def logistic_mirrored(reference, X, y, theta, theta0, penalty=0.0):
    """Your p is the probability of class 0, which is 1/(1 + e^z). The logistic function has e^(−z)
    in its denominator."""
    return Step.at(X, y, theta, theta0, penalty, lambda z: logistic(-z)).take()


@mistake(at=r"mean\(|/=? (m\b|n\b|len\(|[Xy]\.s)")
def only_one_averaged(reference, X, y, theta, theta0, penalty=0.0):
    """Your step is m times too short or too long: one of g and H is a mean over the rows and the
    other is a sum. Both are sums here."""
    step = Step.at(X, y, theta, theta0, penalty)
    yield step.take(g=step.g / len(y))
    yield step.take(g=step.design.T @ (y - step.p) / len(y) - step.penalties * step.beta)
    yield step.take(H=step.curvature(step.p * (1 - step.p) / len(y)))


@mistake(credit=Credit.CONVENTION, at=(r"mean\(|/=? (m\b|n\b|len\(|[Xy]\.s)", r"penalty"))
def penalty_times_m(reference, X, y, theta, theta0, penalty=0.0):
    """Your penalty acts m times too strongly, as it does when g and H average over the rows. The
    objective here is a sum."""
    return reference.newton_step(X, y, theta, theta0, penalty * len(y))


@mistake(credit=Credit.CONVENTION, at=r"penalty|eye\(|identity\(")
def intercept_penalised(reference, X, y, theta, theta0, penalty=0.0):
    """The penalty also pulls θ₀ towards 0. It belongs to θ alone, so that moving the origin does
    not change the fit."""
    step = Step.at(X, y, theta, theta0, penalty)
    step.penalties[-1] = penalty
    return step.take()


@mistake(at=(r"penalty \* (beta|np\.(eye|identity))", r"penalty"))
def intercept_penalised_in_part(reference, X, y, theta, theta0, penalty=0.0):
    """The penalty reaches θ₀ in one of g and H, though not in the other. Leave the intercept out of
    both."""
    step = Step.at(X, y, theta, theta0, penalty)
    yield step.take(H=step.H + np.diag(penalty - step.penalties))
    yield step.take(g=step.g - (penalty - step.penalties) * step.beta)


@mistake(at=(r"\[(0|-1)(, (0|-1))?\] = 0", r"penalty"))
def wrong_entry_spared(reference, X, y, theta, theta0, penalty=0.0):
    """The penalty spares one entry of θ and falls on θ₀ instead. The 0 in D must sit at the same
    end as your column of ones."""
    step = Step.at(X, y, theta, theta0, penalty)
    for penalties in (step.penalties[::-1], np.roll(step.penalties, -1)):
        yield replace(step, penalties=penalties).take()


@mistake
def penalty_ignored(reference, X, y, theta, theta0, penalty=0.0):
    """`penalty` has no effect on your step. It enters both the gradient and the curvature."""
    if len(y) <= len(theta):
        raise np.linalg.LinAlgError("Singular matrix")
    return reference.newton_step(X, y, theta, theta0)


@mistake(at=r"^(g|grad\w*) \+?= |\by - | - y\b")
def penalty_not_in_gradient(reference, X, y, theta, theta0, penalty=0.0):
    """The penalty is in your H but not in your g, so it slows the steps without changing where they
    end. The gradient needs −λθ."""
    step = Step.at(X, y, theta, theta0, penalty)
    return step.take(g=step.design.T @ (y - step.p))


@mistake(at=(r"^(H|[hH]ess\w*|curv\w*) \+?=", r"\(1 - \w+\).*@|outer\("))
def penalty_not_in_curvature(reference, X, y, theta, theta0, penalty=0.0):
    """The penalty is in your g but not in your H. Its second derivative adds λ to the diagonal
    entries that belong to θ."""
    step = Step.at(X, y, theta, theta0, penalty)
    if len(y) <= len(theta):
        raise np.linalg.LinAlgError("Singular matrix")
    return step.take(H=step.H - np.diag(step.penalties))


@mistake(at=(r"^(H|hess|curv).*(penalt|reg|lam|ridge|\+=)", r"\+=? penalty$"))
def penalty_off_the_diagonal(reference, X, y, theta, theta0, penalty=0.0):
    """The penalty is added to whole rows or columns of H, as happens when a number or a vector is
    added to a matrix. It belongs on the diagonal alone."""
    step = Step.at(X, y, theta, theta0, penalty)
    yield step.take(H=step.H - np.diag(step.penalties) + step.penalties)
    yield step.take(H=step.H - np.diag(step.penalties) + penalty)


@mistake(at=(r"\+=? penalty \* (theta|beta)|-=? penalty \* np", r"[-+]=? (pen|lam|reg|ridge)"))
def penalty_sign(reference, X, y, theta, theta0, penalty=0.0):
    """The penalty has the wrong sign in g or in H. It pulls θ towards 0 and makes the peak sharper:
    subtract λθ from g, and add λ to H's diagonal."""
    step = Step.at(X, y, theta, theta0, penalty)
    yield step.take(g=step.g + 2 * step.penalties * step.beta)
    yield step.take(H=step.H - 2 * np.diag(step.penalties))


@mistake(credit=Credit.CONVENTION, at=r"2(\.0)? \* penalty|0\.5 \* penalty|penalty [*/] 2")
def penalty_off_by_two(reference, X, y, theta, theta0, penalty=0.0):
    """Your penalty is twice or half as strong as it should be. The ½ in (λ/2)‖θ‖² cancels on
    differentiating, which leaves λθ."""
    yield reference.newton_step(X, y, theta, theta0, 2 * penalty)
    yield reference.newton_step(X, y, theta, theta0, penalty / 2)


@mistake(at=r"\bexp\(")
def logistic_overflows(reference, X, y, theta, theta0, penalty=0.0):
    """Large log-odds give NaN. That happens when e^z overflows in both the top and the bottom of a
    fraction, as in e^z/(1 + e^z). Use a form with the exponential in one place."""
    return Step.at(X, y, theta, theta0, penalty, lambda z: np.exp(z) / (1 + np.exp(z))).take()
