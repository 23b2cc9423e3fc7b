"""Matching: which rules are satisfied by the messages on the list."""

from animat.cfs.bits.matching import MatchIndex, bitmap_words
from animat.cfs.bits.patterns import Patterns
from animat.cfs.message_list import NO_RULE, MessageList
from animat.jit.arrays import Ints, Ints2D, ints
from animat.jit.bits import bit
from animat.jit.lanes import LANES, Lanes, load, spread, store, true_lanes
from animat.jit.state import State, bounded


class Situation(State):
    """The messages that were on the list when the rules read it. The list itself is then cleared."""

    saved = ("count", "bits", "posters")

    count: int = bounded(0, lambda self: len(self.bits))
    bits: Ints2D
    posters: Ints

    def __init__(self, bus: MessageList) -> None:
        self.bits, self.posters = ints(*bus.bits.shape), ints(len(bus.bits)) + NO_RULE

    def read(self, bus: MessageList) -> None:
        self.count = 0
        for row in range(bus.count):
            if not bus.gone[row]:
                self.add(bus.bits, row, bus.posters[row])

    def copy(self, other: "Situation") -> None:
        self.count = 0
        for row in range(other.count):
            self.add(other.bits, row, other.posters[row])

    def add(self, messages: Ints2D, row: int, poster: int) -> None:
        for word in range(self.bits.shape[1]):
            self.bits[self.count, word] = messages[row, word]
        self.posters[self.count] = poster
        self.count += 1


class Matcher(State):
    """A rule is satisfied if each plain condition matches some message, and each negated one matches none.

    All rules are tried at once: every set of rules here is a bitmap, and one operation covers 512 of them.
    """

    indexes: tuple[MatchIndex, ...]  # one for each condition
    present: Ints  # the rules on the rule list
    negating: Ints2D  # for each condition, the rules that negate it
    tag_width: int
    words: int  # how many words of a bitmap have ever held a rule

    def __init__(self, capacity: int, conditions: int, length: int, tag_width: int) -> None:
        self.tag_width, words = tag_width, bitmap_words(capacity)
        self.indexes = tuple(MatchIndex(capacity, length) for _ in range(conditions))
        self.present, self.negating = ints(words), ints(conditions, words)

    def match(self, situation: Situation, found: Ints) -> None:
        """Fill a bitmap with the rules that are satisfied."""
        for first in range(0, self.words, LANES):
            satisfied = load(self.present, first)
            for condition in range(len(self.indexes)):
                negating = load(self.negating, condition * len(self.present) + first)
                satisfied = satisfied & (self.matched(condition, first, situation) ^ negating)
            store(found, first, satisfied)

    def matched(self, condition: int, first: int, situation: Situation) -> Lanes:
        """Of the 512 rules from word `first` on, those for which some message matches a condition."""
        index, block, matched = self.indexes[condition], first // LANES, spread(0)
        present = load(self.present, first)
        for message in range(situation.count):
            fits = present & ~index.rejecting(block, situation.bits, message, 0, self.tag_width)
            # Most conditions ask for another tag, and then the payload can be skipped.
            if true_lanes(fits != 0):
                rejected = index.rejecting(block, situation.bits, message, self.tag_width, index.reach)
                matched = matched | fits & ~rejected
        return matched

    def toggle_rule(self, rule: int) -> None:
        """Enter a rule or, called again, take it out. Its conditions are toggled one by one."""
        self.present[rule >> 6] ^= bit(rule)
        self.words = max(self.words, (rule >> 6) + 1)

    def toggle_condition(
        self, rule: int, condition: int, patterns: Patterns, row: int, negated: bool
    ) -> None:
        self.indexes[condition].toggle(rule, patterns, row)
        if negated:
            self.negating[condition, rule >> 6] ^= bit(rule)

    def clear(self) -> None:
        self.words = 0
        for bitmap in (self.present, self.negating, *(index.rejects for index in self.indexes)):
            bitmap.fill(0)
