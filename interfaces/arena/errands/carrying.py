"""Picking loads up and putting them down. A robot carries one at a time."""

from collections.abc import Sequence

from animat.interfaces.arena.errands.landmarks import Landmark
from animat.interfaces.arena.errands.things import NOBODY, Things
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Flags, Ints, flags, ints
from animat.jit.state import kernel
from animat.sim.geometry.capsules import FAR

COMMANDS = ("wait", "pick up", "put down")  # of the gripper
WAIT, PICK_UP, PUT_DOWN, AUTOMATIC = range(4)
NOTHING = -1


class Carrying(Landmark):
    """As a landmark it is a robot's next stop: the nearest load or, while it carries one, where that goes.

    Each array has an entry for each robot.
    """

    saved = ("kinds", "items")

    loads: tuple[Things, ...]
    destinations: tuple[Landmark, ...]  # one for each kind of load
    loads_column: int  # in a robot's counters
    pickups_column: int

    kinds: Ints  # of the load that it holds, or NOTHING
    items: Ints  # which of that kind
    commands: Ints  # its gripper's for this step; AUTOMATIC if it has no gripper

    # The latest step, for rewards.
    picked_up: Flags
    dropped: Flags  # put down short of its destination
    delivered: Flags

    def __init__(self, arena: Arena, loads: Sequence[Things], destinations: Sequence[Landmark]) -> None:
        super().__init__(arena)
        robots, counters = len(arena.trackers), arena.counters
        self.loads, self.destinations = tuple(loads), tuple(destinations)
        self.loads_column, self.pickups_column = counters.index("loads"), counters.index("pickups")
        self.kinds, self.items, self.commands = ints(robots) + NOTHING, ints(robots), ints(robots) + AUTOMATIC
        self.picked_up, self.dropped, self.delivered = flags(robots), flags(robots), flags(robots)

    def restored(self) -> None:
        self.check("kinds", NOTHING, len(self.loads) - 1)
        for kind, item in zip(self.kinds, self.items):
            if kind != NOTHING and not 0 <= item < len(self.loads[kind].places):
                raise ValueError("a robot carries a load that does not exist")

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        self.distance = FAR
        if self.kinds[robot] != NOTHING:
            self._consider_all(self.destinations[self.kinds[robot]], robot, x, y)
        else:
            for things in self.loads:
                self._consider_all(things, robot, x, y)

    def _consider_all(self, landmark: Landmark, robot: int, x: float, y: float) -> None:
        landmark.find(robot, x, y)
        if landmark.distance < self.distance:
            self.x, self.y, self.distance = landmark.x, landmark.y, landmark.distance

    @kernel
    def reached(self, robot: int) -> bool:
        if self.kinds[robot] != NOTHING:
            return bool(self.destinations[self.kinds[robot]].reached(robot))
        return self._kind_touched(robot) != NOTHING

    def _kind_touched(self, robot: int) -> int:
        for kind, things in enumerate(self.loads):
            if things.touched_by(robot) >= 0:
                return kind
        return NOTHING

    def handle(self, tracker: Tracker) -> None:
        """Pick up or put down, at the end of a robot's step."""
        robot = tracker.robot.number
        command, kind = self.commands[robot], self.kinds[robot]
        self.commands[robot] = command if command == AUTOMATIC else WAIT
        self.picked_up[robot] = self.dropped[robot] = self.delivered[robot] = False
        if kind == NOTHING:
            self.picked_up[robot] = command in (PICK_UP, AUTOMATIC) and self._pick_up(robot)
        elif command in (PUT_DOWN, AUTOMATIC) and self.destinations[kind].reached(robot):
            self.delivered[robot] = True
            self.give_back(robot)
        elif command == PUT_DOWN:
            self.dropped[robot] = True
            self.put_down(robot)
        self._bring_along(robot)
        tracker.counts[self.pickups_column] += self.picked_up[robot]
        tracker.counts[self.loads_column] += self.delivered[robot]

    def _pick_up(self, robot: int) -> bool:
        kind = self._kind_touched(robot)
        if kind != NOTHING:
            things = self.loads[kind]
            self.kinds[robot], self.items[robot] = kind, things.touched_by(robot)
            things.carriers[self.items[robot]] = robot
        return kind != NOTHING

    def _bring_along(self, robot: int) -> None:
        body = self.arena.trackers[robot].robot
        if self.kinds[robot] != NOTHING:
            self.loads[self.kinds[robot]].put(self.items[robot], body.x, body.y)

    def put_down(self, robot: int) -> None:
        """Leave a robot's load, if it has one, where the robot stands."""
        self._bring_along(robot)
        if self.kinds[robot] != NOTHING:
            self.loads[self.kinds[robot]].carriers[self.items[robot]] = NOBODY
            self.kinds[robot], self.items[robot] = NOTHING, 0

    def give_back(self, robot: int) -> None:
        """Take a robot's load, if it has one, and lay it out afresh."""
        kind, item = self.kinds[robot], self.items[robot]
        if kind != NOTHING:
            self.put_down(robot)
            self.loads[kind].lay_out(item)
