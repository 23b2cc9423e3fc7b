"""A fan of range-finding beams on a robot."""

import math
from collections.abc import Sequence

from animat.jit.arrays import Floats, floats
from animat.jit.lanes import LANES, load, maximum, minimum, padded, store, where
from animat.jit.portable import cos_sin
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR, SKIN, Capsule, capsule_at, travel
from animat.sim.geometry.shapes import Point


class Rays(State):
    """Directions that turn with a robot, each with the distance to the first thing that it meets."""

    robot: Robot
    count: int
    reach: float
    cos: Floats  # of each one's angle to the heading
    sin: Floats
    dx: Floats  # each one's direction in the world
    dy: Floats
    ranges: Floats  # after `cast`; one that meets nothing reads the reach

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float) -> None:
        self.robot, self.count, self.reach = robot, len(degrees), reach
        self.cos, self.sin, self.dx, self.dy, self.ranges = floats(5, padded(len(degrees)))
        for ray in range(len(self.cos)):  # spare lanes repeat the last
            self.cos[ray], self.sin[ray] = cos_sin(math.radians(degrees[min(ray, len(degrees) - 1)]))
        self.ranges += reach

    @virtual
    def cast(self) -> None:
        raise NotImplementedError

    def aim(self, limit: float) -> None:
        """Turn them to the robot's heading, with nothing met yet."""
        robot = self.robot
        for first in range(0, self.count, LANES):
            cos, sin = load(self.cos, first), load(self.sin, first)
            store(self.dx, first, cos * robot.cos - sin * robot.sin)
            store(self.dy, first, sin * robot.cos + cos * robot.sin)
            store(self.ranges, first, limit)

    def meet(self, capsule: Capsule, x: float, y: float, margin: float) -> None:
        """Cut them short at a capsule, as discs of radius `margin` that set out from a point."""
        for first in range(0, self.count, LANES):
            length = travel(capsule, x, y, load(self.dx, first), load(self.dy, first), margin)
            store(self.ranges, first, minimum(length, load(self.ranges, first)))


class Fan(Rays):
    """Thin beams from one point on the robot. Ranges are measured from one radius beyond that point."""

    offset_x: float  # ahead of the robot's centre
    offset_y: float  # to its left
    spread: float  # how far from its centre a beam can reach
    depth: float  # an edge that its centre is this far behind is hidden from the beams

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float, offset: Point) -> None:
        super().__init__(robot, degrees, reach)
        self.offset_x, self.offset_y = offset
        self.spread = robot.radius + reach + math.hypot(*offset) + 2 * SKIN
        # A point outside the robot may be inside a solid, and see its edges from behind.
        self.depth = math.hypot(*offset) + SKIN if math.hypot(*offset) < robot.radius else FAR

    def origin(self) -> tuple[float, float]:
        robot, ahead, left = self.robot, self.offset_x, self.offset_y
        return robot.x + ahead * robot.cos - left * robot.sin, robot.y + ahead * robot.sin + left * robot.cos

    def measure_from_rim(self) -> None:
        radius = self.robot.radius
        for first in range(0, self.count, LANES):
            length = load(self.ranges, first)
            ranges = where(length < radius + self.reach, maximum(length - radius, 0.0), self.reach)
            store(self.ranges, first, ranges)


class Beams(Fan):
    """A few beams. Each is tried against everything near, or else walks the scenery's grid."""

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float, offset: Point) -> None:
        super().__init__(robot, degrees, reach, offset)
        robot.nearby.widen(self.spread)

    @kernel
    def cast(self) -> None:
        robot, scenery, crowd = self.robot, self.robot.scenery, self.robot.crowd
        (x, y), limit = self.origin(), robot.radius + self.reach
        self.aim(limit)
        if robot.nearby.covers(robot.x, robot.y, self.spread):
            for index in range(robot.nearby.find_facing(robot.x, robot.y, self.spread, self.depth)):
                self.meet(capsule_at(scenery.capsules, scenery.found[index]), x, y, SKIN)
        else:
            for beam in range(self.count):
                self.ranges[beam] = scenery.cast(x, y, self.dx[beam], self.dy[beam], limit)
        for index in range(robot.neighbours(self.spread)):
            body = crowd.bodies[crowd.found[index]]
            for row in range(len(body.capsules)):
                self.meet(capsule_at(body.capsules, row), x - body.x, y - body.y, SKIN)
        self.measure_from_rim()
