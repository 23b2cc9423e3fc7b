"""The genetic algorithm at work: a child under its parents, with the crossover point and the mutation."""

from collections.abc import Callable

from animat.app.viewer.drawing.bits import BIT_ROW
from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.learners.flow import Birth
from animat.app.viewer.learners.wording import Wording
from animat.app.viewer.panels.conditions import InBits
from animat.app.viewer.panels.panel import TITLE_ROW, Button, Tab
from animat.app.viewer.theme import (
    BODY,
    GOLD_INK,
    HARM,
    INK,
    MUTED,
    PAPER,
    RULED,
    SMALL,
    STRONG,
    TAGS,
    TINY,
    Colour,
)
from animat.cfs.layout import Layout

NAMES, ACTIONS = 104, 84  # the widths of the columns on either side of the conditions
TITLE = 20
ROW = BIT_ROW + 5


class BirthsTab(Tab):
    title = "Births"

    def draw(self, canvas: Canvas) -> None:
        session, box = self.session, canvas.box.inset(8, 4)
        self.draw_tabs(canvas)
        hint = "Run until the genetic algorithm next breeds a rule."
        self.button_row(
            canvas, box.right, box.y, [Button("To the next birth", self.playback.next_birth, hint)]
        )
        box, layout = box.below(TITLE_ROW + 2), session.view.layout
        births = [birth for birth in reversed(session.births) if birth.parents] or [*reversed(session.births)]
        if not births:
            canvas.text("No birth has been seen yet.", box.centre, BODY, MUTED, CENTRE)
        for number, birth in enumerate(births):
            if number and birth_height(canvas, box.width, birth, layout) > box.height:
                return
            canvas.rect(Box(box.x, box.y - 2, box.width, 1), RULED)
            box = box.below(
                draw_birth(canvas, box, birth, layout, lambda b, r: self.selects(canvas, b, r)) + 6
            )


def _family(birth: Birth) -> list[tuple[str, int, Wording]]:
    return [*(("parent", rule, words) for rule, words in birth.parents), ("child", birth.rule, birth.words)]


def _columns(canvas: Canvas, width: float, birth: Birth, layout: Layout) -> InBits:
    return InBits(canvas, width - NAMES - ACTIONS, layout, (), [words for *_, words in _family(birth)])


def birth_height(canvas: Canvas, width: float, birth: Birth, layout: Layout) -> float:
    bits = _columns(canvas, width, birth, layout)
    rows = sum(bits.height(words) + ROW - BIT_ROW for *_, words in _family(birth))
    return TITLE + rows + canvas.height_of(birth.words.sentence, width - NAMES, TINY)


def draw_birth(
    canvas: Canvas, box: Box, birth: Birth, layout: Layout, selects: Callable[[Box, int], None]
) -> float:
    """Gives its height. The part of a parent that the child did not take is faded."""
    x = box.x + canvas.text(f"Step {birth.step:,}", (box.x, box.y + TITLE / 2), STRONG) + 10
    for phrase, ink in _story(birth):
        x += canvas.text(phrase, (x, box.y + TITLE / 2), SMALL, ink, width=box.right - x) + 10
    bits, left, y = _columns(canvas, box.width, birth, layout), box.x + NAMES, box.y + TITLE
    symbols = _symbols(bits, left, birth.words)
    for number, (who, rule, words) in enumerate(_family(birth)):
        row = Box(box.x, y, box.width, bits.height(words))
        middle, child = y + BIT_ROW / 2, who == "child"
        canvas.text(f"{who} {rule}", (box.x, middle), STRONG if child else SMALL, INK if child else MUTED)
        canvas.text(words.action, (box.right, middle), SMALL, TAGS[words.role], RIGHT, ACTIONS - 6)
        bits.draw(Box(left, y, bits.width, row.height), words, birth.mutated if child else ())
        selects(row, rule)
        if birth.crossover and not child:
            sources = [sum(place >= cut for cut in birth.crossover) % 2 for place in range(len(symbols))]
            unused = [
                Box(x, y, bits.pitch, BIT_ROW) for x, source in zip(symbols, sources) if source != number
            ]
            canvas.glaze(row, [(cell.corners, PAPER, 0.72) for cell in unused])
        y = row.bottom + ROW - BIT_ROW
    for cut in birth.crossover if symbols else ():
        across = symbols[cut] - 0.5 if cut < len(symbols) else symbols[-1] + bits.pitch
        canvas.line([(across, box.y + TITLE - 1), (across, y - 2)], GOLD_INK, 2)
    y += canvas.paragraph(birth.words.sentence, Box(left, y, box.width - NAMES, box.bottom - y), TINY)
    return y - box.y


def _story(birth: Birth) -> list[tuple[str, Colour]]:
    if not birth.parents:
        return [(f"made by {birth.origin}, with no parents", MUTED)]
    story = [(f"crossover after symbol {' and '.join(map(str, birth.crossover))}", GOLD_INK)] * bool(
        birth.crossover
    )
    if birth.mutated:
        places = ", ".join(str(place + 1) for place in birth.mutated)
        story.append(
            (f"mutation at symbol {places}" if len(birth.mutated) < 5 else "mutation of many symbols", HARM)
        )
    return story or [("a copy of the condition", MUTED)]


def _symbols(bits: InBits, left: float, words: Wording) -> list[float]:
    """Where each symbol of a rule's conditions is drawn."""
    spans = [(bits.start(left, pattern), len(pattern.tag + pattern.bits)) for pattern in words.patterns]
    places = [start + number * bits.pitch for start, count in spans for number in range(count)]
    return places if bits.fits(words) else []
