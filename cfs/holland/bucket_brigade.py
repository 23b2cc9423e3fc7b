"""The bucket brigade: active rules pay their bids to the rules that set the stage for them."""

import math
from typing import ClassVar

from animat.cfs.holland.auction import Auction
from animat.cfs.holland.classifiers import TINY, Classifiers
from animat.cfs.holland.constants import (
    AVERAGING,
    HEAD_START,
    MEMORY_TRACE,
    OVERWRITING_TAX,
    SETTLED_RATE,
)
from animat.cfs.holland.observer import Observer
from animat.cfs.holland.partners import Partners, Round
from animat.cfs.holland.stakes import Stakes
from animat.jit.state import State, bounded, kernel, virtual


class Brigade(State):
    """What the two economies share: they know who is active now, and who was a step ago."""

    saved: ClassVar[tuple[str, ...]] = ("rounds", "turn", "stakes")

    rules: Classifiers
    auction: Auction
    observer: Observer
    rounds: tuple[Round, ...]  # the latest two, used in turn
    turn: int = bounded(0, 1)  # which of those is the latest
    stakes: tuple[Stakes, ...]  # by channel; the textbook's economy has none
    planned_steps: int
    shared: bool  # other robots learn in the same rule list

    def __init__(self, auction: Auction, observer: Observer) -> None:
        self.rules, self.auction, self.observer = auction.pools.rules, auction, observer
        self.rounds = (Round(auction), Round(auction))
        self.stakes = tuple(Stakes(self.rules) for _ in self.rounds[0].channels if self.rules.settings.pooled)

    def enlist(self, frozen: bool) -> None:
        """The rules behind the messages that were obeyed or kept become active."""
        self.turn = 1 - self.turn
        self.rounds[self.turn].enlist(self.auction, frozen)
        if frozen:
            self.rounds[0].unsettled = self.rounds[1].unsettled = False
            self.end_stakes()

    @virtual
    def pay(self, reward: float, terminated: bool, truncated: bool) -> None:
        """Move strength for this step. After a truncated episode, the pools show where it was cut off."""
        raise NotImplementedError

    def end_stakes(self) -> None:
        for stakes in self.stakes:
            stakes.lapsed = True

    def release(self, rule: int) -> None:
        """Forget a rule that is leaving the rule list."""
        for past in self.rounds:
            for partners in past.channels:
                partners.release(rule)
        for stakes in self.stakes:
            stakes.stake[rule] = 0.0
        self.auction.release(rule)

    def forget(self) -> None:
        """Forget every rule."""
        for past in self.rounds:
            past.forget()
        self.end_stakes()


class PooledBrigade(Brigade):
    """Partners get the reward and most of what the next partners pledge, and share the profit or loss.

    This is SARSA(lambda) (Rummery and Niranjan, 1994), with rules for features. A pooled bid is the value
    of a command, and the profit is the temporal-difference error. Each channel keeps its own accounts,
    and gets the whole reward.
    """

    saved = ("steps", "usual_income", "usual_cost", "usual_td_error")

    steps: int = bounded(0, 2**62)
    usual_income: float = bounded(0, math.inf)  # a running mean of the size of incomes
    usual_td_error: float = bounded(0, math.inf)  # a running mean of the size of profits and losses
    usual_cost: float = bounded(0, math.inf)  # a running mean of the negative rewards

    @kernel
    def pay(self, reward: float, terminated: bool, truncated: bool) -> None:
        """Settle the accounts of the step before and, if the episode is over, those of this step too."""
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
        if now.just_settled:
            self.end_stakes()

    def settle(self, steps_ago: int, channel: int, next_pledges: float) -> None:
        """profit = reward + allowance + discount x next pledges - own pledges, shared out by stake."""
        settings, past = self.rules.settings, self.rounds[self.turn ^ steps_ago]
        partners, stakes = past.channels[channel], self.stakes[channel]
        internal = channel == self.rules.tags.internal
        passed_back = settings.discount * next_pledges
        if internal and past.overwrote:
            passed_back *= 1 - OVERWRITING_TAX
        if partners.count:
            if self.shared:  # Others have moved these bids since. Each would else make the same correction.
                partners.pledge_again()
            income = past.reward + past.allowance + passed_back
            profit = income - partners.pledged
            self.note(partners, income, profit)
            head_start = HEAD_START * self.usual_income / partners.count + TINY
            stakes.renew(
                partners, head_start, settings.discount * (MEMORY_TRACE if internal else settings.trace)
            )
            stakes.pay(partners, profit, self.fee(), self.learning_rate())
        if self.observer.listening:
            self.observer.settled(steps_ago, channel, passed_back)

    def note(self, partners: Partners, income: float, profit: float) -> None:
        rate = max(AVERAGING, 1 / self.steps)
        self.usual_income += rate * (abs(income) - self.usual_income)
        self.usual_td_error += rate * (abs(profit) - self.usual_td_error)
        partners.relative_error = profit / (self.usual_td_error + TINY)

    def allowance(self, reward: float, terminated: bool) -> float:
        """Bids cannot be negative, so a task that only charges needs something to be paid for each step."""
        settings = self.rules.settings
        self.usual_cost += max(AVERAGING, 1 / self.steps) * (max(-reward, 0.0) - self.usual_cost)
        # An ending is paid for all the steps that it cuts off, so that it neither gains nor loses by that.
        # With no discount, those are taken to be as many as the usual cost is averaged over.
        steps = 1 / max(1 - settings.discount, AVERAGING) if terminated else 1.0
        return settings.allowance * self.usual_cost * steps

    def fee(self) -> float:
        return self.rules.settings.fee * self.usual_income

    def learning_rate(self) -> float:
        """It is in strength for each unit of gain. With `settle` it falls in a straight line."""
        settings = self.rules.settings
        left = max(1 - self.steps / self.planned_steps, SETTLED_RATE) if settings.settle else 1.0
        return settings.learning_rate * left / settings.bid_ratio
