"""Build HTML and SVG. Any text that is not already markup is escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from animat.app.viewer.theme import Colour


class Markup(str):
    """Text that is safe to put in a page as it is."""


Content = str | Iterable["Content"] | None


def joined(content: Content) -> Markup:
    if content is None or isinstance(content, str):
        return content if isinstance(content, Markup) else Markup(escape(content or ""))
    return Markup("".join(map(joined, content)))


def tag(name: str, /, *content: Content, **attributes: str | float) -> Markup:
    """An attribute's underscores become hyphens, and `class_` becomes `class`."""
    pairs = (f' {_attribute(key)}="{escape(str(value))}"' for key, value in attributes.items())
    closing = "" if name == "img" else f"</{name}>"
    return Markup(f"<{name}{''.join(pairs)}>{joined(content)}{closing}")


def _attribute(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")


def table(headings: Sequence[Content], rows: Iterable[Sequence[Content]], kind: str) -> Markup:
    """It scrolls sideways by itself on a narrow screen."""
    head = tag("thead", tag("tr", (tag("th", heading) for heading in headings)))
    body = tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body, class_=kind), class_="scroll")


def note(*content: Content) -> Markup:
    return tag("p", content, class_="note")


def css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def swatch(colour: str, label: str) -> Markup:
    return tag("span", tag("i", style=f"background:{colour}"), label, class_="key")
