"""A roulette wheel that stays ready to spin while its weights change."""

from animat.jit.arrays import Ints, ints
from animat.jit.random import Stream
from animat.jit.state import State, bounded

FAN = 16
MAX_WEIGHT = 1e13  # so that the weights of a full population add up within a word


class Wheel(State):
    """Whole-number weights under two levels of sums, so that the sums are exact."""

    saved = ("weights",)

    weights: Ints = bounded(0, MAX_WEIGHT)
    groups: Ints  # of 16 weights
    blocks: Ints  # of 16 groups
    total: int

    def __init__(self, places: int) -> None:
        blocks = -(-places // FAN**2)
        self.weights, self.groups, self.blocks = ints(blocks * FAN**2), ints(blocks * FAN), ints(blocks)

    def weigh(self, place: int, weight: int) -> None:
        change = weight - self.weights[place]
        self.weights[place] = weight
        self.groups[place >> 4] += change
        self.blocks[place >> 8] += change
        self.total += change

    def spin(self, stream: Stream) -> int:
        point = min(int(stream.uniform() * self.total), self.total - 1)
        block, point = self.descend(self.blocks, 0, len(self.blocks), point)
        group, point = self.descend(self.groups, block * FAN, FAN, point)
        return self.descend(self.weights, group * FAN, FAN, point)[0]

    def descend(self, sums: Ints, first: int, count: int, point: int) -> tuple[int, int]:
        """The sum in which a point falls, and how far in. Stopping early would cost more than it saves."""
        place, rest = first, point
        for offset in range(count):
            point -= sums[first + offset]
            place += point >= 0
            rest = point if point >= 0 else rest
        return place, rest

    def restored(self) -> None:
        self.groups[:] = self.weights.reshape(-1, FAN).sum(axis=1)
        self.blocks[:] = self.groups.reshape(-1, FAN).sum(axis=1)
        self.total = int(self.blocks.sum())
