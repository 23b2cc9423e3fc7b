"""The things that share a label: where they are, how they move, and which robots have met them."""

import math
from typing import get_args

import numpy as np

from animat.files.errors import InputError
from animat.interfaces.arena.errands.landmarks import Landmark
from animat.interfaces.arena.errands.plan import Motion, ThingSettings
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Flags, Flags2D, Floats2D, Ints, flags, floats, ints
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import kernel, virtual
from animat.sim.geometry.capsules import FAR, Capsule, capsule_at, travel, within
from animat.sim.geometry.shapes import MAX_COORDINATE

MOTIONS = get_args(Motion)
STAND, WANDER, CHASE = range(3)
NOBODY = -1
LONGEST_LEG = 6.0  # seconds that a wanderer may keep one direction
LONGEST_DETOUR = 2.0  # seconds that a chaser may wander after it meets a wall


class Things(Landmark):
    saved = (
        *("stream", "motion", "stride", "present"),
        *("places", "directions", "legs", "detours", "carriers", "touching"),
    )

    settings: ThingSettings
    stream: Stream
    sight: float
    reappears: bool
    fails: bool
    succeeds: bool
    first_motion: int
    homes: Floats2D  # where the first few begin
    near_column: int  # in a robot's counters
    touches_column: int

    motion: int
    stride: float  # metres a step
    present: bool
    places: Floats2D
    directions: Floats2D
    legs: Ints  # steps until each turns, while it wanders
    detours: Ints  # steps until each takes up the chase again
    carriers: Ints  # the robot that holds each, or NOBODY
    touching: Flags2D  # [robot, thing]

    # Each robot's latest step, for rewards.
    is_near: Flags
    touches: Ints

    def __init__(self, settings: ThingSettings, arena: Arena, stream: Stream) -> None:
        super().__init__(arena)
        count, robots, counters = settings.total, len(arena.trackers), arena.counters
        self.settings, self.label, self.stream = settings, settings.label, stream
        self.sight = settings.sight or FAR
        self.reappears = settings.on_touch != "stay"
        self.fails, self.succeeds = settings.on_touch == "fail", settings.on_touch == "succeed"
        self.homes = np.array(settings.at).reshape(-1, 2)
        self.near_column = counters.index(f"near:{self.label}")
        self.touches_column = counters.index(f"touches:{self.label}")
        self.first_motion = MOTIONS.index(settings.moves)
        self.places, self.directions = floats(count, 2), floats(count, 2)
        self.legs, self.detours, self.carriers = ints(count), ints(count), ints(count) + NOBODY
        self.touching = flags(robots, count)
        self.is_near, self.touches = flags(robots), ints(robots)

    def restored(self) -> None:
        self.check("carriers", NOBODY, len(self.arena.trackers) - 1)
        self.check("motion", STAND, CHASE)
        self.check("places", -4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
        self.check("directions", -1, 1)
        self.check("stride", 0, FAR)

    def is_loose(self, thing: int) -> bool:
        """Whether it is on the floor, where it can be sensed and touched."""
        return self.present and self.carriers[thing] == NOBODY

    # As a landmark

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        self.distance = FAR
        for thing in range(len(self.places)):
            if self.is_loose(thing):
                self.consider(robot, x, y, self.places[thing, 0], self.places[thing, 1])

    @kernel
    def reached(self, robot: int) -> bool:
        return self.touched_by(robot) >= 0

    def touched_by(self, robot: int) -> int:
        """The first that a robot touched in its latest step, or -1."""
        for thing in range(len(self.places)):
            if self.touching[robot, thing] and self.is_loose(thing):
                return thing
        return -1

    # Placing

    def put(self, thing: int, x: float, y: float) -> None:
        self.places[thing, 0], self.places[thing, 1] = x, y

    @virtual
    @kernel
    def scatter(self, thing: int) -> bool:
        """Move one to a random place, if there is any."""
        spots = self.arena.course.spots
        if not spots.draw(self.stream, -1):
            return False
        self.put(thing, spots.x, spots.y)
        return True

    def lay_out(self, thing: int) -> None:
        """Put one where it began or, if it has no place of its own, at a random one."""
        self.legs[thing] = self.detours[thing] = 0
        self.directions[thing, 0] = self.directions[thing, 1] = 0.0
        if thing < len(self.homes):
            self.put(thing, self.homes[thing, 0], self.homes[thing, 1])
        elif not self.scatter(thing):
            raise InputError("there is no free place for the world's things")
        for robot in range(len(self.touching)):
            self.touching[robot, thing] = False

    def begin_run(self) -> None:
        """Undo what events have changed."""
        self.motion, self.stride, self.present = self.first_motion, self.settings.speed * self.arena.dt, True

    # Moving

    def advance(self) -> None:
        for thing in range(len(self.places) if self.motion != STAND else 0):
            if not self.is_loose(thing):
                continue
            self.detours[thing] = max(self.detours[thing] - 1, 0)
            if not (self.motion == CHASE and self.detours[thing] == 0 and self._chase(thing)):
                self._wander(thing)

    def _chase(self, thing: int) -> bool:
        """Step towards the nearest robot. False if none is in sight, or a wall is in the way."""
        dx, dy, distance = 0.0, 0.0, FAR
        for tracker in self.arena.trackers:
            x, y = tracker.robot.x - self.places[thing, 0], tracker.robot.y - self.places[thing, 1]
            if x * x + y * y < distance * distance:
                dx, dy, distance = x, y, math.sqrt(x * x + y * y)
        if distance > self.sight:
            return False
        if distance == 0 or self._step(thing, dx / distance, dy / distance, min(self.stride, distance)):
            return True
        self.detours[thing] = self._steps_up_to(LONGEST_DETOUR)
        return False

    def _wander(self, thing: int) -> None:
        if self.legs[thing] <= 0:
            dx, dy = cos_sin(self.stream.between(-math.pi, math.pi))
            self.directions[thing, 0], self.directions[thing, 1] = dx, dy
            self.legs[thing] = self._steps_up_to(LONGEST_LEG)
        moved = self._step(thing, self.directions[thing, 0], self.directions[thing, 1], self.stride)
        self.legs[thing] = self.legs[thing] - 1 if moved else 0

    def _steps_up_to(self, seconds: float) -> int:
        return 1 + int(min(self.stream.uniform() * seconds / self.arena.dt, 1e15))

    def _step(self, thing: int, dx: float, dy: float, length: float) -> bool:
        """Move in a direction, unless a wall or a fixed obstacle is in the way."""
        x, y, first = self.places[thing, 0], self.places[thing, 1], self.arena.trackers[0].robot
        # It keeps as far from walls as the first robot does, so it stays where that can follow.
        scenery, margin = first.scenery, first.radius
        for index in range(scenery.find(x, y, margin + length)):
            if travel(capsule_at(scenery.capsules, scenery.found[index]), x, y, dx, dy, margin) < length:
                return False
        self.put(thing, x + length * dx, y + length * dy)
        return True

    # Meeting robots

    def meet(self, tracker: Tracker, path: Capsule) -> None:
        """Count what a robot is near, and all that it came to touch along the path of its step."""
        robot, near, touches = tracker.robot, False, 0
        for thing in range(len(self.places)):
            x, y, loose = self.places[thing, 0], self.places[thing, 1], self.is_loose(thing)
            dx, dy = x - robot.x, y - robot.y
            near |= loose and dx * dx + dy * dy <= self.settings.near * self.settings.near
            touching = self.present and within(path, x, y, self.settings.radius)
            if loose and touching and not self.touching[robot.number, thing]:
                touches += 1
                touching = not (self.reappears and self.scatter(thing))
            self.touching[robot.number, thing] = touching
        self.is_near[robot.number], self.touches[robot.number] = near, touches
        tracker.counts[self.near_column] += near
        tracker.counts[self.touches_column] += touches
        if touches and (self.fails or self.succeeds):
            tracker.end(self.succeeds)
