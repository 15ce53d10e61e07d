"""`<assignment>.checks`: the public cases and their stored outputs, as data without code."""

import json
import lzma
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from gdalab import wire
from gdalab.cases import Case, Exercise, Group, Mistake, Tolerance, Trace
from gdalab.execution.program import Layout

# Format 4 is a line of JSON, which a notebook's first cell reads too, and then the rest in xz.
# Format 3 lacks `Mistake.places`.
# Format 2 is also all in zlib, and lacks `made` and `data`.
# Format 1 also stores each trace as a dict, and lacks `Mistake.is_fitted` and `Exercise.parts`.
FORMAT = 4
SUFFIX = ".checks"

_HEADING = ("fingerprint", "data", "made")
# Most of a file is 8-byte floats, so xz is told to model each of the 2**3 places apart.
# The rest has long repeats, and `nice_len` has it look for the longest that it can store.
_XZ = [{"id": lzma.FILTER_LZMA2, "dict_size": 2**20, "lc": 1, "lp": 3, "pb": 3, "nice_len": 273}]


@dataclass(frozen=True)
class Checks:
    """The contents of a `.checks` file.

    `fingerprint` is a digest of the master and the suite, and `data` a digest of their data files.
    `made` is the time in UTC, as ISO 8601 text, so later checks compare as greater.
    """

    assignment: str
    layout: Layout
    exercises: dict[str, Exercise]
    fingerprint: str = ""
    data: str = ""
    made: str = ""


def dump_checks(checks: Checks) -> bytes:
    stored = _stored(checks)
    heading = {"format": FORMAT} | {key: stored.pop(key) for key in _HEADING}
    return json.dumps(heading).encode() + b"\n" + lzma.compress(wire.encode(stored), filters=_XZ)


def heading_of(content: bytes) -> dict[str, Any]:
    """The first line of a file: its format, `fingerprint`, `data` and `made`.

    The dict is empty for formats 1 and 2, which have no such line.
    """
    return json.loads(content.partition(b"\n")[0]) if content.startswith(b"{") else {}


def _stored(value: Any) -> Any:
    if isinstance(value, Trace):
        return _packed(value.symptom, value.value)
    if isinstance(value, bytes):
        return np.frombuffer(value, np.uint8)
    if isinstance(value, Checks | Layout | Exercise | Case | Group | Tolerance | Mistake):
        return {name: _stored(getattr(value, name)) for name in value.__dataclass_fields__}
    if isinstance(value, dict):
        return {key: _stored(part) for key, part in value.items()}
    return list(map(_stored, value)) if isinstance(value, list) else value


def _packed(symptom: str, value: Any) -> str | list[Any]:
    """A trace in its shortest form, since traces are most of the file and few have a value."""
    return symptom if value is None else [symptom, value]


def _trace(stored: Any) -> Trace:
    if isinstance(stored, dict):
        return Trace(**stored)
    return Trace(stored) if isinstance(stored, str) else Trace(*stored)


def load_checks(path: Path) -> Checks:
    return parse_checks(path.read_bytes(), path)


def parse_checks(content: bytes, path: Path) -> Checks:
    """Decode a file's bytes. Raises ValueError, worded for the student, if they are unusable."""
    try:
        stored = heading_of(content)
        if not stored:
            stored = wire.decode(zlib.decompress(content))
        elif stored["format"] <= FORMAT:
            stored |= wire.decode(lzma.decompress(content.partition(b"\n")[2]))
    except (lzma.LZMAError, zlib.error, KeyError, ValueError) as error:
        raise ValueError(f"{path} is damaged. Fetch a fresh copy of that file.") from error
    if stored["format"] > FORMAT:
        raise ValueError(
            f"{path} needs the newer gdalab folder, or notebook, that was handed out with it."
        )
    exercises = {name: _exercise(fields) for name, fields in stored["exercises"].items()}
    labels = {key: stored.get(key, "") for key in _HEADING}
    return Checks(stored["assignment"], _layout(stored["layout"]), exercises, **labels)


def _layout(fields: dict[str, Any]) -> Layout:
    files = {name: content.tobytes() for name, content in fields.get("files", {}).items()}
    return replace(Layout(**fields), files=files)


def _exercise(fields: dict[str, Any]) -> Exercise:
    cases = [
        Case(
            **case | {"group": Group(**case["group"]), "tolerance": Tolerance(**case["tolerance"])}
        )
        for case in fields["cases"]
    ]
    mistakes = [
        Mistake(**mistake | {"traces": list(map(_trace, mistake["traces"]))})
        for mistake in fields["mistakes"]
    ]
    groups = [Group(**group) for group in fields["groups"]]
    return replace(Exercise(**fields), groups=groups, cases=cases, mistakes=mistakes)
