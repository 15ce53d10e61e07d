from functools import partial

import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic
from .data import elongated_classes

# With one feature shrinkage changes nothing, so every candidate ties.
LINE = np.array([[0.0], [1.0], [2.0], [7.0], [5.0], [6.0], [9.0]]), np.array([0, 0, 0, 0, 1, 1, 1])
# Two slanted rows of points, which only a model with little shrinkage tells apart.
SLANT = (
    np.array([[0, 0], [3, 4], [6, 6], [9, 10], [2, 0], [6, 3], [8, 6], [12, 9], [5, 2]]),
    np.array([0, 0, 0, 0, 1, 1, 1, 1, 1]),
)


def dealt_folds(rng, y, count):
    """Shuffled folds of unequal size that leave at least two rows of each class for fitting."""
    while True:
        folds = rng.integers(0, count, len(y))
        table = np.array([np.bincount(folds[y == k], minlength=count) for k in (0, 1)])
        sizes, left = table.sum(axis=0), table.sum(axis=1, keepdims=True) - table
        if 0 < sizes.min() < sizes.max() and left.min() >= 2:
            return folds


def untied(rng, reference, draw, alphas):
    """A case on which every candidate makes mistakes, and no two make equally many."""
    while True:
        X, y = draw(rng)
        case = X, y, dealt_folds(rng, y, 3), np.array(alphas)
        errors = reference.cross_validate_alpha(*case)[1]
        if errors.min() > 0 and len(set(errors)) == len(errors):
            return case


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng, reference):
    """Fit without a fold, count the mistakes in that fold, and divide the total by m."""
    student.cross_validate_alpha.agrees(*LINE, np.array([0, 1, 0, 1, 0, 1, 0]), np.array([0.5]))
    folds = np.array([0, 1, 0, 1, 1, 0, 1, 0, 0])
    student.cross_validate_alpha.agrees(*SLANT, folds, np.array([0.01, 1.0]))
    draw = partial(elongated_classes, sizes=(17, 10), d=3)
    student.cross_validate_alpha.agrees(*untied(rng, reference, draw, [0.0, 0.4, 1.0]))
    student.cross_validate_alpha.agrees(
        *untied(
            synthetic.fixed(0), reference, partial(elongated_classes, sizes=(9, 7), d=3), [0.1, 0.9]
        )
    )


@edge("ties and unsorted candidates")
def test_ties(student, rng):
    """Keep the errors in the order of `alphas`, and give a tie to the largest α."""
    folds = np.array([1, 0, 1, 0, 0, 1, 1])
    student.cross_validate_alpha.agrees(*LINE, folds, np.array([0.3, 0.9, 0.1, 0.5]))
    folds = np.array([0, 1, 0, 1, 1, 0, 1, 0, 0])
    student.cross_validate_alpha.agrees(*SLANT, folds, np.array([1.0, 0.01, 0.02, 0.005]))
    X, y = synthetic.classes(rng, (9, 12), 1, separation=1)
    student.cross_validate_alpha.agrees(X, y, dealt_folds(rng, y, 2), np.array([0.2, 0.7, 0.4]))
    fixed = synthetic.fixed(6)
    X, y = synthetic.classes(fixed, (9, 12), 1, separation=1)
    student.cross_validate_alpha.agrees(X, y, dealt_folds(fixed, y, 2), np.array([0.2, 0.7, 0.4]))


@edge("uneven folds and d > m")
def test_uneven(student, rng, reference):
    """Every row counts once, whatever the size of its fold. A fold may be a single row."""
    student.cross_validate_alpha.agrees(*LINE, np.array([0, 1, 0, 1, 0, 2, 1]), np.array([0.1]))
    X, y = np.array([[0.0], [1.0], [2.0], [4.0], [5.0], [6.0], [9.0], [3.4]]), np.repeat([0, 1], 4)
    student.cross_validate_alpha.agrees(X, y, np.array([0, 0, 1, 1, 0, 0, 1, 1]), np.array([0.2]))
    draw = partial(synthetic.classes, sizes=(5, 8), d=15, separation=0.4)
    student.cross_validate_alpha.agrees(*untied(rng, reference, draw, [0.8, 0.05]))
