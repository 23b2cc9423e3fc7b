"""Build HTML and SVG. Jinja's `Markup` escapes any text that is not markup already."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup as Markup

from animat.app.viewer.theme import Colour

Content = str | Iterable["Content"] | None


def joined(content: Content) -> Markup:
    return Markup("").join(
        [content or ""] if content is None or isinstance(content, str) else map(joined, content)
    )


def tag(name: str, /, *content: Content, **attributes: str | float) -> Markup:
    """An attribute's underscores become hyphens, and `class_` becomes `class`."""
    pairs = (Markup(' {}="{}"').format(k.rstrip("_").replace("_", "-"), v) for k, v in attributes.items())
    closing = "" if name == "img" else f"</{name}>"
    return Markup(f"<{name}{''.join(pairs)}>{joined(content)}{closing}")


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
