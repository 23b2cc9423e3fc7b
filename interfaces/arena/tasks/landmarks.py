"""Landmarks: whatever a scenario can name as somewhere to go. Beacons point at them; errands end at them."""

import math

from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.table import Group
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.regions import distance_to, holds


class Landmark(State):
    """One place, or several of a kind."""

    arena: Arena
    x: float  # what `find` found
    y: float
    distance: float  # FAR if it found nothing

    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    @virtual
    def find(self, robot: int, x: float, y: float) -> None:
        """Set `x`, `y` and `distance` to the nearest of its places that a robot knows of from a point."""
        raise NotImplementedError

    @virtual
    def reached(self, robot: int) -> bool:
        """Whether a robot is there now. Only things and regions can be reached."""
        raise NotImplementedError

    def consider(self, robot: int, x: float, y: float, place_x: float, place_y: float) -> None:
        """Keep a place if it is the nearest so far, and not hidden."""
        dx, dy = place_x - x, place_y - y
        if dx * dx + dy * dy < self.distance * self.distance:
            distance = math.sqrt(dx * dx + dy * dy)
            if not self.arena.course.hidden or self._in_sight(robot, x, y, dx, dy, max(distance, 1 / FAR)):
                self.x, self.y, self.distance = place_x, place_y, distance

    def _in_sight(self, robot: int, x: float, y: float, dx: float, dy: float, length: float) -> bool:
        """Whether lines from a robot's middle and from either side of it get that far."""
        body, dx, dy = self.arena.trackers[robot].robot, dx / length, dy / length
        for side in (0.0, 0.99 * body.half_width, -0.99 * body.half_width):
            if body.scenery.cast(x - side * dy, y + side * dx, dx, dy, length) < length:
                return False
        return True

    def consider_members(self, robot: int, x: float, y: float, group: Group, start: int, stop: int) -> None:
        for member in range(start, stop):
            if group.shown[member]:
                self.consider(robot, x, y, group.xs[member], group.ys[member])


class Members(Landmark):
    """The things with one label, or one region, which some courses may lack."""

    group: Group
    start: int
    stop: int
    is_region: bool

    def __init__(self, arena: Arena, group: Group, start: int, stop: int) -> None:
        self.arena, self.group, self.start, self.stop = arena, group, start, stop
        self.is_region = group is arena.zones

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        self.distance = FAR
        self.consider_members(robot, x, y, self.group, self.start, self.stop)

    @kernel
    def reached(self, robot: int) -> bool:
        body = self.arena.trackers[robot].robot
        return self.covers(body.x, body.y, 0.0) if self.is_region else self.touched_by(robot) >= 0

    def touched_by(self, robot: int) -> int:
        """The first that a robot touched in its latest step, or -1."""
        contacts = self.arena.trackers[robot].robot.contacts
        for member in range(self.start, self.stop if contacts.count else 0):
            if self.group.shown[member] and contacts.touches(self.group.label, member):
                return member
        return -1

    def covers(self, x: float, y: float, radius: float) -> bool:
        """Whether a disc is there: with its centre in the region, or overlapping one of the things."""
        for member in range(self.start, self.stop):
            patch = self.arena.bodies.patch(self.group.first + member)
            there = holds(patch, x, y) if self.is_region else distance_to(patch, x, y) <= radius
            if there and self.group.shown[member]:
                return True
        return False


class Quarry(Landmark):
    """The nearest food, the robot's next goal, or whichever of the two is nearer."""

    food: bool
    goal: bool

    def __init__(self, arena: Arena, food: bool = True, goal: bool = True) -> None:
        self.arena, self.food, self.goal = arena, food, goal

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        pieces, goals, self.distance = self.arena.pieces, self.arena.leg(robot).patches, FAR
        self.consider_members(robot, x, y, pieces, 0, len(pieces.xs) if self.food else 0)
        for goal in range(len(goals) if self.goal else 0):
            self.consider(robot, x, y, goals[goal, 0], goals[goal, 1])


class OtherRobot(Landmark):
    number: int

    def __init__(self, arena: Arena, number: int) -> None:
        self.arena, self.number = arena, number

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        other, self.distance = self.arena.trackers[self.number].robot, FAR
        if robot != self.number:
            self.consider(robot, x, y, other.x, other.y)


def landmark_named(arena: BuiltArena, name: str | None) -> Landmark:
    """A label, the errand, a region, a robot, `food` or `goal`, in that order. With no name, food or goal."""
    if name in arena.landmarks:
        found: Landmark = arena.landmarks[name]
        return found
    if name in arena.region_names:
        member = arena.region_names.index(name)
        return Members(arena, arena.zones, member, member + 1)
    if name is not None and name in (robots := [tracker.name for tracker in arena.trackers]):
        return OtherRobot(arena, robots.index(name))
    return Quarry(arena, food=name != "goal", goal=name != "food")
