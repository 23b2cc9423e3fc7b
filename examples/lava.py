"""A detector and a reward of your own: pools of lava that the ring cannot see.

animat test examples/lava.scenario.yaml --plugin examples/lava.py
"""

import math

from animat.interfaces.plugins import Detector, Reward, Robot


def is_lava(x: float, y: float) -> bool:
    """A round pool at each corner of the 1.5 m tiles, so that no wall has a safe way along it."""
    return math.hypot(math.remainder(x, 1.5), math.remainder(y, 1.5)) < 0.35


class Heat(Detector):
    kind = "heat"
    bits = ("lava ahead",)
    stateless = True

    def __init__(self, reach: float = 0.05) -> None:
        self.reach = reach

    def sense(self, robot: Robot) -> list[bool]:
        heading = math.radians(robot.heading)
        x, y = robot.x + self.reach * math.cos(heading), robot.y + self.reach * math.sin(heading)
        return [is_lava(x, y) and not is_lava(robot.x, robot.y)]


class Burns(Reward):
    """Pays for driving, and fines a bump or a step into a pool."""

    kind = "burns"

    def __init__(self) -> None:
        self.in_lava = False

    def earned(self, robot: Robot) -> float:
        was_in_lava, self.in_lava = self.in_lava, is_lava(robot.x, robot.y)
        if robot.bumped or (self.in_lava and not was_in_lava):
            return -100
        return 1 if robot.advanced else 0

    def get_state(self) -> bool:
        return self.in_lava

    def set_state(self, state: bool) -> None:
        self.in_lava = state
