import numpy as np

from gdakit.suite import Tolerance, edge, ordinary

from .data import skewed_columns

# A fence can fall at 0.
FENCES = Tolerance(1e-10, entrywise=True)
TINY = np.array([[1.0], [2.0], [3.0], [6.0], [40.0]])


@ordinary("ordinary data", weight=2)
def test_ordinary(student, rng):
    """Go k times the IQR below each column's first quartile, and as far above its third."""
    student.iqr_fences.agrees(TINY, tolerance=FENCES)
    student.iqr_fences.agrees(skewed_columns(rng, 13, 3), tolerance=FENCES)
    student.iqr_fences.agrees(skewed_columns(rng, 5, 5), tolerance=FENCES)


@edge("quartiles between two values")
def test_interpolation(student, rng):
    """Interpolate linearly at positions 0.25 (m − 1) and 0.75 (m − 1) of the sorted column."""
    student.iqr_fences.agrees(np.array([[8], [0], [20], [4]]), tolerance=FENCES)
    student.iqr_fences.agrees(skewed_columns(rng, 10, 2), tolerance=FENCES)
    student.iqr_fences.agrees(skewed_columns(rng, 2, 3), tolerance=FENCES)


@edge("other values of k, and no spread")
def test_widths(student, rng):
    """Use the `k` that you are given, even 0. An IQR of 0 needs no special treatment."""
    student.iqr_fences.agrees(TINY, k=3.0, tolerance=FENCES)
    student.iqr_fences.agrees(np.array([[2.0], [2.0], [2.0], [2.0], [9.0]]), tolerance=FENCES)
    student.iqr_fences.agrees(skewed_columns(rng, 7, 2), k=0.0, tolerance=FENCES)
