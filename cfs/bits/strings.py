"""Bit strings packed in rows of 64-bit words. Position 0, the leftmost as written, is bit 0 of word 0."""

import numpy as np

from animat.jit.arrays import Ints, Ints2D
from animat.jit.bits import WORD, shift_left, shift_right
from animat.jit.compiler import jitable


def words_for(bits: int) -> int:
    return max(1, -(-bits // WORD))


def pack(bits: str, words: int) -> Ints:
    return np.frombuffer(int(bits[::-1] or "0", 2).to_bytes(8 * words, "little"), "<i8")


def unpack(words: Ints, length: int) -> str:
    return f"{int.from_bytes(words.astype('<i8').tobytes(), 'little'):0{length}b}"[::-1][:length]


@jitable
def low_bits(count: int) -> int:
    """A word with its lowest `count` bits set; the count may be below 0 or above 64."""
    return -1 if count >= WORD else ~shift_left(-1, max(count, 0))


@jitable
def span(word: int, start: int, stop: int) -> int:
    """The part of positions start .. stop - 1 that falls in a row's word, as a mask."""
    return low_bits(stop - WORD * word) & ~low_bits(start - WORD * word)


@jitable
def bit_at(rows: Ints2D, row: int, position: int) -> int:
    return shift_right(rows[row, position >> 6], position & 63) & 1


@jitable
def read_bits(rows: Ints2D, row: int, start: int, count: int) -> int:
    """Up to 64 bits, the first in bit 0."""
    word, offset = start >> 6, start & 63
    bits = shift_right(rows[row, word], offset)
    if offset + count > WORD:
        bits |= shift_left(rows[row, word + 1], WORD - offset)
    return bits & low_bits(count)


@jitable
def write_bits(rows: Ints2D, row: int, start: int, count: int, bits: int) -> None:
    """Overwrite up to 64 bits, the first from bit 0."""
    word, offset, mask = start >> 6, start & 63, low_bits(count)
    rows[row, word] = rows[row, word] & ~shift_left(mask, offset) | shift_left(bits & mask, offset)
    if offset + count > WORD:
        kept = rows[row, word + 1] & ~shift_right(mask, WORD - offset)
        rows[row, word + 1] = kept | shift_right(bits & mask, WORD - offset)


@jitable
def reverse(bits: int, count: int) -> int:
    """Turn packed bits into the binary number that they spell, or a number into packed bits."""
    reversed_bits = 0
    for position in range(count):
        reversed_bits = reversed_bits << 1 | bits >> position & 1
    return reversed_bits
