"""The genetic algorithm, Michigan style: each rule is an individual, and one child is bred at a time."""

from animat.cfs.holland.bitmaps import nth_member
from animat.cfs.holland.covering import Covering
from animat.cfs.holland.offers import Offers
from animat.cfs.holland.rules import BREEDING, Rules
from animat.cfs.holland.tags import NONE
from animat.jit.bits import count_ones
from animat.jit.random import Stream
from animat.jit.state import State


class Genetics(State):
    """Breeds among the rules that matched, so that a child suits the situation that its parents share."""

    rules: Rules
    offers: Offers
    covering: Covering
    stream: Stream

    def __init__(self, covering: Covering, stream: Stream) -> None:
        self.rules, self.offers, self.covering, self.stream = (
            covering.rules,
            covering.offers,
            covering,
            stream,
        )

    def breed(self) -> None:
        rules, turnover, matched = self.rules, self.covering.turnover, self.count_matched()
        if not matched:
            return
        parent = self.tournament(matched)
        rules.copy(rules.draft, parent)
        if self.stream.chance(rules.tuning.crossover):
            self.cross(self.tournament(matched))
        self.mutate(parent)
        if self.covering.shaping.shape_draft():
            turnover.admit(turnover.strength_to_bid(rules.tuning.inheritance * rules.bid[parent]), BREEDING)

    def count_matched(self) -> int:
        satisfied, count = self.offers.satisfied, 0
        for word in range(self.rules.words):
            satisfied[word] &= self.rules.alive[word]  # some have just been removed
            count += count_ones(satisfied[word])
        return count

    def tournament(self, matched: int) -> int:
        """The higher bidder of two matching rules."""
        one = nth_member(self.offers.satisfied, self.rules.words, self.stream.below(matched))
        other = nth_member(self.offers.satisfied, self.rules.words, self.stream.below(matched))
        return one if self.rules.bid[one] >= self.rules.bid[other] else other

    def cross(self, mate: int) -> None:
        """One-point crossover of the joined conditions, if they read the same kinds of message."""
        rules, tags = self.rules, self.rules.tags
        payloads = 0
        for condition in range(rules.conditions):
            mine, theirs = rules.row(rules.draft, condition), rules.row(mate, condition)
            same_tag = tags.of(rules.patterns, mine) == tags.of(rules.patterns, theirs)
            if not same_tag or rules.negated[mine] != rules.negated[theirs]:
                return
            payloads += tags.stop(rules.patterns, mine) - tags.width
        rules.copy(rules.mate, mate)
        point = self.stream.below(payloads)
        for condition in range(rules.conditions):
            row = rules.row(rules.draft, condition)
            stop = tags.stop(rules.patterns, row)
            rules.patterns.cross(row, rules.row(rules.mate, condition), tags.width + max(point, 0), stop)
            point -= stop - tags.width

    def mutate(self, parent: int) -> None:
        """Flip positions between `#` and the bit of the message that the parent matched."""
        rules, tags, tuning, messages = self.rules, self.rules.tags, self.rules.tuning, self.offers.messages
        for condition in range(rules.conditions):
            row = rules.row(rules.draft, condition)
            for message in range(messages.count):
                if rules.patterns.matches(rules.row(parent, condition), messages.bits, message):
                    stop = tags.stop(rules.patterns, row)
                    rules.patterns.mutate(
                        row, messages.bits, message, tags.width, stop, tuning.mutation, self.stream
                    )
                    break
        channel = rules.channel(parent)
        if channel != NONE and channel != tags.internal and self.stream.chance(tuning.action_mutation):
            command = self.stream.below(tags.command_counts[channel])
            tags.spell(channel, command, rules.patterns, rules.action_row(rules.draft))
