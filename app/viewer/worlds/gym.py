"""Pictures of Gymnasium worlds: the frozen lake, the cart and pole, and gauges for any other."""

import math
from typing import cast

from animat.app.viewer.drawing.canvas import CENTRE, RIGHT, Box, Canvas, towards
from animat.app.viewer.drawing.figures import draw_cell, grid_of
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.theme import (
    BODY,
    GOLD,
    HEADING,
    INK,
    INPUT,
    MUTED,
    OUTPUT,
    PAPER,
    RULED,
    SMALL,
    SOLID,
    tint,
)
from animat.app.viewer.worlds.moment import Moment, Outcome
from animat.app.viewer.worlds.picture import Picture
from animat.interfaces.tasks.gym import GymWorld
from animat.scenarios.runs.simulation import Simulation

GAUGES = 12
LAKE_MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # by action, on the screen


class GymPicture(Picture):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation)
        self.world = cast(GymWorld, simulation.world)
        self.spans: dict[int, float] = {}  # the greatest size that each number has shown

    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        box, name = canvas.box.inset(16, 32), self.world.name
        canvas.text(name, (box.centre[0], 14), BODY, MUTED, CENTRE, box.width)
        if self.world.family == "FrozenLake":
            self._lake(canvas, box, int(moment.reals[0]), outcome)
        elif self.world.family == "CartPole":
            self._cart(canvas, box._replace(height=box.height * 0.6), moment.reals, outcome)
            self._gauges(canvas, box.below(box.height * 0.66), moment.reals)
        else:
            self._gauges(canvas, box, moment.reals)
        if outcome:
            words = f"action {self.world.first_action + outcome.command}, reward {brief(outcome.reward)}"
            at = (box.centre[0], box.bottom + 17)
            canvas.text(words + ", episode over" * outcome.ended, at, HEADING, OUTPUT, CENTRE)

    def _lake(self, canvas: Canvas, box: Box, state: int, outcome: Outcome | None) -> None:
        tiles = self.world.env.unwrapped.desc
        cells = grid_of(box, tiles.shape[1], tiles.shape[0])
        side, (x, y) = cells[0].width, cells[state].centre
        for cell, tile in zip(cells, tiles.ravel()):
            draw_cell(canvas, cell, tint(INPUT, 0.1))
            if tile in (b"H", b"G"):
                canvas.disc(
                    cell.centre, side * (0.36 if tile == b"H" else 0.26), SOLID if tile == b"H" else GOLD
                )
        if outcome:
            across, down = LAKE_MOVES[outcome.command]
            canvas.arrow([(x, y), (x + across * side * 0.62, y + down * side * 0.62)], OUTPUT, 3)
        canvas.disc((x, y), side * 0.22, self.colour())

    def _cart(self, canvas: Canvas, box: Box, state: tuple[float, ...], outcome: Outcome | None) -> None:
        position, _, angle, _ = state
        x, y = box.centre[0] + position / 2.4 * (box.width / 2 - 30), box.bottom - 24
        canvas.rect(Box(box.x, y + 15, box.width, 3), SOLID)
        canvas.rect(Box(x - 30, y - 13, 60, 26), self.colour(), 6)
        canvas.line([(x, y), towards((x, y), angle - math.pi / 2, box.height * 0.7)], GOLD, 7)
        canvas.disc((x, y), 5, PAPER)
        if outcome:
            way = 1 if outcome.command else -1
            canvas.arrow([(x - way * 66, y), (x - way * 34, y)], OUTPUT, 3)

    def _gauges(self, canvas: Canvas, box: Box, numbers: tuple[float, ...]) -> None:
        shown = numbers[: min(GAUGES, int(box.height // 18))]
        pitch = min(box.height / max(len(shown), 1), 36)
        for number, value in enumerate(shown):
            span = self.spans[number] = max(self.spans.get(number, 1e-9), abs(value))
            y = box.centre[1] + (number + 0.5 - len(shown) / 2) * pitch
            track = Box(box.x + 80, y - 4, box.width - 140, 8)
            length = value / span * track.width / 2
            canvas.text(self.world.coding.names[number], (box.x, y), SMALL, MUTED, width=76)
            canvas.rect(track, RULED, 4)
            canvas.rect(Box(track.centre[0] + min(length, 0), track.y, abs(length), 8), INPUT)
            canvas.text(brief(value), (box.right, y), SMALL, INK, RIGHT)
