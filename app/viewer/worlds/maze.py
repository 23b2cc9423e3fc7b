"""A maze, with the move that the rules favour in each cell and what they bid for it."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import cast

from animat.app.viewer.drawing.canvas import CENTRE, Box, Canvas, Point
from animat.app.viewer.drawing.figures import draw_cell, draw_robot, grid_of
from animat.app.viewer.drawing.text import brief
from animat.app.viewer.theme import FAINT, GOLD, HARM, INK, INPUT, MUTED, OUTPUT, SOLID, TINY, tint
from animat.app.viewer.worlds.moment import Moment, Outcome
from animat.app.viewer.worlds.picture import Picture
from animat.interfaces.tasks.maze import MazeWorld
from animat.interfaces.trail import ENDED, X, Y
from animat.scenarios.runs.simulation import Simulation
from animat.sim.maze import DIRECTIONS, FOOD, OBSTACLES, Maze

MOVES = tuple(DIRECTIONS.values())  # by command: down and across
TRAIL_STEPS = 30
LEAST_SPREAD = 0.3  # of the highest bid, from palest to deepest gold; less would paint noise as a slope
ARROW_CELL, FIGURE_CELL = 12, 34  # the smallest cells that have room for an arrow, and for its figure


class MazePicture(Picture):
    def __init__(self, simulation: Simulation) -> None:
        super().__init__(simulation)
        self.world = cast(MazeWorld, simulation.world)
        self.cells: list[Box] = []  # as last drawn

    def draw(self, canvas: Canvas, moment: Moment, outcome: Outcome | None) -> None:
        world = self.world
        self.cells = cells = grid_of(canvas.box.inset(8), world.width, world.height)
        here, side = self._cell_at(moment.poses[0]), cells[0].width
        best = self.best_moves() if side >= ARROW_CELL else {}
        low, high = (end((value for _, value in best.values()), default=0) for end in (min, max))
        low = min(low, high - LEAST_SPREAD * abs(high))
        seen = world.maze.neighbours(here)
        for number, (cell, symbol) in enumerate(zip(cells, world.maze.cells)):
            colour = tint(SOLID, 1 if symbol == "O" else 0.7 if symbol in OBSTACLES else 0.08)
            if number in best:
                colour = tint(GOLD, 0.6 * (best[number][1] - low) / (high - low or 1), colour)
            if number in seen and side >= ARROW_CELL:
                canvas.rect(cell.inset(-0.5), INPUT, side / 9)
            draw_cell(canvas, cell.inset(0.6 * (number in seen)), colour)
            if symbol in FOOD:
                canvas.disc(cell.centre, side * 0.28, GOLD, hollow=side * 0.13 * (symbol == "G"))
            if number in best:
                _draw_move(canvas, cell, *best[number])
        self._draw_trail(canvas, moment.steps)
        self._draw_animat(canvas, here, outcome)

    def best_moves(self) -> dict[int, tuple[int, float]]:
        """For each cell that the rules bid in: the highest bid's command, and that bid."""
        agent, maze = self.simulation.agents[0], self.world.maze
        layout = agent.bus.layout
        if layout.inputs != (self.world.observation,):  # other detectors see what the cell does not tell
            return {}
        views = _views(maze)
        best = {}
        for view in set(views.values()):
            values = agent.controller.appraise([(layout.tag(0) + view).ljust(layout.length, "0")])
            if bids := [(value, command) for command, value in enumerate(values) if value]:
                best[view] = max(bids)[::-1]
        return {cell: best[view] for cell, view in views.items() if view in best}

    def _cell_at(self, place: Sequence[float]) -> int:
        return int(self.world.height - place[1]) * self.world.width + int(place[0])

    def _draw_trail(self, canvas: Canvas, until: int) -> None:
        for step in self.simulation.recent(0, max(0, until - TRAIL_STEPS), until)[::-1].tolist():
            if step[ENDED]:
                return
            cell = self.cells[self._cell_at((step[X], step[Y]))]
            canvas.disc((cell.x + cell.width * 0.16, cell.y + cell.width * 0.16), cell.width * 0.06, FAINT)

    def _draw_animat(self, canvas: Canvas, here: int, outcome: Outcome | None) -> None:
        centre, side = self.cells[here].centre, self.cells[here].width
        if outcome is None or outcome.command < 0:
            return canvas.disc(centre, side * 0.26, self.colour())
        (down, across), there = MOVES[outcome.command], self._cell_at(outcome.place)
        tip = _moved(centre, outcome.command, side * 0.68)
        canvas.arrow([centre, tip], HARM if there == here else OUTPUT, max(1.5, side / 20))
        draw_robot(canvas, self.cells[there].centre, side * 0.22, math.atan2(-down, across), self.colour())


@lru_cache(4)
def _views(maze: Maze) -> dict[int, str]:
    return {cell: maze.view(cell) for cell in maze.distances}


def _draw_move(canvas: Canvas, cell: Box, command: int, value: float) -> None:
    (x, y), side = cell.centre, cell.width
    if side >= FIGURE_CELL:
        canvas.text(brief(value), (x, cell.bottom - side * 0.1 - 6), TINY, INK, CENTRE)
        y -= 6
    reach = side * (0.17 if side >= FIGURE_CELL else 0.26) / math.hypot(*MOVES[command])
    canvas.arrow(
        [_moved((x, y), command, -reach), _moved((x, y), command, reach)], MUTED, min(side / 30, 1.6)
    )


def _moved(start: Point, command: int, reach: float) -> Point:
    down, across = MOVES[command]
    return start[0] + across * reach, start[1] + down * reach
