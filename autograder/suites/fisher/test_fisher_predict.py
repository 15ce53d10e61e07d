import numpy as np

from gdakit.suite import edge, extreme, ordinary

from . import data

# Where the rows to label lie along w: 0 is the midpoint, and ±0.5 are the class means. They crowd
# the boundary to show up a slightly wrong cut, and are lopsided so that their own mean is no guide.
OFFSETS = np.r_[np.geomspace(0.001, 2, 14), -np.geomspace(0.001, 0.6, 10)]


def rows_to_label(rng, reference, X_train, y_train, *shrinkage):
    """Rows at OFFSETS from the boundary, spread far along it to show up a slightly wrong w."""
    w = reference.fisher_direction(X_train, y_train, *shrinkage)
    low, high = (X_train[y_train == k].mean(axis=0) for k in (0, 1))
    sideways = np.ptp(X_train, axis=0).max() * rng.standard_normal((len(OFFSETS), len(w)))
    sideways -= np.outer(sideways @ w, w)
    offsets = rng.permutation(OFFSETS) * rng.choice([-1, 1])
    return (low + high) / 2 + sideways + np.outer(offsets, high - low)


def pulled_apart(X_train, y_train, z):
    """With every row on its own side of the cut, so that no score depends on a chance stray row.

    The classes move along the gap between their means, which leaves w as it is.
    """
    centres = np.array([z[y_train == k].mean() for k in (0, 1)])
    stretch = max(1, 2.2 * np.abs(z - centres[y_train]).max() / np.ptp(centres))
    gap = X_train[y_train == 1].mean(axis=0) - X_train[y_train == 0].mean(axis=0)
    return X_train + (stretch - 1) * np.outer(y_train, gap)


def seeded(student, rng, reference, sizes, d, *shrinkage, high, edit=np.asarray):
    """One case in which class `high` has the larger mean along the normalised direction."""
    X_train, y_train, *_ = data.training_set(rng, reference, sizes, d, *shrinkage, edit=edit)
    z = X_train @ reference.fisher_direction(X_train, y_train, *shrinkage)
    X_train = pulled_apart(X_train, y_train, z)
    if z[y_train == high].mean() < z[y_train != high].mean():
        y_train = 1 - y_train
    X = rows_to_label(rng, reference, X_train, y_train, *shrinkage)
    named = {"shrinkage": shrinkage[0]} if shrinkage else {}
    student.fisher_predict.agrees(X_train, y_train, X, **named)


def by_hand():
    """Rows (a, b) to label with `data.five_rows`, whose boundary is 13a − 4b = 35.5."""
    return np.array([[1.0, 2], [3, 0], [4, 5], [7, 2]])


def with_stray_rows():
    """Class 1 has the higher mean, but the lower median in one set and lower ends in the other."""
    yield np.c_[[4.0, 5, -15, 6, -4, -3, 21, -2]], np.repeat([0, 1], 4)
    yield np.c_[[-2.0, -3, 8, -9, 7, 7, 7]], np.repeat([0, 1], [3, 4])


@ordinary("ordinary data", weight=3)
def test_ordinary(student, rng, reference):
    """Find w and the cut from the training data, then see which side each row of X falls on."""
    student.fisher_predict.agrees(*data.five_rows(), by_hand())
    seeded(student, rng, reference, (9, 5), 3, high=1)
    seeded(student, rng, reference, (6, 13), 4, high=1)


@ordinary("class 1 on the low side", weight=3)
def test_low_side(student, rng, reference):
    """The sign rule can leave class 1 with the lower projections. Check which side it is on."""
    X_train, y_train = data.five_rows()
    student.fisher_predict.agrees(X_train, 1 - y_train, by_hand())
    seeded(student, rng, reference, (5, 8), 2, high=0)
    seeded(student, rng, reference, (12, 7), 5, high=0)


@ordinary("shrinkage", weight=2)
def test_shrinkage(student, rng, reference):
    """The direction must be found with the given shrinkage."""
    student.fisher_predict.agrees(*data.five_rows(), by_hand(), shrinkage=1.0)
    X_train, y_train = data.five_rows()
    student.fisher_predict.agrees(X_train, 1 - y_train, by_hand(), shrinkage=1.0)
    seeded(student, rng, reference, (8, 5), 4, rng.uniform(0.6, 0.9), high=1)
    seeded(student, rng, reference, (4, 9), 3, rng.uniform(0.2, 0.4), high=0)


@edge("unequal classes")
def test_imbalance(student, rng, reference):
    """The scatter is not balanced, and the two projected means alone decide the cut and its sides,
    whatever the classes' sizes and shapes."""
    student.fisher_predict.agrees(*data.two_against_four(), np.array([[1.0, 3], [3, 3], [2, 2]]))
    seeded(student, rng, reference, (40, 5), 3, high=0)
    seeded(student, rng, reference, (1, 9), 3, high=1)
    for X_train, y_train in with_stray_rows():
        student.fisher_predict.agrees(X_train, y_train, np.array([[-1.0], [1.25], [2.5], [5]]))


@edge("one row, integers, tiny units or one feature")
def test_unusual_rows(student, rng, reference):
    """Label each row from the training data alone, and return shape (m,) even when m is 1."""
    student.fisher_predict.agrees(*data.whole_numbers(), np.array([[2, 1], [3, 3], [1, 4], [5, 1]]))
    student.fisher_predict.agrees(*data.five_rows(), np.array([[7.0, 2]]))
    seeded(student, rng, reference, (6, 4), 3, high=1, edit=data.in_tiny_units)
    seeded(student, rng, reference, (4, 7), 3, high=0, edit=lambda X: X * 1e-6)
    seeded(student, rng, reference, (3, 6), 1, high=0)


@extreme("singular S_w", weight=2)
def test_singular(student, rng, reference):
    """S_w has no inverse here until it is shrunk, so the shrinkage must reach the direction."""
    X = np.array([[1.0, 1, 0, 0, 0], [4, 0, 2, 1, 1]])
    student.fisher_predict.agrees(*data.two_rows_each(), X, shrinkage=0.5)
    X = np.array([[1.0, 7, 2], [3, 7, 4]])
    student.fisher_predict.agrees(*data.constant_column(), X, shrinkage=0.5)
    seeded(student, rng, reference, (4, 3), 10, rng.uniform(0.05, 0.3), high=0)
    seeded(student, rng, reference, (6, 9), 3, 0.1, high=1, edit=data.with_repeated_column)
