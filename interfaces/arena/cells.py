"""Count the distinct squares that a robot visits in each window."""

import math

from animat.jit.arrays import Ints, ints
from animat.jit.bits import mix
from animat.jit.state import State

CELL = 0.5  # metres
_SLOTS = 2048  # twice the most that one window can visit
_ORIGIN = 1 << 30  # keeps every key above 0, which marks an empty slot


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

    def visit(self, x: float, y: float) -> bool:
        """Whether the square is new."""
        key = (math.floor(x / CELL) + _ORIGIN) << 31 | (math.floor(y / CELL) + _ORIGIN)
        if key == self.last:
            return False
        self.last, slot = key, mix(key) % _SLOTS
        while self.table[slot] and self.table[slot] != key:
            slot = (slot + 1) % _SLOTS
        new, self.table[slot] = self.table[slot] == 0, key
        return bool(new)
