"""How often robots have been in each part of an arena."""

import numpy as np
import pygame

from animat.app.viewer.drawing.camera import Camera
from animat.app.viewer.drawing.canvas import Canvas
from animat.app.viewer.theme import GOLD
from animat.interfaces.trail import X, Y
from animat.scenarios.runs.simulation import Simulation
from animat.sim.geometry.scenery import Bounds

MOST_CELLS = 128  # along the longer side
SMALLEST_CELL = 1 / 48  # of that side or, in a large arena, of 6 m


class HeatMap:
    """An observer of a simulation."""

    def __init__(self, simulation: Simulation, bounds: Bounds) -> None:
        left, bottom, right, top = bounds
        self.simulation, self.corner = simulation, (left, bottom)
        longer = max(right - left, top - bottom)
        self.cell = max(SMALLEST_CELL * min(longer, 6), longer / MOST_CELLS)
        rows, columns = (int(np.ceil(side / self.cell)) for side in (top - bottom, right - left))
        self.visits = np.zeros((rows, columns))

    def __call__(self, first: int, last: int) -> None:
        rows, columns = self.visits.shape
        for robot in range(len(self.simulation.agents)):
            steps = self.simulation.recent(robot, first, last)
            column = ((steps[:, X] - self.corner[0]) / self.cell).astype(int)
            row = ((steps[:, Y] - self.corner[1]) / self.cell).astype(int)
            cells = np.ravel_multi_index((row, column), (rows, columns), mode="clip")
            np.add.at(self.visits.reshape(-1), cells, 1.0)

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        visits, cell, (x, y) = self.visits, self.cell, self.corner
        left, bottom, right, top = (int((v - o) // cell) for v, o in zip(camera.visible, (x, y, x, y)))
        left, bottom = max(left, 0), max(bottom, 0)
        seen = visits[bottom : max(top + 1, 0), left : max(right + 1, 0)]
        if not seen.any():
            return
        rows, columns = seen.shape
        colours = np.full((rows, columns, 4), (*GOLD, 0), np.uint8)
        colours[..., 3] = 220 * np.sqrt(seen[::-1] / visits.max())
        x, y = x + left * cell, y + bottom * cell
        area = canvas.pixels(camera.area((x, y, x + columns * cell, y + rows * cell)))
        if max(area.size) < 4 * max(canvas.surface.size):  # closer than that, one cell fills the view
            cells = pygame.image.frombytes(colours.tobytes(), (columns, rows), "RGBA")
            canvas.surface.blit(pygame.transform.scale(cells, area.size), area)
