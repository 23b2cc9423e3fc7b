"""Food and regions: what robots can reach without bumping into it."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import model_validator

from animat.files.settings import Settings, refusal, setting
from animat.interfaces.arena.tracker import FIRST_REGION, FOOD, GOALS, Tracker
from animat.jit.arrays import Flags2D, Floats2D, Ints, flags, floats
from animat.jit.compiler import jitable
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.places import Places
from animat.sim.geometry.capsules import FAR, Capsule, within
from animat.sim.geometry.regions import RegionSettings, crosses, holds
from animat.sim.geometry.shapes import Length, Point

MAX_FOOD = 1000


class FoodSettings(Settings):
    """Discs that a robot eats by touching them. Each then reappears somewhere else."""

    count: int = setting(1, "How many pieces there are at any time.", ge=0, le=MAX_FOOD)
    radius: Length = setting(0.1, "Radius of a piece.", "m")
    at: tuple[Point, ...] = setting((), "Where the first pieces begin. The rest are placed by the seed.", "m")

    @model_validator(mode="after")
    def _check_count(self) -> Self:
        if len(self.at) > self.count:
            raise refusal([(("at",), f"has {len(self.at)} places, but the count is {self.count}")])
        return self


class Targets(State):
    saved = ("stream", "food", "inside")

    trackers: tuple[Tracker, ...]
    places: Places
    stream: Stream
    food: Floats2D
    food_radius: float
    patches: Floats2D
    goals: Ints  # the regions that are goals
    hidden: bool  # by the scenery
    inside: Flags2D  # [robot, region]

    def __init__(
        self,
        food: FoodSettings,
        regions: Sequence[RegionSettings],
        hidden: bool,
        trackers: tuple[Tracker, ...],
        places: Places,
        stream: Stream,
    ) -> None:
        self.trackers, self.places, self.stream, self.hidden = trackers, places, stream, hidden
        self.food, self.food_radius = floats(food.count, 2), food.radius
        self.patches = np.array([region.patch for region in regions]).reshape(-1, 5)
        self.goals = np.flatnonzero([region.goal for region in regions])
        self.inside = flags(len(trackers), len(regions))

    @virtual
    @kernel
    def visit(self, robot: int) -> None:
        """Settle what a robot reached in the step just finished."""
        tracker = self.trackers[robot]
        x, y = tracker.robot.x, tracker.robot.y
        target_x, target_y = self.nearest(tracker.from_x, tracker.from_y, tracker.robot.radius)
        tracker.approach = 0.0
        if target_x < FAR:
            before = _distance(target_x - tracker.from_x, target_y - tracker.from_y)
            tracker.approach = before - _distance(target_x - x, target_y - y)
        # All that it touched along the way counts, however fast it went.
        dx, dy = x - tracker.from_x, y - tracker.from_y
        length = max(_distance(dx, dy), 1 / FAR)
        path = (tracker.from_x, tracker.from_y, dx / length, dy / length, length, tracker.robot.radius)
        self._eat(tracker, path)
        self._enter(tracker, path)
        tracker.from_x, tracker.from_y = x, y

    def _eat(self, tracker: Tracker, path: Capsule) -> None:
        tracker.eaten = 0
        for piece in range(len(self.food)):
            if within(path, self.food[piece, 0], self.food[piece, 1], self.food_radius):
                tracker.eaten += 1
                self.regrow(piece)
        tracker.counts[FOOD] += tracker.eaten

    def _enter(self, tracker: Tracker, path: Capsule) -> None:
        table, robot, reached = self.patches, tracker.robot, False
        for row in range(len(table)):
            patch = (table[row, 0], table[row, 1], table[row, 2], table[row, 3], table[row, 4])
            was_inside = self.inside[robot.number, row] and tracker.age > 1
            self.inside[robot.number, row] = inside = holds(patch, robot.x, robot.y)
            if not was_inside and (inside or crosses(patch, path)):
                tracker.counts[FIRST_REGION + row] += 1
                for goal in self.goals:
                    reached |= goal == row
        tracker.status.terminated = tracker.status.succeeded = reached
        tracker.counts[GOALS] += reached

    @kernel
    def regrow(self, piece: int) -> bool:
        """Move a piece of food to a random place, if there is one."""
        row = self.places.draw(self.stream, -1)
        if row >= 0:
            self.food[piece, 0], self.food[piece, 1] = self.places.points[row, 0], self.places.points[row, 1]
        return row >= 0

    def nearest(self, x: float, y: float, radius: float) -> Point:
        """The centre of the nearest food or goal that a robot knows of, or FAR if there is none."""
        best, least = (FAR, FAR), FAR
        for number in range(len(self.food) + len(self.goals)):
            is_food = number < len(self.food)
            table, row = (
                (self.food, number) if is_food else (self.patches, self.goals[number - len(self.food)])
            )
            dx, dy = table[row, 0] - x, table[row, 1] - y
            if dx * dx + dy * dy < least and (not self.hidden or self._in_sight(x, y, dx, dy, radius)):
                best, least = (table[row, 0], table[row, 1]), dx * dx + dy * dy
        return best

    def _in_sight(self, x: float, y: float, dx: float, dy: float, radius: float) -> bool:
        """Whether lines from a robot's middle and from either side of it get that far."""
        length = max(_distance(dx, dy), 1 / FAR)
        dx, dy = dx / length, dy / length
        for side in (0.0, 0.99 * radius, -0.99 * radius):
            if self.places.scenery.cast(x - side * dy, y + side * dx, dx, dy, length) < length:
                return False
        return True


@jitable
def _distance(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)
