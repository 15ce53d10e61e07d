import numpy as np

from gdakit.suite import mistake

from .parts import raising, unit, variants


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


@mistake
def no_sign_rule(reference, w):
    """Your vector has unit length, but always keeps the sign that it came with. When the first
    entry above 1e-9 in magnitude is negative, the whole vector must be negated."""
    return unit(checked(w))


@mistake
def sign_from_first_entry(reference, w):
    """You take the sign from `w[0]`, even when that is 0 or rounding noise. Skip to the first entry
    of the unit vector whose magnitude exceeds 1e-9."""
    return signed_by(lambda u: u[0], w)


@sign_from_first_entry.variant
def _(reference, w):
    return unit(checked(w)) * np.sign(w[0])


@sign_from_first_entry.variant
def _(reference, w):
    return signed_by(lambda u: 1 if u[0] > 0 else -1, w)


@sign_from_first_entry.variant
def _(reference, w):
    return signed_by(lambda u: u[0] + 1e-9, w)


@mistake
def noise_decides(reference, w):
    """You take the sign from the first entry that is not exactly 0, so noise such as −1e-17 can
    flip the vector. Only an entry of magnitude above 1e-9 may decide."""
    return signed_by(lambda u: first_above(0, u), w)


@mistake(credit=0.7)
def wrong_cut_off(reference, w):
    """Your cut-off for a negligible entry is not 1e-9. Note that `np.isclose` uses 1e-8 unless it
    is told otherwise."""
    return signed_by(lambda u: first_above(1e-8, u), w)


@variants(wrong_cut_off, (1e-12,))
def _(cut_off, reference, w):
    return signed_by(lambda u: first_above(cut_off, u), w)


@mistake(credit=0.7)
def cut_off_before_scaling(reference, w):
    """You compare entries with 1e-9 before scaling to unit length, so the sign depends on how long
    w is. Scale first, then look for the deciding entry in the unit vector."""
    return signed_by(lambda u: first_above(1e-9, w), w)


@mistake
def sign_from_largest_entry(reference, w):
    """You make the largest entry positive. Some libraries do that, but here the sign comes from
    the first entry above 1e-9 in magnitude, however small it is beside the others."""
    return signed_by(lambda u: u[np.argmax(np.abs(u))], w)


@mistake
def sign_from_sum(reference, w):
    """You make the sum of the entries positive. Here the sign comes from one entry alone: the first
    whose magnitude exceeds 1e-9."""
    return signed_by(np.sum, w)


@mistake
def sign_reversed(reference, w):
    """You find the deciding entry, but make it negative. Negate the vector only when that entry is
    below zero."""
    return -reference.normalize_direction(w)


@mistake
def sign_from_last_entry(reference, w):
    """The last sizeable entry of your result is positive, not the first. A loop that does not stop
    at the first entry above 1e-9 has this effect."""
    return signed_by(lambda u: first_above(1e-9, u[::-1]), w)


@mistake
def flips_at_every_negative(reference, w):
    """You negate the vector once for each of its negative entries. Only the first entry above 1e-9
    in magnitude decides, so leave the loop there."""
    return signed_by(lambda u: (-1) ** np.sum(u < -1e-9), w)


@mistake
def any_negative_flips(reference, w):
    """You negate the vector whenever it has a negative entry anywhere. Stop looking at the first
    entry above 1e-9 in magnitude, even when it is positive and there is nothing to do."""
    return signed_by(lambda u: u.min() + 1e-9, w)


@mistake
def magnitude_not_taken(reference, w):
    """Your search passes over negative entries, so you flip only when no entry is positive. Compare
    each entry's absolute value with 1e-9, and then look at its sign."""
    return signed_by(lambda u: u.max() - 1e-9, w)


@mistake
def entries_flipped_separately(reference, w):
    """You change the signs of some entries but not of the others, which gives a different line.
    Either negate the whole vector or leave it alone."""
    return np.abs(unit(checked(w)))


@entries_flipped_separately.variant
def _(reference, w):
    u = unit(checked(w))
    deciding = np.argmax(np.abs(u) > 1e-9)
    u[deciding] = abs(u[deciding])
    return u


@mistake
def not_scaled(reference, w):
    """Your vector has the right sign, but keeps its original length. Divide it by its Euclidean
    length, and make sure that it is the divided vector that you return."""
    return reference.normalize_direction(w) * np.linalg.norm(w)


@mistake
def wrong_norm(reference, w):
    """You divide by something other than the Euclidean length, which is the square root of the sum
    of the squares. So your result does not have length 1."""
    return reference.normalize_direction(w) / np.linalg.norm(w)


@variants(wrong_norm, (1, np.inf))
def _(order, reference, w):
    u = reference.normalize_direction(w)
    return u / np.linalg.norm(u, order)


@wrong_norm.variant
def _(reference, w):
    return signed_by(lambda u: first_above(1e-9, w / (w @ w)), w) / np.linalg.norm(w)


@mistake
def epsilon_in_length(reference, w):
    """A small number is added to the length that you divide by, so a short w comes out shorter
    than 1. Deal with the zero vector by raising, and divide by the exact length."""
    return reference.normalize_direction(w) / (1 + 1e-12 / np.linalg.norm(w))


@variants(epsilon_in_length, (1e-8, 1e-9, 1e-10, 1e-15))
def _(epsilon, reference, w):
    return reference.normalize_direction(w) / (1 + epsilon / np.linalg.norm(w))


@mistake(credit=0.7)
def noise_set_to_zero(reference, w):
    """You set the entries below 1e-9 to 0. They do not decide the sign, but they stay in the
    vector."""
    u = reference.normalize_direction(w)
    return np.where(np.abs(u) > 1e-9, u, 0.0)


@mistake
def zero_vector_accepted(reference, w):
    """You return a result for the zero vector, which has no direction. NumPy does not raise on
    0/0, so test the length yourself and `raise ValueError`."""
    return reference.normalize_direction(w) if w.any() else np.full(len(w), np.nan)


@variants(zero_vector_accepted, (np.asarray, np.float64, lambda w: None))
def _(fallback, reference, w):
    return reference.normalize_direction(w) if w.any() else fallback(w)


@mistake
def wrong_exception(reference, w):
    """The zero vector raises an error, but not `ValueError`. Test for it first, and raise that
    error yourself: `assert` raises a different one."""
    return reference.normalize_direction(w) if w.any() else raising(AssertionError)


@variants(wrong_exception, (IndexError, StopIteration, ZeroDivisionError, Exception))
def _(error, reference, w):
    return reference.normalize_direction(w) if w.any() else raising(error)


@mistake
def non_zero_vector_refused(reference, w):
    """You raise `ValueError` for a vector that is not zero: a short one, or one with a zero entry
    or a zero sum. Refuse w only when its length is exactly 0."""
    return reference.normalize_direction(w * w.all())


@variants(non_zero_vector_refused, (lambda w: w.sum() != 0, lambda w: not np.allclose(w, 0)))
def _(accepts, reference, w):
    return reference.normalize_direction(w * accepts(w))


@mistake
def integer_buffer(reference, w):
    """With integer w you store the result in an integer array, where fractions are lost and `/=` is
    an error. Work in float64, whatever the dtype of w."""
    return reference.normalize_direction(w).astype(w.dtype)


@integer_buffer.variant
def _(reference, w):
    u = checked(w).copy()
    u /= np.linalg.norm(w)
    return reference.normalize_direction(u)
