import numpy as np

from gdakit.suite import mistake


def _recalls(y_true, y_pred):
    return np.array([np.mean(y_pred[y_true == k] == k) for k in (0, 1)])


def _hits(y_true, y_pred):
    return np.array([np.sum((y_true == k) & (y_pred == k)) for k in (0, 1)])


@mistake(at=(r"average\(|y_true [=!]= y_pred|y_pred [=!]= y_true", r"^return"))
def plain_accuracy(reference, y_true, y_pred):
    """You return the plain accuracy, in which the larger class counts for more. Find each class's
    recall, and weigh the two equally."""
    return np.mean(y_true == y_pred)


@mistake(at=(r"/.*(axis=0|sum\(0\))", r"\[y_pred ==|= \(?y_pred == \w+\)?$"))
def precision_for_recall(reference, y_true, y_pred):
    """You divide by the number of rows predicted as a class, which gives its precision. Recall
    divides by the number truly in it. Are `y_true` and `y_pred` swapped?"""
    yield np.mean(_hits(y_true, y_pred) / np.bincount(y_pred, minlength=2))
    yield np.mean(_hits(y_true, y_pred) / np.maximum(np.bincount(y_pred, minlength=2), 1))


@mistake(at=r"(?i)/.*\bfp\b")
def precision_and_recall(reference, y_true, y_pred):
    """You combine class 1's precision with its recall, as the F1 score does, so the true negatives
    never count. The balance here is between the recalls of the two classes."""
    hits, predicted, actual = _hits(y_true, y_pred)[1], y_pred.sum(), y_true.sum()
    yield 2 * hits / (predicted + actual)
    yield (hits / max(predicted, 1) + hits / actual) / 2


@mistake(at=r"^return")
def one_class_only(reference, y_true, y_pred):
    """You return the recall of one class only. Balanced accuracy is the mean of both recalls."""
    yield from _recalls(y_true, y_pred)


@mistake(at=r"^return")
def not_halved(reference, y_true, y_pred):
    """You add the two recalls without halving both, so a perfect classifier scores more than 1.
    Check your brackets."""
    yield _recalls(y_true, y_pred).sum()
    yield _recalls(y_true, y_pred) @ [1, 0.5]
    yield _recalls(y_true, y_pred) @ [0.5, 1]


@mistake(at=(r"/.*(len\(y_|\b[mn]\b)|mean\(.*&|&.*mean\(", r"len\(|\.size"))
def divided_by_all_rows(reference, y_true, y_pred):
    """You divide each class's correct predictions by all m rows, which gives half the plain
    accuracy. Divide by the number of rows in that class."""
    return np.mean(y_true == y_pred) / 2


@mistake(at=r"(?i)tp \+ fp|fp \+ tp|tn \+ fn|fn \+ tn")
def errors_mixed_up(reference, y_true, y_pred):
    """One of your recalls has the other class's mistakes in its divisor. Class 1's rows are the
    true positives and false negatives; class 0's are the true negatives and false positives."""
    hits, sizes = _hits(y_true, y_pred), np.bincount(y_true)
    yield np.mean(hits / [np.sum(y_pred == 0), sizes[1]])
    yield np.mean(hits / [sizes[0], np.sum(y_pred == 1)])


@mistake(at=(r"(?i)\bfp /|y_pred\[y_true == 0\]", r"mean\(.*== 1|y_pred\[.*mean\("))
def false_positive_rate(reference, y_true, y_pred):
    """For class 0 you take the share predicted as 1, which are its mistakes. Its recall is the
    share predicted as 0."""
    return np.mean([y_pred[y_true == k].mean() for k in (0, 1)])


@mistake(at=(r"sqrt\(|prod\(|\*\* 0\.5", r"^return"))
def other_average(reference, y_true, y_pred):
    """You combine the recalls by a geometric or harmonic mean. Balanced accuracy is their ordinary
    mean."""
    recalls = _recalls(y_true, y_pred)
    yield np.sqrt(recalls.prod())
    yield 2 * recalls.prod() / (recalls.sum() or 1)


@mistake(at=r"1(\.0)? - |::-1|weights=")
def rare_class_favoured(reference, y_true, y_pred):
    """You give the smaller class's recall the larger weight. Each recall is already divided by the
    size of its class, so the two count equally."""
    return np.average(_recalls(y_true, y_pred), weights=1 / np.bincount(y_true))


@mistake(at=r"(unique|set)\(y_pred")
def predicted_classes_only(reference, y_true, y_pred):
    """You average only over the classes that appear in `y_pred`. A class that is never predicted
    has a recall of 0, and must count."""
    return _recalls(y_true, y_pred)[np.unique(y_pred)].mean()


@mistake(at=r"\[~?y_(true|pred)\]|~y_")
def labels_as_positions(reference, y_true, y_pred):
    """You index with the labels as if they were a mask. Integers pick positions, and `~` turns 0
    and 1 into −1 and −2: compare the labels with a class to get booleans."""
    return (np.mean(y_pred[y_true]) + np.mean(1 - y_pred[~y_true])) / 2


@mistake(fit="epsilon", at=r"\de-\d|\beps")
def epsilon_in_divisor(reference, y_true, y_pred, epsilon=1e-8):
    """You add a small constant to the sizes of the classes. Both classes are present, so you never
    divide by 0."""
    return np.mean(_hits(y_true, y_pred) / (np.bincount(y_true) + epsilon))


@mistake(at=r"\[:\w+\]")
def classes_cut_to_one_size(reference, y_true, y_pred):
    """You balance the classes by dropping rows of the larger one. Keep every row: each recall is a
    share, so the two already count equally."""
    size = np.bincount(y_true).min()
    return np.mean([y_pred[y_true == k][:size] == k for k in (0, 1)])
