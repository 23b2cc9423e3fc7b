"""What a plug-in implements, and what it is given."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from animat.files.errors import InputError
from animat.jit.random import Stream


class Robot:
    """One robot, as a plug-in sees it. `advanced`, the speeds, `cast`, `turn` and `forward` need an arena."""

    _acting = False  # an effector's `act` is under way
    _agent: Any  # once all of its modules have been built

    def __init__(self, world: Any, number: int, shared: dict[str, Any], common: dict[str, Any]) -> None:
        self.world, self.number, self._status = world, number, world.statuses[number]
        self.shared, self.common = shared, common  # JSON data for this robot's plug-ins, and every robot's
        self._columns: dict[str, int] = {}  # of the metrics that its plug-in declares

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

    @property
    def speed(self) -> float:
        """Metres a second in the latest step; negative backwards."""
        return float(self.world.trackers[self.number].robot.speed)

    @property
    def turn_rate(self) -> float:
        """Degrees a second to the left in the latest step."""
        return math.degrees(self.world.trackers[self.number].robot.spin)

    @property
    def commands(self) -> dict[str, str | None]:
        """By effector, the latest command that it obeyed; None if there was none, or only amounts."""
        numbers = self._agent.controller.output.commands.tolist()
        ports = self._agent.bus.layout.outputs
        return {port.name: port.commands[n] if n >= 0 else None for port, n in zip(ports, numbers)}

    @property
    def command(self) -> str | None:
        """That of the first effector."""
        return next(iter(self.commands.values()))

    @property
    def episode_steps(self) -> int:
        """The steps of this episode before the one under way."""
        return int(self._agent.episode_steps)

    def count(self, metric: str, amount: float = 1) -> None:
        """Add to one of the plug-in's `metrics`."""
        if metric not in self._columns:
            raise ValueError(f"to count {metric!r:.40}, list it in the plug-in's `metrics`")
        if not math.isfinite(amount):
            raise ValueError(f"the amount added to '{metric}' should be a finite number, not {amount}")
        self.world.counts[self.number, self._columns[metric]] += amount

    def end_episode(self, success: bool = False) -> None:
        """End the robot's episode with the step under way."""
        self._agent.end_episode(bool(success))

    def cast(self, degrees: float, reach: float) -> float:
        """Metres from its outline to the first solid at an angle to its heading, at most `reach`."""
        return float(self.world.cast(self.number, degrees, reach))

    def turn(self, degrees: float) -> None:
        self._movable().turn(self.number, degrees)

    def forward(self, metres: float) -> None:
        """Move, stopping at contact."""
        self._movable().forward(self.number, metres)

    def _movable(self) -> Any:
        if not self._acting:
            raise InputError("only an effector can move the robot, in its `act`")
        return self.world


class Plugin:
    """The arguments of `__init__` are the plug-in's keys in a scenario.

    To be checkpointed it must set `stateless = True`, or define `get_state` and `set_state`.
    """

    kind: ClassVar[str]
    stateless: ClassVar[bool] = False
    metrics: ClassVar[Sequence[str]] = ()  # the sums that it adds to with `robot.count`
    ends_episodes: ClassVar[bool] = False  # results are to have `trials` and `success_rate`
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
    adds: ClassVar[bool] = False  # it is paid on top of the arena's own reward, whose keys go under `base`

    def earned(self, robot: Robot) -> float:
        """The reward for the step just taken."""
        raise NotImplementedError


class Controller(Plugin):
    dt: float | None  # the seconds in a step, if an effector says; there once `__init__` has run

    def decide(self, senses: Mapping[str, Any]) -> Any:
        """A command or the effector's reals, such as (speed, turn); with several effectors, a list of those.

        `senses` holds each field and real by name.
        """
        raise NotImplementedError

    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        """Told after each step, unless the controller is frozen."""
