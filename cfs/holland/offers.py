"""Matching: which rules are satisfied, and which messages each offers to pass through."""

from animat.cfs.holland.messages import MessageBuffer
from animat.cfs.holland.rules import Rules
from animat.jit.arrays import Ints, Ints2D, ints
from animat.jit.bits import count_ones
from animat.jit.lanes import LANES, Lanes, load, spread, store
from animat.jit.state import State


class Offers(State):
    """There is a bit for every rule and every message, so no number of offers can overflow."""

    rules: Rules
    messages: MessageBuffer
    count: int
    satisfied: Ints  # a bitmap of rules
    by_message: Ints2D  # for each message, the satisfied rules whose first condition it matches

    def __init__(self, rules: Rules, messages: MessageBuffer) -> None:
        self.rules, self.messages = rules, messages
        self.satisfied, self.by_message = ints(len(rules.alive)), ints(len(messages.bits), len(rules.alive))

    def collect(self) -> None:
        for first in range(0, self.rules.words, LANES):
            self.collect_block(first)
        count = 0
        for message in range(self.messages.count):
            for word in range(self.rules.words):
                count += count_ones(self.by_message[message, word])
        self.count = count

    def collect_block(self, first: int) -> None:
        """Match the 512 rules from word `first` on."""
        rules, messages, words = self.rules, self.messages, len(self.satisfied)
        others_hold = load(rules.alive, first)
        for condition in range(1, rules.conditions):
            negating = load(rules.negating, condition * words + first)
            others_hold = others_hold & (self.matched(condition, first) ^ negating)
        satisfied = spread(0)
        for message in range(messages.count):
            offering = others_hold & rules.indexes[0].matching(first // LANES, messages.bits, message)
            store(self.by_message, message * words + first, offering)
            satisfied = satisfied | offering
        store(self.satisfied, first, satisfied)

    def matched(self, condition: int, first: int) -> Lanes:
        """The rules for which some message matches a condition."""
        index, matched = self.rules.indexes[condition], spread(0)
        for message in range(self.messages.count):
            matched = matched | index.matching(first // LANES, self.messages.bits, message)
        return matched
