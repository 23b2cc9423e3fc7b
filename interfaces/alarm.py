"""Stop the compiled loop on the very step that a metric crosses a value."""

from animat.jit.arrays import Floats2D, floats
from animat.jit.state import State


class Alarm(State):
    """Rings on a step when its condition holds and did not hold on the step before."""

    saved = ("history", "armed", "holding", "ringing")

    robot: int
    counter: int
    over: int  # the counter to divide by, or -1
    sign: float  # 1 to ring above the threshold, -1 below
    threshold: float
    last: int  # the span in steps, or 0 for the whole run so far
    history: Floats2D  # a ring of the two counters over the span
    armed: bool
    holding: bool
    ringing: bool

    def __init__(self, robot: int, counter: int, over: int = -1, last: int = 0) -> None:
        self.robot, self.counter, self.over, self.last = robot, counter, over, last
        self.sign, self.armed = 1.0, True
        self.history = floats(max(last, 1), 2)

    def rings(self, counts: Floats2D, steps: int) -> bool:
        total = counts[self.robot, self.counter]
        divisor = counts[self.robot, self.over] if self.over >= 0 else 0.0
        if self.last:
            row = steps % self.last
            earlier_total, earlier_divisor = self.history[row, 0], self.history[row, 1]
            self.history[row, 0], self.history[row, 1] = total, divisor
            total, divisor = total - earlier_total, divisor - earlier_divisor
        value = total / divisor if divisor else total
        defined = steps >= self.last and (self.over < 0 or divisor > 0)
        held, self.holding = self.holding, defined and self.sign * (value - self.threshold) > 0
        self.ringing = self.armed and self.holding and not held
        return self.ringing
