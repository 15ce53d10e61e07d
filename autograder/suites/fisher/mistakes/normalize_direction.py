from functools import partial

import numpy as np

from gdakit.suite import Credit, mistake

from .parts import unit


def checked(w):
    if not w.any():
        raise ValueError("zero vector")
    return w


def signed_by(deciding, w):
    """The unit vector along w, negated if `deciding(unit vector)` is negative."""
    u = unit(checked(w))
    return -u if deciding(u) < 0 else u


def first_above(cut_off, values):
    return next((value for value in values if abs(value) > cut_off), 0)


@mistake(credit=Credit.CONVENTION, at=r"1e-09|[<>] 0|sign\(|^-|^return \w+ /")
def no_sign_rule(reference, w):
    """Your vector has unit length, but always keeps the sign that it came with. When the first
    entry above 1e-9 in magnitude is negative, the whole vector must be negated."""
    return unit(checked(w))


@mistake(credit=Credit.CONVENTION, at=r"\w\[0\]")
def sign_from_first_entry(reference, w):
    """You take the sign from `w[0]`, even when that is 0 or rounding noise. Skip to the first entry
    of the unit vector whose magnitude exceeds 1e-9."""
    yield signed_by(lambda u: u[0], w)
    yield unit(checked(w)) * np.sign(w[0])
    yield signed_by(lambda u: 1 if u[0] > 0 else -1, w)
    yield signed_by(lambda u: u[0] + 1e-9, w)


@mistake(at=(r"!= 0|nonzero\(|abs\(.*> 0", r"1e-09"))
def noise_decides(reference, w):
    """You take the sign from the first entry that is not exactly 0, so noise such as −1e-17 can
    flip the vector. Only an entry of magnitude above 1e-9 may decide."""
    return signed_by(lambda u: first_above(0, u), w)


@mistake(credit=Credit.CONVENTION, at=r"\de-(?!09)|close\(")
def wrong_cut_off(reference, w):
    """Your cut-off for a negligible entry is not 1e-9. Note that `np.isclose` uses 1e-8 unless it
    is told otherwise."""
    yield signed_by(lambda u: first_above(1e-8, u), w)
    yield signed_by(lambda u: first_above(1e-12, u), w)


@mistake(credit=Credit.CONVENTION, at=(r"\bw\b.*1e-09|\bin (enumerate\()?w\b", r"1e-09"))
def cut_off_before_scaling(reference, w):
    """You compare entries with 1e-9 before scaling to unit length, so the sign depends on how long
    w is. Scale first, then look for the deciding entry in the unit vector."""
    return signed_by(lambda u: first_above(1e-9, w), w)


@mistake(at=r"max\(|> (np\.)?abs\(")
def sign_from_largest_entry(reference, w):
    """You make the largest entry positive. Some libraries do that, but here the sign comes from the
    first entry above 1e-9 in magnitude, however small it is beside the others."""
    return signed_by(lambda u: u[np.argmax(np.abs(u))], w)


@mistake(at=(r"sum\(.*[<>]|sign\(.*sum\(", r"sum\("))
def sign_from_sum(reference, w):
    """You make the sum of the entries positive. Here the sign comes from one entry alone: the first
    whose magnitude exceeds 1e-9."""
    return signed_by(np.sum, w)


@mistake(at=(r"\[-1\]|reversed|::-1", r"1e-09|[<>] 0|sign\("))
def sign_from_last_entry(reference, w):
    """The last sizeable entry of your result is positive, not the first. A loop that does not stop
    at the first entry above 1e-9 has this effect."""
    return signed_by(lambda u: first_above(1e-9, u[::-1]), w)


@mistake(at=r"^if .*< (0|-)|= -\w+$|\*= -1")
def flips_at_every_negative(reference, w):
    """You negate the vector once for each of its negative entries. Only the first entry above 1e-9
    in magnitude decides, so leave the loop there."""
    return signed_by(lambda u: (-1) ** np.sum(u < -1e-9), w)


@mistake(at=(r"any\(.*<|min\(", r"^if .*< (0|-)|^break"))
def any_negative_flips(reference, w):
    """You negate the vector whenever it has a negative entry anywhere. Stop looking at the first
    entry above 1e-9 in magnitude, even when it is positive and there is nothing to do."""
    return signed_by(lambda u: u.min() + 1e-9, w)


@mistake(at=r"1e-09")
def magnitude_not_taken(reference, w):
    """Your search passes over negative entries, so you flip only when no entry is positive. Compare
    each entry's absolute value with 1e-9, and then look at its sign."""
    return signed_by(lambda u: u.max() - 1e-9, w)


@mistake(at=(r"\] (\*= -1|= -|= .*abs\()", r"(=|^return) (np\.)?abs\((?!.*>)"))
def entries_flipped_separately(reference, w):
    """You change the signs of some entries but not of the others, which gives a different line.
    Either negate the whole vector or leave it alone."""
    u = unit(checked(w))
    yield np.abs(u)
    deciding = np.argmax(np.abs(u) > 1e-9)
    yield np.where(np.arange(len(u)) == deciding, np.abs(u), u)
    yield np.abs(u) if u[deciding] < 0 else u


@mistake(at=r"norm\(|sum\(|max\(|@|dot\(")
def wrong_norm(reference, w):
    """You divide by something other than the Euclidean length, which is the square root of the sum
    of the squares. So your result does not have length 1."""
    u = reference.normalize_direction(w)
    for divisor in (np.linalg.norm(w), np.abs(u).sum(), np.abs(u).max()):
        yield u / divisor
    yield signed_by(lambda u: first_above(1e-9, w / (w @ w)), w) / np.linalg.norm(w)


@mistake(fit="epsilon", at=r"\+ (\S*\de-\d|eps|np\.finfo)")
def epsilon_in_length(reference, w, epsilon=1e-15):
    """A small number is added to the length that you divide by, so a short w comes out shorter than
    1. Deal with the zero vector by raising, and divide by the exact length."""
    return reference.normalize_direction(w) / (1 + epsilon / np.linalg.norm(w))


@mistake(credit=Credit.CONVENTION, at=r"\] = 0|where\(.*, 0(\.0)?[,)]|round\(")
def noise_set_to_zero(reference, w):
    """You set the entries below 1e-9 to 0. They do not decide the sign, but they stay in the
    vector."""
    u = reference.normalize_direction(w)
    return np.where(np.abs(u) > 1e-9, u, 0.0)


@mistake(at=(r"^if .*(all|any|close|sum)\(", r"^if .*(== 0|< \S*\de-)"))
def non_zero_vector_refused(reference, w):
    """You raise `ValueError` for a vector that is not zero: a short one, or one with a zero entry
    or a zero sum. Refuse w only when its length is exactly 0."""
    for is_accepted in (w.all(), w.sum() != 0, not np.allclose(w, 0)):
        yield partial(reference.normalize_direction, w * is_accepted)


@mistake(credit=Credit.SPECIAL_CASE, at=r"/=|_like\(w|w\.copy\(|w\.dtype|array\(w\)")
def integer_buffer(reference, w):
    """With integer w you store the result in an integer array, where fractions are lost and `/=` is
    an error. Work in float64, whatever the dtype of w."""
    yield reference.normalize_direction(w).astype(w.dtype)
    u = checked(w).copy()
    u /= np.linalg.norm(w)
    yield reference.normalize_direction(u)
