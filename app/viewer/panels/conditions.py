"""A rule's conditions: in words, or as 0, 1 and # lined up under the messages that they are matched with."""

from collections.abc import Iterable, Sequence

from animat.app.viewer.drawing.bits import BIT_ROW, cell_width, draw_bits
from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas
from animat.app.viewer.learners.flow import Message
from animat.app.viewer.learners.wording import Pattern, Wording
from animat.app.viewer.theme import CODE, HARM, TAGS
from animat.cfs.layout import Layout

GAP = 1.4  # cells before each port's column, with room for the sign of a negated condition


class InWords:
    """Conditions in a column of some width. They wrap, and are cut short only if their box is too low."""

    header_height = 0.0

    def __init__(self, canvas: Canvas, width: float) -> None:
        self.canvas, self.width = canvas, width

    def draw_header(self, x: float, y: float) -> None:
        pass

    def height(self, words: Wording) -> float:
        return self.canvas.height_of(self._text(words), self.width)

    def draw(self, box: Box, words: Wording, marked: Sequence[int] = ()) -> None:
        self.canvas.paragraph(self._text(words), box)

    def _text(self, words: Wording) -> str:
        return words.condition


class InBits(InWords):
    """Each port that rules read has a column. A symbol that differs from the message above stands out."""

    def __init__(
        self,
        canvas: Canvas,
        width: float,
        layout: Layout,
        messages: Sequence[Message],
        rules: Iterable[Wording],
    ) -> None:
        super().__init__(canvas, width)
        self.layout = layout
        self.messages = {message.port: message for message in reversed(messages)}  # the first of each port
        ports = sorted({*self.messages, *(pattern.port for words in rules for pattern in words.patterns)})
        spans = [GAP + layout.tag_width + layout.ports[port].width for port in ports]
        self.pitch = cell_width(round(sum(spans) + 0.5), width)
        self.columns = {port: (sum(spans[:n]) + GAP) * self.pitch for n, port in enumerate(ports)}
        self.header_height = BIT_ROW + 3.0 if messages else 0.0

    def draw_header(self, x: float, y: float) -> None:
        for port, message in self.messages.items():
            at = (x + self.columns[port], y)
            draw_bits(self.canvas, at, self.pitch, message.tag, message.payload, TAGS[message.role])

    def height(self, words: Wording) -> float:
        if not self.fits(words):
            return super().height(words)
        return BIT_ROW * (1 + max(_rows(words.patterns)))

    def draw(self, box: Box, words: Wording, marked: Sequence[int] = ()) -> None:
        """`marked` symbols stand out too. They are counted through the patterns, joined end to end."""
        if not self.fits(words):
            return super().draw(box, words)
        for pattern, row in zip(words.patterns, _rows(words.patterns)):
            x, y = self.start(box.x, pattern), box.y + row * BIT_ROW + 1
            if pattern.negated:
                self.canvas.text("~", (x - self.pitch * GAP / 2, y + BIT_ROW / 2 - 1), CODE, HARM, CENTRE)
            colour, places = TAGS[self.layout.ports[pattern.port].role], [*marked, *self._unmatched(pattern)]
            draw_bits(self.canvas, (x, y), self.pitch, pattern.tag, pattern.bits, colour, places)
            marked = [place - len(pattern.tag + pattern.bits) for place in marked]

    def fits(self, words: Wording) -> bool:
        """A rule over reals is shown as it is written instead."""
        return bool(words.patterns) and not any(pattern.intervals for pattern in words.patterns)

    def _unmatched(self, pattern: Pattern) -> list[int]:
        message = self.messages.get(pattern.port)
        pairs = zip(pattern.bits, message.payload) if message and not pattern.negated else ()
        return [n for n, (symbol, bit) in enumerate(pairs, len(pattern.tag)) if symbol not in ("#", bit)]

    def start(self, x: float, pattern: Pattern) -> float:
        """Where a pattern's first symbol goes. One with no tag begins under the payload."""
        return x + self.columns[pattern.port] + (self.layout.tag_width - len(pattern.tag)) * self.pitch

    def _text(self, words: Wording) -> str:
        return words.text or words.condition


def _rows(patterns: Sequence[Pattern]) -> list[int]:
    """Conditions on the same port go one under another."""
    ports = [pattern.port for pattern in patterns]
    return [ports[:number].count(port) for number, port in enumerate(ports)]
