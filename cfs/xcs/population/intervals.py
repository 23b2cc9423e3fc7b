"""Intervals over real numbers, as in Wilson's XCSR, and the genetic operators on them."""

import math
from collections.abc import Sequence
from decimal import Decimal

from animat.cfs.layout import Real
from animat.jit.arrays import Floats, Floats2D, floats
from animat.jit.lanes import load, true_lanes
from animat.jit.random import Stream
from animat.jit.state import State


class Intervals(State):
    """A row has one closed interval for each reading, then one for each amount of its action.

    An interval that reaches the end of a reading's range is open there, so that it matches what lies beyond.
    """

    saved = ("low", "high")

    readings: int
    count: int
    low: Floats2D  # [real, row], so that eight rows are matched at once
    high: Floats2D
    least: Floats  # each real's range
    most: Floats
    grain: Floats  # new bounds are multiples of 1 / grain, which keeps them short to read

    def __init__(self, rows: int, readings: Sequence[Real], amounts: Sequence[Real]) -> None:
        reals = [*readings, *amounts]
        self.readings, self.count = len(readings), len(reals)
        self.low, self.high = floats(self.count, rows), floats(self.count, rows)
        self.least, self.most, self.grain = floats(self.count), floats(self.count), floats(self.count)
        self.least[:], self.most[:] = [real.low for real in reals], [real.high for real in reals]
        self.grain[:] = [float(f"1e{3 - Decimal(real.high - real.low).adjusted()}") for real in reals]

    def bounds(self, row: int) -> tuple[tuple[float, float], ...]:
        return tuple(zip(self.low[:, row].tolist(), self.high[:, row].tolist()))

    def matching(self, first: int, reals: Floats) -> int:
        """Which of eight rows accept the readings, as the low bits of a word."""
        accepted, low, high = 255, self.low, self.high
        for real in range(self.readings):
            start = real * low.shape[1] + first
            accepted &= true_lanes((load(low, start) <= reals[real]) & (load(high, start) >= reals[real]))
        return accepted

    def includes(self, row: int, other: int) -> bool:
        for real in range(self.count):
            if self.low[real, row] > self.low[real, other] or self.high[real, row] < self.high[real, other]:
                return False
        return True

    def breadth(self, row: int) -> float:
        shares = 0.0
        for real in range(self.count):
            least, most = self.least[real], self.most[real]
            if most > least:
                shares += (min(self.high[real, row], most) - max(self.low[real, row], least)) / (most - least)
        return shares

    def copy(self, row: int, source: int) -> None:
        for real in range(self.count):
            self.low[real, row], self.high[real, row] = self.low[real, source], self.high[real, source]

    def cover(self, row: int, reals: Floats, spread: float, stream: Stream) -> None:
        for real in range(self.count):
            reach = spread * (self.most[real] - self.least[real])
            self.set_low(real, row, reals[real] - reach * stream.uniform())
            self.set_high(real, row, reals[real] + reach * stream.uniform())

    def mutate(self, row: int, reals: Floats, rate: float, spread: float, stream: Stream) -> None:
        """Niche mutation: move bounds, but never past the present values."""
        for real in range(self.count):
            reach = spread * (self.most[real] - self.least[real])
            if stream.chance(rate):
                low = max(self.low[real, row], self.least[real]) + stream.between(-reach, reach)
                self.set_low(real, row, min(low, reals[real]))
            if stream.chance(rate):
                high = min(self.high[real, row], self.most[real]) + stream.between(-reach, reach)
                self.set_high(real, row, max(high, reals[real]))

    def cross(self, row: int, other: int, real: int) -> None:
        self.low[real, row], self.low[real, other] = self.low[real, other], self.low[real, row]
        self.high[real, row], self.high[real, other] = self.high[real, other], self.high[real, row]

    def set_low(self, real: int, row: int, bound: float) -> None:
        bound = min(bound, self.most[real])
        if bound > self.least[real]:
            bound = min(bound, bound * self.grain[real] // 1 / self.grain[real])
        end = -math.inf if real < self.readings else self.least[real]
        self.low[real, row] = bound if bound > self.least[real] else end

    def set_high(self, real: int, row: int, bound: float) -> None:
        bound = max(bound, self.least[real])
        if bound < self.most[real]:
            bound = max(bound, 0.0 - -bound * self.grain[real] // 1 / self.grain[real])
        end = math.inf if real < self.readings else self.most[real]
        self.high[real, row] = bound if bound < self.most[real] else end
