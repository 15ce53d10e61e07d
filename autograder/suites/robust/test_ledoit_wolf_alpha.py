import numpy as np

from gdakit.suite import Tolerance, edge, ordinary

from .. import synthetic
from .data import elongated_classes

TINY = np.array([[-2.0, 0.0], [2.0, 0.0], [5.0, 4.0], [5.0, 6.0]]), np.array([0, 0, 1, 1])
ALPHA = Tolerance(1e-9)


@ordinary("ordinary data", weight=4)
def test_ordinary(student, rng):
    """Measure each row from its own class's mean, and divide the noise N̂ by the distance D."""
    student.ledoit_wolf_alpha.agrees(*TINY, tolerance=ALPHA)
    student.ledoit_wolf_alpha.agrees(*elongated_classes(rng, (12, 7), 3), tolerance=ALPHA)
    student.ledoit_wolf_alpha.agrees(*elongated_classes(rng, (8, 17), 5), tolerance=ALPHA)
    # So little noise that wrong formulas stay under the cap, where their values tell them apart.
    y = np.repeat([0, 1], (12, 16))
    X = np.outer(np.resize([1, -1], len(y)), [4, 1]) + rng.normal(0, 0.2, (len(y), 2))
    student.ledoit_wolf_alpha.agrees(X + np.outer(y, [0.5, -1]), y, tolerance=ALPHA)


@edge("singular Σ", weight=2)
def test_singular(student, rng):
    """The formula needs no inverse, so it also serves for d > m and for a class of one row."""
    X = np.array([[0, 1], [1, 1], [5, 1], [9, 4]])
    student.ledoit_wolf_alpha.agrees(X, np.array([0, 0, 0, 1]), tolerance=ALPHA)
    student.ledoit_wolf_alpha.agrees(*elongated_classes(rng, (5, 3), 11), tolerance=ALPHA)


@edge("nearly or exactly spherical Σ", weight=2)
def test_spherical(student, rng):
    """α is capped at 1, and is 0 when the distance D is exactly 0, as it is for one feature."""
    X, y = np.array([[-4.0, 0.0], [4.0, 0.0], [9.0, 6.0], [9.0, 12.0]]), TINY[1]
    student.ledoit_wolf_alpha.agrees(X, y)
    student.ledoit_wolf_alpha.agrees(np.array([[0.0], [2.0], [5.0], [9.0]]), y)
    student.ledoit_wolf_alpha.agrees(np.array([[-1, 0], [1, 0], [5, 4], [5, 6]]), y)
    student.ledoit_wolf_alpha.agrees(X * rng.uniform([1, 1.1], [1.05, 1.2]), y)
    student.ledoit_wolf_alpha.agrees(*synthetic.classes(rng, (6, 3), 1))


@edge("any scale")
def test_scale(student, rng):
    """α has no units. In small units D is tiny but not 0, so compare it with exactly 0."""
    student.ledoit_wolf_alpha.agrees(TINY[0] * 1e-6, TINY[1], tolerance=ALPHA)
    X, y = elongated_classes(rng, (9, 6), 2)
    student.ledoit_wolf_alpha.agrees(X * 1e-6, y, tolerance=ALPHA)
    student.ledoit_wolf_alpha.agrees(X * 1e6, y, tolerance=ALPHA)
