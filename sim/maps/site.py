"""The bare ground of an arena: a room or a map."""

import numpy as np

from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.sim.geometry.shapes import Outline, Point
from animat.sim.maps.occupancy import OccupancyMap


class Room:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height, self.bounds = width, height, (0.0, 0.0, width, height)

    def segments(self) -> Floats2D:
        """Its walls, clockwise, so that the solid is outside."""
        corners = (0, 0), (0, self.height), (self.width, self.height), (self.width, 0)
        return np.array(Outline(corners).segments())

    def random_point(self, stream: Stream) -> Point:
        return stream.between(0, self.width), stream.between(0, self.height)


Site = Room | OccupancyMap
