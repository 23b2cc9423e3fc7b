"""The active rules: those whose messages were obeyed or kept, and what they pledged for it."""

from animat.cfs.bits.matching import aligned
from animat.cfs.holland.auction import Auction
from animat.cfs.holland.bitmaps import largest, members, next_member, slots_in, total
from animat.cfs.holland.classifiers import MAX_STRENGTH, VACANT, Classifiers
from animat.cfs.holland.matching import Situation
from animat.cfs.holland.tags import NONE
from animat.jit.arrays import Flags, Floats, Ints, flags, floats, ints
from animat.jit.bits import WORD, bit, count_ones, lowest_one, shift_left
from animat.jit.lanes import LANES, load, maximum, spread, store, true_lanes, where
from animat.jit.state import State, bounded


class Partners(State):
    """The rules that were active together in one channel."""

    saved = ("bitmap", "pledges", "pledged")

    rules: Classifiers
    bitmap: Ints
    count: int
    pledges: Floats = bounded(0, MAX_STRENGTH)  # by slot: each partner's bid at the time
    pledged: float = bounded(0, lambda self: MAX_STRENGTH * len(self.pledges))  # their sum
    relative_error: float  # their profit (the TD error) over the usual size of a profit or loss
    lanes: Floats

    def __init__(self, rules: Classifiers) -> None:
        self.rules, self.lanes = rules, floats(LANES)
        self.bitmap, self.pledges = ints(len(rules.matcher.present)), aligned(floats(len(rules.bid)))

    def pledge(self, frozen: bool) -> None:
        """The rules in `bitmap` pledge their bids."""
        rules, sums, highest, self.count = self.rules, spread(0.0), spread(0.0), 0
        uses = rules.frozen_uses if frozen else rules.uses
        for word in range(rules.matcher.words):
            partners = self.bitmap[word]
            if partners:
                self.count += count_ones(partners)
                for slot in range(WORD * word, WORD * word + WORD, LANES):
                    active = members(partners, slot)
                    bids = where(active, load(rules.bid, slot), 0.0)
                    store(self.pledges, slot, bids)
                    store(uses, slot, load(uses, slot) + where(active, 1, 0))
                    sums, highest = sums + bids, maximum(highest, bids)
        self.pledged = total(sums, self.lanes)
        if self.count:
            rules.decided[self.bidder_of(largest(highest, self.lanes))] += 1

    def pledge_again(self) -> None:
        """Bring the pledges up to date with the partners' bids."""
        sums = spread(0.0)
        for word in range(self.rules.matcher.words):
            if self.bitmap[word]:
                for slot in range(WORD * word, WORD * word + WORD, LANES):
                    bids = where(members(self.bitmap[word], slot), load(self.rules.bid, slot), 0.0)
                    store(self.pledges, slot, bids)
                    sums = sums + bids
        self.pledged = total(sums, self.lanes)

    def bidder_of(self, pledge: float) -> int:
        """The first partner that pledged an amount."""
        for word in range(self.rules.matcher.words):
            if self.bitmap[word]:
                found = 0
                for first in range(0, WORD, LANES):
                    found |= shift_left(true_lanes(load(self.pledges, WORD * word + first) == pledge), first)
                if found & self.bitmap[word]:
                    return WORD * word + lowest_one(found & self.bitmap[word])
        return 0

    def next(self, slot: int) -> int:
        """The first partner from a slot on, or NO_MORE."""
        return next_member(self.bitmap, self.rules.matcher.words, slot)

    def release(self, rule: int) -> None:
        """A rule that leaves the rule list gives up its share."""
        if self.bitmap[rule >> 6] & bit(rule):
            self.bitmap[rule >> 6] ^= bit(rule)
            self.count, self.pledged = self.count - 1, max(0.0, self.pledged - self.pledges[rule])

    def disband(self) -> None:
        for word in range(self.rules.matcher.words):
            self.bitmap[word] = 0
        self.count, self.pledged = 0, 0.0

    def restored(self) -> None:
        slots = slots_in(self.bitmap)
        if (slots >= self.rules.capacity).any() or (self.rules.id[slots] == VACANT).any():
            raise ValueError("bitmap should name only rules of the rule list")
        self.count = len(slots)


class Round(State):
    """What one cycle leaves to be settled: who was active in each channel, where, and for what reward."""

    saved = ("channels", "situation", "reward", "allowance", "overwrote", "unsettled")

    channels: tuple[Partners, ...]
    situation: Situation
    reward: float
    allowance: float
    overwrote: bool  # memory let go of one message for another
    unsettled: bool  # its partners wait for the next step's pledges
    just_settled: bool  # they were paid in this cycle, so the genetic algorithm may breed from them
    active: Flags  # for each pool, whether its message was obeyed or kept

    def __init__(self, auction: Auction) -> None:
        rules = auction.pools.rules
        # In the textbook's economy, a rule is active once however many channels it posts to.
        self.channels = tuple(
            Partners(rules) for _ in range(rules.tags.internal + 1 if rules.settings.pooled else 1)
        )
        self.situation, self.active = Situation(auction.bus), flags(len(auction.winners))

    def enlist(self, auction: Auction, frozen: bool) -> None:
        for entry in range(auction.offered):
            pool = auction.winners[entry]
            self.active[pool] = entry < auction.count and auction.succeeded(pool)
        for channel in range(len(self.channels)):
            partners = self.channels[channel]
            partners.disband()
            if self.find_active(auction, channel, partners.bitmap):
                partners.pledge(frozen)
        pools = auction.pools
        self.overwrote = pools.holding and auction.kept != NONE and not pools.is_held(auction.kept)
        self.situation.copy(pools.situation)

    def find_active(self, auction: Auction, channel: int, bitmap: Ints) -> bool:
        """Add to a bitmap the rules behind a channel's active pools. False if there are none."""
        pools, rules, found = auction.pools, auction.pools.rules, False
        for group in range(rules.others):
            pool = pools.pool_of[group]
            if pool != NONE and pools.channel[pool] == channel and pools.offered[pool] and self.active[pool]:
                found = True
                for word in range(rules.matcher.words):
                    bitmap[word] |= pools.satisfied[word] & rules.groups[group, word]
        for offer in range(pools.offers):
            pool, rule = pools.offer_pool[offer], pools.offer_rule[offer]
            if self.active[pool] and (pools.channel[pool] == channel or len(self.channels) == 1):
                found = True
                bitmap[rule >> 6] |= bit(rule)
        return found

    def forget(self) -> None:
        self.unsettled = self.just_settled = False
        for partners in self.channels:
            partners.bitmap.fill(0)
            partners.count, partners.pledged = 0, 0.0
