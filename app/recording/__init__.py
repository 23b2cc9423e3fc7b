"""How a run and its recording keep in step. It loads pygame only if there is something to record."""

import math
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Protocol

from animat.scenarios.runs.simulation import Simulation


class Recorder(Protocol):
    """Whoever steps the simulation takes at most `steps_to_frame` at a time, then calls `keep_up`."""

    def steps_to_frame(self) -> float: ...

    def keep_up(self) -> None: ...


class NoRecorder:
    def steps_to_frame(self) -> float:
        return math.inf

    def keep_up(self) -> None:
        pass


def recording(simulation: Simulation, path: Path | None) -> AbstractContextManager[Recorder]:
    """The file is written when the block ends."""
    if path is None:
        return nullcontext(NoRecorder())
    from animat.app.recording.film import filming

    return filming(simulation, path)
