"""Sets of rules as bitmaps, and searches of arrays, eight lanes at a time."""

import numpy as np

from animat.jit.arrays import Floats, Ints
from animat.jit.bits import WORD, count_ones, lowest_one, shift_left, shift_right
from animat.jit.compiler import jitable
from animat.jit.lanes import LANES, Lanes, load, true_lanes

_BITS = np.left_shift(1, np.arange(WORD, dtype=np.int64))


@jitable
def members(word: int, first: int) -> Lanes:
    """Which of eight bits of a word are set, from bit `first` on."""
    return (load(_BITS, first) & word) != 0


@jitable
def at_least(numbers: Floats, word: int, least: float) -> int:
    """One word of the bitmap of `numbers >= least`."""
    bits = 0
    for first in range(0, WORD, LANES):
        bits |= shift_left(true_lanes(load(numbers, WORD * word + first) >= least), first)
    return bits


@jitable
def equal(numbers: Ints, word: int, number: int) -> int:
    """One word of the bitmap of `numbers == number`."""
    bits = 0
    for first in range(0, WORD, LANES):
        bits |= shift_left(true_lanes(load(numbers, WORD * word + first) == number), first)
    return bits


@jitable
def find(numbers: Ints, words: int, number: int) -> int:
    """The first position of a number among the first `64 * words`, or -1."""
    for word in range(words):
        hits = load(numbers, WORD * word) == number
        for first in range(LANES, WORD, LANES):
            hits = hits | (load(numbers, WORD * word + first) == number)
        if true_lanes(hits):
            return WORD * word + lowest_one(equal(numbers, word, number))
    return -1


@jitable
def nth_member(bitmap: Ints, words: int, number: int) -> int:
    """The position of a set bit, counted from 0. There must be that many."""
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
