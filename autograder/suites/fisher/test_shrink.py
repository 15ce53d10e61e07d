import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic
from . import data


def by_hand():
    """The mean eigenvalue is 4."""
    return np.array([[6.0, 2], [2, 2]])


@ordinary("ordinary matrices", weight=4)
def test_ordinary(student, rng):
    """Keep a share 1 − α of S, and add α times the mean eigenvalue, tr S / d, to the diagonal."""
    student.shrink.agrees(by_hand(), 0.25)
    student.shrink.agrees(synthetic.covariance(rng, 3, scale=5), rng.uniform(0.1, 0.4))
    student.shrink.agrees(synthetic.covariance(rng, 5, scale=9), rng.uniform(0.6, 0.9))


@edge("α = 0 and α = 1", weight=2)
def test_ends(student, rng):
    """Both ends are allowed: α = 0 gives S's own values, and α = 1 gives a multiple of I."""
    student.shrink.agrees(by_hand(), 1.0)
    S = synthetic.covariance(rng, 4, scale=6)
    student.shrink.agrees(S, 0.0)
    student.shrink.agrees(S, 1.0)


@edge("singular S, or a trace far from d", weight=2)
def test_scale_and_rank(student, rng):
    """The target is tr S / d times I, whatever the rank of S and however large or small it is."""
    student.shrink.agrees(np.array([[400.0, 200], [200, 100]]), 0.1)
    student.shrink.agrees(np.array([[30.0]]), 0.5)
    student.shrink.agrees(1e5 * data.semidefinite(rng, 5, rank=2), rng.uniform(0.1, 0.4))
    student.shrink.agrees(1e-7 * data.semidefinite(rng, 3, rank=1), rng.uniform(0.6, 0.9))


@edge("α out of range", weight=2)
def test_bad_alpha(student, rng):
    """Raise `ValueError` when α is below 0 or above 1, and only then."""
    student.shrink.raises(ValueError, by_hand(), 1.5)
    student.shrink.raises(ValueError, by_hand(), -0.5)
    S = synthetic.covariance(rng, 3, scale=5)
    student.shrink.raises(ValueError, S, 1.000001)
    student.shrink.raises(ValueError, S, -1e-6)
    student.shrink.agrees(S, 0.999)
