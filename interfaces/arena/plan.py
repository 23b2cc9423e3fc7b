"""What a scenario says of an arena, and how that becomes walls and named shapes."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from pydantic import field_validator, model_validator

from animat.files.errors import InputError
from animat.files.settings import OneOf, Settings, Violation, refusal, setting
from animat.interfaces.arena.targets import FoodSettings
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable
from animat.jit.random import Stream
from animat.sim.geometry.freespace import ROOMY
from animat.sim.geometry.regions import RegionSettings
from animat.sim.geometry.shapes import MAX_OBSTACLES, Length, ObstacleSettings, ShapeSettings
from animat.sim.maps.builder import Builder, new_name
from animat.sim.maps.formats import MapSettings
from animat.sim.maps.site import Room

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

    @field_validator("map", mode="before", json_schema_input_type=MapSettings | str | None)
    @classmethod
    def _read_bare_path(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str | Path) else value

    @field_validator("food", mode="before", json_schema_input_type=FoodSettings | int | None)
    @classmethod
    def _read_bare_count(cls, value: Any) -> Any:
        return {"count": value} if isinstance(value, int) else value

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        violations: list[Violation] = [
            ((key, number, "name"), f"the name '{name}' is already taken")
            for key in ("obstacles", "regions")
            for number, name in _repeats(item.name for item in getattr(self, key))
        ]
        if self.map and self.size != ROOM:
            violations.append((("size",), "give either a size or a map"))
        if (count := sum(getattr(obstacle, "count", 1) for obstacle in self.obstacles)) > MAX_OBSTACLES:
            violations.append((("obstacles",), f"makes {count:,} obstacles; the limit is {MAX_OBSTACLES:,}"))
        if violations:
            raise refusal(violations)
        return self

    def region_names(self) -> tuple[str, ...]:
        return tuple(region.name for region in self.regions)

    def builder(self, robots: Iterable[RobotSettings], stream: Stream) -> Builder:
        """It keeps scatters off the starts, the goals and the food that have places of their own."""
        spots = [(robot.start, max(ROOMY, robot.radius)) for robot in robots if robot.start]
        spots += [(region.at, ROOMY / 2) for region in self.regions if region.goal]
        spots += [(point, ROOMY / 2) for point in (self.food.at if self.food else ())]
        reserved = [(x, y, x, y, room, 0.0) for (x, y, *_), room in spots]
        return Builder(self.map.read() if self.map else Room(*self.size), reserved, stream)

    def shapes(self, builder: Builder) -> list[ShapeSettings]:
        """Every obstacle with a name of its own. Scatters come last, to keep clear of all the movers."""
        shapes: dict[str, ShapeSettings] = {}
        given = {obstacle.name for obstacle in self.obstacles}
        for number, obstacle in sorted(enumerate(self.obstacles), key=lambda item: item[1].kind == "scatter"):
            name = obstacle.name or new_name(obstacle.kind, given, number + 1)
            given.add(name)
            try:
                shapes |= builder.expand(obstacle, name, shapes)
            except InputError as error:
                raise Unbuildable((("world", "obstacles", number), str(error))) from None
        return list(shapes.values())


def _repeats(names: Iterable[str | None]) -> list[tuple[int, str]]:
    firsts: dict[str, int] = {}
    return [
        (number, name)
        for number, name in enumerate(names)
        if name and firsts.setdefault(name, number) < number
    ]
