import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic
from .data import SOLVED

TINY = (
    np.array([[0.0, 0.0], [4.0, 0.0], [5.0, 1.0], [5.0, 2.0], [5.0, 3.0]]),
    np.array([0, 0, 1, 1, 1]),
)


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng):
    """Shrink the pooled covariance, then use the shrunk matrix for both θ and θ₀."""
    student.fit_shrunk_gda.agrees(*TINY, 0.25, tolerance=SOLVED)
    student.fit_shrunk_gda.agrees(*synthetic.classes(rng, (11, 6), 3), 0.2, tolerance=SOLVED)
    student.fit_shrunk_gda.agrees(*synthetic.classes(rng, (4, 19), 5), 0.7, tolerance=SOLVED)


@edge("no shrinkage and full shrinkage")
def test_ends(student, rng):
    """α = 0 is plain GDA, and α = 1 keeps only the average variance."""
    student.fit_shrunk_gda.agrees(*TINY, 0.0, tolerance=SOLVED)
    student.fit_shrunk_gda.agrees(*TINY, 1.0, tolerance=SOLVED)
    X, y = synthetic.classes(rng, (9, 5), 1)
    student.fit_shrunk_gda.agrees(X / 100, y, 0.0, tolerance=SOLVED)


@edge("singular Σ", weight=2)
def test_singular(student, rng):
    """Shrink before you solve: the unshrunk matrix has no inverse here."""
    X = np.array([[0, 1], [2, 1], [5, 3]])
    student.fit_shrunk_gda.agrees(X, np.array([0, 0, 1]), 0.25, tolerance=SOLVED)
    student.fit_shrunk_gda.agrees(*synthetic.classes(rng, (4, 2), 9), 0.1, tolerance=SOLVED)
