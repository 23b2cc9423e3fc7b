"""The rules as a table that sorts and scrolls. Those that decide most come first."""

from functools import partial

from animat.app.viewer.drawing.bits import WIDEST_CELL
from animat.app.viewer.drawing.canvas import CENTRE, LEFT, RIGHT, Box, Canvas, Point
from animat.app.viewer.drawing.text import counted
from animat.app.viewer.learners.cycle import ACT, BREED
from animat.app.viewer.learners.rule_list import RuleList, rule_list_of
from animat.app.viewer.learners.wording import Wording
from animat.app.viewer.panels.conditions import InBits, InWords
from animat.app.viewer.panels.panel import TITLE_ROW, Button, Tab
from animat.app.viewer.session import rule_editing
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.theme import (
    BODY,
    DESK,
    FAINT,
    GOLD,
    INK,
    MUTED,
    OUTPUT,
    RULED,
    SMALL,
    STRONG,
    TAGS,
    TINY,
    Colour,
    tint,
)
from animat.cfs.language.rule import parse_rule
from animat.scenarios.condensing import Condensed, condense

HEADINGS = 20
PADDING = 4  # over and under a row's text
ACTION_WIDTHS = (100, 150, 210)  # few, so that the columns do not jump about as the rules change
FIELD_WIDTH = 36  # figures are left out from the right until conditions have this much for each field
WORDS = ("rule", "if", "then", "origin")  # the columns that are set to the left, and first sorted upwards


class RulesTab(Tab):
    title = "Rules"

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.order, self.descending, self.top = "", True, 0
        self.condensed: tuple[Session, RuleList, str] | None = None  # whose, the short list, and its caption
        self._columns: dict[str, Box] = {}
        self._bar, self._count, self._sliding = Box(0, 0, 0, 0), 0, False

    def grab(self, point: Point, mouse_button: int) -> None:
        self._sliding = self._bar.holds(point)
        self.drag(point)

    def drag(self, point: Point) -> None:
        if self._sliding:
            self.top = max(0, round((point[1] - self._bar.y) / self._bar.height * self._count))

    def release(self, point: Point) -> None:
        self._sliding = False

    def scroll(self, point: Point, notches: float) -> None:
        self.top = max(0, self.top - round(3 * notches))

    def toggle_condensed(self) -> None:
        session, self.top, self.order = self.session, 0, ""
        rules, step = session.agent.controller.rules(), session.simulation.steps
        if self.condensed or not rules:
            self.condensed = None
            return

        def show(short: Condensed) -> None:
            caption = f"with {short.agreement:.1%} agreement at step {step:,}"
            self.condensed, self.order = (
                (session, rule_list_of(short.rules.rules, session.view.wording), caption),
                "",
            )

        work = partial(condense, rules, session.simulation.scenario, session.focus, quick=True)
        self.lab.in_background("Condensing the rules…", work, show)

    def _sort_by(self, column: str) -> None:
        self.descending = not self.descending if column == self.order else column not in WORDS
        self.order, self.top = column, 0

    def draw(self, canvas: Canvas) -> None:
        session, box, x = self.session, canvas.box.inset(8, 4), self.draw_tabs(canvas)
        if self.condensed and self.condensed[0] is not session:
            self.condensed = None
        rules = self.condensed[1] if self.condensed else session.rules()
        if not rules:
            canvas.text("This controller has no rules.", box.centre, BODY, MUTED, CENTRE)
            return
        if self.order not in ("rule", "if", "then", *rules.columns):
            self.order, self.descending = (
                ("rule", False) if self.condensed else (next(iter(rules.columns), ""), True)
            )
        slots, room = self._ranked(rules), self._draw_buttons(canvas, box) - x
        about = f" {self.condensed[2]}" if self.condensed else ", frozen" * session.agent.controller.frozen
        canvas.text(counted(len(slots), "rule") + about, (x, box.y + 11), SMALL, MUTED, width=room)
        table = box.below(TITLE_ROW - 2)._replace(width=box.width - 10)
        self.top = max(0, min(self.top, len(slots) - 3))
        near = {
            slot: rules.words(slot) for slot in slots[self.top :][: int(table.height // SMALL.leading) - 2]
        }
        self._draw_headings(
            canvas, table._replace(height=HEADINGS), self._widths(canvas, table.width, rules, near)
        )
        self._draw_bar(canvas, table.below(HEADINGS + 2), len(slots))
        self._draw_rows(canvas, table.below(HEADINGS + 2), rules, near)

    def _draw_buttons(self, canvas: Canvas, box: Box) -> float:
        lab, short = self.lab, "A short list that makes the same choices: a default, and its exceptions."
        buttons = [
            Button(
                "0 1 #",
                partial(lab.toggle, "shows_bits"),
                "Show rules as bits, under the messages that they read (M).",
                lab.shows_bits,
            ),
            Button("Condensed", self.toggle_condensed, short, bool(self.condensed)),
            Button("Add", partial(rule_editing.ask_for_rule, lab), "Type a rule, in words or in bits (A)."),
            Button("Reload", partial(rule_editing.ask_for_file, lab), "Replace the rules with a file's (U)."),
        ]
        return self.button_row(canvas, box.right, box.y, buttons)

    def _ranked(self, rules: RuleList) -> list[int]:
        """Rules born in this cycle are held back until its last phase."""
        slots, cycle = rules.ranked(self.order, self.descending), self.session.latest
        if cycle and cycle.rules_before and not self.session.reached(BREED) and not self.condensed:
            known = {*cycle.rules_before.ids.tolist()}
            return [slot for slot in slots if rules.ids[slot] in known]
        return slots

    def _widths(
        self, canvas: Canvas, room: float, rules: RuleList, near: dict[int, Wording]
    ) -> dict[str, float]:
        action = max((canvas.measure(words.action) + 12 for words in near.values()), default=0)
        widths = {
            "rule": 52,
            "if": 0.0,
            "then": next((w for w in ACTION_WIDTHS if w >= action), ACTION_WIDTHS[-1]),
        }
        fields = sum(len(port.fields) + 2 * len(port.reals) for port in self.session.view.layout.inputs)
        wanted = min(max(fields, 6) * FIELD_WIDTH, room * 0.62)
        layout = self.session.view.layout
        if self.lab.shows_bits and not any(port.reals for port in layout.inputs):
            symbols = sum(2 + layout.tag_width + port.width for port in layout.ports if port.role != "output")
            wanted = min(wanted, WIDEST_CELL * symbols)
        for name in rules.columns:
            width = max(canvas.measure(name, STRONG) + 18, 70 if name == "origin" else 52)
            if room - sum(widths.values()) - width >= wanted or name == self.order:
                widths[name] = width
        return widths | {"if": room - sum(widths.values())}

    def _draw_headings(self, canvas: Canvas, box: Box, widths: dict[str, float]) -> None:
        x, self._columns = box.x, {}
        for name, width in widths.items():
            cell = self._columns[name] = Box(x, box.y, width, HEADINGS)
            x, sorting, (at, align, room) = x + width, name == self.order, self._place(name, cell.centre[1])
            label = name.upper() if name in ("if", "then") else name
            used = canvas.text(
                label, at, STRONG if sorting else SMALL, INK if sorting else MUTED, align, room
            )
            self.buttons.append(
                (cell, Button(name, partial(self._sort_by, name), "Click to sort by this column."))
            )
            if sorting:
                across, down = cell.x + 14 + used if name in WORDS else cell.right - 11 - used, at[1] + 1
                way = 2.5 if self.descending else -2.5
                canvas.polygon(
                    [(across - 3.5, down - way), (across + 3.5, down - way), (across, down + way)], INK
                )
        canvas.rect(Box(box.x, box.bottom, box.width, 1), RULED)

    def _place(self, column: str, y: float) -> tuple[Point, float, float]:
        cell = self._columns[column]
        if column in WORDS:
            return (cell.x + 6, y), LEFT, cell.width - 8
        return (cell.right - 4, y), RIGHT, cell.width

    def _draw_rows(self, canvas: Canvas, box: Box, rules: RuleList, near: dict[int, Wording]) -> None:
        """`near` holds more rules than can fit, from the top row on, by slot."""
        session, flow, column = self.session, self.session.flow(), self._columns["if"].inset(6, 0)
        off = [
            (line, number, session.view.wording(parse_rule(line).text))
            for line, number in rule_editing.switched_off(session).items()
            if not self.top and not self.condensed
        ]
        conditions = InWords(canvas, column.width)
        if self.lab.shows_bits:
            shown = [*near.values(), *(words for *_, words in off)]
            conditions = InBits(
                canvas, column.width, session.view.layout, flow.messages if flow else (), shown
            )
        conditions.draw_header(column.x, box.y + 1)
        if conditions.header_height:
            canvas.text("list", (box.x + 6, box.y + 9), TINY, MUTED)
        rest = box.below(conditions.header_height)
        for line, number, words in off:
            row = self._draw_row(canvas, rest, number, words, conditions, DESK)
            switch = Button(
                "Switch on", partial(rule_editing.switch_on, self.lab, line), "Put it back on the list."
            )
            self.button_row(canvas, row.right, row.y - 1, [switch])
            rest = rest.below(row.height)
        for number, (slot, words) in enumerate(near.items()):
            if number and self._height(canvas, words, conditions) > rest.height:
                break
            rest = rest.below(self._draw_rule(canvas, rest, rules, slot, conditions).height)
        if not near:
            canvas.text("None yet.", box.centre, BODY, MUTED, CENTRE)

    def _draw_rule(self, canvas: Canvas, box: Box, rules: RuleList, slot: int, conditions: InWords) -> Box:
        session, rule, ground = self.session, int(rules.ids[slot]), None
        if not self.condensed and session.latest and session.reached(ACT) and (flow := session.flow()):
            newborn = any(birth.rule == rule for birth in flow.births)
            ground = tint(GOLD, 0.18) if newborn else tint(OUTPUT, 0.1) if rule in flow.active else None
        row = self._draw_row(canvas, box, rule, rules.words(slot), conditions, ground)
        y = row.y + (PADDING + SMALL.leading) / 2
        for name in self._columns.keys() & rules.columns.keys():
            at, align, width = self._place(name, y)
            canvas.text(rules.cell(name, slot), at, SMALL, INK if name == self.order else MUTED, align, width)
        if rules.protected[slot]:
            _draw_padlock(canvas, (self._columns["rule"].right - 4, y))
        if not self.condensed:
            self.selects(canvas, row, rule)
        return row

    def _draw_row(
        self, canvas: Canvas, box: Box, rule: int, words: Wording, conditions: InWords, ground: Colour | None
    ) -> Box:
        then = self._columns["then"].inset(6, 0)
        row = box._replace(height=min(self._height(canvas, words, conditions), max(box.height, HEADINGS)))
        text = row.inset(0, PADDING / 2)
        if ground:
            canvas.rect(row.inset(0, 0.5), ground, 4)
        canvas.text(str(rule), (row.x + 6, text.y + SMALL.leading / 2), TINY, MUTED)
        conditions.draw(text._replace(x=self._columns["if"].x + 6, width=conditions.width), words)
        canvas.paragraph(words.action, text._replace(x=then.x, width=then.width), SMALL, TAGS[words.role])
        return row

    def _height(self, canvas: Canvas, words: Wording, conditions: InWords) -> float:
        action = canvas.height_of(words.action, self._columns["then"].width - 12)
        return max(conditions.height(words), action) + PADDING

    def _draw_bar(self, canvas: Canvas, box: Box, count: int) -> None:
        self._bar, self._count = Box(box.right, box.y, 18, box.height), count
        if count > 3:
            height = min(max(box.height * 6 / count, 16), box.height / 2)
            y = box.y + (box.height - height) * self.top / (count - 3)
            canvas.rect(Box(box.right + 6, y, 4, height), FAINT, 2)


def _draw_padlock(canvas: Canvas, centre: Point) -> None:
    x, y = centre
    canvas.disc((x, y - 2), 3, MUTED, hollow=1)
    canvas.rect(Box(x - 4, y - 1, 9, 7), MUTED)
