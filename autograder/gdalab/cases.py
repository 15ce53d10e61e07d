"""The test cases of an exercise, and the outcome of calling a student's function on one.

A *trace* records how a known mistake behaves on one case. Traces let a check recognise the mistake
from outputs alone, without holding its code. A *carry-over* is a function that an assignment brings
in from an earlier one. It is checked like any exercise, but has 0 points.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

GroupKind = Literal["ordinary", "edge", "extreme"]
Stop = Literal["timeout", "memory", "crashed"]
Location = tuple[int, int]  # cell and line, both counted from 1


@dataclass(frozen=True)
class Tolerance:
    """The error allowed, relative to the largest expected entry.

    With `entrywise` it is relative to max(1, |expected|) at each entry, which suits logarithms.
    """

    relative: float = 1e-10
    entrywise: bool = False


@dataclass(frozen=True)
class Group:
    """Cases that pass or fail together. `advice` is shown to a student who fails them."""

    name: str
    kind: GroupKind
    weight: float
    advice: str = ""


@dataclass(frozen=True)
class Case:
    """One call, which must return `expected` or, if `raises` names one, raise that exception.

    A case with `is_type_only` replaces a test that only the grader can run. It checks the kind of
    value that is returned, and not the value itself.
    """

    group: Group
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    expected: Any = None
    raises: str = ""
    tolerance: Tolerance = Tolerance()
    is_type_only: bool = False


@dataclass(frozen=True, eq=False)
class Trace:
    """How a known mistake behaves on one case.

    `symptom` names what happens. `value` is the mistake's output, kept only where it is
    reproducible.
    """

    symptom: str
    value: Any = None


@dataclass(frozen=True, eq=False)
class Mistake:
    """A named mistake, recognised by its outputs alone. It has one trace for each case.

    `is_fitted` marks a mistake that involves a small constant of unknown size, such as an added
    epsilon. Its traces then say how the output changes with that constant, so that the constant can
    be fitted to the student's outputs. `places` are regular expressions for the line on which the
    mistake is usually typed, the most telling first.
    """

    name: str
    explanation: str
    credit: float
    traces: Sequence[Trace]
    is_fitted: bool = False
    places: Sequence[str] = ()


@dataclass(frozen=True)
class Exercise:
    """One function to write, with the cases, known mistakes and hints that belong to it.

    `withheld` names the groups that only the grader runs. `parts` are the names by which messages
    refer to the items of a tuple or dict. `intermediates` are fingerprints of the values computed
    on the way to one right result; a graded release has none. `variables` are the supplied
    notebook variables that the reference reads, and that an answer may therefore read too.
    """

    name: str
    points: float
    parameters: list[str]
    groups: list[Group]
    cases: list[Case]
    mistakes: list[Mistake] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    picture: str = ""
    withheld: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    intermediates: list[int] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Failure:
    """An exception as plain data.

    `types` names its class and then its base classes. `name` is the missing name of a NameError, or
    the missing module of an ImportError.
    """

    types: tuple[str, ...]
    text: str = ""
    name: str = ""


@dataclass(frozen=True)
class Outcome:
    """The result of one call: a returned value, an exception, or a stop imposed from outside.

    `changed` holds the positions or keywords of the arguments that the call altered, and `stack`
    the student's own lines that were running when it failed or was stopped, outermost first.
    """

    value: Any = None
    failure: Failure | None = None
    stop: Stop | None = None
    changed: tuple[int | str, ...] = ()
    stack: tuple[Location, ...] = ()
    printed: str = ""
