import json
import lzma
import zlib
from dataclasses import asdict
from pathlib import Path

import pytest

from gdalab import wire
from gdalab.checkfile import FORMAT, parse_checks
from tests.checks import checks_bytes


def rewritten(stored):
    return parse_checks(zlib.compress(wire.encode(stored)), Path("fisher.checks"))


def test_format_1_still_opens():
    stored = asdict(parse_checks(checks_bytes("fisher"), Path("fisher.checks")))
    del stored["data"], stored["made"]
    for exercise in stored["exercises"].values():
        del exercise["parts"]
        exercise["mistakes"] = [m for m in exercise["mistakes"] if not m.pop("is_fitted")]
    shrink = rewritten(stored | {"format": 1}).exercises["shrink"]
    assert shrink.cases and shrink.parts == []
    assert "trace-left-out" in [mistake.name for mistake in shrink.mistakes]


def test_format_3_still_opens():
    heading, _, packed = checks_bytes("fisher").partition(b"\n")
    stored = wire.decode(lzma.decompress(packed))
    mistakes = [m for exercise in stored["exercises"].values() for m in exercise["mistakes"]]
    places = [mistake.pop("places", ()) for mistake in mistakes]
    assert any(places)
    heading = json.dumps(json.loads(heading) | {"format": 3}).encode()
    checks = parse_checks(heading + b"\n" + lzma.compress(wire.encode(stored), preset=0), Path("f"))
    assert {len(mistake.places) for mistake in checks.exercises["shrink"].mistakes} == {0}


def test_a_later_format_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="newer gdalab"):
        parse_checks(b'{"format": %d}\n...' % (FORMAT + 1), Path("fisher.checks"))


@pytest.mark.parametrize("kept", [0, 1, 100, 5000, -1])
def test_a_file_that_is_cut_short_is_called_damaged(kept):
    with pytest.raises(ValueError, match=r"fisher\.checks is damaged"):
        parse_checks(checks_bytes("fisher")[:kept], Path("fisher.checks"))
