"""A guest's messages as values whose every field has the type and size that it should."""

from collections.abc import Collection
from typing import Any

import numpy as np

from gdalab import wire
from gdalab.cases import Failure, Location, Outcome
from gdalab.execution.calling import KNOWN_EXCEPTIONS, MAX_STACK, MAX_TEXT
from gdalab.execution.program import Answer
from gdalab.guests.connection import Stopped
from gdalab.locating.findings import Findings, Spot

_MOST_ITEMS = 50
_LONGEST_NAME = 80
_MOST_SPOTS = 6
_LONGEST_SENTENCE = 400


def outcome_in(message: dict[str, Any]) -> Outcome:
    if message.keys() - Outcome.__dataclass_fields__.keys() or "value" not in message:
        raise Stopped("crashed")
    if "stop" in message and _text(message["stop"]) != "memory":
        raise Stopped("crashed")
    value, changed = message["value"], _items(message.get("changed", ()))
    return Outcome(
        value if isinstance(value, np.ndarray) else wire.plain(value),
        _failure(message["failure"]) if "failure" in message else None,
        message.get("stop"),
        tuple(key if isinstance(key, int) else _text(key, _LONGEST_NAME) for key in changed),
        tuple(_locations(message.get("stack", ()))[-MAX_STACK:]),
        _text(message.get("printed", "")),
    )


def answer_in(fields: object, exercises: Collection[str]) -> Answer:
    match fields:
        case {
            "state": str("written" | "stub" | "missing") as state,
            "broken": dict(broken),
            **rest,
        }:
            return Answer(
                state,
                _locations(rest.get("functions")),
                [name for name in _names(rest.get("uses")) if name in exercises],
                _names(rest.get("variables")),
                _names(rest.get("unused")),
                {_text(n, _LONGEST_NAME): _text(broken[n]) for n in list(broken)[:_MOST_ITEMS]},
                rest.get("has_state") is True,
            )
    raise Stopped("crashed")


def findings_in(message: dict[str, Any], lines: int, cases: int) -> Findings:
    """Of a search through so many lines, on so many cases."""

    def line_in(value: object) -> int:
        if type(value) is not int or not 0 <= value < lines:
            raise Stopped("crashed")
        return value

    def outcomes_in(value: object) -> list[Outcome]:
        match value:
            case list() if len(value) in (0, cases) and all(type(v) is dict for v in value):
                return list(map(outcome_in, value))
        raise Stopped("crashed")

    def spot_in(fields: object) -> Spot:
        if not isinstance(fields, dict):
            raise Stopped("crashed")
        return Spot(
            line_in(fields.get("line")),
            " ".join(_text(fields.get("message"), _LONGEST_SENTENCE).split()),
            _text(fields.get("snippet"), _LONGEST_SENTENCE),
            _text(fields.get("repaired")),
            list(map(line_in, _items(fields.get("repeated"))[:_MOST_SPOTS])),
            list(map(line_in, _items(fields.get("rivals"))[:_MOST_SPOTS])),
            outcomes_in(fields.get("alone")),
            _text(fields.get("replaced", "")),
        )

    def variable_in(pair: object) -> tuple[int, str]:
        match pair:
            case (line, str(name)) if name.isidentifier():
                return line_in(line), name[:_LONGEST_NAME]
        raise Stopped("crashed")

    spots, halves, right = (
        _items(message.get(k))[:_MOST_SPOTS] for k in ("spots", "halves", "right")
    )
    return Findings(
        list(map(spot_in, spots)),
        list(map(spot_in, halves)),
        list(map(variable_in, right)),
        outcomes_in(message.get("left")),
    )


def _failure(fields: object) -> Failure:
    match fields:
        case {"types": types, "text": text, "name": name}:
            known = tuple(kind for kind in _names(types) if kind in KNOWN_EXCEPTIONS)
            return Failure(known or ("Exception",), _text(text), _text(name, _LONGEST_NAME))
    raise Stopped("crashed")


def _items(value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise Stopped("crashed")
    return list(value[:_MOST_ITEMS])


def _names(value: object) -> list[str]:
    return [_text(name, _LONGEST_NAME) for name in _items(value)]


def _locations(value: object) -> list[Location]:
    pairs = [tuple(_items(pair)) for pair in _items(value)]
    if any(list(map(type, pair)) != [int, int] for pair in pairs):
        raise Stopped("crashed")
    return pairs


def _text(value: object, longest: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise Stopped("crashed")
    return value[:longest].encode(errors="replace").decode()
