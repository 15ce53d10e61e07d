import numpy as np

from gdakit.suite import mistake

from .parts import raising, unit


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo|close\(")
def epsilon_guard(reference, w, S_b, S_w, epsilon=1e-12):
    """A fixed small number is added to your denominator, or compared with it. For a short w or a
    small S_w the true denominator is smaller than any such guard. S_w is positive definite: no
    guard is needed."""
    yield w @ S_b @ w / (w @ S_w @ w + epsilon)
    is_refused = w @ S_w @ w < 1e-12
    for fallback in (np.inf, np.nan):
        yield fallback if is_refused else reference.fisher_criterion(w, S_b, S_w)
    yield raising(ValueError) if is_refused else reference.fisher_criterion(w, S_b, S_w)


@mistake(at=r" - ")
def difference_for_ratio(reference, w, S_b, S_w):
    """You subtract the spread from the gap. J is their ratio, which is what makes it independent of
    the length of w."""
    return w @ S_b @ w - w @ S_w @ w


@mistake(at=r"/.*@")
def missing_brackets(reference, w, S_b, S_w):
    """Your numerator is divided by w alone, and the result is then multiplied by S_w and w. Python
    reads `/` and `@` from left to right, so the whole denominator needs brackets."""
    return w @ S_b @ w / w @ S_w @ w


@mistake(at=r"^return.*(S_b|/)")
def within_scatter_left_out(reference, w, S_b, S_w):
    """S_w plays no part in your result, which measures only the gap between the classes. J divides
    that by the spread along w, which is wᵀS_w w."""
    yield w @ S_b @ w / (w @ w)
    yield w @ S_b @ w


@mistake(at=r" \* ")
def entrywise_product(reference, w, S_b, S_w):
    """You multiply entry by entry, with `*`, where a matrix product is needed. wᵀS w pairs each
    entry S_ij with w_i and w_j: use `@`."""
    yield np.sum(w * S_b * w) / np.sum(w * S_w * w)
    yield w * S_b * w / (w * S_w * w)


@mistake(at=r"solve\(|inv\(|S_b / S_w")
def matrices_divided_first(reference, w, S_b, S_w):
    """You combine S_b and S_w into one matrix before applying w. A ratio of quadratic forms does
    not simplify like that: work out the two numbers separately, then divide."""
    yield w @ np.linalg.solve(S_w, S_b) @ w
    yield unit(w) @ np.linalg.solve(S_w, S_b) @ unit(w)


@mistake(at=r"solve\(|inv\(")
def inverse_in_denominator(reference, w, S_b, S_w):
    """Your denominator uses the inverse of S_w. The inverse belongs to finding the best w. Scoring
    a given w takes S_w itself."""
    return (w @ S_b @ w) / (w @ np.linalg.solve(S_w, w))


@mistake(at=r"\*\* 2|square\(|\b(\w+) \* \1\b")
def squared_again(reference, w, S_b, S_w):
    """You square a quadratic form. wᵀS_b w is already the squared gap, and wᵀS_w w is already a sum
    of squares."""
    yield (w @ S_b @ w) ** 2 / (w @ S_w @ w)
    yield reference.fisher_criterion(w, S_b, S_w) ** 2


@mistake(at=r"norm\(|sqrt\(|S_[bw]")
def length_does_not_cancel(reference, w, S_b, S_w):
    """Your J is right for a unit vector, but changes with the length of w. The length cancels by
    itself, as long as the top and the bottom use the same w and nothing else is divided by it."""
    for power in (-2, -1, 2):
        yield reference.fisher_criterion(w, S_b, S_w) * np.linalg.norm(w) ** power


@mistake(at=(r"S_[bw] \+ S_[bw]", r" \+ "))
def total_scatter(reference, w, S_b, S_w):
    """Your denominator uses S_b + S_w. J divides by the within-class scatter alone."""
    return (w @ S_b @ w) / (w @ (S_b + S_w) @ w)


@mistake(at=r"trace\(")
def direction_ignored(reference, w, S_b, S_w):
    """Your result does not depend on w: it compares the two matrices as wholes, through a trace. J
    scores the one direction that it is given."""
    yield np.trace(S_b) / np.trace(S_w)
    yield np.trace(np.linalg.solve(S_w, S_b))


@mistake(at=r"eigh?\(|svd\(|sqrt\(")
def rank_one_assumed(reference, w, S_b, S_w):
    """You recover one gap vector from S_b and square its projection. That is right only when S_b
    has rank 1. Use the whole matrix: the numerator is wᵀS_b w."""
    values, vectors = np.linalg.eigh(S_b)
    return values[-1] * (w @ vectors[:, -1]) ** 2 / (w @ S_w @ w)


@mistake(at=r"norm\(")
def lengths_for_quadratic_forms(reference, w, S_b, S_w):
    """You compare the lengths of S_b w and S_w w. The scatter along w is the number wᵀS w, which
    multiplies by w on both sides."""
    ratio = np.linalg.norm(S_b @ w) / np.linalg.norm(S_w @ w)
    yield from (ratio, ratio**2)


@mistake(at=r"diag|\[(\w+), \1\]")
def diagonals_only(reference, w, S_b, S_w):
    """You use only the diagonal of a scatter matrix. wᵀS w has a term for every pair of features,
    and S_b's diagonal has lost the signs of the gap."""
    yield w**2 @ np.diag(S_b) / (w**2 @ np.diag(S_w))
    yield (w @ np.sqrt(np.diag(S_b))) ** 2 / (w @ S_w @ w)
