"""A fan of range-finding beams on a robot."""

import math
from collections.abc import Sequence

from animat.jit.arrays import Floats, floats
from animat.jit.bits import lowest_one, without_lowest
from animat.jit.lanes import LANES, load, maximum, minimum, padded, store, where
from animat.jit.portable import cos_sin
from animat.jit.state import State
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import SKIN, Capsule, capsule_at, travel


class Beams(State):
    robot: Robot
    count: int
    reach: float  # from the rim
    cos: Floats  # of each beam's angle to the heading
    sin: Floats
    dx: Floats  # each beam's direction in the world
    dy: Floats
    ranges: Floats  # from the rim, after `cast`; a beam that meets nothing reads its reach

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float) -> None:
        self.robot, self.count, self.reach = robot, len(degrees), reach
        self.cos, self.sin, self.dx, self.dy, self.ranges = floats(5, padded(len(degrees)))
        for beam, angle in enumerate(degrees):
            self.cos[beam], self.sin[beam] = cos_sin(math.radians(angle))
        self.ranges += reach
        robot.nearby.widen(robot.radius + reach)

    def cast(self) -> None:
        robot, limit = self.robot, self.robot.radius + self.reach
        for first in range(0, self.count, LANES):
            cos, sin = load(self.cos, first), load(self.sin, first)
            store(self.dx, first, cos * robot.cos - sin * robot.sin)
            store(self.dy, first, sin * robot.cos + cos * robot.sin)
            store(self.ranges, first, limit)
        self._meet_scenery(robot.x, robot.y, limit)
        self._meet_crowd(robot.x, robot.y, limit)
        for first in range(0, self.count, LANES):
            length = load(self.ranges, first)
            store(self.ranges, first, where(length < limit, maximum(length - robot.radius, 0.0), self.reach))

    def _meet_scenery(self, x: float, y: float, limit: float) -> None:
        nearby = self.robot.nearby
        if nearby.covers(x, y, limit):
            for first in range(0, nearby.count, LANES):
                near = nearby.touching(first, x, y, limit + 2 * SKIN)
                while near:
                    self._meet(nearby.capsule(first + lowest_one(near)), x, y)
                    near = without_lowest(near)
        else:
            for beam in range(self.count):
                self.ranges[beam] = self.robot.scenery.cast(x, y, self.dx[beam], self.dy[beam], limit)

    def _meet_crowd(self, x: float, y: float, limit: float) -> None:
        crowd = self.robot.crowd
        for index in range(crowd.find(x, y, limit, len(crowd.bodies), self.robot.number)):
            body = crowd.bodies[crowd.found[index]]
            for row in range(len(body.capsules)):
                self._meet(capsule_at(body.capsules, row), x - body.x, y - body.y)

    def _meet(self, capsule: Capsule, x: float, y: float) -> None:
        for first in range(0, self.count, LANES):
            length = travel(capsule, x, y, load(self.dx, first), load(self.dy, first), SKIN)
            store(self.ranges, first, minimum(length, load(self.ranges, first)))
