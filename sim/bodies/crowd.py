"""Everything that moves: robots and moving obstacles."""

import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from animat.jit.arrays import Floats, Floats2D, Ints, floats, ints
from animat.jit.bits import lowest_one, without_lowest
from animat.jit.lanes import LANES, load, true_lanes
from animat.jit.state import State
from animat.sim.bodies.coasting import Coasting
from animat.sim.bodies.grid import END, WrappedGrid
from animat.sim.geometry.capsules import FAR, capsule_at, clearance, table_of, travel

_FEW_ROBOTS = 64  # so many are searched faster than they are kept in a grid
_CELL = 16  # the side of the grid's cells, in radii of the largest robot


class Body(State):
    """A rigid shape that slides. Its capsules are relative to its centre."""

    saved: ClassVar[tuple[str, ...]] = ("x", "y", "vx", "vy")

    x: float
    y: float
    vx: float  # metres a step, as others expect it to go on
    vy: float
    number: int  # its place in the crowd
    extent: float  # the radius of a circle around it
    capsules: Floats2D

    def __init__(self, segments: Floats2D) -> None:
        self.capsules = table_of(segments)
        ends = segments[:, :4].reshape(-1, 2)
        self.extent = np.sqrt((ends * ends).sum(axis=1).max()) + segments[0, 4]

    def restored(self) -> None:
        for name in ("x", "y", "vx", "vy"):
            self.check(name, -FAR, FAR)

    def stop_coasting(self) -> None:
        """Bring its own fields up to date, if the crowd's arrays have been moving it."""

    def stops(self, x: float, y: float, dx: float, dy: float, margin: float) -> float:
        """How far a disc goes before it meets this body."""
        nearest = FAR
        for row in range(len(self.capsules)):
            nearest = min(
                nearest, travel(capsule_at(self.capsules, row), x - self.x, y - self.y, dx, dy, margin)
            )
        return nearest

    def clearance(self, x: float, y: float) -> float:
        return clearance(self.capsules, 0, len(self.capsules), x - self.x, y - self.y, 0.0)


class Crowd(State):
    """The robots, then the movers. Their bounding circles are searched eight at a time, or through a grid."""

    bodies: tuple[Body, ...]
    robots: int
    steps_a_second: float
    fastest: float  # no body's velocity is more than this, in metres a step
    xs: Floats
    ys: Floats
    extents: Floats
    coasting: Coasting
    grids: tuple[WrappedGrid, ...]  # one, of the robots, if there are many
    largest_robot: float
    found: Ints  # what `find` found

    def __init__(self, dt: float) -> None:
        self.bodies, self.steps_a_second = (), 1 / dt

    def enlist(self, robots: Sequence[Body], movers: Sequence[Body]) -> None:
        for body in self.bodies:
            body.stop_coasting()
        self.bodies, self.robots = (*robots, *movers), len(robots)
        size = len(self.bodies) + LANES
        self.xs, self.ys, self.extents = floats(3, size)
        self.coasting, self.found = Coasting(size), ints(size)
        self.largest_robot = max((robot.extent for robot in robots), default=0.0)
        many = len(robots) > _FEW_ROBOTS
        self.grids = (WrappedGrid(len(robots), _CELL * self.largest_robot),) if many else ()
        for number, body in enumerate(self.bodies):
            body.number, self.extents[number] = number, body.extent
            self.put(body, body.x, body.y)
            self.set_velocity(body, body.vx, body.vy)

    def holds(self, body: Body) -> bool:
        return body.number < len(self.bodies) and self.bodies[body.number] is body

    def put(self, body: Body, x: float, y: float) -> None:
        body.x = self.xs[body.number] = x
        body.y = self.ys[body.number] = y
        for grid in self.grids:
            if body.number < self.robots:
                grid.put(body.number, x, y)

    def set_velocity(self, body: Body, vx: float, vy: float) -> None:
        body.vx, body.vy = vx, vy
        if vx * vx + vy * vy > self.fastest * self.fastest:
            self.fastest = math.sqrt(vx * vx + vy * vy)

    def find(self, x: float, y: float, reach: float, among: int, but: int) -> int:
        """List in `found` those that may be within reach, among the robots or all. Gives their number."""
        if len(self.bodies) == 1 and but == 0:
            return 0
        for grid in self.grids:
            span = 2 * (reach + self.largest_robot) * grid.scale + 1  # cells across
            if span * span * LANES < self.robots:
                return self.scan(x, y, reach, self.robots, among, but, self._search(grid, x, y, reach, but))
        return self.scan(x, y, reach, 0, among, but, 0)

    def scan(self, x: float, y: float, reach: float, start: int, stop: int, but: int, count: int) -> int:
        """Look at a run of bodies, and add those in reach to the `count` that are already in `found`."""
        for first in range(start, stop, LANES):
            dx, dy = load(self.xs, first) - x, load(self.ys, first) - y
            limit = load(self.extents, first) + reach
            near = true_lanes(dx * dx + dy * dy <= limit * limit)
            while near:
                number, near = first + lowest_one(near), without_lowest(near)
                if number != but and number < stop:
                    body = self.bodies[number]
                    body.x, body.y = self.xs[number], self.ys[number]  # it may have been coasting
                    self.found[count] = number
                    count += 1
        return count

    def _search(self, grid: WrappedGrid, x: float, y: float, reach: float, but: int) -> int:
        count, around = 0, reach + self.largest_robot
        for row in range(grid.line(y - around), grid.line(y + around) + 1):
            for column in range(grid.line(x - around), grid.line(x + around) + 1):
                number = grid.heads[grid.cell(column, row)]
                while number != END:
                    dx, dy, limit = self.xs[number] - x, self.ys[number] - y, self.extents[number] + reach
                    self.found[count] = number
                    count += (dx * dx + dy * dy <= limit * limit) & (number != but)
                    number = grid.links[number]
        return count

    def clearance(self, x: float, y: float, enough: float, but: int) -> float:
        """From a point to the nearest body but one, up to `enough`."""
        for index in range(self.find(x, y, enough, len(self.bodies), but)):
            enough = min(enough, self.bodies[self.found[index]].clearance(x, y))
        return enough
