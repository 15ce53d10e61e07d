import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic
from . import data


def problem(rng, sizes, d):
    """(X, R), with each row leaning to its own class and shared among all of them."""
    X, y = synthetic.classes(rng, sizes, d)
    R = rng.uniform(0.05, 0.8, (len(y), len(sizes))) + np.eye(len(sizes))[y]
    return X, R / R.sum(axis=1, keepdims=True)


def tiny():
    R = np.array([[1, 0], [0.75, 0.25], [0.25, 0.75], [0, 1], [0, 1]])
    return np.array([[0.0], [2], [6], [4], [9]]), R


@ordinary("ordinary responsibilities", weight=4)
def test_ordinary(student, rng):
    """Weight each row once by its responsibility, and divide by the class's total weight N_k."""
    student.m_step.agrees(*tiny())
    student.m_step.agrees(*problem(rng, (4, 9, 6), d=2))
    student.m_step.agrees(*problem(rng, (10, 5), d=4))
    student.m_step.agrees(*problem(rng, (3, 7, 5), d=3))


@edge("hard labels, light classes and awkward shapes", weight=2)
def test_shapes(student, rng):
    """N_k may be under 1, Σ_k may be singular, and X may hold integers. Add no safety constant."""
    student.m_step.agrees(np.array([[0, 1], [5, 5], [1, 4]]), np.array([[0.0, 1], [1, 0], [0, 1]]))
    student.m_step.agrees(*problem(rng, (1, 1, 1), d=3))
    X, R = problem(rng, (5,), d=2)
    student.m_step.agrees(data.whole_numbers(X), R)
    light = rng.uniform(0.001, 0.01, (5, 1))
    student.m_step.agrees(X / 1000, np.hstack([light, 1 - light]))  # a tiny ridge shows here


@extreme("features near 1e8")
def test_offset(student, rng):
    """Subtract the class mean before multiplying: squares of numbers near 1e8 lose the spread."""
    X, R = tiny()
    student.m_step.agrees(X / 2 + 1e8, R, tolerance=Tolerance(1e-6))
    X, R = problem(rng, (5, 8), d=2)
    student.m_step.agrees(X + 1e8, R, tolerance=Tolerance(1e-6))
