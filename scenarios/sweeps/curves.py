"""Learning curves over seeds, and the steps at which events fired."""

import math
import statistics
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from animat.interfaces.metrics import WINDOW
from animat.jit.arrays import Floats, Floats2D
from animat.scenarios.runs.result import Result
from animat.scenarios.sweeps.findings import Series
from animat.scenarios.sweeps.record import Record

MAX_RUNS = 1000  # of one variant: more would not move a curve, and memory would grow
MAX_POINTS = 200
MAX_FIRINGS = 20  # of one event


@dataclass(frozen=True)
class Curve:
    steps: Floats  # at the end of each point's windows
    low: Floats  # the first quartile
    median: Floats
    high: Floats


@dataclass(frozen=True)
class Mark:
    event: int
    steps: tuple[int, ...]  # the median step of its first firing, its second, and so on


class Course:
    """One variant's runs through time."""

    def __init__(self, robots: Sequence[Series], records: Iterable[Record]) -> None:
        self.windows = robots[0].windows
        self.stride = max(1, math.ceil(self.windows / MAX_POINTS))
        self.points = math.ceil(self.windows / self.stride)
        self.rows: dict[tuple[int, str], list[Floats]] = defaultdict(list)
        self.firings: dict[int, list[list[int]]] = defaultdict(list)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a mean of nothing is NaN
            for result in islice(filter(None, (record.result for record in records)), MAX_RUNS):
                self._add(result, robots)

    def _add(self, result: Result, robots: Sequence[Series]) -> None:
        for series in robots:
            if windows := result.agents[series.robot].windows:
                padded: Floats2D = np.full((self.points * self.stride, len(windows[0])), np.nan)
                padded[: len(windows)] = [list(window.values()) for window in windows]
                points = np.nanmean(padded.reshape(self.points, self.stride, -1), axis=1)
                for metric, row in zip(windows[0], points.T):
                    self.rows[series.robot, metric].append(row)
        steps = defaultdict(list)
        for firing in result.events:
            steps[firing.event].append(firing.step)
        for event, fired in steps.items():
            self.firings[event].append(fired[:MAX_FIRINGS])

    def curve(self, robot: int, metric: str) -> Curve | None:
        rows = np.array(self.rows.get((robot, metric), []))
        if np.isnan(rows).all():
            return None
        steps = np.minimum(np.arange(1.0, self.points + 1) * self.stride, self.windows) * WINDOW
        known = ~np.isnan(rows).all(axis=0)
        return Curve(steps[known], *np.nanquantile(rows[:, known], (0.25, 0.5, 0.75), axis=0))

    def marks(self) -> list[Mark]:
        return [Mark(event, _typical(runs)) for event, runs in sorted(self.firings.items())]


def _typical(runs: list[list[int]]) -> tuple[int, ...]:
    times = statistics.median_low(map(len, runs))
    return tuple(statistics.median_low(run[n] for run in runs if len(run) > n) for n in range(times))
