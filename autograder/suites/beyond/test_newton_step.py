import numpy as np

from gdakit.suite import Tolerance, edge, extreme, ordinary

from .. import synthetic

SOLVED = Tolerance(1e-8)


def problem(rng, m, d):
    """(X, y, theta, theta0) with moderate log-odds, so that the curvature is well conditioned."""
    X = rng.uniform(0.5, 1, d) + rng.standard_normal((m, d))
    y = synthetic.labels(rng, (m - m // 3, m // 3))
    return X, y, rng.uniform(0.2, 0.6, d) * rng.choice([-1, 1], d), rng.uniform(0.3, 0.9)


def agrees(student, reference, draw, **options):
    """One seeded case, redrawn while a part of the answer is too near 0 to compare fairly."""
    while True:
        arguments = draw()
        theta, theta0 = reference.newton_step(*arguments, **options)
        if min(np.abs(theta).max(), abs(theta0)) > 0.02:
            return student.newton_step.agrees(*arguments, tolerance=SOLVED, **options)


def tiny():
    return np.array([[0.0], [1], [1], [2]]), np.array([0, 1, 0, 1])


@ordinary("no penalty", weight=4)
def test_plain(student, reference, rng):
    """Add H⁻¹g to (θ, θ₀), with both g and H summed over rows that have a 1 appended."""
    student.newton_step.agrees(*tiny(), np.zeros(1), 0.0, tolerance=SOLVED)
    agrees(student, reference, lambda: problem(rng, m=14, d=2))
    agrees(student, reference, lambda: problem(rng, m=25, d=4))


@ordinary("with a penalty", weight=3)
def test_penalty(student, reference, rng):
    """The penalty enters both the gradient and the curvature, and never at the intercept."""
    student.newton_step.agrees(*tiny(), np.ones(1), -1.0, penalty=2.0, tolerance=SOLVED)
    agrees(student, reference, lambda: problem(rng, m=13, d=3), penalty=0.7)
    agrees(student, reference, lambda: problem(rng, m=20, d=2), penalty=3.0)


@edge("integer X, and more features than rows")
def test_shapes(student, reference, rng):
    """X may hold integers, and with a penalty it may have any shape."""
    X, y = np.array([[0, 1], [2, 1], [1, 3]]), np.array([0, 1, 1])
    student.newton_step.agrees(X, y, np.zeros(2), 0.0, penalty=1.5, tolerance=SOLVED)
    agrees(student, reference, lambda: problem(rng, m=4, d=4), penalty=0.5)
    agrees(student, reference, lambda: problem(rng, m=4, d=6), penalty=2.0)


@extreme("log-odds of ±1,000")
def test_far_rows(student, reference, rng):
    """exp(1000) overflows. Write the logistic function so that it then gives 0 or 1, not NaN."""

    def with_far_rows():
        X, y, theta, theta0 = problem(rng, m=12, d=2)
        far = np.outer([990, -990], theta / (theta @ theta))
        return np.vstack([X, far]), np.append(y, [1, 0]), theta, theta0

    X, y = tiny()
    X, y = np.vstack([X, [[1000], [-999]]]), np.append(y, [1, 0])
    student.newton_step.agrees(X, y, np.ones(1), -1.0, tolerance=SOLVED)
    agrees(student, reference, with_far_rows)
