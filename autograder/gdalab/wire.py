"""Plain data as bytes: a JSON outline, then the arrays' contents. Decoding runs no code.

*Plain data* is None, numbers, strings and numeric arrays, and tuples, lists and dicts of those.
"""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

_NUMERIC_KINDS = "biufc"
_LONGEST_SEQUENCE = 10_000


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data. The description fits after "it returns"."""

    description: str


def plain(value: object, max_bytes: float = math.inf, depth: int = 4) -> Any:
    """Copy `value` as plain data, so that none of the student's methods can run on it later.

    Any other object becomes an `Opaque`. So does an array above `max_bytes`, and a container that
    is too long or is nested deeper than `depth`.
    """
    if value is None or type(value) in (bool, float, str, Opaque):
        return value
    if type(value) is int:
        return value if value.bit_length() < 64 else Opaque("an enormous integer")
    if isinstance(value, np.ndarray | np.generic):
        array = np.asarray(value)
        if array.dtype.kind not in _NUMERIC_KINDS:
            return Opaque(f"an array of dtype {array.dtype}")
        if array.nbytes > max_bytes:
            return Opaque(f"a huge array of shape {array.shape}")
        if isinstance(value, np.matrix):
            return array.copy().view(np.matrix)
        return array.copy() if array.ndim else array[()]
    if isinstance(value, tuple | list) and depth and len(value) <= _LONGEST_SEQUENCE:
        parts = [plain(part, max_bytes, depth - 1) for part in value]
        return tuple(parts) if isinstance(value, tuple) else parts
    if isinstance(value, dict) and depth and len(value) <= _LONGEST_SEQUENCE:
        keys = list(map(_plain_key, value))
        if None in keys:
            return Opaque("a dict with a key that is neither a string nor an integer")
        parts = [plain(part, max_bytes, depth - 1) for part in value.values()]
        return dict(zip(keys, parts, strict=True))
    return Opaque(f"an object of type {type(value).__name__}")


def _plain_key(key: object) -> str | int | None:
    if isinstance(key, int | np.integer) and int(key).bit_length() < 64:
        return int(key)
    return "".join(key) if isinstance(key, str) else None


def plain_arguments(
    args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    return tuple(map(plain, args)), {keyword: plain(value) for keyword, value in kwargs.items()}


def encode(value: object) -> bytes:
    """Bytes for plain data."""
    contents: list[bytes] = []

    def outline(item: Any) -> Any:
        if isinstance(item, np.ndarray | np.generic):
            contents.append(item.tobytes())
            kind = "matrix" if isinstance(item, np.matrix) else "array"
            return {kind: [item.dtype.str, item.shape]}
        if isinstance(item, list):
            return [outline(part) for part in item]
        if isinstance(item, tuple):
            return {"tuple": [outline(part) for part in item]}
        if isinstance(item, dict) and not all(isinstance(key, str) for key in item):
            return {"pairs": [[key, outline(part)] for key, part in item.items()]}
        if isinstance(item, dict):
            return {"dict": {key: outline(part) for key, part in item.items()}}
        return {"opaque": item.description} if isinstance(item, Opaque) else item

    header = json.dumps(outline(value), separators=(",", ":")).encode()
    return b"".join([len(header).to_bytes(4, "big"), header, *contents])


def decode(data: bytes) -> Any:
    """The inverse of `encode`. Raises ValueError for anything else."""
    position = 4 + int.from_bytes(data[:4], "big")

    def read_array(dtype_name: str, shape: list[int]) -> Any:
        nonlocal position
        if dtype_name[1] not in _NUMERIC_KINDS or not dtype_name[2:].isdigit():
            raise ValueError("not a numeric dtype")
        if len(shape) > 32 or any(type(length) is not int or length < 0 for length in shape):
            raise ValueError("not a shape")
        array = np.frombuffer(data, np.dtype(dtype_name), math.prod(shape), position)
        position += array.nbytes
        return array.reshape(shape).copy() if shape else array[0]

    def build(item: Any) -> Any:
        if isinstance(item, list):
            return [build(part) for part in item]
        if not isinstance(item, dict):
            if isinstance(item, int) and item.bit_length() >= 64:
                raise ValueError("integer too large")
            return item
        ((kind, content),) = item.items()
        if kind == "array":
            return read_array(*content)
        if kind == "matrix" and len(content[1]) == 2:
            return read_array(*content).view(np.matrix)
        if kind == "dict":
            return {key: build(part) for key, part in content.items()}
        if kind == "pairs" and all(_plain_key(key) is not None for key, _ in content):
            return {_plain_key(key): build(part) for key, part in content}
        if kind == "tuple":
            return tuple(build(part) for part in content)
        if kind == "opaque":
            return Opaque(content[:200].encode(errors="replace").decode())
        raise ValueError("unknown kind of value")

    try:
        return build(json.loads(data[4:position].decode()))
    except (AttributeError, LookupError, OverflowError, TypeError, RecursionError) as error:
        raise ValueError("malformed data") from error
