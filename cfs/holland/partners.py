"""The active rules: those whose messages were obeyed or kept, and what they pledged for it."""

from animat.cfs.holland.auction import Auction
from animat.cfs.holland.bitmaps import SPILL, list_members
from animat.cfs.holland.classifiers import MAX_STRENGTH, VACANT, Classifiers
from animat.cfs.holland.matching import Situation
from animat.jit.arrays import Flags, Floats, Ints, flags, floats, ints
from animat.jit.bits import bit
from animat.jit.state import State


class Partners(State):
    """The rules that were active together in one channel."""

    saved = ("count", "slots", "pledges", "pledged")

    rules: Classifiers
    count: int
    slots: Ints
    pledges: Floats  # each one's bid at the time
    pledged: float  # their sum

    def __init__(self, rules: Classifiers) -> None:
        self.rules, self.slots, self.pledges = rules, ints(rules.capacity + SPILL), floats(rules.capacity)

    def enlist(self, bitmap: Ints, frozen: bool) -> None:
        """The rules in a bitmap pledge their bids."""
        rules, count = self.rules, 0
        for word in range(rules.matcher.words):
            count = list_members(self.slots, count, word, bitmap[word])
        uses = rules.frozen_uses if frozen else rules.uses
        pledged, highest, leader = 0.0, -1.0, 0
        for partner in range(count):
            rule = self.slots[partner]
            self.pledges[partner] = bid = rules.bid[rule]
            pledged += bid
            uses[rule] += 1
            highest, leader = max(highest, bid), rule if bid > highest else leader
        rules.decided[leader] += int(count > 0)
        self.count, self.pledged = count, pledged

    def release(self, rule: int) -> None:
        """A rule that leaves the rule list gives up its share."""
        for partner in range(self.count):
            if self.slots[partner] == rule:
                self.count -= 1
                self.pledged = max(0.0, self.pledged - self.pledges[partner])
                self.slots[partner], self.pledges[partner] = self.slots[self.count], self.pledges[self.count]
                return

    def restored(self) -> None:
        self.check("count", 0, self.rules.capacity)
        self.check("pledges", 0, MAX_STRENGTH)
        slots = self.slots[: self.count]
        fit = ((slots >= 0) & (slots < self.rules.capacity)).all() and len(set(slots)) == self.count
        if not fit or (self.rules.id[slots] == VACANT).any():
            raise ValueError("slots should name different rules of the rule list")


class Round(State):
    """What one cycle leaves to be settled: who was active in each channel, where, and for what reward."""

    saved = ("channels", "situation", "reward", "allowance", "unsettled")

    channels: tuple[Partners, ...]
    situation: Situation
    reward: float
    allowance: float
    unsettled: bool
    just_settled: bool  # in this cycle, so that the genetic algorithm breeds from it
    active: Flags  # by pool
    bitmap: Ints

    def __init__(self, auction: Auction) -> None:
        rules = auction.pools.rules
        # In the textbook's economy, a rule is active once however many channels it posts to.
        self.channels = tuple(
            Partners(rules) for _ in range(rules.tags.internal + 1 if rules.settings.pooled else 1)
        )
        self.situation, self.active = Situation(auction.bus), flags(len(auction.winners))
        self.bitmap = ints(len(rules.matcher.present))

    def enlist(self, auction: Auction, frozen: bool) -> None:
        for entry in range(auction.offered):
            pool = auction.winners[entry]
            self.active[pool] = entry < auction.count and auction.succeeded(pool)
        for channel in range(len(self.channels)):
            if self.find_active(auction, channel):
                self.channels[channel].enlist(self.bitmap, frozen)
            else:
                self.channels[channel].count, self.channels[channel].pledged = 0, 0.0
        self.situation.copy(auction.pools.situation)

    def forget(self) -> None:
        self.unsettled = self.just_settled = False
        for partners in self.channels:
            partners.count, partners.pledged = 0, 0.0

    def find_active(self, auction: Auction, channel: int) -> bool:
        """Fill `bitmap` with the rules behind a channel's active pools. False if there are none."""
        pools, rules, bitmap, found = auction.pools, auction.pools.rules, self.bitmap, False
        for word in range(rules.matcher.words):
            bitmap[word] = 0
        if channel < rules.tags.internal and auction.output.commands[channel] >= 0:
            command = rules.tags.first_command[channel] + auction.output.commands[channel]
            if pools.offered[command] and self.active[command]:
                found = True
                for word in range(rules.matcher.words):
                    bitmap[word] = rules.matcher.satisfied[word] & rules.giving[command, word]
        for offer in range(pools.offers):
            pool, rule = pools.offer_pool[offer], pools.offer_rule[offer]
            if self.active[pool] and (pools.channel[pool] == channel or len(self.channels) == 1):
                found = True
                bitmap[rule >> 6] |= bit(rule)
        return found
