"""Snapshots along a run, in bounded memory."""

import bisect
from dataclasses import dataclass

from animat.files.reading import MEGABYTE
from animat.jit.arrays import Floats2D
from animat.scenarios.runs.snapshot import Snapshot

MEMORY = 256 * MEGABYTE
SECONDS_APART = 0.05  # of stepping, which is then the most that going back has to repeat


@dataclass(frozen=True)
class Keyframe:
    """A run as it stood after a step, before any edit made at that step."""

    step: int
    snapshot: Snapshot
    visits: Floats2D  # of the heat map

    @property
    def nbytes(self) -> int:
        return self.snapshot.nbytes + self.visits.nbytes


class Keyframes:
    """When they outgrow their memory, every other one is dropped and they are taken half as often."""

    def __init__(self, first: Keyframe, memory: int = MEMORY) -> None:
        self.frames, self.memory, self.nbytes = [first], memory, first.nbytes
        self.seconds_apart, self._seconds = SECONDS_APART, 0.0

    def due(self, seconds: float) -> bool:
        """Count some time spent on steps that come after the latest keyframe."""
        self._seconds += seconds
        return self._seconds >= self.seconds_apart

    def add(self, frame: Keyframe) -> None:
        self.frames.append(frame)
        self.nbytes, self._seconds = self.nbytes + frame.nbytes, 0.0
        if self.nbytes > self.memory:
            self._keep(self.frames[::2])
            self.seconds_apart *= 2

    def before(self, step: int) -> Keyframe:
        """The latest one that is not after a step."""
        return self.frames[bisect.bisect(self.frames, step, key=lambda frame: frame.step) - 1]

    def drop_after(self, step: int) -> None:
        self._keep([frame for frame in self.frames if frame.step <= step])

    def _keep(self, frames: list[Keyframe]) -> None:
        self.frames, self.nbytes = frames, sum(frame.nbytes for frame in frames)
