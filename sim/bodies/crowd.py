"""Everything that moves: robots and moving obstacles."""

from collections.abc import Sequence

import numpy as np

from animat.jit.arrays import Floats, Floats2D, Ints, floats, ints
from animat.jit.bits import lowest_one, without_lowest
from animat.jit.lanes import LANES, load, padded, true_lanes
from animat.jit.state import State
from animat.sim.geometry.capsules import FAR, capsule_at, clearance, table_of, travel


class Body(State):
    """A rigid shape that slides. Its capsules are relative to its centre."""

    saved = ("x", "y")

    x: float
    y: float
    number: int  # its place in the crowd
    extent: float  # the radius of a circle around it
    capsules: Floats2D

    def __init__(self, segments: Floats2D) -> None:
        self.capsules = table_of(segments)
        ends = segments[:, :4].reshape(-1, 2)
        self.extent = np.sqrt((ends * ends).sum(axis=1).max()) + segments[0, 4]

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
    """The robots, then the movers. Their bounding circles are searched eight at a time."""

    bodies: tuple[Body, ...]
    robots: int
    xs: Floats
    ys: Floats
    extents: Floats
    found: Ints  # what `find` found

    def enlist(self, robots: Sequence[Body], movers: Sequence[Body]) -> None:
        self.bodies, self.robots = (*robots, *movers), len(robots)
        size = padded(len(self.bodies))
        self.xs, self.ys, self.extents, self.found = (
            floats(size) + FAR,
            floats(size),
            floats(size),
            ints(size),
        )
        for number, body in enumerate(self.bodies):
            body.number, self.extents[number] = number, body.extent
            self.put(body, body.x, body.y)

    def put(self, body: Body, x: float, y: float) -> None:
        body.x = self.xs[body.number] = x
        body.y = self.ys[body.number] = y

    def find(self, x: float, y: float, reach: float, among: int, but: int) -> int:
        """List in `found` those of the first bodies that may be within reach. Gives their number."""
        count = 0
        if len(self.bodies) == 1 and but == 0:
            return count
        for first in range(0, among, LANES):
            dx, dy = load(self.xs, first) - x, load(self.ys, first) - y
            limit = load(self.extents, first) + reach
            near = true_lanes(dx * dx + dy * dy <= limit * limit)
            while near:
                number, near = first + lowest_one(near), without_lowest(near)
                if number != but and number < among:
                    self.found[count] = number
                    count += 1
        return count

    def clearance(self, x: float, y: float, enough: float, but: int) -> float:
        """From a point to the nearest body but one, up to `enough`."""
        for index in range(self.find(x, y, enough, len(self.bodies), but)):
            enough = min(enough, self.bodies[self.found[index]].clearance(x, y))
        return enough
