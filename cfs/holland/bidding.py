"""Bidding: satisfied rules offer their messages, and offers of the same message pool their bids."""

import numpy as np

from animat.cfs.bits.patterns import Patterns
from animat.cfs.holland.bitmaps import members, total
from animat.cfs.holland.classifiers import Classifiers
from animat.cfs.holland.matching import Situation
from animat.cfs.holland.tags import NONE
from animat.cfs.message_list import NO_RULE, MessageList
from animat.files.errors import InputError
from animat.jit.arrays import Flags, Floats, Ints, Ints2D, flags, floats, ints
from animat.jit.bits import WORD, bit, lowest_one, mix, without_lowest
from animat.jit.lanes import LANES, load, spread, where
from animat.jit.state import State, kernel, virtual

MAX_OFFERS = 1 << 20


class Pools(State):
    """A pool is a message on offer, with the sum of the bids for it.

    Each command has a standing pool, numbered as the command is. Other pools are opened as messages are
    offered. In the textbook's economy nothing is pooled: each offer opens a pool of its own.
    """

    rules: Classifiers
    situation: Situation  # what the rules are matched against
    satisfied: Ints  # a bitmap of the rules that it satisfied

    count: int
    message: Ints2D
    channel: Ints
    bid: Floats
    offered: Flags
    poster: Ints  # the latest rule whose offer was listed

    holding: bool  # memory has a message on the list

    pool_of: Ints  # for each group of rules, the pool that it bid for as one, or NONE
    # The offers of rules that are in no such group are listed one by one.
    offers: int
    offer_rule: Ints
    offer_source: Ints  # the message that matched the rule's first condition
    offer_pool: Ints

    table: Ints  # a hash table from a message to its pool
    table_place: Ints  # where each pool is in that table
    lanes: Floats

    def __init__(self, rules: Classifiers, bus: MessageList) -> None:
        self.rules, self.situation, self.lanes = rules, Situation(bus), floats(LANES)
        self.satisfied = ints(len(rules.matcher.present))
        offers = min(rules.capacity * len(bus.bits), MAX_OFFERS)
        self.offer_rule, self.offer_source, self.offer_pool = ints(offers), ints(offers), ints(offers)
        pools = rules.others + offers + 1
        self.message, self.bid, self.offered = ints(pools, rules.patterns.words), floats(pools), flags(pools)
        self.channel, self.poster, self.table_place = ints(pools), ints(pools), ints(pools)
        self.pool_of = np.arange(rules.others)
        self.table = ints(2 << offers.bit_length())
        for effector in range(rules.tags.internal):
            for command in range(bus.command_counts[effector]):
                pool = rules.tags.first_command[effector] + command
                self.message[pool, 0], self.channel[pool] = bus.spell(effector, command), effector

    @virtual
    @kernel
    def collect(self) -> None:
        """Match every rule against the situation, and gather the offers of those that are satisfied."""
        rules = self.rules
        rules.matcher.match(self.situation, self.satisfied)
        self.count, self.offers = rules.tags.commands, 0
        self.holding = rules.memory and self.situation.count > rules.tags.detectors
        for command in range(rules.tags.commands):
            self.offered[command], self.bid[command] = self.add_up(command)
            self.poster[command] = NO_RULE
        if rules.memory:
            self.collect_memories()
        self.hear_group(rules.others)

    def add_up(self, group: int) -> tuple[bool, float]:
        """Whether any rule of a group is satisfied, and the sum of those rules' bids."""
        rules, sums, anyone = self.rules, spread(0.0), False
        for word in range(rules.matcher.words):
            partners = self.satisfied[word] & rules.groups[group, word]
            if partners:
                anyone, more = True, spread(0.0)
                for slot in range(WORD * word, WORD * word + WORD, LANES):
                    more = more + where(members(partners, slot), load(rules.bid, slot), 0.0)
                sums = sums + more
        return anyone, total(sums, self.lanes)

    def collect_memories(self) -> None:
        """Gather the offers to put a message in memory. Each of these groups reads one message."""
        tags, situation = self.rules.tags, self.situation
        # A written rule can post a message with a detector's tag, and then a group may read two.
        usual = situation.count == tags.detectors or (
            situation.count == tags.detectors + 1
            and situation.bits[tags.detectors, 0] & tags.mask == tags.internal_tag
        )
        for group in range(tags.commands, self.rules.others):
            source, self.pool_of[group] = group - tags.commands, NONE
            if not usual:
                self.hear_group(group)
            elif source < situation.count and self.write_offer(tags.remembering, source, source):
                anyone, bid = self.add_up(group)
                if anyone:
                    self.pool_of[group] = pool = self.find()
                    self.offered[pool] = True
                    self.bid[pool] += bid

    def hear_group(self, group: int) -> None:
        rules = self.rules
        for word in range(rules.matcher.words):
            satisfied = self.satisfied[word] & rules.groups[group, word]
            while satisfied:
                self.hear(WORD * word + lowest_one(satisfied))
                satisfied = without_lowest(satisfied)

    def hear(self, rule: int) -> None:
        """A rule offers its action once for each message that matches its first condition."""
        rules, patterns, situation = self.rules, self.rules.patterns, self.situation
        for source in range(situation.count):
            matched = patterns.matches(rules.row(rule, 0), situation.bits, source)
            if matched and self.write_offer(patterns, rules.action_row(rule), source):
                if self.offers == len(self.offer_rule):
                    raise InputError("the rules make more than the limit of 1,048,576 offers in one cycle")
                pool, offer = self.find() if rules.settings.pooled else self.open(), self.offers
                self.offer_rule[offer], self.offer_source[offer], self.offer_pool[offer] = rule, source, pool
                self.offers += 1
                if self.poster[pool] != rule:  # a rule that offers a message twice bids for it once
                    self.bid[pool] += rules.bid[rule]
                    self.offered[pool], self.poster[pool] = True, rule

    def write_offer(self, actions: Patterns, row: int, source: int) -> bool:
        """Write an action in the first unused pool, with each `#` filled from the source message.

        It gives False if a detector's message would only replace a copy of itself in memory. Other rules
        bid to keep what is there, and adding both bids would count one outcome twice.
        """
        for word in range(actions.words):
            passed = self.situation.bits[source, word] & ~actions.care[row, word]
            self.message[self.count, word] = actions.value[row, word] | passed
        return source >= self.rules.tags.detectors or not self.is_held(self.count)

    def is_held(self, pool: int) -> bool:
        """Whether a pool's message is the one in memory."""
        return self.holding and self.same_message(pool, self.situation.bits, self.situation.count - 1)

    def open(self) -> int:
        """Open a pool for the message just written."""
        pool, tags = self.count, self.rules.tags
        self.channel[pool] = tags.channel_of[self.message[pool, 0] & tags.mask]
        self.bid[pool], self.poster[pool], self.count = 0.0, NO_RULE, pool + 1
        return pool

    def find(self) -> int:
        """The pool of the message just written, opened if there is none."""
        tags, written = self.rules.tags, self.count
        command = tags.command_in(self.message[written, 0])
        if command != NONE:
            return command
        place = 0
        for word in range(self.message.shape[1]):
            place = mix(place ^ self.message[written, word])
        while True:
            place &= len(self.table) - 1
            pool = self.table[place]
            # The table is never cleared, so an entry counts only if its pool is open and points back at it.
            if not (tags.commands <= pool < written and self.table_place[pool] == place):
                self.table[place], self.table_place[written] = written, place
                return self.open()
            if self.same_message(pool, self.message, written):
                return int(pool)
            place += 1

    def same_message(self, pool: int, messages: Ints2D, row: int) -> bool:
        differing = 0
        for word in range(self.message.shape[1]):
            differing |= self.message[pool, word] ^ messages[row, word]
        return differing == 0

    def release(self, rule: int) -> None:
        """Strike a rule out of the offers. Another robot may remove it before this one has been obeyed."""
        self.satisfied[rule >> 6] &= ~bit(rule)
        kept = 0
        for offer in range(self.offers):
            self.offer_source[kept], self.offer_pool[kept] = self.offer_source[offer], self.offer_pool[offer]
            self.offer_rule[kept] = self.offer_rule[offer]
            kept += int(self.offer_rule[offer] != rule)
        self.offers = kept

    def highest_bid(self, channel: int) -> float:
        highest = 0.0
        for pool in range(self.count):
            if self.channel[pool] == channel:
                highest = max(highest, self.bid[pool])
        return highest
