"""What happened in one cycle, for the viewer, `animat step` and traces."""

from dataclasses import dataclass

from animat.jit.arrays import Ints, ints
from animat.jit.state import State


@dataclass(frozen=True)
class XcsRecord:
    """Rules are named by their permanent ids."""

    situation: str  # the bits that were matched
    readings: tuple[float, ...]
    actions: tuple[str, ...]  # in words
    prediction_array: tuple[float | None, ...]  # for each action; None if no rule advocates it
    action: int | None  # the chosen one's place in both; None only when explaining an unmatched input
    amounts: tuple[float, ...]  # its real amounts, if it has any
    at_random: bool = False
    match_set: tuple[int, ...] = ()
    action_set: tuple[int, ...] = ()
    births: tuple[int, ...] = ()
    deaths: tuple[int, ...] = ()


class Ids(State):
    items: Ints
    count: int

    def __init__(self, capacity: int) -> None:
        self.items = ints(capacity)

    def note(self, rule_id: int) -> None:
        if self.count < len(self.items):
            self.items[self.count] = rule_id
            self.count += 1

    def read(self) -> tuple[int, ...]:
        return tuple(self.items[: self.count].tolist())


class Journal(State):
    open: bool
    matched: Ids
    acting: Ids
    births: Ids
    deaths: Ids

    def __init__(self, capacity: int) -> None:
        self.matched, self.acting, self.births, self.deaths = (Ids(capacity) for _ in range(4))

    def begin(self, recording: bool) -> None:
        self.open = recording
        if recording:
            self.matched.count = self.acting.count = self.births.count = self.deaths.count = 0
