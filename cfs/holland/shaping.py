"""Shape a new rule so that it does not repeat remembered mistakes. They never pick or veto an action."""

from animat.cfs.bits.strings import bit_at, span
from animat.cfs.holland.bitmaps import equal
from animat.cfs.holland.mistakes import DETOUR, PUNISHED, Mistakes, deed_of
from animat.cfs.holland.rules import Rules
from animat.cfs.holland.tags import NONE
from animat.jit.arrays import Ints, ints
from animat.jit.bits import WORD, count_ones, lowest_one, shift_right, without_lowest, wrapping_multiply
from animat.jit.random import Stream
from animat.jit.state import State


class Shaping(State):
    rules: Rules
    mistakes: Mistakes
    stream: Stream
    repeated: Ints  # a bitmap of the mistakes that the draft would repeat

    def __init__(self, rules: Rules, mistakes: Mistakes, stream: Stream) -> None:
        self.rules, self.mistakes, self.stream, self.repeated = rules, mistakes, stream, ints(mistakes.words)

    def shape_draft(self) -> bool:
        """Narrow it until it repeats no punished mistake, and once against detours. False discards it."""
        rules = self.rules
        command = rules.command(rules.draft)
        if command == NONE:
            return True
        deed = deed_of(rules.channel(rules.draft), command)
        if self.too_close(PUNISHED * deed):
            return False
        left = self.mark_repeated(PUNISHED * deed)
        while left:
            excluded = self.specify_best_bit()
            if not excluded:
                return False
            left -= excluded
        if self.mark_repeated(DETOUR * deed):
            self.specify_best_bit()
        return True

    def too_close(self, deed: int) -> bool:
        """Whether the present inputs are within the margin of a mistake. A starving system takes the risk."""
        mistakes, margin = self.mistakes, self.rules.tuning.margin
        if margin and not mistakes.appetite.starving():
            for word in range(mistakes.words):
                pairs = equal(mistakes.deeds, word, deed)
                while pairs:
                    if mistakes.resembles(WORD * word + lowest_one(pairs), margin, self.rules.tags):
                        return True
                    pairs = without_lowest(pairs)
        return False

    def mark_repeated(self, deed: int) -> int:
        count = 0
        for word in range(self.mistakes.words):
            pairs = equal(self.mistakes.deeds, word, deed)
            self.repeated[word] = pairs & self.satisfying(word) if pairs else 0
            count += count_ones(self.repeated[word])
        return count

    def satisfying(self, word: int) -> int:
        """The mistakes whose inputs satisfy the draft's conditions on detectors."""
        rules, satisfying = self.rules, -1
        for row in range(rules.row(rules.draft, 0), rules.action_row(rules.draft)):
            detector = rules.tags.detector(rules.patterns, row)
            if detector != NONE:
                matching = self.matching(row, detector, word)
                satisfying &= ~matching if rules.negated[row] else matching
        return satisfying

    def matching(self, row: int, detector: int, word: int) -> int:
        patterns, matching = self.rules.patterns, -1
        for part in range(patterns.words):
            care = patterns.care[row, part] & span(part, self.rules.tags.width, patterns.length)
            while care:
                position = WORD * part + lowest_one(care)
                matching &= self.mistakes.agreeing(
                    detector, position, bit_at(patterns.value, row, position), word
                )
                care = without_lowest(care)
        return matching

    def specify_best_bit(self) -> int:
        """Fix, at its present value, the bit that excludes most repeated mistakes. Says how many."""
        rules, mistakes = self.rules, self.mistakes
        best, luck = 0, self.stream.word() | 1
        for condition in range(rules.conditions):
            row = rules.row(rules.draft, condition)
            detector = rules.tags.detector(rules.patterns, row)
            if detector != NONE and not rules.negated[row]:
                for position in range(rules.tags.width, rules.tags.stop(rules.patterns, row)):
                    luck = wrapping_multiply(luck, 6364136223846793005)
                    # One number that sorts by mistakes excluded, then by luck, and tells where the bit is.
                    rank = self.excluded_by(detector, position) << 20 | shift_right(luck, 44)
                    best = max(best, rank << 20 | condition << 10 | position)
        excluded, row, position = best >> 40, rules.row(rules.draft, best >> 10 & 1023), best & 1023
        if excluded:
            detector = rules.tags.detector(rules.patterns, row)
            symbol = bit_at(mistakes.messages.bits, detector, position)
            rules.patterns.specify(row, position, symbol)
            for word in range(mistakes.words):
                self.repeated[word] &= mistakes.agreeing(detector, position, symbol, word)
        return excluded

    def excluded_by(self, detector: int, position: int) -> int:
        mistakes, excluded = self.mistakes, 0
        symbol = bit_at(mistakes.messages.bits, detector, position)
        for word in range(mistakes.words):
            excluded += count_ones(self.repeated[word] & ~mistakes.agreeing(detector, position, symbol, word))
        return excluded
