"""Movers with nothing near them, advanced eight at a time."""

from animat.jit.arrays import Floats, floats
from animat.jit.lanes import load, minimum, store, true_lanes, where
from animat.jit.state import State


class Coasting(State):
    """An item for each row of the table. The arithmetic is that of `Mover.advance`, to the last bit."""

    dxs: Floats  # unit directions
    dys: Floats
    strides: Floats
    legs: Floats  # what is left of the present leg
    horizons: Floats  # the length of each leg after it
    ranges: Floats  # how much further it may coast

    def __init__(self) -> None:
        self.resize(0)

    def resize(self, size: int) -> None:
        self.dxs, self.dys, self.strides, self.legs, self.horizons, self.ranges = floats(6, size)

    def advance(self, xs: Floats, ys: Floats, first: int) -> int:
        """Advance those of eight bodies that are coasting. Gives the others, as bits."""
        stride, leg, reach = load(self.strides, first), load(self.legs, first), load(self.ranges, first)
        coasts = reach > stride
        stride = where(coasts, stride, 0.0)
        before = minimum(stride, leg)  # the part of the step before the leg ends
        after = stride - before
        dx, dy = load(self.dxs, first), load(self.dys, first)
        store(xs, first, load(xs, first) + before * dx + after * dx)
        store(ys, first, load(ys, first) + before * dy + after * dy)
        store(self.legs, first, where(after > 0.0, load(self.horizons, first) - after, leg - before))
        store(self.ranges, first, reach - stride)
        return true_lanes(~coasts)
