import numpy as np

from gdakit.suite import edge, extreme, ordinary

from . import models

# Under `models.by_hand(0.5)` their log-odds are −4, −1, 1 and 4.
FOUR_POINTS = np.array([[1.0, 1.0], [2.0, 2.0], [2.0, 4.0], [3.0, 5.0]])


def case(rng, d, phi, threshold=0.5):
    """Points in rungs on both sides of the cut: none ties, and a misplaced cut flips some."""
    model = models.draw(rng, d, phi)
    rungs = np.geomspace(0.02, 6, 12) * rng.uniform(0.9, 1.1, (2, 12)) * [[1], [-1]]
    log_odds = models.logit(threshold) + rng.permutation(rungs.ravel())
    return models.with_log_odds(rng, model, log_odds), *model


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng):
    """By default the answer is the integer 1 where class 1 is the more probable, and 0 elsewhere."""
    student.predict.agrees(FOUR_POINTS, *models.by_hand(0.5))
    student.predict.agrees(*case(rng, 3, rng.uniform(0.6, 0.7)))
    student.predict.agrees(*case(rng, 5, rng.uniform(0.3, 0.4)))


@edge("other thresholds", weight=3)
def test_thresholds(student, rng):
    """The threshold is a probability of class 1. Put both sides of the comparison on one scale."""
    student.predict.agrees(FOUR_POINTS, *models.by_hand(0.5), threshold=0.2)
    for threshold in rng.uniform(0.02, 0.1), rng.uniform(0.7, 0.8), 0.99:
        student.predict.agrees(*case(rng, 3, rng.uniform(0.3, 0.4), threshold), threshold=threshold)


@edge("rare class, awkward shapes", weight=2)
def test_rare_class_and_shapes(student, rng):
    """The prior moves the boundary. The result has shape (m,), also when m or d is 1."""
    student.predict.agrees(FOUR_POINTS.astype(np.int64), *models.by_hand(0.1))
    student.predict.agrees(FOUR_POINTS[3:], *models.by_hand(0.1))
    student.predict.agrees(*case(rng, 1, rng.uniform(0.95, 0.99)))


@extreme("far points", weight=2)
def test_far_points(student, rng):
    """Far from the means, the densities underflow and exp of the log-odds overflows. Compare logs
    or log-odds instead."""
    student.predict.agrees(np.array([[900.0, 3.0], [-900.0, 3.0]]), *models.by_hand(0.5))
    model, signs = models.draw(rng, 3, 0.3, separation=4), rng.permutation([1, -1] * 5)
    X = models.with_log_odds(rng, model, signs * rng.uniform(1000, 3000, 10))
    student.predict.agrees(X, *model, threshold=0.9)
    X = models.with_log_odds(rng, model, signs * rng.uniform(0.3, 3, 10), rng.uniform(60, 990, 10))
    student.predict.agrees(X, *model)
