import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic
from . import data

FAR = Tolerance(1e-7)


@ordinary("some rows labelled", weight=3)
def test_ordinary(student, rng):
    """A row labelled -1 gets its posterior probabilities. Any other row gets 0s and a single 1."""
    X, y = np.array([[1.0], [3], [1]]), np.array([-1, 0, 1])
    student.e_step.agrees(X, y, *data.line_model())
    student.e_step.agrees(*data.partly_labelled(rng, (2, 1, 2), unknown=6, d=2))
    student.e_step.agrees(*data.partly_labelled(rng, (1, 2, 1, 1), unknown=4, d=3))
    for d in (2, 3):
        student.e_step.agrees(*data.partly_labelled(rng, (1, 2), unknown=3, d=d))
    # One row has no class above ½, so a hard assignment is not the rounded posterior.
    student.e_step.agrees(*data.partly_labelled(synthetic.fixed(5), (1, 1, 1), unknown=3, d=2))


@edge("all labels, none, or none for a class", weight=2)
def test_label_patterns(student, rng):
    """Take K from the model, not from y: a class may have no labelled row, or every class none."""
    student.e_step.agrees(np.array([[1], [3]]), np.array([-1, -1]), *data.line_model())
    student.e_step.agrees(*data.labelled([2, 0, 1], data.scored_rows(rng, m=3, K=3, d=2)))
    student.e_step.agrees(*data.labelled([-1, 0, -1], data.scored_integers(rng, m=3, K=3, d=3)))


@extreme("far rows")
def test_far(student, rng):
    """Normalise in log space and exponentiate last: far away, raw densities give 0/0."""
    student.e_step.agrees(np.array([[201.0]]), np.array([-1]), *data.line_model(), tolerance=FAR)
    rows = data.rows_far_from_all(rng, [0, 900, 0, 70])
    student.e_step.agrees(*data.labelled([-1, -1, 1, -1], rows), tolerance=FAR)
    rows = data.one_class_far(rng, m=2, distance=300)
    student.e_step.agrees(*data.labelled([1, -1], rows), tolerance=FAR)
