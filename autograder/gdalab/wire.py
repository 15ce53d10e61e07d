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
_AS_IN_JSON = {type(None), bool, int, float, str}
_ARRAYS, _SEQUENCES = (np.ndarray, np.generic), (tuple, list)
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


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
    if isinstance(value, _ARRAYS):
        array = np.asarray(value)
        if array.dtype.kind not in _NUMERIC_KINDS:
            return Opaque(f"an array of dtype {array.dtype}")
        if array.nbytes > max_bytes:
            return Opaque(f"a huge array of shape {array.shape}")
        if isinstance(value, np.matrix):
            return array.copy().view(np.matrix)
        return array.copy() if array.ndim else array[()]
    if isinstance(value, _SEQUENCES) and depth and len(value) <= _LONGEST_SEQUENCE:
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
    header = _to_json(_outline(value, contents)).encode()
    return b"".join([len(header).to_bytes(4, "big"), header, *contents])


def _outline(item: Any, contents: list[bytes]) -> Any:
    """`item` as JSON can hold it. The bytes of its arrays are added to `contents`."""
    if type(item) in _AS_IN_JSON:
        return item
    if isinstance(item, dict):
        parts = {key: _outline(part, contents) for key, part in item.items()}
        has_names = all(isinstance(key, str) for key in item)
        return {"dict": parts} if has_names else {"pairs": list(parts.items())}
    if isinstance(item, _ARRAYS):
        contents.append(item.tobytes())
        return {"matrix" if isinstance(item, np.matrix) else "array": [item.dtype.str, item.shape]}
    if isinstance(item, _SEQUENCES):
        items = [_outline(part, contents) for part in item]
        return {"tuple": items} if isinstance(item, tuple) else items
    return {"opaque": item.description} if isinstance(item, Opaque) else item


def decode(data: bytes) -> Any:
    """The inverse of `encode`. Raises ValueError for anything else."""
    start = 4 + int.from_bytes(data[:4], "big")
    try:
        return _Builder(data, start).build(json.loads(data[4:start].decode()))
    except (AttributeError, LookupError, OverflowError, TypeError, RecursionError) as error:
        raise ValueError("malformed data") from error


@dataclass(slots=True)
class _Builder:
    """Makes values from their outlines. The next array's bytes are at `position` in `data`."""

    data: bytes
    position: int

    def build(self, item: Any) -> Any:
        if type(item) is list:
            return list(map(self.build, item))
        if type(item) is not dict:
            if type(item) is int and item.bit_length() >= 64:
                raise ValueError("integer too large")
            return item
        ((kind, content),) = item.items()
        if kind == "array":
            return self._read_array(*content)
        if kind == "dict":
            return {key: self.build(part) for key, part in content.items()}
        if kind == "tuple":
            return tuple(map(self.build, content))
        if kind == "matrix" and len(content[1]) == 2:
            return self._read_array(*content).view(np.matrix)
        if kind == "pairs" and all(_plain_key(key) is not None for key, _ in content):
            return {_plain_key(key): self.build(part) for key, part in content}
        if kind == "opaque":
            return Opaque(content[:200].encode(errors="replace").decode())
        raise ValueError("unknown kind of value")

    def _read_array(self, dtype_name: str, shape: list[int]) -> Any:
        if dtype_name[1] not in _NUMERIC_KINDS or not dtype_name[2:].isdigit():
            raise ValueError("not a numeric dtype")
        if len(shape) > 32 or any(type(length) is not int or length < 0 for length in shape):
            raise ValueError("not a shape")
        array = np.frombuffer(self.data, np.dtype(dtype_name), math.prod(shape), self.position)
        self.position += array.nbytes
        return array.reshape(shape).copy() if shape else array[0]
