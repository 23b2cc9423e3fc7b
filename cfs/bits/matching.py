"""Match a message against 512 patterns at a time."""

from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from animat.cfs.bits.patterns import Patterns
from animat.cfs.bits.strings import bit_at
from animat.jit.arrays import Ints2D, ints
from animat.jit.bits import WORD, bit, lowest_one, without_lowest
from animat.jit.lanes import LANES, Lanes, load, padded, spread
from animat.jit.state import State

Array = TypeVar("Array", bound=NDArray[Any])


def bitmap_words(rules: int) -> int:
    """The length of a bitmap with one bit for each rule: a whole number of lanes."""
    return padded(max(1, -(-rules // WORD)))


def aligned(array: Array) -> Array:
    """A copy that starts on a cache line, so that each load of eight numbers touches one line and not two."""
    room = np.zeros(array.size + LANES, array.dtype)
    start = -room.ctypes.data // array.itemsize % LANES
    copy = room[start : start + array.size].reshape(array.shape)
    copy[...] = array
    return cast(Array, copy)


class MatchIndex(State):
    """A bit-sliced index: for each position and each value there, a bitmap of the rules that reject it."""

    length: int
    reach: int  # no pattern has ever specified a position from here on
    rejects: Ints2D  # [block of 512 rules, position, value and word, flattened]

    def __init__(self, rules: int, length: int) -> None:
        self.length = length
        self.rejects = aligned(ints(bitmap_words(rules) // LANES, length * 2 * LANES))

    def toggle(self, rule: int, patterns: Patterns, row: int) -> None:
        """Enter a pattern for a rule or, called again with the same pattern, take it out."""
        for word in range(patterns.words):
            care = patterns.care[row, word]
            while care:
                position = word * WORD + lowest_one(care)
                self.reach = max(self.reach, position + 1)
                rejected = 1 - bit_at(patterns.value, row, position)
                self.rejects[rule >> 9, (2 * position + rejected) * LANES + (rule >> 6 & 7)] ^= bit(rule)
                care = without_lowest(care)

    def matching(self, block: int, messages: Ints2D, message: int) -> Lanes:
        """Eight words of the bitmap of matching rules. Places that hold no rule match everything."""
        return ~self.rejecting(block, messages, message, 0, self.reach)

    def rejecting(self, block: int, messages: Ints2D, message: int, start: int, stop: int) -> Lanes:
        """The rules that a message fails somewhere in positions start .. stop - 1."""
        rejects, first = self.rejects, block * self.rejects.shape[1]
        rejected = spread(0)
        for position in range(start, stop):
            rejected = rejected | load(
                rejects, first + (2 * position + bit_at(messages, message, position)) * LANES
            )
        return rejected
