"""The things that share a label: where they are, how they move, and what touching one does."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar, get_args

import numpy as np

from animat.files.errors import InputError
from animat.files.settings import Violation
from animat.interfaces.arena.tasks.landmarks import Members
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.figures import Figure, Loose, disc
from animat.interfaces.arena.world.plan import Motion
from animat.interfaces.arena.world.task import Task
from animat.jit.arrays import Floats2D, Ints, floats, ints
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import bounded, kernel, virtual
from animat.sim.bodies.contacts import LABEL, MEMBER, NEW
from animat.sim.bodies.table import NOBODY, Group
from animat.sim.geometry.capsules import FAR, capsule_at, travel

MOTIONS = get_args(Motion)
STAND, WANDER, CHASE = range(3)

LONGEST_LEG = 6.0  # seconds that a wanderer may keep one direction
LONGEST_DETOUR = 2.0  # seconds that a chaser may wander after it meets a wall


class Things(Task):
    """A member is shown in the table while it is on the floor: present, and not being carried."""

    saved: ClassVar[tuple[str, ...]] = (
        *("group", "stream", "motion", "stride", "present"),
        *("directions", "legs", "detours", "carriers"),
    )

    arena: Arena
    group: Group
    landmark: Members
    stream: Stream
    near: float
    sight: float
    reappears: bool
    fails: bool
    succeeds: bool
    first_motion: int
    first_stride: float
    homes: Floats2D  # where the first few begin
    near_column: int  # in a robot's counters
    touches_column: int

    motion: int = bounded(STAND, CHASE)
    stride: float = bounded(0, FAR)  # metres a step
    present: bool
    directions: Floats2D = bounded(-1, 1)
    legs: Ints  # steps until each turns, while it wanders
    detours: Ints  # steps until each takes up the chase again
    carriers: Ints = bounded(NOBODY, lambda self: len(self.arena.trackers) - 1)  # the robot that holds each

    def __init__(self, settings: Any, arena: BuiltArena, stream: Stream) -> None:
        """`settings` are those of an entry of `world.things`."""
        count, label = settings.total, settings.label
        self.settings, self.arena, self.stream = settings, arena, stream
        self.group = Group(arena.bodies, label, count, settings.radius, settings.pushable)
        self.landmark = arena.landmarks[label] = Members(arena, self.group, 0, count)
        self.near, self.sight, self.reappears = (
            settings.near,
            settings.sight or FAR,
            settings.on_touch != "stay",
        )
        self.fails, self.succeeds = settings.on_touch == "fail", settings.on_touch == "succeed"
        self.first_motion, self.first_stride = MOTIONS.index(settings.moves), settings.speed * arena.dt
        self.homes = np.array(settings.at).reshape(-1, 2)
        self.near_column = arena.counters.index(f"near:{label}")
        self.touches_column = arena.counters.index(f"touches:{label}")
        self.directions, self.legs, self.detours = floats(count, 2), ints(count), ints(count)
        self.carriers = ints(count) + NOBODY

    def violations(self) -> Iterator[Violation]:
        for x, y in self.settings.at:
            if cause := self.refusal(x, y):
                yield ("world", "things", things_of(self.arena).index(self), "at"), cause

    def refusal(self, x: float, y: float) -> str | None:
        """Why one cannot be put at a point, if it cannot."""
        return self.arena.solids.refusal(x, y)

    def figures(self) -> Iterator[Figure]:
        """The first is named, and each of a few that move shows what counts as near."""
        group, radius, moving = self.group, self.settings.radius, self.motion != STAND
        role: Loose = "chaser" if self.motion == CHASE else "thing" if moving else "place"
        role = "puck" if group.pushable else "load" if self.settings.carry_to else role
        name, tone = group.name, things_of(self.arena).index(self)
        places = zip(group.xs.tolist(), group.ys.tolist(), self.carriers.tolist())
        for x, y, carrier in places if self.present else ():
            if carrier != NOBODY:
                yield Figure(
                    "carried", disc(x, y, self.arena.trackers[carrier].robot.half_width / 2), "", tone
                )
                continue
            if moving and len(self.carriers) <= 3:
                yield Figure("reach", disc(x, y, self.near), "", -1 if role == "chaser" else tone)
            yield Figure(role, disc(x, y, radius), name, tone)
            name = ""

    # Placing

    @virtual
    @kernel
    def place(self, thing: int, x: float, y: float) -> bool:
        """Put one at a point. False if it does not fit there."""
        self.arena.put(self.group, thing, x, y)
        return True

    @virtual
    @kernel
    def scatter(self, thing: int) -> bool:
        """Move one to a random place, if there is any."""
        spots = self.arena.course.spots
        return spots.draw(self.stream, NOBODY) and self.place(thing, spots.x, spots.y)

    @virtual
    @kernel
    def lay_out(self, thing: int) -> None:
        """Put one where it began or, if it has no place of its own, at a random one."""
        self.legs[thing], self.detours[thing], self.carriers[thing] = 0, 0, NOBODY
        self.directions[thing, 0] = self.directions[thing, 1] = 0.0
        at_home = thing < len(self.homes) and self.place(thing, self.homes[thing, 0], self.homes[thing, 1])
        if not at_home and not self.scatter(thing):
            raise InputError("there is no free place for the world's things")
        self.group.shown[thing] = self.present

    def show(self, present: bool) -> None:
        self.present = present
        self.group.shown[:] = present & (self.carriers == NOBODY)

    @kernel
    def renew(self) -> None:
        """Lay out all that are not being carried. At the start of a run, undo what events changed."""
        if self.arena.steps == 0:
            self.motion, self.stride, self.present = self.first_motion, self.first_stride, True
        for thing in range(len(self.carriers)):
            if self.carriers[thing] == NOBODY or self.arena.steps == 0:
                self.lay_out(thing)

    @kernel
    def restart(self, robot: int) -> None:
        """If the robot is alone, things go back to their `at`."""
        for thing in range(len(self.homes) if len(self.arena.trackers) == 1 else 0):
            if self.carriers[thing] == NOBODY:
                self.lay_out(thing)

    # Moving

    @kernel
    def advance(self) -> None:
        for thing in range(len(self.carriers) if self.motion != STAND else 0):
            if not self.group.shown[thing]:
                continue
            self.detours[thing] = max(self.detours[thing] - 1, 0)
            if not (self.motion == CHASE and self.detours[thing] == 0 and self._chase(thing)):
                self._wander(thing)

    def _chase(self, thing: int) -> bool:
        """Step towards the nearest robot. False if none is in sight, or a wall is in the way."""
        dx, dy, distance = 0.0, 0.0, FAR
        for tracker in self.arena.trackers:
            x, y = tracker.robot.x - self.group.xs[thing], tracker.robot.y - self.group.ys[thing]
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
        x, y, first = self.group.xs[thing], self.group.ys[thing], self.arena.trackers[0].robot
        # It keeps as far from walls as the first robot does, so it stays where that can follow.
        scenery, margin = first.scenery, first.half_width
        for index in range(scenery.find(x, y, margin + length)):
            if travel(capsule_at(scenery.capsules, scenery.found[index]), x, y, dx, dy, margin) < length:
                return False
        self.group.xs[thing], self.group.ys[thing] = x + length * dx, y + length * dy
        return True

    # Meeting robots

    @kernel
    def visit(self, robot: int) -> None:
        tracker, group, near = self.arena.trackers[robot], self.group, False
        for thing in range(len(group.xs)):
            dx, dy = group.xs[thing] - tracker.robot.x, group.ys[thing] - tracker.robot.y
            near |= group.shown[thing] & (dx * dx + dy * dy <= self.near * self.near)
        tracker.tally(self.near_column, 1.0 * near)
        contacts = tracker.robot.contacts
        for contact in range(contacts.count):
            if contacts.rows[contact, LABEL] == group.label and contacts.rows[contact, NEW]:
                tracker.tally(self.touches_column, 1.0)
                self.touched(robot, contacts.rows[contact, MEMBER])

    @virtual
    @kernel
    def touched(self, robot: int, thing: int) -> None:
        """A robot has just come to touch one."""
        if self.reappears:
            self.scatter(thing)
        if self.fails or self.succeeds:
            self.arena.trackers[robot].end(self.succeeds)


def things_of(arena: Arena) -> list[Things]:
    return [task for task in arena.tasks if isinstance(task, Things)]
