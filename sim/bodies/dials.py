"""A number that may be drawn afresh for each episode."""

from animat.jit.random import Stream
from animat.jit.state import State, bounded


class Dial(State):
    """One that is fixed has `low` equal to `high`."""

    saved = ("value",)

    value: float = bounded(lambda self: self.low, lambda self: self.high)
    low: float
    high: float

    def __init__(self, low: float, high: float | None = None) -> None:
        self.value, self.low, self.high = low, low, low if high is None else high


class RandomDial(Dial):
    saved = ("stream",)

    stream: Stream

    def __init__(self, low: float, high: float, stream: Stream) -> None:
        super().__init__(low, high)
        self.stream = stream
        self.draw()

    def draw(self) -> None:
        self.value = min(self.stream.between(self.low, self.high), self.high)
