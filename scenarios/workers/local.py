"""Worker processes on this machine, from joblib."""

import multiprocessing
import sys
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from typing import Any

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.batch import Task, work
from animat.scenarios.workers.housekeeping import lifeline, settle_in
from animat.scenarios.workers.parcel import Parcel
from animat.scenarios.workers.pool import Outcome


class _Worker:
    """An executor of its own, so that its death takes no other worker's runs with it."""

    def __init__(self, forked: bool, cores: int) -> None:
        self.forked = forked
        context = multiprocessing.get_context("fork") if forked else None
        self.executor = ProcessPoolExecutor(
            1, context=context, initializer=settle_in, initargs=(lifeline()[0], cores)
        )


def _may_fork(parcel: Parcel) -> bool:
    """A fork starts at once with the compiled code loaded, but a plug-in's libraries may not survive one."""
    is_worker = multiprocessing.current_process().name != "MainProcess"  # joblib refuses to fork there
    return sys.platform == "linux" and not parcel.has_plugins and not is_worker


class LocalPool:
    batch_seconds = 0.1

    def __init__(self, jobs: int) -> None:
        # Loky replaces a worker that has grown by 300 MB, as one may on a large map. No run is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
        self.jobs = jobs
        self.idle: list[_Worker] = []
        self.busy: dict[Future[Any], _Worker] = {}

    def capacity(self, suspects: bool) -> int:
        return self.jobs

    def prepare(self, scenario: Scenario, parcel: Parcel) -> None:
        """Compile here, once for all the workers. If that fails, so will the runs, which report it."""
        if not parcel.has_plugins:
            with suppress(Exception):
                Simulation(scenario).world.close()

    def submit(self, task: Task, parcel: Parcel, seeds: Sequence[int]) -> Future[Any]:
        if self.idle and self.idle[-1].forked and not _may_fork(parcel):
            self.idle.pop().executor.shutdown()
        worker = self.idle.pop() if self.idle else _Worker(_may_fork(parcel), cpu_count() // self.jobs)
        try:
            future: Future[Any] = worker.executor.submit(work, task, parcel, seeds)
        except BrokenExecutor:  # it died between batches
            return self.submit(task, parcel, seeds)
        self.busy[future] = worker
        return future

    def collect(self, seconds: float) -> tuple[Future[Any], Outcome] | None:
        if not (done := wait(self.busy, seconds, FIRST_COMPLETED).done):
            return None
        future = done.pop()
        worker = self.busy.pop(future)
        if isinstance(future.exception(), BrokenExecutor):
            worker.executor.shutdown()
            return future, None
        self.idle.append(worker)
        return future, future.result()

    def close(self) -> None:
        for future, worker in self.busy.items():
            while not (future.running() or future.done()):  # Killed any sooner, loky prints a traceback.
                time.sleep(0.001)
            worker.executor.shutdown(kill_workers=True)
        for worker in self.idle:
            worker.executor.shutdown()
