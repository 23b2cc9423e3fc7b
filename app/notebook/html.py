"""Small pieces of HTML that need no style sheet, so that any notebook or viewer of one shows them."""

import base64
import io
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from PIL import Image

from animat.app.report.markup import Content, Markup, joined, tag
from animat.scenarios.runs.result import figure

MAX_ROWS = 12
MAX_ITEMS = 6  # of a list in a cell
MAX_LETTERS = 400

_CELL = "text-align:left;padding:2px 10px"
_PATTERN = set("01#~/:,_ ")


class Captioned(NamedTuple):
    """A pattern over its words, in one cell. Side by side, a long pattern would leave the words no room."""

    pattern: str
    words: str


def title(name: str, remark: str = "") -> Markup:
    return tag("p", tag("b", name), f" {remark}", style="margin:8px 0 2px")


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]], count: int) -> Content:
    """The first few of `count` rows."""
    head = tag("tr", (tag("th", heading, style=_CELL) for heading in headings))
    body = (tag("tr", map(_cell, row)) for row in islice(rows, MAX_ROWS))
    rest = tag("small", f"and {count - MAX_ROWS:,} more") if count > MAX_ROWS else None
    return tag("table", tag("thead", head), tag("tbody", body), style="margin:0"), rest


def _cell(value: Any) -> Markup:
    if isinstance(value, Captioned):
        pattern = tag("div", _cut(value.pattern), style="font-family:monospace")
        return tag("td", pattern, tag("div", _cut(value.words)), style=_CELL)
    text = _cut(_words(value))
    aligned = isinstance(value, str) and set(text) <= _PATTERN  # so that bits line up from row to row
    return tag("td", text, style=_CELL + ";font-family:monospace;white-space:pre" * aligned)


def _cut(text: str) -> str:
    return text if len(text) <= MAX_LETTERS else f"{text[:MAX_LETTERS]}…"


def _words(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return str(value)
        case Real():
            return figure(float(value))
        case tuple() | list():
            more = f" and {len(value) - MAX_ITEMS:,} more" * (len(value) > MAX_ITEMS)
            return ", ".join(map(_words, value[:MAX_ITEMS])) + more
    return str(value)


def image(data: bytes, kind: str, description: str) -> Markup:
    source = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return tag("img", src=source, alt=description, style="max-width:100%;background:white")


def picture(pixels: Any, description: str) -> Markup:
    Image.fromarray(pixels).save(png := io.BytesIO(), "PNG")
    return image(png.getvalue(), "png", description)


def drawing(svg: str, description: str) -> Markup:
    """As an image, because notebooks strip inline SVG from output that they do not trust."""
    standalone = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return image(str(svg).replace("<svg", standalone, 1).encode(), "svg+xml", description)


def side_by_side(*blocks: Content) -> Markup:
    style = "display:flex;flex-wrap:wrap;gap:4px 20px;align-items:flex-start"
    return tag("div", (tag("div", block) for block in map(joined, blocks) if block), style=style)
