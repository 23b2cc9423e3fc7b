"""The random stream."""

import hashlib
import math

from animat.jit.bits import mix, shift_right, wrapping_add
from animat.jit.portable import cos_sin, log
from animat.jit.state import State

QUICK_SEEDS = 2**62  # seeds from here up need no SHA-256, so compiled code can give them to a stream


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little", signed=True)


class Stream(State):
    """SplitMix64. Each part has its own, so that one part's draws never move another's."""

    saved = ("counter",)

    counter: int
    salt: int  # a hash of its name

    def __init__(self, seed: int, name: str) -> None:
        self.name, self.salt = name, _hashed(name)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        if QUICK_SEEDS <= seed < 2 * QUICK_SEEDS:
            self.reseed_quickly(int(seed))
        else:
            self.counter = _hashed(f"{seed}/{self.name}")

    def reseed_quickly(self, seed: int) -> None:
        self.counter = mix(mix(seed) ^ self.salt)

    def word(self) -> int:
        self.counter = wrapping_add(self.counter, -7046029254386353131)
        return mix(self.counter)

    def uniform(self) -> float:
        """A number in [0, 1)."""
        return shift_right(self.word(), 11) * (1 / 9007199254740992)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.uniform()

    def below(self, count: int) -> int:
        """One of 0 .. count - 1, for a count under 2**31."""
        return (shift_right(self.word(), 32) * count) >> 32

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def mask(self, probability: float) -> int:
        """A word whose bits are each set with a probability, which is rounded to 1 part in 4,096."""
        threshold = int(probability * 4096 + 0.5)
        word = -(threshold >> 12)
        if 0 < threshold < 4096:
            for place in range(12):
                word = word | self.word() if threshold >> place & 1 else word & self.word()
        return word

    def normal(self) -> float:
        """A standard normal deviate, by Box and Muller's method."""
        radius = math.sqrt(-2 * log(1 - self.uniform()))
        return radius * cos_sin(2 * math.pi * self.uniform())[0]
