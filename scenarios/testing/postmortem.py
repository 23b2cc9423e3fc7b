"""Run a failed seed again, to find its curve and the first moment at which it went wrong."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from animat.files.errors import InputError
from animat.interfaces.metrics import WINDOW, Metric
from animat.jit.arrays import Floats
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.snapshot import Snapshot
from animat.scenarios.spec.expectations import BOUNDS, Expectation
from animat.scenarios.spec.names import is_sum
from animat.scenarios.spec.schema import Scenario

MAX_POINTS = 200  # on a curve
_CONTACTS = ("collisions", "struck", "least_gap")

Symptom = Callable[[Mapping[str, float]], bool]  # of what the counters have gained; once true, it stays true


@dataclass(frozen=True)
class Moment:
    step: int  # counted from 1
    meaning: str


class Postmortem:
    """One robot in one run, over one span of steps."""

    def __init__(self, scenario: Scenario, robot: str | None, span: tuple[int, int]) -> None:
        self.scenario, self.simulation = scenario, Simulation(scenario)
        self.robot = self.simulation.agents.index(self.simulation.agent(robot))
        self.start, self.end = span
        self._saved: Snapshot | None = None
        self._counts: dict[int, Floats] = {}  # by step
        self._run()

    def _run(self) -> None:
        """Note the counters along the way, and keep the run as it was shortly before the span."""
        steps, simulation = self.scenario.steps, self.simulation
        self.stride = (
            max(1, steps // 20) if steps < 5 * WINDOW else WINDOW * math.ceil(steps / WINDOW / MAX_POINTS)
        )
        before = max(0, self.start - WINDOW)
        windows = range(0, steps, max(self.stride, WINDOW))
        for stop in sorted({*windows, *range(0, steps, self.stride), before, self.start, self.end, steps}):
            simulation.step(stop - simulation.steps)
            self._counts[simulation.steps] = simulation.world.counts[self.robot].copy()
            if simulation.steps == before:
                with suppress(InputError):  # a plug-in that cannot be saved is run from the start again
                    self._saved = simulation.snapshot()
        # A `stop` event may have cut the run short.
        self.end = min(self.end, simulation.steps)
        self.start = self.start if self.start < self.end else 0

    def go_to(self, step: int) -> Simulation:
        if step < self.simulation.steps:
            if self._saved and self._saved.steps <= step:
                self.simulation.restore(self._saved)
            else:
                self.simulation.world.close()
                self.simulation = Simulation(self.scenario)
        self.simulation.step(step - self.simulation.steps)
        return self.simulation

    def _gains(self, first: int, last: int) -> dict[str, float]:
        return self.simulation.log.gains(self._counts[first], self._counts[last])

    def stride_of(self, metric: Metric) -> int:
        return max(self.stride, WINDOW) if metric.windowed else self.stride

    def curve(self, metric: Metric, per: int) -> dict[int, float]:
        """The metric over each stretch of the run, by the stretch's end. A sum is scaled to `per` steps."""
        values, stride = {}, self.stride_of(metric)
        for last in range(stride, max(self._counts) + 1, stride):
            value = metric.of(self._gains(last - stride, last))
            if value is not None and math.isfinite(value):
                values[last] = value * per / stride if is_sum(metric) else value
        return values

    def first_bad_moment(self, expectation: Expectation, limits: Mapping[str, float]) -> Moment:
        """The first step in the span that shows one of the failure's symptoms, or else its worst stretch."""
        if expectation.digest:
            return Moment(self.end, "the end, since a digest does not tell where two runs part")
        metric = self.scenario.metrics.get(expectation.metric or "")
        for meaning, symptom in self._symptoms(expectation, metric, limits).items():
            if symptom(self._gains(self.start, self.end)):
                return Moment(self._first_step(symptom), meaning)
        curve = self.curve(metric, 1) if metric else {}
        inside = {step: value for step, value in curve.items() if self.start < step <= self.end}
        if inside and limits:
            worst = max if limits.keys() <= {"below", "at_most"} else min
            return Moment(worst(inside, key=inside.__getitem__), "the end of the worst stretch")
        return Moment(self.end, "the last step that counts")

    def _symptoms(
        self, expectation: Expectation, metric: Metric | None, limits: Mapping[str, float]
    ) -> dict[str, Symptom]:
        """The most telling first."""
        symptoms: dict[str, Symptom] = {}
        ceilings = {name: limit for name, limit in limits.items() if name in ("below", "at_most")}
        if metric and is_sum(metric) and metric.name not in (*_CONTACTS, "reward") and ceilings:
            scale = (expectation.per or self.end - self.start) / (self.end - self.start)
            symptoms[f"{metric.name} passes its bound"] = lambda gains: (
                not all(
                    BOUNDS[name]((metric.of(gains) or 0) * scale, limit) for name, limit in ceilings.items()
                )
            )
        if self.scenario.has_goal and not (metric and metric.name in _CONTACTS):
            symptoms["the end of the first episode that failed"] = lambda gains: (
                gains["trials"] > gains["successes"]
            )
        if metric and metric.name == "struck":
            symptoms["the first time that it was struck"] = lambda gains: gains["struck"] > 0
        symptoms["the first collision"] = lambda gains: gains.get("collisions", 0) > 0
        return symptoms

    def _first_step(self, symptom: Symptom) -> int:
        """Find the stretch in which it first shows, and then go through that in ever smaller strides."""
        noted = sorted(step for step in self._counts if self.start <= step <= self.end)
        high = next(step for step in noted[1:] if symptom(self._gains(self.start, step)))
        low = noted[noted.index(high) - 1]
        while high - low > 1:
            stride = 1 if high - low <= WINDOW else (high - low) // 100
            for step in range(low + stride, high, stride):
                self._counts[step] = self.go_to(step).world.counts[self.robot].copy()
                if symptom(self._gains(self.start, step)):
                    high = step
                    break
                low = step
        return high
