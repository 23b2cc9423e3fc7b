"""A map as pixels, and the walls that they make."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from animat.files.errors import InputError
from animat.jit.arrays import Floats2D, floats
from animat.jit.portable import cos_sin
from animat.sim.geometry.shapes import Point

FREE, OCCUPIED, UNKNOWN = range(3)
MAX_PIXELS = 100_000_000
MAX_EDGES = 8_000_000
MAX_SIDE = 100_000  # metres

Pixels = NDArray[np.uint8]


class OccupancyMap:
    """Row 0 of `pixels` is the top. It is turned `yaw` radians about `origin`, its lower-left corner."""

    def __init__(
        self, file: Path, pixels: Pixels, resolution: float, origin: Point = (0.0, 0.0), yaw: float = 0.0
    ) -> None:
        self.file, self.pixels, self.resolution, self.origin, self.yaw = file, pixels, resolution, origin, yaw
        pixels.setflags(write=False)
        height, width = pixels.shape
        corners = self.to_world(np.array([(0, 0), (width, 0), (width, height), (0, height)], float))
        (left, bottom), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        self.bounds = left, bottom, right, top
        if max(width, height) * resolution > MAX_SIDE:
            raise InputError(
                f"at {resolution:g} m a pixel, it is longer than the limit of {MAX_SIDE:,} m", file
            )
        if not (pixels == FREE).any():
            raise InputError("has no free pixels; those that are dark or see-through are blocked", file)

    def to_world(self, points: Floats2D) -> Floats2D:
        """From pixels right of and above the lower-left corner, to metres."""
        (cos, sin), (x, y) = cos_sin(self.yaw), points.T * self.resolution
        return np.stack([self.origin[0] + x * cos - y * sin, self.origin[1] + x * sin + y * cos], axis=1)

    def segments(self) -> Floats2D:
        """Straight runs of the edges between free and blocked pixels, with the blocked on their left."""
        blocked = np.pad(self.pixels[::-1] != FREE, 1, constant_values=True)
        # Going right with the blocked above; then, transposed, going up with the blocked to the left.
        level = self._runs(blocked[1:] > blocked[:-1]), self._runs(blocked[1:] < blocked[:-1])[:, ::-1]
        blocked = np.ascontiguousarray(blocked.T)
        upright = self._runs(blocked[1:] < blocked[:-1]), self._runs(blocked[1:] > blocked[:-1])[:, ::-1]
        ends = np.concatenate([*level, *(runs[..., ::-1] for runs in upright)])
        segments = floats(len(ends), 6)
        segments[:, :4], segments[:, 5] = self.to_world(ends.reshape(-1, 2).astype(float)).reshape(-1, 4), 1
        return segments

    def _runs(self, edges: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Each run of true values along a row, as [run, start or stop, column or row]."""
        changes = edges[:, 1:] != edges[:, :-1]
        if np.count_nonzero(changes) > MAX_EDGES / 2:  # two changes a run, and four directions
            raise InputError(f"is too speckled: the limit is about {MAX_EDGES:,} straight edges", self.file)
        rows, columns = np.divmod(np.flatnonzero(changes), changes.shape[1])
        return np.stack([columns, rows], axis=1).reshape(-1, 2, 2)
