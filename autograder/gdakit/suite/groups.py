"""Decorators that make a test function a named group of cases."""

import inspect
from collections.abc import Callable
from typing import Any

from gdalab.cases import Group, GroupKind

Decorator = Callable[[Any], Any]


def ordinary(name: str, weight: float = 1) -> Decorator:
    """Everyday data. These are the groups that a release with basic checks keeps."""
    return _group(name, "ordinary", weight)


def edge(name: str, weight: float = 1) -> Decorator:
    """Unusual but numerically tame data, on which a wrong answer gives reproducible numbers."""
    return _group(name, "edge", weight)


def extreme(name: str, weight: float = 1) -> Decorator:
    """Overflow, underflow or cancellation. Failing only these is reported as instability."""
    return _group(name, "extreme", weight)


def group_of(test: Any) -> Group:
    """A test without a decorator is an ordinary group named after the function."""
    name = test.__name__.removeprefix("test_").replace("_", " ")
    return getattr(test, "group", None) or Group(name, "ordinary", 1, paragraph_of(test))


def paragraph_of(function: Any) -> str:
    """The docstring on one line."""
    return " ".join((inspect.getdoc(function) or "").split())


def _group(name: str, kind: GroupKind, weight: float) -> Decorator:
    if not isinstance(name, str) or not weight > 0:
        raise ValueError(f'write @{kind}("a name") or @{kind}("a name", weight=2), with weight > 0')

    def decorate(test: Any) -> Any:
        test.group = Group(name, kind, weight, paragraph_of(test))
        return test

    return decorate
