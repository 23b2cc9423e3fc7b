"""What a plug-in implements, and what it is given."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from animat.jit.random import Stream


class Robot:
    """One robot, as a plug-in sees it. `advanced`, `cast`, `turn` and `forward` need an arena."""

    def __init__(self, world: Any, number: int) -> None:
        self.world, self.number, self._status = world, number, world.statuses[number]

    @property
    def x(self) -> float:
        return float(self._status.x)

    @property
    def y(self) -> float:
        return float(self._status.y)

    @property
    def heading(self) -> float:
        """Degrees from 0 to 360."""
        return math.degrees(self._status.heading) % 360

    @property
    def bumped(self) -> bool:
        """Whether contact cut the latest step short."""
        return bool(self._status.bumped)

    @property
    def advanced(self) -> bool:
        """Whether the latest step moved it, unhindered."""
        return bool(self.world.trackers[self.number].advanced)

    def cast(self, degrees: float, reach: float) -> float:
        """Metres from the rim to the first thing in a direction relative to the heading, at most `reach`."""
        return float(self.world.cast(self.number, degrees, reach))

    def turn(self, degrees: float) -> None:
        self.world.turn(self.number, degrees)

    def forward(self, metres: float) -> None:
        """Move, stopping at contact."""
        self.world.forward(self.number, metres)


class Plugin:
    """The arguments of `__init__` are the plug-in's keys in a scenario.

    To be checkpointed it must set `stateless = True`, or define `get_state` and `set_state`.
    """

    kind: ClassVar[str]
    stateless: ClassVar[bool] = False
    random: Stream  # its own seeded stream, there once `__init__` has run; checkpoints keep it

    def get_state(self) -> Any:
        """All that changes during a run, as JSON data."""
        raise NotImplementedError

    def set_state(self, state: Any) -> None:
        raise NotImplementedError


class Detector(Plugin):
    bits: Sequence[str] = ()  # a name for each bit
    reals: Mapping[str, tuple[float, float]] = {}  # a name and bounds for each real, which XCS can use

    def sense(self, robot: Robot) -> Sequence[float]:
        """One truth value for each bit, then one number for each real."""
        raise NotImplementedError


class Effector(Plugin):
    commands: Sequence[str] = ()

    def act(self, robot: Robot, command: str) -> None:
        raise NotImplementedError


class Reward(Plugin):
    def earned(self, robot: Robot) -> float:
        """The reward for the step just taken."""
        raise NotImplementedError


class Controller(Plugin):
    def decide(self, senses: Mapping[str, Any]) -> str | Sequence[str]:
        """A command, or one for each effector. `senses` holds each field and real by name."""
        raise NotImplementedError

    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        """Told after each step, unless the controller is frozen."""
