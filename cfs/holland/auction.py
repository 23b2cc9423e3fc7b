"""The auction: when there are more offers than places, winners are drawn in proportion to their bids."""

from animat.cfs.holland.bitmaps import members
from animat.cfs.holland.messages import Winners
from animat.cfs.holland.offers import Offers
from animat.jit.arrays import Floats, Ints, Ints2D, floats, ints
from animat.jit.bits import WORD, bit, lowest_one, without_lowest
from animat.jit.lanes import LANES, load, maximum, spread, store, true_lanes, where
from animat.jit.random import Stream
from animat.jit.state import State

LEAST_WEIGHT = 1e-200  # so that bids of 0 share the places that nobody else takes
SPARE_DRAWS = 1


class Auction(State):
    """The roulette wheel lays the offers' bids out in eight columns, to sum them eight at a time."""

    offers: Offers
    winners: Winners
    stream: Stream
    stretches: int  # of eight rows, each holding one word of offers
    sums: Floats  # [row and column, flattened]: the running sum down each column
    starts: Floats  # where each column begins on the wheel, and where the last ends
    message: Ints  # by stretch, like the next
    word: Ints
    drawn: Ints2D  # a message and a rule for each draw

    def __init__(self, offers: Offers, winners: Winners, stream: Stream) -> None:
        self.offers, self.winners, self.stream = offers, winners, stream
        words = offers.by_message.size
        self.sums, self.starts = floats(WORD * words), floats(LANES + 1)
        self.message, self.word = ints(words), ints(words)
        self.drawn = ints(len(winners.rule) + SPARE_DRAWS, 2)

    def hold(self) -> None:
        winners, places = self.winners, len(self.winners.rule)
        winners.count = 0
        if self.offers.count <= places:
            self.accept_all()
            return
        # Drawing again when a winner comes up twice is the same as drawing without replacement.
        while winners.count < places:
            self.build_wheel()
            draws, drawn = places - winners.count + SPARE_DRAWS, self.drawn
            for draw in range(draws):  # all at once, so that the processor overlaps them
                self.spin(draw)
            for draw in range(draws):
                message, rule = drawn[draw, 0], drawn[draw, 1]
                if winners.count < places and self.offers.by_message[message, rule >> 6] & bit(rule):
                    self.accept(message, rule)

    def accept(self, message: int, rule: int) -> None:
        winners = self.winners
        winners.rule[winners.count], winners.source[winners.count] = rule, message
        winners.count += 1
        self.offers.by_message[message, rule >> 6] ^= bit(rule)

    def accept_all(self) -> None:
        """Every offer wins, in the order of the rules."""
        offers = self.offers
        for word in range(offers.rules.words):
            satisfied = offers.satisfied[word]
            while satisfied:
                rule = WORD * word + lowest_one(satisfied)
                for message in range(offers.messages.count):
                    if offers.by_message[message, word] & bit(rule):
                        self.accept(message, rule)
                satisfied = without_lowest(satisfied)

    def build_wheel(self) -> None:
        offers, bids, sums = self.offers, self.offers.rules.bid, self.sums
        running, filled = spread(0.0), 0
        for message in range(offers.messages.count):
            for word in range(offers.rules.words):
                offering = offers.by_message[message, word]
                if offering:
                    for first in range(0, WORD, LANES):
                        weights = maximum(load(bids, WORD * word + first), LEAST_WEIGHT)
                        running = running + where(members(offering, first), weights, 0.0)
                        store(sums, WORD * filled + first, running)
                    self.message[filled], self.word[filled] = message, word
                    filled += 1
        self.stretches, total = filled, 0.0
        for column in range(LANES):
            total += sums[WORD * filled - LANES + column]
            self.starts[column + 1] = total

    def spin(self, draw: int) -> None:
        """Note the message and the rule of the offer at a random point of the wheel."""
        point, sums = self.stream.uniform() * self.starts[LANES], self.sums
        column = lowest_one(true_lanes(load(self.starts, 1) > point) | 1 << LANES - 1)
        point -= self.starts[column]
        # Counting beats a binary search here, whose branches would be mispredicted half the time.
        stretch = row = 0
        for earlier in range(self.stretches - 1):
            stretch += int(sums[WORD * earlier + WORD - LANES + column] <= point)
        for earlier in range(LANES - 1):
            row += int(sums[WORD * stretch + LANES * earlier + column] <= point)
        self.drawn[draw, 0] = self.message[stretch]
        self.drawn[draw, 1] = WORD * self.word[stretch] + LANES * row + column
