import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic


@ordinary("ordinary labels", weight=3)
def test_ordinary(student, rng):
    """Count the labels that equal 1, and divide by the number of labels."""
    student.estimate_phi.agrees(np.array([0, 1, 0]))
    student.estimate_phi.agrees(np.array([1, 0, 0, 1, 0, 0, 1]))
    student.estimate_phi.agrees(synthetic.labels(rng, (rng.integers(15, 30), rng.integers(3, 12))))
    student.estimate_phi.agrees(synthetic.labels(rng, (rng.integers(3, 12), rng.integers(15, 30))))


@edge("a rare class", weight=2)
def test_imbalance(student, rng):
    """Return the plain share, however close it is to 0 or to 1."""
    student.estimate_phi.agrees(synthetic.labels(rng, (rng.integers(900, 998), 1)))
    student.estimate_phi.agrees(synthetic.labels(rng, (1, 999)))
