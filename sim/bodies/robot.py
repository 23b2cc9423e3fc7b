"""A disc that turns and slides until it meets something."""

import math

import numpy as np

from animat.jit.portable import cos_sin
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.crowd import Body, Crowd
from animat.sim.geometry.capsules import FAR, SKIN, capsule_at, clearance, gap, travel
from animat.sim.geometry.nearby import Nearby
from animat.sim.geometry.scenery import Scenery

# What a robot can be told to do in a step.
ACTIONS = ("forward", "turn left", "turn right", "left", "right", "up", "down")
IDLE, FORWARD, TURN_LEFT, TURN_RIGHT, FIRST_COMPASS_MOVE = range(-1, 4)
BACK = len(ACTIONS)

MAX_COMMANDS = 63  # so that a bit for each, and one more, fit a word


class Step(State):
    """What one step did to a robot."""

    saved = ("action", "distance", "ahead", "turned", "dx", "dy", "pace", "bumped", "struck")

    action: int
    distance: float  # the length of its path
    ahead: float  # the same, with reversing counted as negative
    turned: float  # radians to the left
    dx: float  # from where it began
    dy: float
    pace: float  # how much of a full step forward it counts as, from -1 to 1
    bumped: bool
    struck: bool  # a mover hit it while it was not moving towards that mover

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.action, self.bumped, self.struck = IDLE, False, False
        self.distance = self.ahead = self.turned = self.dx = self.dy = self.pace = 0.0

    def restored(self) -> None:
        self.check("action", IDLE, BACK)
        self.check("pace", -1, 1)
        for name in ("distance", "ahead", "turned", "dx", "dy"):
            self.check(name, -FAR, FAR)


class Motor(State):
    """Moves a robot during the world's step, as an effector has asked it to."""

    @virtual
    def move(self) -> None:
        raise NotImplementedError

    @virtual
    def stop(self) -> None:
        raise NotImplementedError


class Robot(Body):
    saved = ("heading", "cos", "sin", "swapped", "step", "speed", "spin", "command")

    scenery: Scenery
    crowd: Crowd
    nearby: Nearby
    motors: tuple[Motor, ...]
    radius: float
    stride: float  # metres a step
    heading: float  # radians, from -pi to pi
    cos: float
    sin: float
    swapped: bool  # its wheels are, so it turns the wrong way
    step: Step  # the one under way
    speed: float  # m/s along its heading, over the last finished step
    spin: float  # radians a second to the left, likewise
    command: int  # the last that its wheels were given, or IDLE
    clear_x: float  # the last place where it fitted, so that each episode need not scan a whole map again
    clear_y: float
    clear_version: int

    def __init__(self, scenery: Scenery, crowd: Crowd, radius: float, stride: float) -> None:
        super().__init__(np.array([[0, 0, 0, 0, radius, 0]], float))
        self.scenery, self.crowd, self.radius, self.stride, self.step = scenery, crowd, radius, stride, Step()
        self.nearby = Nearby(scenery, radius + stride, min(10 * stride, 5 * radius))
        self.motors, self.command = (), IDLE
        self.x, self.cos = FAR, 1.0  # out of the way until it is placed

    def restored(self) -> None:
        super().restored()
        self.check("heading", -4, 4)
        self.check("command", IDLE, MAX_COMMANDS - 1)
        self.check("speed", -FAR, FAR)
        self.check("spin", -FAR, FAR)
        if not math.isclose(math.hypot(self.cos, self.sin), 1):
            raise ValueError("cos and sin should be those of one angle")
        self.crowd.put(self, self.x, self.y)
        self.crowd.set_velocity(self, self.vx, self.vy)

    def enter(self, scenery: Scenery) -> None:
        """Stand in other scenery from now on."""
        self.scenery = self.nearby.scenery = scenery
        self.clear_x = self.nearby.x = FAR

    # Moving

    def face(self, heading: float) -> None:
        if abs(heading) > math.pi:
            heading -= 2 * math.pi * math.floor(heading / (2 * math.pi) + 0.5)
        self.heading = heading
        self.cos, self.sin = cos_sin(heading)

    def rotate(self, radians: float) -> None:
        self.step.turned += radians
        self.face(self.heading + radians)

    def shift(self, dx: float, dy: float, path: float) -> None:
        """Move by way of a free path of some length, which is negative in reverse."""
        step = self.step
        step.dx, step.dy = step.dx + dx, step.dy + dy
        step.distance, step.ahead = step.distance + abs(path), step.ahead + path
        self.crowd.put(self, self.x + dx, self.y + dy)

    @kernel
    def turn(self, radians: float) -> None:
        if radians:
            self.step.action = TURN_LEFT if radians > 0 else TURN_RIGHT
            self.rotate(-radians if self.swapped else radians)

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
            step.action = BACK if metres < 0 else FORWARD
        self.shift(free * dx, free * dy, sign * free)
        step.pace = 1.0 if step.ahead > 0 else 0.0

    def roll(self) -> None:
        """Let its wheels, if it has any, move it for one step."""
        for motor in self.motors:
            motor.move()

    def end_step(self) -> None:
        step, rate = self.step, self.crowd.steps_a_second
        self.speed, self.spin = step.ahead * rate, step.turned * rate
        self.crowd.set_velocity(self, step.dx, step.dy)
        step.clear()

    def halt(self) -> None:
        """Come to rest at once, as at the start of an episode."""
        self.speed, self.spin, self.vx, self.vy, self.command = 0.0, 0.0, 0.0, 0.0, IDLE
        for motor in self.motors:
            motor.stop()

    # Measuring

    def neighbours(self, reach: float) -> int:
        """List in the crowd's `found` the other bodies that may be within reach of its centre."""
        return self.crowd.find(self.x, self.y, reach, len(self.crowd.bodies), self.number)

    def headway(self, dx: float, dy: float, wanted: float) -> float:
        """How far it could go in a direction, up to a wanted distance."""
        x, y, margin, reach, free = self.x, self.y, self.radius - SKIN, self.radius + wanted, wanted
        scenery, crowd = self.scenery, self.crowd
        for index in range(self.nearby.find(x, y, reach)):
            free = min(free, travel(capsule_at(scenery.capsules, scenery.found[index]), x, y, dx, dy, margin))
        for index in range(self.neighbours(reach)):
            free = min(free, crowd.bodies[crowd.found[index]].stops(x, y, dx, dy, margin))
        return free

    def gap(self, enough: float) -> float:
        """From its rim to the nearest obstacle or robot, up to `enough`."""
        x, y, scenery, reach = self.x, self.y, self.scenery, self.radius + enough
        nearest = self.crowd.clearance(x, y, reach, self.number)
        for index in range(self.nearby.find(x, y, reach)):
            nearest = min(nearest, gap(capsule_at(scenery.capsules, scenery.found[index]), x, y))
        return max(nearest - self.radius, 0.0) if nearest < reach else enough

    @kernel
    def cast(self, radians: float, reach: float) -> float:
        """One beam's range from the rim, at an angle to the heading."""
        dx, dy = cos_sin(self.heading + radians)
        x, y, crowd, limit = self.x, self.y, self.crowd, self.radius + reach
        length = self.scenery.cast(x, y, dx, dy, limit)
        for index in range(self.neighbours(length)):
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
