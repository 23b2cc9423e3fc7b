"""The rule list: each classifier's conditions, action and strength, and the bid that follows from them."""

import numpy as np

from animat.cfs.bits.matching import aligned
from animat.cfs.bits.patterns import Patterns
from animat.cfs.bits.strings import low_bits, words_for
from animat.cfs.holland.constants import GENERAL_PACE, YOUNG_USES
from animat.cfs.holland.matching import Matcher
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.holland.tags import NONE, Tags
from animat.jit.arrays import Flags, Floats, Ints, Ints2D, flags, floats, ints
from animat.jit.bits import WORD, bit, lowest_one, mix, wrapping_add
from animat.jit.lanes import Lanes, load, maximum, minimum, store, where
from animat.jit.state import State, bounded, kernel

ORIGINS = ("file", "random", "covering", "breeding")
FILE, RANDOM, COVERING, BREEDING = range(4)
VACANT = 0  # the id of an empty slot
FIRST_STRENGTH = 10.0  # of a random rule, and of a bare one in a file
MAX_STRENGTH = 1e100  # so that no sum of bids overflows
TINY = 1e-200  # It stands in for 0 where a division would fail, or an underflow would be slow.
MAX_COUNT = 10**15


class Classifiers(State):
    """A rule keeps its slot for life. New rules are drafted in two spare slots, `draft` and `mate`."""

    saved = (
        *("clock", "last_id", "patterns", "negated", "id", "strength", "uses", "born", "origin", "protected"),
        *("frozen_uses", "decided"),
    )

    settings: HollandSettings
    tags: Tags
    memory: bool
    capacity: int
    conditions: int
    draft: int
    mate: int
    clock: int = bounded(0, 2 * MAX_COUNT)  # cycles spent learning, by all the robots that use the list
    last_id: int

    patterns: Patterns  # for each slot its conditions, then its action
    negated: Flags  # by row of `patterns`
    id: Ints
    strength: Floats = bounded(-MAX_STRENGTH, MAX_STRENGTH)
    uses: Ints = bounded(0, 2 * MAX_COUNT)  # cycles in which it was active while learning
    frozen_uses: Ints  # cycles in which it was active while frozen
    decided: Ints  # cycles in which it was the highest bidder among the active rules of its channel
    born: Ints
    origin: Ints = bounded(0, len(ORIGINS) - 1)
    protected: Flags

    # All that follows is worked out from the above.
    count: int
    specificity: Floats
    bid_share: Floats  # the share of its strength that it bids
    bid: Floats
    pace: Floats  # how far its strength moves for each unit that it gains, before the settings scale that
    default: Flags  # it asks for no bit of any message, so it stands at the top of a default hierarchy
    key: Ints  # a hash of the patterns, to find copies
    matcher: Matcher
    # Rules that make the same offer whenever they are satisfied form a group, and are summed eight at a time.
    # There is a bitmap for each command, then one for each of the `memory_actions`, and last the `others`.
    groups: Ints2D
    others: int

    def __init__(
        self, settings: HollandSettings, tags: Tags, capacity: int, conditions: int, memory: bool
    ) -> None:
        self.settings, self.tags, self.memory = settings, tags, memory
        self.capacity, self.conditions, self.draft, self.mate = capacity, conditions, capacity, capacity + 1
        rows = (capacity + 2) * (conditions + 1)
        self.patterns, self.negated = Patterns(rows, tags.length), flags(rows)
        self.id, self.born, self.origin = ints(capacity), ints(capacity), ints(capacity)
        self.protected, self.default = flags(capacity), flags(capacity)
        slots = WORD * words_for(capacity)  # these are worked on a whole word of a bitmap at a time
        self.uses, self.frozen_uses, self.decided, self.key = (aligned(ints(slots)) for _ in range(4))
        self.strength, self.bid_share, self.bid, self.pace = (aligned(floats(slots)) for _ in range(4))
        self.specificity = floats(slots)
        self.matcher = Matcher(capacity, conditions, tags.length, tags.width)
        self.others = tags.commands + memory * len(tags.remembering.care)
        self.groups = ints(self.others + 1, len(self.matcher.present))

    def row(self, rule: int, condition: int) -> int:
        return rule * (self.conditions + 1) + condition

    def action_row(self, rule: int) -> int:
        return self.row(rule, self.conditions)

    def set_strength(self, rule: int, strength: float) -> None:
        self.strength[rule] = strength = min(max(strength, -MAX_STRENGTH), MAX_STRENGTH)
        self.bid[rule] = max(strength, 0.0) * self.bid_share[rule]

    def earn(self, first: int, earning: Lanes, gains: Lanes) -> None:
        """Of eight rules from a slot on, those that are earning take up their gains, each at its own rate.

        That rate falls as a rule is used. Strength stops at 0.
        """
        youth = YOUNG_USES / (load(self.uses, first) + float(YOUNG_USES))
        before = load(self.strength, first)
        moved = minimum(maximum(before + youth * load(self.pace, first) * gains, 0.0), MAX_STRENGTH)
        strengths = where(earning, moved, before)
        store(self.strength, first, strengths)
        store(self.bid, first, maximum(strengths, 0.0) * load(self.bid_share, first))

    def measure(self, rule: int) -> None:
        """Specificity is (1 + specified bits) / (1 + bits) over payloads, so that a rule of all `#` can bid.

        The textbook's is the share of all symbols that are not `#`.
        """
        pooled, specified, symbols, negates = self.settings.pooled, 0, 0, False
        for row in range(self.row(rule, 0), self.action_row(rule)):
            start = self.tags.width if pooled else 0
            stop = self.tags.stop(self.patterns, row) if pooled else self.tags.length
            specified += self.patterns.specified(row, start, stop)
            symbols += stop - start
            negates |= self.negated[row]
        self.specificity[rule] = (specified + int(pooled)) / (symbols + int(pooled))
        self.bid_share[rule] = self.settings.bid_ratio * self.specificity[rule]
        # A bid so moves by min(1, GENERAL_PACE x specificity) of what its rule gains.
        self.pace[rule] = min(GENERAL_PACE, (symbols + 1) / (specified + 1))
        self.default[rule] = pooled and specified == 0 and not negates

    def key_of(self, rule: int) -> int:
        key, patterns = 1, self.patterns
        for row in range(self.row(rule, 0), self.row(rule + 1, 0)):
            for word in range(patterns.words):
                key = mix(key ^ wrapping_add(mix(patterns.care[row, word]), patterns.value[row, word]))
            key = wrapping_add(key, 1 + int(self.negated[row]))
        return key | 1  # 0 marks an empty slot

    def holds(self, key: int) -> bool:
        copies = 0
        for rule in range(WORD * self.matcher.words):
            copies += int(self.key[rule] == key)
        return copies > 0

    def copy(self, rule: int, source: int) -> None:
        for part in range(self.conditions + 1):
            self.patterns.copy(self.row(rule, part), self.row(source, part))
            self.negated[self.row(rule, part)] = self.negated[self.row(source, part)]

    def add_draft(self, strength: float, origin: int) -> int:
        """Put the draft on the list, which must not be full."""
        rule = self.free_slot(self.group(self.draft))
        self.copy(rule, self.draft)
        self.last_id += 1
        self.id[rule], self.origin[rule], self.born[rule] = self.last_id, origin, self.clock
        self.strength[rule], self.protected[rule] = strength, False
        self.uses[rule] = self.frozen_uses[rule] = self.decided[rule] = 0
        self.enter(rule)
        return rule

    def free_slot(self, group: int) -> int:
        """The rules of a group share words of the bitmaps if they can, so other words can be skipped."""
        present, spare = self.matcher.present, NONE
        for word in range((self.capacity + WORD - 1) // WORD):
            free = ~present[word] & low_bits(self.capacity - WORD * word)
            if free:
                spare = WORD * word + lowest_one(free)
                if self.groups[group, word] or not present[word]:
                    break
        return spare

    def group(self, rule: int) -> int:
        """A rule's row of `groups`."""
        tags, action = self.tags, self.action_row(rule)
        if not self.settings.pooled:
            return self.others
        command = tags.fixed_command(self.patterns, action)
        if command != NONE:
            return command
        source = tags.remembered(self.patterns, self.row(rule, 0), action) if self.memory else NONE
        return self.others if source == NONE else tags.commands + source

    def remove(self, rule: int) -> None:
        self.toggle(rule)
        self.id[rule], self.key[rule] = VACANT, 0
        self.count -= 1

    def enter(self, rule: int) -> None:
        """Work out all that follows from a rule's patterns and strength."""
        self.toggle(rule)
        self.measure(rule)
        self.set_strength(rule, self.strength[rule])
        self.key[rule] = self.key_of(rule)
        self.count += 1

    def toggle(self, rule: int) -> None:
        """Put a rule into the bitmaps, or take it out."""
        self.matcher.toggle_rule(rule)
        for condition in range(self.conditions):
            row = self.row(rule, condition)
            self.matcher.toggle_condition(rule, condition, self.patterns, row, self.negated[row])
        self.groups[self.group(rule), rule >> 6] ^= bit(rule)

    def restored(self) -> None:
        if len(np.unique(self.id[self.id != VACANT])) != np.count_nonzero(self.id):
            raise ValueError("id should not name two rules alike")
        self.reindex()

    def reindex(self) -> None:
        """Call this after writing to the rules' arrays directly."""
        self.matcher.clear()
        self.key.fill(0)
        self.groups.fill(0)
        self._enter_all()

    @kernel
    def _enter_all(self) -> None:
        self.count = 0
        for rule in range(self.capacity):
            if self.id[rule] != VACANT:
                self.enter(rule)
