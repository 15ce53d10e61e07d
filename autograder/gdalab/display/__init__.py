"""Results as HTML and as plain text. It imports neither IPython nor matplotlib."""

from gdalab.display.cards import exercise_html, notice_html, summary_html
from gdalab.display.text import exercise_text, summary_text

__all__ = ["exercise_html", "exercise_text", "notice_html", "summary_html", "summary_text"]
