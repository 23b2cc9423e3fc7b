"""The counters through time, in bounded memory, and the curves that follow from them."""

import numpy as np

from animat.interfaces.metrics import RULE_COUNT, WINDOW, Metric
from animat.jit.arrays import Floats, floats
from animat.scenarios.runs.simulation import Simulation

SAMPLES = 320
SHORTEST_SPAN = 100  # steps; over fewer, a rate is mostly noise


class History:
    """An observer of a simulation. When it is full it keeps every other sample, and takes them less often."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.count, self.spacing = simulation, 0, 20
        self.steps, self.counts = floats(SAMPLES), floats(SAMPLES, *simulation.world.counts.shape)
        log = simulation.log
        for window in range(0, log.windows + 1, 1 + 2 * log.windows // SAMPLES):  # a resumed run's past
            self.steps[self.count], self.counts[self.count] = window * WINDOW, log.ends[window]
            self.count += 1
        self._due = simulation.steps + self.spacing

    def __call__(self, first: int, last: int) -> None:
        if last < self._due:
            return
        if self.count == SAMPLES:
            self.spacing = max(self.spacing, 2 * last // SAMPLES)
            kept = np.unique(self.steps // self.spacing, return_index=True)[1][: SAMPLES - 1]
            self.count = len(kept)
            self.steps[: self.count], self.counts[: self.count] = self.steps[kept], self.counts[kept]
        self.steps[self.count], self.counts[self.count] = last, self.simulation.world.counts
        self.count, self._due = self.count + 1, last + self.spacing

    def curve(self, metric: Metric, robot: int) -> tuple[Floats, Floats]:
        """Steps, and the metric over the window before each: a mean, a level, or else a rate per window."""
        column = self.simulation.world.counters.index
        steps, counts = self.steps[: self.count], self.counts[: self.count, robot]
        values = counts[:, column(metric.counter or metric.name)]
        if metric is RULE_COUNT:
            return steps[1:], values[1:]
        if metric.windowed:
            return self._by_window(column(metric.counter or metric.name), robot)
        spans = np.clip(steps / 2, SHORTEST_SPAN, WINDOW)
        starts = np.searchsorted(steps, steps - spans, "right") - 1
        divisors = counts[:, column(metric.over)] if metric.over else steps / WINDOW
        gains, divisors = values - values[starts], divisors - divisors[starts]
        known = (starts >= 0) & (divisors > 0)
        return steps[known], gains[known] / divisors[known]

    def _by_window(self, counter: int, robot: int) -> tuple[Floats, Floats]:
        log = self.simulation.log
        windows = np.arange(log.windows, 0, -1 - log.windows // SAMPLES)[::-1]
        ends = log.ends[:, robot, counter]
        return (windows * WINDOW).astype(np.float64), ends[windows] - ends[windows - 1]
