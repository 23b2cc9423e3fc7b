"""The counters through time, in bounded memory, and the curves that follow from them."""

from collections.abc import Iterable

import numpy as np

from animat.interfaces.metrics import RULE_COUNT, WINDOW, Metric
from animat.jit.arrays import Floats, floats
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.events import Add, BreakSensor, Event

SAMPLES = 320
FIRST_SPACING = 20  # steps
SHORTEST_SPAN = 100  # steps; over fewer, a rate is mostly noise
MOST_MARKS = 60  # of each kind

# The trail counts these, and they follow the world's counters in a sample.
EXPLORING = Metric("exploring", "Steps whose command was drawn at random, in order to learn.")
EXPLORING_COLLISIONS = Metric("exploring_collisions", "Collisions on such steps.")


def marks_of(simulation: Simulation, others: Iterable[tuple[int, str]] = ()) -> list[tuple[int, str]]:
    """A step, and words for all at that step: events that have fired lately, the first timed ones, others."""
    events, fired = simulation.scenario.events, simulation.timeline.fired[-MOST_MARKS:]
    timed = [(event.at, number) for number, event in enumerate(events[:MOST_MARKS]) if event.at is not None]
    words: dict[int, dict[str, None]] = {}
    for step, word in (*((step, _named(events[n])) for step, n in sorted({*fired, *timed})), *others):
        words.setdefault(step, {})[word] = None
    return [(step, ", ".join(words[step])) for step in sorted(words)]


def _named(event: Event) -> str:
    if isinstance(event, BreakSensor) and event.reads == "truly":
        return "mend sensor"
    if isinstance(event, Add):
        return f"add {event.obstacle.name or event.obstacle.kind}"
    return event.kind.replace("_", " ")


class History:
    """An observer of a simulation. When it is full it keeps every other sample, and takes them less often.

    If the run is wound back, the later samples stay until `drop_after` is called.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.count, self.spacing = simulation, 0, FIRST_SPACING
        self.counters = (*simulation.world.counters, EXPLORING.name, EXPLORING_COLLISIONS.name)
        self.steps, self.counts = floats(SAMPLES), floats(SAMPLES, len(simulation.agents), len(self.counters))
        self.counts[..., -2:] = np.nan if simulation.steps else 0  # a checkpoint keeps only their totals
        log = simulation.log
        for window in range(0, log.windows + 1, 1 + 2 * log.windows // SAMPLES):  # a resumed run's past
            self.steps[self.count], self.counts[self.count, :, :-2] = window * WINDOW, log.ends[window]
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
        self.steps[self.count], self.counts[self.count] = last, self._present()
        self.count, self._due = self.count + 1, last + self.spacing

    def _present(self, robots: slice = slice(None)) -> Floats:
        trails = [agent.trail for agent in self.simulation.agents[robots]]
        exploring = [(trail.explored_steps, trail.explored_collisions) for trail in trails]
        return np.hstack([self.simulation.world.counts[robots], exploring])

    def drop_after(self, step: int) -> None:
        self.count = int(np.searchsorted(self.steps[: self.count], step, "right"))
        self.spacing = max(FIRST_SPACING, min(self.spacing, 2 * step // SAMPLES))
        self._due = step + self.spacing

    def curve(self, metric: Metric, robot: int) -> tuple[Floats, Floats]:
        """Steps, and the metric over the window before each: a mean, a level, or else a rate per window.

        The present step is among them, so that a collision counts as soon as it has happened.
        """
        column = self.counters.index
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
        known = (divisors > 0) & ~np.isnan(gains)
        known &= (steps >= SHORTEST_SPAN) | ((steps == self.simulation.steps) & (steps >= steps[-1]))
        return steps[known], gains[known] / divisors[known]

    def _samples(self, robot: int) -> tuple[Floats, Floats]:
        now, steps, counts = self.simulation.steps, self.steps[: self.count], self.counts[: self.count, robot]
        before, after = steps < now, steps > now
        present = self._present(slice(robot, robot + 1))
        return (
            np.concatenate([steps[before], [now], steps[after]]),
            np.concatenate([counts[before], present, counts[after]]),
        )

    def _by_window(self, counter: int, robot: int) -> tuple[Floats, Floats]:
        log = self.simulation.log
        windows = np.arange(log.windows, 0, -1 - log.windows // SAMPLES)[::-1]
        ends = log.ends[:, robot, counter]
        return (windows * WINDOW).astype(np.float64), ends[windows] - ends[windows - 1]
