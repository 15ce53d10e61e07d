"""Ending a supplied cell with a sentence, not a traceback, when a wrong answer upsets it."""

import sys
import traceback
from typing import Any

from gdalab.notebook.output import show_notice


class CellGuard:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._advice = ""
        self._explained: list[Exception] = []
        shell.events.register("post_run_cell", self._disarm)

    def arm(self, advice: str) -> None:
        """Until the running cell ends, an error is shown in one line, followed by `advice`."""
        if not self._advice:
            self._show_traceback = self._shell.showtraceback
            # This also covers the errors that IPython meets later, in rendering a figure.
            self._shell.showtraceback = self._show_error
        self._advice = advice

    def _show_error(self, *args: Any, **kwargs: Any) -> None:
        error = sys.exception()
        if not isinstance(error, Exception):
            self._show_traceback(*args, **kwargs)
            return
        self._explained.append(error)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        show_notice(f"This cell could not finish ({in_a_line(error)}). {self._advice}")

    def _disarm(self, result: Any) -> None:
        if self._advice:
            self._shell.showtraceback = self._show_traceback
        if result is not None and result.error_in_exec in self._explained:
            result.error_in_exec = None  # so that Run All goes on
        self._advice, self._explained = "", []


def in_a_line(error: Exception) -> str:
    return traceback.format_exception_only(error)[0].partition("\n")[0][:200].rstrip(".")
