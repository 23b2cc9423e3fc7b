"""A differential drive: in each step its robot follows one exact arc, until contact."""

import math

from animat.jit.portable import atan2, cos_sin
from animat.jit.state import kernel
from animat.sim.bodies.robot import BACK, FORWARD, IDLE, TURN_LEFT, TURN_RIGHT, Motor, Robot
from animat.sim.geometry.arcs import Arc, arc_end, arc_travel
from animat.sim.geometry.capsules import SKIN, capsule_at

_STRAIGHT = 50  # a turn counts as going straight if its radius is this many times the robot's
_TURNING_PACE = -0.25  # were turns free, a small, safe circle would be nearly as good as roaming
_TINY = 1e-12  # metres or radians in a step, under which a path is a turn on the spot or a straight line


class DifferentialDrive(Motor):
    """Speeds are in m/s along the heading, and spins in radians a second to the left."""

    saved = ("speed", "spin", "wanted_speed", "wanted_spin")

    robot: Robot
    dt: float
    top_speed: float
    top_spin: float
    full_pace: float  # the speed that counts as a full step forward
    speed_change: float  # the most in one step
    spin_change: float
    speed: float
    spin: float
    wanted_speed: float
    wanted_spin: float

    def __init__(
        self,
        robot: Robot,
        dt: float,
        top: tuple[float, float],
        acceleration: tuple[float, float],
        full_pace: float,
    ) -> None:
        self.robot, self.dt, self.full_pace = robot, dt, full_pace
        self.top_speed, self.top_spin = top
        self.speed_change, self.spin_change = acceleration[0] * dt, acceleration[1] * dt
        robot.motors = (*robot.motors, self)
        robot.nearby.widen(robot.radius + self.top_speed * dt)

    def restored(self) -> None:
        for name, top in (("speed", self.top_speed), ("spin", self.top_spin)):
            self.check(name, -top, top)
            self.check(f"wanted_{name}", -top, top)

    def want(self, speed: float, spin: float) -> None:
        self.wanted_speed = min(max(speed, -self.top_speed), self.top_speed)
        self.wanted_spin = min(max(spin, -self.top_spin), self.top_spin)

    @kernel
    def stop(self) -> None:
        self.speed = self.spin = self.wanted_speed = self.wanted_spin = 0.0

    @kernel
    def move(self) -> None:
        """Speed up or slow down, then hold those speeds for the step. With no new command, it will brake."""
        robot, step = self.robot, self.robot.step
        self.speed = min(
            max(self.wanted_speed, self.speed - self.speed_change), self.speed + self.speed_change
        )
        self.spin = min(max(self.wanted_spin, self.spin - self.spin_change), self.spin + self.spin_change)
        length, turn = self.speed * self.dt, (-self.spin if robot.swapped else self.spin) * self.dt
        if abs(length) < _TINY:
            robot.rotate(turn)
        elif abs(turn) < _TINY:
            robot.forward(length)
        else:
            pieces = math.ceil(abs(turn) / (math.pi / 2))
            while pieces and self._follow_arc(length / pieces, turn / pieces):
                length, turn, pieces = length - length / pieces, turn - turn / pieces, pieces - 1
        if self.speed or self.spin:
            step.action = self._action()
            step.pace = self._pace(step.action)
        if step.bumped:
            self.speed = self.spin = 0.0
        self.wanted_speed = self.wanted_spin = 0.0

    def _action(self) -> int:
        speed, spin = self.wanted_speed, self.wanted_spin
        if abs(spin) * _STRAIGHT * self.robot.radius > abs(speed):
            return TURN_LEFT if spin > 0 else TURN_RIGHT
        return FORWARD if speed > 0 else BACK if speed < 0 else IDLE

    def _pace(self, action: int) -> float:
        """Creeping counts for nothing, turning for less, and reversing takes back a whole step."""
        if self.speed < 0:
            return -1.0
        if action == TURN_LEFT or action == TURN_RIGHT:
            return _TURNING_PACE
        return min(max(2 * self.speed / self.full_pace - 1, 0.0), 1.0)

    def _follow_arc(self, length: float, turn: float) -> bool:
        """Go at most a quarter of the way round a circle. False if something is in the way."""
        robot, sign, curvature = self.robot, -1.0 if length < 0 else 1.0, turn / abs(length)
        dx, dy = sign * robot.cos, sign * robot.sin
        cos, sin = cos_sin(turn / 2)
        wanted = 2 * sin / (cos * curvature)
        free = self._headway((robot.x, robot.y, dx, dy, curvature), abs(length), wanted)
        if free < wanted:
            robot.step.bumped, free = True, max(free - SKIN / 2, 0.0)
            turn = 2 * atan2(curvature * free, 2.0)
            length = sign * turn / curvature
        ahead, left = arc_end(curvature, free)
        robot.shift(ahead * dx - left * dy, ahead * dy + left * dx, length)
        robot.rotate(turn)
        return free == wanted

    def _headway(self, arc: Arc, length: float, free: float) -> float:
        """The tangent length at which the robot first meets something, up to `free`."""
        robot, scenery, crowd = self.robot, self.robot.scenery, self.robot.crowd
        x, y, dx, dy, curvature = arc
        margin, reach = robot.radius - SKIN, robot.radius + length
        for index in range(robot.nearby.find(x, y, reach)):
            free = min(free, arc_travel(capsule_at(scenery.capsules, scenery.found[index]), arc, margin))
        for index in range(robot.neighbours(reach)):
            body = crowd.bodies[crowd.found[index]]
            relative = (x - body.x, y - body.y, dx, dy, curvature)
            for row in range(len(body.capsules)):
                free = min(free, arc_travel(capsule_at(body.capsules, row), relative, margin))
        return free
