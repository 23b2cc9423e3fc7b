"""A grid of moving points, so that finding one's neighbours does not depend on how many there are in all."""

import math

from animat.jit.arrays import Ints, ints
from animat.jit.state import State

END = -1
_EDGE = 1e12  # in cells; whatever is further out counts as being here


class WrappedGrid(State):
    """Each cell has a linked list of its points. The grid repeats, so it needs no bounds."""

    scale: float  # cells a metre
    side: int  # cells, a power of two
    heads: Ints  # each cell's first point
    links: Ints  # each point's next
    cells: Ints  # each point's cell

    def __init__(self, points: int, cell: float) -> None:
        self.scale, self.side = 1 / cell, 1 << math.isqrt(4 * points).bit_length()
        self.heads, self.links, self.cells = ints(self.side**2) + END, ints(points), ints(points) + END

    def line(self, coordinate: float) -> int:
        """The column of an x, or the row of a y, before wrapping."""
        return math.floor(min(max(coordinate * self.scale, -_EDGE), _EDGE))

    def cell(self, column: int, row: int) -> int:
        return (row & self.side - 1) * self.side + (column & self.side - 1)

    def put(self, point: int, x: float, y: float) -> None:
        old, new = self.cells[point], self.cell(self.line(x), self.line(y))
        if old != new:
            if old != END:
                self._unlink(point, old)
            self.cells[point], self.links[point], self.heads[new] = new, self.heads[new], point

    def _unlink(self, point: int, cell: int) -> None:
        before = self.heads[cell]
        if before == point:
            self.heads[cell] = self.links[point]
            return
        while self.links[before] != point:
            before = self.links[before]
        self.links[before] = self.links[point]
