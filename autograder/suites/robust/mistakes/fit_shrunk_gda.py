import numpy as np

from gdakit.suite import Credit, mistake


def _boundary(reference, X, y, cov, phi=None):
    phi = reference.estimate_phi(y) if phi is None else phi
    return reference.linear_boundary(phi, reference.class_means(X, y), cov)


def _shrunk(reference, X, y, alpha):
    return reference.shrink(reference.pooled_covariance(X, y), alpha)


@mistake(at=(r"^shrink\(|linear_boundary\(", r"solve\(|inv\("))
def not_shrunk(reference, X, y, alpha):
    """Your result is plain GDA whatever α is. `shrink` returns a new matrix: that is the one to use
    for the boundary."""
    return reference.fit_shrunk_gda(X, y, 0.0)


@mistake(at=(r"add_ridge\(", r"\+ alpha \*"))
def ridge_instead(reference, X, y, alpha):
    """You use Σ̂ + αI, which is a ridge. Shrinkage also scales Σ̂ by 1 − α, and adds α times the
    average variance."""
    return _boundary(reference, X, y, reference.add_ridge(reference.pooled_covariance(X, y), alpha))


@mistake(at=r"eye\(|identity\(")
def identity_target(reference, X, y, alpha):
    """You shrink toward I itself. The target is I times the average variance, tr Σ̂ / d."""
    cov = reference.add_ridge((1 - alpha) * reference.pooled_covariance(X, y), alpha)
    return _boundary(reference, X, y, cov)


@mistake(at=r"trace\(")
def trace_not_averaged(reference, X, y, alpha):
    """Your target has the wrong size. Divide tr Σ̂ by d, the number of features, to get the average
    variance; not by 1, and not by the number of rows."""
    S = reference.pooled_covariance(X, y)
    for level in (np.trace(S), np.trace(S) / len(X)):
        yield _boundary(reference, X, y, reference.add_ridge((1 - alpha) * S, alpha * level))


@mistake(at=(r"diag(onal)?\(", r"eye\(|identity\("))
def diagonal_target(reference, X, y, alpha):
    """You shrink toward the diagonal of Σ̂, so each feature keeps its own variance, even 0. The
    target gives every feature the average variance."""
    S = reference.pooled_covariance(X, y)
    return _boundary(reference, X, y, (1 - alpha) * S + alpha * np.diag(np.diag(S)))


@mistake(at=r"zscore\(|\bX / |std\(")
def features_standardised(reference, X, y, alpha):
    """You standardise the features before shrinking. The target is a sphere in the units that you
    shrink in, so converting θ back does not undo that: shrink Σ̂ of `X` as it is given."""
    spread = np.where(np.ptp(X, axis=0) == 0, 1, X.std(axis=0))
    theta, theta0 = reference.fit_shrunk_gda(X / spread, y, alpha)
    return theta / spread, theta0


@mistake(at=r"1(\.0)? - alpha")
def weights_swapped(reference, X, y, alpha):
    """You give Σ̂ the weight α and the target 1 − α. It is the other way round: α = 0 is plain
    GDA."""
    return reference.fit_shrunk_gda(X, y, 1 - alpha)


@mistake(at=(r"cov\(", r"X\.mean\(|mean\(X,"))
def total_covariance(reference, X, y, alpha):
    """You shrink the covariance of all the rows together, which includes the gap between the
    classes. Σ̂ measures each row from its own class's mean."""
    yield _boundary(reference, X, y, reference.shrink(np.atleast_2d(np.cov(X.T, ddof=0)), alpha))
    yield _boundary(reference, X, y, reference.shrink(np.atleast_2d(np.cov(X.T)), alpha))


@mistake(at=(r"\+.*\) / 2$|0\.5 \* \(.*\+", r"cov\("))
def classes_averaged(reference, X, y, alpha):
    """You average the two classes' covariances equally. The pooled covariance weighs each by its
    number of rows."""
    covs = [np.atleast_2d(np.cov(X[y == k].T, ddof=0)) for k in (0, 1)]
    return _boundary(reference, X, y, reference.shrink(sum(covs) / 2, alpha))


@mistake(credit=Credit.CONVENTION, at=(r"/.* - [12]\)|ddof=[12]", r"cov\("))
def unbiased_divisor(reference, X, y, alpha):
    """Your θ is slightly too short, because your Σ̂ divides by m − 2 or m − 1. The maximum
    likelihood estimate divides by m."""
    yield _boundary(reference, X, y, _shrunk(reference, X, y, alpha) * len(y) / (len(y) - 2))
    yield _boundary(reference, X, y, _shrunk(reference, X, y, alpha) * len(y) / (len(y) - 1))


@mistake(at=(r"within_scatter\(", r"\.T @|outer\(|einsum\("))
def scatter_for_covariance(reference, X, y, alpha):
    """Your θ is m times too short: you shrink the scatter matrix, not the covariance. Fisher's
    direction did not care about the divisor, but log-odds do."""
    return _boundary(reference, X, y, _shrunk(reference, X, y, alpha) * len(y))


@mistake(at=(r"linear_boundary\(0\.5|^\w+ = 0\.5$", r"^(theta_?0|th0|b) ="))
def prior_left_out(reference, X, y, alpha):
    """Your θ is right, but θ₀ treats the classes as equally likely. Estimate φ from `y`."""
    return _boundary(reference, X, y, _shrunk(reference, X, y, alpha), phi=0.5)


@mistake(at=(r"mean\(y == 0|\(y == 0\)\.mean|1 - (estimate_phi|y\.mean)", r"log\("))
def prior_inverted(reference, X, y, alpha):
    """Your θ is right, but θ₀ has the priors the wrong way round: φ is the share of class 1."""
    return _boundary(reference, X, y, _shrunk(reference, X, y, alpha), phi=np.mean(y == 0))


@mistake(at=r"0\]? - \w+\[?1\b|::-1")
def means_swapped(reference, X, y, alpha):
    """Your θ points from class 1 to class 0. For the log-odds of class 1 it comes from μ₁ − μ₀."""
    means, phi = reference.class_means(X, y)[::-1], reference.estimate_phi(y)
    return reference.linear_boundary(phi, means, _shrunk(reference, X, y, alpha))


@mistake(at=r"^(theta_?0|th0|b) =")
def boundary_off_midpoint(reference, X, y, alpha):
    """Your θ is right, but in θ₀ the term with the means has the wrong sign or lacks its ½. Your
    `linear_boundary` already works out both parts."""
    theta, theta0 = reference.fit_shrunk_gda(X, y, alpha)
    yield theta, theta0 - theta @ reference.class_means(X, y).mean(axis=0)
    yield theta, theta0 + theta @ reference.class_means(X, y).sum(axis=0)


@mistake(at=r"solve\(|inv\(|linear_boundary\(")
def intercept_not_shrunk(reference, X, y, alpha):
    """Your θ uses the shrunk matrix, but θ₀ uses the unshrunk one, so the boundary is in the wrong
    place. Use the same matrix for both."""
    return reference.fit_shrunk_gda(X, y, alpha)[0], reference.fit_shrunk_gda(X, y, 0.0)[1]


@mistake(at=(r"shrink\(.*inv\(", r"inv\(|shrink\("))
def inverse_shrunk(reference, X, y, alpha):
    """You invert Σ̂ first and shrink afterwards. By then the tiny eigenvalues have already been
    divided by: shrink first."""
    precision = reference.shrink(np.linalg.inv(reference.pooled_covariance(X, y)), alpha)
    return _boundary(reference, X, y, np.linalg.inv(precision))


@mistake(at=r"1(\.0)? - alpha")
def classifiers_blended(reference, X, y, alpha):
    """You blend the coefficients of two classifiers, those for α = 0 and α = 1. The first has
    already divided by Σ̂'s tiny eigenvalues. Blend the two covariances, and then solve once."""
    plain, spherical = (reference.fit_shrunk_gda(X, y, end) for end in (0.0, 1.0))
    return tuple((1 - alpha) * a + alpha * b for a, b in zip(plain, spherical, strict=True))
