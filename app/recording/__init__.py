"""Record a run as a GIF, an MP4 or a PNG. It loads pygame only if there is something to record."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from animat.app.viewer.session.recorder import NoRecorder, Recorder
from animat.scenarios.runs.simulation import Simulation

__all__ = ["Recorder", "recording"]


def recording(
    simulation: Simulation, path: Path | None, last: int | None = None
) -> AbstractContextManager[Recorder]:
    """The file is written when the block ends. It runs to step `last`, or else to the scenario's end."""
    if path is None:
        return nullcontext(NoRecorder())
    from animat.app.recording.film import filming

    return filming(simulation, path, simulation.scenario.steps if last is None else last)
