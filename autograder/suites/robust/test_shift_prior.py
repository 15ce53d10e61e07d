import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

LOG_ODDS = Tolerance(1e-10, entrywise=True)


@ordinary("ordinary priors", weight=2)
def test_ordinary(student, rng):
    """Subtract the old prior's log-odds and add the new prior's."""
    student.shift_prior.agrees(np.array([0.0, 2.0]), 0.5, 0.2, tolerance=LOG_ODDS)
    student.shift_prior.agrees(np.array([-1.0, 1.0]), 0.2, 0.75, tolerance=LOG_ODDS)
    student.shift_prior.agrees(np.array([0.5, -3.0]), 0.4, 0.6, tolerance=LOG_ODDS)
    old, new = rng.uniform(0.6, 0.9), rng.uniform(0.05, 0.3)
    student.shift_prior.agrees(rng.uniform(-4, 4, 6), old, new, tolerance=LOG_ODDS)


@edge("rare classes and integers")
def test_rare(student, rng):
    """A prior may be as small as 1e-12: do not clip it, or add anything inside a logarithm."""
    student.shift_prior.agrees(np.array([0, 3]), 0.5, 1e-12, tolerance=LOG_ODDS)
    student.shift_prior.agrees(rng.uniform(-4, 4, 1), 0.3, 0.3, tolerance=LOG_ODDS)
    student.shift_prior.agrees(rng.uniform(-4, 4, 4), 0.99, 3e-12, tolerance=LOG_ODDS)


@extreme("huge log-odds")
def test_huge(student, rng):
    """Stay in log-odds throughout: the odds overflow, and the probability rounds to 0 or 1."""
    student.shift_prior.agrees(np.array([1000.0, -1000.0]), 0.5, 0.2, tolerance=LOG_ODDS)
    student.shift_prior.agrees(rng.uniform(-1e4, 1e4, 8), 1e-12, 0.9999, tolerance=LOG_ODDS)
