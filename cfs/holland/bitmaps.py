"""Sets of rules as bitmaps, in which bit n stands for the rule in slot n."""

import numpy as np

from animat.jit.arrays import Floats, Ints
from animat.jit.bits import WORD, count_ones, lowest_one, shift_left, shift_right
from animat.jit.compiler import jitable
from animat.jit.lanes import LANES, Lanes, load, store

NO_MORE = -1
_BITS = np.left_shift(1, np.arange(WORD, dtype=np.int64))


@jitable
def members(bitmap_word: int, slot: int) -> Lanes:
    """Say which of the eight rules from a slot on are members, given their word of the bitmap."""
    return (load(_BITS, slot & 63) & bitmap_word) != 0


@jitable
def total(lanes: Lanes, scratch: Floats) -> float:
    store(scratch, 0, lanes)
    return float(sum_of_four(scratch, 0) + sum_of_four(scratch, 4))


@jitable
def sum_of_four(numbers: Floats, first: int) -> float:
    return float((numbers[first] + numbers[first + 1]) + (numbers[first + 2] + numbers[first + 3]))


@jitable
def largest(lanes: Lanes, scratch: Floats) -> float:
    store(scratch, 0, lanes)
    found = scratch[0]
    for lane in range(1, LANES):
        found = max(found, scratch[lane])
    return float(found)


@jitable
def next_member(bitmap: Ints, words: int, slot: int) -> int:
    """The first member from a slot on, or NO_MORE."""
    for word in range(slot >> 6, words):
        rest = bitmap[word] & shift_left(-1, max(0, slot - WORD * word))
        if rest:
            return WORD * word + lowest_one(rest)
    return NO_MORE


@jitable
def nth_member(bitmap: Ints, words: int, number: int) -> int:
    """The slot of a member, counted from 0. There must be that many. It is written to have no branches."""
    word = passed = before = 0
    for earlier in range(words):
        passed += count_ones(bitmap[earlier])
        beyond = int(number >= passed)
        word, before = word + beyond, max(before, passed * beyond)
    number -= before
    position = 0
    for half in (32, 16, 8, 4, 2, 1):
        lower = count_ones(shift_right(bitmap[word], position) & (1 << half) - 1)
        beyond = int(number >= lower)
        position, number = position + half * beyond, number - lower * beyond
    return WORD * word + position


def slots_in(bitmap: Ints) -> Ints:
    """Every member, for Python."""
    return np.flatnonzero(np.unpackbits(bitmap.astype("<i8").view(np.uint8), bitorder="little"))
