import numpy as np

from gdakit.suite import edge, ordinary

from .. import synthetic


@ordinary("ordinary labels", weight=2)
def test_ordinary(student, rng):
    """Entry k is the share of the rows with label k, whatever order the labels come in."""
    student.class_priors.agrees(np.array([2, 0, 2, 1, 2]))
    student.class_priors.agrees(np.array([1, 2, 1, 0, 3, 1, 2, 1, 1, 3]))
    student.class_priors.agrees(synthetic.labels(rng, rng.permutation([3, 8, 14]) + 1))
    student.class_priors.agrees(synthetic.labels(rng, rng.integers(1, 7, 5)))


@edge("one, two or many classes, and rare ones")
def test_class_counts(student, rng):
    """Take the number of classes from the labels: it may be 1, 2 or more than 10."""
    student.class_priors.agrees(np.array([1, 0, 1, 1]))
    student.class_priors.agrees(np.array([0, 0, 0]))
    student.class_priors.agrees(synthetic.labels(rng, rng.integers(1, 4, 12)))
    student.class_priors.agrees(synthetic.labels(rng, (699, 1, 300)))
