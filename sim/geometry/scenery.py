"""Everything that stands still, as capsules filed in a uniform grid."""

import math
from collections import defaultdict

import numpy as np

from animat.jit.arrays import Floats2D, Ints, floats, ints
from animat.jit.state import State, kernel
from animat.sim.geometry.capsules import (
    COLUMNS,
    FAR,
    RADIUS,
    SKIN,
    capsule_at,
    clearance,
    extent_of,
    travel,
    within,
    write_capsule,
)

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

_END = -1
_COUNT, _FILE, _UNFILE = range(3)


class Scenery(State):
    """Each cell has a linked list of the capsules that touch it, so a change costs only its own cells."""

    capsules: Floats2D  # a row not in use has a negative radius
    used: int
    version: int  # goes up with every change
    left: float
    bottom: float
    cell: float
    columns: int
    rows: int
    heads: Ints  # each cell's first entry
    links: Ints  # each entry's next
    items: Ints  # each entry's capsule
    spare: int  # the first of the entries not in use
    spares: int
    found: Ints  # what `find` found
    stamps: Ints  # for each capsule, the last search that found it
    searches: int

    def __init__(self, bounds: Bounds, segments: Floats2D) -> None:
        """The first segments enclose the free space. Segment n becomes row n."""
        self.bounds = left, bottom, right, top = bounds
        self.area = (right - left) * (top - bottom)
        # About one capsule to a cell, but never so fine that each is filed many times.
        lengths = np.abs(segments[:, 2:4] - segments[:, :2]).sum(axis=1)
        self.cell = max(
            math.sqrt(self.area / len(segments)), lengths.mean() / 4, math.sqrt(np.mean(segments[:, 4] ** 2))
        )
        self.left, self.bottom = left - self.cell / 64, bottom - self.cell / 64
        self.columns = int((right - self.left) / self.cell + 1 / 64) + 1
        self.rows = int((top - self.bottom) / self.cell + 1 / 64) + 1
        self.heads, self.links, self.items = ints(self.columns * self.rows) + _END, ints(0), ints(0)
        self.spare, self.capsules = _END, floats(0, COLUMNS)
        self._vacant: dict[int, list[int]] = defaultdict(list)  # first rows of unused runs, by length
        self.signature = 0  # it comes back to an earlier value when the capsules do
        self.add(segments)

    def add(self, segments: Floats2D) -> int:
        """File some segments in consecutive rows, and give the first."""
        if vacant := self._vacant[len(segments)]:
            first = vacant.pop()
        else:
            first, self.used = self.used, self.used + len(segments)
            if self.used > len(self.capsules):
                self._grow_table(self.used + self.used // 4 + 64)
        while shortage := self._insert(segments, first):
            self._grow_entries(shortage + len(self.links) // 4 + 256)
        self.signature += self._hash(first, len(segments))
        return first

    def remove(self, first: int, count: int) -> None:
        self.signature -= self._hash(first, count)
        self._delete(first, count)
        self._vacant[count].append(first)

    def _hash(self, first: int, count: int) -> int:
        return hash(self.capsules[first : first + count].tobytes()) if first else 0

    def _grow_table(self, size: int) -> None:
        self.capsules = np.concatenate([self.capsules, floats(size - len(self.capsules), COLUMNS)])
        self.found, self.stamps = ints(size + 1), ints(size)

    def _grow_entries(self, more: int) -> None:
        size = len(self.links)
        self.links = np.concatenate([self.links, np.arange(size + 1, size + more), [self.spare]])
        self.items = np.concatenate([self.items, ints(more)])
        self.spare, self.spares = size, self.spares + more

    @kernel
    def _insert(self, segments: Floats2D, first: int) -> int:
        """File nothing, and say how many entries are lacking, unless there are enough."""
        needed = 0
        for number in range(len(segments)):
            write_capsule(self.capsules, first + number, segments, number)
            needed += self._visit_cells(first + number, _COUNT)
        if needed > self.spares:
            return needed - self.spares
        for row in range(first, first + len(segments)):
            self.spares -= self._visit_cells(row, _FILE)
        self.version += 1
        return 0

    @kernel
    def _delete(self, first: int, count: int) -> None:
        for row in range(first, first + count):
            self.spares += self._visit_cells(row, _UNFILE)
            self.capsules[row, RADIUS] = -1.0
        self.version += 1

    def _visit_cells(self, item: int, job: int) -> int:
        capsule, count = capsule_at(self.capsules, item), 0
        left, bottom, right, top = extent_of(capsule, 2 * SKIN)
        for row in range(self._row(bottom), self._row(top) + 1):
            for column in range(self._column(left), self._column(right) + 1):
                x, y = self.left + (column + 0.5) * self.cell, self.bottom + (row + 0.5) * self.cell
                if within(capsule, x, y, 0.71 * self.cell):
                    count += 1
                    if job == _FILE:
                        self._link(row * self.columns + column, item)
                    elif job == _UNFILE:
                        self._unlink(row * self.columns + column, item)
        return count

    def _link(self, cell: int, item: int) -> None:
        entry, self.spare = self.spare, self.links[self.spare]
        self.items[entry], self.links[entry], self.heads[cell] = item, self.heads[cell], entry

    def _unlink(self, cell: int, item: int) -> None:
        """The first entry's capsule takes the item's place, and the first entry goes."""
        entry = first = self.heads[cell]
        while self.items[entry] != item:
            entry = self.links[entry]
        self.items[entry], self.heads[cell] = self.items[first], self.links[first]
        self.links[first], self.spare = self.spare, first

    def _column(self, x: float) -> int:
        return int(min(max((x - self.left) / self.cell, 0.0), self.columns - 1.0))

    def _row(self, y: float) -> int:
        return int(min(max((y - self.bottom) / self.cell, 0.0), self.rows - 1.0))

    def find(self, x: float, y: float, reach: float) -> int:
        """List in `found` every capsule within reach of a point, and perhaps others. Gives their number."""
        self.searches += 1
        count, first, last = 0, self._column(x - reach), self._column(x + reach)
        for row in range(self._row(y - reach), self._row(y + reach) + 1):
            for cell in range(row * self.columns + first, row * self.columns + last + 1):
                entry = self.heads[cell]
                while entry != _END:
                    item = self.items[entry]
                    self.found[count] = item
                    count += self.stamps[item] != self.searches
                    self.stamps[item], entry = self.searches, self.links[entry]
        return count

    def cast(self, x: float, y: float, dx: float, dy: float, reach: float) -> float:
        """How far a beam goes, up to its reach, walking the cells in order (Amanatides and Woo, 1987)."""
        column, row = self._column(x), self._row(y)
        step_x, step_y = 1 if dx > 0 else -1, 1 if dy > 0 else -1
        exit_x = (self.left + (column + (dx > 0)) * self.cell - x) / dx if dx else FAR
        exit_y = (self.bottom + (row + (dy > 0)) * self.cell - y) / dy if dy else FAR
        span_x, span_y = self.cell / max(abs(dx), 1 / FAR), self.cell / max(abs(dy), 1 / FAR)
        while 0 <= column < self.columns and 0 <= row < self.rows:
            entry = self.heads[row * self.columns + column]
            while entry != _END:
                capsule = capsule_at(self.capsules, self.items[entry])
                reach, entry = min(reach, travel(capsule, x, y, dx, dy, SKIN)), self.links[entry]
            if reach <= min(exit_x, exit_y):
                break
            if exit_x < exit_y:
                column, exit_x = column + step_x, exit_x + span_x
            else:
                row, exit_y = row + step_y, exit_y + span_y
        return reach

    @kernel
    def clearance(self, x: float, y: float, first: int, stop: int) -> float:
        """From a point to some rows; negative in a solid. Row 0 brings in all that is outside the arena."""
        return clearance(self.capsules, first, stop, x, y, 1.0 if first == 0 else 0.0)
