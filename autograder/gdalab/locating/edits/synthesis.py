"""Edits that give an expression the value that it needs, by a short formula of what is at hand."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from gdalab.locating.edits.omissions import MISSING
from gdalab.locating.edits.sites import NUMPY, Rewrite, Rewrites, Site, kind_of
from gdalab.locating.running import Span, span_of

_OPERATIONS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_OF_ANY = ["_.log({})", "_.sqrt({})", "_.exp({})", "_.sign({})", "_.abs({})", "{} ** 2", "1 - {}"]
_OF_ARRAYS = ["{}.sum()", "{}.mean()", "{}.max()", "{}[0]", "{}[1]", "{}[-1]"]
_OF_MATRICES = ["{}.T", "_.trace({})", "_.diag({})", "{}.mean(axis=0)", "{}.sum(axis=1)"]
_MOST_ATOMS = 16
_LARGEST_ATOM = 2000
_MOST_FORMULAS = 3
_COST = 2.7
_COST_OF_A_STEP = 0.2


class Synthesis:
    """A kind of edit, for the expressions whose `needed` values are known."""

    def __init__(self, needed: dict[Span, Any]) -> None:
        self._needed = needed
        self._formulas: dict[int, _Formulas] = {}

    def __call__(self, site: Site) -> Rewrites:
        span = span_of(site.node)
        if span not in self._needed:
            return
        if span[0] not in self._formulas:
            self._formulas[span[0]] = _Formulas(site)
        needed, value = self._needed[span], site.value()
        changes = {
            "": needed,
            "+": needed - value,
            "-": value - needed,
            "*": needed / value,
            "/": value / needed,
        }
        found = sorted(
            (steps + bool(symbol), symbol, formula)
            for symbol, change in changes.items()
            for steps, formula in self._formulas[span[0]].giving(change)
            if steps < 2 or symbol not in ("*", "/")  # a long factor can undo any earlier line
        )
        for steps, symbol, formula in found[:_MOST_FORMULAS]:
            code = f"{site.code()} {symbol} ({formula})" if symbol else formula
            message = MISSING.get(symbol, "{0} is not the quantity that is needed here.")
            cost = _COST + _COST_OF_A_STEP * (steps - site.is_whole / 2)
            # A formula that takes the place of a value would hide any fault in working it out.
            yield Rewrite(code, cost + 0.3 * (not symbol) * (1 + site.is_whole), message)


class _Formulas:
    """Every term of one line's variables, and every two such terms joined by an operator.

    Each is known by its first and last entries, which broadcasting keeps in place. So tens of
    thousands take a few array operations, and only those that match are ever run.
    """

    def __init__(self, site: Site) -> None:
        terms: dict[tuple[float, float], tuple[int, str]] = {}
        for steps, code, value in _terms(site):
            if np.size(value) and np.isfinite(ends := _ends(value)).all():
                terms.setdefault(ends, (steps, code))
        self._terms, self._ends = list(terms.values()), np.array(list(terms)).T
        left, right = self._ends[:, :, None], self._ends[:, None, :]
        self._joined = {symbol: join(left, right) for symbol, join in _OPERATIONS.items()}

    def giving(self, value: Any) -> Iterator[tuple[int, str]]:
        """The formulas, each with its number of steps."""
        first, last = _ends(value)
        margin = 1e-7 * max(abs(first), abs(last))
        if not 1e-15 < margin < np.inf:
            return
        for symbol, ends in {"": self._ends, **self._joined}.items():
            for place in np.argwhere(abs(ends[0] - first) < margin)[:50]:
                if abs(ends[1][*place] - last) < margin:
                    steps, codes = zip(*(self._terms[index] for index in place), strict=True)
                    yield sum(steps) + bool(symbol), f" {symbol} ".join(f"({c})" for c in codes)


def _terms(site: Site) -> Iterator[tuple[int, str, Any]]:
    """Each with its number of steps and its value, the shortest first."""
    atoms = {
        name: value
        for name, value in site.scope.items()
        if kind_of(value) in ("f", "i") and np.size(value) <= _LARGEST_ATOM
    }
    names = list(atoms)[:_MOST_ATOMS]
    yield from ((0, name, atoms[name]) for name in names)
    codes = [(0, code) for code in ("1", "2", *site.sizes())]
    for name in names:
        forms = [_OF_ANY, _OF_ARRAYS, _OF_MATRICES][: 1 + np.ndim(atoms[name])]
        codes += [
            (1, form.replace("_.", f"{NUMPY}.").format(name)) for row in forms for form in row
        ]
    arrays = [name for name in names if np.ndim(atoms[name])]
    codes += [(1, f"{left} @ {right}") for left, right in product(arrays, repeat=2)]
    for steps, code in codes:
        try:
            yield steps, code, eval(code, {NUMPY: np}, site.scope)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            continue


def _ends(value: Any) -> tuple[float, float]:
    entries = np.asarray(value).flat
    return float(entries[0]), float(entries[-1])
