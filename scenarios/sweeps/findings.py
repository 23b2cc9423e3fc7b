"""What runs show, taken together: each robot's figures over seeds, and the differences between variants."""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from animat.files.documents import as_typed
from animat.interfaces.metrics import WINDOW
from animat.jit.arrays import Floats
from animat.scenarios.sweeps.bootstrap import Estimate, estimate
from animat.scenarios.sweeps.grid import Variant
from animat.scenarios.sweeps.record import Record

SPANS = ("final", "unseen")
ALL_PAIRS = 4  # up to this many variants, every pair is compared

Column = tuple[str, str]  # a span and a metric


@dataclass(eq=False, repr=False)
class Series:
    """One robot of one variant, over the seeds that finished."""

    variant: int
    robot: int
    name: str  # the robot's
    label: str
    windows: int = 0  # in its longest run
    seeds: "array[int]" = field(default_factory=lambda: array("q"))
    columns: "dict[Column, array[float]]" = field(default_factory=lambda: defaultdict(lambda: array("d")))

    def __repr__(self) -> str:
        return f"Series({self.label!r}, {len(self.seeds):,} seeds)"

    def add(self, record: Record, steps: int) -> None:
        self.windows = max(self.windows, steps // WINDOW)
        self.seeds.append(record.seed)
        for span in SPANS:
            for figures in getattr(record, span)[self.robot : self.robot + 1]:
                for metric, value in figures.items():
                    self.columns[span, metric].append(np.nan if value is None else value)

    def values(self, column: Column) -> Floats:
        """By seed, with NaN where there is no figure."""
        return np.array(self.columns[column]) if column in self.columns else np.full(len(self.seeds), np.nan)

    @cached_property
    def estimates(self) -> dict[Column, Estimate]:
        return {column: found for column in self.columns if (found := estimate(self.values(column)))}

    def median_seed(self) -> int:
        """That of the middle run by the world's leading metric, and among equals by the next."""
        order = np.lexsort([self.values(column) for column in self.columns if column[0] == "final"][::-1])
        return self.seeds[int(order[(len(order) - 1) // 2])]


@dataclass(frozen=True)
class Difference:
    """One series less another, seed by seed."""

    series: Series
    against: Series
    estimates: dict[Column, Estimate]


class Findings:
    def __init__(self, variants: Sequence[Variant], records: Iterable[Record]) -> None:
        self.variants = variants
        self.failures: list[Record] = []
        by_variant = [self._series_of(number) for number in range(len(variants))]
        for record in records:
            if record.result is None:
                self.failures.append(record)
                continue
            for series in by_variant[record.variant]:
                series.add(record, record.result.steps)
        self.series = [series for robots in by_variant for series in robots if series.seeds]

    def _series_of(self, number: int) -> list[Series]:
        variant = self.variants[number]
        names = list(variant.scenario.members)
        prefix = f"{variant.label}: " if variant.varied else ""
        labels = [prefix + name for name in names] if len(names) > 1 else [variant.label]
        return [Series(number, robot, name, label) for robot, (name, label) in enumerate(zip(names, labels))]

    def metrics(self, span: str) -> list[str]:
        """Those that any series has a figure for."""
        columns = (column for series in self.series for column in series.estimates)
        return list(dict.fromkeys(metric for its_span, metric in columns if its_span == span))

    @cached_property
    def differences(self) -> list[Difference]:
        return [_difference(series, against) for against, series in self._pairs()]

    def against_first(self) -> dict[Series, dict[Column, Estimate]]:
        """Each series less the same robot's first or, if there is only one variant, less the first robot."""
        firsts: dict[str, Series] = {}
        pairs = ((s, firsts.setdefault(s.name if len(self.variants) > 1 else "", s)) for s in self.series)
        return {
            series: _difference(series, first).estimates for series, first in pairs if series is not first
        }

    def _pairs(self) -> Iterator[tuple[Series, Series]]:
        """The same robot in two variants or, if there is only one variant, each robot and the first."""
        if len(self.variants) == 1:
            yield from ((self.series[0], series) for series in self.series[1:])
        robots: dict[int, dict[str, Series]] = defaultdict(dict)
        for series in self.series:
            robots[series.variant][series.name] = series
        for against, variant in self._variant_pairs():
            for name, series in robots[variant].items():
                if name in robots[against]:
                    yield robots[against][name], series

    def _variant_pairs(self) -> Iterator[tuple[int, int]]:
        """Among many, each variant is set against those that have one of its keys back at the first value."""
        if len(self.variants) <= ALL_PAIRS:
            yield from itertools.combinations(range(len(self.variants)), 2)
            return
        numbers = {as_typed(variant.varied): number for number, variant in enumerate(self.variants)}
        for number, variant in enumerate(self.variants):
            for key, first in self.variants[0].varied.items():
                if (against := numbers[as_typed(variant.varied | {key: first})]) != number:
                    yield against, number


def _difference(series: Series, against: Series) -> Difference:
    _, ours, theirs = np.intersect1d(series.seeds, against.seeds, return_indices=True)
    gaps = {column: series.values(column)[ours] - against.values(column)[theirs] for column in series.columns}
    return Difference(series, against, {c: found for c, gap in gaps.items() if (found := estimate(gap))})
