import numpy as np

from gdakit.suite import Tolerance, edge, ordinary

from .. import synthetic
from . import data


def lda_model(rng, K, d):
    return data.priors(rng, K), data.means(rng, K, d), synthetic.covariance(rng, d)


@ordinary("ordinary models", weight=4)
def test_ordinary(student, rng):
    """Row k of W is Σ⁻¹μ_k, and b_k needs both the log of the prior and half a quadratic form."""
    priors, means, _ = data.tiny_model()
    student.linear_discriminants.agrees(priors, means, np.diag([2.0, 4]))
    student.linear_discriminants.agrees(*lda_model(rng, K=3, d=5))
    student.linear_discriminants.agrees(*lda_model(rng, K=5, d=3))


@edge("K = d, K = 2 and d = 1", weight=2)
def test_shapes(student, rng):
    """W has a row for every class. When K = d, a transposed W has the right shape and is wrong."""
    priors, means, _ = data.line_model()
    student.linear_discriminants.agrees(priors, means, np.array([[2.0]]))
    student.linear_discriminants.agrees(*lda_model(rng, K=2, d=2))
    student.linear_discriminants.agrees(*lda_model(rng, K=4, d=4))


@edge("strong correlation and a rare class")
def test_hard_models(student, rng):
    """Use Σ and the priors exactly as given: a small constant added to either shows here."""
    priors, means = np.array([0.999999, 1e-6]), np.array([[1.0, 1], [2, 1]])
    cov = np.array([[1, 0.999], [0.999, 1]])
    student.linear_discriminants.agrees(priors, means, cov, tolerance=Tolerance(1e-8))
    student.linear_discriminants.agrees(
        data.rare_priors(rng, 3), data.means(rng, 3, 2), synthetic.covariance(rng, 2)
    )
