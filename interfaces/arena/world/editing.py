"""The arena as events, scripts, plug-ins and the viewer see it. Angles here are in degrees."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple, cast

import numpy as np
from pydantic import ValidationError

from animat.files.errors import InputError, nearest
from animat.files.settings import violations_in
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.figures import Figure, Fixed, disc
from animat.interfaces.arena.world.plan import MAX_FOOD, MAX_REGIONS
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Floats2D
from animat.jit.portable import cos_sin
from animat.jit.state import exclusive
from animat.sim.bodies.obstacles import is_taken, new_name
from animat.sim.bodies.robot import BACK, FORWARD, IDLE, TURN_LEFT, TURN_RIGHT
from animat.sim.geometry.capsules import FAR, SKIN
from animat.sim.geometry.regions import RegionSettings
from animat.sim.geometry.scenery import Bounds
from animat.sim.geometry.shapes import MAX_COORDINATE, MAX_OBSTACLES, ObstacleSettings, Outline, ShapeSettings
from animat.sim.maps.occupancy import OccupancyMap
from animat.sim.maps.scatter import NO_ROOM, Scatter, ScatterSettings, routes

_GOAL_RADIUS = 0.25  # metres, of a goal that is added with none


class Hit(NamedTuple):
    what: str  # such as "a wall" or "the obstacle 'door'"
    x: float  # the point of contact
    y: float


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
        for tracker, (x, y, heading) in zip(self.trackers, poses):
            room = min((self.solids.clearance(str(shape.name), x, y) for shape in new), default=math.inf)
            in_the_way = room < tracker.robot.extent - 2 * SKIN and not tracker.robot.fits(x, y, heading)
            if in_the_way and not self._shove(tracker):
                self._swap(new, old)
                for other, pose in zip(self.trackers, poses):
                    other.put(*pose)
                raise InputError(f"that would leave no free place for the robot '{tracker.name}'")
        for task in self.tasks:
            task.rearranged()

    def _swap(self, old: Sequence[ShapeSettings], new: Sequence[ShapeSettings]) -> None:
        for shape in old:
            self.solids.remove(str(shape.name))
        for shape in new:
            self.solids.add(shape)

    def _shove(self, tracker: Tracker) -> bool:
        robot = tracker.robot
        for x, y in self.course.trips[robot.number].places.space.by_distance((robot.x, robot.y)):
            if robot.fits(x, y, robot.heading):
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
        x, y, *degrees = _numbers("a pose", pose, 2, 3)
        heading = math.radians(degrees[0]) if degrees else tracker.robot.heading
        if cause := self.obstruction(tracker, x, y, heading):
            raise InputError(cause)
        tracker.put(x, y, heading)
        tracker.set_off()

    def swap_wheels(self, robot: int | str) -> None:
        """From now on it turns right when told to turn left, and left for right. Twice undoes it."""
        body = self._tracker(robot).robot
        body.swapped = not body.swapped

    @exclusive
    def add_food(self, at: Sequence[float]) -> None:
        """Add a piece of food."""
        point = self._free_point(at)
        if len(self.food) == MAX_FOOD:
            raise InputError(f"an arena can hold at most {MAX_FOOD:,} pieces of food")
        self._put_food([*self.food, point])

    @exclusive
    def remove_food(self, piece: int) -> None:
        """Remove a piece of food, by its row in `food`."""
        if not isinstance(piece, Integral) or not 0 <= piece < len(self.food):
            raise InputError(f"there is no piece of food {piece!r:.60}")
        self._put_food(np.delete(self.food, piece, axis=0))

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
        self._put_regions(tuple(regions.values()))

    @exclusive
    def remove_goal(self, name: str) -> None:
        """Remove a region."""
        if name not in (names := [region.name for region in self.regions]):
            raise InputError(f"there is no region '{name}'; {nearest(name, names)}")
        self._put_regions(tuple(region for region in self.regions if region.name != name))

    def _put_food(self, points: Any) -> None:
        pieces, food = self.pieces, np.reshape(points, (-1, 2))
        pieces.resize(max(len(food), len(pieces.xs)))
        (pieces.xs[: len(food)], pieces.ys[: len(food)]), pieces.edition = food.T, pieces.edition + 1
        pieces.shown[:] = np.arange(len(pieces.xs)) < len(food)
        self._put_regions(self.regions)

    def _put_regions(self, regions: tuple[RegionSettings, ...]) -> None:
        if (wanted := (regions, self.course.has_food or len(self.food) > 0)) != (
            self.regions,
            self.course.has_food,
        ):
            self.course.plan_trips(*wanted)
        self.show_targets()

    def _free_point(self, at: Sequence[float]) -> tuple[float, float]:
        x, y = _numbers("at", at, 2)
        if cause := self.solids.refusal(x, y):
            raise InputError(cause)
        return x, y

    # For plug-in detectors and effectors

    def cast(self, robot: int | str, degrees: float, reach: float) -> float:
        """The range from a robot's outline at an angle to its heading, up to a reach."""
        if _number("reach", reach) < 0:
            raise InputError(f"reach should be 0 or more, not {reach}")
        body, radians = self._tracker(robot).robot, math.radians(_number("degrees", degrees))
        rim = body.extent if body.hull.centred else body.hull.outline.way_out((0, 0), cos_sin(radians))
        length = body.cast(radians, rim + reach)
        return max(length - rim, 0.0) if length < rim + reach else reach

    def turn(self, robot: int | str, degrees: float) -> None:
        """Turn on the spot, until contact."""
        tracker, radians = self._tracker(robot), math.radians(_number("degrees", degrees))
        action = TURN_LEFT if radians > 0 else TURN_RIGHT if radians < 0 else IDLE
        _move(tracker, action, 0.0, -radians if tracker.robot.swapped else radians)

    def forward(self, robot: int | str, metres: float) -> None:
        """Drive along the heading, or backwards, until contact."""
        _move(self._tracker(robot), BACK if _number("metres", metres) < 0 else FORWARD, metres, 0.0)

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

    def fixed_figures(self) -> list[Figure]:
        """The floor, regions and fixed obstacles, from the lowest. They change only with `version`."""
        figures = [
            Figure("marking", strip, tone=each.label) for each in self.floor for strip in each.outlines()
        ]
        goals = [{goal.name for goal in self.goals(robot)} for robot in range(len(self.trackers))]
        for region in self.regions:
            owners = [robot for robot, own in enumerate(goals) if region.name in own]
            role: Fixed = "goal" if len(owners) == len(goals) else "own goal" if owners else "region"
            figures.append(Figure(role, region.outline(), region.name, min(owners, default=0)))
        return figures + [Figure("obstacle", outline) for outline in self.outlines(moving=False).values()]

    def loose_figures(self) -> list[Figure]:
        """All else but the robots."""
        figures = [Figure("mover", outline) for outline in self.outlines(moving=True).values()]
        figures += [Figure("food", disc(x, y, self.food_radius)) for x, y in self.food.tolist()]
        return figures + [figure for task in self.tasks for figure in task.figures()]

    def outline(self, robot: int | str) -> Outline:
        """A robot's, where it now is."""
        body = self._tracker(robot).robot
        return body.hull.outline.posed(body.x, body.y, body.heading)

    def gap(self, robot: int | str, enough: float = 1.0) -> float:
        """From a robot's outline to the nearest solid, up to `enough`."""
        return self._tracker(robot).robot.gap(_number("enough", enough))

    def hit(self, robot: int | str) -> Hit | None:
        """A robot's last collision, if it has had one."""
        tracker = self._tracker(robot)
        if tracker.hit_x == FAR:
            return None
        return Hit(self.name_of(tracker.hit_label, tracker.hit_member), tracker.hit_x, tracker.hit_y)

    def drawn(self, robot: int | str) -> dict[str, float]:
        """What `randomise` has drawn for a robot's present episode, by its key under `robot`."""
        return {key: dial.value for key, dial in self._tracker(robot).drawn.items()}

    def shortest_path(self, robot: int | str) -> float | None:
        """The length of the shortest free path from a robot to its next goal, or None if there is none."""
        body = self._tracker(robot).robot
        length = self.leg(body.number).distance(body.x, body.y)
        return length if length < FAR else None

    def goals(self, robot: int | str) -> list[RegionSettings]:
        """The regions that a robot is bound for, in their order if they have one."""
        legs = self.course.trips[self._tracker(robot).robot.number].legs
        return [region for leg in legs for region in leg.regions]

    @property
    def version(self) -> int:
        """It goes up whenever the fixed obstacles, the regions, the floor or the course change."""
        tape = [grid.version for marking in self.floor for grid in marking.grids]
        now = self.course, self.solids.scenery.version, self.course.trips, tape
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
        return self.course.regions

    @property
    def food(self) -> Floats2D:
        """A copy of each piece's x and y."""
        return np.column_stack([self.pieces.xs, self.pieces.ys])[self.pieces.shown]

    @property
    def food_radius(self) -> float:
        return self.course.food_radius


def _move(tracker: Tracker, action: int, metres: float, radians: float) -> None:
    step = tracker.robot.step
    step.note(action)
    step.effort = 1.0 if metres or radians else step.effort
    tracker.motion.move(metres, radians)
    tracker.report()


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
