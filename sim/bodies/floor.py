"""Tape and patches on the floor, which only floor sensors see."""

from typing import Self

import numpy as np
from pydantic import model_validator

from animat.files.settings import Settings, Violation, refusal, setting
from animat.jit.arrays import Floats2D, floats
from animat.jit.random import Stream
from animat.jit.state import State, bounded, kernel, virtual
from animat.sim.geometry.capsules import FAR, capsule_at, gap
from animat.sim.geometry.regions import Name, RegionSettings, distance_to, patch_at, patches_of
from animat.sim.geometry.scenery import Bounds, Scenery
from animat.sim.geometry.shapes import MAX_COORDINATE, Length, Outline, Point

_PIECES = 12  # straight pieces to a rounded corner


class FloorSettings(Settings):
    """Tape along a path, or a patch with a region's shape."""

    label: Name = setting("tape", "What floor sensors, rewards and metrics call it.")
    path: tuple[Point, ...] = setting((), "The corners of the tape.", "m", max_length=10_000)
    width: Length = setting(0.02, "Width of the tape.", "m")
    closed: bool = setting(False, "Join its end to its start.")
    rounded: bool = setting(False, "Curve it from the middle of each side to the middle of the next.")
    shake: float = setting(
        0.0,
        "In each new layout, move every corner but the first two by up to this, in x and y.",
        "m",
        ge=0,
        le=1e4,
    )
    at: Point | None = setting(None, "Centre of a patch.", "m")
    size: tuple[Length, Length] | None = setting(None, "Width and height of a rectangle.", "m")
    radius: Length | None = setting(None, "Radius of a circle.", "m")
    lost: Length | None = setting(
        None, "An episode fails when the robot is this far from all that has `lost`.", "m"
    )

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        violations: list[Violation] = []
        if bool(self.path) == (self.at is not None) or (self.at is None) != (not (self.size or self.radius)):
            violations.append(((), "give either a path, or `at` with a size or a radius"))
        elif self.size and self.radius:
            violations.append(((), "give either a size or a radius"))
        elif len(self.path) == 1:
            violations.append((("path",), "should have at least two points"))
        for key in ("width", "closed", "rounded", "shake") if self.at else ():
            if getattr(self, key) != FloorSettings.model_fields[key].default:
                violations.append(((key,), "applies only to a path"))
        if violations:
            raise refusal(violations)
        return self


class Marking(State):
    saved = ("corners",)

    settings: FloorSettings
    label: int
    leash: float  # `lost`, or 0
    patches: Floats2D  # one, if it is a patch
    given: Floats2D  # the corners, if it is tape
    corners: Floats2D = bounded(-2 * MAX_COORDINATE, 2 * MAX_COORDINATE)  # as they now lie
    segments: Floats2D
    grids: tuple[Scenery, ...]  # one, of the segments

    def __init__(self, settings: FloorSettings, label: int, bounds: Bounds) -> None:
        self.settings, self.label, self.leash = settings, label, settings.lost or 0.0
        shape = {"at": settings.at, "size": settings.size, "radius": settings.radius}
        self.regions = [RegionSettings.model_construct(None, **shape)] if settings.at else []
        self.patches, self.given = patches_of(self.regions), np.reshape(settings.path, (-1, 2))
        self.corners, self.grids, count = self.given.copy(), (), len(settings.path)
        self.segments = floats(
            count * _PIECES if settings.rounded else max(count - (not settings.closed), 0), 6
        )
        self.lay()
        self.grids = (Scenery(bounds, self.segments),) if count else ()

    def restored(self) -> None:
        self.lay()

    def outlines(self) -> list[Outline]:
        strips = [Outline(((a, b), (c, d)), radius) for a, b, c, d, radius, _ in self.segments.tolist()]
        return strips or [region.outline() for region in self.regions]

    @virtual
    @kernel
    def shake(self, stream: Stream) -> None:
        most = self.settings.shake
        if most:
            for corner in range(2, len(self.corners)):
                for axis in range(2):
                    self.corners[corner, axis] = self.given[corner, axis] + stream.between(-most, most)
            self.lay()

    @kernel
    def lay(self) -> None:
        for row in range(len(self.segments)):
            for column in range(4):
                self.segments[row, column] = self._along(row + column // 2, column % 2)
            self.segments[row, 4] = self.settings.width / 2
        for grid in self.grids:
            grid.rewrite(0, self.segments[:])

    def _along(self, point: int, axis: int) -> float:
        """One coordinate of the end of a segment. A rounded corner is a quadratic Bezier curve."""
        if not self.settings.rounded:
            return self._corner(point, axis)
        corner, share = point // _PIECES, point % _PIECES / _PIECES
        before, here, after = (
            self._corner(corner - 1, axis),
            self._corner(corner, axis),
            self._corner(corner + 1, axis),
        )
        return here + (before - here) * (1 - share) * (1 - share) / 2 + (after - here) * share * share / 2

    def _corner(self, corner: int, axis: int) -> float:
        count = len(self.corners)
        row = (corner + count) % count if self.settings.closed else min(max(corner, 0), count - 1)
        return float(self.corners[row, axis])

    @virtual
    @kernel
    def distance(self, x: float, y: float, enough: float) -> float:
        """From a point to it; at most 0 on it. A distance over `enough` may be given as FAR."""
        nearest = distance_to(patch_at(self.patches, 0), x, y) if len(self.patches) else FAR
        for grid in self.grids:
            for index in range(grid.find(x, y, enough)):
                nearest = min(nearest, gap(capsule_at(grid.capsules, grid.found[index]), x, y))
        return nearest
