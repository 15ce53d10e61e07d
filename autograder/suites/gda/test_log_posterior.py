import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from . import models

LOGS = Tolerance(1e-10, entrywise=True)
# Far log densities are near −500,000, and their difference keeps their rounding errors.
HARD_LOGS = Tolerance(1e-7, entrywise=True)


def case(rng, m, d, phi):
    model = models.draw(rng, d, phi)
    return models.with_log_odds(rng, model, rng.uniform(-6, 6, m)), *model


@ordinary("ordinary data", weight=6)
def test_ordinary(student, rng):
    """Add each class's log prior to its log density, then normalise each row in log space."""
    X = np.array([[2.0, 3.0], [1.0, 1.0], [3.0, 3.0]])
    student.log_posterior.agrees(X, *models.by_hand(0.25), tolerance=LOGS)
    student.log_posterior.agrees(*case(rng, 7, 3, rng.uniform(0.6, 0.8)), tolerance=LOGS)
    student.log_posterior.agrees(*case(rng, 4, 5, rng.uniform(0.2, 0.4)), tolerance=LOGS)


@edge("awkward shapes", weight=2)
def test_shapes(student, rng):
    """The result has shape (m, 2), also when m is 1 or 2, d = 1 or X holds integers."""
    student.log_posterior.agrees(np.array([[2, 3], [1, 2]]), *models.by_hand(0.75), tolerance=LOGS)
    for m, d in (2, 3), (1, 4), (5, 1):
        student.log_posterior.agrees(*case(rng, m, d, rng.uniform(0.2, 0.4)), tolerance=LOGS)


@edge("a prior of 1e-6", weight=2)
def test_rare_class(student, rng):
    """A tiny prior has an ordinary logarithm. Use it as it is, with no clipping or added constant."""
    X = np.array([[6.0, 7.0], [7.0, 7.0], [7.0, 9.0]])
    student.log_posterior.agrees(X, *models.by_hand(1e-6), tolerance=LOGS)
    model = models.draw(rng, 3, 1 - 1e-6, separation=5)
    X = models.with_log_odds(rng, model, rng.uniform(-6, 6, 5))
    student.log_posterior.agrees(X, *model, tolerance=LOGS)


@extreme("densities underflow", weight=2)
def test_far_along_the_boundary(student, rng):
    """Far from both means, both densities underflow and Bayes' rule becomes 0/0. Normalise the log
    joints without leaving log space."""
    student.log_posterior.agrees(np.array([[102.0, -197.0]]), *models.by_hand(0.25), tolerance=HARD_LOGS)
    model = models.draw(rng, 3, rng.uniform(0.6, 0.8))
    X = models.with_log_odds(rng, model, rng.uniform(-5, 5, 5), sideways=[1, 60, 300, 990, 2])
    student.log_posterior.agrees(X, *model, tolerance=HARD_LOGS)


@extreme("the posterior underflows", weight=3)
def test_certain(student, rng):
    """When one class is all but certain, the other's probability rounds to 0, though its log is an
    ordinary number. Never take the log of a probability."""
    X = np.array([[902.0, 3.0], [2.0, 3.0], [-898.0, 3.0]])
    student.log_posterior.agrees(X, *models.by_hand(0.25), tolerance=HARD_LOGS)
    model = models.draw(rng, 4, rng.uniform(0.6, 0.8), separation=4)
    # The first batch is only certain enough for 1 − p to round to 0.
    for low, high in (45, 60), (1500, 3000):
        X = models.with_log_odds(rng, model, rng.uniform(low, high, 3) * [1, -1, 1])
        student.log_posterior.agrees(X, *model, tolerance=HARD_LOGS)
