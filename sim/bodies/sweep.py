"""How far a whole robot could go in each of several directions, while others keep their velocities."""

from collections.abc import Sequence

from animat.jit.lanes import LANES, load, maximum, minimum, sqrt, store
from animat.jit.state import kernel
from animat.sim.bodies.beams import Rays
from animat.sim.bodies.crowd import Body
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR, SKIN, capsule_at, travel


class Sweep(Rays):
    width: float  # the radius that is swept
    sees_scenery: bool
    stride: float  # metres a step that the robot is supposed to go

    def __init__(
        self,
        robot: Robot,
        degrees: Sequence[float],
        reach: float,
        margin: float,
        stride: float,
        sees_scenery: bool,
    ) -> None:
        super().__init__(robot, degrees, reach)
        self.width, self.stride = robot.radius + margin - SKIN, stride
        self.sees_scenery = sees_scenery
        if sees_scenery:
            robot.nearby.widen(self.width + reach)

    @kernel
    def cast(self) -> None:
        robot, scenery, crowd = self.robot, self.robot.scenery, self.robot.crowd
        self.reset(self.reach)
        if self.sees_scenery:
            for index in range(robot.nearby.find(robot.x, robot.y, self.width + self.reach)):
                self.meet_all(
                    self.relative(scenery.capsules, scenery.found[index], robot.x, robot.y), self.width
                )
        # While the robot goes its reach, a body can come this far towards it.
        approach = crowd.fastest * self.reach / self.stride
        for index in range(robot.neighbours(self.width + self.reach + approach)):
            self._meet_moving(crowd.bodies[crowd.found[index]])

    def _meet_moving(self, body: Body) -> None:
        """Seen from the body, the robot goes in a straight line at the difference of their velocities."""
        x, y = self.robot.x - body.x, self.robot.y - body.y
        for first in range(0, self.count, LANES):
            dx, dy = self.in_world(load(self.cos, first), load(self.sin, first))
            dx, dy = dx - body.vx / self.stride, dy - body.vy / self.stride
            scale = 1.0 / maximum(sqrt(dx * dx + dy * dy), 1 / FAR)
            ranges = load(self.ranges, first)
            for row in range(len(body.capsules)):
                length = travel(capsule_at(body.capsules, row), x, y, dx * scale, dy * scale, self.width)
                ranges = minimum(length * scale, ranges)
            store(self.ranges, first, ranges)
