"""Run many scenarios in worker processes, for `animat test`, `sweep` and `train`."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, TypeVar

from joblib import cpu_count

from animat.files.errors import InputError
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.batch import Crash as Crash
from animat.scenarios.workers.batch import Task
from animat.scenarios.workers.local import LocalPool
from animat.scenarios.workers.parcel import Parcel
from animat.scenarios.workers.pool import Pool, Ticket

Answer = TypeVar("Answer")

MAX_JOBS = 1024
_PATIENCE = 0.1  # seconds between looks at whether to give up
KILLED = Crash("it killed its worker process")


def run_all(
    task: Callable[[Scenario], Answer],
    scenarios: Iterable[Scenario],
    jobs: int | None = None,
    dask: str | None = None,
) -> Generator[tuple[int, Answer | Crash], None, None]:
    """Each scenario's position and what the task made of it, as they finish.

    Scenarios are taken only as workers come free, and neighbours made by `with_seed` travel together.
    Closing the generator stops the workers.
    """
    check_workers(jobs, dask)
    rest = iter(scenarios)
    firsts = list(islice(rest, jobs or cpu_count()))  # there need be no more workers than runs
    if not firsts:
        return
    with closing(_pool(len(firsts), dask)) as pool:
        yield from _answers(pool, _batches(pool, task, chain(firsts, rest)), lambda: False)


class Workers:
    """Workers that do one round of tasks after another, all on one scenario."""

    def __init__(
        self, scenario: Scenario, jobs: int | None, dask: str | None, files: Sequence[Path] = ()
    ) -> None:
        """`files` are any that the tasks read beside the scenario's own."""
        check_workers(jobs, dask)
        self.seed, self.parcel = scenario.seed, Parcel.pack(scenario, files)
        self.pool = _pool(jobs or cpu_count(), dask)
        self.pool.prepare(scenario, self.parcel)

    def run(
        self, tasks: Sequence[Callable[[Scenario], Answer]], give_up: Callable[[], bool]
    ) -> Iterator[tuple[int, Answer | Crash]]:
        """Each task's position and answer, as they finish. After giving up, they can only be closed."""
        batches = (_Batch(task, self.parcel, {position: self.seed}) for position, task in enumerate(tasks))
        return _answers(self.pool, batches, give_up)

    def close(self) -> None:
        self.pool.close()


def check_workers(jobs: int | None, dask: str | None) -> None:
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"should be from 1 to {MAX_JOBS}, not {jobs}", "--jobs")
    if dask is not None and not dask.strip():
        raise InputError("needs a scheduler's address, such as tcp://host:8786", "--dask")


def _pool(jobs: int, dask: str | None) -> Pool:
    if dask is None:
        return LocalPool(jobs)
    from animat.scenarios.workers.cluster import ClusterPool

    return ClusterPool(dask)


@dataclass
class _Pace:
    """How many runs of one scenario make a batch."""

    size: int = 1

    def note(self, runs: int, seconds: float, target: float) -> None:
        self.size = max(1, min(4 * runs, int(target * runs / max(seconds, 1e-6))))


@dataclass
class _Batch:
    task: Task
    parcel: Parcel
    seeds: dict[int, int]  # by position
    pace: _Pace = field(default_factory=_Pace)

    def singly(self) -> list["_Batch"]:
        return [replace(self, seeds={position: seed}) for position, seed in self.seeds.items()]


def _batches(pool: Pool, task: Task, scenarios: Iterable[Scenario]) -> Iterator[_Batch]:
    for _, alike in groupby(enumerate(scenarios), key=lambda item: id(item[1].typed)):
        position, first = next(alike)
        parcel, pace, seeds = Parcel.pack(first), _Pace(), {position: first.seed}
        pool.prepare(first, parcel)
        while seeds:
            yield _Batch(task, parcel, seeds, pace)
            seeds = {position: scenario.seed for position, scenario in islice(alike, pace.size)}


def _answers(pool: Pool, batches: Iterator[_Batch], give_up: Callable[[], bool]) -> Iterator[tuple[int, Any]]:
    suspects: list[_Batch] = []
    for batch, answers in _keep_busy(pool, batches, give_up, suspects=False):
        if answers is None:
            suspects += batch.singly()
        else:
            yield from zip(batch.seeds, answers)
    # A worker may have been killed from outside, or by just one run, so each gets a second chance.
    for batch, answers in _keep_busy(pool, iter(suspects), give_up, suspects=True):
        yield from zip(batch.seeds, answers or [KILLED])


def _keep_busy(
    pool: Pool, batches: Iterator[_Batch], give_up: Callable[[], bool], suspects: bool
) -> Iterator[tuple[_Batch, list[Any] | None]]:
    """Each batch with its answers, or with None if its worker died."""
    under_way: dict[Ticket, _Batch] = {}

    def top_up() -> None:
        for batch in islice(batches, max(0, pool.capacity(suspects) - len(under_way))):
            under_way[pool.submit(batch.task, batch.parcel, list(batch.seeds.values()))] = batch

    top_up()
    while under_way and not give_up():
        if not (collected := pool.collect(_PATIENCE)):
            continue
        ticket, outcome = collected
        batch = under_way.pop(ticket)
        if outcome:
            batch.pace.note(len(batch.seeds), outcome[1], pool.batch_seconds)
        top_up()  # first, so that no worker waits for the caller
        yield batch, outcome[0] if outcome else None
