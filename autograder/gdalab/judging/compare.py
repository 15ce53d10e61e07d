"""Whether one outcome is right: type and shape first, then the arguments, then the values."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np

from gdalab.cases import Case, Outcome, Tolerance
from gdalab.wire import Opaque

Verdict = Literal[
    "right",
    "stopped",
    "raised",
    "not-raised",
    "wrong-type",
    "wrong-shape",
    "changed-argument",
    "not-finite",
    "wrong-value",
]

# Made once, since these are tested for thousands of times in judging one notebook.
_SEQUENCES, _NUMBERS = (tuple, list), (np.ndarray, np.generic, int, float)


def judge(case: Case, outcome: Outcome) -> Verdict:
    if outcome.stop:
        return "stopped"
    if outcome.failure:
        return "right" if case.raises in outcome.failure.types else "raised"
    if case.raises:
        return "not-raised"
    if case.is_type_only:
        return "right" if _is_of_the_kind(outcome.value, case.expected) else "wrong-type"
    if problem := form_problem(outcome.value, case.expected):
        return problem
    if outcome.changed:
        return "changed-argument"
    if close(outcome.value, case.expected, case.tolerance):
        return "right"
    return (
        "wrong-value" if is_finite(outcome.value) or not is_finite(case.expected) else "not-finite"
    )


def _is_of_the_kind(value: Any, expected: Any) -> bool:
    """Whether `value` passes a type-only case.

    If `expected` holds only numbers, `value` must too, in any shape. Otherwise anything passes but
    an unexpected None.
    """
    if all(map(is_numeric, leaves(expected))):
        return all(map(is_numeric, leaves(value)))
    return value is not None or expected is None


def form_problem(value: Any, expected: Any) -> Literal["wrong-type", "wrong-shape"] | None:
    """How `value` differs from `expected` in type, dtype or shape, or None if it does not."""
    if not has_the_keys(value, expected):
        return "wrong-type"
    if isinstance(expected, dict):
        return form_problem(values_of(value), values_of(expected))
    if is_sequence(expected):
        if not is_sequence(value) or len(value) != len(expected):
            return "wrong-type"
        return next(filter(None, map(form_problem, value, expected)), None)
    if not is_numeric(expected):
        return None if type(value) is type(expected) else "wrong-type"
    if not is_numeric(value) or (type(value) is np.matrix and type(expected) is not np.matrix):
        return "wrong-type"
    given, wanted = np.asarray(value), np.asarray(expected)
    if given.shape != wanted.shape:
        return "wrong-shape"
    if wanted.dtype.kind in "iu":
        fits = given.dtype.kind in "iu"
    else:
        fits = given.dtype == wanted.dtype or (type(value) is int and wanted.dtype.kind == "f")
    return None if fits else "wrong-type"


def close(value: Any, expected: Any, tolerance: Tolerance, slack: float = 0.0) -> bool:
    """Whether the numbers agree, whatever their dtypes. `slack` is an extra absolute allowance."""
    if isinstance(expected, dict):
        has_keys = has_the_keys(value, expected)
        return has_keys and close(values_of(value), values_of(expected), tolerance, slack)
    if is_sequence(expected):
        if not is_sequence(value) or len(value) != len(expected):
            return False
        pairs = zip(value, expected, strict=True)
        return all(close(part, wanted, tolerance, slack) for part, wanted in pairs)
    if not is_numeric(expected):
        return type(value) is type(expected) and value == expected
    if is_sequence(value) and all(map(is_numeric, leaves(value))):
        with suppress(ValueError):  # ragged
            value = np.array(value)
    if not is_numeric(value) or np.shape(value) != np.shape(expected):
        return False
    given, wanted = np.asarray(value), np.asarray(expected)
    if wanted.dtype.kind in "biu":
        return bool((given == wanted).all())
    finite = np.isfinite(wanted)
    if not finite.all():
        if not np.array_equal(given[~finite], wanted[~finite], equal_nan=True):
            return False
        given, wanted = given[finite], wanted[finite]
    size = np.abs(wanted)
    scale = np.maximum(size, 1.0) if tolerance.entrywise else size.max(initial=0.0)
    with np.errstate(all="ignore"):
        return bool((np.abs(given - wanted) <= tolerance.relative * scale + slack).all())


def is_out_of_range(outcome: Outcome) -> bool:
    """Whether plain Python raised where NumPy would have given inf or NaN."""
    if outcome.failure is None:
        return False
    # math.log(0) is a ValueError, worded in the second way since Python 3.14.
    is_log_of_zero = outcome.failure.text.startswith(("math domain", "expected a positive input"))
    return is_log_of_zero or "ArithmeticError" in outcome.failure.types


def is_sequence(value: Any) -> bool:
    return isinstance(value, _SEQUENCES)


def is_numeric(value: Any) -> bool:
    return isinstance(value, _NUMBERS)


def keys_of(mapping: dict[Any, Any]) -> list[Any]:
    """The keys in sorted order, integers before strings, however the dict was filled."""
    return sorted(mapping, key=lambda key: (isinstance(key, str), key))


def values_of(mapping: dict[Any, Any]) -> list[Any]:
    return [mapping[key] for key in keys_of(mapping)]


def parts_of(value: Any) -> dict[Any, Any]:
    """A dict's entries by sorted key, or a sequence's by position. Other values have none."""
    if isinstance(value, dict):
        return {key: value[key] for key in keys_of(value)}
    return dict(enumerate(value)) if is_sequence(value) else {}


def shared_keys(cases: Sequence[Case]) -> list[Any]:
    """The sorted keys, if every case expects a dict with the same ones. Otherwise empty."""
    results = [case.expected for case in cases if not case.raises]
    is_record = all(isinstance(r, dict) and has_the_keys(r, results[0]) for r in results)
    return keys_of(results[0]) if results and is_record else []


def has_the_keys(value: Any, expected: Any) -> bool:
    """Whether both are dicts with the same keys, or neither is a dict."""
    if isinstance(value, dict) and isinstance(expected, dict):
        return value.keys() == expected.keys()
    return not isinstance(value, dict) and not isinstance(expected, dict)


def leaves(value: Any) -> list[Any]:
    """The arrays and scalars inside a value."""
    if isinstance(value, dict):
        value = values_of(value)
    return [leaf for part in value for leaf in leaves(part)] if is_sequence(value) else [value]


def is_finite(value: Any) -> bool:
    return all(np.isfinite(leaf).all() for leaf in leaves(value) if is_numeric(leaf))


def returns_floats(cases: Sequence[Case]) -> bool:
    results = (leaf for case in cases for leaf in leaves(case.expected) if is_numeric(leaf))
    return any(np.asarray(leaf).dtype.kind == "f" for leaf in results)


def size_of(value: Any) -> int:
    return sum(np.size(leaf) if is_numeric(leaf) else 1 for leaf in leaves(value))


def shapes_of(value: Any) -> list[tuple[int, ...] | None]:
    return [np.shape(leaf) if is_numeric(leaf) else None for leaf in leaves(value)]


def describe_form(value: Any, required: bool = False) -> str:
    """The type and shape of `value` in words, such as "a float64 array of shape (3, 2)".

    With `required` it describes what is expected, so it names no particular integer dtype.
    """
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, dict):
        keys = keys_of(value)
        parts = [f"{key!r:.40} ({describe_form(value[key], required)})" for key in keys[:6]]
        listing = ", ".join([*parts, "..."] if len(keys) > 6 else parts).replace("`", "'")
        return f"a dict with the key{'s' * (len(keys) > 1)} {listing}" if keys else "an empty dict"
    if is_sequence(value):
        kind = "tuple" if isinstance(value, tuple) else "list"
        if len(value) > 3 or not value or (kind == "list" and not required):
            return f"a {kind} of length {len(value)}"
        return f"a {kind} of " + " and ".join(describe_form(part, required) for part in value)
    if not is_numeric(value):
        return "None" if value is None else "a string"
    if isinstance(value, np.matrix):
        return f"an `np.matrix` of shape {value.shape}"
    array = np.asarray(value)
    dtype = (
        "integer" if array.dtype.kind in "iu" and (required or not array.ndim) else array.dtype.name
    )
    article = "an" if dtype.startswith("i") else "a"
    if not array.ndim:
        return "a float" if dtype == "float64" else f"{article} {dtype}"
    return f"{article} {dtype} array of shape {array.shape}"
