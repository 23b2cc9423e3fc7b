"""Things that are solid, and are pushed. One is delivered by pushing it to its destination."""

from typing import Any

from animat.interfaces.arena.tasks.landmarks import Members
from animat.interfaces.arena.tasks.things import Things
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.task import Task
from animat.jit.arrays import Floats, floats
from animat.jit.random import Stream
from animat.jit.state import bounded, kernel
from animat.sim.bodies.contacts import LABEL, MEMBER
from animat.sim.bodies.table import NOBODY
from animat.sim.geometry.capsules import FAR, SKIN

_TRIES = 200


class Pucks(Things):
    radius: float
    bays: tuple[Members, ...]  # one, if they have a destination

    def __init__(self, settings: Any, arena: BuiltArena, stream: Stream) -> None:
        super().__init__(settings, arena, stream)
        self.radius, self.bays = settings.radius, ()

    def refusal(self, x: float, y: float) -> str | None:
        homes = [home for home in self.homes.tolist() if home != [x, y]]
        crowded = any((x - a) ** 2 + (y - b) ** 2 < 4 * (self.radius - SKIN) ** 2 for a, b in homes)
        if self.arena.steps == 0 and (crowded or len(homes) + 1 < len(self.homes)):
            return f"({x:g}, {y:g}) is too near the place of another puck"
        return self.arena.solids.refusal(x, y, self.radius)

    def show(self, present: bool) -> None:
        super().show(present)
        self.rearranged()

    def rearranged(self) -> None:
        """One that no longer fits where it is goes to a random place."""
        for puck in range(len(self.carriers) if self.present else 0):
            if not self.place(puck, self.group.xs[puck], self.group.ys[puck]):
                self.scatter(puck)

    @kernel
    def place(self, thing: int, x: float, y: float) -> bool:
        arena, scenery, needed = self.arena, self.arena.solids.scenery, self.radius - 2 * SKIN
        if arena.bodies.clearance(x, y, self.radius, self.group.first + thing) < needed:
            return False
        if scenery.clearance(x, y, 0, scenery.used) < needed:
            return False
        arena.put(self.group, thing, x, y)
        return True

    @kernel
    def scatter(self, thing: int) -> bool:
        """It is given as much room as a robot's start, so that a robot can get behind it."""
        places = self.arena.course.trips[0].places
        for _ in range(_TRIES):
            if not places.draw(self.stream, NOBODY):
                break
            if not self.is_delivered(places.x, places.y) and self.place(thing, places.x, places.y):
                return True
        return False

    def is_delivered(self, x: float, y: float) -> bool:
        return len(self.bays) > 0 and self.bays[0].covers(x, y, self.radius)

    @kernel
    def clear(self) -> None:
        """Those with places of their own take them first, and the others wait until the robots are placed."""
        group, self.present = self.group, self.present or self.arena.steps == 0
        for puck in range(len(self.carriers)):
            group.shown[puck] = self.present and puck < len(self.homes)
            if puck < len(self.homes):
                self.arena.put(group, puck, self.homes[puck, 0], self.homes[puck, 1])

    @kernel
    def restart(self, robot: int) -> None:
        for puck in range(len(self.carriers) if len(self.arena.trackers) == 1 else 0):
            if not self.group.shown[puck] or puck < len(self.homes):
                self.lay_out(puck)


class Delivering(Task):
    """Credits the robot that pushes a puck with the metres that it gains, and with its delivery."""

    saved = ("distances",)

    pucks: Pucks
    distances: Floats = bounded(0, FAR)  # from each to its destination, at the end of the last step
    before: Floats
    loads_column: int
    pushed_column: int

    def __init__(self, pucks: Pucks, bay: Members) -> None:
        self.pucks, pucks.bays = pucks, (bay,)
        self.distances, self.before = floats(len(pucks.carriers)), floats(len(pucks.carriers))
        self.loads_column, self.pushed_column = map(pucks.arena.counters.index, ("loads", "pushed"))

    def _measure(self, puck: int) -> None:
        bay, group = self.pucks.bays[0], self.pucks.group
        bay.find(0, group.xs[puck], group.ys[puck])
        self.distances[puck] = bay.distance

    @kernel
    def renew(self) -> None:
        for puck in range(len(self.distances)):
            self._measure(puck)

    @kernel
    def restart(self, robot: int) -> None:
        self.renew()

    @kernel
    def advance(self) -> None:
        for puck in range(len(self.distances)):
            self.before[puck] = self.distances[puck]
            self._measure(puck)

    @kernel
    def visit(self, robot: int) -> None:
        pucks, tracker = self.pucks, self.pucks.arena.trackers[robot]
        contacts, group = tracker.robot.contacts, pucks.group
        for contact in range(contacts.count):
            puck = contacts.rows[contact, MEMBER]
            if contacts.rows[contact, LABEL] != group.label:
                continue
            if max(self.before[puck], self.distances[puck]) < FAR:
                tracker.tally(self.pushed_column, self.before[puck] - self.distances[puck])
            if pucks.is_delivered(group.xs[puck], group.ys[puck]):
                tracker.tally(self.loads_column, 1.0)
                pucks.lay_out(puck)
                self._measure(puck)
            self.before[puck] = self.distances[puck]  # it may press in two places, or be pushed by two robots
