"""Sonars: each reads the nearest point of anything in its cone."""

import math
from collections.abc import Sequence

from animat.jit.portable import cos_sin
from animat.jit.state import kernel
from animat.sim.bodies.beams import Fan
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import RADIUS, SKIN, Capsule, capsule_at, offset, seen_from, travel
from animat.sim.geometry.shapes import Point

_NEAREST = 1e-6  # real sonars give 0 for no echo, so these never do


class Cones(Fan):
    """Each cone has its apex where its middle leaves the robot's outline."""

    edge_cos: float  # of half a cone's width
    edge_sin: float

    def __init__(
        self, robot: Robot, degrees: Sequence[float], reach: float, mount: Point, width: float
    ) -> None:
        super().__init__(robot, degrees, reach, mount)
        robot.around.nearby.widen(self.spread)
        self.edge_cos, self.edge_sin = cos_sin(math.radians(width / 2))

    @kernel
    def cast(self) -> None:
        robot, around = self.robot, self.robot.around
        around.gather(robot.x, robot.y, robot.cos, robot.sin, self.spread, robot.number)
        for cone in range(self.count):
            cos, sin, nearest = self.cos[cone], self.sin[cone], self.reach
            x, y = self.offset_x + self.rims[cone] * cos, self.offset_y + self.rims[cone] * sin
            for item in range(around.count):
                nearest = min(
                    nearest, self._echo(seen_from(capsule_at(around.capsules, item), x, y, cos, sin))
                )
            self.ranges[cone] = max(nearest, _NEAREST)

    def _echo(self, capsule: Capsule) -> float:
        """A capsule is convex, so if its nearest point is outside the cone, an edge meets it first."""
        dx, dy = offset(capsule, 0.0, 0.0)
        distance = math.sqrt(dx * dx + dy * dy)
        if -dx >= self.edge_cos * distance or distance <= capsule[RADIUS] + 4 * SKIN:
            return float(distance - capsule[RADIUS])
        left = travel(capsule, 0.0, 0.0, self.edge_cos, self.edge_sin, SKIN)
        return float(min(left, travel(capsule, 0.0, 0.0, self.edge_cos, -self.edge_sin, SKIN)))
