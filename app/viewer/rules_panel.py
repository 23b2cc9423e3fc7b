"""The rules as a table that sorts and scrolls, with the latest births and deaths under it."""

from animat.app.viewer.canvas import CENTRE, LEFT, RIGHT, Box, Canvas, Point
from animat.app.viewer.census import Census
from animat.app.viewer.cycle import ACT, BREED
from animat.app.viewer.panel import Panel, found_at
from animat.app.viewer.session import Session
from animat.app.viewer.theme import (
    BODY,
    DESK,
    FAINT,
    GOLD,
    GOLD_INK,
    HEADING,
    INK,
    INTERNAL,
    MUTED,
    OUTPUT,
    RULED,
    SMALL,
    STRONG,
    TINY,
    tint,
)

ROW = 21
WORDS = ("rule", "if", "then", "origin")  # the columns that are set to the left, and first sorted upwards
DEED_INKS = {"remember": INTERNAL, "post": MUTED}
SHORT = {"numerosity": "num", "prediction": "pred", "experience": "exper", "fitness": "fitn", "error": "err"}


class RulesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.order, self.descending, self.top = "", True, 0
        self._columns: dict[str, Box] = {}
        self._rows: dict[int, Box] = {}  # by rule
        self._bar, self._hidden, self._sliding = Box(0, 0, 0, 0), 0, False

    def press(self, point: Point, button: int) -> None:
        self._sliding = self._bar.holds(point)
        self.drag(point)
        for name, heading in self._columns.items():
            if heading.holds(point):
                self.descending = not self.descending if name == self.order else name not in WORDS
                self.order, self.top = name, 0
        if (rule := found_at(point, self._rows)) is not None:
            self.session.selected = None if rule == self.session.selected else rule

    def drag(self, point: Point) -> None:
        if self._sliding:
            self.top = max(0, round((point[1] - self._bar.y) / self._bar.height * self._hidden))

    def scroll(self, point: Point, notches: float) -> None:
        self.top = max(0, self.top - round(3 * notches))

    def draw(self, canvas: Canvas) -> None:
        box, rules = canvas.box.inset(8, 4), self.session.rules()
        used = canvas.text("Rules", (box.x, box.y + 12), HEADING) + 10
        self._rows, self._columns = {}, {}
        if not rules:
            canvas.text("This controller has no rules.", box.centre, BODY, MUTED, CENTRE)
            return
        if self.order not in (*WORDS, *rules.columns):
            self.order = next(iter(rules.columns))
        slots = self._ranked(rules)
        frozen = ", frozen" * self.session.agent.controller.frozen
        used += canvas.text(f"{len(slots):,}{frozen}", (box.x + used, box.y + 12), SMALL, MUTED) + 20
        self._draw_news(canvas, (box.right, box.y + 12), box.width - used)
        self._draw_headings(canvas, Box(box.x, box.y + 26, box.width - 10, ROW), rules)
        self._draw_rows(canvas, box.below(28 + ROW), rules, slots)

    def _ranked(self, rules: Census) -> list[int]:
        slots, cycle = rules.ranked(self.order, self.descending), self.session.latest
        if cycle and cycle.rules_before and not self.session.reached(BREED):
            return [slot for slot in slots if rules.ids[slot] == cycle.rules_before.ids[slot]]
        return slots

    def _draw_news(self, canvas: Canvas, at: Point, width: float) -> None:
        now = self.session.simulation.steps - (not self.session.reached(BREED))
        for step, news in [item for item in self.session.news if item[0] <= now][-1:]:
            canvas.text(f"Step {step:,}: {news}", at, SMALL, GOLD_INK if step == now else MUTED, RIGHT, width)

    def _draw_headings(self, canvas: Canvas, box: Box, rules: Census) -> None:
        figures = {name: 70 if name in ("origin", "strength") else 52 for name in rules.columns}
        widths = {"rule": 62, "if": 0.0, "then": max(86, box.width * 0.13)} | figures
        widths["if"], x = box.width - sum(widths.values()), box.x
        for name, width in widths.items():
            cell = self._columns[name] = Box(x, box.y, width, ROW)
            x, sorting = x + width, name == self.order
            label = name.upper() if name in ("if", "then") else SHORT.get(name, name)
            used = self._write(canvas, name, label, cell.centre[1], sorting)
            if sorting:
                across, down = (
                    cell.x + 14 + used if name in WORDS else cell.right - 12 - used,
                    cell.centre[1] + 1,
                )
                way = 2.5 if self.descending else -2.5
                canvas.polygon(
                    [(across - 3.5, down - way), (across + 3.5, down - way), (across, down + way)], INK
                )
        canvas.rect(Box(box.x, box.bottom, box.width, 1), RULED)

    def _write(self, canvas: Canvas, column: str, text: str, y: float, strong: bool) -> float:
        at, align, width = self._place(column, y)
        return canvas.text(text, at, STRONG if strong else SMALL, INK if strong else MUTED, align, width)

    def _place(self, column: str, y: float) -> tuple[Point, float, float]:
        cell = self._columns[column]
        if column in WORDS:
            return (cell.x + 6, y), LEFT, cell.width - 8
        return (cell.right - 4, y), RIGHT, cell.width

    def _draw_rows(self, canvas: Canvas, box: Box, rules: Census, slots: list[int]) -> None:
        session, rows = self.session, int(box.height // ROW)
        self.top = max(0, min(self.top, len(slots) - rows))
        flow = session.flow() if session.latest and session.reached(ACT) else None
        active = {bidder.rule for bidder in flow.bidders if bidder.active} if flow else set()
        before = session.latest.rules_before if session.latest else None
        for number, slot in enumerate(slots[self.top : self.top + rows]):
            rule = int(rules.ids[slot])
            row = self._rows[rule] = Box(box.x, box.y + number * ROW, box.width - 10, ROW)
            newborn = before is not None and before.ids[slot] != rule
            if newborn or rule in active or rule == session.selected:
                ground = tint(GOLD, 0.18) if newborn else tint(OUTPUT, 0.1) if rule in active else DESK
                canvas.rect(row.inset(0, 0.5), ground, 4, INK if rule == session.selected else None)
            self._draw_row(canvas, row.centre[1], rules, slot)
        self._bar, self._hidden = Box(box.right - 10, box.y, 18, box.height), len(slots) - rows
        if len(slots) > rows > 0:
            height = max(box.height * rows / len(slots), 16)
            y = box.y + (box.height - height) * self.top / (len(slots) - rows)
            canvas.rect(Box(box.right - 4, y, 4, height), FAINT, 2)
        if not slots:
            canvas.text("None yet.", box.centre, BODY, MUTED, CENTRE)

    def _draw_row(self, canvas: Canvas, y: float, rules: Census, slot: int) -> None:
        words = rules.words(slot)
        cells = {"rule": f"#{rules.ids[slot]}", "if": words.condition, "then": words.deed}
        inks = {"if": INK, "then": DEED_INKS.get(words.deed.partition(" ")[0], OUTPUT), self.order: INK}
        for name, text in (cells | {name: rules.cell(name, slot) for name in rules.columns}).items():
            at, align, width = self._place(name, y)
            canvas.text(text, at, TINY if name == "rule" else SMALL, inks.get(name, MUTED), align, width)
