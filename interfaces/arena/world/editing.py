"""The arena as events, scripts, plug-ins and the viewer see it. Angles here are in degrees."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, cast

import numpy as np
from pydantic import ValidationError

from animat.files.errors import InputError, nearest
from animat.files.settings import violations_in
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.plan import MAX_FOOD, MAX_REGIONS
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Floats2D
from animat.jit.state import exclusive
from animat.sim.bodies.obstacles import is_taken, new_name
from animat.sim.geometry.capsules import FAR, SKIN
from animat.sim.geometry.regions import RegionSettings
from animat.sim.geometry.scenery import Bounds
from animat.sim.geometry.shapes import MAX_COORDINATE, MAX_OBSTACLES, ObstacleSettings, Outline, ShapeSettings
from animat.sim.maps.occupancy import OccupancyMap
from animat.sim.maps.scatter import NO_ROOM, Scatter, ScatterSettings, routes

_GOAL_RADIUS = 0.25  # metres, of a goal that is added with none


class ArenaWorld(BuiltArena):
    """Its methods are for use between steps, except `turn` and `forward`, which effectors call.

    A robot is given by its number or its name. Changes to a course last until another is drawn.
    """

    _seen, _version = cast(Any, None), 0

    # Changing the world

    @exclusive
    def add(self, obstacle: ObstacleSettings | Mapping[str, Any]) -> str:
        """Add an obstacle or a scatter, and give its name. A robot in the way is shoved aside."""
        try:
            settings = ObstacleSettings.choose(obstacle)
        except ValidationError as error:
            raise _refused("obstacle", error) from None
        if len(self.solids.shapes) + getattr(settings, "count", 1) > MAX_OBSTACLES:
            raise InputError(f"an arena can hold at most {MAX_OBSTACLES:,} obstacles")
        present = self.solids.shapes
        name = settings.name or new_name(settings.kind, present, len(present) + 1)
        shapes = self._expand(settings.model_copy(update={"name": name}))
        for wanted in (name, *(str(shape.name) for shape in shapes)):
            if is_taken(wanted, present):
                raise InputError(f"the name '{wanted}' is already taken")
        self._replace([], shapes)
        return name

    def _expand(self, obstacle: ObstacleSettings) -> list[ShapeSettings]:
        if not isinstance(obstacle, ScatterSettings):
            return [cast(ShapeSettings, obstacle)]
        reserved = [*self.course.reserved, *routes(self.solids.shapes.values())]
        scatter = Scatter(obstacle, self.course.site, reserved)
        scatter.scenery = (self.solids.scenery,)
        if not scatter.draw(self.stream):
            raise InputError(NO_ROOM)
        return list(scatter.shapes())

    @exclusive
    def remove(self, name: str) -> None:
        """Remove an obstacle, or all that a scatter placed."""
        for member in self.solids.named(name):
            self.solids.remove(member)

    @exclusive
    def move(self, name: str, to: Sequence[float], angle: float | None = None) -> None:
        """Put an obstacle's centre somewhere else, and perhaps set its angle. Its waypoints move with it."""
        if self.solids.named(name) != [name]:
            raise InputError(f"'{name}' is a scatter; move one of its obstacles, such as '{name}/1'")
        (x, y), shape = _numbers("to", to, 2), self.solids.now(name)
        moved = shape.placed((x, y), None if angle is None else _number("angle", angle) % 360)
        if shape.waypoints:
            route = Outline(shape.waypoints).shifted(x - shape.centre[0], y - shape.centre[1])
            moved = moved.model_copy(update={"waypoints": route.points})
        self._replace([shape], [moved])

    def _replace(self, old: Sequence[ShapeSettings], new: Sequence[ShapeSettings]) -> None:
        """Swap obstacles and shove robots clear, or else change nothing."""
        self._swap(old, new)
        poses = [(tracker.robot.x, tracker.robot.y, tracker.robot.heading) for tracker in self.trackers]
        for tracker, (x, y, _) in zip(self.trackers, poses):
            room = min((self.solids.clearance(str(shape.name), x, y) for shape in new), default=math.inf)
            if room < tracker.robot.radius - 2 * SKIN and not self._shove(tracker):
                self._swap(new, old)
                for other, pose in zip(self.trackers, poses):
                    other.put(*pose)
                raise InputError(f"that would leave no free place for the robot '{tracker.name}'")

    def _swap(self, old: Sequence[ShapeSettings], new: Sequence[ShapeSettings]) -> None:
        for shape in old:
            self.solids.remove(str(shape.name))
        for shape in new:
            self.solids.add(shape)

    def _shove(self, tracker: Tracker) -> bool:
        robot = tracker.robot
        for x, y in self.course.trips[robot.number].places.space.by_distance((robot.x, robot.y)):
            if robot.fits(x, y):
                tracker.put(x, y, robot.heading)
                return True
        return False

    @exclusive
    def place(self, robot: int | str, pose: Sequence[float] | None = None) -> None:
        """Put a robot at x, y and perhaps a heading or, given no pose, at a random free place."""
        tracker = self._tracker(robot)
        if pose is None:
            if not tracker.go_to_start(self.course.trips[tracker.robot.number], True):
                raise InputError(f"there is no free place for the robot '{tracker.name}'")
            return
        x, y, *heading = _numbers("a pose", pose, 2, 3)
        if cause := self.obstruction(tracker, x, y):
            raise InputError(cause)
        tracker.put(x, y, math.radians(heading[0]) if heading else tracker.robot.heading)
        tracker.set_off()

    def swap_wheels(self, robot: int | str) -> None:
        """From now on it turns right when told to turn left, and left for right. Twice undoes it."""
        body = self._tracker(robot).robot
        body.swapped = not body.swapped

    @exclusive
    def add_food(self, at: Sequence[float]) -> None:
        """Add a piece of food."""
        point = self._free_point(at)
        if self.targets.pieces == MAX_FOOD:
            raise InputError(f"an arena can hold at most {MAX_FOOD:,} pieces of food")
        self.targets.put_food([*self.food, point])

    @exclusive
    def remove_food(self, piece: int) -> None:
        """Remove a piece of food, by its row in `food`."""
        if not isinstance(piece, Integral) or not 0 <= piece < self.targets.pieces:
            raise InputError(f"there is no piece of food {piece!r:.60}")
        self.targets.put_food(np.delete(self.food, piece, axis=0))

    @exclusive
    def put_goal(self, name: str, at: Sequence[float], radius: float | None = None) -> None:
        """Move the region of that name or, if there is none, add a round goal."""
        regions = {region.name: region for region in self.regions}
        keys = (
            dict(regions[name]) if name in regions else {"name": name, "radius": _GOAL_RADIUS, "goal": True}
        )
        keys |= {"at": self._free_point(at)} | ({} if radius is None else {"radius": radius, "size": None})
        try:
            regions[name] = RegionSettings.model_validate(keys)
        except ValidationError as error:
            raise _refused("goal", error) from None
        if len(regions) > MAX_REGIONS:
            raise InputError(f"an arena can hold at most {MAX_REGIONS} regions")
        self.targets.put_regions(tuple(regions.values()))

    @exclusive
    def remove_goal(self, name: str) -> None:
        """Remove a region."""
        if name not in (names := [region.name for region in self.regions]):
            raise InputError(f"there is no region '{name}'; {nearest(name, names)}")
        self.targets.put_regions(tuple(region for region in self.regions if region.name != name))

    def _free_point(self, at: Sequence[float]) -> tuple[float, float]:
        (x, y), scenery = _numbers("at", at, 2), self.solids.scenery
        if scenery.clearance(x, y, 0, scenery.used) < 0:
            raise InputError(f"({x:g}, {y:g}) is inside an obstacle or outside the arena")
        return x, y

    # For plug-in detectors and effectors

    def cast(self, robot: int | str, degrees: float, reach: float) -> float:
        """The range from a robot's rim at an angle to its heading, or the reach if nothing is that near."""
        if _number("reach", reach) < 0:
            raise InputError(f"reach should be 0 or more, not {reach}")
        return self._tracker(robot).robot.cast(math.radians(_number("degrees", degrees)), reach)

    def turn(self, robot: int | str, degrees: float) -> None:
        tracker = self._tracker(robot)
        tracker.robot.turn(math.radians(_number("degrees", degrees)))
        tracker.report()

    def forward(self, robot: int | str, metres: float) -> None:
        """Drive along the heading, or backwards, until contact."""
        tracker = self._tracker(robot)
        tracker.robot.forward(_number("metres", metres))
        tracker.report()

    def _tracker(self, robot: int | str) -> Tracker:
        if isinstance(robot, int | Integral) and 0 <= robot < len(self.trackers):
            return self.trackers[robot]
        names = {tracker.name: tracker for tracker in self.trackers}
        if not isinstance(robot, str) or robot not in names:
            raise InputError(f"there is no robot {robot!r}; {nearest(robot, names)}")
        return names[robot]

    # Looking at the world

    def obstacles(self) -> list[ShapeSettings]:
        """Every obstacle as it is now, with scatters expanded."""
        return [self.solids.now(name) for name in self.solids.shapes]

    def outlines(self, moving: bool | None = None) -> dict[str, Outline]:
        """Each obstacle's outline by name: all, the movers, or the rest, which change only with `version`."""
        shapes = [mover.shape for mover in self.solids.movers] if moving else self.solids.shapes.values()
        names = [str(shape.name) for shape in shapes if moving in (None, shape.moves)]
        return {name: self.solids.now(name).outline() for name in names}

    def obstacle_at(self, x: float, y: float, within: float = 0.0) -> str | None:
        """The name of the newest obstacle at a point, or within a distance of it."""
        return self.solids.at(_number("x", x), _number("y", y), _number("within", within))

    def shortest_path(self, robot: int | str) -> float | None:
        """The length of the shortest free path from a robot to its goal, or None if there is none."""
        body = self._tracker(robot).robot
        length = self.targets.to_goal(body.number, body.x, body.y)
        return length if length < FAR else None

    def goals(self, robot: int | str) -> list[RegionSettings]:
        """The regions that end a robot's episode."""
        return [self.regions[row] for row in self.course.trips[self._tracker(robot).robot.number].goals]

    @property
    def version(self) -> int:
        """It goes up whenever the fixed obstacles, the regions or the course change."""
        now = self.course, self.solids.scenery.version, self.course.regions
        if now != self._seen:
            self._seen, self._version = now, self._version + 1
        return self._version

    @property
    def bounds(self) -> Bounds:
        """Left, bottom, right and top."""
        return self.course.site.bounds

    @property
    def map(self) -> OccupancyMap | None:
        return self.course.site.map

    @property
    def regions(self) -> tuple[RegionSettings, ...]:
        return self.course.regions.listed

    @property
    def food(self) -> Floats2D:
        """A copy of each piece's x and y."""
        return self.targets.food[: self.targets.pieces].copy()

    @property
    def food_radius(self) -> float:
        return self.course.food_radius


def _refused(what: str, error: ValidationError) -> InputError:
    lines = (f"{'.'.join(map(str, (what, *key)))}: {cause}" for key, cause in violations_in(error))
    return InputError("\n".join(lines))


def _number(name: str, value: Any) -> float:
    if not isinstance(value, float | int | np.number) or not abs(float(value)) <= MAX_COORDINATE:
        raise InputError(f"{name} should be a number no larger than {MAX_COORDINATE:g}, not {value!r:.60}")
    return float(value)


def _numbers(name: str, values: Any, *counts: int) -> tuple[float, ...]:
    if not isinstance(values, Sequence | np.ndarray) or len(values) not in counts:
        raise InputError(f"{name} should be {' or '.join(map(str, counts))} numbers, not {values!r:.60}")
    return tuple(_number(name, value) for value in values)
