"""How far a robot has got from where it has lately been. One that circles gets nowhere."""

import math

from animat.jit.state import State, bounded
from animat.sim.geometry.capsules import FAR

_RATE = 1 / 50  # of the running mean, each step
_STRIDES = 20  # at this distance from the mean, headway is full


class Headway(State):
    saved = ("x", "y", "share")

    x: float = bounded(-FAR, FAR)  # a running mean of the robot's place
    y: float = bounded(-FAR, FAR)
    share: float = bounded(0, 1)
    full: float  # metres

    def __init__(self, stride: float) -> None:
        self.full = max(_STRIDES * stride, 1 / FAR)

    def begin(self, x: float, y: float, cos: float, sin: float) -> None:
        """Start as if it had come in a straight line, so that its first steps count in full."""
        self.x, self.y, self.share = x - self.full * cos, y - self.full * sin, 1.0

    def update(self, x: float, y: float) -> None:
        dx, dy = x - self.x, y - self.y
        self.x, self.y = self.x + _RATE * dx, self.y + _RATE * dy
        self.share = min(math.sqrt(dx * dx + dy * dy) / self.full, 1.0)
