"""The counters through time, in bounded memory, and the curves that follow from them."""

import numpy as np

from animat.interfaces.metrics import RULE_COUNT, WINDOW, Metric
from animat.jit.arrays import Floats, floats
from animat.scenarios.runs.simulation import Simulation

SAMPLES = 320
FIRST_SPACING = 20  # steps
SHORTEST_SPAN = 100  # steps; over fewer, a rate is mostly noise
MOST_MARKS = 60  # of each kind


def marks_of(simulation: Simulation) -> list[tuple[int, str]]:
    """The step and the name of the events that have fired lately, and of the first ones that are timed."""
    events, fired = simulation.scenario.events, simulation.timeline.fired[-MOST_MARKS:]
    timed = [(event.at, number) for number, event in enumerate(events[:MOST_MARKS]) if event.at is not None]
    return sorted({(step, events[number].kind.replace("_", " ")) for step, number in (*fired, *timed)})


class History:
    """An observer of a simulation. When it is full it keeps every other sample, and takes them less often.

    If the run is wound back, the later samples stay until `drop_after` is called.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.count, self.spacing = simulation, 0, FIRST_SPACING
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

    def drop_after(self, step: int) -> None:
        self.count = int(np.searchsorted(self.steps[: self.count], step, "right"))
        self.spacing = max(FIRST_SPACING, min(self.spacing, 2 * step // SAMPLES))
        self._due = step + self.spacing

    def curve(self, metric: Metric, robot: int) -> tuple[Floats, Floats]:
        """Steps, and the metric over the window before each: a mean, a level, or else a rate per window.

        The present step is among them, so that a collision counts as soon as it has happened.
        """
        column = self.simulation.world.counters.index
        if metric.windowed:
            return self._by_window(column(metric.counter or metric.name), robot)
        steps, counts = self._samples(robot)
        values = counts[:, column(metric.counter or metric.name)]
        if metric is RULE_COUNT:
            return steps[1:], values[1:]
        spans = np.clip(steps / 2, SHORTEST_SPAN, WINDOW)
        starts = np.maximum(np.searchsorted(steps, steps - spans, "right") - 1, 0)
        divisors = counts[:, column(metric.over)] if metric.over else steps / WINDOW
        gains, divisors = values - values[starts], divisors - divisors[starts]
        known = divisors > 0
        known &= (steps >= SHORTEST_SPAN) | ((steps == self.simulation.steps) & (steps >= steps[-1]))
        return steps[known], gains[known] / divisors[known]

    def _samples(self, robot: int) -> tuple[Floats, Floats]:
        now, steps, counts = self.simulation.steps, self.steps[: self.count], self.counts[: self.count, robot]
        before, after = steps < now, steps > now
        present = self.simulation.world.counts[robot : robot + 1]
        return (
            np.concatenate([steps[before], [now], steps[after]]),
            np.concatenate([counts[before], present, counts[after]]),
        )

    def _by_window(self, counter: int, robot: int) -> tuple[Floats, Floats]:
        log = self.simulation.log
        windows = np.arange(log.windows, 0, -1 - log.windows // SAMPLES)[::-1]
        ends = log.ends[:, robot, counter]
        return (windows * WINDOW).astype(np.float64), ends[windows] - ends[windows - 1]
