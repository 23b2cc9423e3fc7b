"""The distance to the scenery, measured at the nodes of a square lattice."""

import math

import numpy as np

from animat.jit.arrays import Floats, Floats2D, Ints, floats
from animat.jit.lanes import LANES, load, minimum, padded, sqrt, store
from animat.jit.state import State, kernel, virtual
from animat.sim.geometry.capsules import FAR, RADIUS, Capsule, capsule_at, extent_of, gap, offset
from animat.sim.geometry.scenery import Scenery

MAX_NODES = 4_000_000


def spacing_for(scenery: Scenery, wanted: float, most_nodes: float = MAX_NODES) -> float:
    """The wanted spacing, made finer for a narrow arena, or coarser for a large one."""
    left, bottom, right, top = scenery.bounds
    width, height = right - left, top - bottom
    fine = min(wanted, min(width, height) / 32)
    return max(fine, math.sqrt(scenery.area / most_nodes), max(width, height) / 50_000)


class Lattice(State):
    """Nodes are numbered row by row from the lower left. The outermost lie outside the arena."""

    scenery: Scenery
    version: int  # of the scenery that was measured
    horizon: float  # clearances are not measured beyond this
    spacing: float
    bottom: float
    rows: int
    columns: int
    stride: int  # from a node to the one above it
    xs: Floats  # of each column
    clearances: Floats  # to the nearest edge, from inside a filled shape too; -1 at the outermost nodes

    def __init__(self, scenery: Scenery, spacing: float, horizon: float) -> None:
        self.scenery, self.spacing, self.horizon = scenery, spacing, horizon
        left, bottom, right, top = scenery.bounds
        # One node is in the very middle.
        across, up = int((right - left) / 2 / spacing) + 1, int((top - bottom) / 2 / spacing) + 1
        self.columns, self.rows, self.stride = 2 * across + 1, 2 * up + 1, padded(2 * across + 1)
        self.xs = (left + right) / 2 - across * spacing + np.arange(self.stride) * spacing
        self.bottom = (bottom + top) / 2 - up * spacing
        self.release()

    def release(self) -> None:
        """Give back the memory of the clearances, until they are next needed."""
        self.clearances, self.version = floats(0), -1

    @virtual
    def allocate(self) -> None:
        self.clearances = floats(self.rows * self.stride + LANES)

    @virtual
    @kernel
    def measure(self) -> None:
        """Bring the clearances up to date."""
        scenery, size = self.scenery, self.rows * self.stride
        if self.version == scenery.version:
            return
        if not len(self.clearances):
            self.allocate()
        clearances, self.version = self.clearances, scenery.version
        for node in range(0, size, LANES):
            store(clearances, node, FAR)
        # Thin edges are compared by squared distance, so that each node takes one square root for them all.
        for item in range(scenery.used):
            if scenery.capsules[item, RADIUS] == 0:
                self._stamp(capsule_at(scenery.capsules, item), True)
        for node in range(0, size, LANES):
            store(clearances, node, minimum(sqrt(load(clearances, node)), self.horizon))
        for item in range(scenery.used):
            if scenery.capsules[item, RADIUS] > 0:
                self._stamp(capsule_at(scenery.capsules, item), False)
        self._close_border()

    def _stamp(self, capsule: Capsule, squared: bool) -> None:
        """Lower the clearances around a capsule."""
        left, bottom, right, top = extent_of(capsule, self.horizon)
        clearances, first_row, stop_row = self.clearances, self.row_from(bottom), self.row_from(top)
        for column in range(self.column_from(left) // LANES * LANES, self.column_from(right), LANES):
            xs = load(self.xs, column)
            for row in range(first_row, stop_row):
                node, y = row * self.stride + column, self.bottom + row * self.spacing
                dx, dy = offset(capsule, xs, y)
                distances = dx * dx + dy * dy if squared else gap(capsule, xs, y)
                store(clearances, node, minimum(distances, load(clearances, node)))

    def _close_border(self) -> None:
        last_row = (self.rows - 1) * self.stride
        for column in range(self.stride):
            self.clearances[column] = self.clearances[last_row + column] = -1.0
        for first in range(0, last_row, self.stride):
            for node in range(first + self.columns - 1, first + self.stride + 1):
                self.clearances[node] = -1.0

    def column_from(self, x: float) -> int:
        """The first column at or to the right of an x."""
        return math.ceil(min(max((x - self.xs[0]) / self.spacing, 0.0), self.columns))

    def row_from(self, y: float) -> int:
        return math.ceil(min(max((y - self.bottom) / self.spacing, 0.0), self.rows))

    def point(self, node: int) -> tuple[float, float]:
        return self.xs[node % self.stride], self.bottom + node // self.stride * self.spacing

    def points(self, nodes: Ints) -> Floats2D:
        rows, columns = np.divmod(nodes, self.stride)
        return np.stack([self.xs[columns], self.bottom + rows * self.spacing], axis=1)
