"""Random places for robots and food."""

from collections.abc import Sequence

import numpy as np

from animat.jit.arrays import Floats2D, floats
from animat.jit.random import Stream
from animat.jit.state import State, virtual
from animat.sim.bodies.crowd import Crowd
from animat.sim.geometry.freespace import FreeSpace
from animat.sim.geometry.regions import RegionSettings, holds
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import Point

_TRIES = 32
_KEPT = 4  # lists for earlier scenery, so that a door that opens and shuts costs nothing


class Places(State):
    """The points of one joined part of the free space: the part around an anchor, or else the largest."""

    scenery: Scenery
    crowd: Crowd
    version: int  # of the scenery that they were listed for
    radius: float
    wanted: float  # the clearance to have, where the world allows
    points: Floats2D
    roomy: int  # so many come first, and have the wanted clearance or the best there is

    def __init__(
        self,
        space: FreeSpace,
        crowd: Crowd,
        wanted: float,
        anchor: Point | None = None,
        outside: Sequence[RegionSettings] = (),
    ) -> None:
        self.space, self.anchor, self.outside = space, anchor, outside
        self.scenery, self.crowd, self.radius, self.wanted = space.scenery, crowd, space.radius, wanted
        self.points = floats(0, 2)
        self._lists: dict[int, tuple[Floats2D, int]] = {}

    @virtual
    def relist(self) -> None:
        """It allocates, so it runs as Python, but only for the first draw after the scenery changes."""
        signature = self.scenery.signature
        listed = self._lists[signature] = (
            self._lists.pop(signature) if signature in self._lists else self._list()
        )
        (self.points, self.roomy), self.version = listed, self.scenery.version
        if len(self._lists) > _KEPT:
            del self._lists[next(iter(self._lists))]

    def _list(self) -> tuple[Floats2D, int]:
        nodes = self.space.joined(self.anchor)
        for region in self.outside:
            nodes = nodes[~holds(region.patch, *self.space.points(nodes).T)]
        clearances = self.space.clearances.ravel()[nodes]
        roomy = clearances >= min(self.wanted, clearances.max(initial=0) - 1e-9)
        return self.space.points(np.concatenate([nodes[roomy], nodes[~roomy]])), int(roomy.sum())

    def draw(self, stream: Stream, but: int) -> int:
        """The row of a point that is clear of every body but one, or -1 if there is none."""
        if self.version != self.scenery.version:
            self.relist()
        points, best, most = self.points, -1, self.radius
        for _ in range(_TRIES if self.roomy else 0):
            row = stream.below(self.roomy)
            room = self.crowd.clearance(points[row, 0], points[row, 1], self.wanted, but)
            if room >= self.wanted:
                return row
            if room >= most:
                best, most = row, room
        if best < 0:
            first = stream.below(len(points))
            for turn in range(len(points)):
                row = (first + turn) % len(points)
                if self.crowd.clearance(points[row, 0], points[row, 1], self.radius, but) >= self.radius:
                    return row
        return best
