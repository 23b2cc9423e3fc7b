"""Where a robot fits, and which of those places are joined, worked out on a lattice."""

import math
from collections.abc import Iterator

import numpy as np

from animat.jit.arrays import Floats2D, Ints, Ints2D, floats, ints
from animat.jit.state import State, kernel
from animat.sim.geometry.capsules import RADIUS, WINDING, capsule_at, crossing, extent_of, gap
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import Point

ROOMY = 0.6  # metres from a random start to anything else
_MAX_NODES = 4_000_000


class FreeSpace(State):
    scenery: Scenery
    radius: float
    roomy: float  # clearances are not measured beyond this
    left: float  # the first node
    bottom: float
    spacing: float
    clearances: Floats2D  # negative in a solid
    labels: Ints2D  # nodes that the robot can travel between share a label; 0 where it does not fit

    def __init__(self, scenery: Scenery, radius: float) -> None:
        self.scenery, self.radius, self._version = scenery, radius, 0
        left, bottom, right, top = scenery.bounds
        width, height = right - left, top - bottom
        fine = min(max(radius / 2, 0.02), min(width, height) / 32)
        self.spacing = max(fine, math.sqrt(scenery.area / _MAX_NODES), max(width, height) / 50_000)
        self.roomy = max(ROOMY, radius + self.spacing)
        # One node is in the very middle, and the outermost are outside the arena.
        columns, rows = int(width / 2 / self.spacing) + 1, int(height / 2 / self.spacing) + 1
        self.left = (left + right) / 2 - columns * self.spacing
        self.bottom = (bottom + top) / 2 - rows * self.spacing
        self._shape = 2 * rows + 1, 2 * columns + 1

    def joined(self, point: Point | None) -> Ints:
        """The nodes that can be reached from a point or, given none, the largest joined set."""
        self._survey()
        labels = self.labels.ravel()
        if not labels.any():
            return ints(0)
        if point is None:
            return np.flatnonzero(labels == np.bincount(labels)[1:].argmax() + 1)
        return np.flatnonzero(labels == labels[next(self.by_distance(point))])

    def by_distance(self, point: Point) -> Iterator[int]:
        """Every node where the robot fits, the nearest to a point first."""
        self._survey()
        nodes = np.flatnonzero(self.labels)
        xs, ys = self.points(nodes).T
        squares = np.square(xs - point[0]) + np.square(ys - point[1])
        if len(nodes):
            yield nodes[squares.argmin()]  # this is nearly always enough, and saves the sort
            yield from nodes[squares.argsort(kind="stable")[1:]]

    def points(self, nodes: Ints) -> Floats2D:
        rows, columns = np.divmod(nodes, self._shape[1])
        return np.stack([self.left + columns * self.spacing, self.bottom + rows * self.spacing], axis=1)

    def _survey(self) -> None:
        if self._version != self.scenery.version:
            self._version = self.scenery.version
            self.clearances, self.labels = floats(*self._shape) + self.roomy, ints(*self._shape)
            self._measure(ints(self.labels.size))

    @kernel
    def _measure(self, stack: Ints) -> None:
        for item in range(self.scenery.used):
            if self.scenery.capsules[item, RADIUS] >= 0:
                self._stamp(item)
        rows, columns = self.labels.shape
        for row in range(rows):
            winding = 1
            for column in range(columns):
                winding, self.labels[row, column] = winding + self.labels[row, column], 0
                if winding > 0:
                    self.clearances[row, column] = -1.0
        label = 0
        for row in range(1, rows - 1):
            for column in range(1, columns - 1):
                if not self.labels[row, column] and self.clearances[row, column] >= self.radius:
                    label += 1
                    self._flood(row, column, label, stack)

    def _stamp(self, item: int) -> None:
        """Lower the clearances around a capsule, and note in `labels` where it changes the winding number."""
        table, spacing, (rows, columns) = self.scenery.capsules, self.spacing, self.labels.shape
        capsule, clearances, x0 = capsule_at(table, item), self.clearances, self.left
        left, bottom, right, top = extent_of(capsule, self.roomy)
        first, stop = self._node(left - self.left, columns), self._node(right - self.left, columns)
        for row in range(self._node(bottom - self.bottom, rows), self._node(top - self.bottom, rows)):
            y = self.bottom + row * spacing
            for column in range(first, stop):
                clearances[row, column] = min(clearances[row, column], gap(capsule, x0 + column * spacing, y))
            beyond = self._node(crossing(table, item, y) - x0, columns)
            if beyond < columns:
                self.labels[row, beyond] += int(table[item, WINDING])

    def _node(self, distance: float, count: int) -> int:
        """The first node at or beyond a distance along an axis."""
        return math.ceil(min(max(distance / self.spacing, 0.0), count))

    def _flood(self, row: int, column: int, label: int, stack: Ints) -> None:
        # With this much room at both ends, the robot surely fits all the way from one node to the next.
        passable = math.sqrt(self.radius * self.radius + self.spacing * self.spacing / 4)
        self.labels[row, column], stack[0] = label, row << 32 | column
        size = int(self.clearances[row, column] >= passable)
        while size:
            size -= 1
            row, column = stack[size] >> 32, stack[size] & 0xFFFFFFFF
            for up, across in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
                if not self.labels[up, across] and self.clearances[up, across] >= passable:
                    self.labels[up, across], stack[size] = label, up << 32 | across
                    size += 1
