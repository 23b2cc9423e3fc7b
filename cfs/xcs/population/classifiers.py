"""The population [P]: macroclassifiers in numbered slots, and the indexes that find them."""

import math

import numpy as np

from animat.cfs.bits.matching import MatchIndex, bitmap_words
from animat.cfs.bits.patterns import Patterns
from animat.cfs.layout import Layout
from animat.cfs.xcs.population.actions import Actions
from animat.cfs.xcs.population.figures import MAX_COUNT, MAX_FITNESS, MAX_PAYOFF, NAMES, ORIGINS
from animat.cfs.xcs.population.intervals import Intervals
from animat.cfs.xcs.population.journal import BORN, Journal
from animat.cfs.xcs.population.wheel import Wheel
from animat.jit.arrays import Flags, Floats, Ints, flags, floats, ints
from animat.jit.bits import WORD, bit, float_to_word, lowest_one, mix, wrapping_add
from animat.jit.lanes import padded
from animat.jit.state import State, bounded, kernel, virtual

FILE, RANDOM, COVERING, GENETIC = range(len(ORIGINS))
VACANT = 1 << 62  # the id of an empty slot
NONE = -1
_COUNT, _PAYOFF = bounded(0, 2 * MAX_COUNT), bounded(-2 * MAX_PAYOFF, 2 * MAX_PAYOFF)


class Population(State):
    """New rules are drafted in the two rows from `draft`, which lie past the slots."""

    saved = (
        *NAMES,
        "conditions",
        "intervals",
        "command",
        "id",
        "votes",
        "frozen_uses",
        "total_fitness",
        "last_id",
    )

    actions: Actions
    draft: int
    conditions: Patterns
    intervals: Intervals
    command: Ints = bounded(0, lambda self: self.actions.commands - 1)
    prediction: Floats = _PAYOFF
    error: Floats = bounded(0, 4 * MAX_PAYOFF)
    fitness: Floats = bounded(0, MAX_FITNESS)
    numerosity: Ints = _COUNT
    action_set_size: Floats
    experience: Ints = _COUNT
    time_stamp: Ints = _COUNT
    uses: Ints = _COUNT
    frozen_uses: Ints = _COUNT  # counted apart, because freezing changes no figure of a rule
    origin: Ints = bounded(0, len(ORIGINS) - 1)
    protected: Flags
    id: Ints
    votes: Wheel  # for deletion

    size: int  # macroclassifiers
    total_numerosity: int
    total_fitness: float = _PAYOFF
    last_id: int = _COUNT

    probes: Ints  # a bit for each probe that the rule advocates
    occupied: Ints  # a bitmap of the slots
    index: MatchIndex
    buckets: Ints  # a hash table for finding copies: each bucket's first rule
    bucket: Ints
    chain: Ints  # the next rule in the same bucket
    journal: Journal

    def __init__(self, limit: int, layout: Layout, actions: Actions) -> None:
        self.limit, self.actions, self.draft = limit, actions, padded(limit + 2)
        self.sharers = 0  # controllers that use it, beside the one that made it
        rows, length = self.draft + 2, sum(port.width for port in layout.inputs)
        readings = [real for port in layout.inputs for real in port.reals]
        self.conditions = Patterns(rows, length)
        self.intervals = Intervals(rows, readings, actions.amounts)
        self.prediction, self.error, self.fitness, self.action_set_size = (floats(rows) for _ in range(4))
        self.command, self.numerosity, self.experience, self.time_stamp = (ints(rows) for _ in range(4))
        self.origin, self.probes, self.bucket, self.chain = (ints(rows) for _ in range(4))
        self.uses, self.frozen_uses = ints(rows), ints(rows)
        self.protected, self.id = flags(rows), ints(rows) + VACANT
        self.votes, self.occupied = Wheel(self.draft), ints(bitmap_words(self.draft))
        self.index = MatchIndex(self.draft, length)
        self.buckets = ints(2 << limit.bit_length()) + NONE
        self.journal = Journal(self.draft + 2 * actions.count + 4, length, readings, actions.amounts)

    def slots(self) -> list[int]:
        """Every rule, the most numerous first, then the oldest."""
        held = np.flatnonzero(self.id != VACANT)
        return [int(rule) for rule in held[np.lexsort((self.id[held], -self.numerosity[held]))]]

    def clear(self) -> None:
        self.id[:], self.numerosity[:], self.votes.weights[:], self.total_fitness = VACANT, 0, 0, 0.0
        self.votes.restored()
        self.restored()

    def restored(self) -> None:
        held = np.flatnonzero(self.id != VACANT)
        self._check_rules(held)
        self.size, self.total_numerosity = len(held), int(self.numerosity[held].sum())
        self.occupied[:], self.index.rejects[:], self.buckets[:] = 0, 0, NONE
        self.enter_all()

    def _check_rules(self, held: Ints) -> None:
        ids, copies = self.id[held], self.numerosity[held]
        amounts = slice(self.intervals.readings, None)
        sound = {
            "id": np.all((held < self.draft) & (ids >= 1) & (ids <= self.last_id))
            and len(np.unique(ids)) == len(ids),
            "numerosity": np.all(copies >= 1) and copies.sum(dtype=float) <= self.limit,
            "action_set_size": np.all(
                (self.action_set_size[held] >= 0.5) & (self.action_set_size[held] < 1e9)
            ),
            "intervals": np.isfinite(self.intervals.low[amounts] - self.intervals.high[amounts]).all(),
            # Deletion must find a victim, and never an empty slot or a protected rule's last copy.
            "votes": np.array_equal(np.flatnonzero(self.votes.weights), held[copies > self.protected[held]]),
        }
        for name, fits in sound.items():
            if not fits:
                raise ValueError(f"{name} does not fit the rules")

    @kernel
    def enter_all(self) -> None:
        for rule in range(self.draft):
            if self.id[rule] != VACANT:
                self.enter(rule)

    def copy(self, row: int, source: int) -> None:
        self.conditions.copy(row, source)
        self.intervals.copy(row, source)
        self.command[row], self.prediction[row] = self.command[source], self.prediction[source]
        self.error[row], self.fitness[row] = self.error[source], self.fitness[source]
        self.numerosity[row], self.experience[row] = self.numerosity[source], self.experience[source]
        self.action_set_size[row] = self.action_set_size[source]
        self.time_stamp[row], self.origin[row] = self.time_stamp[source], self.origin[source]
        self.protected[row], self.uses[row] = self.protected[source], self.uses[source]

    def includes(self, rule: int, other: int) -> bool:
        """Whether a rule advocates the other's action wherever the other does."""
        return (
            self.command[rule] == self.command[other]
            and self.conditions.includes(rule, other)
            and self.intervals.includes(rule, other)
        )

    def breadth(self, rule: int) -> float:
        """How general a rule is: its number of `#`, plus the share of each real's range that it spans."""
        length = self.conditions.length
        return length - self.conditions.specified(rule, 0, length) + self.intervals.breadth(rule)

    def twin(self, draft: int) -> int:
        """The oldest rule with a draft's condition and action, or NONE."""
        rule, found = self.buckets[self.hash(draft)], NONE
        while rule != NONE:
            same = self.includes(rule, draft) and self.includes(draft, rule)
            if same and (found == NONE or self.id[rule] < self.id[found]):
                found = rule
            rule = self.chain[rule]
        return int(found)

    def merge(self, draft: int) -> int:
        """Add a draft as a copy of its twin if it has one, or else as a rule of its own."""
        rule = self.twin(draft)
        if rule == NONE:
            return self.add(draft)
        self.add_copies(rule, 1)
        return rule

    @virtual
    @kernel
    def add(self, draft: int) -> int:
        """Give a draft the lowest free slot, which keeps the rules close together."""
        word = 0
        while self.occupied[word] == -1:
            word += 1
        rule = word * WORD + lowest_one(~self.occupied[word])
        self.copy(rule, draft)
        self.last_id += 1
        self.id[rule], self.frozen_uses[rule] = self.last_id, 0
        self.size += 1
        self.total_numerosity += self.numerosity[rule]
        self.total_fitness += self.fitness[rule]
        self.enter(rule)
        self.log(rule, BORN)
        return rule

    def add_copies(self, rule: int, copies: int) -> None:
        self.numerosity[rule] += copies
        self.total_numerosity += copies

    def remove_copies(self, rule: int, copies: int, cause: int) -> None:
        """A rule leaves the population with its last copy."""
        self.add_copies(rule, -copies)
        if self.numerosity[rule] == 0:
            self.log(rule, cause)
            self.id[rule] = VACANT
            self.size -= 1
            self.total_fitness -= self.fitness[rule]
            self.leave(rule)

    def log(self, row: int, event: int) -> None:
        if self.journal.open:
            self.write_entry(row, event)

    @virtual
    @kernel
    def write_entry(self, row: int, event: int) -> None:
        self.journal.write(event, self.id[row], self.conditions, self.intervals, self.command[row], row)

    @virtual
    @kernel
    def enter(self, rule: int) -> None:
        self.occupied[rule >> 6] |= bit(rule)
        self.index.toggle(rule, self.conditions, rule)
        self.probes[rule] = self.advocated_probes(rule)
        self.bucket[rule] = bucket = self.hash(rule)
        self.chain[rule], self.buckets[bucket] = self.buckets[bucket], rule

    def leave(self, rule: int) -> None:
        self.occupied[rule >> 6] &= ~bit(rule)
        self.index.toggle(rule, self.conditions, rule)
        earlier = self.buckets[self.bucket[rule]]
        if earlier == rule:
            self.buckets[self.bucket[rule]] = self.chain[rule]
        else:
            while self.chain[earlier] != rule:
                earlier = self.chain[earlier]
            self.chain[earlier] = self.chain[rule]

    def hash(self, row: int) -> int:
        key = self.command[row]
        for word in range(self.conditions.words):
            key = mix(
                wrapping_add(mix(key ^ self.conditions.care[row, word]), self.conditions.value[row, word])
            )
        for real in range(self.intervals.count):
            key = mix(key ^ float_to_word(self.intervals.low[real, row]))
            key = mix(key ^ float_to_word(self.intervals.high[real, row]))
        return int(key & len(self.buckets) - 1)

    def advocated_probes(self, rule: int) -> int:
        """The probes within a rule's amounts or, if they are too narrow to hold any, the nearest."""
        points, intervals = self.actions.points, self.intervals
        probes, least = 0, math.inf
        for probe in range(len(points)):
            distance = 0.0
            for real in range(intervals.readings, intervals.count):
                point = points[probe, real - intervals.readings]
                distance += max(intervals.low[real, rule] - point, point - intervals.high[real, rule], 0.0)
            if distance < least:
                probes, least = 0, distance
            if distance == least:
                probes |= bit(probe)
        return probes
