import numpy as np

from gdakit.suite import Credit, mistake


def shifted_sum(A, shift):
    """The sum of each row's exponentials, after taking `shift` from it."""
    return np.exp(A - np.reshape(shift, (-1, 1))).sum(axis=1)


@mistake(at=(r"argmax", r"exp\("))
def no_shift(reference, A):
    """Your exponents are not kept in range: exp overflows above 709 and underflows below −745.
    Subtract each row's largest value (`max`, not its position, `argmax`) before exp, and add it
    back afterwards."""
    return np.log(np.exp(A).sum(axis=1))


@mistake(at=(r"max\(A?\)", r"max\("))
def one_shift_for_all_rows(reference, A):
    """You shift everything by one maximum, so a row far below it underflows to log 0. Each row
    needs its own maximum."""
    return A.max() + np.log(shifted_sum(A, A.max()))


@mistake(at=r"abs\(|min\(|mean\(|median\(|A\[:, (0|:1)\]")
def shift_is_not_the_maximum(reference, A):
    """You shift by something other than the row's maximum. Only the maximum is always finite and
    leaves the largest exponent at exactly 0."""
    finite_mean = np.mean(A, axis=1, where=np.isfinite(A))
    for shift in (A.min(axis=1), A[:, 0], A.mean(axis=1), finite_mean, np.abs(A).max(axis=1)):
        yield shift + np.log(shifted_sum(A, shift))


@mistake(at=(r"initial=0|max(imum)?\((0\b|.*, 0(\.0)?\))", r"= 0(\.0)?$|zeros\(|[<>] \d"))
def only_overflow_guarded(reference, A):
    """Rows of large negative entries still underflow to log 0, as when a search for the maximum
    starts from 0. Shift every row by its own maximum, even when that is negative."""
    shift = A.max(axis=1, initial=0)
    return shift + np.log(shifted_sum(A, shift))


@mistake(at=r"clip\(|minimum\(|\b70\d\b")
def entries_clipped(reference, A):
    """Entries beyond the range of exp are cut off, which changes the result. Move each row into
    that range by subtracting its maximum, and add it back afterwards."""
    for low in (-700, None):
        yield np.log(np.exp(np.clip(A, low, 700)).sum(axis=1))


@mistake(at=r"nan_to_num|isinf|isfinite|== -.*inf")
def minus_infinity_replaced(reference, A):
    """Your result is wrong only where a row holds -inf, as when a finite number is put in its
    place. Leave it there: exp(-inf) is 0, which is just what it should add to the sum."""
    for stand_in in (0, -1000):
        yield reference.log_sum_exp(np.where(np.isinf(A), stand_in, A))


@mistake(at=r"\blog\(")
def log_inside_the_sum(reference, A):
    """You take the log of each term, which only undoes exp. Sum first: the log of a sum is not the
    sum of the logs."""
    yield A.sum(axis=1)
    yield A.sum(axis=1) - (A.shape[1] - 1) * A.max(axis=1)


@mistake(at=r"\blog\(|^return")
def shift_not_added_back(reference, A):
    """You subtract the maximum but never add it back."""
    for axis in (1, None):
        yield np.log(shifted_sum(A, A.max(axis=axis)))


@mistake(at=r"\blog\(.* - |^return.* - ")
def shift_subtracted_again(reference, A):
    """You subtract the maximum a second time at the end. It must be added back."""
    return np.log(shifted_sum(A, A.max(axis=1))) - A.max(axis=1)


@mistake(at=r"- (\w+\.)?log|^return.* - ")
def logarithm_subtracted(reference, A):
    """You subtract the logarithm of the shifted sum from the maximum. The two must be added."""
    return A.max(axis=1) - np.log(shifted_sum(A, A.max(axis=1)))


@mistake(at=r"\blog\(")
def shift_inside_the_log(reference, A):
    """You add the maximum back inside the log. It belongs outside."""
    return np.log(A.max(axis=1) + shifted_sum(A, A.max(axis=1)))


@mistake(at=r"\bA -=? |max\(")
def maxima_along_the_row(reference, A):
    """Your maxima have shape (m,), so they are matched with the columns of A: that raises, or is
    wrong when m = K. Make them a column before you subtract."""
    return A.max(axis=1) + np.log(np.exp(A - A.max(axis=1)).sum(axis=1))


@mistake(at=r"\+.*\blog|\blog.*\+")
def column_plus_row(reference, A):
    """You add a column of shape (m, 1) to an array of shape (m,), which broadcasts to m × m.
    Flatten the maxima before you add them back."""
    return A.max(axis=1, keepdims=True) + np.log(shifted_sum(A, A.max(axis=1)))


@mistake(at=r"mean\(|average\(|/")
def mean_not_sum(reference, A):
    """You average the exponentials, so every value is log K too low. Sum them."""
    return reference.log_sum_exp(A) - np.log(A.shape[1])


@mistake(at=r"zeros(_like)?\(|= 0(\.0)?$")
def total_starts_at_zero(reference, A):
    """Each of your sums has an extra term of 1. In log space 0 stands for e⁰ = 1, so a running
    total must start at `-np.inf`, or at the first column."""
    return np.logaddexp(0, reference.log_sum_exp(A))


@mistake(credit=Credit.SPECIAL_CASE, at=r"\[(.*, )?1\]|range\(2\)")
def two_columns_assumed(reference, A):
    """You use only the first two columns. A may have any number K of them."""
    return np.logaddexp(A[:, 0], A[:, 1])


@mistake(fit="epsilon", at=r"\de-\d|\beps|finfo")
def epsilon_in_the_log(reference, A, epsilon=1e-8):
    """You add a small constant inside the log, which changes the result. After the shift the sum is
    at least 1, so it needs no protection."""
    return A.max(axis=1) + np.log(shifted_sum(A, A.max(axis=1)) + epsilon)
