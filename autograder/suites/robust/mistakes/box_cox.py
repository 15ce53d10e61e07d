import numpy as np

from gdakit.suite import mistake


def _power(reference, x, lam, formula):
    """`formula` for λ ≠ 0, with the logarithm and the refusals done correctly."""
    logs = reference.box_cox(x, 0)
    return logs if lam == 0 else formula(x.astype(float))


def _unchecked(x, lam):
    return np.log(x) if lam == 0 else np.expm1(lam * np.log(x)) / lam


@mistake(at=r"\*\*|pow(er)?\(|exp\(")
def plain_power(reference, x, lam):
    """You return x^λ alone. Subtract 1 and divide by λ: that keeps the order of the values for a
    negative λ, and joins up with the logarithm at 0."""
    return _power(reference, x, lam, lambda x: x**lam)


@mistake(at=r"/ lam")
def brackets_misplaced(reference, x, lam):
    """Your operations are in the wrong order. Raise x to the power λ, then subtract 1, then divide
    the whole difference by λ."""
    yield _power(reference, x, lam, lambda x: x**lam - 1 / lam)
    yield _power(reference, x, lam, lambda x: x ** (lam - 1) / lam)
    yield _power(reference, x, lam, lambda x: x - 1)


@mistake(at=r"expm1\(|exp\(")
def logarithm_left_out(reference, x, lam):
    """You exponentiate the wrong quantity. x^λ − 1 is e^t − 1 for t = λ · ln x, not λx or x^λ."""
    yield _power(reference, x, lam, lambda x: np.expm1(lam * x) / lam)
    yield _power(reference, x, lam, lambda x: np.expm1(x**lam) / lam)


@mistake(at=(r"expm1\(.* - 1", r" - 1\b"))
def one_subtracted_twice(reference, x, lam):
    """You subtract 1 twice: `expm1` has already done it."""
    return _power(reference, x, lam, lambda x: (x**lam - 2) / lam)


@mistake(at=r"log(2|10)\(")
def wrong_base(reference, x, lam):
    """At λ = 0 you use a logarithm to base 10 or 2. The limit of the family is the natural one."""
    yield reference.box_cox(x, lam) / (np.log(10) if lam == 0 else 1)
    yield reference.box_cox(x, lam) / (np.log(2) if lam == 0 else 1)


@mistake(at=(r"log1p\(", r"\+ 1\b|\b1(\.0)? \+"))
def shifted_by_one(reference, x, lam):
    """You transform 1 + x, as `log1p` does. Box-Cox transforms x itself."""
    result = reference.box_cox(x, lam)
    yield _unchecked(x + 1, lam)
    yield np.log1p(x) if lam == 0 else result


@mistake(fit="epsilon", at=r"\+.*(\de-\d|\beps)")
def epsilon_added(reference, x, lam, epsilon=1e-15):
    """You add a small constant to x before taking its logarithm, which distorts tiny values. Every
    x that you accept is positive, so none is needed."""
    for added in (epsilon, np.finfo(float).eps):
        yield reference.box_cox(x + (x > 0) * added, lam)


@mistake(at=(r"^if .*lam", r"/ lam"))
def zero_power_unhandled(reference, x, lam):
    """At λ = 0 your formula is 0/0. That case needs its own branch, the natural logarithm."""
    return np.expm1(lam * reference.box_cox(x, 0)) / lam


@mistake(at=r"\bif .*lam|where\(.*lam")
def logarithm_for_negative_powers(reference, x, lam):
    """You use the logarithm for every λ ≤ 0. It is only for λ = 0; a negative λ takes the power
    formula."""
    return reference.box_cox(x, max(lam, 0))


@mistake(at=(r"^(if|assert) .*(< 0|>= 0)", r"(< 0|>= 0)\b"))
def zero_accepted(reference, x, lam):
    """You refuse negative values, but let 0 through. Its logarithm is −∞, so it must raise
    ValueError too."""
    reference.box_cox(np.where(x == 0, 1, x), lam)
    yield _unchecked(x, lam)
    yield np.log(x) if lam == 0 else (x**lam - 1) / lam


@mistake(at=(r"\.(any|all)\(\) [<>]|- .*min\(|abs\(x\)|clip\(", r"^if .*(any|all|max)\("))
def values_not_checked(reference, x, lam):
    """You return a result although `x` has an entry that is zero or negative. NumPy only warns and
    gives NaN or −∞: raise ValueError yourself, if even one entry is not positive."""
    yield _unchecked(x, lam)
    yield np.log(x) if lam == 0 else (x ** float(lam) - 1) / lam
    yield np.log(x) if lam == 0 else (x**lam - 1) / lam


@mistake(at=r"(?<!\.)\b(any|all|min)\(")
def builtin_any(reference, x, lam):
    """Your function fails when `x` has two dimensions. Python's own `any`, `all` and `min` go row
    by row; NumPy's look at every entry."""
    if any(x <= 0):
        raise ValueError("not positive")
    return _unchecked(x, lam)


@mistake(at=r"\*\*|power\(")
def integer_power(reference, x, lam):
    """Your function fails when `x` holds integers and λ is a negative integer, a power that NumPy
    refuses. Work in floats."""
    logs = reference.box_cox(x, 0)
    return logs if lam == 0 else (x**lam - 1) / lam


@mistake(at=(r"(\*\*|pow|exp\().* - 1|abs\(lam\) < 1e-0|close\(lam", r"\*\*|pow|exp\("))
def cancellation(reference, x, lam):
    """You lose digits when λ is close to 0. x^λ is then almost 1, and subtracting 1 leaves mostly
    rounding error; switching to the logarithm early is not accurate enough either. See `expm1`."""
    yield _power(reference, x, lam, lambda x: (x**lam - 1) / lam)
    yield reference.box_cox(x, 0 if abs(lam) < 1e-8 else lam)
    yield _power(reference, x, 0 if abs(lam) < 1e-8 else lam, lambda x: (x**lam - 1) / lam)
