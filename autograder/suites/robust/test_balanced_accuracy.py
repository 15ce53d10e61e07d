import numpy as np

from gdakit.suite import edge, ordinary


def predictions(rng, sizes, misses):
    """Shuffled (y_true, y_pred) in which `misses[k]` of class k's `sizes[k]` rows are wrong."""
    y_true = np.repeat([0, 1], sizes)
    wrong = np.concatenate([np.arange(sizes[k]) < misses[k] for k in (0, 1)])
    order = rng.permutation(len(y_true))
    return y_true[order], (y_true ^ wrong)[order]


@ordinary("unequal classes", weight=3)
def test_ordinary(student, rng):
    """For each true class find the share that is predicted correctly; then average the two."""
    student.balanced_accuracy.agrees(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 0, 1, 0]))
    student.balanced_accuracy.agrees(*predictions(rng, (19, 7), (rng.integers(1, 5), 3)))
    student.balanced_accuracy.agrees(*predictions(rng, (5, 23), (4, rng.integers(5, 10))))


@edge("one-sided predictions and rare classes", weight=2)
def test_one_sided(student, rng):
    """Average over both true classes, even when one of them is never predicted."""
    student.balanced_accuracy.agrees(np.array([0, 0, 0, 1]), np.array([0, 0, 0, 0]))
    student.balanced_accuracy.agrees(np.array([0, 0, 1]), np.array([1, 1, 1]))
    student.balanced_accuracy.agrees(np.array([0, 1, 1]), np.array([1, 0, 0]))
    student.balanced_accuracy.agrees(*predictions(rng, (199, 1), (rng.integers(10, 60), 0)))
