"""Count the distinct squares that a robot visits in each window."""

import math

import numpy as np

from animat.interfaces.metrics import WINDOW
from animat.jit.arrays import Ints, ints
from animat.jit.bits import mix
from animat.jit.state import State

_SIDE = 0.5  # metres
_FEWEST = 25  # squares in an arena
_SLOTS = 2048  # twice the most that one window can visit
_ORIGIN = 1 << 30  # keeps every key above 0, which marks an empty slot


def cell_side(area: float) -> float:
    """Half a metre, halved as often as a small arena needs to have squares enough to tell robots apart."""
    side = _SIDE
    while area < _FEWEST * side * side:
        side /= 2
    return side


class Cells(State):
    saved = ("table", "last")

    table: Ints  # a hash set
    last: int

    def __init__(self) -> None:
        self.table = ints(_SLOTS)

    def clear(self) -> None:
        self.last = 0
        for slot in range(_SLOTS):
            self.table[slot] = 0

    def visit(self, x: float, y: float, side: float) -> bool:
        """Whether the square is new."""
        key = (math.floor(x / side) + _ORIGIN) << 31 | (math.floor(y / side) + _ORIGIN)
        if key == self.last:
            return False
        self.last, slot = key, mix(key) % _SLOTS
        while self.table[slot] and self.table[slot] != key:
            slot = (slot + 1) % _SLOTS
        new, self.table[slot] = self.table[slot] == 0, key
        return bool(new)

    def restored(self) -> None:
        if np.count_nonzero(self.table) > WINDOW:
            raise ValueError("table holds more squares than a window has steps")
