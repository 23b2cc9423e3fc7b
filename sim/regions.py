"""Named patches of floor. They block nothing."""

from typing import Self

from pydantic import model_validator

from animat.files.settings import Settings, refusal, setting
from animat.jit.arrays import Flags, Floats2D
from animat.jit.compiler import jitable
from animat.jit.lanes import Lanes, maximum, sqrt
from animat.sim.shapes import BoxSettings, Length, Outline, Point

Patch = tuple[float, float, float, float, float]  # x, y, half the width, half the height, radius


@jitable
def distance_to(patch: Patch, x: Lanes, y: Lanes) -> Lanes:
    """From a point to a box with round corners; 0 or less inside."""
    centre_x, centre_y, half_width, half_height, radius = patch
    dx, dy = maximum(abs(x - centre_x) - half_width, 0.0), maximum(abs(y - centre_y) - half_height, 0.0)
    return sqrt(dx * dx + dy * dy) - radius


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

    def holds(self, points: Floats2D) -> Flags:
        inside: Flags = distance_to(self.patch, points[:, 0], points[:, 1]) <= 0
        return inside

    def outline(self) -> Outline:
        if self.size is None:
            return Outline((self.at,), self.radius or 0.0)
        return BoxSettings(at=self.at, size=self.size).outline()
