import numpy as np

from gdakit.suite import Tolerance, edge, ordinary

from . import models


def case(rng, d, phi, cov=None):
    """A model whose θ0 is not small beside its three terms, so a relative tolerance is fair."""
    while True:
        model = models.draw(rng, d, phi, cov=cov)
        halves = np.sum(model.means.T * np.linalg.solve(model.cov, model.means.T), axis=0) / 2
        terms = np.array([halves[0], -halves[1], models.logit(phi)])
        if abs(terms.sum()) > 0.005 * np.abs(terms).sum():
            return model


@ordinary("ordinary data", weight=7)
def test_ordinary(student, rng):
    """θ solves Σθ = μ1 − μ0. θ0 holds one quadratic term for each mean, and the prior's log-odds."""
    student.linear_boundary.agrees(*models.by_hand(0.5))
    student.linear_boundary.agrees(*case(rng, 3, rng.uniform(0.55, 0.7)))
    student.linear_boundary.agrees(*case(rng, 5, rng.uniform(0.3, 0.45)))


@edge("one feature", weight=2)
def test_one_feature(student, rng):
    """With one feature θ has shape (1,), and θ0 is still a float."""
    student.linear_boundary.agrees(0.5, np.array([[1.0], [5.0]]), np.array([[2.0]]))
    student.linear_boundary.agrees(*case(rng, 1, rng.uniform(0.2, 0.4)))


@edge("φ far from ½", weight=3)
def test_rare_class(student, rng):
    """The prior enters θ0 through its log-odds, which are large when one class is rare."""
    student.linear_boundary.agrees(*models.by_hand(0.1))
    student.linear_boundary.agrees(*case(rng, 3, 1e-6))
    student.linear_boundary.agrees(*case(rng, 2, 1 - 1e-6))


@edge("strong correlation", weight=3)
def test_correlation(student, rng):
    """With strongly correlated features, θ depends on all of Σ, and a constant added to the
    diagonal changes it a lot."""
    student.linear_boundary.agrees(0.5, np.eye(2) * [[0], [1]], np.array([[1, 0.9], [0.9, 1]]))
    for d, rho in (2, 0.9999), (4, 0.99):
        spreads = rng.uniform(0.5, 2, d)
        cov = (rho + (1 - rho) * np.eye(d)) * np.outer(spreads, spreads)
        model = case(rng, d, rng.uniform(0.2, 0.4), cov)
        student.linear_boundary.agrees(*model, tolerance=Tolerance(1e-7))
