"""Turn what a scenario lists into shapes that each have a name."""

import itertools
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.sim.geometry.shapes import ObstacleSettings, Segment, ShapeSettings
from animat.sim.maps.scatter import ScatterSettings, routes
from animat.sim.maps.site import Site


@dataclass(frozen=True)
class Builder:
    site: Site
    reserved: Sequence[Segment]  # scatters keep clear of these, and of the movers
    stream: Stream

    def expand(
        self, obstacle: ObstacleSettings, name: str, present: Mapping[str, ShapeSettings]
    ) -> dict[str, ShapeSettings]:
        """The shapes that an obstacle adds to those present."""
        named = obstacle.model_copy(update={"name": name})
        if isinstance(named, ScatterSettings):
            scattered = named.shapes(self.site, [*self.reserved, *routes(present.values())], self.stream)
            shapes = {str(shape.name): shape for shape in scattered}
        else:
            shapes = {name: cast(ShapeSettings, named)}
        for wanted in (name, *shapes):
            if _is_taken(wanted, present):
                raise InputError(f"the name '{wanted}' is already taken")
        return shapes


def new_name(kind: str, taken: Container[str | None], first: int) -> str:
    names = (f"{kind}-{number}" for number in itertools.count(first))
    return next(name for name in names if not _is_taken(name, taken))


def _is_taken(name: str, taken: Container[str | None]) -> bool:
    return name in taken or f"{name}/1" in taken
