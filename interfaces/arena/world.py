"""The arena as events, scripts, plug-ins and the viewer see it. Angles here are in degrees."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from pydantic import ValidationError

from animat.files.errors import InputError, nearest
from animat.files.settings import violations_in
from animat.interfaces.arena.arena import Arena
from animat.interfaces.arena.plan import ArenaPlan
from animat.interfaces.arena.targets import FoodSettings, Targets
from animat.interfaces.arena.tracker import COUNTERS, Tracker
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable
from animat.jit.arrays import Floats2D, floats
from animat.jit.random import Stream
from animat.sim.bodies.obstacles import Obstacles
from animat.sim.bodies.places import Places
from animat.sim.geometry.capsules import SKIN
from animat.sim.geometry.freespace import FreeSpace
from animat.sim.geometry.shapes import MAX_COORDINATE, MAX_OBSTACLES, ObstacleSettings, Outline, ShapeSettings
from animat.sim.maps.builder import new_name
from animat.sim.maps.occupancy import OccupancyMap


class ArenaWorld(Arena):
    """Its methods are for use between steps, except `turn` and `forward`, which effectors call.

    A robot is given by its number or its name. To read: `bounds` (left, bottom, right, top), `map` (an
    `OccupancyMap`, or None), `regions`, `radii` and `food_radius`.
    """

    saved = ("stream",)

    stream: Stream  # for scatters

    def __init__(self, plan: ArenaPlan, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> None:
        super().__init__(len(robots), (*COUNTERS, *(f"entered:{name}" for name in plan.region_names())))
        room_seed = seed if plan.seed is None else plan.seed
        self.stream, self.time_limit = Stream(room_seed, "scatter"), plan.time_limit or 0
        self.regions, self.radii = plan.regions, tuple(robot.radius for robot in robots.values())
        self._builder = plan.builder(robots.values(), self.stream)
        site = self._builder.site
        self.map, self.bounds = site if isinstance(site, OccupancyMap) else None, site.bounds
        bodies = [(robot.radius, robot.speed * dt) for robot in robots.values()]
        self.solids = Obstacles(self.bounds, site.segments(), plan.shapes(self._builder), bodies, dt)
        self._spaces = {radius: FreeSpace(self.solids.scenery, radius) for radius in set(self.radii)}
        self._start_robots(robots, seed)
        self._lay_targets(plan.food or FoodSettings(count=0), plan.line_of_sight, Stream(room_seed, "food"))

    def _start_robots(self, robots: Mapping[str, RobotSettings], seed: int) -> None:
        goals, crowd = [region for region in self.regions if region.goal], self.solids.crowd
        places = {r: Places(space, crowd, space.roomy, outside=goals) for r, space in self._spaces.items()}
        self.trackers = tuple(
            Tracker(name, settings, robot, status, counts, places[robot.radius], seed)
            for (name, settings), robot, status, counts in zip(
                robots.items(), self.solids.robots, self.statuses, self.counts
            )
        )
        for tracker in sorted(self.trackers, key=lambda tracker: not tracker.has_start):
            if tracker.has_start and (cause := self._obstruction(tracker, tracker.start_x, tracker.start_y)):
                raise Unbuildable((("robots", tracker.name, "start"), cause))
            if not tracker.go_to_start(False):
                cause = f"there is no free place for a robot of radius {tracker.robot.radius:g} m"
                raise Unbuildable((("robots", tracker.name, "radius"), cause))

    def _lay_targets(self, food: FoodSettings, hidden: bool, stream: Stream) -> None:
        self.food_radius, self.targets = food.radius, ()
        if not food.count and not self.regions:
            return
        first, scenery = self.trackers[0], self.solids.scenery
        space, anchor = first.places.space, (first.start_x, first.start_y) if first.has_start else None
        places = Places(space, self.solids.crowd, min(space.roomy, 3 * space.radius), anchor)
        targets = Targets(food, self.regions, hidden, self.trackers, places, stream)
        self.targets = (targets,)
        for piece, point in enumerate(food.at):
            if scenery.clearance(*point, 0, scenery.used) < 0:
                raise Unbuildable(
                    (("world", "food", "at", piece), "is inside an obstacle or outside the arena")
                )
            targets.food[piece] = point
        if not all(targets.regrow(piece) for piece in range(len(food.at), food.count)):
            raise Unbuildable((("world", "food"), "there is no free place for food"))

    def _obstruction(self, tracker: Tracker, x: float, y: float) -> str | None:
        """Why a robot cannot stand at a point, if it cannot."""
        if tracker.robot.fits(x, y):
            return None
        radius, where = (
            tracker.robot.radius,
            f"a robot of radius {tracker.robot.radius:g} m at ({x:g}, {y:g})",
        )
        left, bottom, right, top = self.bounds
        if not (left <= x <= right and bottom <= y <= top):
            return f"{where} is outside the arena, which spans ({left:g}, {bottom:g}) to ({right:g}, {top:g})"
        if name := self.obstacle_at(x, y, radius):
            return f"{where} is inside the obstacle '{name}'"
        for other in self.trackers:
            if other is not tracker and other.robot.clearance(x, y) < radius:
                return f"{where} is inside the robot '{other.name}'"
        return f"{where} is inside a wall"

    # Changing the world

    def add(self, obstacle: ObstacleSettings | Mapping[str, Any]) -> str:
        """Add an obstacle or a scatter, and give its name. A robot in the way is shoved aside."""
        try:
            settings = ObstacleSettings.choose(obstacle)
        except ValidationError as error:
            lines = (
                f"{'.'.join(map(str, ('obstacle', *key)))}: {cause}" for key, cause in violations_in(error)
            )
            raise InputError("\n".join(lines)) from None
        if len(self.solids.shapes) + getattr(settings, "count", 1) > MAX_OBSTACLES:
            raise InputError(f"an arena can hold at most {MAX_OBSTACLES:,} obstacles")
        present = self.solids.shapes
        name = settings.name or new_name(settings.kind, present, len(present) + 1)
        self._replace([], list(self._builder.expand(settings, name, present).values()))
        return name

    def remove(self, name: str) -> None:
        """Remove an obstacle, or all that a scatter placed."""
        for member in self.solids.named(name):
            self.solids.remove(member)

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
        robot, space = tracker.robot, tracker.places.space
        for node in space.by_distance((robot.x, robot.y)):
            ((x, y),) = space.points(np.array([node]))
            if robot.fits(x, y):
                tracker.put(x, y, robot.heading)
                return True
        return False

    def place(self, robot: int | str, pose: Sequence[float] | None = None) -> None:
        """Put a robot at x, y and perhaps a heading or, given no pose, at a random free place."""
        tracker = self._tracker(robot)
        if pose is None:
            if not tracker.go_to_start(True):
                raise InputError(f"there is no free place for the robot '{tracker.name}'")
            return
        x, y, *heading = _numbers("a pose", pose, 2, 3)
        if cause := self._obstruction(tracker, x, y):
            raise InputError(cause)
        tracker.put(x, y, math.radians(heading[0]) if heading else tracker.robot.heading)

    def swap_wheels(self, robot: int | str) -> None:
        """From now on it turns right when told to turn left, and left for right. Twice undoes it."""
        body = self._tracker(robot).robot
        body.swapped = not body.swapped

    # For plug-in detectors and effectors

    def cast(self, robot: int | str, degrees: float, reach: float) -> float:
        """The range from a robot's rim at an angle to its heading, or the reach if nothing is that near."""
        if _number("reach", reach) < 0:
            raise InputError(f"reach should be 0 or more, not {reach}")
        return self._tracker(robot).robot.cast(math.radians(_number("degrees", degrees)), reach)

    def turn(self, robot: int | str, degrees: float) -> None:
        self._tracker(robot).robot.turn(math.radians(_number("degrees", degrees)))

    def forward(self, robot: int | str, metres: float) -> None:
        """Drive along the heading, or backwards, until contact."""
        self._tracker(robot).robot.forward(_number("metres", metres))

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

    @property
    def version(self) -> int:
        return self.solids.scenery.version

    def obstacle_at(self, x: float, y: float, within: float = 0.0) -> str | None:
        """The name of the newest obstacle at a point, or within a distance of it."""
        x, y, within = _number("x", x), _number("y", y), _number("within", within)
        names = reversed(self.solids.shapes)
        return next((name for name in names if self.solids.clearance(name, x, y) <= within), None)

    @property
    def food(self) -> Floats2D:
        """A copy of each piece's x and y."""
        return self.targets[0].food.copy() if self.targets else floats(0, 2)


def _number(name: str, value: Any) -> float:
    if not isinstance(value, float | int | np.number) or not abs(float(value)) <= MAX_COORDINATE:
        raise InputError(f"{name} should be a number no larger than {MAX_COORDINATE:g}, not {value!r:.60}")
    return float(value)


def _numbers(name: str, values: Any, *counts: int) -> tuple[float, ...]:
    if not isinstance(values, Sequence | np.ndarray) or len(values) not in counts:
        raise InputError(f"{name} should be {' or '.join(map(str, counts))} numbers, not {values!r:.60}")
    return tuple(_number(name, value) for value in values)
