"""What compiled code notes down during a cycle that is being recorded."""

from collections.abc import Sequence

from animat.cfs.bits.patterns import Patterns
from animat.cfs.layout import Real
from animat.cfs.xcs.population.intervals import Intervals
from animat.jit.arrays import Ints, ints
from animat.jit.state import State

# What an entry is about. CROSSED is a child as it was before mutation.
PARENT, CROSSED, BORN, DELETED, SUBSUMED = range(5)
ENTRIES = 128  # in one cycle; later births and deaths are known only by their ids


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
    """An entry holds a copy of its rule, because the rule's slot may be reused within the cycle."""

    open: bool
    keeper: int
    matched: Ids
    acting: Ids
    births: Ids
    deaths: Ids

    count: int
    events: Ints
    ids: Ints
    conditions: Patterns
    intervals: Intervals
    command: Ints

    def __init__(self, rules: int, length: int, readings: Sequence[Real], amounts: Sequence[Real]) -> None:
        self.matched, self.acting, self.births, self.deaths = (Ids(rules) for _ in range(4))
        self.events, self.ids, self.command = (ints(ENTRIES) for _ in range(3))
        self.conditions, self.intervals = Patterns(ENTRIES, length), Intervals(ENTRIES, readings, amounts)

    def begin(self, recording: bool, controller: int) -> None:
        """Of the controllers that share a population, the latest one that records keeps the journal."""
        if recording or controller == self.keeper:
            self.open, self.keeper = recording, controller
        if recording:
            self.matched.count = self.acting.count = self.births.count = self.deaths.count = self.count = 0

    def write(
        self, event: int, rule_id: int, conditions: Patterns, intervals: Intervals, command: int, row: int
    ) -> None:
        if event == BORN:
            self.births.note(rule_id)
        elif event == DELETED or event == SUBSUMED:
            self.deaths.note(rule_id)
        entry = self.count
        if entry < ENTRIES:
            self.events[entry], self.ids[entry], self.command[entry] = event, rule_id, command
            for word in range(conditions.words):
                self.conditions.care[entry, word] = conditions.care[row, word]
                self.conditions.value[entry, word] = conditions.value[row, word]
            for real in range(intervals.count):
                self.intervals.low[real, entry] = intervals.low[real, row]
                self.intervals.high[real, entry] = intervals.high[real, row]
            self.count += 1
