"""All that a report is about, whether that is a sweep or one run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from animat.scenarios.spec.schema import Scenario
from animat.scenarios.sweeps.findings import Findings
from animat.scenarios.sweeps.portrait import Portrait
from animat.scenarios.sweeps.record import Record


@dataclass(frozen=True)
class Study:
    scenario: Scenario
    seeds: list[int]
    rooms: int
    findings: Findings
    records: Callable[[int], Iterable[Record]]  # of a variant
    portraits: dict[int, Portrait]  # by variant

    @property
    def one_seed(self) -> bool:
        return len(self.seeds) == 1
