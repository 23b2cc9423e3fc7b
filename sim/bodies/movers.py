"""Obstacles that move. They pass through one another, but never through a robot or a puck."""

import math
from typing import Any, ClassVar

import numpy as np

from animat.jit.arrays import Floats2D
from animat.jit.bits import lowest_one, without_lowest
from animat.jit.compiler import jitable
from animat.jit.lanes import LANES
from animat.jit.state import bounded, kernel, virtual
from animat.sim.bodies.coasting import Coasting
from animat.sim.bodies.robot import Robot
from animat.sim.bodies.table import NOBODY, Bodies, Body
from animat.sim.geometry.capsules import FAR, SKIN, Capsule, capsule_at, clearance, offset, travel, within
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import Point, ShapeSettings

PATIENCE = 1.0  # seconds that a mover waits for a robot before it turns back
_LEGS = 64  # a mover that would turn more often than this in one step rests for the remainder
_GAP = 1e-6  # left between a bouncing mover and the scenery, which gives the contact a direction

Contact = tuple[float, float, float]  # how far ahead it is, and its normal


class Mover(Body):
    """It goes in straight legs. Turning back retraces them, so a robot can delay it but not divert it.

    Far from robots and turns it *coasts*: the table's arrays move it, and its own place and leg fall behind.
    """

    saved: ClassVar[tuple[str, ...]] = ("dx", "dy", "leg", "waited", "coasting")

    scenery: Scenery
    bodies: Bodies
    coasts: Coasting
    robots: tuple[Robot, ...]
    stride: float  # metres a step
    patience: int  # steps
    dx: float  # its unit direction
    dy: float
    leg: float = bounded(0, FAR)  # how much further it goes that way
    waited: int = bounded(0, lambda self: self.patience)
    horizon: float  # the length of a leg that meets nothing
    straight: float  # within this distance, a new leg is sure to meet nothing
    coasting: bool
    start_x: float
    start_y: float
    start_dx: float
    start_dy: float

    def __init__(
        self,
        shape: ShapeSettings,
        scenery: Scenery,
        bodies: Bodies,
        coasts: Coasting,
        robots: tuple[Robot, ...],
    ) -> None:
        self.x, self.y = self.start_x, self.start_y = shape.centre
        super().__init__(shape.outline().shifted(-self.x, -self.y))
        self.shape, self.scenery, self.bodies, self.coasts = shape, scenery, bodies, coasts
        self.robots, dt = robots, robots[0].dt
        vx, vy = shape.velocity or (shape.speed, 0.0)
        self.speed = max(math.sqrt(vx * vx + vy * vy), 1 / FAR)
        self.start_dx, self.start_dy = vx / self.speed, vy / self.speed
        self.stride, self.patience = self.speed * dt, math.ceil(min(PATIENCE / dt, 1e9))
        self.horizon = max(self.stride, 2 * self.extent)
        self._set_out()

    def now(self) -> ShapeSettings:
        """Settings that would start it where it is, going as it goes."""
        raise NotImplementedError

    def remember(self) -> None:
        self.stop_coasting()

    def restored(self) -> None:
        if not math.isclose(math.hypot(self.dx, self.dy), 1, rel_tol=1e-6) or self.coasting:
            raise ValueError("dx and dy should be a unit direction, and coasting should be false")
        self.straight = 0.0
        if self.bodies.holds(self):
            self.coasts.ranges[self.number] = 0.0
            self.bodies.put(self, self.x, self.y)
            self.bodies.set_velocity(self, self.vx, self.vy)

    def clearance(self, x: float, y: float) -> float:
        self.stop_coasting()
        return clearance(self.capsules, 0, len(self.capsules), x - self.x, y - self.y, 0.0)

    @virtual
    def begin_leg(self) -> None:
        """Set the direction and the length of the next leg."""
        raise NotImplementedError

    @virtual
    def turn_back(self) -> None:
        raise NotImplementedError

    @virtual
    def restart(self) -> None:
        """Go back to where and how it began."""
        raise NotImplementedError

    def _go_to_start(self) -> None:
        self.stop_coasting()
        self.bodies.put(self, self.start_x, self.start_y)
        self._set_out()

    def _set_out(self) -> None:
        self.dx, self.dy, self.waited = self.start_dx, self.start_dy, 0
        self.vx, self.vy, self.leg, self.straight = self.stride * self.dx, self.stride * self.dy, 0.0, 0.0

    @virtual
    @kernel
    def advance(self) -> None:
        self.stop_coasting()
        self._follow_legs()
        stride = 0.0 if self.waited else self.stride
        self.bodies.set_velocity(self, stride * self.dx, stride * self.dy)
        if not self.waited:
            self._coast()

    def _follow_legs(self) -> None:
        remaining = self.stride
        for _ in range(_LEGS):
            if self.leg <= 0:
                self.begin_leg()
            wanted = min(remaining, self.leg)
            free, row = self._headway(wanted)
            self.bodies.put(self, self.x + free * self.dx, self.y + free * self.dy)
            if 0 <= row < self.bodies.robots and not self.waited:
                self._strike(self.robots[row])
            self.leg, self.straight, remaining = self.leg - free, self.straight - free, remaining - free
            if free < wanted:
                self.waited += 1
                if self.waited < self.patience:
                    return
                self.turn_back()
            if free < wanted or remaining <= 0:
                break
        self.waited = 0

    def _headway(self, wanted: float) -> tuple[float, int]:
        """How far the robots and pucks let it go, and the row of the one that stops it."""
        bodies, first = self.bodies, (wanted, NOBODY)
        for index in range(bodies.find(self.x, self.y, self.extent + wanted, bodies.pushable, NOBODY)):
            row = bodies.found[index]
            # Two sliding hulls first meet at a corner of one or the other.
            distance = self._corners_meet(row, self.number, -1.0)
            if bodies.firsts[row + 1] - bodies.firsts[row] > 1:
                distance = min(distance, self._corners_meet(self.number, row, 1.0))
            if (distance, row) < first:
                first = (distance, row)
        return (wanted if first[1] == NOBODY else max(first[0] - SKIN / 2, 0.0)), first[1]

    def _corners_meet(self, row: int, other: int, way: float) -> float:
        """How far one row's corners go, the mover's way or the opposite, before they meet another row."""
        bodies, dx, dy, nearest = self.bodies, way * self.dx, way * self.dy, FAR
        for item in range(bodies.firsts[row], bodies.firsts[row + 1]):
            x, y, ux, uy, length, radius = bodies.capsule(row, item)
            for end in range(2 if length else 1):
                corner_x, corner_y = x + end * length * ux, y + end * length * uy
                nearest = min(nearest, bodies.stops(other, corner_x, corner_y, dx, dy, radius - SKIN))
        return nearest

    def _strike(self, robot: Robot) -> None:
        """Reaching a robot is that robot's collision. Waiting beside it is not."""
        step, bodies = robot.step, self.bodies
        if not step.bumped:
            # Would a little more of the robot's own motion have brought the two nearer?
            later = bodies.gap(self.number, robot.x + step.dx / 1000, robot.y + step.dy / 1000)
            step.struck = later >= bodies.gap(self.number, robot.x, robot.y)
        step.bumped = True
        robot.feel()

    def _coast(self) -> None:
        table, number, self.coasting = self.coasts, self.number, True
        table.dxs[number], table.dys[number], table.strides[number] = self.dx, self.dy, self.stride
        table.legs[number], table.horizons[number] = self.leg, self.horizon
        table.ranges[number] = max(self.leg, self.straight)
        self.straight -= table.ranges[number]  # `stop_coasting` adds back what is left

    def stop_coasting(self) -> None:
        if self.coasting:
            bodies, table, number = self.bodies, self.coasts, self.number
            self.x, self.y, self.leg = bodies.xs[number], bodies.ys[number], table.legs[number]
            self.straight += table.ranges[number]
            self.coasting, table.ranges[number] = False, 0.0


@jitable
def advance_all(bodies: Bodies, coasts: Coasting, movers: tuple[Mover, ...]) -> None:
    """One step of a table's movers."""
    start, stop = bodies.pushable, bodies.solids
    for row in range(start if start < stop else 0):
        reach = bodies.extents[row] + bodies.fastest + _GAP
        for index in range(bodies.scan(bodies.xs[row], bodies.ys[row], reach, start, stop, NOBODY, 0)):
            movers[bodies.found[index] - start].stop_coasting()
    for first in range(start, stop, LANES):
        others = coasts.advance(bodies.xs, bodies.ys, first)
        while others and first + lowest_one(others) < stop:
            movers[first + lowest_one(others) - start].advance()
            others = without_lowest(others)


class Patrol(Mover):
    """Goes round a loop of waypoints, through any scenery."""

    saved = ("target", "backwards")

    route: Floats2D
    target: int = bounded(0, lambda self: len(self.route) - 1)
    backwards: bool

    def __init__(self, shape: ShapeSettings, *others: Any) -> None:
        super().__init__(shape, *others)
        self.route = np.array([shape.centre, *shape.waypoints])
        dx, dy = self.route[1] - self.route[0]
        if length := math.sqrt(dx * dx + dy * dy):
            self.start_dx, self.start_dy = dx / length, dy / length
        self._set_out()

    def now(self) -> ShapeSettings:
        self.stop_coasting()
        route: list[Point] = [(x, y) for x, y in self.route.tolist()]
        way = -1 if self.backwards else 1
        ahead = [route[(self.target + way * stop) % len(route)] for stop in range(len(route))]
        waypoints = tuple(ahead[1:] if ahead[0] == (self.x, self.y) else ahead)
        return self.shape.placed((self.x, self.y)).model_copy(update={"waypoints": waypoints})

    @kernel
    def restart(self) -> None:
        self._go_to_start()
        self.target, self.backwards = 0, False

    @kernel
    def begin_leg(self) -> None:
        self.bodies.put(self, self.route[self.target, 0], self.route[self.target, 1])
        self._aim_at_next()

    @kernel
    def turn_back(self) -> None:
        self.backwards = not self.backwards
        self._aim_at_next()

    def _aim_at_next(self) -> None:
        self.target = (self.target + (-1 if self.backwards else 1)) % len(self.route)
        dx, dy = self.route[self.target, 0] - self.x, self.route[self.target, 1] - self.y
        self.leg, self.straight = math.sqrt(dx * dx + dy * dy), 0.0
        if self.leg:
            self.dx, self.dy = dx / self.leg, dy / self.leg


class Bouncer(Mover):
    """Keeps its velocity, and is reflected by the scenery."""

    saved = ("normal_x", "normal_y")

    normal_x: float  # of the contact that ends this leg, or zero
    normal_y: float

    def restored(self) -> None:
        super().restored()
        size = math.hypot(self.normal_x, self.normal_y)
        if size and not math.isclose(size, 1, rel_tol=1e-6):
            raise ValueError("normal_x and normal_y should be a unit direction, or zero")

    def now(self) -> ShapeSettings:
        self.stop_coasting()
        velocity = self.dx * self.speed, self.dy * self.speed
        return self.shape.placed((self.x, self.y)).model_copy(update={"velocity": velocity})

    def look_again(self) -> None:
        """Forget what it saw ahead, since the scenery or its direction has changed."""
        self.stop_coasting()
        self.leg = self.straight = self.normal_x = self.normal_y = 0.0

    @kernel
    def restart(self) -> None:
        self._go_to_start()
        self.look_again()

    @kernel
    def turn_back(self) -> None:
        self.dx, self.dy = -self.dx, -self.dy
        self.look_again()

    @kernel
    def begin_leg(self) -> None:
        inward = 2 * (self.dx * self.normal_x + self.dy * self.normal_y)
        self.dx, self.dy = self.dx - inward * self.normal_x, self.dy - inward * self.normal_y
        first = (self.horizon, 0.0, 0.0)
        if self.straight <= _GAP or inward:
            contact = self._look_ahead(self.horizon + 2 * self.scenery.cell)
            self.straight = contact[0] - self.horizon - _GAP
            if contact < first:
                first = contact
        self.leg, self.normal_x, self.normal_y = first

    def _look_ahead(self, distance: float) -> Contact:
        """Its first contact with the scenery, up to a distance."""
        scenery, first, reach = self.scenery, (distance, 0.0, 0.0), self.extent + distance / 2 + 2 * _GAP
        middle_x, middle_y = self.x + distance / 2 * self.dx, self.y + distance / 2 * self.dy
        for index in range(scenery.find(middle_x, middle_y, reach)):
            fixed = capsule_at(scenery.capsules, scenery.found[index])
            for row in range(len(self.capsules) if within(fixed, middle_x, middle_y, reach) else 0):
                x, y, ux, uy, length, radius = capsule_at(self.capsules, row)
                own = (x + self.x, y + self.y, ux, uy, length, radius)
                # Two sliding segments first meet at an end of one or the other.
                for contact in (self._contact(own, fixed, 1.0), self._contact(fixed, own, -1.0)):
                    if contact < first:
                        first = contact
        return first

    def _contact(self, moving: Capsule, other: Capsule, way: float) -> Contact:
        """Where the ends of one capsule first meet another, going the mover's way or the opposite."""
        start_x, start_y, ux, uy, length, radius = moving
        dx, dy, first = way * self.dx, way * self.dy, (FAR, 0.0, 0.0)
        for along in (0.0, length):
            x, y = start_x + along * ux, start_y + along * uy
            distance = travel(other, x, y, dx, dy, radius + _GAP)
            if distance < first[0]:
                nx, ny = offset(other, x + distance * dx, y + distance * dy)
                size = math.sqrt(nx * nx + ny * ny)
                first = (distance, nx / size, ny / size) if size else (distance, dx, dy)
        return first
