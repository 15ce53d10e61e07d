"""Diagnosing each set of wrong outputs once, however many students' answers give it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gdakit.suite.collected import Suite
from gdakit.support.files import digest_of
from gdalab import wire
from gdalab.cases import Outcome
from gdalab.diagnosis.diagnose import Diagnosis, diagnose

_MOST_REMEMBERED = 5000


@dataclass
class DiagnosisMemory:
    """A diagnosis reads outputs alone, so outputs that are equal to the last bit share one."""

    suite: Suite
    _found: dict[str, Diagnosis | None] = field(default_factory=dict)

    def diagnose(self, name: str, outcomes: Sequence[Outcome]) -> Diagnosis | None:
        key = digest_of(name, *map(_output_of, outcomes))
        if key not in self._found:
            if len(self._found) == _MOST_REMEMBERED:
                self._found.clear()
            self._found[key] = diagnose(self.suite.with_mistakes(name), outcomes)
        return self._found[key]


def _output_of(outcome: Outcome) -> bytes:
    """All but what was printed and which lines were running, which differ between students."""
    failure = outcome.failure and vars(outcome.failure)
    return wire.encode([outcome.value, failure, outcome.stop, outcome.changed])
