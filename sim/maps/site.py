"""The bare ground of an arena: a room or a map."""

from functools import cached_property

import numpy as np

from animat.jit.arrays import Flags, Floats2D, Ints, floats, ints
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import State
from animat.sim.geometry.scenery import Bounds
from animat.sim.geometry.shapes import Outline
from animat.sim.maps.occupancy import FREE, OccupancyMap


class Site:
    """It never changes, so worlds can share it."""

    def __init__(self, ground: OccupancyMap | tuple[float, float]) -> None:
        """From a map, or from a room's width and height."""
        if isinstance(ground, OccupancyMap):
            self.map: OccupancyMap | None = ground
            self.bounds: Bounds = ground.bounds
            self.walls, self.openings = ground.segments(), _openings(ground)
        else:
            width, height = ground
            self.map, self.bounds, self.openings = None, (0.0, 0.0, width, height), floats(0, 3)
            # Clockwise, so that the solid is outside.
            self.walls = np.array(Outline(((0, 0), (0, height), (width, height), (width, 0))).segments())

    @cached_property
    def floor(self) -> "Floor":
        return Floor(self.bounds, self.map)


def _openings(occupancy: OccupancyMap) -> Floats2D:
    """The middle of each stretch where free pixels reach the image's edge: x, y and a pixel's size."""
    free, (height, width) = occupancy.pixels[::-1] == FREE, occupancy.pixels.shape
    points = [(along, y) for y, edge in ((0, free[0]), (height, free[-1])) for along in _middles(edge)]
    points += [(x, along) for x, edge in ((0, free[:, 0]), (width, free[:, -1])) for along in _middles(edge)]
    places = occupancy.to_world(np.array(points, float).reshape(-1, 2))
    return np.column_stack([places, np.full(len(places), occupancy.resolution)])


def _middles(edge: Flags) -> list[float]:
    """Of the longest few stretches of true values."""
    ends = np.flatnonzero(np.diff(edge, prepend=False, append=False)).reshape(-1, 2)
    return list(ends[np.argsort(ends[:, 0] - ends[:, 1], kind="stable")[:8]].mean(axis=1))


class Floor(State):
    """Draws points in a rectangle, or on a map's free pixels."""

    left: float  # of the rectangle, or else the map's origin
    bottom: float
    right: float
    top: float
    pixels: Ints  # the free ones, numbered row by row from the lower left
    width: int
    resolution: float
    cos: float  # of the map's yaw
    sin: float

    def __init__(self, bounds: Bounds, occupancy: OccupancyMap | None = None) -> None:
        (self.left, self.bottom, self.right, self.top), self.pixels = bounds, ints(0)
        if occupancy:
            self.pixels, self.width = (
                np.flatnonzero(occupancy.pixels[::-1] == FREE),
                occupancy.pixels.shape[1],
            )
            (self.left, self.bottom), self.resolution = occupancy.origin, occupancy.resolution
            self.cos, self.sin = cos_sin(occupancy.yaw)

    def random_point(self, stream: Stream) -> tuple[float, float]:
        if not len(self.pixels):
            return stream.between(self.left, self.right), stream.between(self.bottom, self.top)
        row, column = divmod(self.pixels[stream.below(len(self.pixels))], self.width)
        x, y = (column + stream.uniform()) * self.resolution, (row + stream.uniform()) * self.resolution
        return self.left + x * self.cos - y * self.sin, self.bottom + x * self.sin + y * self.cos
