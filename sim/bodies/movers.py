"""Obstacles that move. They pass through one another, but never through a robot."""

import math
from typing import Any

import numpy as np

from animat.jit.arrays import Floats2D
from animat.jit.state import kernel, virtual
from animat.sim.bodies.crowd import Body, Crowd
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR, SKIN, Capsule, capsule_at, offset, travel
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import Point, ShapeSettings

PATIENCE = 1.0  # seconds that a mover waits for a robot before it turns back
_LEGS = 64  # a mover that would turn more often than this in one step rests for the remainder
_GAP = 1e-6  # left between a bouncing mover and the scenery, which gives the contact a direction

Contact = tuple[float, float, float]  # how far ahead it is, and its normal


class Mover(Body):
    """It goes in straight legs. Turning back retraces them, so a robot can delay it but not divert it."""

    saved = ("dx", "dy", "leg", "waited")

    scenery: Scenery
    crowd: Crowd
    robots: tuple[Robot, ...]
    stride: float  # metres a step
    patience: int  # steps
    dx: float  # its unit direction
    dy: float
    leg: float  # how much further it goes that way
    waited: int

    def __init__(
        self, shape: ShapeSettings, scenery: Scenery, crowd: Crowd, robots: tuple[Robot, ...], dt: float
    ) -> None:
        self.x, self.y = shape.centre
        super().__init__(np.array(shape.outline().shifted(-self.x, -self.y).segments()))
        self.shape, self.scenery, self.crowd, self.robots = shape, scenery, crowd, robots
        vx, vy = shape.velocity or (shape.speed, 0.0)
        self.speed = max(math.sqrt(vx * vx + vy * vy), 1 / FAR)
        self.dx, self.dy = vx / self.speed, vy / self.speed
        self.stride, self.patience = self.speed * dt, math.ceil(min(PATIENCE / dt, 1e9))

    def now(self) -> ShapeSettings:
        """Settings that would start it where it is, going as it goes."""
        raise NotImplementedError

    @virtual
    def begin_leg(self) -> None:
        """Set the direction and the length of the next leg."""
        raise NotImplementedError

    @virtual
    def turn_back(self) -> None:
        raise NotImplementedError

    @virtual
    @kernel
    def advance(self) -> None:
        remaining = self.stride
        for _ in range(_LEGS):
            if self.leg <= 0:
                self.begin_leg()
            wanted = min(remaining, self.leg)
            free = self._headway(wanted)
            self.crowd.put(self, self.x + free * self.dx, self.y + free * self.dy)
            self.leg, remaining = self.leg - free, remaining - free
            if free < wanted:
                self.waited += 1
                if self.waited < self.patience:
                    return
                self.turn_back()
            if free < wanted or remaining <= 0:
                break
        self.waited = 0

    def _headway(self, wanted: float) -> float:
        """How far the robots let it go. Reaching one is that robot's collision; waiting beside it is not."""
        crowd, free, struck = self.crowd, wanted, -1
        for index in range(crowd.find(self.x, self.y, self.extent + wanted, crowd.robots, -1)):
            robot = self.robots[crowd.found[index]]
            distance = self.stops(robot.x, robot.y, -self.dx, -self.dy, robot.radius - SKIN)
            if distance < free:
                free, struck = distance, robot.number
        if struck < 0:
            return wanted
        if not self.waited:
            self.robots[struck].step.bumped = True
        return max(free - SKIN / 2, 0.0)


class Patrol(Mover):
    """Goes round a loop of waypoints, through any scenery."""

    saved = ("target", "backwards")

    route: Floats2D
    target: int
    backwards: bool

    def __init__(self, shape: ShapeSettings, *others: Any) -> None:
        super().__init__(shape, *others)
        self.route = np.array([shape.centre, *shape.waypoints])

    def now(self) -> ShapeSettings:
        route: list[Point] = [(x, y) for x, y in self.route.tolist()]
        way = -1 if self.backwards else 1
        ahead = [route[(self.target + way * stop) % len(route)] for stop in range(len(route))]
        waypoints = tuple(ahead[1:] if ahead[0] == (self.x, self.y) else ahead)
        return self.shape.placed((self.x, self.y)).model_copy(update={"waypoints": waypoints})

    @kernel
    def begin_leg(self) -> None:
        self.crowd.put(self, self.route[self.target, 0], self.route[self.target, 1])
        self._aim_at_next()

    @kernel
    def turn_back(self) -> None:
        self.backwards = not self.backwards
        self._aim_at_next()

    def _aim_at_next(self) -> None:
        self.target = (self.target + (-1 if self.backwards else 1)) % len(self.route)
        dx, dy = self.route[self.target, 0] - self.x, self.route[self.target, 1] - self.y
        self.leg = math.sqrt(dx * dx + dy * dy)
        if self.leg:
            self.dx, self.dy = dx / self.leg, dy / self.leg


class Bouncer(Mover):
    """Keeps its velocity, and is reflected by the scenery."""

    saved = ("normal_x", "normal_y")

    normal_x: float  # of the contact that ends this leg, or zero
    normal_y: float

    def now(self) -> ShapeSettings:
        velocity = self.dx * self.speed, self.dy * self.speed
        return self.shape.placed((self.x, self.y)).model_copy(update={"velocity": velocity})

    def look_again(self) -> None:
        self.leg = self.normal_x = self.normal_y = 0.0

    @kernel
    def turn_back(self) -> None:
        self.dx, self.dy = -self.dx, -self.dy
        self.look_again()

    @kernel
    def begin_leg(self) -> None:
        inward = 2 * (self.dx * self.normal_x + self.dy * self.normal_y)
        self.dx, self.dy = self.dx - inward * self.normal_x, self.dy - inward * self.normal_y
        scenery, first = self.scenery, (max(self.stride, 2 * self.extent), 0.0, 0.0)
        for index in range(scenery.find(self.x, self.y, self.extent + first[0] + _GAP)):
            fixed = capsule_at(scenery.capsules, scenery.found[index])
            for row in range(len(self.capsules)):
                x, y, ux, uy, length, radius = capsule_at(self.capsules, row)
                own = (x + self.x, y + self.y, ux, uy, length, radius)
                # Two sliding segments first meet at an end of one or the other.
                for contact in (self._contact(own, fixed, 1.0), self._contact(fixed, own, -1.0)):
                    if contact < first:
                        first = contact
        self.leg, self.normal_x, self.normal_y = first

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
