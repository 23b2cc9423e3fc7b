"""A disc that turns on the spot and slides until it meets something."""

import math

import numpy as np

from animat.jit.bits import lowest_one, without_lowest
from animat.jit.lanes import LANES
from animat.jit.portable import cos_sin
from animat.jit.state import State, kernel
from animat.sim.bodies.crowd import Body, Crowd
from animat.sim.geometry.capsules import FAR, SKIN, capsule_at, clearance, travel
from animat.sim.geometry.nearby import Nearby
from animat.sim.geometry.scenery import Scenery

# What a robot can be told to do in a step.
ACTIONS = ("forward", "turn left", "turn right", "left", "right", "up", "down")
IDLE, FORWARD, TURN_LEFT, TURN_RIGHT, FIRST_COMPASS_MOVE = range(-1, 4)


class Step(State):
    """What one step did to a robot."""

    saved = ("action", "distance", "bumped")

    action: int
    distance: float
    bumped: bool

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.action, self.distance, self.bumped = IDLE, 0.0, False


class Robot(Body):
    saved = ("heading", "cos", "sin", "swapped", "step")

    scenery: Scenery
    crowd: Crowd
    nearby: Nearby
    radius: float
    stride: float  # metres a step
    heading: float  # radians, from -pi to pi
    cos: float
    sin: float
    swapped: bool  # its wheels are, so it turns the wrong way
    step: Step  # the one under way
    clear_x: float  # the last place where it fitted, so that each episode need not scan a whole map again
    clear_y: float
    clear_version: int

    def __init__(self, scenery: Scenery, crowd: Crowd, radius: float, stride: float) -> None:
        super().__init__(np.array([[0, 0, 0, 0, radius, 0]], float))
        self.scenery, self.crowd, self.radius, self.stride, self.step = scenery, crowd, radius, stride, Step()
        self.nearby = Nearby(scenery, radius + stride, min(10 * stride, 5 * radius))
        self.x, self.cos = FAR, 1.0  # out of the way until it is placed

    def face(self, heading: float) -> None:
        if abs(heading) > math.pi:
            heading -= 2 * math.pi * math.floor(heading / (2 * math.pi) + 0.5)
        self.heading = heading
        self.cos, self.sin = cos_sin(heading)

    @kernel
    def turn(self, radians: float) -> None:
        if radians:
            self.step.action = TURN_LEFT if radians > 0 else TURN_RIGHT
            self.face(self.heading + (-radians if self.swapped else radians))

    @kernel
    def forward(self, metres: float) -> None:
        """Go along the heading, or backwards, until contact."""
        step, sign, wanted = self.step, -1.0 if metres < 0 else 1.0, abs(metres)
        dx, dy = sign * self.cos, sign * self.sin
        free = self.headway(dx, dy, wanted)
        if free < wanted:
            # Stopping a hair short leaves it free to slide along what it hit.
            step.bumped, free = True, max(free - SKIN / 2, 0.0)
        if step.action == IDLE:
            step.action = FORWARD
        step.distance += free
        self.crowd.put(self, self.x + free * dx, self.y + free * dy)

    def headway(self, dx: float, dy: float, wanted: float) -> float:
        """How far it could go in a direction, up to a wanted distance."""
        x, y, margin, reach, free = self.x, self.y, self.radius - SKIN, self.radius + wanted, wanted
        scenery, nearby, crowd = self.scenery, self.nearby, self.crowd
        if nearby.covers(x, y, reach):
            for first in range(0, nearby.count, LANES):
                near = nearby.touching(first, x, y, reach)
                while near:
                    capsule, near = nearby.capsule(first + lowest_one(near)), without_lowest(near)
                    free = min(free, travel(capsule, x, y, dx, dy, margin))
        else:
            for index in range(scenery.find(x, y, reach)):
                capsule = capsule_at(scenery.capsules, scenery.found[index])
                free = min(free, travel(capsule, x, y, dx, dy, margin))
        for index in range(crowd.find(x, y, reach, len(crowd.bodies), self.number)):
            free = min(free, crowd.bodies[crowd.found[index]].stops(x, y, dx, dy, margin))
        return free

    @kernel
    def cast(self, radians: float, reach: float) -> float:
        """One beam's range from the rim, at an angle to the heading."""
        dx, dy = cos_sin(self.heading + radians)
        x, y, crowd, limit = self.x, self.y, self.crowd, self.radius + reach
        length = self.scenery.cast(x, y, dx, dy, limit)
        for index in range(crowd.find(x, y, length, len(crowd.bodies), self.number)):
            length = min(length, crowd.bodies[crowd.found[index]].stops(x, y, dx, dy, SKIN))
        return max(length - self.radius, 0.0) if length < limit else reach

    @kernel
    def fits(self, x: float, y: float) -> bool:
        """Whether it could stand at a point, touching things at most."""
        scenery, needed = self.scenery, self.radius - 2 * SKIN
        if (x, y, scenery.version) != (self.clear_x, self.clear_y, self.clear_version):
            if clearance(scenery.capsules, 0, scenery.used, x, y, 1.0) < needed:
                return False
            self.clear_x, self.clear_y, self.clear_version = x, y, scenery.version
        return self.crowd.clearance(x, y, self.radius, self.number) >= needed
