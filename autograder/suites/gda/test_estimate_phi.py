import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic


@ordinary("ordinary labels", weight=3)
def test_ordinary(student, rng):
    """φ is the share of all the labels that equal 1, whichever class is larger."""
    student.estimate_phi.agrees(np.array([0, 1, 0, 0]))
    student.estimate_phi.agrees(np.array([1, 0, 1, 1, 0, 1, 1]))
    student.estimate_phi.agrees(synthetic.labels(rng, (rng.integers(12, 20), 7)))
    student.estimate_phi.agrees(synthetic.labels(rng, (5, rng.integers(12, 20))))


@edge("rare class", weight=2)
def test_rare_class(student, rng):
    """A class may be as rare as 1 row in 1,000. Return its plain share, unrounded and unclipped."""
    student.estimate_phi.agrees(np.array([0, 0, 0, 0, 0, 0, 0, 0, 0, 1]))
    student.estimate_phi.agrees(synthetic.labels(rng, (999, 1)))
    student.estimate_phi.agrees(synthetic.labels(rng, (rng.integers(300, 400), 1)))
    student.estimate_phi.agrees(synthetic.labels(rng, (1, rng.integers(300, 400))))
