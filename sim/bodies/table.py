"""One table of bodies: robots, pucks, movers, and the food, things and regions that are only sensed."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from animat.jit.arrays import Flags, Floats, Floats2D, Ints, flags, floats, ints
from animat.jit.bits import lowest_one, without_lowest
from animat.jit.lanes import LANES, load, true_lanes
from animat.jit.state import State, bounded
from animat.sim.bodies.grid import END, WrappedGrid
from animat.sim.geometry.capsules import COLUMNS, FAR, Capsule, capsule_at, clearance, table_of, travel
from animat.sim.geometry.regions import Patch
from animat.sim.geometry.shapes import MAX_COORDINATE, Outline

# The labels of what belongs to no group. A group's label is its place among the table's groups.
SCENERY, ROBOT, MOVER = -1, -2, -3
NOBODY = -1

_FEW_ROBOTS = 64  # so many are searched faster than they are kept in a grid
_CELL = 16  # the side of the grid's cells, in radii of the largest robot
_MOST_MEMBERS = 100_000


class Body(State):
    """A robot or a mover: a row of the table that moves by itself."""

    saved: ClassVar[tuple[str, ...]] = ("x", "y", "vx", "vy")

    x: float = bounded(-FAR, FAR)
    y: float = bounded(-FAR, FAR)
    vx: float = bounded(-FAR, FAR)  # metres a step, as others expect it to go on
    vy: float = bounded(-FAR, FAR)
    cos: float  # of its heading
    sin: float
    turns: bool  # its heading matters to its hull
    number: int  # its row
    extent: float  # the radius of a circle about its pose that holds it
    capsules: Floats2D  # its hull, in its own frame

    def __init__(self, outline: Outline) -> None:
        self.capsules, self.extent, self.cos = table_of(np.array(outline.segments())), outline.extent, 1.0

    def stop_coasting(self) -> None:
        """Bring its own fields up to date, if the table's arrays have been moving it."""


class Group(State):
    """The rows that share a label. Its arrays are views of the table's, with an item for each member."""

    saved = ("xs", "ys", "shown")

    label: int
    first: int  # its first row
    edition: int  # goes up whenever a member is put somewhere else
    xs: Floats = bounded(-4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
    ys: Floats = bounded(-4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
    shown: Flags  # a member that is not shown can be neither sensed nor touched

    def __init__(
        self, bodies: "Bodies", name: str, count: int, radius: float = 0.0, pushable: bool = False
    ) -> None:
        """Its members are discs, unless `reshape` says otherwise. It has rows once the table next enlists."""
        self.bodies, self.name, self.pushable, self.label = bodies, name, pushable, len(bodies.groups)
        self.xs, self.ys, self.shown = floats(count), floats(count), flags(count)
        self.sizes = np.tile((0.0, 0.0, radius), (count, 1))  # half the width and height, or else a radius
        bodies.groups.append(self)

    def resize(self, count: int) -> None:
        """New members are not shown."""
        if count != len(self.xs):
            kept = min(count, len(self.xs))
            for name in ("xs", "ys", "shown", "sizes"):
                old = getattr(self, name)
                setattr(self, name, np.zeros((count, *old.shape[1:]), old.dtype))
                getattr(self, name)[:kept] = old[:kept]
            self.bodies.enlist()

    def reshape(self, members: Any, sizes: Any) -> None:
        """Give some members, by index or by slice, the last three numbers of a `Patch`."""
        self.sizes[members] = sizes
        across, up, radii = self.sizes.T
        self.bodies.extents[self.first : self.first + len(radii)] = np.sqrt(across * across + up * up) + radii

    def remember(self) -> int:
        return len(self.xs)

    def recall(self, memo: Any) -> None:
        if memo not in range(_MOST_MEMBERS):
            raise ValueError("a group should have a whole number of members")
        self.resize(memo)

    def restored(self) -> None:
        self.edition += 1


class Bodies(State):
    """The rows are the robots, then what can be pushed, then the movers, and then what is only sensed.

    Bounding circles are searched eight at a time or, if there are many robots, through a grid.
    """

    robots: int  # each of these four is the row at which that section ends
    pushable: int
    solids: int
    count: int

    xs: Floats
    ys: Floats
    coss: Floats  # of the headings
    sins: Floats
    vxs: Floats  # metres a step
    vys: Floats
    extents: Floats
    shown: Flags
    labels: Ints
    members: Ints  # each row's place among those with its label
    hulls: Floats2D  # the capsules of the solid rows, each in its body's frame
    firsts: Ints  # where each solid row's capsules begin, and then where the last ones end
    sizes: Floats2D  # as in `Group`

    fastest: float  # no body's velocity is more than this
    grids: tuple[WrappedGrid, ...]  # one, of the robots, if there are many
    largest_robot: float
    found: Ints  # what `find` found

    def __init__(self) -> None:
        self.groups: list[Group] = []
        self._robots: Sequence[Body] = ()
        self._movers: Sequence[Body] = ()

    def enlist(self, robots: Sequence[Body] | None = None, movers: Sequence[Body] | None = None) -> None:
        """Lay the rows out afresh, with other robots or movers if they are given."""
        for mover in self._movers:
            mover.stop_coasting()
        self._robots = robots = self._robots if robots is None else robots
        self._movers = movers = self._movers if movers is None else movers
        pushed, sensed = ([g for g in self.groups if g.pushable == side] for side in (True, False))
        self.robots = len(robots)
        self.pushable = self.robots + sum(len(group.xs) for group in pushed)
        self.solids = self.pushable + len(movers)
        self.count = self.solids + sum(len(group.xs) for group in sensed)
        self._allocate(self.count + LANES)
        self._seat(robots, ROBOT, 0)
        self._seat_groups(pushed, self.robots)
        self._seat(movers, MOVER, self.pushable)
        self._seat_groups(sensed, self.solids)
        discs = [(0, 0, 1, 0, 0, radius, 0, 0) for radius in self.sizes[self.robots : self.pushable, 2]]
        hulls = [*(r.capsules for r in robots), *np.reshape(discs, (-1, 1, COLUMNS))]
        hulls += [mover.capsules for mover in movers]
        self.hulls, self.firsts = np.concatenate(hulls), np.cumsum([0, *map(len, hulls)])

    def _allocate(self, size: int) -> None:
        self.xs, self.ys, self.coss, self.sins, self.vxs, self.vys, self.extents = floats(7, size)
        self.labels, self.members, self.found = ints(3, size)
        self.shown, self.sizes = ~flags(size), floats(size, 3)
        self.coss[:] = 1.0
        self.largest_robot = max(robot.extent for robot in self._robots)
        many = self.robots > _FEW_ROBOTS
        self.grids = (WrappedGrid(self.robots, _CELL * self.largest_robot),) if many else ()

    def _seat(self, bodies: Sequence[Body], label: int, first: int) -> None:
        for row, body in enumerate(bodies, first):
            body.number, self.labels[row], self.members[row] = row, label, row - first
            self.extents[row] = body.extent
            self.turn(body)
            self.put(body, body.x, body.y)
            self.set_velocity(body, body.vx, body.vy)

    def _seat_groups(self, groups: Sequence[Group], first: int) -> None:
        for group in groups:
            rows = slice(first, first + len(group.xs))
            self.labels[rows], self.members[rows] = group.label, range(len(group.xs))
            for name in ("xs", "ys", "shown", "sizes"):
                getattr(self, name)[rows] = getattr(group, name)
                setattr(group, name, getattr(self, name)[rows])
            group.first, first = first, rows.stop
            group.reshape(slice(None), group.sizes)

    def holds(self, mover: Body) -> bool:
        place = mover.number - self.pushable
        return 0 <= place < len(self._movers) and self._movers[place] is mover

    # Moving

    def put(self, body: Body, x: float, y: float) -> None:
        body.x = self.xs[body.number] = x
        body.y = self.ys[body.number] = y
        for grid in self.grids:
            if body.number < self.robots:
                grid.put(body.number, x, y)

    def turn(self, body: Body) -> None:
        if body.turns:
            self.coss[body.number], self.sins[body.number] = body.cos, body.sin

    def set_velocity(self, body: Body, vx: float, vy: float) -> None:
        body.vx = self.vxs[body.number] = vx
        body.vy = self.vys[body.number] = vy
        if vx * vx + vy * vy > self.fastest * self.fastest:
            self.fastest = math.sqrt(vx * vx + vy * vy)

    # Searching

    def find(self, x: float, y: float, reach: float, stop: int, but: int) -> int:
        """List in `found` the rows before `stop` that may be within reach, but one. Gives their number."""
        if stop == 1 and but == 0:
            return 0
        for grid in self.grids:
            span = 2 * (reach + self.largest_robot) * grid.scale + 1  # cells across
            if span * span * LANES < self.robots:
                return self.scan(x, y, reach, self.robots, stop, but, self._search(grid, x, y, reach, but))
        return self.scan(x, y, reach, 0, stop, but, 0)

    def scan(self, x: float, y: float, reach: float, start: int, stop: int, but: int, count: int) -> int:
        """Look at a run of rows, and add those in reach to the `count` that are already in `found`."""
        for first in range(start, stop, LANES):
            dx, dy = load(self.xs, first) - x, load(self.ys, first) - y
            limit = load(self.extents, first) + reach
            near = true_lanes(dx * dx + dy * dy <= limit * limit)
            while near:
                row, near = first + lowest_one(near), without_lowest(near)
                if row != but and row < stop and self.shown[row]:
                    self.found[count] = row
                    count += 1
        return count

    def _search(self, grid: WrappedGrid, x: float, y: float, reach: float, but: int) -> int:
        count, around = 0, reach + self.largest_robot
        for line in range(grid.line(y - around), grid.line(y + around) + 1):
            for column in range(grid.line(x - around), grid.line(x + around) + 1):
                row = grid.heads[grid.cell(column, line)]
                while row != END:
                    dx, dy, limit = self.xs[row] - x, self.ys[row] - y, self.extents[row] + reach
                    self.found[count] = row
                    count += (dx * dx + dy * dy <= limit * limit) & (row != but)
                    row = grid.links[row]
        return count

    # Measuring

    def patch(self, row: int) -> Patch:
        """The shape of a group's member."""
        return self.xs[row], self.ys[row], self.sizes[row, 0], self.sizes[row, 1], self.sizes[row, 2]

    def capsule(self, row: int, item: int) -> Capsule:
        """One of a solid row's capsules, where it now is."""
        x, y, ux, uy, length, radius = capsule_at(self.hulls, item)
        cos, sin = self.coss[row], self.sins[row]
        x, y = self.xs[row] + (x * cos - y * sin), self.ys[row] + (x * sin + y * cos)
        return x, y, ux * cos - uy * sin, ux * sin + uy * cos, length, radius

    def stops(self, row: int, x: float, y: float, dx: float, dy: float, margin: float) -> float:
        """How far a disc goes before it meets a solid row."""
        nearest = FAR
        for item in range(self.firsts[row], self.firsts[row + 1]):
            nearest = min(nearest, travel(self.capsule(row, item), x, y, dx, dy, margin))
        return nearest

    def gap(self, row: int, x: float, y: float) -> float:
        """From a point to a solid row; negative inside it."""
        dx, dy, cos, sin = x - self.xs[row], y - self.ys[row], self.coss[row], self.sins[row]
        first, stop = self.firsts[row], self.firsts[row + 1]
        return clearance(self.hulls, first, stop, dx * cos + dy * sin, dy * cos - dx * sin, 0.0)

    def clearance(self, x: float, y: float, enough: float, but: int) -> float:
        """From a point to the nearest solid row but one, up to `enough`."""
        for index in range(self.find(x, y, enough, self.solids, but)):
            enough = min(enough, self.gap(self.found[index], x, y))
        return enough
