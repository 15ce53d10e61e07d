from functools import partial

import numpy as np

from gdakit.suite import Credit, mistake


def coefficients(priors, means, variances):
    """a, b and c of the quadratic in t = z − μ₀."""
    (v0, v1), delta = variances, means[1] - means[0]
    a, b = 0.5 / v0 - 0.5 / v1, delta / v1
    c = np.log(priors[1] / priors[0]) - 0.5 * np.log(v1 / v0) - 0.5 * delta**2 / v1
    return a, b, c


def radical(a, b, c):
    """√(b² − 4ac). Raises ValueError if the quadratic has no root."""
    if b**2 < 4 * a * c:
        raise ValueError("no crossing")
    return np.sqrt(b**2 - 4 * a * c)


def near_root(origin, a, b, c):
    return origin - 2 * c / (b + np.sign(b) * radical(a, b, c))


def roots(priors, means, variances):
    """The crossings, nearer one first. With equal variances both are the only one."""
    a, b, c = coefficients(priors, means, variances)
    q = -0.5 * (b + np.sign(b) * radical(a, b, c))
    return means[0] + c / q, means[0] + (q / a if a else c / q)


def with_odds(reference, factor, priors, means, variances):
    """The threshold when the odds of class 1 are `factor` times what they should be."""
    return reference.likelihood_ratio_threshold(priors * [1, factor], means, variances)


@mistake(at=r"^return")
def midpoint(reference, priors, means, variances):
    """This is the midpoint of the means, which is right only when both the priors and the variances
    are equal."""
    return means.mean()


@mistake(at=(r"average\(", r"^return"))
def means_weighted(reference, priors, means, variances):
    """This is an average of the means, weighted by the priors or the spreads. The point at which
    the classes are equally probable is no such average: it is a root of the quadratic."""
    for weights in (priors, priors[::-1], np.sqrt(variances[::-1])):
        yield np.average(means, weights=weights)


@mistake(at=(r"^[cC] =", r"log\("))
def priors_ignored(reference, priors, means, variances):
    """This is where the two densities cross, without the priors. A commoner class should claim more
    of the line: c needs log(π₁/π₀)."""
    return reference.likelihood_ratio_threshold(np.full(2, 0.5), means, variances)


@mistake(at=r"log\(.*(priors|\bpi?_?[01])")
def priors_inverted(reference, priors, means, variances):
    """The prior ratio is upside down, so the threshold moves towards the commoner class. It should
    move away from it."""
    return reference.likelihood_ratio_threshold(priors[::-1], means, variances)


@mistake(at=(r"^[cC] =", r"log\("))
def normalising_term_dropped(reference, priors, means, variances):
    """The term −½ log(v₁/v₀) is missing from c. The densities' normalising constants cancel only
    when the variances are equal."""
    return with_odds(reference, np.sqrt(variances[1] / variances[0]), priors, means, variances)


@mistake(at=r"log\((var|v_?[01]|s)")
def normalising_term_not_halved(reference, priors, means, variances):
    """log(v₁/v₀) enters c in full. A density's peak goes with 1/√v, so the term is half of that."""
    return with_odds(reference, np.sqrt(variances[0] / variances[1]), priors, means, variances)


@mistake(at=(r"variances(\[\d\])? \*\* 2", r"\b(v|var|s|sigma)_?[01] \*\* 2"))
def variances_squared(reference, priors, means, variances):
    """You square the variances, as if they were standard deviations. They are σ² already."""
    return reference.likelihood_ratio_threshold(priors, means, variances**2)


@mistake(at=r"sqrt\(v|variances\S* \*\* 0\.5")
def deviations_for_variances(reference, priors, means, variances):
    """You use the standard deviations where the formula has the variances."""
    return reference.likelihood_ratio_threshold(priors, means, np.sqrt(variances))


@mistake(at=(r"variances\.mean|(mean|average)\(var|@ var", r"(v0|variances\[0\]) \+ "))
def variances_pooled(reference, priors, means, variances):
    """This is LDA's threshold, with the two variances averaged into one. Keep them apart: the cut
    moves towards the narrower class."""
    yield reference.likelihood_ratio_threshold(priors, means, np.full(2, priors @ variances))
    yield reference.likelihood_ratio_threshold(priors, means, np.full(2, variances.mean()))


@mistake(at=r"^return")
def offset_not_restored(reference, priors, means, variances):
    """You return t, the distance from class 0's mean. The threshold is z = μ₀ + t."""
    return reference.likelihood_ratio_threshold(priors, means, variances) - means[0]


@mistake(at=r"\b[cC] / |/ \(?(2 \* )?[aA]\b")
def step_off_by_two(reference, priors, means, variances):
    """Your answer is twice or half as far from μ₀ as it should be. After multiplying out, −4ac on
    top and 2a below leave −2c."""
    yield 2 * reference.likelihood_ratio_threshold(priors, means, variances) - means[0]
    yield (reference.likelihood_ratio_threshold(priors, means, variances) + means[0]) / 2


@mistake(at=(r"(max|min)\(.*(key|abs)|arg(max|min)\(", r"sign\(|^if.*abs\("))
def far_root(reference, priors, means, variances):
    """This is the other crossing, out in the tail of the narrower class. Take the one nearer to the
    means."""
    return roots(priors, means, variances)[1]


@mistake(credit=Credit.SPECIAL_CASE, at=(r"\b[bB] [-+] (?!4)", r"sqrt\("))
def class_one_assumed_high(reference, priors, means, variances):
    """You pick the right root when class 1 has the larger mean, and the far one when it has the
    smaller. The sign in front of the square root must follow the sign of b."""
    yield roots(priors, means, variances)[int(means[1] < means[0])]
    a, b, c = coefficients(priors, means, variances)
    yield means[0] - 2 * c / (b + radical(a, b, c))


@mistake(at=r"(max|min)\(|sort(ed)?\(")
def root_chosen_by_size(reference, priors, means, variances):
    """You always take the larger root, or always the smaller. Which of them is nearer to the means
    depends on where the narrower class lies."""
    yield max(roots(priors, means, variances))
    yield min(roots(priors, means, variances))


@mistake(credit=Credit.SPECIAL_CASE, at=r"abs\(.* - ")
def roots_compared_before_shifting(reference, priors, means, variances):
    """You choose the root whose t is nearer to the midpoint. The midpoint is a value of z, so add
    μ₀ to the roots before you compare."""
    return min(roots(priors, means, variances), key=lambda z: abs(z - means[0] - means.mean()))


@mistake(at=(r"/ 2(\.0)? \* (v|s)", r"/ 2(\.0)? \* "))
def brackets_missing(reference, priors, means, variances):
    """You multiply by a variance where the formula divides by it. In Python `x / 2 * v` is (x/2) ·
    v, so the denominator needs brackets."""
    (v0, v1), delta = variances, means[1] - means[0]
    a, b, c = coefficients(priors, means, variances)
    wrong_a, wrong_c = v0 / 2 - v1 / 2, c + delta**2 / (2 * v1) - delta**2 / 2 * v1
    yield partial(near_root, means[0], wrong_a, b, wrong_c)
    yield partial(near_root, means[0], wrong_a, b, c)
    yield partial(near_root, means[0], a, b, wrong_c)


@mistake(at=(r"(min|sort|sorted)\(means|means\.min|= means$", r"linspace\(|<=? \S+ <"))
def between_means_only(reference, priors, means, variances):
    """You accept only a crossing that lies between the means. A rare class can push it beyond its
    own mean, and it is still the threshold."""
    z = reference.likelihood_ratio_threshold(priors, means, variances)
    if not means.min() <= z <= means.max():
        raise ValueError("no crossing")
    return z


@mistake(at=r"^return.*(/ 2|0\.5 \*|mean\(|mid)")
def midpoint_when_equal(reference, priors, means, variances):
    """With equal variances you return the midpoint. The equation is then linear, but the priors
    still move its solution."""
    if np.isclose(*variances):
        return means.mean()
    return reference.likelihood_ratio_threshold(priors, means, variances)


def school_formula(priors, means, variances):
    a, b, c = coefficients(priors, means, variances)
    return means[0] + (-b + np.sign(b) * radical(a, b, c)) / (2 * a)


@mistake(at=(r"/ \(?(2(\.0)? \* )?[aA]\b", r"/ \(2(\.0)? \* \w*[aA]\)"))
def divided_by_zero(reference, priors, means, variances):
    """Equal variances make a = 0, and your formula divides by it. Use the form of the root that has
    no a in its denominator."""
    return school_formula(priors, means, variances)


@mistake(at=r"-\w*[bB] [-+] ")
def cancellation(reference, priors, means, variances):
    """Your answer loses digits when the variances are almost equal. That happens when −b and the
    square root nearly cancel. Use the form of the root in which they add."""
    if variances[0] == variances[1]:
        return reference.likelihood_ratio_threshold(priors, means, variances)
    return school_formula(priors, means, variances)
