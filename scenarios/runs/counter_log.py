"""The counters as they stood at the end of each window, and at any other step that an expectation names."""

import bisect
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from animat.interfaces.metrics import RULES, WINDOW
from animat.interfaces.world import World
from animat.jit.arrays import Floats, Floats2D, floats


class CounterLog:
    def __init__(self, world: World, marks: Iterable[int]) -> None:
        self.world = world
        self.marks = sorted({mark for mark in marks if mark % WINDOW})
        self.marked: dict[int, Floats2D] = {}
        self.windows = 0
        self.ends = floats(32, *world.counts.shape)  # [window, robot, counter], with room to grow

    def next_step(self, now: int) -> int:
        following = bisect.bisect_right(self.marks, now)
        return min([now - now % WINDOW + WINDOW, *self.marks[following : following + 1]])

    def note(self, now: int) -> None:
        if now % WINDOW == 0:
            self.windows = now // WINDOW
            if self.windows >= len(self.ends):
                self.ends = np.concatenate([self.ends, np.zeros_like(self.ends)])
            self.ends[self.windows] = self.world.counts
        elif self.next_step(now - 1) == now:
            self.marked[now] = self.world.counts.copy()

    def restore(self, now: int, ends: Any, marked: Mapping[int, Floats2D]) -> None:
        self.windows, shape = now // WINDOW, self.world.counts.shape
        if ends.shape != (self.windows + 1, *shape) or any(row.shape != shape for row in marked.values()):
            raise ValueError(f"the counters do not fit step {now}")
        if not all(np.isfinite(counts).all() for counts in (ends, self.world.counts, *marked.values())):
            raise ValueError("the counters should be finite")
        # A copy, since snapshots share the rows that a different future would overwrite.
        self.ends, self.marked = ends.copy(), dict(marked)

    def at(self, step: int) -> Floats2D:
        return self.marked[step] if step % WINDOW else self.ends[step // WINDOW]

    def gains(self, before: Floats, after: Floats) -> dict[str, float]:
        """What each of a robot's counters gained between two moments."""
        gained = after - before
        gained[RULES] = after[RULES]
        return dict(zip(self.world.counters, gained.tolist()))
