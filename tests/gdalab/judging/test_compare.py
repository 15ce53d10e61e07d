import numpy as np
import pytest

from gdalab.cases import Case, Failure, Group, Outcome, Tolerance
from gdalab.judging.compare import judge

GROUP = Group("cases", "ordinary", 1)
VECTOR = np.array([1000.0, 0.0])
LABELS = np.array([0, 1])


@pytest.mark.parametrize(
    ("expected", "value", "verdict"),
    [
        (VECTOR, np.array([1000.0, 3e-34]), "right"),
        (VECTOR, np.array([1000.0, 1e-6]), "wrong-value"),
        (VECTOR, np.array([1000.0, np.nan]), "not-finite"),
        (VECTOR, VECTOR[:, None], "wrong-shape"),
        (VECTOR, [1000.0, 0.0], "wrong-type"),
        (VECTOR, VECTOR.astype(np.float32), "wrong-type"),
        (VECTOR, VECTOR.astype(complex), "wrong-type"),
        (0.5, np.float64(0.5), "right"),
        (1.0, 1, "right"),
        (1.0, True, "wrong-type"),
        (0.5, None, "wrong-type"),
        (LABELS, LABELS.astype(np.uint8), "right"),
        (LABELS, LABELS.astype(bool), "wrong-type"),
        ((VECTOR, 2.0), [VECTOR, 2.0], "right"),
        ((VECTOR, 2.0), (VECTOR,), "wrong-type"),
        ((VECTOR, 2.0), (VECTOR, 2.00000001), "wrong-value"),
        (np.array([-np.inf, 1]), np.array([-np.inf, 1]), "right"),
        (np.array([-np.inf, 1]), np.array([-np.inf, 5]), "wrong-value"),
    ],
)
def test_verdicts(expected, value, verdict):
    assert judge(Case(GROUP, (), {}, expected), Outcome(value)) == verdict


def test_logs_are_compared_entry_by_entry():
    case = Case(GROUP, (), {}, np.array([-5e5, -1.0]), tolerance=Tolerance(1e-10, entrywise=True))
    assert judge(case, Outcome(np.array([-5e5 + 1e-6, -1.0]))) == "right"
    assert judge(case, Outcome(np.array([-5e5, -1.0 + 1e-6]))) == "wrong-value"


def test_a_required_exception_may_be_a_subclass():
    case = Case(GROUP, (), {}, raises="ValueError")
    assert judge(case, Outcome(failure=Failure(("LinAlgError", "ValueError")))) == "right"
    assert judge(case, Outcome(failure=Failure(("AssertionError",)))) == "raised"
    assert judge(case, Outcome(None)) == "not-raised"
