"""A fan of range-finding beams on a robot. The beams stay in the robot's frame, and obstacles are turned."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from animat.jit.arrays import Floats, Floats2D, floats
from animat.jit.lanes import LANES, Lanes, load, maximum, minimum, padded, store, where
from animat.jit.portable import cos_sin
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR, SKIN, Capsule, capsule_at, seen_from, travel
from animat.sim.geometry.shapes import Point


@functools.lru_cache
def unit_vectors(degrees: tuple[float, ...]) -> Floats2D:
    """Cosines and sines, with the last repeated to fill the lanes. Robots that are alike share them."""
    filled = (*degrees, *[degrees[-1]] * (padded(len(degrees)) - len(degrees)))
    return np.array([cos_sin(math.radians(angle)) for angle in filled]).T.copy()


class Rays(State):
    """Directions that turn with a robot, each with the distance to the first thing that it meets."""

    robot: Robot
    count: int
    reach: float
    cos: Floats  # of each one's angle to the heading
    sin: Floats
    ranges: Floats  # after `cast`; one that meets nothing reads the reach

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float) -> None:
        self.robot, self.count, self.reach = robot, len(degrees), reach
        self.cos, self.sin = unit_vectors(tuple(degrees))
        self.ranges = floats(len(self.cos)) + reach

    @virtual
    def cast(self) -> None:
        raise NotImplementedError

    def reset(self, length: float) -> None:
        for first in range(0, self.count, LANES):
            store(self.ranges, first, length)

    def relative(self, table: Floats2D, row: int, x: float, y: float) -> Capsule:
        """A capsule as seen from a point, facing as the robot does."""
        return seen_from(capsule_at(table, row), x, y, self.robot.cos, self.robot.sin)

    def meet(self, capsule: Capsule, first: int, margin: float) -> None:
        """Cut eight of them short at a relative capsule, as discs of radius `margin`."""
        length = travel(capsule, 0.0, 0.0, load(self.cos, first), load(self.sin, first), margin)
        store(self.ranges, first, minimum(length, load(self.ranges, first)))

    def meet_all(self, capsule: Capsule, margin: float) -> None:
        for first in range(0, self.count, LANES):
            self.meet(capsule, first, margin)

    def in_world(self, ahead: Lanes, left: Lanes) -> tuple[Lanes, Lanes]:
        """A vector, from the robot's frame to the world's."""
        robot = self.robot
        return ahead * robot.cos - left * robot.sin, left * robot.cos + ahead * robot.sin


class Fan(Rays):
    """Thin beams from one point on the robot. Ranges are measured from one radius beyond that point."""

    offset_x: float  # ahead of the robot's centre
    offset_y: float  # to its left
    spread: float  # how far from its centre a beam can reach
    depth: float  # an edge that its centre is this far behind is hidden from the beams

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float, offset: Point) -> None:
        super().__init__(robot, degrees, reach)
        (self.offset_x, self.offset_y), shift = offset, math.hypot(*offset)
        self.spread = robot.radius + reach + shift + 2 * SKIN
        # A point outside the robot may be inside a solid, and see its edges from behind.
        self.depth = shift + SKIN if shift < robot.radius else FAR
        robot.nearby.widen(self.spread)

    def origin(self) -> tuple[float, float]:
        dx, dy = self.in_world(self.offset_x, self.offset_y)
        return self.robot.x + dx, self.robot.y + dy

    def measure_from_rim(self) -> None:
        radius = self.robot.radius
        for first in range(0, self.count, LANES):
            length = load(self.ranges, first)
            ranges = where(length < radius + self.reach, maximum(length - radius, 0.0), self.reach)
            store(self.ranges, first, ranges)


class Beams(Fan):
    """A few beams. Each is tried against everything near, or else walks the scenery's grid."""

    @kernel
    def cast(self) -> None:
        robot, scenery, crowd = self.robot, self.robot.scenery, self.robot.crowd
        (x, y), limit = self.origin(), robot.radius + self.reach
        self.reset(limit)
        if robot.nearby.covers(robot.x, robot.y, self.spread):
            for index in range(robot.nearby.find_facing(robot.x, robot.y, self.spread, self.depth)):
                self.meet_all(self.relative(scenery.capsules, scenery.found[index], x, y), SKIN)
        else:
            for beam in range(self.count):
                dx, dy = self.in_world(self.cos[beam], self.sin[beam])
                self.ranges[beam] = scenery.cast(x, y, dx, dy, limit)
        for index in range(robot.neighbours(self.spread)):
            body = crowd.bodies[crowd.found[index]]
            for row in range(len(body.capsules)):
                self.meet_all(self.relative(body.capsules, row, x - body.x, y - body.y), SKIN)
        self.measure_from_rim()
