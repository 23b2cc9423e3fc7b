"""The bus panel's left side: the message list, with the detectors and effectors beside it."""

from animat.app.viewer.drawing.bits import bits_height, cell_width, draw_bits, draw_message
from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.learners.cycle import ACT, BID
from animat.app.viewer.learners.flow import Flow, Message, Pool
from animat.app.viewer.session.session import Session
from animat.app.viewer.theme import DESK, INK, MUTED, PAPER, RULED, SMALL, STRONG, TAGS, TINY, tint

MODULES = 74  # the width of the detectors and effectors
ARROW = 18
POSTED_ROW = 24
LEAST_CARD = 23
GAP = 3
LABEL = 17


class MessageListDrawing:
    """Above are the messages that the rules read, and below those that they post."""

    def __init__(self, canvas: Canvas, box: Box, session: Session, flow: Flow) -> None:
        self.canvas, self.session, self.flow = canvas, session, flow
        self.modules, self.list = box._replace(width=MODULES), box.after(MODULES + ARROW)
        self.read: list[Box] = []
        self.posted: dict[int, Box] = {}  # by pool

    def draw(self) -> None:
        canvas, flow, inner = self.canvas, self.flow, self.list.inset(4)
        canvas.text("Message list", (self.list.x, self.list.y - 11), SMALL, MUTED)
        canvas.text("Detectors", (self.modules.x, self.list.y - 11), SMALL, MUTED)
        canvas.rect(self.list, tint(DESK, 0.7), 8)
        posted = [number for number, pool in enumerate(flow.pools) if pool.posted]
        spare = (
            inner.height - LABEL - sum(self._height(message, inner.width) + GAP for message in flow.messages)
        )
        fitting = max(int(spare // POSTED_ROW), int(inner.height * 0.36 // POSTED_ROW), 1)
        best = sorted(posted, key=lambda n: (not flow.pools[n].chosen, -(flow.pools[n].value or 0)))
        shown = sorted(best[:fitting])
        lower = inner.below(inner.height - LABEL - max(len(shown), 1) * POSTED_ROW + GAP)
        self._draw_read(inner.above(lower.height))
        canvas.text("Effectors", (self.modules.x, lower.y + LABEL / 2 - 2), SMALL, MUTED)
        if self.session.reached(BID):
            self._draw_posted(lower, shown, len(posted) - len(shown))

    def _height(self, message: Message, width: float) -> float:
        bits = bits_height(len(message.tag + message.payload), width - 12)
        return 10 + bits + self.canvas.height_of(message.meaning, width - 12, TINY)

    def _draw_read(self, box: Box) -> None:
        canvas, messages, y = self.canvas, self.flow.messages, box.y
        shown = messages[: max(1, int(box.height // (LEAST_CARD + GAP)))]
        wanted = [self._height(message, box.width) for message in shown]
        tallest = max(wanted)
        while tallest > LEAST_CARD and sum(min(height, tallest) + GAP for height in wanted) > box.height:
            tallest -= 2
        cleared = self.session.phase is not None and self.session.reached(BID)
        for message, height in zip(shown, wanted):
            card = Box(box.x, y, box.width, min(height, tallest))
            self._draw_card(card, message, cleared)
            if message.role == "input":
                self._draw_module(y + 12, message)
                canvas.arrow([(self.modules.right, y + 12), (card.x - 1, y + 12)], TAGS["input"], 1.2)
            self.read.append(card)
            y = card.bottom + GAP
        if more := len(messages) - len(shown):
            canvas.text(f"and {more} more", (box.right - 6, y - 12), TINY, MUTED, RIGHT)

    def _draw_card(self, card: Box, message: Message, cleared: bool) -> None:
        canvas, colour, inner = self.canvas, TAGS[message.role], card.inset(6, 4)
        canvas.rect(card, tint(DESK, 0.7) if cleared else PAPER, 6, RULED if cleared else tint(colour, 0.55))
        bits = min(bits_height(len(message.tag + message.payload), inner.width), inner.height)
        draw_message(
            canvas,
            inner._replace(height=bits),
            message.tag,
            message.payload,
            tint(colour, 1 - 0.45 * cleared),
        )
        if inner.height - bits > 12:
            canvas.paragraph(message.meaning, inner.below(bits), TINY, MUTED if cleared else INK)

    def _draw_module(self, y: float, message: Message) -> None:
        pill = Box(self.modules.x, y - 10, MODULES, 20)
        self.canvas.rect(pill, TAGS[message.role], 10)
        self.canvas.text(message.source, pill.centre, TINY, PAPER, CENTRE, MODULES - 6)

    def _draw_posted(self, box: Box, shown: list[int], more: int) -> None:
        canvas, acted = self.canvas, self.session.reached(ACT)
        label = "posted, then taken off" if acted else "cleared, then posted"
        label += f" ({len(shown)} of {len(shown) + more})" * bool(more)
        canvas.text(label, (box.x + 3, box.y + LABEL / 2 - 2), TINY, MUTED, width=box.width)
        rows = {n: box.y + LABEL + row * POSTED_ROW + (POSTED_ROW - GAP) / 2 for row, n in enumerate(shown)}
        pools = self.flow.pools
        outputs = sorted(
            (n for n in shown if pools[n].message.role == "output"), key=lambda n: pools[n].chosen
        )
        effectors = {pools[n].message.port: n for n in outputs}  # each stands by the message that it obeys
        for number in effectors.values():
            self._draw_module(rows[number], pools[number].message)
        for number, y in rows.items():
            pool = pools[number]
            card = self.posted[number] = Box(box.x, y - (POSTED_ROW - GAP) / 2, box.width, POSTED_ROW - GAP)
            self._draw_offer(card, pool, acted)
            if acted and pool.message.role == "output":
                colour = tint(TAGS["output"], 1 if pool.chosen else 0.4)
                tip = (self.modules.right + 1, rows[effectors[pool.message.port]])
                path = [(card.x, y), (card.x - 8, y), (card.x - 8, tip[1]), tip]
                canvas.arrow([path[0], tip], colour, 1.6) if pool.chosen else canvas.line(path[:3], colour)

    def _draw_offer(self, card: Box, pool: Pool, acted: bool) -> None:
        """Once the effectors have acted, an output message leaves only its outline, unless it was obeyed."""
        canvas, message, y = self.canvas, pool.message, card.centre[1]
        colour, chosen, dropped = TAGS[message.role], acted and pool.chosen, acted and not pool.chosen
        ground = tint(DESK, 0.7) if dropped else tint(colour, 0.14 * chosen)
        canvas.rect(card, ground, 6, RULED if dropped else tint(colour, 1 if chosen else 0.55))
        symbols = len(message.tag + message.payload)
        pitch = cell_width(symbols, card.width * 0.4)
        draw_bits(
            canvas,
            (card.x + 6, y - 7.5),
            pitch,
            message.tag,
            message.payload,
            tint(colour, 1 - 0.45 * dropped),
        )
        x, ink = card.x + 12 + symbols * pitch, MUTED if dropped else INK
        used = canvas.text(
            "" if pool.value is None else brief(pool.value), (card.right - 6, y), TINY, ink, RIGHT
        )
        name = "kept" if chosen and message.role == "internal" else message.meaning
        canvas.text(name, (x, y), STRONG if chosen else SMALL, ink, width=card.right - x - used - 8)
