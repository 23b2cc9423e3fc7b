"""What the runner asks of a set of workers."""

from collections.abc import Sequence
from typing import Any, Protocol

from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.batch import Task
from animat.scenarios.workers.parcel import Parcel

Ticket = Any  # a future, of the pool's own kind
Outcome = tuple[list[Any], float] | None  # what `work` returned, or None if its worker died


class Pool(Protocol):
    batch_seconds: float  # long enough to hide the cost of sending, short enough to lose little

    def capacity(self, suspects: bool) -> int:
        """How many batches to keep under way. With `suspects`, a death must be one batch's own fault."""

    def prepare(self, scenario: Scenario, parcel: Parcel) -> None:
        """Told before the first batch of a parcel."""

    def submit(self, task: Task, parcel: Parcel, seeds: Sequence[int]) -> Ticket: ...

    def collect(self, seconds: float) -> tuple[Ticket, Outcome] | None:
        """Wait so long for any batch."""

    def close(self) -> None:
        """Stop whatever is under way."""
