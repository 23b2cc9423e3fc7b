"""The scenery around one robot, copied out of the grid so that most steps need not search it."""

import math

from animat.jit.arrays import Floats2D, floats
from animat.jit.lanes import LANES, load, true_lanes
from animat.jit.state import State
from animat.sim.geometry.capsules import FAR, RADIUS, Capsule, X, capsule_at, within
from animat.sim.geometry.scenery import Scenery

_CAPACITY = 256
_WORTHWHILE = 40  # with more capsules than this in reach, beams do better to walk the grid


class Nearby(State):
    scenery: Scenery
    reach: float  # it holds every capsule this near the robot
    slack: float  # and those this much further, so that the robot can move a while
    x: float  # where it was gathered
    y: float
    version: int
    count: int
    columns: Floats2D  # a table of capsules, transposed

    def __init__(self, scenery: Scenery, reach: float, slack: float) -> None:
        self.scenery, self.reach, self.slack, self.x = scenery, reach, slack, FAR
        self.columns = floats(RADIUS + 1, _CAPACITY + LANES)

    def widen(self, reach: float) -> None:
        """Serve a longer reach too, if the scenery is sparse enough for that to pay."""
        if self.scenery.used * min(1, math.pi * reach * reach / self.scenery.area) <= _WORTHWHILE:
            self.reach, self.x = max(self.reach, reach), FAR

    def covers(self, x: float, y: float, reach: float) -> bool:
        """Bring the copy up to date, and say whether it holds all that is within reach of a point."""
        if reach > self.reach:
            return False
        dx, dy = x - self.x, y - self.y
        if dx * dx + dy * dy > self.slack * self.slack or self.version != self.scenery.version:
            self._gather(x, y)
        return self.count < _CAPACITY

    def _gather(self, x: float, y: float) -> None:
        scenery, reach, count = self.scenery, self.reach + self.slack, 0
        for index in range(scenery.find(x, y, reach)):
            row = scenery.found[index]
            for column in range(RADIUS + 1):
                self.columns[column, count] = scenery.capsules[row, column]
            count = min(count + within(capsule_at(scenery.capsules, row), x, y, reach), _CAPACITY)
        for lane in range(LANES):
            self.columns[X, count + lane] = FAR
        self.x, self.y, self.version, self.count = x, y, scenery.version, count

    def touching(self, first: int, x: float, y: float, reach: float) -> int:
        """Which of eight capsules are within reach of a point, as bits."""
        table, size = self.columns, _CAPACITY + LANES
        eight = (
            load(table, first),
            load(table, first + size),
            load(table, first + 2 * size),
            load(table, first + 3 * size),
            load(table, first + 4 * size),
            load(table, first + 5 * size),
        )
        return true_lanes(within(eight, x, y, reach))

    def capsule(self, number: int) -> Capsule:
        table = self.columns
        x, y, ux, uy = table[0, number], table[1, number], table[2, number], table[3, number]
        return x, y, ux, uy, table[4, number], table[5, number]
