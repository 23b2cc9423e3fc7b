"""Obstacles placed by the seed."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import field_validator, model_validator

from animat.files.settings import refusal, setting
from animat.jit.arrays import Floats2D, Ints, floats, ints
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual
from animat.sim.geometry.capsules import capsule_at, gap, table_of
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import (
    MAX_COORDINATE,
    MAX_OBSTACLES,
    BoxSettings,
    CircleSettings,
    Length,
    ObstacleSettings,
    Point,
    Segment,
    ShapeSettings,
)
from animat.sim.maps.site import Floor, Site

NO_ROOM = "there is no room to scatter these clear of the starts, goals and movers"
NOT_FILED = -1
_TRIES = 1000
_X, _Y, _WIDTH, _HEIGHT, _ANGLE, _HEADING = range(6)


class ScatterSettings(ObstacleSettings):
    """Boxes or circles placed by the seed, named NAME/1, NAME/2 and so on. They may overlap."""

    kind: Literal["scatter"] = "scatter"
    count: int = setting(12, "How many.", ge=0, le=MAX_OBSTACLES)
    shape: Literal["box", "circle"] = setting("box", "Their shape.")
    size: tuple[Length, Length] = setting((0.3, 0.8), "Least and greatest side, or diameter.", "m")
    turned: bool = setting(False, "Turn each box by a random angle.")
    area: tuple[Point, Point] | None = setting(
        None, "Opposite corners of a rectangle that holds their centres. Left out: the whole floor.", "m"
    )
    velocity: Point | None = setting(None, "They all set off with this velocity, and bounce.", "m/s")
    speed: float = setting(
        0.0, "Each sets off in a random direction at this speed, and bounces.", "m/s", ge=0, le=1e6
    )

    @field_validator("size")
    @classmethod
    def _check_order(cls, size: tuple[float, float]) -> tuple[float, float]:
        if size[0] > size[1]:
            raise ValueError("should be the least size, then the greatest")
        return size

    @model_validator(mode="after")
    def _check_motion(self) -> Self:
        if self.velocity is not None and self.speed:
            raise refusal([(("speed",), "give either a velocity or a speed")])
        return self

    @property
    def moves(self) -> bool:
        return bool(self.speed) or any(self.velocity or ())

    @property
    def boxes(self) -> bool:
        return self.shape == "box"

    @property
    def smallest(self) -> float:
        return self.size[0]

    @property
    def largest(self) -> float:
        return self.size[1]


class Scatter(State):
    """The members of one scatter. They can be drawn again without leaving compiled code."""

    saved = ("members",)

    settings: ScatterSettings
    floor: Floor
    reserved: Floats2D  # capsules to keep clear of
    scenery: tuple[Scenery, ...]  # one, once it is built
    members: Floats2D
    sides: int  # segments to a member
    segments: Floats2D
    rows: Ints  # each member's first row in the scenery, or NOT_FILED

    def __init__(self, settings: ScatterSettings, site: Site, reserved: Sequence[Segment]) -> None:
        self.settings, self.scenery, self.reserved = settings, (), table_of(np.array(reserved))
        if settings.area:
            (left, right), (bottom, top) = map(sorted, zip(*settings.area))
            self.floor = Floor((left, bottom, right, top))
        else:
            self.floor = site.floor
        self.members, self.rows = floats(settings.count, 6), ints(settings.count) + NOT_FILED
        self.sides = 4 if settings.boxes else 1
        self.segments = floats(settings.count * self.sides, 6)

    def shapes(self) -> Iterator[ShapeSettings]:
        """The members as they were drawn."""
        settings = self.settings
        for number, (x, y, width, height, angle, heading) in enumerate(self.members.tolist(), 1):
            name, velocity = f"{settings.name}/{number}", settings.velocity
            if settings.speed:
                cos, sin = cos_sin(heading)
                velocity = settings.speed * cos, settings.speed * sin
            if settings.boxes:
                yield BoxSettings.model_construct(
                    name=name, velocity=velocity, at=(x, y), size=(width, height), angle=angle
                )
            else:
                yield CircleSettings.model_construct(
                    name=name, velocity=velocity, at=(x, y), radius=width / 2
                )

    @virtual
    @kernel
    def draw(self, stream: Stream) -> bool:
        """Draw every member. False if one finds no room."""
        for member in range(len(self.members)):
            if not self._place(member, stream):
                return False
        self.outline()
        return True

    @kernel
    def outline(self) -> None:
        for member in range(len(self.members)):
            if self.settings.boxes:
                self._outline_box(member)
            else:
                x, y = self.members[member, _X], self.members[member, _Y]
                self._write(member, x, y, x, y, self.members[member, _WIDTH] / 2)

    @virtual
    @kernel
    def refile(self) -> None:
        """Put the members that the scenery holds where they were last drawn."""
        for member, row in enumerate(self.rows):
            if row != NOT_FILED:
                self.scenery[0].rewrite(row, self.segments[member * self.sides : (member + 1) * self.sides])

    def restored(self) -> None:
        self.check("members", -2 * MAX_COORDINATE, 2 * MAX_COORDINATE)
        widths = self.members[:, _WIDTH]
        if not np.all((self.settings.smallest / 2 <= widths) & (widths <= 2 * self.settings.largest)):
            raise ValueError("members should be of the scatter's size")
        before = self.segments.copy()
        self.outline()
        if not np.array_equal(before, self.segments):
            self.refile()

    def _place(self, member: int, stream: Stream) -> bool:
        settings, table = self.settings, self.members
        for _ in range(_TRIES):
            x, y = self.floor.random_point(stream)
            width = stream.between(settings.smallest, settings.largest)
            height = stream.between(settings.smallest, settings.largest) if settings.boxes else 0.0
            if self.is_clear(x, y, math.sqrt(width * width + height * height) / 2):
                table[member, _X], table[member, _Y] = x, y
                table[member, _WIDTH], table[member, _HEIGHT] = width, height
                table[member, _ANGLE] = stream.between(0, 180) if settings.boxes and settings.turned else 0.0
                table[member, _HEADING] = stream.between(-math.pi, math.pi) if settings.speed else 0.0
                return True
        return False

    @kernel
    def is_clear(self, x: float, y: float, extent: float) -> bool:
        clear = True
        for row in range(len(self.reserved)):
            clear &= gap(capsule_at(self.reserved, row), x, y) >= extent
        if clear and self.settings.moves:  # one that began inside a wall would be stuck there
            clear = self.scenery[0].clearance(x, y, 0, self.scenery[0].used) > extent
        return clear

    def _outline_box(self, member: int) -> None:
        table = self.members
        x, y, across, up = (
            table[member, _X],
            table[member, _Y],
            table[member, _WIDTH] / 2,
            table[member, _HEIGHT] / 2,
        )
        cos, sin = cos_sin(table[member, _ANGLE] * (math.pi / 180))
        from_x, from_y = x - across * cos + up * sin, y - across * sin - up * cos
        for side, (dx, dy) in enumerate(((across, -up), (across, up), (-across, up), (-across, -up))):
            to_x, to_y = x + dx * cos - dy * sin, y + dx * sin + dy * cos
            self._write(4 * member + side, from_x, from_y, to_x, to_y, 0.0)
            from_x, from_y = to_x, to_y

    def _write(self, row: int, x: float, y: float, end_x: float, end_y: float, radius: float) -> None:
        for column, value in enumerate((x, y, end_x, end_y, radius, 0.0 if radius else 1.0)):
            self.segments[row, column] = value


def routes(shapes: Iterable[ShapeSettings]) -> Iterator[Segment]:
    """The ground that movers need: where each begins, and the way round its waypoints."""
    for shape in shapes:
        if shape.moves:
            extent, stops = (
                shape.outline().shifted(-shape.centre[0], -shape.centre[1]).extent,
                shape.waypoints,
            )
            for start, end in zip((shape.centre, *stops), (*stops, shape.centre)):
                yield (*start, *end, extent, 0.0)
