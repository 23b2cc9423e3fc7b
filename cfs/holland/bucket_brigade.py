"""The bucket brigade: active rules pay their bids to the rules that set the stage for them."""

import math
from typing import ClassVar

from animat.cfs.holland.auction import Auction
from animat.cfs.holland.bitmaps import NO_MORE, members
from animat.cfs.holland.classifiers import MAX_STRENGTH, Classifiers
from animat.cfs.holland.constants import (
    AVERAGING,
    HEAD_START,
    OVERWRITING_TAX,
    SETTLED_RATE,
    SLOWING_STEPS,
    YOUNG_USES,
)
from animat.cfs.holland.observer import OUTSIDE, Observer
from animat.cfs.holland.partners import Partners, Round
from animat.cfs.message_list import NO_RULE
from animat.jit.bits import WORD
from animat.jit.lanes import LANES, load, maximum, minimum, where
from animat.jit.state import State, kernel, virtual

TINY = 1e-200  # keeps a divisor above 0
LONGEST_HORIZON = 1000.0  # steps of allowance paid for an ending, when nothing is discounted


class Brigade(State):
    """What the two economies share: they know who is active now, and who was a step ago."""

    saved: ClassVar[tuple[str, ...]] = ("rounds", "turn")

    rules: Classifiers
    auction: Auction
    observer: Observer
    rounds: tuple[Round, ...]  # the latest two, used in turn
    turn: int
    planned_steps: int

    def __init__(self, auction: Auction, observer: Observer) -> None:
        self.rules, self.auction, self.observer = auction.pools.rules, auction, observer
        self.rounds = (Round(auction), Round(auction))

    def enlist(self, frozen: bool) -> None:
        """The rules behind the messages that were obeyed or kept become active."""
        self.turn = 1 - self.turn
        self.rounds[self.turn].enlist(self.auction, frozen)
        if frozen:
            self.rounds[0].unsettled = self.rounds[1].unsettled = False

    @virtual
    def pay(self, reward: float, terminated: bool, truncated: bool) -> None:
        """Move strength for this step. After a truncated episode, the pools show where it was cut off."""
        raise NotImplementedError

    def release(self, rule: int) -> None:
        """Forget a rule that is leaving the rule list."""
        for past in self.rounds:
            for partners in past.channels:
                partners.release(rule)
        bus = self.auction.bus
        for row in range(bus.detectors, bus.count):
            if bus.posters[row] == rule:
                bus.posters[row] = NO_RULE

    def restored(self) -> None:
        self.check("turn", 0, 1)


class PooledBrigade(Brigade):
    """Partners get the reward and most of what the next partners pledge, and share the profit or loss.

    A pooled bid so settles at the discounted payoff that its message brings. Each channel keeps its own
    accounts, and gets the whole reward.
    """

    saved = ("steps", "usual_income", "usual_cost", "usual_surprise")

    steps: int
    usual_income: float  # a running mean of its size
    usual_surprise: float  # a running mean of the size of profits and losses
    head_start: float  # of the latest settlement, like the next
    profit_per_stake: float
    usual_cost: float  # a running mean of the negative rewards

    @kernel
    def pay(self, reward: float, terminated: bool, truncated: bool) -> None:
        now, before = self.rounds[self.turn], self.rounds[1 - self.turn]
        self.steps += 1
        now.reward, now.allowance = reward, self.allowance(reward, terminated)
        before.just_settled, now.just_settled = before.unsettled, terminated or truncated
        before.unsettled, now.unsettled = False, not now.just_settled
        for channel in range(len(now.channels)):
            if not before.just_settled:
                before.channels[channel].disband()
            self.settle(1, channel, now.channels[channel].pledged)
            if now.just_settled:
                self.settle(0, channel, 0.0 if terminated else self.auction.pools.highest_bid(channel))

    def allowance(self, reward: float, terminated: bool) -> float:
        """Bids cannot be negative, so a task that only charges needs something to be paid for each step."""
        settings = self.rules.settings
        self.usual_cost += max(AVERAGING, 1 / self.steps) * (max(-reward, 0.0) - self.usual_cost)
        # An ending is paid for all the steps that it cuts off, so that it neither gains nor loses by that.
        steps = 1 / max(1 - settings.discount, 1 / LONGEST_HORIZON) if terminated else 1.0
        return settings.allowance * self.usual_cost * steps

    def settle(self, steps_ago: int, channel: int, next_pledges: float) -> None:
        past = self.rounds[self.turn ^ steps_ago]
        partners, passed_back = past.channels[channel], self.rules.settings.discount * next_pledges
        if past.overwrote and channel == self.rules.tags.internal:
            passed_back *= 1 - OVERWRITING_TAX
        if partners.count:
            income, rate = past.reward + past.allowance + passed_back, max(AVERAGING, 1 / self.steps)
            profit = income - partners.pledged
            self.usual_income += rate * (abs(income) - self.usual_income)
            self.usual_surprise += rate * (abs(profit) - self.usual_surprise)
            partners.surprise = profit / (self.usual_surprise + TINY)
            self.share(partners, profit)
        if self.observer.listening:
            self.observer.settled(steps_ago, channel, passed_back)

    def share(self, partners: Partners, profit: float) -> None:
        """Split the profit or loss, and the fees, in proportion to the partners' stakes."""
        rules, settings, count = self.rules, self.rules.settings, partners.count
        fee, head_starts = settings.fee * self.usual_income, HEAD_START * self.usual_income + TINY
        self.head_start = head_starts / count
        self.profit_per_stake = (profit + fee * count) / (partners.pledged + head_starts)
        rate, slowest = self.learning_rate() / settings.bid_ratio, self.slowing()
        # A partner gains profit_per_stake * (pledge + head_start) - fee.
        slope, offset = rate * self.profit_per_stake, rate * (self.profit_per_stake * self.head_start - fee)
        for word in range(rules.matcher.words):
            sharing = partners.bitmap[word]
            if sharing:
                for slot in range(WORD * word, WORD * word + WORD, LANES):  # eight rules at a time
                    strength, gain = load(rules.strength, slot), slope * load(partners.pledges, slot) + offset
                    youth = maximum(YOUNG_USES / (load(rules.uses, slot) + float(YOUNG_USES)), slowest)
                    change = youth * load(rules.pace, slot) * gain
                    moved = minimum(maximum(strength + change, 0.0), MAX_STRENGTH)
                    rules.set_strengths(slot, where(members(sharing, slot), moved, strength))

    def learning_rate(self) -> float:
        """With `settle` it falls in a straight line over the planned run."""
        settings = self.rules.settings
        left = max(1 - self.steps / self.planned_steps, SETTLED_RATE) if settings.settle else 1.0
        return settings.learning_rate * left

    def slowing(self) -> float:
        """Old rules slow down with the system's age, and more where incomes are hard to foresee."""
        noise = self.usual_surprise / (self.usual_income + TINY)
        return 1 / (1 + min(noise, 1.0) * self.rules.clock * (1 / SLOWING_STEPS))

    def restored(self) -> None:
        super().restored()
        self.check("steps", 0, 2**62)
        for name in ("usual_income", "usual_cost", "usual_surprise"):
            self.check(name, 0, math.inf)


class TextbookBrigade(Brigade):
    """Each winner pays its bid to the posters of the messages that it matched, and gets the whole reward."""

    @kernel
    def pay(self, reward: float, terminated: bool, truncated: bool) -> None:
        winners = self.rounds[self.turn].channels[0]
        rule = NO_MORE
        for _ in range(winners.count):
            rule = winners.next(rule + 1)
            self.pay_suppliers(rule, winners.pledges[rule])
        self.reward(reward)

    @kernel
    def reward(self, reward: float) -> None:
        winners = self.rounds[self.turn].channels[0]
        rule = NO_MORE
        for _ in range(winners.count):
            rule = winners.next(rule + 1)
            self.transfer(OUTSIDE, rule, reward)

    def pay_suppliers(self, rule: int, bid: float) -> None:
        """A bid is split equally among the messages matched. What no rule gets is tax."""
        situation, matched, supplied = self.rounds[self.turn].situation, 0, 0
        for message in range(situation.count):
            matched += int(self.reads(rule, message))
        share = self.rules.settings.discount / matched
        for message in range(situation.count):
            if situation.posters[message] != NO_RULE and self.reads(rule, message):
                self.transfer(rule, situation.posters[message], share * bid)
                supplied += 1
        self.transfer(rule, OUTSIDE, bid * (1 - self.rules.settings.discount * supplied / matched))

    def reads(self, rule: int, message: int) -> bool:
        rules = self.rules
        for row in range(rules.row(rule, 0), rules.action_row(rule)):
            if rules.patterns.matches(row, self.rounds[self.turn].situation.bits, message):
                return True
        return False

    def transfer(self, payer: int, payee: int, amount: float) -> None:
        rules = self.rules
        if payer != OUTSIDE:
            rules.set_strength(payer, rules.strength[payer] - amount)
        if payee != OUTSIDE:
            rules.set_strength(payee, rules.strength[payee] + amount)
        if self.observer.listening and amount:
            self.observer.paid(payer, payee, amount)
