"""The obstacles that a scenario can list."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from animat.files.settings import Kind, refusal, setting
from animat.jit.portable import cos_sin

MAX_OBSTACLES = 200_000
MAX_COORDINATE = 1e7  # enough for a map in UTM coordinates
MAX_SIZE = 1e4

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Length = Annotated[float, Field(ge=1e-4, le=MAX_SIZE)]
Point = tuple[Coordinate, Coordinate]
Segment = tuple[float, float, float, float, float, float]  # x0, y0, x1, y1, radius, filled


@dataclass(frozen=True)
class Outline:
    """One point is a disc, two are a wall with round ends, and more are a filled polygon, anticlockwise."""

    points: tuple[Point, ...]
    radius: float = 0.0

    def segments(self) -> list[Segment]:
        points = self.points
        if len(points) <= 2:
            return [(*points[0], *points[-1], self.radius, 0.0)]
        return [(*start, *end, 0.0, 1.0) for start, end in zip(points, (*points[1:], points[0]))]

    def shifted(self, dx: float, dy: float) -> "Outline":
        return Outline(tuple((x + dx, y + dy) for x, y in self.points), self.radius)

    def posed(self, x: float, y: float, radians: float) -> "Outline":
        """From a body's own frame to the world's."""
        return Outline(turned(list(self.points), math.degrees(radians), (x, y)), self.radius)

    @property
    def extent(self) -> float:
        """The radius of the least circle about the origin that holds it."""
        return max(math.sqrt(x * x + y * y) for x, y in self.points) + self.radius

    @property
    def centre(self) -> Point:
        """The middle of its bounding box."""
        xs, ys = zip(*self.points)
        return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2

    @property
    def half_width(self) -> float:
        """Half its span along y."""
        return (max(y for _, y in self.points) - min(y for _, y in self.points)) / 2 + self.radius

    # For a disc or a convex polygon

    def faces(self) -> list[tuple[float, float, float]]:
        """Each edge of a polygon as its outward normal, and how far along that it lies from the origin."""
        faces = []
        for x, y, end_x, end_y, _, _ in self.segments():
            length = math.sqrt((end_x - x) ** 2 + (end_y - y) ** 2)
            nx, ny = (end_y - y) / length, (x - end_x) / length
            faces.append((nx, ny, nx * x + ny * y))
        return faces

    def inset(self, depth: float) -> "Outline":
        """The polygon with each edge moved in."""
        faces, points = self.faces(), []
        for (x, y), (ax, ay, _), (bx, by, _) in zip(self.points, [faces[-1], *faces], faces):
            mitre = depth / (1 + ax * bx + ay * by)
            points.append((x - mitre * (ax + bx), y - mitre * (ay + by)))
        return Outline(tuple(points), self.radius)

    def way_out(self, start: Point, direction: Point) -> float:
        """How far a ray goes from a point inside before it leaves. From a point outside, that is 0."""
        (x, y), (dx, dy) = start, direction
        if len(self.points) == 1:
            x, y = x - self.points[0][0], y - self.points[0][1]
            along, depth = x * dx + y * dy, self.radius * self.radius - x * x - y * y
            return math.sqrt(along * along + depth) - along if depth > 0 else 0.0
        faces = [(height - nx * x - ny * y, nx * dx + ny * dy) for nx, ny, height in self.faces()]
        if min(depth for depth, _ in faces) < -1e-9:
            return 0.0
        return max(min(depth / closing for depth, closing in faces if closing > 1e-9), 0.0)


def turned(offsets: list[Point], degrees: float, centre: Point) -> tuple[Point, ...]:
    """Offsets from a centre, turned about it."""
    cos, sin = cos_sin(math.radians(degrees)) if degrees else (1.0, 0.0)
    return tuple((centre[0] + x * cos - y * sin, centre[1] + x * sin + y * cos) for x, y in offsets)


class ObstacleSettings(Kind):
    name: str | None = setting(None, "What events call it.", min_length=1, max_length=100)


class ShapeSettings(ObstacleSettings):
    """One obstacle, which stands still unless it has a velocity or waypoints."""

    velocity: Point | None = setting(None, "It moves, and bounces off whatever stands still.", "m/s")
    waypoints: tuple[Point, ...] = setting(
        (), "Its centre visits these in turn, returns to where it began, and repeats.", "m", max_length=1000
    )
    speed: float = setting(0.2, "Speed between waypoints.", "m/s", gt=0, le=1e6)

    @model_validator(mode="after")
    def _check_motion(self) -> Self:
        if self.velocity is not None and self.waypoints:
            raise refusal([(("waypoints",), "give either a velocity or waypoints")])
        if self.speed != ShapeSettings.model_fields["speed"].default and not self.waypoints:
            raise refusal([(("speed",), "needs waypoints; to move in a straight line, give a velocity")])
        return self

    @property
    def moves(self) -> bool:
        return bool(self.waypoints) or any(self.velocity or ())

    @property
    def centre(self) -> Point:
        raise NotImplementedError

    def outline(self) -> Outline:
        raise NotImplementedError

    def placed(self, centre: Point, angle: float | None = None) -> Self:
        """The same obstacle with another centre and, if one is given, another angle."""
        raise NotImplementedError


class BoxSettings(ShapeSettings):
    """A filled rectangle."""

    kind: Literal["box"] = "box"
    at: Point = setting(..., "Centre.", "m")
    size: tuple[Length, Length] = setting(..., "Width and height.", "m")
    angle: float = setting(0.0, "Turn about the centre.", "degrees", ge=-3600, le=3600)

    @property
    def centre(self) -> Point:
        return self.at

    def outline(self) -> Outline:
        x, y = self.size[0] / 2, self.size[1] / 2
        return Outline(turned([(-x, -y), (x, -y), (x, y), (-x, y)], self.angle, self.at))

    def placed(self, centre: Point, angle: float | None = None) -> Self:
        return self.model_copy(update={"at": centre, "angle": self.angle if angle is None else angle})


class CircleSettings(ShapeSettings):
    """A filled circle."""

    kind: Literal["circle"] = "circle"
    at: Point = setting(..., "Centre.", "m")
    radius: Length = setting(..., "Radius.", "m")

    @property
    def centre(self) -> Point:
        return self.at

    def outline(self) -> Outline:
        return Outline((self.at,), self.radius)

    def placed(self, centre: Point, angle: float | None = None) -> Self:
        return self.model_copy(update={"at": centre})


class WallSettings(ShapeSettings):
    """A straight wall."""

    kind: Literal["wall"] = "wall"
    start: Point = setting(..., "One end.", "m", alias="from")
    end: Point = setting(..., "The other end.", "m", alias="to")
    thickness: float = setting(0.0, "Thickness. The ends are round.", "m", ge=0, le=MAX_SIZE)

    @property
    def centre(self) -> Point:
        return (self.start[0] + self.end[0]) / 2, (self.start[1] + self.end[1]) / 2

    def outline(self) -> Outline:
        return Outline((self.start, self.end), self.thickness / 2)

    def placed(self, centre: Point, angle: float | None = None) -> Self:
        x, y = (self.end[0] - self.start[0]) / 2, (self.end[1] - self.start[1]) / 2
        if angle is not None:
            x, y = math.sqrt(x * x + y * y), 0.0
        start, end = turned([(-x, -y), (x, y)], angle or 0.0, centre)
        return self.model_copy(update={"start": start, "end": end})


class PolygonSettings(ShapeSettings):
    """A filled polygon, convex or not. Its centre is the mean of its corners."""

    kind: Literal["polygon"] = "polygon"
    points: tuple[Point, ...] = setting(..., "Corners, in order.", "m", min_length=3, max_length=1000)
    angle: float = setting(0.0, "Turn about the centre.", "degrees", ge=-3600, le=3600)

    @field_validator("points")
    @classmethod
    def _check_simple(cls, points: tuple[Point, ...]) -> tuple[Point, ...]:
        starts = np.array(points)
        edges = np.roll(starts, -1, axis=0) - starts
        to = starts[None] - starts[:, None]
        sides = np.sign(edges[:, None, 0] * to[..., 1] - edges[:, None, 1] * to[..., 0])  # [edge, corner]
        straddles = sides * np.roll(sides, -1, axis=1) < 0
        if (straddles & straddles.T).any():
            raise ValueError("the edges cross; list the corners in order around the outline")
        if not twice_area(points):
            raise ValueError("the corners enclose nothing; for a line, use a wall")
        return points

    @property
    def centre(self) -> Point:
        xs, ys = zip(*self.points)
        return math.fsum(xs) / len(xs), math.fsum(ys) / len(ys)

    def outline(self) -> Outline:
        points = self.points if twice_area(self.points) > 0 else self.points[::-1]
        x, y = self.centre
        return Outline(
            turned([(a - x, b - y) for a, b in points], self.angle, (x, y)) if self.angle else points
        )

    def placed(self, centre: Point, angle: float | None = None) -> Self:
        x, y = self.centre
        points = Outline(self.points).shifted(centre[0] - x, centre[1] - y).points
        return self.model_copy(update={"points": points, "angle": self.angle if angle is None else angle})


def twice_area(points: tuple[Point, ...]) -> float:
    """Positive if the corners run anticlockwise."""
    x, y = points[0]
    return math.fsum((a - x) * (d - y) - (c - x) * (b - y) for (a, b), (c, d) in pairwise(points))
