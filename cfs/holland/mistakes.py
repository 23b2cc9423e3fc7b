"""Remembered mistakes: the situations in which a command was punished. They only shape new rules."""

from animat.cfs.bitstrings import bit_at, span
from animat.cfs.holland.bitmaps import equal, find
from animat.cfs.holland.messages import MessageList
from animat.cfs.holland.rules import Rules
from animat.cfs.holland.tags import NONE
from animat.jit.arrays import Ints, Ints3D, ints
from animat.jit.bits import WORD, bit, count_ones, lowest_one, mix, without_lowest
from animat.jit.random import Stream
from animat.jit.state import State

REWARD_RATE = 0.01  # of the running mean of positive rewards


class Mistakes(State):
    """A ring of (inputs, command) pairs, sliced by bit so that a rule is tried on 64 of them at once."""

    transient = ("messages", "repeated")

    rules: Rules
    messages: MessageList
    stream: Stream
    room: int
    words: int
    next: int
    usual_reward: float
    keys: Ints  # a hash of each pair; 0 for none
    deeds: Ints  # its effector and command as one number; 0 for none
    ones: Ints3D  # [detector, position]: a bitmap of the pairs whose message has a 1 there
    repeated: Ints  # a bitmap of the pairs that the draft would repeat

    def __init__(
        self, room: int, detectors: int, rules: Rules, messages: MessageList, stream: Stream
    ) -> None:
        self.rules, self.messages, self.stream = rules, messages, stream
        self.room, self.words = room, -(-room // WORD)
        self.keys, self.deeds, self.repeated = (
            ints(WORD * self.words),
            ints(WORD * self.words),
            ints(self.words),
        )
        self.ones = ints(detectors, rules.tags.length, self.words)

    def note(self, commands: Ints, reward: float) -> None:
        """Remember a heavy punishment; forget one when the same pair is rewarded."""
        if reward > 0:
            self.usual_reward += (reward - self.usual_reward) * (REWARD_RATE if self.usual_reward else 1.0)
        elif reward >= -0.5 * self.usual_reward:
            return
        for effector in range(len(commands) if self.room else 0):
            deed = self.deed(effector, commands[effector])
            key = self.key(deed)
            known = find(self.keys, self.words, key)
            if known >= 0 and reward > 0:
                self.keys[known] = self.deeds[known] = 0
            elif known < 0 and reward < 0 and commands[effector] >= 0:
                self.add(key, deed)

    def deed(self, effector: int, command: int) -> int:
        return (effector + 1 << 32) + command

    def key(self, deed: int) -> int:
        key, bits = mix(deed), self.messages.bits
        for detector in range(len(self.ones)):
            for word in range(bits.shape[1]):
                key = mix(key ^ bits[detector, word])
        return key | 1

    def add(self, key: int, deed: int) -> None:
        place, ones = self.next, self.ones
        self.keys[place], self.deeds[place], self.next = key, deed, (place + 1) % self.room
        for detector in range(len(ones)):
            for position in range(ones.shape[1]):
                one = bit(place) & -bit_at(self.messages.bits, detector, position)
                ones[detector, position, place >> 6] = (
                    ones[detector, position, place >> 6] & ~bit(place) | one
                )

    def shape_draft(self) -> bool:
        """Narrow the draft until it repeats no mistake. False if that cannot be done."""
        rules = self.rules
        effector = rules.channel(rules.draft)
        if effector == NONE or effector == rules.tags.internal:
            return True
        command = rules.tags.command(effector, rules.patterns.value[rules.action_row(rules.draft), 0])
        left = 0
        for word in range(self.words):
            self.repeated[word] = equal(self.deeds, word, self.deed(effector, command)) & self.satisfying(
                word
            )
            left += count_ones(self.repeated[word])
        while left:
            excluded = self.specify_best_bit()
            if not excluded:
                return False
            left -= excluded
        return True

    def detector(self, row: int) -> int:
        """The detector that a condition reads, or NONE."""
        tag = self.rules.tags.of(self.rules.patterns, row)
        return NONE if tag == NONE else self.rules.tags.detector_of[tag]

    def agreeing(self, detector: int, position: int, symbol: int, word: int) -> int:
        return int(self.ones[detector, position, word]) ^ symbol - 1

    def satisfying(self, word: int) -> int:
        """The pairs whose inputs satisfy the draft's conditions on detectors."""
        rules, patterns, satisfying = self.rules, self.rules.patterns, -1
        for row in range(rules.row(rules.draft, 0), rules.action_row(rules.draft)):
            detector, matching = self.detector(row), -1
            if detector != NONE:
                for part in range(patterns.words):
                    care = patterns.care[row, part] & span(part, rules.tags.width, patterns.length)
                    while care:
                        position = WORD * part + lowest_one(care)
                        matching &= self.agreeing(
                            detector, position, bit_at(patterns.value, row, position), word
                        )
                        care = without_lowest(care)
                satisfying &= ~matching if rules.negated[row] else matching
        return satisfying

    def specify_best_bit(self) -> int:
        """Fix, at its present value, the bit that excludes most repeated mistakes. Says how many."""
        rules, bits, repeated = self.rules, self.messages.bits, self.repeated
        best = 0  # the number excluded, a random tie-break, the condition and the position, as one number
        for condition in range(rules.conditions):
            row = rules.row(rules.draft, condition)
            detector = self.detector(row)
            if detector != NONE and not rules.negated[row]:
                for position in range(rules.tags.width, rules.tags.stop(rules.patterns, row)):
                    symbol, excluded = bit_at(bits, detector, position), 0
                    for word in range(self.words):
                        excluded += count_ones(
                            repeated[word] & ~self.agreeing(detector, position, symbol, word)
                        )
                    best = max(
                        best, excluded << 40 | self.stream.below(1 << 20) << 20 | condition << 10 | position
                    )
        excluded, row, position = best >> 40, rules.row(rules.draft, best >> 10 & 1023), best & 1023
        if excluded:
            detector = self.detector(row)
            symbol = bit_at(bits, detector, position)
            rules.patterns.specify(row, position, symbol)
            for word in range(self.words):
                repeated[word] &= self.agreeing(detector, position, symbol, word)
        return excluded
