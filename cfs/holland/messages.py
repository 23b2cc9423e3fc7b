"""The message list, and the messages that the auction's winners post for the next one."""

from animat.cfs.bits.strings import words_for
from animat.cfs.holland.rules import NOBODY, Rules
from animat.jit.arrays import Flags, Floats, Ints, Ints2D, flags, floats, ints
from animat.jit.state import State

MAX_PLACES = 1024


class Winners(State):
    """One row for each place that a rule has won."""

    saved = ("count", "bits", "rule", "rule_id", "channel", "stays")

    count: int
    bits: Ints2D
    rule: Ints  # its slot
    rule_id: Ints
    channel: Ints
    stays: Flags  # it will be on the next list
    bid: Floats
    source: Ints  # the message that matched the first condition
    option: Ints  # what it asks of its channel: the same number for the same command or message
    active: Flags  # its rule pays and earns

    def __init__(self, places: int, length: int) -> None:
        self.bits, self.stays, self.active = ints(places, words_for(length)), flags(places), flags(places)
        self.rule, self.rule_id, self.channel, self.source, self.option = (ints(places) for _ in range(5))
        self.bid = floats(places)

    def post(self, rules: Rules, messages: Ints2D) -> None:
        """Write each winner's message: its action, with every `#` filled from the message it matched."""
        bits, care, value = self.bits, rules.patterns.care, rules.patterns.value
        for word in range(bits.shape[1]):
            for winner in range(self.count):
                action, source = rules.action_row(self.rule[winner]), self.source[winner]
                bits[winner, word] = value[action, word] | messages[source, word] & ~care[action, word]
        for winner in range(self.count):
            rule = self.rule[winner]
            self.rule_id[winner], self.bid[winner] = rules.id[rule], rules.bid[rule]
            self.channel[winner] = rules.tags.channel_of[bits[winner, 0] & rules.tags.mask]

    def mean_active_bid(self) -> float:
        total, count = 0.0, 0
        for winner in range(self.count):
            active = int(self.active[winner])
            total, count = total + active * self.bid[winner], count + active
        return total / max(count, 1)


class MessageBuffer(State):
    """The inputs, which always have a place, and then what rules posted in the last cycle."""

    count: int
    inputs: int
    bits: Ints2D
    poster: Ints  # its slot
    poster_id: Ints  # NOBODY for an input

    def __init__(self, room: int, length: int) -> None:
        self.bits, self.poster, self.poster_id = ints(room, words_for(length)), ints(room), ints(room)

    def refill(self, inputs: Ints2D, winners: Winners) -> None:
        self.count, self.inputs = 0, len(inputs)
        for row in range(len(inputs)):
            self.append(inputs, row, 0, NOBODY)
        for winner in range(winners.count):
            if winners.stays[winner]:
                self.append(winners.bits, winner, winners.rule[winner], winners.rule_id[winner])

    def append(self, messages: Ints2D, row: int, poster: int, poster_id: int) -> None:
        place = self.count
        for word in range(self.bits.shape[1]):
            self.bits[place, word] = messages[row, word]
        self.poster[place], self.poster_id[place], self.count = poster, poster_id, place + 1
