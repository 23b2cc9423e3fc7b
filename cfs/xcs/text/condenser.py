"""XCS's rules as one decision list over its actions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animat.cfs.condensing.comparison import Steps
from animat.cfs.condensing.condenser import Channel, Condenser, one_of
from animat.cfs.condensing.decision_list import Entry, Table
from animat.cfs.language.vocabulary import Interval
from animat.cfs.layout import Layout
from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.population.actions import Actions
from animat.cfs.xcs.text.notation import Parts
from animat.cfs.xcs.text.ranking import ranked

BOUNDS = 16  # tried for each reading


@dataclass(frozen=True)
class Within:
    """A test of one reading."""

    reading: int
    low: float
    high: float


class XcsCondenser(Condenser):
    def __init__(self, original: RuleFile, layout: Layout, settings: Any, sample: Steps) -> None:
        super().__init__(original, layout, settings, sample)
        self.options, self.choices = original.options, Actions(layout, settings.probes)
        self.readings = sample.readings.shape[1]
        for reading, values in enumerate(sample.readings.T):
            # Quantiles of the different values, so that a common one, such as "nothing seen", counts once.
            quantiles = np.quantile(np.unique(values), np.linspace(0, 1, BOUNDS + 1)[1:-1])
            for bound in sorted({float(f"{quantile:.3g}") for quantile in quantiles}):
                self.tests += [Within(reading, -math.inf, bound), Within(reading, bound, math.inf)]
        # A rule's amounts are the original's mean among those nearest to its probe.
        probes = self._probes(sample)
        self.amounts = [
            sample.amounts[probes == probe].mean(axis=0) if probe in probes else point
            for probe, point in enumerate(self.choices.points)
        ]

    def outcome(self, test: Any, steps: Steps) -> Table:
        if not isinstance(test, Within):
            return super().outcome(test, steps)
        values = steps.readings[:, test.reading]
        return (test.low <= values) & (values <= test.high)

    def _probes(self, steps: Steps) -> NDArray[np.intp]:
        distances = [np.abs(steps.amounts - point).sum(axis=1) for point in self.choices.points]
        return np.asarray(np.argmin(distances, axis=0))

    def actions(self, steps: Steps) -> NDArray[np.int64]:
        """Real amounts agree if they are nearest to the same probe."""
        orders = self.choices.orders
        commands = np.ravel_multi_index(tuple(np.maximum(steps.commands, 0).T), np.maximum(orders[-1], 0) + 1)
        return np.asarray(commands * self.choices.probes + self._probes(steps))[:, None]

    def channels(self, steps: Steps) -> list[Channel]:
        return [one_of(self.actions(steps)[:, 0], self.choices.count)]

    def write(self, channel: int, entry: Entry) -> Rule:
        condition = "".join(self.payload(port, entry.tests) for port in range(len(self.layout.inputs)))
        intervals: list[Interval] = [(-math.inf, math.inf)] * self.readings
        for test in (self.tests[test] for test in entry.tests):
            if isinstance(test, Within):
                low, high = intervals[test.reading]
                intervals[test.reading] = max(low, test.low), min(high, test.high)
        command, probe = divmod(entry.choice, self.choices.probes)
        amounts = (float(f"{amount:.4g}") for amount in self.amounts[probe])
        parts = Parts(condition, tuple(intervals), self.choices.bits(command), tuple((a, a) for a in amounts))
        return Rule(str(parts))

    def file(self, rules: Sequence[Rule]) -> RuleFile:
        return RuleFile("xcs", tuple(ranked(rules, self.layout)), self.layout, options=self.options)
