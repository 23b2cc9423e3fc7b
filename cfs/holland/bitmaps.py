"""Sets of rules as bitmaps: bit n stands for the rule in slot n."""

import numpy as np

from animat.jit.arrays import Floats, Ints
from animat.jit.bits import WORD, count_ones, lowest_one, without_lowest
from animat.jit.compiler import jitable
from animat.jit.lanes import LANES, Lanes, load, spread, where

_BITS = np.left_shift(1, np.arange(WORD, dtype=np.int64))
SPILL = 6  # `list_members` may write this many places past the last member


@jitable
def sum_members(numbers: Floats, word: int, members: int) -> Lanes:
    """Eight partial sums of the numbers that belong to the members of one word of a bitmap."""
    total = where((load(_BITS, 0) & members) != 0, load(numbers, WORD * word), spread(0.0))
    for first in range(LANES, WORD, LANES):
        total = where((load(_BITS, first) & members) != 0, total + load(numbers, WORD * word + first), total)
    return total


@jitable
def list_members(slots: Ints, count: int, word: int, members: int) -> int:
    """Add the members of one word of a bitmap to a list that has `count` so far. Gives the new count."""
    stop = count + count_ones(members)
    while count < stop:  # several at a time, since a processor cannot predict when a short loop ends
        for place in range(count, count + SPILL):
            slots[place], members = WORD * word + lowest_one(members), without_lowest(members)
        count += SPILL
    return stop
