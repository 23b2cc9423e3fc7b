"""One cycle: the message list, the matching rules and their pooled bids, payments and births."""

from collections.abc import Sequence
from functools import partial

from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas, link
from animat.app.viewer.drawing.text import adding_up, brief, counted, decimals_of
from animat.app.viewer.learners.cycle import ACT, BID, BREED, MATCH, PAY, Cycle
from animat.app.viewer.learners.flow import MOST_PARTNERS, Flow, Message, Partner, Pool
from animat.app.viewer.learners.wording import GONE
from animat.app.viewer.panels.accounts import LEAST_HEIGHT, draw_account, draw_transfers
from animat.app.viewer.panels.births import birth_height, draw_birth
from animat.app.viewer.panels.conditions import InBits, InWords
from animat.app.viewer.panels.message_list import MessageListDrawing
from animat.app.viewer.panels.panel import Button, Panel
from animat.app.viewer.theme import (
    BODY,
    DESK,
    FAINT,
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

CHANNEL = 26  # between the list and the rules, where the links run
CAPTION, WHY = 42, 37
POOL_TITLE, POOL_GAP = 22, 4
TITLES_SHARE = 0.55  # of the pools' room, at most; the rest is kept for their partners
NUMBERS, AMOUNTS = 54, 52  # the widths of the columns on either side of a partner's condition
WEIGHTS = 46  # and of one more, for XCS's fitness


class BusPanel(Panel):
    def draw(self, canvas: Canvas) -> None:
        session, box = self.session, canvas.box.inset(8, 4)
        flow, cycle = session.flow(), session.cycle
        used = canvas.text("The bus", (box.x, box.y + 12), HEADING)
        if not (flow and cycle):
            canvas.text("The next cycle will show here.", box.centre, BODY, MUTED, CENTRE)
            return
        whose = f"{self.whose}, " * bool(self.whose)
        phases = [
            Button(
                name,
                partial(self._show, phase),
                "Right and Left step through the phases.",
                phase == session.phase,
            )
            for phase, name in enumerate(flow.phases)
        ]
        room = self.button_row(canvas, box.right, box.y, phases) - box.x - used - 14
        canvas.text(f"{whose}step {cycle.step:,}", (box.x + used + 10, box.y + 12), SMALL, MUTED, width=room)
        reason = why.text if (why := session.why()) else ""
        used = canvas.paragraph(reason, Box(box.x, box.y + 26, box.width, WHY), HEADING)
        steady = WHY if self.playback.running else used  # or the rest would jump about
        self._draw_cycle(canvas, box.below(49 + steady).above(CAPTION + 5), flow)
        self._draw_caption(canvas, box.below(box.height - CAPTION), flow, cycle)

    def _show(self, phase: int) -> None:
        self.playback.pause()
        self.session.phase = None if phase == self.session.phase else phase

    def _draw_caption(self, canvas: Canvas, box: Box, flow: Flow, cycle: Cycle) -> None:
        phase = self.session.phase
        harmed = cycle.gained.get("collisions", 0) > 0 and phase in (ACT, PAY, None)
        canvas.rect(box, tint(HARM, 0.12) if harmed else tint(DESK, 0.6), 6)
        caption = (
            "The robot collided. " * (harmed and phase == PAY)
            + flow.captions[ACT if phase is None else phase]
        )
        inner = box.inset(10, 0)
        style = BODY if canvas.height_of(caption, inner.width, BODY) < box.height else TINY
        height = min(canvas.height_of(caption, inner.width, style), box.height)
        canvas.paragraph(caption, Box(inner.x, box.centre[1] - height / 2, inner.width, height), style)

    def _draw_cycle(self, canvas: Canvas, box: Box, flow: Flow) -> None:
        session, selects = self.session, partial(self.selects, canvas)
        left = box._replace(width=max(box.width * 0.37, 288))
        messages, right = MessageListDrawing(canvas, left, session, flow), box.after(left.width + CHANNEL)
        messages.draw()
        for card, message in zip(messages.read, flow.messages):  # a crowded list has no room for meanings
            self.buttons.append(
                (card, Button("message", lambda: None, f"{message.source}: {message.meaning}"))
            )
        if session.phase == PAY and flow.accounts:
            accounts = flow.accounts[: max(1, int(right.height // LEAST_HEIGHT))]
            hidden = len(accounts) < len(flow.accounts)
            more = f", {len(accounts)} of {len(flow.accounts)}. Press 2 for more room" * hidden
            canvas.text(f"Payments{more}", (right.x, right.y - 11), SMALL, MUTED)
            height = (right.height + POOL_GAP) / len(accounts)
            for number, account in enumerate(accounts):
                draw_account(
                    canvas, right.below(number * height)._replace(height=height - POOL_GAP), account, selects
                )
        elif session.phase == PAY and flow.transfers:
            canvas.text("Payments", (right.x, right.y - 11), SMALL, MUTED)
            draw_transfers(canvas, right, flow.transfers)
        elif session.phase == BREED and flow.births:
            canvas.text("Births", (right.x, right.y - 11), SMALL, MUTED)
            for number, birth in enumerate(sorted(flow.births, key=lambda birth: not birth.parents)):
                if (
                    not number
                    or birth_height(canvas, right.width, birth, session.view.layout) <= right.height
                ):
                    right = right.below(draw_birth(canvas, right, birth, session.view.layout, selects) + 8)
        elif not flow.heading:
            self._draw_controller(canvas, right, messages)
        elif session.reached(MATCH):
            canvas.text(flow.heading, (right.x, right.y - 11), SMALL, MUTED)
            self._draw_links(canvas, flow, messages, self._draw_pools(canvas, right, flow))

    def _draw_controller(self, canvas: Canvas, column: Box, messages: MessageListDrawing) -> None:
        box = Box(column.x, column.centre[1] - 32, min(column.width, 240), 64)
        canvas.rect(box, PAPER, 6, FAINT)
        canvas.text(self.session.view.kind, box.centre, HEADING, INK, CENTRE, box.width - 12)
        for card in messages.read:
            canvas.arrow(link((card.right, card.centre[1]), (box.x - 1, box.y + 20)), TAGS["input"], 1)
        for card in messages.posted.values():
            canvas.arrow(
                link((card.right + 1, card.centre[1]), (box.x, box.y + 44))[::-1], TAGS["output"], 1.4
            )

    def _draw_links(
        self, canvas: Canvas, flow: Flow, messages: MessageListDrawing, pools: dict[int, Box]
    ) -> None:
        for number, box in pools.items():
            pool, start = flow.pools[number], (box.x, box.y + POOL_TITLE / 2)
            if card := messages.posted.get(number):
                strong = pool.chosen or not self.session.reached(ACT)
                colour = tint(TAGS[pool.message.role], 0.9 if strong else 0.35)
                canvas.arrow(
                    link((card.right + 1, card.centre[1]), start)[::-1], colour, 1.4 if strong else 1
                )
            for card, message in zip(messages.read, flow.messages) if self.session.phase == MATCH else ():
                canvas.line(link((card.right, card.centre[1]), start), tint(TAGS[message.role], 0.6))

    def _draw_pools(self, canvas: Canvas, box: Box, flow: Flow) -> dict[int, Box]:
        width = box.width - NUMBERS - AMOUNTS - WEIGHTS * any(map(_weighted, flow.pools))
        conditions = InWords(canvas, width)
        if self.lab.shows_bits:
            rules = [partner.words for pool in flow.pools for partner in pool.partners]
            conditions = InBits(canvas, width, self.session.view.layout, flow.messages, rules)
        conditions.draw_header(box.x + NUMBERS, box.y)
        box = box.below(conditions.header_height)
        ranked = sorted(range(len(flow.pools)), key=lambda n: _precedence(flow.pools[n]))
        ranked = ranked[: max(1, int(box.height * TITLES_SHARE // (POOL_TITLE + POOL_GAP)))]
        if more := len(flow.pools) - len(ranked):
            canvas.text(
                f"and {more} lower", (box.right, box.y - conditions.header_height - 11), TINY, MUTED, RIGHT
            )
        shown = _partners_shown([flow.pools[n] for n in ranked], conditions, box.height)
        greatest, boxes = max((abs(pool.value or 0) for pool in flow.pools), default=0) or 1, {}
        for number, count in sorted(zip(ranked, shown)):
            pool = flow.pools[number]
            boxes[number] = box._replace(height=min(_height(pool, count, conditions), box.height))
            self._draw_title(canvas, boxes[number], pool, greatest)
            self._draw_partners(canvas, boxes[number].below(POOL_TITLE), pool, count, conditions)
            box = box.below(boxes[number].height + POOL_GAP)
        return boxes

    def _draw_title(self, canvas: Canvas, box: Box, pool: Pool, greatest: float) -> None:
        colour, decided, y = TAGS[pool.message.role], self.session.reached(ACT), box.y + POOL_TITLE / 2
        chosen, faded = decided and pool.chosen, decided and not pool.chosen
        canvas.rect(box, tint(colour, 0.08 * chosen), 6, colour if chosen else RULED)
        track = Box(box.right - AMOUNTS - 8 - box.width * 0.25, y - 3.5, box.width * 0.25, 7)
        name = pool.message.meaning if pool.message.role == "output" else _posting(pool.message)
        x = (
            box.x
            + 8
            + canvas.text(name, (box.x + 8, y), STRONG, MUTED if faded else colour, width=box.width * 0.45)
        )
        if pool.size:
            canvas.text(counted(pool.size, "rule"), (x + 8, y), TINY, MUTED, width=track.x - x - 10)
        if pool.value is not None and self.session.reached(BID):
            canvas.bar(track, pool.value / greatest, FAINT if faded else colour)
            figure = f"{pool.value:z,.{decimals_of(pool.value)}f}"
            canvas.text(figure, (box.right - 8, y), STRONG, MUTED if faded else INK, RIGHT)

    def _draw_partners(self, canvas: Canvas, box: Box, pool: Pool, count: int, conditions: InWords) -> None:
        """With the rest of them in a last row, their sum or their weighted mean is the pool's value."""
        partners, total, rest = [*pool.partners[:count]], pool.value or 0, pool.size - count if count else 0
        amounts = [partner.amount for partner in partners]
        if _weighted(pool):
            partners += [_lumped(pool.partners[count:])] * bool(rest)
            figures = [brief(partner.amount) for partner in partners]
        else:
            decimals = decimals_of(total)
            amounts = adding_up(amounts + [total - sum(amounts)] * bool(rest), total, decimals)
            figures = [f"{amount:z,.{decimals}f}" for amount in amounts]
        for number, figure in enumerate(figures):
            y, row = box.y + SMALL.leading / 2, box
            if number < count:
                partner = partners[number]
                row = box._replace(height=min(conditions.height(partner.words), box.height))
                canvas.text(str(partner.rule), (row.x + 8, y), TINY, MUTED)
                conditions.draw(row.after(NUMBERS)._replace(width=conditions.width), partner.words)
                self.selects(canvas, row.inset(3, 0), partner.rule)
            else:
                canvas.text(counted(rest, "other rule"), (box.x + NUMBERS, y), TINY, MUTED)
            if self.session.reached(BID):
                canvas.text(figure, (box.right - 8, y), SMALL, INK if number < count else MUTED, RIGHT)
            if _weighted(pool):
                canvas.text(brief(partners[number].weight or 0), (box.right - AMOUNTS, y), TINY, MUTED, RIGHT)
            box = box.below(row.height)


def _posting(message: Message) -> str:
    if message.role == "input":
        return f"post as {message.source}: {message.meaning}"
    return f"post {message.payload}" if message.meaning == "internal" else f"remember {message.meaning}"


def _weighted(pool: Pool) -> bool:
    return any(partner.weight is not None for partner in pool.partners[:1])


def _lumped(partners: Sequence[Partner]) -> Partner:
    """Several rules as one, with their total fitness and their mean prediction."""
    weight = sum(partner.weight or 0 for partner in partners)
    mean = sum(partner.amount * (partner.weight or 0) for partner in partners) / (weight or 1)
    return Partner(0, GONE, mean, weight=weight)


def _precedence(pool: Pool) -> tuple[bool, bool, float]:
    """Where room is short, what was chosen comes first, and commands come before internal messages."""
    return not pool.chosen, pool.message.role != "output", -(pool.value or 0)


def _height(pool: Pool, count: int, conditions: InWords) -> float:
    rest = SMALL.leading * (0 < count < pool.size)
    partners = sum(conditions.height(partner.words) for partner in pool.partners[:count])
    return POOL_TITLE + partners + rest + 3 * bool(count)


def _partners_shown(pools: Sequence[Pool], conditions: InWords, room: float) -> list[int]:
    """How many of each pool's partners have room to be shown whole. The first pool gets two turns to one."""
    counts = [min(1, len(pool.partners)) if pool is pools[0] else 0 for pool in pools]
    heights = [_height(pool, count, conditions) for pool, count in zip(pools, counts)]
    for _ in range(MOST_PARTNERS):
        for number in (*range(1, len(pools)), 0, 0):
            if counts[number] < len(pools[number].partners):
                height = _height(pools[number], counts[number] + 1, conditions)
                if sum(heights) - heights[number] + height + POOL_GAP * (len(pools) - 1) <= room:
                    counts[number], heights[number] = counts[number] + 1, height
    return counts
