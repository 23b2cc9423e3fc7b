"""Run many scenarios in worker processes, for `animat test` and `animat sweep`."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, groupby, islice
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
    with closing(LocalPool(len(firsts)) if dask is None else _cluster(dask)) as pool:
        batches = _batches(pool, chain(firsts, rest))
        suspects: list[_Batch] = []
        for batch, answers in _keep_busy(pool, task, batches, suspects=False):
            if answers is None:
                suspects += batch.singly()
            else:
                yield from zip(batch.seeds, answers)
        # A worker may have been killed from outside, or by just one run, so each gets a second chance.
        for batch, answers in _keep_busy(pool, task, iter(suspects), suspects=True):
            yield from zip(batch.seeds, answers or [KILLED])


def check_workers(jobs: int | None, dask: str | None) -> None:
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"should be from 1 to {MAX_JOBS}, not {jobs}", "--jobs")
    if dask is not None and not dask.strip():
        raise InputError("needs a scheduler's address, such as tcp://host:8786", "--dask")


def _cluster(address: str) -> Pool:
    from animat.scenarios.workers.cluster import ClusterPool

    return ClusterPool(address)


@dataclass
class _Pace:
    """How many runs of one scenario make a batch."""

    size: int = 1

    def note(self, runs: int, seconds: float, target: float) -> None:
        self.size = max(1, min(4 * runs, int(target * runs / max(seconds, 1e-6))))


@dataclass
class _Batch:
    parcel: Parcel
    pace: _Pace
    seeds: dict[int, int]  # by position

    def singly(self) -> list["_Batch"]:
        return [_Batch(self.parcel, self.pace, {position: seed}) for position, seed in self.seeds.items()]


def _batches(pool: Pool, scenarios: Iterable[Scenario]) -> Iterator[_Batch]:
    for _, alike in groupby(enumerate(scenarios), key=lambda item: id(item[1].typed)):
        position, first = next(alike)
        parcel, pace, seeds = Parcel.pack(first), _Pace(), {position: first.seed}
        pool.prepare(first, parcel)
        while seeds:
            yield _Batch(parcel, pace, seeds)
            seeds = {position: scenario.seed for position, scenario in islice(alike, pace.size)}


def _keep_busy(
    pool: Pool, task: Task, batches: Iterator[_Batch], suspects: bool
) -> Iterator[tuple[_Batch, list[Any] | None]]:
    """Each batch with its answers, or with None if its worker died."""
    under_way: dict[Ticket, _Batch] = {}

    def top_up() -> None:
        for batch in islice(batches, max(0, pool.capacity(suspects) - len(under_way))):
            under_way[pool.submit(task, batch.parcel, list(batch.seeds.values()))] = batch

    top_up()
    while under_way:
        ticket, outcome = pool.collect()
        batch = under_way.pop(ticket)
        if outcome:
            batch.pace.note(len(batch.seeds), outcome[1], pool.batch_seconds)
        top_up()  # first, so that no worker waits for the caller
        yield batch, outcome[0] if outcome else None
