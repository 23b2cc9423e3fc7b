"""What a worker does: some seeds of one scenario."""

import gc
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from animat.files.errors import InputError
from animat.files.reading import pinned
from animat.interfaces.plugins.registry import raised_in
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.parcel import Parcel

Task = Callable[[Scenario], Any]


@dataclass(frozen=True)
class Crash:
    """A run that raised an exception or killed its worker."""

    cause: str
    bad_input: bool = False


def work(task: Task, parcel: Parcel, seeds: Sequence[int]) -> tuple[list[Any], float]:
    """An answer or a crash for each seed, and the seconds that they took."""
    answers = []
    with _DESK.taken_for(parcel):
        started = time.perf_counter()
        for seed in seeds:
            try:
                answers.append(task(_DESK.scenario_in(parcel).with_seed(seed)))
            except BaseException as error:  # a plug-in may call sys.exit
                answers.append(_crash(error, parcel))
            gc.collect(1)  # a run is full of cycles, and its map may be large
    return answers, time.perf_counter() - started


def _crash(error: BaseException, parcel: Parcel) -> Crash:
    if not isinstance(error, InputError):
        error = raised_in(parcel.plugin_files, error) or error
    if isinstance(error, InputError):
        return Crash(str(error), bad_input=True)
    return Crash(f"{type(error).__name__}: {error}")


class _Desk:
    """Plug-ins and pinned files belong to the whole process, so its threads work on one parcel at a time."""

    def __init__(self) -> None:
        self.turn = threading.Condition()
        self.key, self.users = "", 0
        self.scenario: Scenario | None = None

    @contextmanager
    def taken_for(self, parcel: Parcel) -> Iterator[None]:
        with self.turn:
            self.turn.wait_for(lambda: self.key == parcel.key or not self.users)
            if self.key != parcel.key:
                self.key, self.scenario = parcel.key, None
            self.users += 1
        try:
            with pinned(parcel.contents):
                yield
        finally:
            with self.turn:
                self.users -= 1
                self.turn.notify_all()

    def scenario_in(self, parcel: Parcel) -> Scenario:
        with self.turn:
            self.scenario = self.scenario or parcel.unpack()
            return self.scenario


_DESK = _Desk()
