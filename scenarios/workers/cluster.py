"""The workers of a Dask cluster, which need share no disk with this process."""

import logging
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import CancelledError
from queue import Empty, SimpleQueue
from typing import Any

from animat.files.errors import InputError
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.batch import Task, work
from animat.scenarios.workers.parcel import Parcel
from animat.scenarios.workers.pool import Outcome
from animat.scenarios.workers.version import product_version

try:
    from distributed import Client, KilledWorker
    from distributed.comm.addressing import get_address_host_port
    from distributed.utils import silence_logging_cmgr
except ImportError:
    raise InputError("needs the `cluster` extra: pip install 'dask[distributed]'", "--dask") from None

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 60  # for a cluster that has no workers

_NEEDS_TLS = (
    "needs certificates; give their paths in DASK_DISTRIBUTED__COMM__TLS__CA_FILE, "
    "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY, "
    "or under distributed.comm.tls in Dask's configuration"
)


def _hold(sealed: list[Parcel]) -> Parcel:
    return sealed[0]


def _work_if_same(version: str, task: Task, parcel: Parcel, seeds: Sequence[int]) -> Any:
    if product_version() != version:
        raise InputError(f"a worker has Animat {product_version()}, but this is {version}")
    return work(task, parcel, seeds)


class ClusterPool:
    batch_seconds = 0.5

    def __init__(self, address: str) -> None:
        self.place = f"--dask {address}"
        try:
            get_address_host_port(address)  # the client is slow to refuse a malformed one
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a scheduler there: {error}", self.place) from None
        except (TypeError, RuntimeError) as error:  # Dask's words for a missing TLS context
            cause = _NEEDS_TLS if address.startswith(("tls:", "wss:")) else f"cannot connect: {error}"
            raise InputError(cause, self.place) from None
        self.done: SimpleQueue[Any] = SimpleQueue()
        self.held: tuple[Parcel, Any] | None = None
        self.threads, self.counted, self.manned = 0, 0.0, time.monotonic()

    def capacity(self, suspects: bool) -> int:
        """Dask blames a death on every task that the worker had, so suspects go one at a time."""
        return 1 if suspects else 2 * self._count_threads() + 1

    def _count_threads(self) -> int:
        """Workers come and go, so ask again every second."""
        if (now := time.monotonic()) > self.counted + 1:
            try:
                self.threads, self.counted = sum(self.client.nthreads().values()), now
            except (OSError, AttributeError, RuntimeError):
                raise InputError("the scheduler has gone", self.place) from None
            self.manned = now if self.threads else self.manned
        if now > self.manned + PATIENCE_SECONDS:
            raise InputError(f"the cluster has had no workers for {PATIENCE_SECONDS} s", self.place)
        return self.threads

    def prepare(self, scenario: Scenario, parcel: Parcel) -> None:
        """Each machine compiles for itself."""

    def submit(self, task: Task, parcel: Parcel, seeds: Sequence[int]) -> Any:
        if not self.held or self.held[0] is not parcel:
            # Sent once, as a task: unlike scattered data, that outlives the workers that hold it.
            self.held = parcel, self.client.submit(_hold, [parcel], key=f"parcel-{uuid.uuid4().hex}")
        future = self.client.submit(_work_if_same, product_version(), task, self.held[1], seeds, pure=False)
        future.add_done_callback(self.done.put)
        return future

    def collect(self, seconds: float) -> tuple[Any, Outcome] | None:
        try:
            future = self.done.get(timeout=seconds)
        except Empty:
            self._count_threads()  # which gives up on a cluster that has gone
            return None
        try:
            return future, future.result()
        except KilledWorker:
            self.held = None  # it may have been blamed too
            return future, None
        except (CancelledError, OSError):
            raise InputError("the scheduler has gone", self.place) from None
        except Exception as error:  # a run's own exceptions never get this far
            raise InputError(f"the workers cannot run this: {error}", self.place) from None

    def close(self) -> None:
        with silence_logging_cmgr(logging.CRITICAL):  # if the scheduler has gone, Dask logs a traceback
            self.client.close()
