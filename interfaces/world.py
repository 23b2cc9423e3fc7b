"""What the loop asks of a world."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from animat.files.settings import Kind, Violation
from animat.interfaces.metrics import COMMON, Metric
from animat.interfaces.robot import RobotSettings
from animat.jit.arrays import Floats2D, floats
from animat.jit.state import State, virtual


class Status(State):
    """What the world tells the loop about one robot after each step."""

    saved = ("x", "y", "heading", "bumped", "terminated", "truncated", "succeeded", "score")

    x: float
    y: float
    heading: float  # radians
    bumped: bool
    terminated: bool  # the episode reached an end of its own
    truncated: bool  # the episode was cut off
    succeeded: bool  # it ended with the food, the goal or the right answer
    score: float  # the world's own measure of the episode, whatever the reward settings


class World(State):
    saved: ClassVar[tuple[str, ...]] = ("statuses", "counts")

    statuses: tuple[Status, ...]
    counts: Floats2D  # [robot, counter]: the loop's counters, then from FIRST_OWN the world's
    due: bool  # the loop is to call `renew` at the end of this step

    def __init__(self, robots: int, counters: Sequence[str] = ()) -> None:
        self.counters = (*COMMON, *counters)
        self.statuses = tuple(Status() for _ in range(robots))
        self.counts = floats(robots, len(self.counters))

    def add_counters(self, names: Sequence[str]) -> None:
        """Add those that it lacks, before the first step."""
        self.counters = tuple(dict.fromkeys((*self.counters, *names)))
        self.counts = floats(len(self.statuses), len(self.counters))

    @virtual
    def advance(self) -> None:
        """Finish the step after every effector has acted: bring the statuses and counters up to date."""
        raise NotImplementedError

    @virtual
    def restart(self, robot: int) -> None:
        """Begin a robot's next episode. The world begins the first one itself, when it is built."""
        raise NotImplementedError

    @virtual
    def renew(self) -> None:
        """Lay the world out afresh. Every robot has been paid for the step by now."""
        raise NotImplementedError

    def reseed(self, seed: int) -> bool:
        """Become the world that this seed builds. Gives False, and changes nothing, if it cannot."""
        return False

    def close(self) -> None:
        """Release whatever it holds outside the simulation. It can still be read, but not stepped."""


class WorldSettings(Kind):
    default_kind = "arena"

    def defaults(self) -> dict[str, Any]:
        """The `robot` and `controller` keys that suit this world. A scenario's own go on top."""
        raise NotImplementedError

    def metrics(self) -> tuple[Metric, ...]:
        """What it reports, the figure that best shows learning first."""
        raise NotImplementedError

    def region_names(self) -> tuple[str, ...]:
        """Regions that a robot can enter. Each has a counter, `entered:NAME`."""
        return ()

    def idle_keys(self, robots: Mapping[str, RobotSettings]) -> Iterable[Violation]:
        """The keys that can do nothing in this world, named as `Unbuildable` names them."""
        return ()

    def files(self) -> tuple[Path, ...]:
        """Every file that `build` reads."""
        return ()

    def build(self, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> World:
        """Raises `Unbuildable` for a mistake that shows only now, such as a start inside a wall."""
        raise NotImplementedError


class Unbuildable(ValueError):
    """A mistake in settings, by its key: ("world", "obstacles", 3), or ("robots", name, "start")."""

    def __init__(self, violation: Violation) -> None:
        super().__init__(violation)
        self.violation = violation
