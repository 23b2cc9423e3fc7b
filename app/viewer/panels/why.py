"""Why the robot did what it did, and what it would do if it sensed something else."""

from collections.abc import Mapping, Sequence
from functools import partial

from animat.app.viewer.drawing.bits import BIT_ROW, WIDEST_CELL, draw_bits
from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.learners.flow import Message
from animat.app.viewer.learners.wording import Wording, grouped
from animat.app.viewer.panels.conditions import InBits
from animat.app.viewer.panels.panel import TITLE_ROW, Button, Tab
from animat.app.viewer.session.what_if import WhatIf
from animat.app.viewer.theme import (
    BODY,
    CHANCE,
    FAINT,
    GOLD,
    GOLD_INK,
    HARM,
    HEADING,
    INK,
    INPUT,
    MUTED,
    OUTPUT,
    PAPER,
    RULED,
    SMALL,
    STRONG,
    TINY,
    TITLE,
    tint,
)
from animat.cfs.layout import Field, Layout, accepts
from animat.cfs.reasons import Why
from animat.cfs.senses import Bids, Sense, Senses, Value, Values, changed, winner

BID_ROW, CHIP, NAMES = 19, 36, 96
MOST_BIDS = 8


class WhyTab(Tab):
    """With no `titles` it stands alone, and leads with the reason in large type."""

    title = "Why"

    def draw(self, canvas: Canvas) -> None:
        session, box, why = self.session, canvas.box.inset(10, 4), self.session.why()
        self._draw_heading(canvas, box)
        box = box.below(TITLE_ROW)
        if not (why or session.what_if):
            canvas.text("The next step's reasons will show here.", box.centre, BODY, MUTED, CENTRE)
            return
        if why and (not self.titles or not why.sensed):
            line = box._replace(height=3 * TITLE.leading)
            style = TITLE if canvas.height_of(why.text, box.width, TITLE) <= line.height else HEADING
            used = canvas.paragraph(why.text, line, style, CHANCE if why.explored else INK)
            box = box.below(4 + (line.height if self.playback.running else max(used, 2 * TITLE.leading)))
        senses = Senses(session.view.layout)
        sensed = why.sensed if why else ()
        supposed = session.what_if.values if session.what_if else why.supposed if why else ()
        if not supposed:
            return
        now = "predictions" if session.view.worth == "prediction" else "bids"
        now += ", after this step's learning" * (not session.agent.controller.frozen)
        columns = {now: [*why.bids.values()]} if why and sensed else {}
        if session.what_if:
            columns["what if"] = senses.bids(session.agent.controller, supposed)
        elif why and why.instead:
            columns[f"with {', '.join(map(' '.join, why.instead.items()))}"] = [*why.bids_instead.values()]
        box = self._draw_bids(canvas, box, columns) if all(columns.values()) else box
        box = self._draw_senses(canvas, box.below(6), senses, sensed or supposed, supposed)
        if why and sensed and sensed != supposed and session.latest and not self.playback.running:
            self._draw_misses(canvas, box.below(4), senses, why, supposed)

    def _draw_heading(self, canvas: Canvas, box: Box) -> None:
        session, cycle = self.session, self.session.cycle
        x = (
            self.draw_tabs(canvas)
            if self.titles
            else box.x + canvas.text("Why", (box.x, box.y + 12), HEADING) + 10
        )
        if cycle:
            whose = f"{self.whose}, " * bool(self.whose and not self.titles)
            x += canvas.text(f"{whose}step {cycle.step:,}", (x, box.y + 12), SMALL, MUTED) + 10
            canvas.text("It collided." * cycle.outcome.bumped, (x, box.y + 12), STRONG, HARM)
        if session.what_if:
            back = Button("As it was", partial(setattr, session, "what_if", None), "Stop supposing (Esc).")
            self.button_row(canvas, box.right, box.y, [back])

    def _draw_bids(self, canvas: Canvas, box: Box, columns: dict[str, Bids]) -> Box:
        """A row for each command and a column for each situation. Gives the room that is left."""
        commands, width = self.session.view.layout.outputs[0].commands, (box.width - NAMES) / 2
        highest = [
            max(-1e300 if bids[n] is None else bids[n] or 0 for bids in columns.values())
            for n in range(len(commands))
        ]
        most = max(2, min(MOST_BIDS, int((box.height - CHIP) / BID_ROW) - 2))
        shown = sorted(sorted(range(len(commands)), key=lambda n: -highest[n])[:most])
        greatest = max((abs(bid) for bids in columns.values() for bid in bids if bid), default=1)
        for row, command in enumerate(shown, 1):
            canvas.text(commands[command], (box.x, box.y + (row + 0.5) * BID_ROW), SMALL, width=NAMES - 6)
        for number, (heading, bids) in enumerate(columns.items()):
            x = box.x + NAMES + number * width
            ink = GOLD_INK if number or heading == "what if" else MUTED
            canvas.text(heading, (x, box.y + BID_ROW / 2), SMALL, ink, width=width - 8)
            for row, command in enumerate(shown, 1):
                y, bid, wins = box.y + (row + 0.5) * BID_ROW, bids[command], command == winner(bids)
                canvas.bar(Box(x, y - 5, width - 70, 10), (bid or 0) / greatest, OUTPUT if wins else FAINT)
                figure = "none" if bid is None else brief(bid)
                canvas.text(
                    figure, (x + width - 20, y), STRONG if wins else SMALL, INK if wins else MUTED, RIGHT
                )
        return box.below((len(shown) + 1) * BID_ROW)

    def _draw_senses(self, canvas: Canvas, box: Box, senses: Senses, sensed: Values, supposed: Values) -> Box:
        """A chip for each sense, in rows. Where room is short, those that matter come first."""
        values = supposed if self.session.what_if else sensed
        places = [n for n, sense in enumerate(senses.all) if sense.name != "memory" or sensed[n]]
        rows, sizes = max(1, min(3, int(box.height // (CHIP + 4)))), {}
        for place in places:
            sense = senses.all[place]
            bits = len(str(values[place])) * WIDEST_CELL * isinstance(sense.part, Field)
            longest = max(canvas.measure(sense.words(v), TINY) for v in (values[place], *sense.choices[:4]))
            sizes[place] = min(max(canvas.measure(sense.name, TINY), bits + longest + 4) + 10, box.width)
        if sum(sizes.values()) > 0.85 * rows * box.width:
            places.sort(key=lambda n: (sensed[n] == supposed[n], sensed[n] == senses.at_rest[n]))
        x, y = box.x, box.y
        for place in places:
            if x + sizes[place] > box.right:
                x, y, rows = box.x, y + CHIP + 4, rows - 1
            if not rows:
                return box.below(y - box.y)
            chip = Box(x, y, sizes[place], CHIP)
            self._draw_chip(canvas, chip, senses, values, place, sensed[place] != supposed[place])
            x = chip.right + 4
        return box.below(y + CHIP + 4 - box.y)

    def _draw_chip(
        self, canvas: Canvas, chip: Box, senses: Senses, values: Values, place: int, lit: bool
    ) -> None:
        sense, value, x = senses.all[place], values[place], chip.x + 5

        def suppose(other: Value) -> None:
            self.playback.pause()
            self.session.what_if = WhatIf(senses, changed(values, {place: other}))

        canvas.rect(chip, tint(GOLD, 0.16) if lit else PAPER, 6, GOLD if lit else RULED)
        canvas.text(sense.name, (x, chip.y + 9), TINY, MUTED, width=chip.width - 8)
        choices, hint = [*sense.choices], "Click a bit or a value, to see what the rules would then bid."
        following = choices[(choices.index(value) + 1) % len(choices) if value in choices else 0]
        self.buttons.append((chip, Button(sense.name, partial(suppose, following), hint)))
        if isinstance(sense.part, Field):
            draw_bits(canvas, (x, chip.y + 17), WIDEST_CELL, "", str(value), INPUT)
            for bit in range(sense.part.width):
                flip = Button(f"{sense.name} {bit}", partial(suppose, _flipped(sense, str(value), bit)), hint)
                self.buttons.append((Box(x, chip.y + 17, WIDEST_CELL, BIT_ROW), flip))
                x += WIDEST_CELL
        if sense.words(value) != value:
            canvas.text(sense.words(value), (x + 3, chip.y + 25), TINY, width=chip.right - x - 4)

    def _draw_misses(self, canvas: Canvas, box: Box, senses: Senses, why: Why, supposed: Values) -> None:
        """The rules that match only what is supposed, under the real messages, so that the bit stands out."""
        session, controller, rules = self.session, self.session.agent.controller, self.session.view.rules()
        if not (rules and session.cycle) or box.height < 3 * BIT_ROW + 8:
            return
        senses.bids(controller, why.sensed)
        matched, rival = {*controller.matching()}, winner(senses.bids(controller, supposed))
        command = session.view.layout.outputs[0].commands[rival or 0]
        figure = "bid" if "bid" in rules.columns else "fitness"
        slots = sorted({*controller.matching()} - matched, key=lambda slot: -rules.columns[figure][slot])
        missed = {slot: words for slot in slots if command in (words := rules.words(slot)).action.split(", ")}
        if missed:
            heading = f"Rules for {command} that just failed to match, with the bits that stopped them"
            canvas.text(heading, (box.x, box.y + 8), SMALL, MUTED, width=box.width - 50)
            canvas.text(figure, (box.right, box.y + 8), SMALL, MUTED, RIGHT)
            rows = [(int(rules.ids[slot]), words, rules.cell(figure, slot)) for slot, words in missed.items()]
            self._draw_rules(canvas, box.below(BIT_ROW + 2), rows)

    def _draw_rules(self, canvas: Canvas, box: Box, rows: Sequence[tuple[int, Wording, str]]) -> None:
        flow, layout = self.session.flow(), self.session.view.layout
        bits = InBits(
            canvas, box.width * 0.46, layout, flow.messages if flow else (), [row[1] for row in rows]
        )
        bits.draw_header(box.x + 40, box.y)
        canvas.text("list", (box.x, box.y + 8), TINY, MUTED)
        box = box.below(bits.header_height)
        for rule, words, figure in rows:
            row = box._replace(height=bits.height(words))
            if row.height > box.height:
                return
            y, x = row.y + BIT_ROW / 2, row.x + 48 + bits.width
            canvas.text(str(rule), (row.x, y), TINY, MUTED)
            bits.draw(row.after(40)._replace(width=bits.width), words)
            canvas.text(_wants(words, layout, bits.messages), (x, y), TINY, width=row.right - x - 44)
            canvas.text(figure, (row.right, y), SMALL, INK, RIGHT)
            self.selects(canvas, row.inset(-2, 0), rule)
            box = box.below(row.height + 1)


def _wants(words: Wording, layout: Layout, messages: Mapping[int, Message]) -> str:
    """The parts of a rule's conditions that the messages do not meet or, failing that, all of them."""
    unmet = [
        clause
        for pattern in words.patterns
        if pattern.port in messages and not pattern.negated
        for (field, asked), (_, given) in zip(
            *map(layout.ports[pattern.port].split, (pattern.bits, messages[pattern.port].payload))
        )
        if not accepts(asked, given) and (clause := field.clause(asked))
    ]
    return f"only if {grouped(unmet)}" if unmet else words.condition


def _flipped(sense: Sense, bits: str, bit: int) -> Value:
    """The nearest value that the sense can have with this bit the other way. What is very near is near."""
    others = [choice for choice in map(str, sense.choices) if choice[bit] != bits[bit]]
    return min(others, key=lambda choice: sum(a != b for a, b in zip(choice, bits)), default=bits)
