"""All that a run is at one step."""

from dataclasses import dataclass
from typing import Any

from animat.jit.arrays import Floats2D
from animat.scenarios.spec.members import Member


@dataclass(frozen=True, repr=False, eq=False)
class Snapshot:
    """It is never changed, so it can be restored any number of times."""

    state: dict[str, Any]  # what the world and the robots declare as `saved`
    members: tuple[Member, ...]  # each robot's settings, as events have left them
    windows: Any  # the counters at the end of each window; shared with the run, which only adds to them
    marked: dict[int, Floats2D]  # and at the steps that expectations name
    fired: tuple[tuple[int, int], ...]
    firings: tuple[int, ...]
    stopped: bool
    seconds: float
    memos: dict[str, Any]  # of `Simulation.trainers`

    @property
    def steps(self) -> int:
        return int(self.state["steps"])

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it keeps to itself."""
        return sum(100 + getattr(value, "nbytes", 0) for value in self.state.values()) + 8 * len(self.fired)
