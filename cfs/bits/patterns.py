"""Strings over `0 1 #`, and the genetic operators on them that every classifier system shares."""

import functools

from animat.cfs.bits.strings import pack, span, unpack, words_for
from animat.jit.arrays import Ints, Ints2D, ints
from animat.jit.bits import bit, count_ones
from animat.jit.random import Stream
from animat.jit.state import State


@functools.lru_cache(maxsize=1 << 14)
def packed(text: str, words: int) -> tuple[Ints, Ints]:
    """A pattern's `care` and `value`. Evolution writes the same patterns again and again."""
    return pack(text.replace("0", "1").replace("#", "0"), words), pack(text.replace("#", "0"), words)


class Patterns(State):
    """One pattern a row. Operators work in place, so callers draft a newborn in a spare row."""

    saved = ("care", "value")

    length: int
    words: int
    care: Ints2D  # set where the symbol is not `#`
    value: Ints2D  # set where the symbol is `1`

    def __init__(self, rows: int, length: int) -> None:
        self.length, self.words = length, words_for(length)
        self.care, self.value = ints(rows, self.words), ints(rows, self.words)

    def write(self, row: int, text: str) -> None:
        self.care[row], self.value[row] = packed(text, self.words)

    def text(self, row: int) -> str:
        care, value = unpack(self.care[row], self.length), unpack(self.value[row], self.length)
        return "".join(symbol if cared == "1" else "#" for cared, symbol in zip(care, value))

    def restored(self) -> None:
        if (self.care & ~pack("1" * self.length, self.words) | self.value & ~self.care).any():
            raise ValueError("care and value should spell patterns of 0, 1 and #")

    def matches(self, row: int, messages: Ints2D, message: int) -> bool:
        differing = 0
        for word in range(self.words):
            differing |= messages[message, word] & self.care[row, word] ^ self.value[row, word]
        return differing == 0

    def specified(self, row: int, start: int, stop: int) -> int:
        """How many of positions start .. stop - 1 are not `#`."""
        count = 0
        for word in range(self.words):
            count += count_ones(self.care[row, word] & span(word, start, stop))
        return count

    def same(self, row: int, other: int) -> bool:
        differing = 0
        for word in range(self.words):
            differing |= self.care[row, word] ^ self.care[other, word]
            differing |= self.value[row, word] ^ self.value[other, word]
        return differing == 0

    def includes(self, row: int, other: int) -> bool:
        """Whether this pattern matches every message that the other does."""
        for word in range(self.words):
            if self.care[row, word] & ~self.care[other, word]:
                return False
        return self.matches(row, self.value, other)

    def copy(self, row: int, source: int) -> None:
        for word in range(self.words):
            self.care[row, word], self.value[row, word] = self.care[source, word], self.value[source, word]

    def specify(self, row: int, position: int, symbol: int) -> None:
        """Put a 0 or a 1 at a position."""
        word, mask = position >> 6, bit(position)
        self.care[row, word] |= mask
        self.value[row, word] = self.value[row, word] & ~mask | mask & -symbol

    def cover(
        self, row: int, messages: Ints2D, message: int, start: int, stop: int, wild: float, stream: Stream
    ) -> None:
        """Match a message: exactly before `start`, with `#` by chance up to `stop`, and with `#` after."""
        for word in range(self.words):
            care = span(word, 0, start) | span(word, start, stop) & ~stream.mask(wild)
            self.care[row, word], self.value[row, word] = care, messages[message, word] & care

    def mutate(
        self, row: int, messages: Ints2D, message: int, start: int, stop: int, rate: float, stream: Stream
    ) -> None:
        """Niche mutation: flip positions between `#` and the message's bit, so that it still matches."""
        for word in range(self.words):
            flipped = span(word, start, stop) & stream.mask(rate)
            self.care[row, word] ^= flipped
            value = self.value[row, word] & ~flipped | messages[message, word] & flipped
            self.value[row, word] = value & self.care[row, word]

    def cross(self, row: int, other: int, start: int, stop: int) -> None:
        """Crossover: swap positions start .. stop - 1 between two rows."""
        for word in range(self.words):
            self.swap(row, other, word, span(word, start, stop))

    def cross_uniformly(self, row: int, other: int, stream: Stream) -> None:
        """Uniform crossover: swap each position half the time."""
        for word in range(self.words):
            self.swap(row, other, word, stream.word())

    def swap(self, row: int, other: int, word: int, swapped: int) -> None:
        care = (self.care[row, word] ^ self.care[other, word]) & swapped
        value = (self.value[row, word] ^ self.value[other, word]) & swapped
        self.care[row, word] ^= care
        self.care[other, word] ^= care
        self.value[row, word] ^= value
        self.value[other, word] ^= value
