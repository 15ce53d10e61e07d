"""From what a search found to a result's `faults`, in the student's own lines."""

import re
from dataclasses import replace

from gdalab.cases import Location
from gdalab.checking.checker import Judged
from gdalab.checking.searches import Located
from gdalab.diagnosis.diagnose import Diagnosis
from gdalab.display.wording import WHOLE_PIECE, listed
from gdalab.execution.program import Program
from gdalab.locating.drafts import shortened
from gdalab.locating.findings import Spot
from gdalab.locating.functions import OwnFunction, own_functions
from gdalab.results import ExerciseResult, Fault

_NOT_IN_THE_CODE = ("not-attempted", "syntax-error", "earlier-exercise")
_LONGEST_LINE = 300
_LONGEST_QUOTED = 100
_IF_ALONE = "If this were the only fault, the check would say: "
_TIED = "A small change to {} would mend this, so the fault is on one of them."
_FLOAT = re.compile(r"(?<![\w.])(?:(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?|\d+[eE][-+]?\d+)", re.ASCII)
_TOKEN = re.compile(rf"{_FLOAT.pattern}|\w+|\S")


def functions_to_search(judged: Judged, result: ExerciseResult) -> list[OwnFunction]:
    """None for an answer that passes, cannot be called, or had to be stopped."""
    is_runnable = judged.trial and not judged.was_stopped and result.problem not in _NOT_IN_THE_CODE
    return own_functions(judged.program, result.name) if is_runnable and not judged.passed else []


def with_faults(
    result: ExerciseResult, program: Program, functions: list[OwnFunction], located: Located | None
) -> ExerciseResult:
    """Only `faults` and `typeset` change. Every attempted answer that fails has a fault."""
    if (
        result.status in ("passed", "not-attempted", "unchecked")
        or result.problem == "earlier-exercise"
    ):
        return result
    lines, located = _Lines(result.name, program, functions), located or Located()
    spots = [(s, fault, known) for s, known in located.spots if (fault := lines.fault_at(s))]
    remaining = located.remaining if spots else None
    # A name that the outcomes earned goes to a line only where it can belong to no other.
    named = {name for *_, known in spots if known for name in known.names[:1]}
    spare = [
        n for n in result.mistakes if n not in named.union(remaining.names if remaining else ())
    ]
    unclaimed = spare[0] if spare and sum(known is None for *_, known in spots) == 1 else None
    faults = [
        lines.unless_tied(spot, replace(fault, mistake=known.names[0] if known else unclaimed))
        for spot, fault, known in spots
    ]
    explained = [known for *_, known in spots if known and known.explanation not in result.message]
    # Each explanation describes outcomes that the answer has only once its other faults are mended.
    alone = _IF_ALONE if len(spots) + bool(remaining) > 1 else ""
    for position, (*_, known) in enumerate(spots):
        if known in explained:
            faults[position].message += f" {alone}{_explanation(known)}"
    faults.sort(key=lambda fault: (not fault.code, fault.cell or 0, fault.line or 0))
    if remaining:
        faults.append(Fault(mistake=remaining.names[0], message=alone + _explanation(remaining)))
    elif faults and located.unmended:
        groups = listed(located.unmended, "“{}”")
        warning = f" No small change here is enough for {groups}, so check the rest too."
        faults[-1].message += warning
    if not faults:
        message = lines.right_so_far(located.right) or result.message
        names: list[str | None] = [*result.mistakes] or [None]
        faults = [
            Fault(mistake=name, message=result.message if name else message) for name in names
        ]
    passages = [known.explanation for known in (*explained, remaining) if known]
    return replace(result, faults=faults, typeset=[*result.typeset, *filter(None, passages)])


def repairs_in(
    name: str, program: Program, functions: list[OwnFunction], located: Located | None
) -> list[tuple[Fault, str]]:
    """Each fault that an edit mends, with all the code that changes and what that becomes."""
    lines = _Lines(name, program, functions)
    spots = [spot for spot, _ in located.spots if spot.repaired] if located else []
    placed = [(spot, fault) for spot in spots if (fault := lines.fault_at(spot))]
    return [(replace(fault, code=spot.replaced), spot.repaired) for spot, fault in placed]


def _explanation(known: Diagnosis | None) -> str:
    if known is None:
        return ""
    return f"{known.explanation} {known.detail}".strip() or "The function changes an argument."


class _Lines:
    """Translates the lines of the functions' normal forms, which are counted through them all."""

    def __init__(self, name: str, program: Program, functions: list[OwnFunction]) -> None:
        self._name, self._program = name, program
        self._owners = [
            (function, line)
            for function in functions
            for line in range(function.text.count("\n") + 1)
        ]

    def fault_at(self, spot: Spot) -> Fault | None:
        if (location := self._location(spot.line, spot.snippet)) is None:
            return None
        cell, line = location
        source, code = self._program.sources[cell], self._program.line_at(location).strip()
        code = code[:_LONGEST_LINE]
        parts = _as_typed(spot.snippet, code)

        def requoted(quoted: re.Match[str]) -> str:
            return f"`{[*_as_typed(quoted[1], code), quoted[1]][0]}`"

        sentences = [re.sub("`([^`]+)`", requoted, spot.message)]
        if repeated := self._places(spot.repeated):
            sentences.append(f"The same slip is in {repeated}.")
        if rivals := self._places(spot.rivals, "or"):
            sentences.append(f"A change to {rivals} would do as well, so the fault may be there.")
        return Fault(
            cell=None if source.file else cell,
            line=line + source.lines_above,
            code=code,
            message=" ".join(sentences),
            place=self._place(spot.line, spot.snippet),
            part=parts[0] if len(parts) == 1 and parts != [code] else "",
        )

    def unless_tied(self, spot: Spot, fault: Fault) -> Fault:
        """Of lines that tie, none is marked if the mistake's name already says what is wrong."""
        if spot.rivals and fault.mistake:
            tied = [self._quoted(line) for line in sorted([spot.line, *spot.rivals])]
            if all(tied):
                return Fault(mistake=fault.mistake, message=_TIED.format(listed(tied, "{}", "or")))
        return fault

    def _quoted(self, line: int) -> str:
        """In its normal form, which is whole and has no comment."""
        function, own_line = self._owners[line]
        place, statement = self._place(line), function.text.split("\n")[own_line]
        return place and f"{place} (`{shortened(statement.strip(), _LONGEST_QUOTED)}`)"

    def right_so_far(self, variables: list[tuple[int, str]]) -> str:
        found = [f"`{name}` ({place})" for line, name in variables if (place := self._place(line))]
        if not found:
            return ""
        verb = "holds a value" if len(found) == 1 else "hold values"
        return (
            "The search found no small change that makes it pass. On one of the cases,"
            f" {listed(found, '{}')} {verb} that a right answer also computes, so look at the"
            " other lines first."
        )

    def _location(self, line: int, snippet: str = "") -> Location | None:
        function, own_line = self._owners[line]
        return function.location_of(own_line, snippet)

    def _place(self, line: int, snippet: str = "") -> str:
        if (location := self._location(line, snippet)) is None:
            return ""
        owner = self._owners[line][0].name
        place = self._program.place_of(location).removesuffix(" of its cell")
        return place if owner == self._name else f"{place}, in `{owner}`"

    def _places(self, lines: list[int], conjunction: str = "and") -> str:
        places = list(filter(None, map(self._place, lines)))
        return listed(places, "{}", conjunction) if places else ""


def _as_typed(snippet: str, code: str) -> list[str]:
    """The pieces of `code` that are `snippet`, but for spaces and the spelling of numbers."""
    spelling = {repr(float(number)): number for number in _FLOAT.findall(code)}
    tokens = [spelling.get(token, token) for token in _TOKEN.findall(snippet)]
    pattern = r"\s*".join(map(re.escape, tokens))
    return re.findall(WHOLE_PIECE.format(pattern), code) if tokens else []
