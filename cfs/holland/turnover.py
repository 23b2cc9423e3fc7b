"""Births and deaths: how a new rule gets a place on the list, and how a rule loses one."""

from animat.cfs.holland.bitmaps import find
from animat.cfs.holland.brigade import Brigade
from animat.cfs.holland.journal import BANKRUPT, BLAMED, REPLACED, Journal
from animat.cfs.holland.rules import FIRST_STRENGTH, Rules
from animat.cfs.holland.tags import NONE
from animat.jit.arrays import Ints
from animat.jit.bits import WORD, lowest_one, without_lowest
from animat.jit.random import Stream
from animat.jit.state import State

CANDIDATES = 4  # for replacement


class Turnover(State):
    rules: Rules
    journal: Journal
    stream: Stream

    def __init__(self, rules: Rules, journal: Journal, stream: Stream) -> None:
        self.rules, self.journal, self.stream = rules, journal, stream

    def strength_to_bid(self, bid: float) -> float:
        """The strength at which the draft makes a bid."""
        specificity = self.rules.specificity_of(self.rules.draft)
        return bid / (self.rules.tuning.bid_ratio * specificity) if specificity else FIRST_STRENGTH

    def admit(self, strength: float, origin: int) -> bool:
        """Add the draft, unless it is a copy or no rule may make way for it."""
        rules = self.rules
        if find(rules.key, rules.words, rules.key_of(rules.draft)) >= 0:
            return False
        if rules.count == rules.capacity:
            victim = self.victim()
            if victim == NONE:
                return False
            self.remove(victim, REPLACED)
        rule = rules.add_draft(strength, origin)
        if self.journal.open:
            self.journal.born(rule)
        return True

    def victim(self) -> int:
        """The longest idle, or the weakest, of a few rules drawn at random."""
        rules = self.rules
        victim, least = NONE, 0.0
        for _ in range(CANDIDATES):
            rule = self.stream.below(rules.capacity)
            worth = rules.strength[rule] if rules.tuning.replace_weak else float(rules.last_active[rule])
            if not rules.protected[rule] and (victim == NONE or worth < least):
                victim, least = rule, worth
        return victim

    def remove_bankrupt(self, brigade: Brigade) -> None:
        """Only active rules can have lost strength. A protected one starts again instead."""
        rules = self.rules
        for place in range(brigade.count):
            rule = brigade.active[place]
            if rules.strength[rule] <= 0 and rules.id[rule] == brigade.active_ids[place]:
                if rules.protected[rule]:
                    rules.set_strength(rule, FIRST_STRENGTH)
                else:
                    self.remove(rule, BANKRUPT)

    def remove_blamed(self, satisfied: Ints, command: int) -> None:
        """After a punishment: the untried rules that offered the same command, whether or not they won."""
        rules = self.rules
        for word in range(rules.words):
            suspects = satisfied[word] & rules.alive[word]
            while suspects:
                rule, suspects = WORD * word + lowest_one(suspects), without_lowest(suspects)
                untried = rules.uses[rule] < rules.tuning.probation and not rules.protected[rule]
                if untried and rules.command(rule) == command:
                    self.remove(rule, BLAMED)

    def remove(self, rule: int, cause: int) -> None:
        if self.journal.open:
            self.journal.died(rule, cause)
        self.rules.remove(rule)
