"""What a host and its guest say to each other: four bytes of length, then the message.

The host's messages are pickled. A guest's are plain data, because the host cannot trust it.
"""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from gdalab import limits, wire
from gdalab.cases import Exercise
from gdalab.judging.compare import leaves
from gdalab.locating.odds import Odds

HEADER_BYTES = 4
FINISHED = -1  # announced in place of a step's index, once all the steps have run

Call = tuple[tuple[Any, ...], dict[str, Any]]


@dataclass(frozen=True)
class Run:
    """Run these `steps` of the pickled `program`, in a new namespace or in a copy of a kernel's."""

    program: bytes
    steps: Sequence[int]
    stopped: frozenset[int] = frozenset()
    repairs: bool = False
    kernel: bytes = b""


@dataclass(frozen=True)
class Assist:
    """Has the reference answer for other exercises while the exercise `judged` is called.

    The guest sends each such call to the host, under the reference's parameter names.
    """

    judged: str
    parameters: dict[str, list[str]]


@dataclass(frozen=True)
class Calls:
    name: str
    calls: Sequence[Call]
    max_bytes: int


@dataclass(frozen=True)
class Locate:
    """Search the functions with these `names` and normal forms, by the pickled `brief`."""

    brief: bytes
    names: list[str]
    texts: list[str]
    odds: Odds


@dataclass(frozen=True)
class Request:
    """Calls of one function, encoded once however many students they are sent to."""

    data: bytes
    count: int
    max_bytes: int

    @classmethod
    def of(cls, name: str, calls: Sequence[Call], max_bytes: int) -> "Request":
        return cls(to_guest(Calls(name, calls, max_bytes)), len(calls), max_bytes)

    @classmethod
    def of_one(cls, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> "Request":
        return cls.of(name, [wire.plain_arguments(args, kwargs)], limits.REFERENCE_CALL_BYTES)

    @classmethod
    def of_cases(cls, exercise: Exercise) -> "Request":
        results = (leaves(case.expected) for case in exercise.cases)
        sizes = (sum(np.asarray(leaf).nbytes for leaf in parts) for parts in results)
        calls = [(case.args, case.kwargs) for case in exercise.cases]
        return cls.of(exercise.name, calls, limits.REPLY_BYTES + 2 * max(sizes, default=0))


def to_guest(message: object) -> bytes:
    return _framed(pickle.dumps(message))


def to_host(message: dict[str, Any]) -> bytes:
    return _framed(wire.encode(message))


def from_host(stream: BinaryIO) -> Any:
    """The next message, or None once the host has gone."""
    length = length_in(stream.read(HEADER_BYTES))
    return pickle.loads(stream.read(length)) if length else None


def length_in(header: bytes | bytearray) -> int:
    return int.from_bytes(header[:HEADER_BYTES], "big")


def _framed(data: bytes) -> bytes:
    return len(data).to_bytes(HEADER_BYTES, "big") + data
