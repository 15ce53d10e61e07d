"""A notebook's Markdown, mathematics and pictures as HTML that runs nothing and fetches nothing.

The mathematics is MathML, which browsers typeset without a script. The last step is always the
sanitiser, nh3.
"""

import html
import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any
from urllib.parse import unquote

from markupsafe import Markup

from gdakit.grading.record import Passage
from gdakit.support.caching import cached_if_short

# As in Jupyter, mathematics is lifted out before Markdown can take its _ and * for emphasis.
_CODE_OR_MATHEMATICS = re.compile(
    r"(?P<code>^ {0,3}```(?s:.*?)(?:^ {0,3}```|\Z)|``[^`\n]+``|`[^`\n]+`|\\\$)"
    r"|\$\$(?P<display>(?:[^$\\]|\\[\s\S]){1,4000}+)\$\$"
    r"|\\\\?\[(?P<bracketed>(?s:.){1,4000}?)\\\\?\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}(?s:.){0,4000}?\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:[^$\\\n]|\\.|\n(?!\s*\n)){1,2000}+)\$"
    r"|\\\\?\((?P<parenthesised>.{1,2000}?)\\\\?\)",
    re.MULTILINE,
)
_PLACEHOLDER = re.compile("\ue000(\\d{1,6})\ue001")
# The converter recurses on each of these, and a thousand deep overflows a thread's stack.
_MOST_GROUPS_AND_COMMANDS = 400
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|avif|bmp);base64,[A-Za-z0-9+/=]+")
_IMG = re.compile(r'<img(?: src="([^"]*)")?>')
_LINK = re.compile(r'<a href="([^"]*)">((?s:.)*?)</a>')
_HTML_TAGS = (
    "b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li mark ol p"
    " pre s span strong sub summary sup table tbody td tfoot th thead tr u ul"
)
_MATHML_TAGS = (
    "math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow"
    " mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATHML_ATTRIBUTES = (
    "accent accentunder columnspan display displaystyle form largeop linethickness lspace"
    " mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy symmetric"
    " width"
)


def render_passages(passages: Iterable[Passage]) -> Markup:
    return Markup().join(
        render_markdown(p.text, p.pictures) if p.pictures else render_text(p.text) for p in passages
    )


@cached_if_short
def render_text(text: str) -> Markup:
    """Render Markdown without pictures. It is cached, as many pages share the same texts."""
    return render_markdown(text, {})


def render_markdown(text: str, pictures: Mapping[str, str]) -> Markup:
    """Render Markdown as sanitised HTML.

    `pictures` are the pasted ones, as data URLs by name. A picture that cannot be shown is replaced
    by a notice.
    """
    import nh3

    page, unused = _with_mathematics(text), dict(pictures)
    urls: dict[str, str] = {}

    def picture(source: str) -> str:
        name = unquote(source.removeprefix("attachment:"))
        if not source.startswith("attachment:") or name not in pictures:
            return _notice(f"A linked picture, which is not in the notebook: {source[:200]}")
        unused.pop(name, None)
        if not _PICTURE.fullmatch(pictures[name]) or name in urls:
            why = "is too large" if not pictures[name] else "cannot be shown here"
            return _notice(f"The picture {name} {'is above' if name in urls else why}.")
        urls[name] = pictures[name]
        return f'<img alt="A pasted picture" src="{len(urls) - 1}">'

    if "<" in text or "]" in text:
        # The first pass gives every link and picture one spelling, however it was typed.
        page = nh3.clean(
            page,
            tags={"a", *_allowed_tags()},
            attributes=_allowed_attributes() | {"a": {"href"}, "img": {"src"}},
            url_schemes={"attachment", "data", "file", "http", "https"},
            link_rel=None,
        )
        page = _LINK.sub(lambda link: link[2] + f" ({link[1]})" * (link[1] != link[2]), page)
        page = _IMG.sub(lambda image: picture(html.unescape(image[1] or "")), page)
    page += "".join(f"<p>{picture(f'attachment:{name}')}</p>" for name in list(unused))
    sources = {str(index): url for index, url in enumerate(urls.values())}
    return Markup(
        nh3.clean(
            page,
            tags=_allowed_tags(),
            attributes=_allowed_attributes() | {"img": {"src", "alt"}},
            attribute_filter=lambda _, name, value: sources.get(value) if name == "src" else value,
            filter_style_properties={
                "text-align",
                "justify-items",
                "padding-left",
                "padding-right",
            },
        )
    )


def _with_mathematics(text: str) -> str:
    formulas: list[tuple[str, str, bool]] = []

    def lift(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        inline = match["inline"] or match["parenthesised"]
        tex = inline or match["display"] or match["bracketed"] or match["environment"]
        formulas.append((match[0], tex, not inline))
        return f"\ue000{len(formulas) - 1}\ue001"

    text = _CODE_OR_MATHEMATICS.sub(lift, text.replace("\ue000", ""))
    page = _markdown().render(text)
    # Indented code is recognised only by rendering, so formulas lifted out of it are put back as
    # they were typed.
    parts = re.split(r"(<pre><code>[^<]*</code></pre>)", page)
    return "".join(_restored(part, formulas, index % 2 == 1) for index, part in enumerate(parts))


def _restored(page: str, formulas: list[tuple[str, str, bool]], is_code: bool) -> str:
    def restore(match: re.Match[str]) -> str:
        if int(match[1]) >= len(formulas):
            return ""
        typed, tex, is_display = formulas[int(match[1])]
        return html.escape(typed) if is_code else _typeset(typed, tex, is_display)

    return _PLACEHOLDER.sub(restore, page)


def _typeset(typed: str, tex: str, is_display: bool) -> str:
    """`tex` as MathML. If it cannot be converted, the formula is shown as it was `typed`."""
    from math_core import LatexError

    if tex.count("{") + tex.count("\\") <= _MOST_GROUPS_AND_COMMANDS:
        try:
            return _converter().convert_with_local_state(tex, displaystyle=is_display)
        except LatexError:
            pass
    return f"<code>{html.escape(typed)}</code>"


def _notice(text: str) -> str:
    return f"<mark>{html.escape(text)}</mark>"


@cache
def _markdown() -> Any:
    from markdown_it import MarkdownIt

    # The sanitiser would drop these, and the marker should see all that was written. Without an
    # equals sign, the `<a or x>` in "x<a or x>b" is no tag.
    names = "|".join(["a", "center", "font", *_allowed_tags()])
    unknown_tag = re.compile(rf"<(?!!--|/?(?:{names})(?:\s*/?>|\s+[\w-]+\s*=))", re.IGNORECASE)

    def as_text(renderer: Any, tokens: Any, index: int, *rest: Any) -> str:
        return unknown_tag.sub("&lt;", tokens[index].content)

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    for rule in ("html_block", "html_inline"):
        markdown.add_render_rule(rule, as_text)
    return markdown


@cache
def _converter() -> Any:
    from math_core import LatexToMathML

    # Without expansions, a student's own macro cannot get round the limit on nesting.
    return LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, max_expansions=0)


def _allowed_tags() -> set[str]:
    return {*_HTML_TAGS.split(), *_MATHML_TAGS.split()}


@cache
def _allowed_attributes() -> dict[str, set[str]]:
    attributes = {tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML_TAGS.split()}
    return attributes | {"mtd": {"style", "columnspan"}, "ol": {"start"}}
