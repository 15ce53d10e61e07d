"""Caching by students' texts, which a class repeats, and of which one can be enormous."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")

_LONGEST_TEXT = 10_000
_MOST_TEXTS = 1024


def cached_if_short(function: Callable[[str], T]) -> Callable[[str], T]:
    """Remember the results for the latest texts, but for long ones, so that memory stays flat."""
    cached = lru_cache(_MOST_TEXTS)(function)

    @wraps(function)
    def look_up(text: str) -> T:
        return cached(text) if len(text) <= _LONGEST_TEXT else function(text)

    return look_up
