"""Where robots have been and where they have hit things, gathered from every step in bounded memory."""

from collections import deque

import numpy as np

from animat.interfaces.trail import BUMPED, X, Y
from animat.jit.arrays import floats
from animat.scenarios.runs.simulation import Simulation
from animat.sim.geometry.scenery import Bounds

HEAT_CELLS = 192  # along the longer side, at most
HEAT_CELL = 0.125  # metres, at least
MARKS = 80


class Footprints:
    """An observer of a simulation."""

    def __init__(self, simulation: Simulation, bounds: Bounds) -> None:
        left, bottom, right, top = bounds
        self.simulation, self.corner = simulation, (left, bottom)
        self.cell = max(HEAT_CELL, max(right - left, top - bottom) / HEAT_CELLS)
        rows, columns = (int(np.ceil(side / self.cell)) for side in (top - bottom, right - left))
        self.visits = floats(rows, columns)
        self.marks: deque[tuple[int, float, float, float]] = deque(maxlen=MARKS)  # step, x, y, heading

    def __call__(self, first: int, last: int) -> None:
        rows, columns = self.visits.shape
        for robot in range(len(self.simulation.agents)):
            steps = self.simulation.recent(robot, first, last)
            column = np.minimum(((steps[:, X] - self.corner[0]) / self.cell).astype(int), columns - 1)
            row = np.minimum(((steps[:, Y] - self.corner[1]) / self.cell).astype(int), rows - 1)
            np.add.at(self.visits.reshape(-1), row * columns + column, 1.0)
            bumps = np.flatnonzero(steps[:, BUMPED])[-MARKS:]
            self.marks.extend(zip((bumps + first + 1).tolist(), *steps[bumps, :3].T.tolist()))
