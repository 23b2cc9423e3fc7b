"""The blackboard's window: the message list, the rules, the workings, and curves of the rules' figures."""

import time
from collections.abc import Callable
from functools import partial
from threading import Event

import pygame

from animat.app.viewer.blackboard.board import Board
from animat.app.viewer.display import name_of, toggle_full_screen
from animat.app.viewer.drawing.canvas import RIGHT, Box, Canvas, Point
from animat.app.viewer.drawing.text import brief, round_up
from animat.app.viewer.panels.accounts import draw_transfers
from animat.app.viewer.panels.panel import Button, Widget
from animat.app.viewer.panels.status_line import StatusLine
from animat.app.viewer.theme import (
    CODE,
    DESK,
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
    robot_colour,
    tint,
)
from animat.files.errors import InputError, notice

SIZE = (1040, 620)  # units that it always has room for; fewer than a robot's window, so its type is larger
ROW, COLUMN, LIST, FOOTER = 20, 76, 220, 60
MOST_CURVES = 8


class Blackboard(Widget):
    ground = DESK

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.board, self.tops = board, {"rules": 0, "workings": 0}  # the first row on show of each
        self._rules = Box(0, 0, 0, 0)
        self.keys: dict[str, Callable[[], object]] = {
            "right": partial(board.turn_pages, 1),
            "space": partial(board.turn_pages, 1),
            "left": partial(board.turn_pages, -1),
            "down": partial(board.turn_pages, len(board.sheet.pages)),
            "up": partial(board.turn_pages, -len(board.sheet.pages)),
            "m": board.ask_for_messages,
            "g": board.ask_for_reward,
            "a": board.ask_for_rule,
            "p": board.ask_for_room,
            "r": board.repeat,
            "s": board.save,
            "q": board.close,
            "f11": toggle_full_screen,
        }

    def scroll(self, point: Point, notches: float) -> None:
        part = "rules" if self._rules.holds(point) else "workings"
        self.tops[part] = max(0, self.tops[part] - round(notches))

    def draw(self, canvas: Canvas) -> None:
        area = canvas.box.inset(8, 0).below(44).above(FOOTER)
        upper = area._replace(height=area.height * 0.5)
        lower, self._rules = area.below(upper.height + 8), upper.after(LIST + 8)
        workings = lower._replace(width=lower.width * 0.64)
        self._draw_toolbar(canvas)
        for draw, box in (
            (self._draw_list, upper._replace(width=LIST)),
            (self._draw_rules, self._rules),
            (self._draw_workings, workings),
            (self._draw_curves, lower.after(workings.width + 8)),
        ):
            canvas.rect(box, PAPER, 9, RULED)
            draw(canvas, box.inset(10, 6))

    def _draw_toolbar(self, canvas: Canvas) -> None:
        board, keys = self.board, self.keys
        typing = [
            Button("Messages", keys["m"], "Type this cycle's messages (M)."),
            Button(f"Reward {board.turns[board.cycle].reward:g}", keys["g"], "Type this cycle's reward (G)."),
            Button("Add rule", keys["a"], "Type a rule (A). Click one to retype it."),
            Button(
                f"{board.runner.room_name.capitalize()} {board.room}", keys["p"], "Type another number (P)."
            ),
            Button("Again", keys["r"], "Go through the cycles that you typed once more (R)."),
            Button("Wipe", board.wipe, "Forget the messages and rewards, and keep the rules."),
            Button("Save", keys["s"], "Save the rules, as typed, in a new file (S)."),
        ]
        hint = "Right and Left turn the pages. Down and Up go by whole cycles."
        pages = [
            Button(page.phase, partial(board.turn_pages, n - board.page), hint, n == board.page)
            for n, page in enumerate(board.sheet.pages)
        ]
        pages.append(Button("Next", keys["right"], hint))
        right = self.button_row(
            canvas, self.button_row(canvas, canvas.box.right - 8, 9, typing, 26) - 14, 9, pages, 26
        )
        right -= canvas.text(f"cycle {board.cycle + 1}", (right - 8, 22), HEADING, INK, RIGHT)
        canvas.text(board.name, (8, 22), TITLE, width=right - 26)

    def _draw_list(self, canvas: Canvas, box: Box) -> None:
        sheet = self.board.sheet
        parts = (
            ("Message list", sheet.read, INPUT),
            ("Posted", sheet.posted * (self.board.page > 0), OUTPUT),
        )
        for number, (heading, messages, colour) in enumerate(parts):
            y, fitting = box.y + number * box.height / 2 + ROW / 2, int(box.height / 2 // ROW) - 1
            canvas.text(
                heading + f" ({fitting} of {len(messages)})" * (len(messages) > fitting), (box.x, y), HEADING
            )
            for row, (bits, source) in enumerate(messages[:fitting], 1):
                used = canvas.text(source, (box.right, y + row * ROW), TINY, MUTED, RIGHT)
                canvas.text(bits, (box.x, y + row * ROW), CODE, colour, width=box.width - used - 4)
        if not sheet.read:
            canvas.text("Empty. Press M to type some.", (box.x, box.y + 1.5 * ROW), SMALL, MUTED)

    def _draw_rules(self, canvas: Canvas, box: Box) -> None:
        """Where they do not all fit, those that matched come first."""
        board, sheet = self.board, self.board.sheet
        columns, fitting, rules = sheet.pages[board.page].columns, int(box.height // ROW) - 1, [*sheet.rules]
        if len(rules) > fitting:
            rules.sort(key=lambda rule: rule.id not in sheet.matched)
        top = self.tops["rules"] = min(self.tops["rules"], max(0, len(rules) - fitting))
        left, more = box.right - COLUMN * len(columns), ", scroll for more" * (len(rules) > fitting)
        canvas.text(
            f"Rules: {len(sheet.matched)} of {len(rules)} match{more}", (box.x, box.y + ROW / 2), HEADING
        )
        for number, heading in enumerate(columns, 1):
            canvas.text(heading, (left + number * COLUMN, box.y + ROW / 2), SMALL, MUTED, RIGHT)
        for number, rule in enumerate(rules[top:][:fitting], 1):
            row, matched = Box(box.x - 4, box.y + number * ROW, box.width + 8, ROW), rule.id in sheet.matched
            y, active = row.centre[1], board.page > 0 and rule.id in sheet.active
            canvas.rect(row.inset(0, 1), tint(OUTPUT, 0.16) if active else tint(INPUT, 0.09 * matched), 4)
            canvas.text(str(rule.id), (box.x, y), STRONG, robot_colour(rule.id))
            x = (
                box.x
                + 38
                + canvas.text(
                    rule.text, (box.x + 30, y), CODE, INK if matched else MUTED, width=left - box.x - 30
                )
            )
            canvas.text(rule.comment, (x, y), TINY, MUTED, width=left - x)
            for column, cells in enumerate(columns.values(), 1):
                canvas.text(
                    cells.get(rule.id, ""), (left + column * COLUMN, y), SMALL, INK, RIGHT, COLUMN - 4
                )
            self.buttons.append(
                (row, Button(f"rule {rule.id}", partial(board.ask_for_rule, rule.id), "Click to retype it."))
            )

    def _draw_workings(self, canvas: Canvas, box: Box) -> None:
        page = self.board.sheet.pages[self.board.page]
        rows, fitting = len(page.workings) + len(page.transfers), int(box.height // ROW) - 2
        top = self.tops["workings"] = min(
            self.tops["workings"], max(0, rows - fitting + 2 * bool(page.transfers))
        )
        canvas.text(f"Workings{', scroll for more' * (rows > fitting)}", (box.x, box.y + ROW / 2), HEADING)
        box = box.below(ROW + 2)
        for line in page.workings[top:]:
            if box.height >= SMALL.leading:
                box = box.below(canvas.paragraph(line, box) + 3)
        draw_transfers(canvas, box, page.transfers[max(0, top - len(page.workings)) :])

    def _draw_curves(self, canvas: Canvas, box: Box) -> None:
        """For the rules whose figures have moved most, up to the cycle on show."""
        board = self.board
        sheets = board.sheets[: board.cycle + 1]
        for number, name in enumerate(board.sheet.curves):
            height = box.height / len(board.sheet.curves)
            plot = Box(box.x + 34, box.y + number * height + ROW + 6, box.width - 56, height - ROW - 14)
            canvas.text(f"{name.capitalize()}, by cycle", (box.x, plot.y - ROW / 2 - 6), HEADING)
            history = [
                {r.id: float(r.figures[name]) for r in sheets[0].rules},
                *(s.curves[name] for s in sheets),
            ]
            history = history[: len(history) - (board.page < 2)]
            lines = {r: [(n, each[r]) for n, each in enumerate(history) if r in each] for r in history[-1]}
            moved = sorted(lines, key=lambda r: -abs(lines[r][-1][1] - lines[r][0][1]))[:MOST_CURVES]
            values = [0.0, *(value for rule in moved for _, value in lines[rule])]
            low, high = -round_up(-min(values)), round_up(max(values)) or 1
            for level, y in ((low, plot.bottom), (high, plot.y)):
                canvas.rect(Box(plot.x, y, plot.width, 1), RULED)
                canvas.text(brief(level), (plot.x - 4, y), TINY, MUTED, RIGHT)
            for rule in moved:
                points = [
                    (
                        plot.x + plot.width * n / len(sheets),
                        plot.bottom - plot.height * (v - low) / (high - low),
                    )
                    for n, v in lines[rule]
                ]
                canvas.line(points, robot_colour(rule), 1.6)
                canvas.text(str(rule), (points[-1][0] + 4, points[-1][1]), STRONG, robot_colour(rule))


class BlackboardWindow:
    def __init__(self, board: Board) -> None:
        self.board, self.blackboard, self._pointer = board, Blackboard(board), (0.0, 0.0)
        self._screen: tuple[object, ...] = ()

    def run(self, interrupt: Event) -> None:
        while not (self.board.closed or interrupt.is_set()):
            self.frame()
            time.sleep(1 / 30)
        if self.board.unsaved:  # it ended with no chance to ask
            self.board.save()
            notice(self.board.notice)

    def frame(self) -> None:
        screen, events, asked = pygame.display.get_surface(), pygame.event.get(), False
        assert screen is not None
        if fresh := (screen, screen.size) != self._screen:
            self._screen = (screen, screen.size)
            self.canvas = Canvas(screen, max(min(screen.width / SIZE[0], screen.height / SIZE[1]), 0.2))
            footer = self.canvas.box.inset(8, 0).below(self.canvas.box.height - FOOTER + 6)
            self.status = StatusLine(self.board, self.canvas, footer, footer)
        for event in events:
            question = self.board.question
            try:
                if not (asked and event.type == pygame.TEXTINPUT):  # the letter of the key that asked
                    self._handle(event)
            except InputError as error:
                self.board.say(f"Not done: {error}", refused=True)
            asked = self.board.question is not question
        if pygame.display.get_surface() is screen:
            if fresh or events:
                screen.fill(DESK)
                self.blackboard.paint(self.canvas)
            self.status.draw(1 / 30)
            pygame.display.flip()

    def _handle(self, event: pygame.Event) -> None:
        board, blackboard = self.board, self.blackboard
        if hasattr(event, "pos"):
            self._pointer = (event.pos[0] / self.canvas.scale, event.pos[1] / self.canvas.scale)
        if event.type == pygame.QUIT:
            board.close()
        elif board.question:
            self.status.take(event)
        elif event.type == pygame.KEYDOWN:
            board.refused, self.status.hint = False, ""
            blackboard.keys.get(name_of(event), lambda: None)()
        elif event.type == pygame.MOUSEBUTTONDOWN:
            blackboard.press(self._pointer, event.button)
        elif event.type == pygame.MOUSEWHEEL:
            blackboard.scroll(self._pointer, event.y)
        elif event.type == pygame.MOUSEMOTION:
            self.status.hint = blackboard.hint(self._pointer)
