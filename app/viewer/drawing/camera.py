"""From metres, with y up, to a canvas, with y down."""

import numpy as np

from animat.app.viewer.drawing.canvas import Box, Point
from animat.jit.arrays import Floats2D
from animat.sim.geometry.scenery import Bounds

MARGIN = 8
CLOSEST = 600.0  # units a metre, unless the whole world is smaller than that


class Camera:
    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self.following = bounds, False
        self.reset()
        self.frame(Box(0, 0, 400, 400))

    def reset(self) -> None:
        left, bottom, right, top = self.bounds
        self.zoom, self.centre = 1.0, ((left + right) / 2, (bottom + top) / 2)

    def frame(self, box: Box) -> None:
        """At zoom 1 the whole world fits this box."""
        left, bottom, right, top = self.bounds
        inner = box.inset(MARGIN)
        self.box = box
        self._fit = min(max(inner.width, 1) / (right - left), max(inner.height, 1) / (top - bottom))

    @property
    def metre(self) -> float:
        return self._fit * self.zoom

    def to_canvas(self, x: float, y: float) -> Point:
        (across, down), metre = self.box.centre, self.metre
        return across + (x - self.centre[0]) * metre, down - (y - self.centre[1]) * metre

    def path(self, places: Floats2D) -> Floats2D:
        """`to_canvas` for each row of x and y."""
        return np.array((places - self.centre) * (self.metre, -self.metre) + self.box.centre)

    def to_world(self, point: Point) -> Point:
        (across, down), metre = self.box.centre, self.metre
        return self.centre[0] + (point[0] - across) / metre, self.centre[1] - (point[1] - down) / metre

    def area(self, bounds: Bounds) -> Box:
        left, bottom, right, top = bounds
        return Box(*self.to_canvas(left, top), (right - left) * self.metre, (top - bottom) * self.metre)

    @property
    def visible(self) -> Bounds:
        return *self.to_world((0, self.box.bottom)), *self.to_world((self.box.right, 0))

    def look_at(self, x: float, y: float) -> None:
        left, bottom, right, top = self.bounds
        self.centre = min(max(x, left), right), min(max(y, bottom), top)

    def keep_under(self, place: Point, point: Point) -> None:
        """Slide so that a place in the world is at a point on the canvas."""
        x, y = self.to_world(point)
        self.look_at(self.centre[0] + place[0] - x, self.centre[1] + place[1] - y)

    def magnify(self, factor: float, about: Point) -> None:
        place = self.to_world(about)
        self.zoom = min(self.zoom * factor, max(CLOSEST / self._fit, 4))
        self.keep_under(place, about)
        if self.zoom <= 1:
            self.reset()
