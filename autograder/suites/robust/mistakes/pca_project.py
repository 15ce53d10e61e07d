import numpy as np

from gdakit.suite import Credit, mistake


def _eigenvectors(rows):
    """Unsigned axes of `rows` about the origin, as columns with the largest eigenvalue first."""
    return np.linalg.eigh(rows.T @ rows / len(rows))[1][:, ::-1]


def _axes(X_train):
    return _eigenvectors(_centred(X_train, X_train))


def _centred(X_train, X):
    return X - X_train.mean(axis=0)


def _leading_signs(columns):
    return np.sign(columns[np.abs(columns).argmax(axis=0), np.arange(columns.shape[1])])


def _signed(axes):
    return axes * _leading_signs(axes)


@mistake(at=(r"sort\(|sorted\(", r":k\]"))
def smallest_components(reference, X_train, X, k):
    """You keep the k axes of least variance. `eigh` sorts its eigenvalues in ascending order, so
    the principal axes are its last columns."""
    return _centred(X_train, X) @ _signed(_axes(X_train)[:, ::-1][:, :k])


@mistake(credit=Credit.CONVENTION, at=r"-k:|- k\b")
def ascending_order(reference, X_train, X, k):
    """You have the right k axes in reverse order. Column 0 belongs to the largest eigenvalue."""
    return reference.pca_project(X_train, X, k)[:, ::-1]


@mistake(at=r"eig\(|:k\]")
def unsorted_eigenvalues(reference, X_train, X, k):
    """You take the first k eigenvectors from `eig`, which does not sort them. Order them by their
    eigenvalues first."""
    axes = np.linalg.eig(np.atleast_2d(np.cov(X_train.T)))[1].real
    return _centred(X_train, X) @ _signed(axes[:, :k])


@mistake(at=(r"(vec\w*|\b[UV])\[\w", r":k\]|-k:"))
def rows_for_columns(reference, X_train, X, k):
    """You slice the matrix of axes the wrong way. `eigh` returns the axes as columns, and the third
    result of `svd` holds them as rows."""
    yield _centred(X_train, X) @ _signed(_axes(X_train)[:k].T)
    yield _centred(X_train, X) @ _signed(_axes(X_train)[::-1, ::-1][:k].T)
    yield _centred(X_train, X) @ _signed(np.linalg.svd(_centred(X_train, X_train))[2][:, :k])


@mistake(at=(r"\[::-1\]\[:,|\[::-1, |flipud\(", r"::-1|sort\("))
def rows_reversed(reference, X_train, X, k):
    """You reverse or sort the rows of the eigenvector matrix, which scrambles the entries of every
    axis. The axes are its columns: reorder those."""
    return _centred(X_train, X) @ _signed(_axes(X_train)[::-1, ::-1][:, :k])


@mistake(at=r"\bX @|dot\(X,|\bX\.dot|^X_train -?= ")
def new_rows_not_centred(reference, X_train, X, k):
    """Your axes are right, but you project `X` as it is, so every score is offset. Subtract the
    training mean first."""
    return X @ _signed(_axes(X_train)[:, :k])


@mistake(at=r"\bX\.mean\(|mean\(X,")
def own_mean(reference, X_train, X, k):
    """You centre `X` on its own mean. The mean is part of the model and comes from `X_train`;
    otherwise a single new row would always score 0."""
    return _centred(X, X) @ _signed(_axes(X_train)[:, :k])


@mistake(at=r"stack\(\W*X|concatenate\(|cov\(X\b|\bX\.mean\(|mean\(X,")
def fitted_on_new_rows(reference, X_train, X, k):
    """Your axes depend on `X`, so the new rows leak into the model. Both the mean and the axes come
    from `X_train` alone."""
    yield reference.pca_project(np.vstack([X_train, X]), X, k)
    yield _centred(X, X) @ _signed(_axes(X)[:, :k])


@mistake(at=r"^return .*(@|dot\()")
def training_rows_returned(reference, X_train, X, k):
    """You return the scores of `X_train`. It only supplies the mean and the axes: project `X`."""
    return reference.pca_project(X_train, X_train, k)


@mistake(at=r"svd\(|\.T @")
def axes_not_centred(reference, X_train, X, k):
    """You find the axes without subtracting the training mean, so the first one mostly points from
    the origin to the data. PCA describes the spread about the mean."""
    yield X @ _signed(_eigenvectors(X_train)[:, :k])
    yield _centred(X_train, X) @ _signed(_eigenvectors(X_train)[:, :k])


@mistake(at=r"zscore\(|std\(|corrcoef\(")
def features_standardised(reference, X_train, X, k):
    """You standardise the features, or use their correlation matrix, which changes the axes. That
    is often wise, but it is a separate step: this function only centres."""
    train, new = reference.zscore(X_train, X_train), reference.zscore(X_train, X)
    axes = _axes(train)[:, :k]
    yield reference.pca_project(train, new, k)
    yield _centred(X_train, X) @ _signed(axes)
    # Standardised axes can have entries of equal magnitude, and the last may decide the sign.
    yield new @ (axes * _leading_signs(axes[::-1].round(12)))


@mistake(at=r"var\(|std\(|diag\(")
def features_picked(reference, X_train, X, k):
    """You keep the k original features of largest variance. A principal axis mixes all the
    features: it is an eigenvector of their covariance."""
    return _centred(X_train, X)[:, np.argsort(X_train.var(axis=0))[::-1][:k]]


@mistake(at=(r"/.*(sqrt|std)\(", r"sqrt\(|std\("))
def scores_whitened(reference, X_train, X, k):
    """You rescale each score by its spread. Leave the scores as plain projections on unit axes."""
    for ddof in (0, 1):
        spread = reference.pca_project(X_train, X_train, k).std(axis=0, ddof=ddof)
        yield reference.pca_project(X_train, X, k) / spread


@mistake(at=(r"sqrt\(|diag\(", r"@.* \* |\* .*@"))
def scores_stretched(reference, X_train, X, k):
    """You multiply each score by its axis's eigenvalue, or by the square root of it. The
    eigenvalues only put the axes in order: project on the unit axes."""
    variances = reference.pca_project(X_train, X_train, k).var(axis=0)
    for factors in (variances, np.sqrt(variances)):
        yield reference.pca_project(X_train, X, k) * factors


@mistake(at=(r"@.*@", r"^return .*@"))
def reconstruction_returned(reference, X_train, X, k):
    """You map the scores back into the d original features. Return the k scores themselves."""
    return reference.pca_project(X_train, X, k) @ _signed(_axes(X_train)[:, :k]).T


@mistake(credit=Credit.CONVENTION, at=r"sign\(|\[0.*[<>]=? 0")
def sign_from_first_entry(reference, X_train, X, k):
    """You make the first entry of each axis positive. Here it is the
    entry of largest magnitude that must be positive."""
    axes = _axes(X_train)[:, :k]
    first = axes[(np.abs(axes) > 1e-9).argmax(axis=0), np.arange(k)]
    return _centred(X_train, X) @ (axes * np.sign(first))


@mistake(at=r"^(?!.*max\().*abs\(")
def absolute_axes(reference, X_train, X, k):
    """You make every entry of an axis positive, which turns it into a different direction. Flip the
    whole axis, or leave it alone."""
    return _centred(X_train, X) @ np.abs(_axes(X_train)[:, :k])


@mistake(credit=Credit.SPECIAL_CASE, at=r"cov\(")
def one_feature_fails(reference, X_train, X, k):
    """Your function fails for d = 1. `np.cov` of a single feature is a bare number, not a 1 × 1
    matrix; `np.atleast_2d` makes it one."""
    np.linalg.eigh(np.cov(X_train.T))
    return reference.pca_project(X_train, X, k)
