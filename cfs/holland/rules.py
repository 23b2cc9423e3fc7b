"""The rule list: each rule's patterns and figures, and the indexes that matching reads."""

from animat.cfs.bits.matching import MatchIndex, bitmap_words
from animat.cfs.bits.patterns import Patterns
from animat.cfs.holland.tags import NONE, Tags
from animat.cfs.holland.tuning import Tuning
from animat.jit.arrays import Flags, Floats, Ints, Ints2D, flags, floats, ints
from animat.jit.bits import WORD, bit, lowest_one, mix, wrapping_add
from animat.jit.state import State, kernel

ORIGINS = ("file", "random", "covering", "breeding")
FILE, RANDOM, COVERING, BREEDING = range(4)
NOBODY = 0  # the id of an empty slot, and of whatever is not a rule
FIRST_STRENGTH = 10.0  # of a random rule, and of a bare one in a file
MAX_STRENGTH = 1e100  # so that no sum of bids overflows


class Rules(State):
    """A rule keeps its slot for life. Two spare slots, `draft` and `mate`, are where new rules are made."""

    saved = (
        "clock",
        "last_id",
        "patterns",
        "negated",
        "id",
        "strength",
        "uses",
        "born",
        "last_active",
        "origin",
        "protected",
    )

    tags: Tags
    tuning: Tuning
    capacity: int
    conditions: int
    draft: int
    mate: int
    clock: int  # cycles spent learning
    last_id: int

    patterns: Patterns  # for each slot its conditions, then its action
    negated: Flags  # by row of `patterns`
    id: Ints
    strength: Floats
    uses: Ints
    born: Ints
    last_active: Ints
    origin: Ints
    protected: Flags

    count: int
    words: int  # of a bitmap, beyond which there is no rule
    specificity: Floats
    bid: Floats
    key: Ints  # a hash of the patterns, to find copies
    alive: Ints  # a bitmap, like the rows of the next two
    negating: Ints2D  # by condition: the rules that negate it
    serving: Ints2D  # by channel: the rules whose action has its tag
    indexes: tuple[MatchIndex, ...]  # by condition

    def __init__(self, capacity: int, conditions: int, tags: Tags, tuning: Tuning) -> None:
        self.tags, self.tuning, self.capacity, self.conditions = tags, tuning, capacity, conditions
        self.draft, self.mate = capacity, capacity + 1
        rows, words = (capacity + 2) * (conditions + 1), bitmap_words(capacity)
        self.patterns, self.negated = Patterns(rows, tags.length), flags(rows)
        self.id, self.uses, self.born, self.last_active, self.origin = (ints(capacity) for _ in range(5))
        self.strength, self.protected, self.specificity = floats(capacity), flags(capacity), floats(capacity)
        self.bid, self.key, self.alive = floats(WORD * words), ints(WORD * words), ints(words)
        self.negating, self.serving = ints(conditions, words), ints(tags.internal + 1, words)
        self.indexes = tuple(MatchIndex(capacity, tags.length) for _ in range(conditions))

    def row(self, rule: int, condition: int) -> int:
        return rule * (self.conditions + 1) + condition

    def action_row(self, rule: int) -> int:
        return self.row(rule, self.conditions)

    def channel(self, rule: int) -> int:
        """Where its messages go, or NONE if that depends on what it passes through."""
        tag = self.tags.of(self.patterns, self.action_row(rule))
        return NONE if tag == NONE else self.tags.channel_of[tag]

    def command(self, rule: int) -> int:
        """What it asks of its effector, or NONE if it asks nothing or passes bits of the command through."""
        tags, channel, row = self.tags, self.channel(rule), self.action_row(rule)
        if channel == NONE or channel == tags.internal:
            return NONE
        if lowest_one(~self.patterns.care[row, 0]) < tags.width + tags.command_widths[channel]:
            return NONE
        return tags.command(channel, self.patterns.value[row, 0])

    def gain(self, rule: int, amount: float) -> None:
        self.set_strength(rule, self.strength[rule] + amount)

    def set_strength(self, rule: int, strength: float) -> None:
        self.strength[rule] = strength = min(max(strength, -MAX_STRENGTH), MAX_STRENGTH)
        self.bid[rule] = self.tuning.bid_ratio * max(strength, 0.0) * self.specificity[rule]

    def specificity_of(self, rule: int) -> float:
        plain = self.tuning.plain_specificity
        specified = symbols = 0 if plain else 1
        for row in range(self.row(rule, 0), self.action_row(rule)):
            start = 0 if plain else self.tags.width
            stop = self.tags.length if plain else self.tags.stop(self.patterns, row)
            specified += self.patterns.specified(row, start, stop)
            symbols += stop - start
        return specified / symbols

    def key_of(self, rule: int) -> int:
        key, patterns = 1, self.patterns
        for row in range(self.row(rule, 0), self.row(rule + 1, 0)):
            for word in range(patterns.words):
                key = mix(mix(key ^ patterns.care[row, word]) ^ patterns.value[row, word])
            key = wrapping_add(key, 1 + int(self.negated[row]))
        return key | 1  # 0 marks an empty slot

    def copy(self, rule: int, source: int) -> None:
        for part in range(self.conditions + 1):
            self.patterns.copy(self.row(rule, part), self.row(source, part))
            self.negated[self.row(rule, part)] = self.negated[self.row(source, part)]

    def free_slot(self) -> int:
        """The first one. The list must not be full."""
        word = 0
        while self.alive[word] == -1:
            word += 1
        return WORD * word + lowest_one(~self.alive[word])

    def add_draft(self, strength: float, origin: int) -> int:
        rule = self.free_slot()
        self.copy(rule, self.draft)
        self.last_id += 1
        self.id[rule], self.origin[rule], self.strength[rule] = self.last_id, origin, strength
        self.born[rule], self.last_active[rule] = self.clock, self.clock - 1  # it may yet be active now
        self.uses[rule], self.protected[rule] = 0, False
        self.enter(rule)
        return rule

    def remove(self, rule: int) -> None:
        self.toggle(rule)
        self.id[rule], self.key[rule] = NOBODY, 0
        self.count -= 1

    def enter(self, rule: int) -> None:
        """Work out all that follows from a rule's patterns and strength."""
        self.toggle(rule)
        self.key[rule], self.specificity[rule] = self.key_of(rule), self.specificity_of(rule)
        self.set_strength(rule, self.strength[rule])
        self.count += 1
        self.words = max(self.words, (rule >> 6) + 1)

    def toggle(self, rule: int) -> None:
        """Put a rule into the indexes, or take it out."""
        word, channel = rule >> 6, self.channel(rule)
        self.alive[word] ^= bit(rule)
        if channel != NONE:
            self.serving[channel, word] ^= bit(rule)
        for condition in range(self.conditions):
            self.indexes[condition].toggle(rule, self.patterns, self.row(rule, condition))
            if self.negated[self.row(rule, condition)]:
                self.negating[condition, word] ^= bit(rule)

    def restored(self) -> None:
        for derived in (
            self.key,
            self.alive,
            self.negating,
            self.serving,
            *(i.rejects for i in self.indexes),
        ):
            derived.fill(0)
        self.count = self.words = 0
        self._enter_all()

    @kernel
    def _enter_all(self) -> None:
        for rule in range(self.capacity):
            if self.id[rule] != NOBODY:
                self.enter(rule)
