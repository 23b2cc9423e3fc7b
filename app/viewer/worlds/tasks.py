"""Pictures of the corridor, the multiplexer and the frog."""

import math
from typing import cast

from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas, Point
from animat.app.viewer.drawing.figures import draw_cell, draw_robot, grid_of
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.theme import (
    BODY,
    FAINT,
    FLOOR,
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
    SOLID,
    TINY,
    TITLE,
    Type,
    tint,
)
from animat.app.viewer.worlds.moment import Moment, Outcome
from animat.app.viewer.worlds.picture import Picture
from animat.interfaces.tasks.corridor import Corridor
from animat.interfaces.tasks.multiplexer import Multiplexer

FROG_JUMPS = 300


def draw_verdict(canvas: Canvas, words: str, good: bool) -> None:
    at = (canvas.box.centre[0], canvas.box.bottom - 16)
    canvas.text(words, at, HEADING, OUTPUT if good else HARM, CENTRE, canvas.box.width)


class CorridorPicture(Picture):
    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        length = cast(Corridor, self.simulation.world).delay + 2
        shown = min(length, 30)  # a longer one is drawn to scale
        cells = grid_of(canvas.box.inset(16, 44), shown, 3)
        hall, arms, side = cells[shown : 2 * shown], (cells[shown - 1], cells[-1]), cells[0].width
        for cell in (*hall, *arms):
            draw_cell(canvas, cell, tint(SOLID, 0.12))
        canvas.disc(arms[moment.answer].centre, side * 0.22, GOLD)
        canvas.text("left", (arms[0].centre[0], arms[0].y - 10), SMALL, MUTED, CENTRE)
        canvas.text("right", (arms[1].centre[0], arms[1].bottom + 10), SMALL, MUTED, CENTRE)
        position = outcome.place[0] if outcome else moment.poses[0][0]
        cell, heading = hall[round(position * (shown - 1) / (length - 1))], 0.0
        (x, y), way = hall[0].centre, 1 if moment.answer else -1
        colour = INPUT if moment.poses[0][0] == 0 else FAINT  # it is in sight only from the first cell
        canvas.arrow([(x, y + way * side * 0.6), (x, y + way * (side * 0.6 + 30))], colour, 3)
        cue = f"cue: {('left', 'right')[moment.answer]}"
        canvas.text(cue, (x + 14, y + way * (side * 0.6 + 15)), BODY, INPUT if colour == INPUT else MUTED)
        if outcome and outcome.ended and outcome.command >= 0:
            cell, heading = arms[outcome.command], math.pi * (0.5 - outcome.command)
            right = outcome.command == moment.answer
            draw_verdict(canvas, "It turned as the cue said" if right else "It turned the wrong way", right)
        draw_robot(canvas, cell.centre, max(side * 0.3, 6), heading, self.colour())


class MultiplexerPicture(Picture):
    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        split, box = cast(Multiplexer, self.simulation.world).address_bits, canvas.box.inset(16, 0)
        bits = moment.bits or "".join("01"[real >= 0.5] for real in moment.reals)
        labels = [f"{real:.2f}" for real in moment.reals] or list(bits)
        address, data, middle = int(bits[:split], 2), len(bits) - split, box.centre[0]
        columns = min(data, 8 if data <= 32 else 16 if data <= 64 else 32)
        upper = grid_of(Box(box.x, box.height * 0.12, box.width, box.height * 0.17), split, 1, 60)
        lower = Box(box.x, box.height * 0.45, box.width, box.height * 0.33)
        cells = [*upper, *grid_of(lower, columns, data // columns, 60)]
        target = cells[split + address]
        canvas.rect(target.inset(-2.5), GOLD, target.width / 8)
        for cell, bit, label in zip(cells, bits, labels):
            draw_cell(canvas, cell.inset(cell.width / 40), INPUT if bit == "1" else tint(INPUT, 0.12))
            if cell.width > 16:
                style = Type(TITLE.face, round(cell.width * (0.45 if len(label) == 1 else 0.28)))
                canvas.text(label, cell.centre, style, PAPER if bit == "1" else INPUT, CENTRE)
        canvas.text(f"address {bits[:split]} = {address}", (middle, upper[0].y - 16), BODY, MUTED, CENTRE)
        bend, start = (upper[0].bottom + cells[split].y) / 2, (middle, upper[0].bottom + 4)
        x = target.centre[0]
        canvas.arrow([start, (middle, bend), (x, bend), (x, target.y - 5)], GOLD, 2)
        words = f"data bit {address} is {moment.answer}"
        canvas.text(words, (middle, cells[-1].bottom + 18), BODY, GOLD_INK, CENTRE)
        if outcome:
            right = outcome.command == moment.answer
            draw_verdict(canvas, f"It answered {outcome.command}: {'right' if right else 'wrong'}", right)


class FrogPicture(Picture):
    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        (plot,) = grid_of(Box(36, 8, canvas.box.width - 52, canvas.box.height - 62), 1, 1, math.inf)

        def place(sensed: float, jump: float) -> Point:
            return plot.x + sensed * plot.width, plot.bottom - jump * plot.height

        canvas.rect(plot, FLOOR, 0, RULED)
        canvas.line([place(0, 1), place(1, 0)], GOLD, 2)
        for end in (0, 1):
            canvas.text(str(end), (plot.x - 7, place(0, end)[1]), TINY, MUTED, RIGHT)
            canvas.text(str(end), (place(end, 0)[0], plot.bottom + 11), TINY, MUTED, CENTRE)
        canvas.text("input x", (plot.centre[0], plot.bottom + 11), SMALL, INPUT, CENTRE)
        canvas.text("jump", (plot.x - 6, plot.centre[1]), SMALL, OUTPUT, RIGHT)
        jumps = self.simulation.recent(0, max(0, moment.steps - FROG_JUMPS), moment.steps)[:, :2].tolist()
        for number, (sensed, jump) in enumerate(jumps, FROG_JUMPS - len(jumps)):
            canvas.disc(place(sensed, jump), 2.5, tint(OUTPUT, 0.15 + 0.7 * number / FROG_JUMPS))
        canvas.text("the best jump", place(0.2, 0.88), SMALL, GOLD_INK)
        canvas.line([place(moment.reals[0], 0), place(moment.reals[0], 1)], INPUT, 1.5)
        if outcome:
            canvas.disc(place(*outcome.place), 6, INK)
            miss = abs(1 - sum(outcome.place))
            draw_verdict(canvas, f"It jumped {outcome.place[1]:.2f}, off by {brief(miss)}", miss < 0.05)
