"""`feedback/<student>.html`: one page that needs no network and runs no script."""

from collections.abc import Sequence
from functools import cache

from jinja2 import ChoiceLoader, PackageLoader, Template

from gdakit.outputs.adjustments import Adjustment
from gdakit.outputs.grades import final_score
from gdakit.outputs.records import Record
from gdalab.display.cards import templates


def render_feedback(record: Record, adjustments: Sequence[Adjustment] = ()) -> str:
    # A new score replaces the autograded one, so it is listed before the rows that add to it.
    rows = sorted(adjustments, key=lambda row: not row.is_new_score)
    return _page().render(record=record, adjustments=rows, score=final_score(record.score, rows))


@cache
def _page() -> Template:
    shared = templates()
    assert shared.loader is not None
    loader = ChoiceLoader([PackageLoader(__package__), shared.loader])
    return shared.overlay(loader=loader).get_template("feedback.html")
