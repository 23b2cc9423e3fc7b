"""The bus as a flow: detectors, the message list, the matching rules and the effectors, with a caption."""

from animat.app.viewer.bus_cards import bits_height, draw_bidder, draw_note, draw_option, draw_source
from animat.app.viewer.canvas import CENTRE, RIGHT, Box, Canvas, Point
from animat.app.viewer.cycle import ACT, BID, MATCH, PAY, Cycle
from animat.app.viewer.flow import Bidder, Flow, chosen
from animat.app.viewer.lettering import brief
from animat.app.viewer.panel import Panel, found_at
from animat.app.viewer.session import Session
from animat.app.viewer.theme import (
    BODY,
    DESK,
    FAINT,
    GOLD,
    GOLD_INK,
    HARM,
    HEADING,
    INK,
    MUTED,
    PAPER,
    RULED,
    SMALL,
    STRONG,
    TAGS,
    TINY,
    tint,
)

CARD, GAP = 37, 4
CHANNEL = 30  # between columns, where the links run
CAPTION = 50
RECEIPT = 21


class BusPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pills: dict[int, Box] = {}  # by phase
        self._cards: dict[int, Box] = {}  # by rule

    def press(self, point: Point, button: int) -> None:
        if (rule := found_at(point, self._cards)) is not None:
            self.session.selected = None if rule == self.session.selected else rule
        elif (phase := found_at(point, self._pills)) is not None and self.session.latest:
            self.session.phase = phase

    def draw(self, canvas: Canvas) -> None:
        box, flow, cycle = canvas.box.inset(8, 4), self.session.flow(), self.session.cycle
        used = canvas.text("The bus", (box.x, box.y + 12), HEADING)
        self._cards = {}
        if not (flow and cycle):
            canvas.text("The next cycle will show here.", box.centre, BODY, MUTED, CENTRE)
            return
        whose = f"{self.session.agent.name}, " * (len(self.session.simulation.agents) > 1)
        about = f"{whose}step {cycle.step:,}"
        canvas.text(about, (box.x + used + 10, box.y + 12), SMALL, MUTED, width=box.width - used - 400)
        self._draw_phases(canvas, box, flow)
        self._draw_flow(canvas, Box(box.x, box.y + 52, box.width, box.height - 58 - CAPTION), flow, cycle)
        self._draw_caption(canvas, box.below(box.height - CAPTION), flow, cycle)

    def _draw_phases(self, canvas: Canvas, box: Box, flow: Flow) -> None:
        self._pills = {n: Box(box.right - 63 * (6 - n) + 3, box.y + 1, 60, 22) for n in range(6)}
        for phase, pill in self._pills.items():
            now, reached = phase == self.session.phase, self.session.reached(phase)
            canvas.rect(pill, INK if now else DESK if reached else PAPER, 11, None if reached else RULED)
            ink = PAPER if now else INK if reached else MUTED
            canvas.text(flow.phases[phase], pill.centre, STRONG if now else SMALL, ink, CENTRE)

    def _draw_caption(self, canvas: Canvas, box: Box, flow: Flow, cycle: Cycle) -> None:
        phase = self.session.phase
        harmed = cycle.gained.get("collisions", 0) > 0 and phase in (ACT, PAY, None)
        canvas.rect(box, tint(HARM, 0.12) if harmed else tint(DESK, 0.6), 6)
        caption = flow.captions[ACT if phase is None else phase]
        if phase == PAY and harmed:
            caption = f"The robot collided on {chosen(flow.options)}. {caption}"
        inner = box.inset(10, 2)
        style = BODY if len(canvas.wrap(caption, inner.width, 3, BODY)) < 3 else TINY
        height = len(canvas.wrap(caption, inner.width, 3, style)) * style.size * 1.32
        canvas.paragraph(caption, Box(inner.x, box.centre[1] - height / 2, inner.width, height), style)

    def _draw_flow(self, canvas: Canvas, box: Box, flow: Flow, cycle: Cycle) -> None:
        sources = box._replace(
            width=max(60, *(min(canvas.measure(n.source, TINY), 70) + 14 for n in flow.notes))
        )
        notes = box._replace(x=sources.right + 14, width=max(172, box.width * 0.25))
        options = box._replace(x=box.right - box.width * 0.18, width=box.width * 0.18)
        rules = box._replace(x=notes.right + CHANNEL, width=options.x - notes.right - 2 * CHANNEL)
        for heading, column in zip(
            ("Detectors", "Message list", *flow.headings), (sources, notes, rules, options)
        ):
            canvas.text(heading, (column.x, box.y - 12), SMALL, MUTED)
        receipts = min(len(flow.receipts), 4)
        note_boxes = self._draw_notes(
            canvas, flow, sources, notes._replace(height=box.height - receipts * RECEIPT)
        )
        option_boxes = self._draw_options(canvas, flow, options._replace(height=box.height - 32))
        if not cycle.rules_before:
            self._draw_controller(canvas, rules, cycle.kind, note_boxes, flow, option_boxes)
        elif self.session.reached(MATCH):
            bidders = self._draw_bidders(canvas, flow, rules)
            self._draw_links(canvas, bidders, note_boxes, option_boxes)
        if self.session.reached(PAY):
            self._draw_receipts(canvas, flow, notes.below(box.height - receipts * RECEIPT), receipts)
            self._draw_reward(canvas, flow, options.below(box.height - 26), cycle.outcome.reward)

    def _draw_notes(self, canvas: Canvas, flow: Flow, sources: Box, column: Box) -> dict[int, Box]:
        boxes, y, inner = {}, column.y, column.width - 12
        sensed = sum(note.sensed for note in flow.notes)  # these come first, and keep room for their words
        fitting = max(min(sensed, (column.height - 14) // 33), (column.height - 14) // 33 - sensed, 1)
        shown = flow.notes[: int(fitting)]
        room = column.height - 14 * (len(shown) < len(flow.notes))
        for number, note in enumerate(shown):
            lines = max(len(canvas.wrap(note.meaning, inner, 8)), 1 + note.sensed)
            wanted = 12 + bits_height(len(note.tag + note.payload), inner) + 16.5 * lines
            later = sum(33 * (1 + other.sensed) for other in shown[number + 1 :])
            height = min(wanted, max(column.y + room - y - later, room / len(shown)) - GAP)
            box = boxes[number] = Box(column.x, y, column.width, height)
            draw_note(canvas, box, note)
            draw_source(canvas, Box(sources.x, y + 4, sources.width, 20), note)
            canvas.arrow([(sources.right, y + 14), (box.x - 1, y + 14)], TAGS[note.role], 1.2)
            y += height + GAP
        if more := len(flow.notes) - len(shown):
            canvas.text(f"and {more} more", (column.x, y + 4), TINY, MUTED)
        return boxes

    def _draw_options(self, canvas: Canvas, flow: Flow, column: Box) -> dict[int, Box]:
        options, session = flow.options, self.session
        numbers = [n for n, option in enumerate(options) if option.role == "output" or session.reached(BID)]
        if len(numbers) > (fitting := int(column.height // 28)):
            column = column._replace(height=column.height - 12)
            canvas.text(f"and {len(numbers) - fitting:,} more", (column.x, column.bottom + 2), TINY, MUTED)
            best = sorted(
                numbers,
                key=lambda n: (not options[n].chosen, options[n].value is None, -(options[n].value or 0)),
            )
            numbers = sorted(best[:fitting])
        pitch = min(column.height / max(len(numbers), 1), CARD + GAP)
        greatest = max((abs(option.value or 0) for option in options), default=0) or 1
        boxes = {
            n: Box(column.x, column.y + row * pitch, column.width, pitch - GAP)
            for row, n in enumerate(numbers)
        }
        for number, box in boxes.items():
            draw_option(
                canvas, box, options[number], greatest if session.reached(BID) else None, session.reached(ACT)
            )
        return boxes

    def _draw_bidders(self, canvas: Canvas, flow: Flow, column: Box) -> list[Bidder]:
        """The active rules get most of the room, and their strongest rivals the rest."""
        session, rows = self.session, max(1, int((column.height + GAP) // (CARD + GAP)))
        active, rivals = ([b for b in flow.bidders if b.active == side] for side in (True, False))
        rivals[1:] = sorted(rivals[1:], key=lambda rival: not rival.won)
        active = active[: max(rows - len(rivals), rows - rows // 3)]
        shown = sorted([*active, *rivals[: rows - len(active)]], key=lambda bidder: -bidder.value)
        greatest = max((abs(bidder.value) for bidder in shown), default=0) or 1
        count = f"{len(shown)} of {flow.matched:,}" if len(shown) < flow.matched else str(flow.matched)
        count += f"  ·  {flow.value_name}" * session.reached(BID)
        canvas.text(count, (column.right - 8, column.y - 12), SMALL, MUTED, RIGHT)
        for row, bidder in enumerate(shown):
            box = self._cards[bidder.rule] = Box(column.x, column.y + row * (CARD + GAP), column.width, CARD)
            measure, selected = greatest if session.reached(BID) else None, bidder.rule == session.selected
            draw_bidder(canvas, box, bidder, measure, session.reached(ACT), session.phase == PAY, selected)
        return shown

    def _draw_links(
        self, canvas: Canvas, bidders: list[Bidder], notes: dict[int, Box], options: dict[int, Box]
    ) -> None:
        session, flow = self.session, self.session.flow()
        if flow is None or session.phase == PAY:  # the channels are left to the payments
            return
        for bidder in sorted(bidders, key=lambda bidder: bidder.active):
            card, decided = self._cards[bidder.rule], session.reached(ACT)
            strength, width = (0.9, 1.6) if decided and bidder.active else (0.2 if decided else 0.55, 1)
            for note in (note for note in bidder.reads if note in notes):
                canvas.line(link(notes[note], card), tint(TAGS[flow.notes[note].role], 0.8 * strength), 1)
            for option in (o for o in bidder.options if o in options and session.reached(BID)):
                canvas.line(link(card, options[option]), tint(TAGS[bidder.role], strength), width)

    def _draw_controller(
        self,
        canvas: Canvas,
        column: Box,
        kind: str,
        notes: dict[int, Box],
        flow: Flow,
        options: dict[int, Box],
    ) -> None:
        box = Box(column.x, column.y + 28, column.width, 64)
        canvas.rect(box, PAPER, 6, FAINT)
        canvas.text(kind, (box.centre[0], box.y + 22), HEADING, INK, CENTRE, box.width - 12)
        canvas.text("has no rules to show", (box.centre[0], box.y + 43), SMALL, MUTED, CENTRE)
        for note in notes.values():
            canvas.line(link(note, box), tint(TAGS["input"], 0.6))
        for number, option in options.items():
            if flow.options[number].chosen and self.session.reached(ACT):
                canvas.line(link(box, option), TAGS["output"], 1.6)

    def _draw_receipts(self, canvas: Canvas, flow: Flow, column: Box, count: int) -> None:
        """Whoever was paid, with an arrow from each payer."""
        payees = sorted(flow.receipts, key=lambda payee: (payee is not None, -abs(flow.receipts[payee])))[
            :count
        ]
        boxes = {
            p: Box(column.x, column.y + n * RECEIPT + 2, column.width, RECEIPT - 2)
            for n, p in enumerate(payees)
        }
        for payee, box in boxes.items():
            canvas.rect(box, tint(GOLD, 0.18), 5)
            name = "the detectors" if payee is None else f"supplier #{payee}"
            canvas.text(name, (box.x + 7, box.centre[1]), TINY, INK)
            canvas.text(
                brief(flow.receipts[payee], True), (box.right - 7, box.centre[1]), TINY, GOLD_INK, RIGHT
            )
        if more := len(flow.receipts) - count:
            canvas.text(f"{more} more", (column.x - 22, column.bottom - 9), TINY, MUTED, RIGHT)
        for payer, payee in flow.transfers if self.session.phase == PAY else ():
            if payee in boxes and payer in self._cards:
                canvas.arrow(link(boxes[payee], self._cards[payer])[::-1], GOLD, 1.6)
            elif payee in boxes and payer is None and None in boxes:  # the detectors pass it on
                first, last, x = boxes[None].centre[1], boxes[payee].centre[1], column.x
                canvas.arrow([(x, first), (x - 16, first), (x - 16, last), (x - 1, last)], GOLD, 1.6)

    def _draw_reward(self, canvas: Canvas, flow: Flow, box: Box, reward: float) -> None:
        colour, ink = (HARM, HARM) if reward < 0 else (GOLD, GOLD_INK)
        canvas.rect(box, tint(colour, 0.16), 6)
        canvas.text(f"reward {brief(reward, True)}", box.centre, STRONG, ink, CENTRE, box.width - 6)
        for bidder in flow.bidders if self.session.phase == PAY else ():
            if bidder.active and bidder.change and bidder.rule in self._cards:
                canvas.arrow(link(self._cards[bidder.rule], box)[::-1], colour, 1.6)


def link(left: Box, right: Box) -> list[Point]:
    """An S from one box's right edge to another's left, straight at both ends."""
    (x0, y0), (x1, y1) = (left.right + 1, left.centre[1]), (right.x - 1, right.centre[1])
    points = []
    for t in (n / 12 for n in range(13)):
        across, down = 1.8 * t * (1 - t) ** 2 + 1.2 * t * t * (1 - t) + t**3, t * t * (3 - 2 * t)
        points.append((x0 + 4 + (x1 - x0 - 8) * across, y0 + (y1 - y0) * down))
    return [(x0, y0), *points, (x1, y1)]
