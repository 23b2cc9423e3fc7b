"""Run many scenarios, for `animat test` and `animat sweep`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from animat.files.errors import InputError
from animat.scenarios.schema import Scenario

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Crash:
    """A run that raised an exception or killed its worker."""

    cause: str
    bad_input: bool = False


def run_all(
    task: Callable[[Scenario], Answer], scenarios: Iterable[Scenario], jobs: int | None = None
) -> Iterator[tuple[int, Answer | Crash]]:
    """Each scenario's position and what the task made of it, as they finish."""
    for number, scenario in enumerate(scenarios):
        try:
            yield number, task(scenario)
        except InputError as error:
            yield number, Crash(str(error), bad_input=True)
        except Exception as error:
            yield number, Crash(f"{type(error).__name__}: {error}")
