"""Paint walls and food in a maze."""

from typing import ClassVar, cast

import pygame

from animat.app.viewer.drawing.canvas import Canvas, Point
from animat.app.viewer.drawing.figures import draw_cell
from animat.app.viewer.panels.world import WorldPanel
from animat.app.viewer.session.edit import Edit
from animat.app.viewer.session.playback import Playback
from animat.app.viewer.session.session import Session
from animat.app.viewer.theme import INPUT, tint
from animat.app.viewer.worlds.maze import MazePicture
from animat.sim.maze import EMPTY

SYMBOLS = {"Wall": "O", "Food": "F", "Erase": EMPTY}


class MazeEditor(WorldPanel):
    tools: ClassVar[dict[str, str]] = {
        "Look": "A click changes nothing. Each cell shows its best move, and what the rules bid for it.",
        "Wall": "Click or drag to build walls. The right button erases.",
        "Food": "Click to place food.",
        "Erase": "Click or drag to empty cells.",
    }

    def __init__(self, playback: Playback, session: Session) -> None:
        super().__init__(playback, session)
        self.picture = cast(MazePicture, session.picture)
        self._symbol, self._painted = "", dict[int, None]()  # cells, in the order in which they were painted

    @property
    def busy(self) -> bool:
        return bool(self._symbol)

    def draw_over(self, canvas: Canvas) -> None:
        for cell in self._painted:
            draw_cell(canvas, self.picture.cells[cell], tint(INPUT, 0.55))

    def grab(self, point: Point, mouse_button: int) -> None:
        if self.tool in SYMBOLS:
            self._symbol = EMPTY if mouse_button == pygame.BUTTON_RIGHT else SYMBOLS[self.tool]
            self.drag(point)

    def drag(self, point: Point) -> None:
        point, symbols = self.in_picture(point), self.picture.world.maze.cells
        for cell, box in enumerate(self.picture.cells if self._symbol else ()):
            if box.holds(point) and symbols[cell] != self._symbol:
                self._painted[cell] = None

    def release(self, point: Point) -> None:
        symbol, cells, self._symbol, self._painted = self._symbol, self._painted, "", {}
        places = (divmod(cell, self.picture.world.width) for cell in cells)
        edits = [
            Edit("set_cell", {"row": row, "column": column, "to": symbol}, "maze") for row, column in places
        ]
        if edits:
            self.lab.edit_world(*edits)
