"""Picking loads up and putting them down. A robot carries one at a time."""

from collections.abc import Sequence

from animat.files.errors import InputError
from animat.interfaces.arena.tasks.landmarks import Landmark, Members
from animat.interfaces.arena.tasks.things import Things
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Ints, ints
from animat.jit.state import bounded, kernel
from animat.sim.bodies.contacts import TOUCHED
from animat.sim.bodies.table import NOBODY
from animat.sim.geometry.capsules import FAR

COMMANDS = ("wait", "pick up", "put down")  # of the gripper
WAIT, PICK_UP, PUT_DOWN, AUTOMATIC = range(4)
NOTHING = -1


class Carrying(Task):
    """Each array has an entry for each robot."""

    saved = ("kinds", "items")

    arena: Arena
    loads: tuple[Things, ...]
    destinations: tuple[Members, ...]  # one for each kind of load
    loads_column: int  # in a robot's counters
    pickups_column: int
    drops_column: int

    kinds: Ints = bounded(NOTHING, lambda self: len(self.loads) - 1)  # of the load that it holds
    items: Ints  # which of that kind
    commands: Ints  # its gripper's for this step; AUTOMATIC if it has no gripper

    def __init__(self, arena: Arena, loads: Sequence[Things], destinations: Sequence[Members]) -> None:
        robots, columns = len(arena.trackers), map(arena.counters.index, ("loads", "pickups", "drops"))
        self.arena, self.loads, self.destinations = arena, tuple(loads), tuple(destinations)
        self.loads_column, self.pickups_column, self.drops_column = columns
        self.kinds, self.items, self.commands = ints(robots) + NOTHING, ints(robots), ints(robots) + AUTOMATIC

    def restored(self) -> None:
        for kind, item in zip(self.kinds, self.items):
            if kind != NOTHING and not 0 <= item < len(self.loads[kind].carriers):
                raise ValueError("a robot carries a load that does not exist")

    @kernel
    def visit(self, robot: int) -> None:
        tracker, command, kind = self.arena.trackers[robot], self.commands[robot], self.kinds[robot]
        self.commands[robot] = command if command == AUTOMATIC else WAIT
        if kind == NOTHING:
            if command in (PICK_UP, AUTOMATIC):
                self._pick_up(tracker)
        elif command in (PUT_DOWN, AUTOMATIC) and self.destinations[kind].reached(robot):
            tracker.tally(self.loads_column, 1.0)
            self.restart(robot)
        elif command == PUT_DOWN:
            tracker.tally(self.drops_column, 1.0)
            self._put_down(tracker)
        self._bring_along(tracker)

    def _pick_up(self, tracker: Tracker) -> None:
        robot = tracker.robot.number
        for kind, things in enumerate(self.loads):
            item = things.landmark.touched_by(robot)
            if item >= 0:
                self.kinds[robot], self.items[robot] = kind, item
                things.carriers[item], things.group.shown[item] = robot, False
                tracker.tally(self.pickups_column, 1.0)
                return

    def _bring_along(self, tracker: Tracker) -> None:
        body = tracker.robot
        if self.kinds[body.number] != NOTHING:
            group, item = self.loads[self.kinds[body.number]].group, self.items[body.number]
            group.xs[item], group.ys[item] = body.x, body.y

    def _put_down(self, tracker: Tracker) -> None:
        """Leave the load where the robot stands. The robot still touches it, so that is no new touch."""
        robot, contacts = tracker.robot.number, tracker.robot.contacts
        things, item = self.loads[self.kinds[robot]], self.items[robot]
        self._bring_along(tracker)
        things.carriers[item], things.group.shown[item] = NOBODY, things.present
        self.kinds[robot], self.items[robot] = NOTHING, 0
        contacts.add(things.group.label, item, TOUCHED, 0.0, 0.0)
        contacts.count = contacts.stop

    @kernel
    def renew(self) -> None:
        for robot in range(len(self.kinds) if self.arena.steps == 0 else 0):
            self.kinds[robot], self.items[robot] = NOTHING, 0

    @kernel
    def restart(self, robot: int) -> None:
        """Take a robot's load, if it has one, and lay it out afresh."""
        if self.kinds[robot] != NOTHING:
            self.loads[self.kinds[robot]].lay_out(self.items[robot])
            self.kinds[robot], self.items[robot] = NOTHING, 0


class Errand(Landmark):
    """A robot's next stop: the nearest load or puck or, while it carries a load, where that goes."""

    loads: tuple[Members, ...]
    carrying: tuple[Carrying, ...]  # one, unless every load is pushed

    def __init__(self, arena: Arena, loads: Sequence[Members], carrying: Sequence[Carrying]) -> None:
        self.arena, self.loads, self.carrying = arena, tuple(loads), tuple(carrying)

    def _stop(self, robot: int, number: int) -> Members:
        """The destination of what a robot carries or, if its hands are empty, one kind of load."""
        for carrying in self.carrying:
            if carrying.kinds[robot] != NOTHING:
                return carrying.destinations[int(carrying.kinds[robot])]
        return self.loads[number]

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        self.distance = FAR
        for number in range(len(self.loads)):
            stop = self._stop(robot, number)
            self.consider_members(robot, x, y, stop.group, stop.start, stop.stop)

    @kernel
    def reached(self, robot: int) -> bool:
        for number in range(len(self.loads)):
            if self._stop(robot, number).reached(robot):
                return True
        return False


def carrying_in(arena: Arena, who: str) -> Carrying:
    for task in arena.tasks:
        if isinstance(task, Carrying):
            return task
    raise InputError(f"{who} needs a load to carry: one of `world.things` with `carry_to`")
