"""Births and deaths: how a new rule gets a place on the rule list, and how a rule loses one."""

from animat.cfs.holland.bucket_brigade import Brigade
from animat.cfs.holland.classifiers import Classifiers
from animat.cfs.holland.constants import CANDIDATES, GRACE, YOUTH
from animat.cfs.holland.observer import BANKRUPT, REPLACED, Observer
from animat.cfs.holland.partners import Partners
from animat.cfs.holland.tags import NONE
from animat.jit.bits import WORD, lowest_one, shift_left, without_lowest
from animat.jit.lanes import LANES, load, true_lanes
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual


class Sharers(State):
    """The brigades of all the robots that use one rule list. Most lists have only one."""

    brigades: tuple[Brigade, ...]

    def __init__(self) -> None:
        self.brigades = ()

    def release(self, rule: int) -> None:
        for brigade in self.brigades:
            brigade.release(rule)


class Turnover(State):
    """Protected rules and default rules are never removed."""

    rules: Classifiers
    brigade: Brigade
    sharers: Sharers
    observer: Observer
    stream: Stream

    def __init__(self, brigade: Brigade, sharers: Sharers, stream: Stream) -> None:
        self.rules, self.observer = brigade.rules, brigade.observer
        self.brigade, self.sharers, self.stream = brigade, sharers, stream

    @virtual
    @kernel
    def admit(self, strength: float, origin: int) -> bool:
        """Add the draft, unless it is a copy or no rule can make way for it."""
        rules = self.rules
        if rules.holds(rules.key_of(rules.draft)):
            return False
        if rules.count == rules.capacity:
            victim = self.victim()
            if victim == NONE:
                return False
            self.remove(victim, REPLACED)
        rule = rules.add_draft(strength, origin)
        if self.observer.listening:
            self.observer.born(rule)
        return True

    def victim(self) -> int:
        """The lowest bidder of a few rules that have had time to earn. In the textbook, the weakest."""
        rules, pooled = self.rules, self.rules.settings.pooled
        victim, least = NONE, 0.0
        for _ in range(CANDIDATES):
            rule = self.stream.below(rules.capacity)
            worth = rules.bid[rule] if pooled else rules.strength[rule]
            young = pooled & (rules.clock - rules.born[rule] <= YOUTH)
            better = (not young) & self.removable(rule) & ((victim == NONE) | (worth < least))
            victim, least = rule if better else victim, worth if better else least
        return victim

    def remove_bankrupt(self, partners: Partners) -> None:
        rules = self.rules
        for word in range(rules.matcher.words):
            if partners.bitmap[word]:
                broke = 0
                for first in range(0, WORD, LANES):
                    slot = WORD * word + first
                    lanes = (load(rules.strength, slot) == 0) & (load(rules.uses, slot) > GRACE)
                    broke |= shift_left(true_lanes(lanes), first)
                broke &= partners.bitmap[word]
                while broke:
                    rule, broke = WORD * word + lowest_one(broke), without_lowest(broke)
                    if self.removable(rule):
                        self.remove(rule, BANKRUPT)

    def removable(self, rule: int) -> bool:
        return not (self.rules.protected[rule] | self.rules.default[rule])

    def remove(self, rule: int, cause: int) -> None:
        if self.observer.listening:
            self.observer.dying(rule, cause)
        self.sharers.release(rule)
        self.rules.remove(rule)


class Discovery(State):
    """A genetic algorithm, Michigan style: each rule is an individual, and children are bred one by one."""

    rules: Classifiers
    turnover: Turnover
    observer: Observer
    stream: Stream

    def __init__(self, turnover: Turnover) -> None:
        self.rules, self.turnover = turnover.rules, turnover
        self.observer, self.stream = turnover.observer, turnover.stream

    @virtual
    def breed(self) -> None:
        """Do one step's breeding."""
        raise NotImplementedError
