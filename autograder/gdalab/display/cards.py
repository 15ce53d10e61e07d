"""Results as HTML that reads on a light or a dark ground. All text is escaped."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from gdalab.display import pictures, wording
from gdalab.results import ExerciseResult

_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def exercise_html(
    result: ExerciseResult, warnings: Sequence[str] = (), withheld: Sequence[str] = ()
) -> str:
    """A card with its own style sheet. `withheld` names the groups that only the grader runs."""
    return _styled(_macros().card(result, warnings, withheld))


def summary_html(results: Sequence[ExerciseResult], notes: Sequence[str] = ()) -> str:
    return _styled(_macros().summary(results, notes))


def notice_html(text: str) -> str:
    return _styled(_macros().notice(text))


@cache
def templates() -> Environment:
    """Holds `cards.html` and `cards.css`. A page that reuses them makes an overlay of it."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"prose": _prose, "number": wording.number}
    environment.globals |= {"wording": wording, "outlines": pictures.outlines}
    return environment


def _macros() -> Any:
    return templates().get_template("cards.html").module


def _styled(html: Markup) -> str:
    return f"<style>{templates().get_template('cards.css').render()}</style>\n{html}"


def _prose(text: str) -> Markup:
    return Markup(_CODE_SPAN.sub(r"<code>\1</code>", str(escape(text))))
