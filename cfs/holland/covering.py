"""Covering: when no rule bids well for the present messages, make one that matches them."""

from animat.cfs.bits.strings import bit_at
from animat.cfs.holland.bitmaps import at_least
from animat.cfs.holland.brigade import Brigade
from animat.cfs.holland.offers import Offers
from animat.cfs.holland.rules import COVERING, MAX_STRENGTH, Rules
from animat.cfs.holland.shaping import Shaping
from animat.cfs.holland.turnover import Turnover
from animat.jit.arrays import Floats, floats
from animat.jit.random import Stream
from animat.jit.state import State

MEAN_RATE = 0.002  # of the running mean of bids
LEAST_BID = 0.1  # of a covering rule, as a share of the usual reward


class Covering(State):
    """Each effector is covered separately, and so, with `memory`, are the internal messages."""

    saved = ("usual_bid",)

    rules: Rules
    offers: Offers
    shaping: Shaping
    turnover: Turnover
    stream: Stream
    usual_bid: Floats  # by channel: the running mean of each step's mean bid paid

    def __init__(self, offers: Offers, shaping: Shaping, turnover: Turnover, stream: Stream) -> None:
        self.rules, self.offers, self.shaping, self.turnover = offers.rules, offers, shaping, turnover
        self.stream, self.usual_bid = stream, floats(offers.rules.tags.internal + 1) + 1

    def cover(self) -> None:
        tags, tuning = self.rules.tags, self.rules.tuning
        if tuning.cover_unmatched and self.offers.messages.inputs:
            for channel in range(tags.internal + int(tuning.memory)):
                options = 1 if channel == tags.internal else tags.command_counts[channel]
                if options and self.needed(channel) and self.add_rule(channel, options):
                    self.offers.collect()  # the new rule takes part in this cycle

    def needed(self, channel: int) -> bool:
        rules = self.rules
        enough = self.usual_bid[channel] if rules.tuning.cover_weak else 0.0
        for word in range(rules.words):
            if self.offers.satisfied[word] & rules.serving[channel, word] & at_least(rules.bid, word, enough):
                return False
        return True

    def add_rule(self, channel: int, options: int) -> bool:
        """Try a random command and, if that is a remembered mistake, one other."""
        rules, command = self.rules, self.stream.below(options)
        for _ in range(min(2, options)):
            self.draft_conditions(channel == rules.tags.internal)
            rules.tags.spell(channel, command, rules.patterns, rules.action_row(rules.draft))
            if self.shaping.shape_draft():
                bid = max(self.usual_bid[channel], LEAST_BID * self.shaping.mistakes.appetite.unit())
                return self.turnover.admit(self.turnover.strength_to_bid(bid), COVERING)
            command = (command + 1 + self.stream.below(options - 1)) % options
        return False

    def draft_conditions(self, passes_through: bool) -> None:
        """One condition for each input in turn and, with `memory`, one for the internal message."""
        rules, messages = self.rules, self.offers.messages
        sources = messages.inputs + int(rules.tuning.memory)
        # The first condition decides what is passed through, so any message may come first.
        shuffled = passes_through or rules.conditions < sources
        first = self.stream.below(min(sources, messages.count)) if shuffled else 0
        for condition in range(rules.conditions):
            row, message = rules.row(rules.draft, condition), (first + condition) % sources
            if message < messages.count:
                self.draft_condition(row, message, condition > 0)
            else:
                self.draft_anything(row)

    def draft_condition(self, row: int, message: int, may_negate: bool) -> None:
        rules, bits, tags = self.rules, self.offers.messages.bits, self.rules.tags
        stop = tags.stop_of[bits[message, 0] & tags.mask]
        rules.patterns.cover(row, bits, message, tags.width, stop, rules.tuning.wildcards, self.stream)
        rules.negated[row] = False
        if may_negate and stop > tags.width and self.stream.chance(rules.tuning.negation):
            # With one bit turned against the message, the negated pattern still holds.
            position = tags.width + self.stream.below(stop - tags.width)
            rules.patterns.specify(row, position, 1 - bit_at(bits, message, position))
            rules.negated[row] = True

    def draft_anything(self, row: int) -> None:
        """With no internal message to read, a condition that the first input always meets."""
        rules, width = self.rules, self.rules.tags.width
        rules.patterns.cover(row, self.offers.messages.bits, 0, width, width, 1.0, self.stream)
        rules.negated[row] = False

    def rescale(self, factor: float) -> None:
        """Bids start as if rewards were 1. The first real one puts all that was guessed on its scale."""
        rules = self.rules
        for channel in range(len(self.usual_bid)):
            self.usual_bid[channel] = min(factor * self.usual_bid[channel], MAX_STRENGTH)
        for rule in range(rules.capacity):
            if rules.born[rule] > 0:
                rules.set_strength(rule, factor * rules.strength[rule])

    def watch(self, brigade: Brigade) -> None:
        """Follow the bids that were just paid."""
        rules = self.rules
        for channel in range(rules.tags.internal + int(rules.tuning.memory)):
            total, count = 0.0, 0
            for place in range(brigade.count):
                rule = brigade.active[place]
                serves = rules.serving[channel, rule >> 6] >> (rule & 63) & 1
                total, count = total + serves * brigade.bids[place], count + serves
            if count:
                self.usual_bid[channel] += MEAN_RATE * (total / count - self.usual_bid[channel])
