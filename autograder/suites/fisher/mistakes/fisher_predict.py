import numpy as np

from gdakit.suite import mistake

from .parts import gap, means, split


def projections(reference, X_train, y_train, X, shrinkage):
    w = reference.fisher_direction(X_train, y_train, shrinkage)
    return X_train @ w, X @ w


def cut_at(threshold, z_train, y_train, z):
    """Labels from a given threshold, with class 1 on its proper side."""
    return ((z - threshold) * gap(z_train, y_train) > 0).astype(int)


def along(w, X_train, y_train, X):
    """The right rule, along a given direction."""
    z_train = X_train @ w
    return cut_at(np.mean(means(z_train, y_train)), z_train, y_train, X @ w)


def standardised(rows, by):
    spread = by.std(axis=0)
    return (rows - by.mean(axis=0)) / np.where(spread > 0, spread, 1)


@mistake(at=r"[<>]|= -\w+$")
def class_1_assumed_high(reference, X_train, y_train, X, shrinkage=0.0):
    """You always give label 1 to the high side of the cut. The sign rule knows nothing about the
    classes, and can leave class 1 on the low side. Compare the two projected means to find out."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    yield (z > reference.midpoint_threshold(z_train, y_train)).astype(int)
    yield class_1_assumed_high(reference, X_train, y_train, X)


@mistake(at=(r"[=!]= y_train\b", r"\b(median|min|max)\("))
def side_not_from_the_means(reference, X_train, y_train, X, shrinkage=0.0):
    """You decide which side is class 1's from where its training rows fall, and a few stray rows
    can mislead that. Compare the two projected means."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    threshold, (z_0, z_1) = reference.midpoint_threshold(z_train, y_train), split(z_train, y_train)
    sides = [np.mean((z_train > threshold) == y_train) >= 0.5, np.mean(z_1 > threshold) > 0.5]
    sides += [typical(z_1) > typical(z_0) for typical in (np.median, np.min, np.max)]
    for class_1_is_high in [*sides, z_1[0] > z_0[0]]:
        yield ((z > threshold) == class_1_is_high).astype(int)


@mistake(at=r"argmin| - ")
def signed_distances(reference, X_train, y_train, X, shrinkage=0.0):
    """All the rows get the label of the class with the higher (or the lower) projected mean. That
    happens when signed differences are compared. A distance needs an absolute value."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    yield np.argmin(z[:, None] - means(z_train, y_train), axis=1)
    yield np.argmin(means(z_train, y_train) - z[:, None], axis=1)


@mistake(at=r"= \(?-\w|\*= -1|sign\(")
def turned_after_the_cut(reference, X_train, y_train, X, shrinkage=0.0):
    """When class 1 is on the low side you negate w, or the threshold, but not both. They have to
    change sign together."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    side = np.sign(gap(z_train, y_train))
    return (side * z > reference.midpoint_threshold(z_train, y_train)).astype(int)


@mistake(at=r"fisher_direction\(")
def shrinkage_ignored(reference, X_train, y_train, X, shrinkage=0.0):
    """`shrinkage` makes no difference to your labels. Pass it on to `fisher_direction`."""
    return reference.fisher_predict(X_train, y_train, X)


@mistake(at=r"fisher_direction\(")
def balanced_scatter(reference, X_train, y_train, X, shrinkage=0.0):
    """You project on the balanced direction, in which each class counts equally. This exercise uses
    the plain one."""
    return along(reference.fisher_direction(X_train, y_train, shrinkage, True), X_train, y_train, X)


@mistake(at=r"norm\(|\*\* 2")
def nearest_mean_unprojected(reference, X_train, y_train, X, shrinkage=0.0):
    """You choose the nearer mean by ordinary distance, which ignores the shape of the classes.
    Project the rows and the means on Fisher's direction first."""
    return along(gap(X_train, y_train), X_train, y_train, X)


@mistake(at=r"\bX(_train)? \*|\* X(_train)?\b")
def features_weighted_not_projected(reference, X_train, y_train, X, shrinkage=0.0):
    """You scale each feature by its entry of w, and measure distances among all d of them. A
    projection adds those products up into one number for each row: use `@`, not `*`."""
    w = reference.fisher_direction(X_train, y_train, shrinkage)
    return along(w * w * gap(X_train, y_train), X_train, y_train, X)


@mistake(at=r"argmin|argsort|abs\(|y_train\[")
def nearest_training_row(reference, X_train, y_train, X, shrinkage=0.0):
    """You copy the label of the training row with the nearest projection. Compare each projection
    with the two class means instead."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    return y_train[np.abs(z[:, None] - z_train).argmin(axis=1)]


@mistake(at=r"\w\.mean\(|mean\(\w+[,)]|@ \w+\)\.mean\(")
def cut_at_overall_mean(reference, X_train, y_train, X, shrinkage=0.0):
    """You cut at the mean of all the training projections, which is dragged toward the larger
    class. Cut halfway between the two class means."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    yield cut_at(z_train.mean(), z_train, y_train, z)
    yield (z > z_train.mean()).astype(int)


@mistake(at=r"[<>]=? 0(\.0)?\b|sign\(")
def cut_at_zero(reference, X_train, y_train, X, shrinkage=0.0):
    """You classify by the sign of the projection. The data are not centred, so 0 is not a special
    place: cut halfway between the projected class means."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    yield cut_at(0, z_train, y_train, z)
    yield (z > 0).astype(int)


@mistake(at=(r"[<>]=? 0\.5", r"0\.5"))
def cut_at_one_half(reference, X_train, y_train, X, shrinkage=0.0):
    """You cut at 0.5, as if a projection were a probability. It is a position along w, in the units
    of the data: cut halfway between the projected class means."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    yield cut_at(0.5, z_train, y_train, z)
    yield (z > 0.5).astype(int)


@mistake(at=(r"\bX\.(mean|std)|(mean|std)\(X[,)]", r"\w\.mean\(\)|mean\(\w+\)|median\("))
def cut_from_test_rows(reference, X_train, y_train, X, shrinkage=0.0):
    """You centre, scale or cut the rows of X by their own statistics, so a row's label depends on
    the rows that it came with. Everything must be learned from the training data."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    yield cut_at(z.mean(), z_train, y_train, z)
    yield (z > z.mean()).astype(int)
    for scaled in (lambda rows: rows - rows.mean(axis=0), lambda rows: standardised(rows, rows)):
        yield reference.fisher_predict(scaled(X_train), y_train, scaled(X), shrinkage)


@mistake(at=r"X_train -|X_train\.mean\(|mean\(X_train[,)]|\bX @")
def only_training_rows_centred(reference, X_train, y_train, X, shrinkage=0.0):
    """You centre the training rows but not the rows of X, so the cut is in the wrong place for
    them. Use both as they are given."""
    return reference.fisher_predict(X_train - X_train.mean(axis=0), y_train, X, shrinkage)


@mistake(at=r"std\(|var\(")
def features_standardised(reference, X_train, y_train, X, shrinkage=0.0):
    """You standardise the features first. That changes nothing without shrinkage, but it changes
    what shrinkage does. Use the features as they are given."""
    scaled_train, scaled = standardised(X_train, X_train), standardised(X, X_train)
    return reference.fisher_predict(scaled_train, y_train, scaled, shrinkage)


@mistake(at=r"log\(")
def class_sizes_move_the_cut(reference, X_train, y_train, X, shrinkage=0.0):
    """Your cut is moved toward the smaller class, as GDA's prior would move it. This rule uses the
    plain midpoint, whatever the class sizes."""
    S_w = reference.shrink(reference.within_scatter(X_train, y_train), shrinkage)
    theta = np.linalg.solve(S_w / len(y_train), gap(X_train, y_train))
    prior = np.log(y_train.mean() / (1 - y_train.mean()))
    return ((X - np.mean(means(X_train, y_train), axis=0)) @ theta + prior > 0).astype(int)


@mistake(fit="epsilon", at=r"\de-\d|\beps|eye\(|identity\(")
def ridge_added(reference, X_train, y_train, X, shrinkage=0.0, epsilon=1e-6):
    """Your direction comes from an S_w with a small fixed number added to its diagonal. When the
    features are in small units, that turns it. Use `fisher_direction` as it is."""
    S_w = reference.shrink(reference.within_scatter(X_train, y_train), shrinkage)
    w = np.linalg.solve(S_w + epsilon * np.eye(len(S_w)), gap(X_train, y_train))
    return along(w, X_train, y_train, X)


@mistake(at=r"X_train @|dot\(X_train|X_train\.dot|[<>]")
def training_rows_labelled(reference, X_train, y_train, X, shrinkage=0.0):
    """You return labels for the training rows. They are only for fitting: label the rows of X."""
    return reference.fisher_predict(X_train, y_train, X_train, shrinkage)


@mistake(at=(r"abs\(.*/", r"std\("))
def distances_in_own_spreads(reference, X_train, y_train, X, shrinkage=0.0):
    """You measure the distance to each class in that class's own standard deviations, which moves
    the cut toward the tighter class. This rule uses the plain midpoint."""
    z_train, z = projections(reference, X_train, y_train, X, shrinkage)
    spreads = np.array([z_train[y_train == k].std() for k in (0, 1)])
    return (np.abs(z[:, None] - means(z_train, y_train)) / spreads).argmin(axis=1)
