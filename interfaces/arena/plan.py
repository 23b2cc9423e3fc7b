"""What a scenario says of an arena, and how that becomes walls and named shapes."""

import itertools
from collections.abc import Container, Iterable, Mapping
from typing import Any, Self

import numpy as np
from pydantic import field_validator, model_validator

from animat.files.errors import InputError
from animat.files.settings import Mistake, OneOf, Settings, refusal, setting
from animat.interfaces.arena.targets import FoodSettings
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.sim.freespace import ROOMY
from animat.sim.maps import MapSettings
from animat.sim.occupancy import OccupancyMap
from animat.sim.regions import RegionSettings
from animat.sim.scatter import ScatterSettings, routes
from animat.sim.scenery import Bounds
from animat.sim.shapes import MAX_OBSTACLES, Length, ObstacleSettings, Outline, ShapeSettings

ROOM = (6.0, 6.0)


class ArenaPlan(Settings):
    size: tuple[Length, Length] = setting(ROOM, "Width and height of the room, if there is no map.", "m")
    map: MapSettings | None = setting(None, "A map in place of the room: a path, or a file and a resolution.")
    seed: int | None = setting(
        None, "Fixes the scatter and the food, whatever the run's seed.", ge=0, lt=2**63
    )
    obstacles: tuple[OneOf[ObstacleSettings], ...] = setting((), "Obstacles.", max_length=MAX_OBSTACLES)
    food: FoodSettings | None = setting(None, "Food, or just a number of pieces.")
    regions: tuple[RegionSettings, ...] = setting((), "Named patches of floor, and goals.", max_length=256)
    line_of_sight: bool = setting(
        False, "Walls and fixed obstacles hide food and goals from `beacon` and from the `approach` reward."
    )
    time_limit: int | None = setting(None, "An episode is cut off after this long.", "steps", ge=1, le=10**12)

    @field_validator("map", "food", mode="before")
    @classmethod
    def _read_short_form(cls, value: Any, info: Any) -> Any:
        if value is None or isinstance(value, dict | Settings):
            return value
        return {"file" if info.field_name == "map" else "count": value}

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        mistakes: list[Mistake] = [
            ((key, number, "name"), f"the name '{name}' is already taken")
            for key in ("obstacles", "regions")
            for number, name in _repeats(item.name for item in getattr(self, key))
        ]
        if self.map and self.size != ROOM:
            mistakes.append((("size",), "give either a size or a map"))
        if (count := sum(getattr(obstacle, "count", 1) for obstacle in self.obstacles)) > MAX_OBSTACLES:
            mistakes.append((("obstacles",), f"makes {count:,} obstacles; the limit is {MAX_OBSTACLES:,}"))
        if mistakes:
            raise refusal(mistakes)
        return self

    def region_names(self) -> tuple[str, ...]:
        return tuple(region.name for region in self.regions)

    def ground(self) -> tuple[OccupancyMap | None, Bounds, Floats2D]:
        """The map if there is one, the bounds, and the segments that enclose the free space."""
        if self.map:
            occupancy = self.map.read()
            return occupancy, occupancy.bounds, occupancy.segments()
        width, height = self.size
        clockwise = Outline(((0, 0), (0, height), (width, height), (width, 0)))
        return None, (0.0, 0.0, width, height), np.array(clockwise.segments())

    def shapes(self, bounds: Bounds, robots: Iterable[RobotSettings], stream: Stream) -> list[ShapeSettings]:
        """Every obstacle with a name of its own. Scatters come last, to keep clear of all the movers."""
        shapes: dict[str, ShapeSettings] = {}
        robots, given = list(robots), {obstacle.name for obstacle in self.obstacles}
        for number, obstacle in sorted(enumerate(self.obstacles), key=lambda item: item[1].kind == "scatter"):
            if obstacle.name is None:
                obstacle = obstacle.model_copy(update={"name": _new_name(obstacle.kind, given, number + 1)})
                given.add(obstacle.name)
            try:
                _, more = expand(obstacle, shapes, bounds, robots, stream)
            except InputError as error:
                raise Unbuildable((("world", "obstacles", number), str(error))) from None
            shapes.update((str(shape.name), shape) for shape in more)
        return list(shapes.values())


def expand(
    obstacle: ObstacleSettings,
    present: Mapping[str, ShapeSettings],
    bounds: Bounds,
    robots: Iterable[RobotSettings],
    stream: Stream,
) -> tuple[str, list[ShapeSettings]]:
    """An obstacle's name, and the named shapes that it adds to those present."""
    name = obstacle.name or _new_name(obstacle.kind, present, len(present) + 1)
    if obstacle.name is None:
        obstacle = obstacle.model_copy(update={"name": name})
    if isinstance(obstacle, ScatterSettings):
        starts = [
            (robot.start[0], robot.start[1], max(ROOMY, robot.radius)) for robot in robots if robot.start
        ]
        reserved = [*((x, y, x, y, room, 0.0) for x, y, room in starts), *routes(present.values())]
        shapes = list(obstacle.shapes(bounds, reserved, stream))
    else:
        assert isinstance(obstacle, ShapeSettings)
        shapes = [obstacle.model_copy()]
    for taken in (name, *(shape.name for shape in shapes)):
        if taken in present or f"{taken}/1" in present:
            raise InputError(f"the name '{taken}' is already taken")
    return name, shapes


def _new_name(kind: str, taken: Container[str | None], first: int) -> str:
    names = (f"{kind}-{number}" for number in itertools.count(first))
    return next(name for name in names if name not in taken and f"{name}/1" not in taken)


def _repeats(names: Iterable[str | None]) -> list[tuple[int, str]]:
    firsts: dict[str, int] = {}
    return [
        (number, name)
        for number, name in enumerate(names)
        if name and firsts.setdefault(name, number) < number
    ]
