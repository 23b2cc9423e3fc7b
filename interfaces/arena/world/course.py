"""One course, built: its obstacles and regions, and where each robot starts and is bound."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from animat.files.errors import nearest
from animat.interfaces.arena.world.cells import cell_side
from animat.interfaces.arena.world.plan import CoursePlan, FoodSettings
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable
from animat.jit.arrays import Floats2D, Ints
from animat.jit.state import State
from animat.sim.bodies.crowd import Crowd
from animat.sim.bodies.obstacles import Obstacles, is_taken, new_name
from animat.sim.bodies.places import Places
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.freespace import ROOMY, FreeSpace
from animat.sim.geometry.lattice import MAX_NODES, spacing_for
from animat.sim.geometry.paths import DistanceField
from animat.sim.geometry.regions import RegionSettings, patches_of
from animat.sim.geometry.shapes import ObstacleSettings, ShapeSettings
from animat.sim.maps.scatter import Scatter, ScatterSettings, routes
from animat.sim.maps.site import Site

ABSENT = -1
_ALL_NODES = 16_000_000  # in one distance field of every course together, at 8 bytes each


@dataclass(frozen=True)
class Shared:
    """What all the courses of an arena have in common."""

    settings: dict[str, RobotSettings]
    robots: tuple[Robot, ...]
    crowd: Crowd
    region_names: tuple[str, ...]  # those that have counters
    courses: int
    renews: bool
    dt: float
    kept_clear: Sequence[tuple[float, float]] = ()  # of scatters


class Regions(State):
    patches: Floats2D
    counters: Ints  # each region's place among the arena's `region_names`, or ABSENT
    row_of: Ints  # the other way round

    def __init__(self, listed: tuple[RegionSettings, ...], counted: Sequence[str]) -> None:
        self.listed, self.patches = listed, patches_of(listed)
        rows, places = {r.name: row for row, r in enumerate(listed)}, {n: i for i, n in enumerate(counted)}
        self.counters = np.array([places.get(region.name, ABSENT) for region in listed])
        self.row_of = np.array([rows.get(name, ABSENT) for name in counted])


class Trip(State):
    """One robot's start and goals."""

    has_start: bool
    x: float
    y: float
    heading: float  # FAR for a random one
    places: Places  # for random starts
    goals: Ints  # rows of the regions
    to_goal: tuple[DistanceField, ...]  # one, if it has a goal
    to_food: tuple[DistanceField, ...]  # one, to the food and its goals, if there is food

    def __init__(self, start: Sequence[float] | None, places: Places, goals: Sequence[int]) -> None:
        self.places, self.goals = places, np.array(goals)
        if start is not None:
            self.has_start, self.x, self.y = True, start[0], start[1]
            self.heading = math.radians(start[2] % 360) if len(start) > 2 else FAR


class Course(State):
    solids: Obstacles
    regions: Regions
    trips: tuple[Trip, ...]
    spots: Places  # for food: the area of the first robot's start
    pieces: int  # of food
    food_at: Floats2D  # where the first of them begin
    food_radius: float
    hidden: bool  # the scenery hides food and goals
    time_limit: int  # steps, or 0
    end_on_collision: bool
    cell: float  # the side of the squares that `cells` counts

    def __init__(self, name: str, plan: CoursePlan, start: Sequence[float] | None, shared: Shared) -> None:
        """`start` replaces the first robot's own."""
        self.name, self.plan, self._shared = name, plan, shared
        self.site = Site(plan.map.read() if plan.map else plan.size)
        self.starts: list[Sequence[float] | None] = [robot.start for robot in shared.settings.values()]
        self.starts[0] = start or self.starts[0]
        food = plan.food or FoodSettings.model_construct(count=0)
        self.pieces, self.food_radius, self.food_at = food.count, food.radius, np.reshape(food.at, (-1, 2))
        self.hidden, self.end_on_collision = plan.line_of_sight, plan.end_on_collision
        self.time_limit = plan.time_limit or 0
        self._check_goals()
        self._build_obstacles()
        scenery, radii = self.solids.scenery, [robot.radius for robot in shared.robots]
        self.cell = cell_side(scenery.area)
        self._spaces = {radius: FreeSpace(scenery, radius, self.site.openings) for radius in set(radii)}
        space, first = self._spaces[radii[0]], self.starts[0]
        anchor = (first[0], first[1]) if first else None
        self.spots = Places(space, shared.crowd, min(space.lattice.horizon, 3 * space.radius), anchor)
        self.plan_trips(plan.regions, food.count > 0)

    def _check_goals(self) -> None:
        names = [region.name for region in self.plan.regions]
        for name, robot in self._shared.settings.items():
            if robot.goal is not None and robot.goal not in names:
                hint = nearest(robot.goal, names) if names else "list it under world.regions"
                raise Unbuildable((("robots", name, "goal"), f"unknown region '{robot.goal}'; {hint}"))

    def _goals(self, regions: Sequence[RegionSettings]) -> list[RegionSettings]:
        """The regions that are any robot's goal."""
        own = {robot.goal for robot in self._shared.settings.values()}
        return [region for region in regions if region.goal or region.name in own]

    def _build_obstacles(self) -> None:
        shared, named = self._shared, _by_name(self.plan.obstacles)
        # Scatters keep clear of the starts, goals and food that have places of their own, and of the movers.
        spots = [(start, max(ROOMY, r.radius)) for start, r in zip(self.starts, shared.robots) if start]
        spots += [(region.at, ROOMY / 2) for region in self._goals(self.plan.regions)]
        spots += [(point, ROOMY / 2) for point in (*self.food_at, *shared.kept_clear)]
        self.reserved = [(x, y, x, y, room, 0.0) for (x, y, *_), room in spots]
        shapes = {name: shape for name, shape in named.items() if isinstance(shape, ShapeSettings)}
        self.scatter_numbers = {name: number for number, name in enumerate(named) if name not in shapes}
        scattered = [
            cast(ScatterSettings, named[name].model_copy(update={"name": name}))
            for name in self.scatter_numbers
        ]
        reserved = [*self.reserved, *routes(shapes.values())] if scattered else []
        scatters = [Scatter(settings, self.site, reserved) for settings in scattered]
        self.solids = Obstacles(self.site, shapes, scatters, shared.crowd, shared.robots, shared.dt)

    def plan_trips(self, regions: tuple[RegionSettings, ...], has_food: bool) -> None:
        """Take these regions. Robots of one size that have the same goals share their distance fields."""
        shared, goals = self._shared, self._goals(regions)
        self.regions, self.has_food = Regions(regions, shared.region_names), has_food
        places = {r: Places(s, shared.crowd, s.lattice.horizon, None, goals) for r, s in self._spaces.items()}
        self._lattices = [space.lattice for space in self._spaces.values()]
        field, trips = functools.cache(self._field), []
        for start, robot in zip(self.starts, shared.settings.values()):
            rows = [n for n, r in enumerate(regions) if (r.name == robot.goal if robot.goal else r.goal)]
            trip = Trip(start, places[robot.radius], rows)
            trip.to_goal = (field(robot.radius, robot.goal, False),) if rows else ()
            trip.to_food = (field(robot.radius, robot.goal, True),) if has_food else ()
            trips.append(trip)
        self.trips = tuple(trips)

    def _field(self, radius: float, goal: str | None, to_food: bool) -> DistanceField:
        # One that must be worked out again and again is half as fine.
        changes = to_food or (self._shared.renews and bool(self.solids.scatters))
        scenery, most = self.solids.scenery, min(MAX_NODES, _ALL_NODES / self._shared.courses)
        field = DistanceField(scenery, radius, spacing_for(scenery, radius / (2 if changes else 4), most))
        self._lattices.append(field.lattice)
        return field

    def leave(self) -> None:
        """Undo any edits, and give back the memory that only surveying needs."""
        self.undo_edits()
        for lattice in self._lattices:
            if lattice.clearances.size:
                lattice.release()

    def undo_edits(self) -> None:
        if self.solids.edited:
            self.solids.undo_edits()
        if self.regions.listed is not self.plan.regions:
            self.plan_trips(self.plan.regions, self.has_food)


def _by_name(obstacles: Sequence[ObstacleSettings]) -> dict[str, ObstacleSettings]:
    """Every obstacle under a name of its own, which no member of a scatter has."""
    taken, named = {obstacle.name for obstacle in obstacles}, {}
    for number, obstacle in enumerate(obstacles, 1):
        name = obstacle.name or new_name(obstacle.kind, taken, number)
        named[name] = obstacle
        taken.add(name)
    if any("/" in name for name in named):
        for number, (name, obstacle) in enumerate(named.items()):
            count = obstacle.count if isinstance(obstacle, ScatterSettings) else 1
            for member in (f"{name}/{n}" for n in range(1, count + 1)):
                if is_taken(member, taken):
                    raise Unbuildable(
                        (("world", "obstacles", number), f"the name '{member}' is already taken")
                    )
    return named
