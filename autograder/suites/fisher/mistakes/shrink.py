from functools import partial

import numpy as np

from gdakit.suite import mistake


def checked(alpha):
    if not 0 <= alpha <= 1:
        raise ValueError("alpha out of range")
    return alpha


def blend(S, alpha, level):
    """S shrunk toward `level` times the identity, with no check of alpha."""
    return (1 - alpha) * S + alpha * level * np.eye(len(S))


def mean_eigenvalue(S):
    return np.trace(S) / len(S)


@mistake(at=r"eye\(|identity\(")
def trace_left_out(reference, S, alpha):
    """You shrink toward the plain identity, whatever the size of S. The target is I times tr S / d,
    so that α means the same in any units."""
    return blend(S, checked(alpha), 1)


@mistake(at=r"trace\(|diag.*sum\(|sum\(.*diag")
def trace_not_averaged(reference, S, alpha):
    """Your target is tr S times I, which is d times too large. Divide the trace by d to get the
    mean eigenvalue."""
    return blend(S, checked(alpha), np.trace(S))


@mistake(at=r"\.size|\.ndim|len\(S\.shape|/ 2\b")
def wrong_dimension(reference, S, alpha):
    """You divide the trace by something other than d, the number of rows of S. `S.size` is d², and
    `S.ndim` is always 2."""
    yield blend(S, checked(alpha), np.trace(S) / S.size)
    yield blend(S, checked(alpha), np.trace(S) / 2)


@mistake(at=r"1(\.0)? - alpha \*")
def missing_brackets(reference, S, alpha):
    """Your first term is 1 − αS, not (1 − α) S: the 1 − α needs brackets."""
    return reference.shrink(S, alpha) - S + 1


@mistake(at=r"S\.(sum|mean)\(|(sum|mean)\(S\)")
def all_entries_for_trace(reference, S, alpha):
    """The size of your target comes from all the entries of S. The trace adds up only those on the
    diagonal."""
    yield blend(S, checked(alpha), S.mean())
    yield blend(S, checked(alpha), S.sum() / len(S))


@mistake(at=r"\bS \+ |\+ S$|\+=")
def ridge(reference, S, alpha):
    """You add to the diagonal but keep all of S, which is a ridge. Shrinkage is a weighted average:
    S is multiplied by 1 − α, so that the trace stays the same."""
    yield reference.shrink(S, alpha) + alpha * S
    yield S + checked(alpha) * np.eye(len(S))


@mistake(at=r"1(\.0)? - alpha")
def weights_swapped(reference, S, alpha):
    """Your α and 1 − α have changed places. α = 0 should leave S as it is, and α = 1 should give
    the multiple of I."""
    return reference.shrink(S, 1 - alpha)


@mistake(at=(r"(ones|full)(_like)?\(", r"\+.*alpha|alpha.*\+|^target ="))
def added_to_every_entry(reference, S, alpha):
    """You add α tr S / d to every entry, not just to the diagonal. A plain number is broadcast over
    the whole matrix: multiply it by the identity first."""
    return (1 - checked(alpha)) * S + alpha * mean_eigenvalue(S)


@mistake(at=r"diag|S \* np\.eye")
def diagonal_target(reference, S, alpha):
    """You shrink toward the diagonal of S, which keeps each feature's own spread. The target here
    has one value, tr S / d, all along its diagonal."""
    yield blend(S, checked(alpha), np.diag(S))
    yield blend(S, checked(alpha), np.diag(S) / len(S))


@mistake(at=r"fill_diagonal|\] = .*alpha")
def diagonal_overwritten(reference, S, alpha):
    """You replace the diagonal with α tr S / d, as `np.fill_diagonal` does. Add it to the diagonal
    of (1 − α) S instead."""
    return reference.shrink(S, alpha) - (1 - alpha) * np.diag(np.diag(S))


@mistake(at=r"copy\(|array\(S|\] = S\[[^*]*$|fill_diagonal")
def only_diagonal_shrunk(reference, S, alpha):
    """Your diagonal is right, but the other entries are left as they were. The whole of S is
    multiplied by 1 − α, so they shrink toward 0."""
    return reference.shrink(S, alpha) + alpha * (S - np.diag(np.diag(S)))


@mistake(at=r"trace\(|diagonal\(|diag\(")
def trace_after_scaling(reference, S, alpha):
    """You take the trace after S has been multiplied by 1 − α, so the target is too small by that
    factor. Take it from the original S."""
    return blend(S, checked(alpha), (1 - alpha) * mean_eigenvalue(S))


@mistake(at=r"^(if|assert) .*alpha")
def ends_refused(reference, S, alpha):
    """You raise for α = 0 or α = 1, and both are allowed. The limits of the range belong to it."""
    for ends in ((0, 1), (0,), (1,)):
        yield partial(reference.shrink, S, -1 if alpha in ends else alpha)
