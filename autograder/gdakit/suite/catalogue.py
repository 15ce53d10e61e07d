"""Known mistakes: small wrong implementations, each with an explanation."""

import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from types import ModuleType
from typing import Any

from gdakit.suite.groups import paragraph_of
from gdalab.cases import Case
from gdalab.diagnosis.credits import Credit
from gdalab.execution.calling import Function, run_case


@dataclass(frozen=True, eq=False)
class KnownMistake:
    """Each implementation takes the reference, then the exercise's own arguments.

    It returns a wrong result, or yields one for each variant. A variant that may raise is yielded
    as a function, so that it does not stop the later ones. `fit` names the keyword argument
    that stands for any small constant, and `places` are as in `Mistake`.
    """

    name: str
    explanation: str
    credit: float
    implementations: list[Function]
    fit: str = ""
    places: tuple[str, ...] = ()

    def variant(self, implementation: Function) -> Function:
        """Add another way of making the same mistake, with other outputs."""
        self.implementations.append(implementation)
        return implementation

    def vary(self, **settings: Iterable[Any]) -> None:
        """Add a variant for each other value of one of the function's own keyword arguments."""
        for keyword, values in settings.items():
            for value in values:
                self.variant(partial(self.implementations[0], **{keyword: value}))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = self.implementations[0](*args, **kwargs)
        return _nth(0, lambda: result) if inspect.isgenerator(result) else result

    def functions(self, reference: Any, cases: list[Case]) -> Iterator[Function]:
        """Each variant as a function of the exercise's own arguments."""
        for implementation in self.implementations:
            function = partial(implementation, reference)
            if inspect.isgeneratorfunction(function):
                yield from (partial(_nth, n, function) for n in range(_count(function, cases)))
            else:
                yield function


def _nth(position: int, generator: Function, /, *args: Any, **kwargs: Any) -> Any:
    result = next(islice(generator(*args, **kwargs), position, None))
    return result() if callable(result) else result


def _count(generator: Function, cases: list[Case]) -> int:
    """How many variants it yields, on the first case on which none of them raises."""
    counts = (run_case(lambda *a, **k: len(list(generator(*a, **k))), case) for case in cases)
    return next((outcome.value for outcome in counts if not outcome.failure), 1)


def mistake(
    implementation: Function | None = None,
    *,
    credit: float = 0.0,
    fit: str = "",
    at: str | Sequence[str] = (),
) -> Any:
    """The function's name and docstring become the mistake's. `credit` is a near miss's share.

    `at` is a regular expression for the line on which it is usually typed, or several in order.
    """
    places = tuple(map(_place, at if isinstance(at, tuple | list) else [at]))
    if not 0 <= credit < 1:
        raise ValueError("a mistake's credit must be at least 0 and less than 1")
    if implementation is None:
        return partial(mistake, credit=credit, fit=fit, at=places)
    if fit and fit not in inspect.signature(implementation).parameters:
        raise ValueError(f"{implementation.__name__} has no argument `{fit}` to fit")
    name = implementation.__name__.strip("_").replace("_", "-").lower()
    share = credit or (Credit.SMALL_CONSTANT if fit else 0.0)
    return KnownMistake(name, paragraph_of(implementation), share, [implementation], fit, places)


def _place(at: object) -> str:
    if not isinstance(at, str) or not at:
        raise ValueError(f"`at` takes regular expressions as strings, and {at!r} is not one")
    try:
        re.compile(at)
    except re.error as error:
        raise ValueError(f"`at={at!r}` is not a regular expression: {error}") from None
    return at


def mistakes_in(module: ModuleType) -> list[KnownMistake]:
    found = (value for value in vars(module).values() if isinstance(value, KnownMistake))
    return list(dict.fromkeys(found))
