"""What a drag in the arena does. Each shows an outline as it goes, and changes the world when it ends."""

import math
from collections.abc import Mapping
from typing import Any

from animat.app.viewer.session.edit import Edit
from animat.sim.geometry.regions import RegionSettings
from animat.sim.geometry.shapes import (
    BoxSettings,
    CircleSettings,
    Outline,
    Point,
    PolygonSettings,
    ShapeSettings,
    WallSettings,
    turned,
)

SMALLEST = 0.002  # metres


def rounded(place: Point) -> list[float]:
    """To the millimetre, so that a saved scenario is fit to read."""
    return [round(metres, 3) for metres in place]


class Gesture:
    """Places are in metres."""

    needs_a_drag = True  # or else a click will do

    def __init__(self, start: Point) -> None:
        self.start = self.place = start
        self.turn, self.moved = 0.0, False  # degrees, by the wheel

    def outline(self) -> Outline:
        raise NotImplementedError

    def edits(self) -> list[Edit]:
        raise NotImplementedError

    def carried(self, at: Point) -> Point:
        """Where a point has got to, if it moves with the pointer."""
        return at[0] + self.place[0] - self.start[0], at[1] + self.place[1] - self.start[1]


class MoveObstacle(Gesture):
    def __init__(self, start: Point, shape: ShapeSettings) -> None:
        super().__init__(start)
        self.shape = shape

    @property
    def angle(self) -> float | None:
        shape = self.shape
        if isinstance(shape, WallSettings):
            first = math.degrees(math.atan2(shape.end[1] - shape.start[1], shape.end[0] - shape.start[0]))
        else:
            first = getattr(shape, "angle", 0.0)
        return round((first + self.turn) % 360, 1) if self.turn else None

    def outline(self) -> Outline:
        return self.shape.placed(self.carried(self.shape.centre), self.angle).outline()

    def edits(self) -> list[Edit]:
        keys = {"name": self.shape.name, "to": rounded(self.carried(self.shape.centre))}
        return [Edit("move", keys | ({} if self.angle is None else {"angle": self.angle}), "move")]


class MoveRobot(Gesture):
    def __init__(self, start: Point, name: str, pose: tuple[float, float, float], radius: float) -> None:
        super().__init__(start)
        self.name, self.pose, self.radius = name, pose, radius

    @property
    def heading(self) -> float:
        return round((self.pose[2] + self.turn) % 360, 1)

    def outline(self) -> Outline:
        return Outline((self.carried(self.pose[:2]),), self.radius)

    def edits(self) -> list[Edit]:
        return [
            Edit(
                "place",
                {"robot": self.name, "to": [*rounded(self.carried(self.pose[:2])), self.heading]},
                "place",
            )
        ]


class PlaceFood(Gesture):
    """A new piece or, given where one lies, that one."""

    def __init__(self, start: Point, radius: float, piece: Point | None = None) -> None:
        super().__init__(start)
        self.radius, self.piece, self.needs_a_drag = radius, piece, piece is not None

    def outline(self) -> Outline:
        return Outline((self.place,), self.radius)

    def edits(self) -> list[Edit]:
        taken = [Edit("remove_food", {"near": rounded(self.piece)}, "food")] if self.piece else []
        return [*taken, Edit("add_food", {"to": rounded(self.place)}, "food")]


class MoveGoal(Gesture):
    def __init__(self, start: Point, goal: RegionSettings, new: bool = False) -> None:
        super().__init__(start)
        self.goal, self.needs_a_drag = goal, not new

    def outline(self) -> Outline:
        return self.goal.model_copy(update={"at": self.carried(self.goal.at)}).outline()

    def edits(self) -> list[Edit]:
        keys = {"name": self.goal.name, "to": rounded(self.carried(self.goal.at))}
        return [Edit("put_goal", keys | ({} if self.needs_a_drag else {"radius": self.goal.radius}), "goal")]


class Draw(Gesture):
    """A wall from end to end, a box from corner to corner, or a circle from its centre."""

    def __init__(self, start: Point, kind: str, name: str, size: float) -> None:
        """A click makes a box or a circle of this size."""
        super().__init__(start)
        self.kind, self.name, self.size, self.needs_a_drag = kind, name, size, kind == "wall"

    def shape(self) -> ShapeSettings:
        start, place, size = self.start, self.place, self.size
        if self.kind == "wall":
            return WallSettings.model_validate(
                {"from": rounded(start), "to": rounded(place), "thickness": size / 10}
            )
        if self.kind == "circle":
            return _circle(start, math.dist(start, place) if self.moved else size / 2)
        corners = (
            (start, place) if self.moved else turned([(-size / 2, -size / 2), (size / 2, size / 2)], 0, start)
        )
        return _box(corners[0], corners[1], 0)

    def outline(self) -> Outline:
        return self.shape().outline()

    def edits(self) -> list[Edit]:
        return [Edit("add", {"obstacle": {**_keys(self.shape()), "name": self.name}}, self.kind)]


class Resize(Gesture):
    def __init__(self, start: Point, shape: ShapeSettings, handle: int) -> None:
        super().__init__(start)
        self.old, self.handle = shape, handle

    def shape(self) -> ShapeSettings:
        old, points = self.old, handles_of(self.old)
        points[self.handle] = place = self.carried(points[self.handle])
        if isinstance(old, BoxSettings):
            box = _box(points[(self.handle + 2) % 4], place, old.angle)
            return old.model_copy(update={"at": box.at, "size": box.size})
        if isinstance(old, CircleSettings):
            return old.model_copy(update={"radius": _circle(old.at, math.dist(old.at, place)).radius})
        corners = tuple(tuple(rounded(point)) for point in points)
        if isinstance(old, PolygonSettings):
            return old.model_copy(update={"points": corners, "angle": 0.0})
        return old.model_copy(update={"start": corners[0], "end": corners[1]})

    def outline(self) -> Outline:
        return self.shape().outline()

    def edits(self) -> list[Edit]:
        return [
            Edit("remove", {"name": self.old.name}, "resize"),
            Edit("add", {"obstacle": _keys(self.shape())}, "resize"),
        ]


def handles_of(shape: ShapeSettings) -> list[Point]:
    """The points by which it is resized: its corners or ends, or one on a circle's rim."""
    outline = shape.outline()
    (x, y), *others = outline.points
    return [*outline.points] if others else [(x + outline.radius, y)]


def _box(corner: Point, opposite: Point, angle: float) -> BoxSettings:
    (sides,) = turned([(opposite[0] - corner[0], opposite[1] - corner[1])], -angle, (0, 0))
    middle = rounded(((corner[0] + opposite[0]) / 2, (corner[1] + opposite[1]) / 2))
    return BoxSettings.model_validate(
        {"at": middle, "size": [max(round(abs(side), 3), SMALLEST) for side in sides]}
    )


def _circle(centre: Point, radius: float) -> CircleSettings:
    return CircleSettings.model_validate({"at": rounded(centre), "radius": max(round(radius, 3), SMALLEST)})


def _keys(shape: ShapeSettings) -> Mapping[str, Any]:
    return {"kind": shape.kind} | shape.model_dump(mode="json", exclude_defaults=True)
