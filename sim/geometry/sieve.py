"""Which nodes of a lattice have a given clearance, as one bit each.

The nodes near a capsule make one stretch of each row, so this is far quicker than measuring every node.
"""

import math

import numpy as np

from animat.jit.arrays import Ints
from animat.jit.bits import WORD, lowest_one, shift_left, shift_right
from animat.jit.compiler import jitable
from animat.jit.state import State, kernel, virtual
from animat.sim.geometry.capsules import FAR, RADIUS, Capsule, capsule_at, extent_of, offset
from animat.sim.geometry.lattice import Lattice

_DOUBT = 1e-6  # metres; a node so near to the edge of a stretch is measured


@jitable
def _stretch(capsule: Capsule, y: float, reach: float) -> tuple[float, float]:
    """The least and greatest x at a level that are within reach of a capsule's segment."""
    start_x, start_y, ux, uy, length, _ = capsule
    low, high = FAR, -FAR
    for end in range(2 if length else 1):
        x, up = start_x + end * length * ux, y - start_y - end * length * uy
        if abs(up) <= reach:
            half = math.sqrt(reach * reach - up * up)
            low, high = min(low, x - half), max(high, x + half)
    for side in range(2 if length and uy else 0):
        out = reach if side else -reach
        along = (y - start_y - out * ux) / uy
        if 0 <= along <= length:
            x = start_x - out * uy + along * ux
            low, high = min(low, x), max(high, x)
    return low, high


class Sieve(State):
    lattice: Lattice
    border: Ints  # a bit for each outermost node
    blocked: Ints  # and for each that lacks the clearance, from inside a filled shape too

    def __init__(self, lattice: Lattice) -> None:
        size = lattice.rows * lattice.stride
        outer = np.ones(size + WORD - size % WORD, bool)
        outer[:size].reshape(lattice.rows, lattice.stride)[1:-1, 1 : lattice.columns - 1] = False
        self.lattice, self.border = lattice, np.packbits(outer, bitorder="little").view("<i8")
        self.blocked = self.border.copy()

    @virtual
    @kernel
    def sift(self, least: float) -> None:
        scenery = self.lattice.scenery
        for word in range(len(self.blocked)):
            self.blocked[word] = self.border[word]
        for item in range(scenery.used):
            if scenery.capsules[item, RADIUS] >= 0:
                self._block_round(capsule_at(scenery.capsules, item), least)

    def _block_round(self, capsule: Capsule, least: float) -> None:
        lattice, reach = self.lattice, capsule[RADIUS] + least + _DOUBT
        _, bottom, _, top = extent_of(capsule, least + _DOUBT)
        left, scale = lattice.xs[0], 1 / lattice.spacing
        for row in range(lattice.row_from(bottom), lattice.row_from(top)):
            y = lattice.bottom + row * lattice.spacing
            low, high = _stretch(capsule, y, reach)
            first = int(min(max((low - left) * scale + 1, 0.0), lattice.columns))
            last = int(min(max((high - left) * scale, 0.0), lattice.columns - 1.0))
            while first <= last and self._is_clear(capsule, first, y, least):
                first += 1
            while first < last and self._is_clear(capsule, last, y, least):
                last -= 1
            if first <= last:
                self._block(row * lattice.stride + first, row * lattice.stride + last)

    def _is_clear(self, capsule: Capsule, column: int, y: float, least: float) -> bool:
        dx, dy = offset(capsule, self.lattice.xs[column], y)
        square, sure = dx * dx + dy * dy, max(capsule[RADIUS] + least - _DOUBT, 0.0)
        return bool(square >= sure * sure and math.sqrt(square) - capsule[RADIUS] >= least)

    def _block(self, first: int, last: int) -> None:
        word, bits = first >> 6, shift_left(-1, first & 63)
        while word < last >> 6:
            self.blocked[word] |= bits
            word, bits = word + 1, -1
        self.blocked[word] |= bits & shift_right(-1, 63 - (last & 63))

    def passes(self, node: int) -> bool:
        return not shift_right(self.blocked[node >> 6], node & 63) & 1

    def run_end(self, node: int, stop: int) -> int:
        """The next node that fares otherwise than this one, or `stop` if that is sooner."""
        same = 0 if self.passes(node) else -1
        while node < stop:
            others = shift_right(self.blocked[node >> 6] ^ same, node & 63)
            if others:
                return min(node + lowest_one(others), stop)
            node = (node | 63) + 1
        return stop
