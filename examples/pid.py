"""A controller of your own that reads raw ranges and gives a speed and a turn rate: a PID wall follower.

animat test examples/pid.scenario.yaml --plugin examples/pid.py
"""

from collections.abc import Mapping
from typing import Any

from animat.interfaces.plugins import Controller


class Pid(Controller):
    """It keeps a wall on its right, and turns left on the spot when one is ahead."""

    kind = "pid"

    def __init__(
        self, gap: float = 0.3, speed: float = 0.3, p: float = 250, i: float = 5, d: float = 250
    ) -> None:
        self.gap, self.speed, self.gains = gap, speed, (p, i, d)
        self.integral, self.last_error = 0.0, None

    def decide(self, senses: Mapping[str, Any]) -> tuple[float, float]:
        if senses["front"] < self.gap:
            self.integral, self.last_error = 0.0, None
            return 0.0, 90.0
        error = self.gap - senses["right-side"]
        slope = 0.0 if self.last_error is None else (error - self.last_error) / self.dt
        self.integral, self.last_error = self.integral + error * self.dt, error
        p, i, d = self.gains
        return self.speed, p * error + i * self.integral + d * slope

    def get_state(self) -> Any:
        return [self.integral, self.last_error]

    def set_state(self, state: Any) -> None:
        self.integral, self.last_error = state
