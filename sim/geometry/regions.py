"""Named patches of floor. They block nothing."""

import math
import re
from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, model_validator

from animat.files.settings import Settings, refusal, setting
from animat.jit.arrays import Floats2D
from animat.jit.compiler import jitable
from animat.sim.geometry.capsules import Capsule, within
from animat.sim.geometry.shapes import BoxSettings, Length, Outline, Point

Patch = tuple[float, float, float, float, float]  # x, y, then half the width and height, or else a radius


def _usable(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,40}", name):
        raise ValueError(f"should be up to 40 letters, digits, '-' and '_', not {name!r:.60}")
    return name


Name = Annotated[str, AfterValidator(_usable)]  # of a label or a level, which metrics are named after


@jitable
def patch_at(table: Floats2D, row: int) -> Patch:
    return table[row, 0], table[row, 1], table[row, 2], table[row, 3], table[row, 4]


@jitable
def distance_to(patch: Patch, x: float, y: float) -> float:
    """From a point to a patch; 0 inside it."""
    centre_x, centre_y, half_width, half_height, radius = patch
    dx, dy = max(abs(x - centre_x) - half_width, 0.0), max(abs(y - centre_y) - half_height, 0.0)
    return max(math.sqrt(dx * dx + dy * dy) - radius, 0.0)


@jitable
def holds(patch: Patch, x: float, y: float) -> bool:
    centre_x, centre_y, half_width, half_height, radius = patch
    dx, dy = x - centre_x, y - centre_y
    return (
        dx * dx + dy * dy <= radius * radius if radius else (abs(dx) <= half_width) & (abs(dy) <= half_height)
    )


@jitable
def crosses(patch: Patch, path: Capsule) -> bool:
    """Whether the segment of a capsule touches a patch."""
    centre_x, centre_y, half_width, half_height, radius = patch
    x, y, ux, uy, length, _ = path
    if radius:
        return bool(within((x, y, ux, uy, length, 0.0), centre_x, centre_y, radius))
    # A segment misses a box only if the box's axes or its own normal separate them.
    dx, dy = x + ux * length / 2 - centre_x, y + uy * length / 2 - centre_y
    return bool(
        abs(dx) <= half_width + abs(ux) * length / 2
        and abs(dy) <= half_height + abs(uy) * length / 2
        and abs(dx * uy - dy * ux) <= half_width * abs(uy) + half_height * abs(ux)
    )


class RegionSettings(Settings):
    """An upright rectangle or a circle. A robot is in it when its centre is."""

    name: str = setting(..., "What events and expectations call it.", min_length=1, max_length=100)
    at: Point = setting(..., "Centre.", "m")
    size: tuple[Length, Length] | None = setting(None, "Width and height of a rectangle.", "m")
    radius: Length | None = setting(None, "Radius of a circle.", "m")
    goal: bool = setting(False, "Reaching it ends the episode.")

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if (self.size is None) == (self.radius is None):
            raise refusal([((), "give either a size or a radius")])
        return self

    @property
    def patch(self) -> Patch:
        width, height = self.size or (0.0, 0.0)
        return *self.at, width / 2, height / 2, self.radius or 0.0

    def outline(self) -> Outline:
        if self.size is None:
            return Outline((self.at,), self.radius or 0.0)
        return BoxSettings(at=self.at, size=self.size).outline()


def patches_of(regions: Sequence[RegionSettings]) -> Floats2D:
    return np.array([region.patch for region in regions], float).reshape(-1, 5)
