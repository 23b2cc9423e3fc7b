"""Landmarks: whatever a scenario can name as somewhere to go. Beacons point at them; errands end at them."""

import math

from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.course import ABSENT
from animat.jit.state import State, kernel, virtual
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.regions import holds, patch_at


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
        arena, dx, dy = self.arena, place_x - x, place_y - y
        distance, radius = math.sqrt(dx * dx + dy * dy), arena.trackers[robot].robot.radius
        if distance < self.distance and (
            not arena.course.hidden or arena.targets.in_sight(x, y, dx, dy, radius)
        ):
            self.x, self.y, self.distance = place_x, place_y, distance


class FoodOrGoal(Landmark):
    """What a beacon with no target points at."""

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        self.x, self.y = self.arena.targets.nearest(robot, x, y)
        dx, dy = self.x - x, self.y - y
        self.distance = math.sqrt(dx * dx + dy * dy) if self.x < FAR else FAR


class Food(Landmark):
    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        targets, self.distance = self.arena.targets, FAR
        for piece in range(targets.pieces):
            self.consider(robot, x, y, targets.food[piece, 0], targets.food[piece, 1])


class Goal(Landmark):
    """A robot's own goal or, if it has none, the nearest of the arena's."""

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        course, self.distance = self.arena.course, FAR
        for row in course.trips[robot].goals:
            self.consider(robot, x, y, course.regions.patches[row, 0], course.regions.patches[row, 1])


class Region(Landmark):
    """Some courses may lack it."""

    number: int  # among the arena's `region_names`

    def __init__(self, arena: Arena, number: int) -> None:
        self.arena, self.number = arena, number

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        regions, self.distance = self.arena.course.regions, FAR
        row = regions.row_of[self.number]
        if row != ABSENT:
            self.consider(robot, x, y, regions.patches[row, 0], regions.patches[row, 1])

    @kernel
    def reached(self, robot: int) -> bool:
        regions, body = self.arena.course.regions, self.arena.trackers[robot].robot
        row = regions.row_of[self.number]
        return bool(row != ABSENT and holds(patch_at(regions.patches, row), body.x, body.y))


class OtherRobot(Landmark):
    number: int

    def __init__(self, arena: Arena, number: int) -> None:
        self.arena, self.number = arena, number

    @kernel
    def find(self, robot: int, x: float, y: float) -> None:
        other, self.distance = self.arena.trackers[self.number].robot, FAR
        if robot != self.number:
            self.consider(robot, x, y, other.x, other.y)
