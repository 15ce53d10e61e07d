"""What a search is asked, and what it finds. Lines are those of the functions' normal forms."""

from dataclasses import dataclass, field
from typing import Any

from gdalab.cases import Case, Outcome


@dataclass(frozen=True)
class Brief:
    """All that a search knows of an exercise. A `.checks` file holds no less.

    `order` lists the cases' indices, the clearest first, and `helpers` the earlier exercises'
    parameters. `known` has the results of known mistakes on the clearest cases. The `intermediates`
    are for the case `telling`.
    """

    name: str
    cases: list[Case]
    order: list[int]
    helpers: dict[str, list[str]]
    telling: int
    known: dict[int, list[Any]]
    intermediates: list[int]


@dataclass(frozen=True)
class Spot:
    """One fault: its `line`, and the `snippet` of it that is wrong.

    It is mended by putting the `repaired` lines in the place of the `replaced` ones. The slip is
    `repeated` on other lines, and edits of the `rivals` did as well. `alone` holds the outcomes
    when this is the only fault that is left, where they are known.
    """

    line: int
    message: str
    snippet: str = ""
    repaired: str = ""
    repeated: list[int] = field(default_factory=list)
    rivals: list[int] = field(default_factory=list)
    alone: list[Outcome] = field(default_factory=list)
    replaced: str = ""


@dataclass(frozen=True)
class Findings:
    """`spots` are sure. Each of `halves` is a fault only if a known mistake is all that remains.

    Its `alone` then holds the outcomes of what remains. `right` are variables, with their lines,
    that hold a value on the way to the right result. `left` holds the outcomes with all the spots
    mended, if some of them are still wrong.
    """

    spots: list[Spot] = field(default_factory=list)
    halves: list[Spot] = field(default_factory=list)
    right: list[tuple[int, str]] = field(default_factory=list)
    left: list[Outcome] = field(default_factory=list)
