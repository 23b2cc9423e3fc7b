"""One course, built: its obstacles, regions and floor, and where each robot starts and is bound."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from animat.files.errors import nearest
from animat.interfaces.arena.world.cells import cell_side
from animat.interfaces.arena.world.plan import ArenaPlan, CoursePlan, FoodSettings
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable
from animat.jit.arrays import Floats2D, Ints
from animat.jit.state import State
from animat.sim.bodies.floor import Marking
from animat.sim.bodies.obstacles import Obstacles, is_taken, new_name
from animat.sim.bodies.places import Places
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.freespace import ROOMY, FreeSpace
from animat.sim.geometry.lattice import MAX_NODES, spacing_for
from animat.sim.geometry.paths import DistanceField
from animat.sim.geometry.regions import RegionSettings, patch_at, patches_of
from animat.sim.geometry.shapes import ObstacleSettings, ShapeSettings
from animat.sim.maps.scatter import Scatter, ScatterSettings, routes
from animat.sim.maps.site import Site

_ALL_NODES = 16_000_000  # in one distance field of every course together, at 8 bytes each


@dataclass(frozen=True)
class Shared:
    """What all the courses of an arena have in common."""

    plan: ArenaPlan
    settings: dict[str, RobotSettings]
    robots: tuple[Robot, ...]
    region_names: tuple[str, ...]  # those that have counters
    floor_labels: tuple[str, ...]


class Leg(State):
    """A part of a robot's journey. It ends at any one of some goals, if it has any."""

    goals: Ints  # their places in the group of regions
    patches: Floats2D
    to_goal: tuple[DistanceField, ...]  # one, if it has a goal
    to_food: tuple[DistanceField, ...]  # one, to the food and its goals, if there is food

    def __init__(self, regions: Sequence[RegionSettings], members: dict[str, int]) -> None:
        self.regions, self.patches = list(regions), patches_of(regions)
        self.goals = np.array([members[region.name] for region in regions])

    def aim(self, field: DistanceField, edition: int) -> None:
        field.clear(edition)
        for goal in range(len(self.patches)):
            x, y, half_width, half_height, radius = patch_at(self.patches, goal)
            field.add_target(x, y, half_width, half_height, radius)

    def distance(self, x: float, y: float) -> float:
        """The length of the shortest free path from a point to a goal, or FAR."""
        for field in self.to_goal:
            if not field.is_current(0):
                self.aim(field, 0)
            return field.distance(x, y)
        return FAR


class Trip(State):
    """One robot's start and goals."""

    has_start: bool
    x: float
    y: float
    heading: float  # FAR for a random one
    places: Places  # for random starts
    legs: tuple[Leg, ...]

    def __init__(self, start: Sequence[float] | None, places: Places, legs: Sequence[Leg]) -> None:
        self.places, self.legs = places, tuple(legs)
        if start is not None:
            self.has_start, self.x, self.y = True, start[0], start[1]
            self.heading = math.radians(start[2] % 360) if len(start) > 2 else FAR


class Course(State):
    solids: Obstacles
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
        self.floor = tuple(
            Marking(m, shared.floor_labels.index(m.label), self.site.bounds) for m in plan.floor
        )
        self._build_obstacles()
        scenery, first, start = self.solids.scenery, shared.robots[0], self.starts[0]
        self.cell = cell_side(scenery.area)
        # An outline can pass wherever a disc of its width can, but starts where it has room to turn.
        self._spaces = {
            width: FreeSpace(scenery, width, self.site.openings)
            for width in {r.half_width for r in shared.robots}
        }
        for robot in shared.robots:
            lattice = self._spaces[robot.half_width].lattice
            lattice.horizon = max(lattice.horizon, robot.extent + lattice.spacing)
        space, anchor = self._spaces[first.half_width], (start[0], start[1]) if start else None
        self.spots = Places(space, first.bodies, min(space.lattice.horizon, 3 * space.radius), anchor)
        self.plan_trips(plan.regions, food.count > 0)

    def _check_goals(self) -> None:
        names = [region.name for region in self.plan.regions]
        for name, robot in self._shared.settings.items():
            for goal in (goal for goal in robot.goals if goal not in names):
                hint = nearest(goal, names) if names else "list it under world.regions"
                raise Unbuildable((("robots", name, "goal"), f"unknown region '{goal}'; {hint}"))

    def goals_among(self, regions: Sequence[RegionSettings]) -> list[RegionSettings]:
        """The regions that are any robot's goal."""
        own = {goal for robot in self._shared.settings.values() for goal in robot.goals}
        return [region for region in regions if region.goal or region.name in own]

    def _build_obstacles(self) -> None:
        shared, named = self._shared, _by_name(self.plan.obstacles)
        # Scatters keep clear of the starts, goals and food that have places of their own, and of the movers.
        spots = [(start, max(ROOMY, r.extent)) for start, r in zip(self.starts, shared.robots) if start]
        spots += [(region.at, ROOMY / 2) for region in self.goals_among(self.plan.regions)]
        spots += [(point, ROOMY / 2) for point in self.food_at]
        spots += [(point, max(ROOMY / 2, radius)) for point, radius in shared.plan.kept_clear()]
        self.reserved = [(x, y, x, y, room, 0.0) for (x, y, *_), room in spots]
        shapes = {name: shape for name, shape in named.items() if isinstance(shape, ShapeSettings)}
        self.scatter_numbers = {name: number for number, name in enumerate(named) if name not in shapes}
        scattered = [
            cast(ScatterSettings, named[name].model_copy(update={"name": name}))
            for name in self.scatter_numbers
        ]
        reserved = [*self.reserved, *routes(shapes.values())] if scattered else []
        scatters = [Scatter(settings, self.site, reserved) for settings in scattered]
        self.solids = Obstacles(self.site, shapes, scatters, shared.robots)

    def plan_trips(self, regions: tuple[RegionSettings, ...], has_food: bool) -> None:
        """Take these regions. Robots of one width that have the same goal share their leg."""
        shared, goals, bodies = self._shared, self.goals_among(regions), self.solids.bodies
        names = dict.fromkeys((*shared.region_names, *(region.name for region in regions)))
        self.members = {name: member for member, name in enumerate(names)}  # of the group of regions
        self.regions, self.has_food = regions, has_food
        places = {w: Places(s, bodies, s.lattice.horizon, None, goals) for w, s in self._spaces.items()}
        self._lattices, leg = [space.lattice for space in self._spaces.values()], functools.cache(self._leg)
        self.trips = tuple(
            Trip(
                start, places[body.half_width], [leg(body.half_width, goal) for goal in robot.goals or [None]]
            )
            for start, robot, body in zip(self.starts, shared.settings.values(), shared.robots)
        )

    def _leg(self, width: float, goal: str | None) -> Leg:
        leg = Leg([r for r in self.regions if (r.name == goal if goal else r.goal)], self.members)
        redrawn = bool(self._shared.plan.renew and self.solids.scatters)
        leg.to_goal = (self._field(width, redrawn),) if leg.regions else ()
        leg.to_food = (self._field(width, True),) if self.has_food else ()
        return leg

    def _field(self, width: float, changes: bool) -> DistanceField:
        """A field that must be worked out again and again gets a lattice half as fine."""
        scenery, most = (
            self.solids.scenery,
            min(MAX_NODES, _ALL_NODES / (len(self._shared.plan.courses) or 1)),
        )
        field = DistanceField(scenery, width, spacing_for(scenery, width / (2 if changes else 4), most))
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
        if self.regions is not self.plan.regions:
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
