"""Obstacles placed by the seed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import field_validator

from animat.files.errors import InputError
from animat.files.settings import setting
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.sim.geometry.capsules import RADIUS, gap, table_of
from animat.sim.geometry.shapes import (
    MAX_OBSTACLES,
    BoxSettings,
    CircleSettings,
    Length,
    ObstacleSettings,
    Segment,
    ShapeSettings,
)
from animat.sim.maps.site import Site

_TRIES = 1000


class ScatterSettings(ObstacleSettings):
    """Boxes or circles placed by the seed, named NAME/1, NAME/2 and so on. They may overlap."""

    kind: Literal["scatter"] = "scatter"
    count: int = setting(12, "How many.", ge=0, le=MAX_OBSTACLES)
    shape: Literal["box", "circle"] = setting("box", "Their shape.")
    size: tuple[Length, Length] = setting((0.3, 0.8), "Least and greatest side, or diameter.", "m")
    turned: bool = setting(False, "Turn each box by a random angle.")

    @field_validator("size")
    @classmethod
    def _check_order(cls, size: tuple[float, float]) -> tuple[float, float]:
        if size[0] > size[1]:
            raise ValueError("should be the least size, then the greatest")
        return size

    def shapes(self, site: Site, reserved: Sequence[Segment], stream: Stream) -> Iterator[ShapeSettings]:
        """Draw each shape again until it is clear of the reserved segments."""
        table = table_of(np.array(reserved))
        for number in range(1, self.count + 1):
            yield self._shape(f"{self.name}/{number}", site, table, stream)

    def _shape(self, name: str, site: Site, reserved: Floats2D, stream: Stream) -> ShapeSettings:
        for _ in range(_TRIES):
            at = site.random_point(stream)
            width = stream.between(*self.size)
            height = stream.between(*self.size) if self.shape == "box" else 0.0
            extent = math.sqrt(width * width + height * height) / 2
            if len(reserved) and gap(tuple(reserved.T[: RADIUS + 1]), *at).min() < extent:
                continue
            if self.shape == "circle":
                return CircleSettings(name=name, at=at, radius=width / 2)
            angle = stream.between(0, 180) if self.turned else 0.0
            return BoxSettings(name=name, at=at, size=(width, height), angle=angle)
        raise InputError("there is no room to scatter these clear of the starts, goals and movers")


def routes(shapes: Iterable[ShapeSettings]) -> Iterator[Segment]:
    """The ground that movers need: where each begins, and the way round its waypoints."""
    for shape in shapes:
        if shape.moves:
            outline, stops = shape.outline().shifted(-shape.centre[0], -shape.centre[1]), shape.waypoints
            extent = max(math.sqrt(x * x + y * y) for x, y in outline.points) + outline.radius
            for start, end in zip((shape.centre, *stops), (*stops, shape.centre)):
                yield (*start, *end, extent, 0.0)
