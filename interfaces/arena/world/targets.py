"""Food and regions: what robots can reach without bumping into it."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from animat.interfaces.arena.world.course import ABSENT, Course
from animat.interfaces.arena.world.plan import MAX_FOOD, MAX_REGIONS
from animat.interfaces.arena.world.tracker import FIRST_REGION, FOOD, GOALS, Tracker
from animat.jit.arrays import Flags2D, Floats2D, flags, floats
from animat.jit.compiler import jitable
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual
from animat.sim.geometry.capsules import FAR, Capsule, within
from animat.sim.geometry.paths import DistanceField
from animat.sim.geometry.regions import RegionSettings, crosses, holds, patch_at
from animat.sim.geometry.shapes import MAX_COORDINATE, Point


class Targets(State):
    saved = ("stream", "food", "pieces", "inside")

    trackers: tuple[Tracker, ...]
    course: Course
    stream: Stream
    food: Floats2D  # the first `pieces` rows are in use
    pieces: int
    edition: int  # goes up whenever food moves
    inside: Flags2D  # [robot, region]

    def __init__(self, trackers: tuple[Tracker, ...], most_food: int, most_regions: int, seed: int) -> None:
        self.trackers, self.stream = trackers, Stream(seed, "food")
        self.food, self.inside = floats(most_food, 2), flags(len(trackers), most_regions)
        self._least_room = most_food, most_regions

    # What a step reaches

    @virtual
    @kernel
    def visit(self, robot: int) -> None:
        """Settle what a robot reached in the step just finished."""
        tracker = self.trackers[robot]
        x, y, from_x, from_y = tracker.robot.x, tracker.robot.y, tracker.from_x, tracker.from_y
        target_x, target_y = self.nearest(robot, from_x, from_y)
        if target_x < FAR:
            before = _length(target_x - from_x, target_y - from_y)
            tracker.approach = before - _length(target_x - x, target_y - y)
        if tracker.paid_for_progress and (x != from_x or y != from_y):
            before, after = self._to_target(robot, from_x, from_y), self._to_target(robot, x, y)
            tracker.progress = before - after if max(before, after) < FAR else 0.0
        # All that it touched along the way counts, however fast it went.
        dx, dy = x - from_x, y - from_y
        length = max(_length(dx, dy), 1 / FAR)
        path = (from_x, from_y, dx / length, dy / length, length, tracker.robot.radius)
        self._eat(tracker, path)
        self._enter(tracker, path)

    def _eat(self, tracker: Tracker, path: Capsule) -> None:
        for piece in range(self.pieces):
            if within(path, self.food[piece, 0], self.food[piece, 1], self.course.food_radius):
                tracker.eaten += 1
                self._regrow(piece)
        tracker.counts[FOOD] += tracker.eaten

    def _enter(self, tracker: Tracker, path: Capsule) -> None:
        regions, robot, reached = self.course.regions, tracker.robot, False
        for row, counter in enumerate(regions.counters):
            patch = patch_at(regions.patches, row)
            was_inside = self.inside[robot.number, row] and tracker.age > 1
            self.inside[robot.number, row] = inside = holds(patch, robot.x, robot.y)
            if not was_inside and (inside or crosses(patch, path)):
                if counter != ABSENT:
                    tracker.counts[FIRST_REGION + counter] += 1
                for goal in self.course.trips[robot.number].goals:
                    reached |= goal == row
        if reached:
            tracker.end(True)
            if tracker.status.succeeded:
                tracker.counts[GOALS] += 1
                shortest = self.to_goal(robot.number, tracker.origin_x, tracker.origin_y)
                tracker.status.score = shortest / tracker.travelled if shortest < tracker.travelled else 1.0

    # Food

    @virtual
    @kernel
    def lay_food(self) -> bool:
        """Put out the course's food afresh. False if there is no room for it."""
        given, self.pieces = self.course.food_at, self.course.pieces
        self.edition += 1
        for piece in range(self.pieces):
            if piece < len(given):
                self.food[piece, 0], self.food[piece, 1] = given[piece, 0], given[piece, 1]
            elif not self._regrow(piece):
                return False
        return True

    def _regrow(self, piece: int) -> bool:
        """Move a piece of food to a random place, if there is one."""
        spots = self.course.spots
        if not spots.draw(self.stream, -1):
            return False
        self.food[piece, 0], self.food[piece, 1] = spots.x, spots.y
        self.edition += 1
        return True

    # Finding the way

    def nearest(self, robot: int, x: float, y: float) -> Point:
        """The centre of the nearest food or goal that a robot knows of, or FAR if there is none."""
        course, radius, best, least = self.course, self.trackers[robot].robot.radius, (FAR, FAR), FAR
        goals, patches = course.trips[robot].goals, course.regions.patches
        for number in range(self.pieces + len(goals)):
            table, row = (
                (self.food, number) if number < self.pieces else (patches, goals[number - self.pieces])
            )
            dx, dy = table[row, 0] - x, table[row, 1] - y
            if dx * dx + dy * dy < least and (not course.hidden or self.in_sight(x, y, dx, dy, radius)):
                best, least = (table[row, 0], table[row, 1]), dx * dx + dy * dy
        return best

    def in_sight(self, x: float, y: float, dx: float, dy: float, radius: float) -> bool:
        """Whether lines from a robot's middle and from either side of it get that far."""
        scenery, length = self.course.solids.scenery, max(_length(dx, dy), 1 / FAR)
        dx, dy = dx / length, dy / length
        for side in (0.0, 0.99 * radius, -0.99 * radius):
            if scenery.cast(x - side * dy, y + side * dx, dx, dy, length) < length:
                return False
        return True

    def to_goal(self, robot: int, x: float, y: float) -> float:
        """The length of the shortest free path from a point to one of a robot's goals, or FAR."""
        for field in self.course.trips[robot].to_goal:
            if not field.is_current(0):
                self._aim(field, 0, robot, 0)
            return field.distance(x, y)
        return FAR

    def _to_target(self, robot: int, x: float, y: float) -> float:
        """The same, to food or a goal."""
        for field in self.course.trips[robot].to_food:
            if not field.is_current(self.edition):
                self._aim(field, self.edition, robot, self.pieces)
            return field.distance(x, y)
        return self.to_goal(robot, x, y)

    def _aim(self, field: DistanceField, edition: int, robot: int, pieces: int) -> None:
        course = self.course
        field.clear(edition)
        for row in course.trips[robot].goals:
            x, y, half_width, half_height, radius = patch_at(course.regions.patches, row)
            field.add_target(x, y, half_width, half_height, radius)
        for piece in range(pieces):
            field.add_target(
                self.food[piece, 0], self.food[piece, 1], 0.0, 0.0, course.food_radius + field.radius
            )

    # Changes by hand

    def put_food(self, points: ArrayLike) -> None:
        """Have just these pieces."""
        food = np.reshape(points, (-1, 2))
        self._make_room(max(len(food), len(self.food)), self.inside.shape[1])
        self.food[: len(food)], self.pieces = food, len(food)
        self.restored()

    def put_regions(self, regions: tuple[RegionSettings, ...]) -> None:
        """Have just these regions."""
        was_inside = dict(zip((region.name for region in self.course.regions.listed), self.inside.T.copy()))
        self._make_room(len(self.food), max(len(regions), self.inside.shape[1]))
        for row, region in enumerate(regions):
            self.inside[:, row] = was_inside.get(region.name, False)
        self.course.plan_trips(regions, self.course.has_food)

    def _make_room(self, pieces: int, regions: int) -> None:
        if pieces != len(self.food):
            self.food = floats(pieces, 2)
        if regions != self.inside.shape[1]:
            self.inside = flags(len(self.trackers), regions)

    # Saving

    def remember(self) -> Any:
        listed = self.course.regions.listed
        edited = None if listed is self.course.plan.regions else [r.model_dump(mode="json") for r in listed]
        return {"regions": edited, "room": [len(self.food), self.inside.shape[1]]}

    def recall(self, memo: Any) -> None:
        if memo == self.remember():
            return
        (pieces, room), (least_pieces, least_room) = memo["room"], self._least_room
        if not (least_pieces <= pieces <= MAX_FOOD and least_room <= room <= MAX_REGIONS):
            raise ValueError("there should be room for the food and the regions")
        self._make_room(pieces, room)
        edited = (
            None if memo["regions"] is None else tuple(map(RegionSettings.model_validate, memo["regions"]))
        )
        self.put_regions(self.course.plan.regions if edited is None else edited)

    def restored(self) -> None:
        self.check("pieces", 0, len(self.food))
        self.check("food", -2 * MAX_COORDINATE, 2 * MAX_COORDINATE)
        self.edition += 1
        if self.pieces and not self.course.has_food:
            self.course.plan_trips(self.course.regions.listed, True)


@jitable
def _length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)
