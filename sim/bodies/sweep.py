"""How far a whole robot could go in each of several directions, while others keep their velocities."""

from collections.abc import Sequence

from animat.jit.lanes import LANES, Lanes, load, maximum, minimum, spread, sqrt, store, where
from animat.jit.state import kernel
from animat.sim.bodies.beams import Rays
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR, SKIN, Capsule, capsule_at, travel


class SweptDisc(Rays):
    """For a disc about its axle."""

    width: float  # how far round each corner is swept
    span: float  # how far from the pose anything matters
    sees_scenery: bool
    stride: float  # metres a step that the robot is supposed to go

    def __init__(
        self, robot: Robot, degrees: Sequence[float], reach: float, margin: float, stride: float, fixed: bool
    ) -> None:
        super().__init__(robot, degrees, reach)
        self.width, self.span = robot.hull.radius + margin - SKIN, robot.extent + margin + reach
        self.stride, self.sees_scenery = stride, fixed
        if fixed:
            robot.extend_sight(self.span)

    @kernel
    def cast(self) -> None:
        self._sweep()

    def _sweep(self) -> None:
        robot, scenery, bodies = self.robot, self.robot.scenery, self.robot.bodies
        self.reset(self.reach)
        for index in range(robot.nearby.find(robot.x, robot.y, self.span) if self.sees_scenery else 0):
            capsule = self.relative(capsule_at(scenery.capsules, scenery.found[index]), robot.x, robot.y)
            for first in range(0, self.count, LANES):
                length = self._travel(capsule, first, load(self.cos, first), load(self.sin, first))
                store(self.ranges, first, minimum(length, load(self.ranges, first)))
        # While the robot goes its reach, a body can come this far towards it.
        approach = bodies.fastest * self.reach / self.stride
        for index in range(robot.neighbours(self.span + approach)):
            self._meet_moving(bodies.found[index])

    def _meet_moving(self, row: int) -> None:
        """Seen from the body, the robot goes in a straight line at the difference of their velocities."""
        robot, bodies = self.robot, self.robot.bodies
        vx, vy = bodies.vxs[row] / self.stride, bodies.vys[row] / self.stride
        ahead, left = vx * robot.cos + vy * robot.sin, vy * robot.cos - vx * robot.sin
        for first in range(0, self.count, LANES):
            dx, dy = load(self.cos, first) - ahead, load(self.sin, first) - left
            scale, ranges = 1.0 / maximum(sqrt(dx * dx + dy * dy), 1 / FAR), load(self.ranges, first)
            for item in range(bodies.firsts[row], bodies.firsts[row + 1]):
                capsule = self.relative(bodies.capsule(row, item), robot.x, robot.y)
                ranges = minimum(self._travel(capsule, first, dx * scale, dy * scale) * scale, ranges)
            store(self.ranges, first, ranges)

    def _travel(self, capsule: Capsule, first: int, dx: Lanes, dy: Lanes) -> Lanes:
        return travel(capsule, 0.0, 0.0, dx, dy, self.width)


class SweptOutline(SweptDisc):
    """Any other outline is first turned to face each direction. With no room for that, it reads 0."""

    @kernel
    def cast(self) -> None:
        self._sweep()

    def _travel(self, capsule: Capsule, first: int, dx: Lanes, dy: Lanes) -> Lanes:
        hull, cos, sin, nearest = self.robot.hull, load(self.cos, first), load(self.sin, first), spread(FAR)
        start_x, start_y, ux, uy, length, radius = capsule
        for corner in range(len(hull.corners)):
            ahead, left = hull.corners[corner, 0], hull.corners[corner, 1]
            x, y, out = ahead * cos - left * sin, ahead * sin + left * cos, sqrt(ahead * ahead + left * left)
            nearest = minimum(travel(capsule, x, y, dx, dy, self.width), nearest)
            if length and out:  # a wall may lie between the axle and a corner that has been turned
                crossed = travel(capsule, 0.0, 0.0, x / out, y / out, SKIN) < out - 4 * SKIN
                nearest = where(crossed, 0.0, nearest)
        for end in range((2 if length else 1) if len(hull.edges) else 0):
            x, y = start_x + end * length * ux, start_y + end * length * uy
            x, y, outside = x * cos + y * sin, y * cos - x * sin, spread(-FAR)
            back_x, back_y = -(dx * cos + dy * sin), dx * sin - dy * cos
            for row in range(len(hull.edges)):
                edge = edge_x, edge_y, along_x, along_y, _, _ = capsule_at(hull.edges, row)
                nearest = minimum(travel(edge, x, y, back_x, back_y, self.width + radius), nearest)
                outside = maximum((x - edge_x) * along_y - (y - edge_y) * along_x, outside)
            nearest = where(outside < 0.0, 0.0, nearest)
        return nearest
