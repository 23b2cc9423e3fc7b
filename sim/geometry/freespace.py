"""Where a robot fits, and which of those places it can travel between."""

import math
from collections.abc import Iterator

import numpy as np

from animat.jit.arrays import Floats2D, Ints2D, ints
from animat.jit.state import State, kernel, virtual
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.lattice import Lattice, spacing_for
from animat.sim.geometry.runs import AREA, START, STOP, Runs
from animat.sim.geometry.scenery import Scenery
from animat.sim.geometry.shapes import Point
from animat.sim.geometry.sieve import Sieve

ROOMY = 0.6  # metres from a random start to anything else
NO_AREA = -1

# What is known of each area: its nodes, its bounding columns and top row, and where it lies.
_SIZE, _LEFT, _RIGHT, _TOP, _KIND = range(5)
_UNCHECKED, _FREE, _SOLID, _OUTDOORS = range(4)


class FreeSpace(State):
    """The runs of nodes where the robot fits, joined into areas. An area has the number of its first run."""

    lattice: Lattice
    sieve: Sieve
    radius: float
    openings: Floats2D  # points where a map's free pixels reach the edge of its image
    version: int  # of the scenery that was surveyed
    runs: Runs
    areas: Ints2D

    def __init__(self, scenery: Scenery, radius: float, openings: Floats2D) -> None:
        spacing = spacing_for(scenery, max(radius / 2, 0.02))
        self.lattice = Lattice(scenery, spacing, max(ROOMY, radius + spacing))
        self.radius, self.openings, self.version = radius, openings, -1
        self.sieve, self.runs, self.areas = Sieve(self.lattice), Runs(), ints(0, 5)

    @virtual
    def allocate(self) -> None:
        self.areas = ints(len(self.runs.table), 5)

    @virtual
    @kernel
    def survey(self) -> None:
        """Bring the areas up to date."""
        lattice = self.lattice
        if self.version == lattice.scenery.version:
            return
        self.version = lattice.scenery.version
        # With this much room at both ends, the robot surely fits all the way from one node to the next.
        self._list_runs(math.sqrt(self.radius * self.radius + lattice.spacing * lattice.spacing / 4))
        if not self.runs.count:
            self._list_runs(self.radius)
        if len(self.areas) < self.runs.count:
            self.allocate()
        self._join_runs()
        self._measure_areas()

    def _list_runs(self, least: float) -> None:
        sieve, node, size = self.sieve, 0, self.lattice.rows * self.lattice.stride
        sieve.sift(least)
        self.runs.clear()
        while node < size:
            end = sieve.run_end(node, size)
            if sieve.passes(node):
                self.runs.append(node, end)
            node = end

    def _join_runs(self) -> None:
        """Union-find: each run joins those that it overlaps in the row below."""
        table, stride, below = self.runs.table, self.lattice.stride, 0
        for run in range(self.runs.count):
            while table[below, STOP] + stride <= table[run, START]:
                below += 1
            other = below
            while table[other, START] + stride < table[run, STOP]:
                first, second = self._root(other), self._root(run)
                table[max(first, second), AREA] = min(first, second)
                other += 1

    def _root(self, run: int) -> int:
        table = self.runs.table
        while table[run, AREA] != run:
            table[run, AREA] = table[table[run, AREA], AREA]
            run = table[run, AREA]
        return run

    def _measure_areas(self) -> None:
        table, areas, stride = self.runs.table, self.areas, self.lattice.stride
        for run in range(self.runs.count):
            table[run, AREA] = area = self._root(run)
            row, left = divmod(table[run, START], stride)
            length = table[run, STOP] - table[run, START]
            areas[run, _SIZE], areas[run, _LEFT], areas[run, _RIGHT], areas[run, _KIND] = (
                0,
                left,
                0,
                _UNCHECKED,
            )
            areas[area, _SIZE], areas[area, _TOP] = areas[area, _SIZE] + length, row
            areas[area, _LEFT] = min(areas[area, _LEFT], left)
            areas[area, _RIGHT] = max(areas[area, _RIGHT], left + length)

    @kernel
    def is_solid(self, area: int) -> bool:
        """Whether an area is the inside of a filled shape. No edge crosses an area, so one node tells."""
        if self.areas[area, _KIND] == _UNCHECKED:
            x, y = self.lattice.point(self.runs.table[area, START])
            scenery = self.lattice.scenery
            self.areas[area, _KIND] = _SOLID if scenery.clearance(x, y, 0, scenery.used) < 0 else _FREE
        return bool(self.areas[area, _KIND] == _SOLID)

    @virtual
    @kernel
    def area_near(self, x: float, y: float, reach: float) -> int:
        """The free area that comes nearest to a point, if any is within reach."""
        self.survey()
        while True:
            area = self._nearest(x, y, reach)
            if area == NO_AREA or not self.is_solid(area):
                return area

    def _nearest(self, x: float, y: float, reach: float) -> int:
        table, best, least = self.runs.table, NO_AREA, reach * reach
        for run in range(self.runs.count):
            left, level = self.lattice.point(table[run, START])
            right = left + (table[run, STOP] - 1 - table[run, START]) * self.lattice.spacing
            dx, dy = x - min(max(x, left), right), y - level
            if dx * dx + dy * dy < least and self.areas[table[run, AREA], _KIND] != _SOLID:
                best, least = table[run, AREA], dx * dx + dy * dy
        return best

    @virtual
    @kernel
    def main_area(self) -> int:
        """The largest free area. If that is the outdoors of a map, a sizeable area within walls is better."""
        self.survey()
        largest = self._largest()
        while largest != NO_AREA and self.is_solid(largest):
            largest = self._largest()
        for number in range(len(self.openings)):
            reach = 2 * (self.radius + self.lattice.spacing) + self.openings[number, 2]
            area = self.area_near(self.openings[number, 0], self.openings[number, 1], reach)
            if area != NO_AREA:
                self.areas[area, _KIND] = _OUTDOORS
        if largest == NO_AREA or self.areas[largest, _KIND] != _OUTDOORS:
            return largest
        # Areas are compared by their bounding boxes, since a race track is smaller than its own infield.
        best, most = largest, 0.0
        for area in range(self.runs.count):
            better = self._is_sizeable(area, largest) and self._span(area) > most
            if better and not self.is_solid(area) and self.areas[area, _KIND] != _OUTDOORS:
                best, most = area, self._span(area)
        return best

    def _is_sizeable(self, area: int, outdoors: int) -> bool:
        """One at the image's edge must be larger: it may be the inside of a rock that the edge cuts."""
        lattice, areas = self.lattice, self.areas
        margin = min(
            min(areas[area, _LEFT], lattice.columns - areas[area, _RIGHT]),
            min(self.runs.table[area, START] // lattice.stride, lattice.rows - 1 - areas[area, _TOP]),
        )
        share = 1 / 4 if margin <= self.radius / lattice.spacing + 4 else 1 / 16
        return 100 * areas[area, _SIZE] >= areas[outdoors, _SIZE] and self._span(area) >= share * self._span(
            outdoors
        )

    def _largest(self) -> int:
        best, most = NO_AREA, 0
        for area in range(self.runs.count):
            if self.areas[area, _SIZE] > most and self.areas[area, _KIND] != _SOLID:
                best, most = area, self.areas[area, _SIZE]
        return best

    def _span(self, area: int) -> float:
        rows = self.areas[area, _TOP] + 1 - self.runs.table[area, START] // self.lattice.stride
        return float(rows * (self.areas[area, _RIGHT] - self.areas[area, _LEFT]))

    def by_distance(self, point: Point) -> Iterator[Point]:
        """The places where the robot may fit, the nearest to a point first."""
        self.survey()
        self.lattice.measure()
        runs, nodes = (
            self.runs.table[: self.runs.count],
            np.flatnonzero(self.lattice.clearances >= self.radius),
        )
        points = self.lattice.points(nodes)
        squares = np.square(points[:, 0] - point[0]) + np.square(points[:, 1] - point[1])
        starts = np.ascontiguousarray(runs[:, START])
        # Sorting all of a large map is slow, and a place within a metre or two is nearly always enough.
        for near, far in ((0.0, 4.0), (4.0, FAR)):
            ring = np.flatnonzero((near <= squares) & (squares < far))
            for index in ring[squares[ring].argsort(kind="stable")]:
                _, stop, _, area = runs[max(starts.searchsorted(nodes[index], "right") - 1, 0)]
                if nodes[index] >= stop or not self.is_solid(area):
                    yield points[index, 0], points[index, 1]
