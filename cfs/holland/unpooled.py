"""Frozen rules that were learned before bids were pooled, as those of a format 1 file were.

Each of them guesses the whole payoff alone, so adding up all their bids can make them drive badly. Their
file's `support` option says how a command got its bid. The first step of learning drops it.
"""

from animat.cfs.holland.bidding import Pools
from animat.cfs.holland.bitmaps import NO_MORE, next_member
from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.portable import log
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual

SUPPORTS = ("sum", "best", "drawn")
SUM, BEST, DRAWN = range(3)
PLACES = 8  # for rules that are drawn


class Unpooled(State):
    saved = ("support",)

    pools: Pools
    stream: Stream
    support: int
    winners: Ints
    ranks: Floats

    def __init__(self, pools: Pools, stream: Stream) -> None:
        self.pools, self.stream, self.winners, self.ranks = pools, stream, ints(PLACES), floats(PLACES)

    @virtual
    @kernel
    def bid_again(self) -> None:
        """Give each command its highest single bid, or the sum of those among a few that are drawn by bid."""
        pools, rules, matcher = self.pools, self.pools.rules, self.pools.rules.matcher
        for command in range(rules.tags.commands):
            pools.bid[command] = 0.0
        for place in range(PLACES):
            self.winners[place], self.ranks[place] = NO_MORE, 0.0
        rule = next_member(matcher.satisfied, matcher.words, 0)
        while rule != NO_MORE:
            command = rules.group(rule)
            if command < rules.tags.commands and self.support == BEST:
                pools.bid[command] = max(pools.bid[command], rules.bid[rule])
            elif command < rules.tags.commands:
                self.enter(rule)
            rule = next_member(matcher.satisfied, matcher.words, rule + 1)
        for rule in self.winners:
            if rule != NO_MORE:
                pools.bid[rules.group(rule)] += rules.bid[rule]

    def enter(self, rule: int) -> None:
        """Those with the highest bids over an exponential deviate are a draw in proportion to bid."""
        rank, lowest = self.pools.rules.bid[rule] / (1e-300 - log(1 - self.stream.uniform())), 0
        for place in range(PLACES):
            lowest = place if self.ranks[place] < self.ranks[lowest] else lowest
        if rank > self.ranks[lowest]:
            self.winners[lowest], self.ranks[lowest] = rule, rank

    def restored(self) -> None:
        self.check("support", SUM, DRAWN)
