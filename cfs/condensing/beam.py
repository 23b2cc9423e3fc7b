"""Beam search for the conjunction of tests that gains most. Every set of examples here is a bitmap."""

from animat.jit.arrays import Floats, Ints, Ints2D, floats, ints
from animat.jit.bits import count_ones, mix, wrapping_add
from animat.jit.state import State, kernel

WIDTH = 4  # conjunctions kept at each length, by each measure
MEASURES = 3
MAX_TESTS = 32
BEST = 0  # the row of the best conjunction so far; two beams follow it, which take turns
ROOM = MAX_TESTS + 2  # rows in a beam


class Beam(State):
    """A conjunction gains the weight of the `helps` that it reaches, and loses that of the `harms`."""

    passes: Ints2D  # [test, word]
    weights: Ints  # of every example in a word
    helps: Ints
    harms: Ints
    tests: Ints2D  # a conjunction in each row
    lengths: Ints
    keys: Ints  # equal for the same tests in any order
    gain: int  # of the best
    # The words in which the conjunction in hand reaches anything, and those examples. The helped come first.
    words: Ints
    reached: Ints
    # The leading ways to add one test, by each measure.
    merits: Floats
    parents: Ints
    added: Ints

    def __init__(self, passes: Ints2D, weights: Ints) -> None:
        self.passes, self.weights, self.helps, self.harms = (
            passes,
            weights,
            ints(len(weights)),
            ints(len(weights)),
        )
        self.tests, self.lengths, self.keys = (
            ints(1 + 2 * ROOM, MAX_TESTS),
            ints(1 + 2 * ROOM),
            ints(1 + 2 * ROOM),
        )
        self.words, self.reached = ints(2 * len(weights)), ints(2 * len(weights))
        self.merits, self.parents, self.added = (
            floats(MEASURES * WIDTH),
            ints(MEASURES * WIDTH),
            ints(MEASURES * WIDTH),
        )

    def best(self, starts: list[tuple[int, ...]]) -> tuple[int, tuple[int, ...]]:
        """The gain and tests of the best conjunction that grows from any of these."""
        for row, tests in enumerate(starts, 1):
            self.tests[row, : len(tests)], self.lengths[row] = tests, len(tests)
        self.search(len(starts))
        return self.gain, tuple(sorted(self.tests[BEST, : self.lengths[BEST]].tolist()))

    @kernel
    def search(self, count: int) -> None:
        first, self.gain = 1, -(2**62)
        while count:
            for place in range(MEASURES * WIDTH):
                self.merits[place], self.parents[place] = -1e300, BEST
            for row in range(first, first + count):
                self.examine(row)
            first = 2 + ROOM - first
            count = self.lengthen(first)

    def examine(self, row: int) -> None:
        """Keep a conjunction if it is the best, and enter each useful test that could be added to it."""
        helped = self.gather(row, self.helps, 0)
        stop = self.gather(row, self.harms, helped)
        all_lost = self.weigh(-1, helped, stop)
        gain = self.weigh(-1, 0, helped) - all_lost
        if gain > self.gain or (gain == self.gain and self.lengths[row] < self.lengths[BEST]):
            self.gain = gain
            self.copy(row, BEST)
        for test in range(len(self.passes) if all_lost and self.lengths[row] < MAX_TESTS else 0):
            # A test must leave enough to beat the best, and rule something out.
            gained = self.weigh(test, 0, helped)
            lost = self.weigh(test, helped, stop) if gained > max(self.gain, 0) else all_lost
            if lost < all_lost:
                purity = gained / (gained + lost)
                self.enter(0, float(gained - lost), row, test)
                self.enter(1, gained * purity, row, test)
                self.enter(2, gained * purity * purity * purity * purity, row, test)

    def gather(self, row: int, examples: Ints, stop: int) -> int:
        for word in range(len(examples)):
            reached = examples[word]
            for place in range(self.lengths[row] if reached else 0):
                reached &= self.passes[self.tests[row, place], word]
            self.words[stop], self.reached[stop] = word, reached
            stop += int(reached != 0)
        return stop

    def weigh(self, test: int, start: int, stop: int) -> int:
        """The weight of those gathered examples that pass a test, or with -1 of them all."""
        weight = 0
        for place in range(start, stop):
            word = self.words[place]
            passing = self.passes[test, word] if test >= 0 else -1
            weight += count_ones(self.reached[place] & passing) * self.weights[word]
        return weight

    def enter(self, measure: int, merit: float, row: int, test: int) -> None:
        worst = measure * WIDTH
        for place in range(worst + 1, worst + WIDTH):
            worst = place if self.merits[place] <= self.merits[worst] else worst
        if merit > self.merits[worst]:
            self.merits[worst], self.parents[worst], self.added[worst] = merit, row, test

    def lengthen(self, first: int) -> int:
        """Write the next beam from the leaders, each once. Gives its number of rows."""
        row = first
        for place in range(MEASURES * WIDTH):
            if self.parents[place] != BEST:
                self.copy(self.parents[place], row)
                self.tests[row, self.lengths[row]], self.keys[row] = self.added[place], 0
                self.lengths[row] += 1
                for test in range(self.lengths[row]):
                    self.keys[row] = wrapping_add(self.keys[row], mix(self.tests[row, test] + 1))
                twin = first
                while self.keys[twin] != self.keys[row]:
                    twin += 1
                row += int(twin == row)
        return row - first

    def copy(self, source: int, row: int) -> None:
        self.lengths[row] = self.lengths[source]
        for place in range(self.lengths[source]):
            self.tests[row, place] = self.tests[source, place]
