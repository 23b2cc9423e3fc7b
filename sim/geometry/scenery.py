"""Everything that stands still, as capsules filed in a uniform grid."""

import math
from collections import defaultdict

import numpy as np

from animat.jit.arrays import Floats2D, Ints, floats, ints
from animat.jit.state import State, kernel, virtual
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

END = -1  # of a linked list
_UNUSED = (0.0, 0.0, 0.0, 0.0, -1.0, 0.0)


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
        self.heads, self.links, self.items = ints(self.columns * self.rows) + END, ints(0), ints(0)
        self.spare, self.capsules = END, floats(0, COLUMNS)
        self._vacant: dict[int, list[int]] = defaultdict(list)  # first rows of unused runs, by length
        self.add(segments)

    def add(self, segments: Floats2D) -> int:
        """File some segments in consecutive rows, and give the first."""
        if vacant := self._vacant[len(segments)]:
            first = vacant.pop()
        else:
            first, self.used = self.used, self.used + len(segments)
            if self.used > len(self.capsules):
                self._grow_table(self.used + self.used // 4 + 64)
        self.rewrite(first, segments)
        return first

    def remove(self, first: int, count: int) -> None:
        self.rewrite(first, np.tile(_UNUSED, (count, 1)))
        self._vacant[count].append(first)

    @kernel
    def rewrite(self, first: int, segments: Floats2D) -> None:
        """Put segments in place of some consecutive rows. A negative radius leaves a row unused."""
        for number in range(len(segments)):
            self._file(first + number, False)
            write_capsule(self.capsules, first + number, segments, number)
            self._file(first + number, True)
        self.version += 1

    def _file(self, item: int, adding: bool) -> None:
        """Add a row to the lists of the cells that it touches, or take it off them."""
        capsule = capsule_at(self.capsules, item)
        if capsule[RADIUS] < 0:
            return
        left, bottom, right, top = extent_of(capsule, 2 * SKIN)
        for row in range(self.row(bottom), self.row(top) + 1):
            for column in range(self.column(left), self.column(right) + 1):
                x, y = self.left + (column + 0.5) * self.cell, self.bottom + (row + 0.5) * self.cell
                if within(capsule, x, y, 0.71 * self.cell):
                    if adding:
                        self._link(row * self.columns + column, item)
                    else:
                        self._unlink(row * self.columns + column, item)

    def _grow_table(self, size: int) -> None:
        more = floats(size - len(self.capsules), COLUMNS)
        more[:, RADIUS] = -1.0
        self.capsules = np.concatenate([self.capsules, more])
        self.found, self.stamps = ints(size + 1), ints(size)

    @virtual
    def _grow_entries(self) -> None:
        """It allocates, so it runs as Python."""
        size = len(self.links)
        more = max(size // 2, 3 * self.used, 256)
        self.links = np.concatenate([self.links, np.arange(size + 1, size + more), [END]])
        self.items, self.spare = np.concatenate([self.items, ints(more)]), size

    def _link(self, cell: int, item: int) -> None:
        if self.spare == END:
            self._grow_entries()
        entry, self.spare = self.spare, self.links[self.spare]
        self.items[entry], self.links[entry], self.heads[cell] = item, self.heads[cell], entry

    def _unlink(self, cell: int, item: int) -> None:
        """The first entry's capsule takes the item's place, and the first entry goes."""
        entry = first = self.heads[cell]
        while self.items[entry] != item:
            entry = self.links[entry]
        self.items[entry], self.heads[cell] = self.items[first], self.links[first]
        self.links[first], self.spare = self.spare, first

    def column(self, x: float) -> int:
        return int(min(max((x - self.left) / self.cell, 0.0), self.columns - 1.0))

    def row(self, y: float) -> int:
        return int(min(max((y - self.bottom) / self.cell, 0.0), self.rows - 1.0))

    def find(self, x: float, y: float, reach: float) -> int:
        """List in `found` every capsule within reach of a point, and perhaps others. Gives their number."""
        self.searches += 1
        count, first, last = 0, self.column(x - reach), self.column(x + reach)
        for row in range(self.row(y - reach), self.row(y + reach) + 1):
            for cell in range(row * self.columns + first, row * self.columns + last + 1):
                entry = self.heads[cell]
                while entry != END:
                    item = self.items[entry]
                    self.found[count] = item
                    count += self.stamps[item] != self.searches
                    self.stamps[item], entry = self.searches, self.links[entry]
        return count

    def cast(self, x: float, y: float, dx: float, dy: float, reach: float) -> float:
        """How far a beam goes, up to its reach, walking the cells in order (Amanatides and Woo, 1987)."""
        column, row = self.column(x), self.row(y)
        step_x, step_y = 1 if dx > 0 else -1, 1 if dy > 0 else -1
        exit_x = (self.left + (column + (dx > 0)) * self.cell - x) / dx if dx else FAR
        exit_y = (self.bottom + (row + (dy > 0)) * self.cell - y) / dy if dy else FAR
        span_x, span_y = self.cell / max(abs(dx), 1 / FAR), self.cell / max(abs(dy), 1 / FAR)
        while 0 <= column < self.columns and 0 <= row < self.rows:
            entry = self.heads[row * self.columns + column]
            while entry != END:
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
