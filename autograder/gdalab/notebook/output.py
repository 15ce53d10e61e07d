"""Getting results and errors in front of the student."""

from IPython import get_ipython
from IPython.display import display

from gdalab.display import notice_html
from gdalab.display.console import echo


class CheckError(Exception):
    """IPython shows only the message: a traceback through gdalab would help nobody."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


def show(text: str, rich: str, mime_type: str = "text/html") -> None:
    if hasattr(get_ipython(), "kernel"):
        display({"text/plain": text, mime_type: rich}, raw=True)
    else:
        echo(text)


def show_notice(text: str) -> None:
    show(text, notice_html(text))
