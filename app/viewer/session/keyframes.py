"""Snapshots along a run, in bounded memory."""

import bisect
import dataclasses
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animat.files.reading import MEGABYTE
from animat.jit.arrays import Floats2D
from animat.scenarios.runs.snapshot import Snapshot

MEMORY = 256 * MEGABYTE
SECONDS_APART = 0.05  # of stepping, which is then the most that going back has to repeat
LEAST_PACKED = 4096  # bytes of an array
MOST_PACKED = 2 * MEGABYTE  # of a snapshot; packing a larger one would slow the run by over a fifth


class _Packed:
    """A compressed array. A rule list has many empty slots, so it shrinks several times."""

    def __init__(self, array: NDArray[Any]) -> None:
        self.data, self.dtype, self.shape = zlib.compress(array.tobytes(), 1), array.dtype, array.shape
        self.nbytes = len(self.data)

    def array(self) -> NDArray[Any]:
        return np.frombuffer(zlib.decompress(self.data), self.dtype).reshape(self.shape).copy()


class Keyframe:
    """A run as it stood after a step, before any edit made at that step. `visits` are the heat map's."""

    def __init__(self, snapshot: Snapshot, visits: Floats2D) -> None:
        self.step, self._visits = snapshot.steps, _Packed(visits)
        packed = {
            name: _Packed(value)
            for name, value in (snapshot.state.items() if snapshot.nbytes <= MOST_PACKED else ())
            if isinstance(value, np.ndarray) and value.nbytes >= LEAST_PACKED
        }
        self._snapshot = dataclasses.replace(snapshot, state=snapshot.state | packed)
        self.nbytes = self._snapshot.nbytes + self._visits.nbytes

    def snapshot(self) -> Snapshot:
        state = self._snapshot.state
        arrays = {name: value.array() for name, value in state.items() if isinstance(value, _Packed)}
        return dataclasses.replace(self._snapshot, state=state | arrays)

    def visits(self) -> Floats2D:
        return self._visits.array()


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
