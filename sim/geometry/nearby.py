"""The scenery around one robot, copied out of the grid so that most steps need not search it."""

import math

from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.bits import lowest_one, without_lowest
from animat.jit.lanes import LANES, load, true_lanes
from animat.jit.state import State
from animat.sim.geometry.capsules import FAR, RADIUS, WINDING, Capsule, capsule_at, within
from animat.sim.geometry.scenery import Scenery

_CAPACITY = 256
_WORTHWHILE = 120  # with more capsules than this in reach, beams do better to walk the grid
_FILLED = RADIUS + 1  # the last column: 1 on the edges of filled shapes, else 0
_COLUMNS = _FILLED + 1


class Nearby(State):
    scenery: Scenery
    reach: float  # it holds every capsule this near the robot
    slack: float  # and those this much further, so that the robot can move a while
    x: float  # where it was gathered
    y: float
    version: int
    count: int
    rows: Ints  # each capsule's row in the scenery
    groups: Floats  # the capsules in groups of eight: their eight x's, then their eight y's, and so on

    def __init__(self, scenery: Scenery, reach: float, slack: float) -> None:
        self.scenery, self.reach, self.slack, self.x = scenery, reach, slack, FAR
        self.rows, self.groups = ints(_CAPACITY + 1), floats(_COLUMNS * (_CAPACITY + LANES))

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

    def find(self, x: float, y: float, reach: float) -> int:
        """As the scenery's `find`, and into the scenery's `found`, but from the copy where it can."""
        if not self.covers(x, y, reach):
            return self.scenery.find(x, y, reach)
        count = 0
        for first in range(0, self.count, LANES):
            count = self._list(first, true_lanes(within(self.eight(first), x, y, reach)), count)
        return count

    def facing(self, first: int, x: float, y: float, reach: float, depth: float) -> int:
        """As bits, which of eight capsules are in reach, less filled edges that it is over `depth` behind."""
        eight = start_x, start_y, ux, uy, _, _ = self.eight(first)
        filled = load(self.groups, first * _COLUMNS + _FILLED * LANES)
        facing = ((start_x - x) * uy - (start_y - y) * ux) * filled <= depth
        return true_lanes(within(eight, x, y, reach) & facing)

    def _list(self, first: int, chosen: int, count: int) -> int:
        """Add some of eight capsules, given as bits, to the `count` that are in `found`."""
        found = self.scenery.found
        while chosen:
            found[count], chosen = self.rows[first + lowest_one(chosen)], without_lowest(chosen)
            count += 1
        return count

    def _gather(self, x: float, y: float) -> None:
        scenery, reach, count = self.scenery, self.reach + self.slack, 0
        for index in range(scenery.find(x, y, reach)):
            row = self.rows[count] = scenery.found[index]
            count = min(count + within(capsule_at(scenery.capsules, row), x, y, reach), _CAPACITY)
        for first in range(0, count, LANES):
            for lane in range(LANES):
                row, place = self.rows[min(first + lane, count - 1)], first * _COLUMNS + lane
                for column in range(_FILLED):
                    self.groups[place + column * LANES] = scenery.capsules[row, column]
                self.groups[place + _FILLED * LANES] = abs(scenery.capsules[row, WINDING])
                if first + lane >= count:
                    self.groups[place] = FAR
        self.x, self.y, self.version, self.count = x, y, scenery.version, count

    def one(self, first: int, lane: int) -> Capsule:
        groups, at = self.groups, first * _COLUMNS + lane
        x, y, ux, uy = groups[at], groups[at + LANES], groups[at + 2 * LANES], groups[at + 3 * LANES]
        return x, y, ux, uy, groups[at + 4 * LANES], groups[at + 5 * LANES]

    def eight(self, first: int) -> Capsule:
        groups, start = self.groups, first * _COLUMNS
        return (
            load(groups, start),
            load(groups, start + LANES),
            load(groups, start + 2 * LANES),
            load(groups, start + 3 * LANES),
            load(groups, start + 4 * LANES),
            load(groups, start + 5 * LANES),
        )
