"""Bidding: satisfied rules offer their messages, and offers of the same message pool their bids."""

from animat.cfs.holland.bitmaps import members, total
from animat.cfs.holland.classifiers import Classifiers
from animat.cfs.holland.matching import Situation
from animat.cfs.holland.tags import NONE
from animat.cfs.message_list import NO_RULE, MessageList
from animat.files.errors import InputError
from animat.jit.arrays import Flags, Floats, Ints, Ints2D, flags, floats, ints
from animat.jit.bits import WORD, lowest_one, mix, without_lowest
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

    count: int
    message: Ints2D
    channel: Ints
    bid: Floats
    offered: Flags
    poster: Ints  # the latest rule to join, in a pool that is not a command's

    # Most rules always give the same command, and are found in `rules.giving`. The others' offers are listed.
    offers: int
    offer_rule: Ints
    offer_source: Ints  # the message that matched the rule's first condition
    offer_pool: Ints

    table: Ints  # a hash table from a message to its pool
    table_place: Ints  # where each pool is in that table
    lanes: Floats

    def __init__(self, rules: Classifiers, bus: MessageList) -> None:
        self.rules, self.situation, self.lanes = rules, Situation(bus), floats(LANES)
        offers = min(rules.capacity * len(bus.bits), MAX_OFFERS)
        self.offer_rule, self.offer_source, self.offer_pool = ints(offers), ints(offers), ints(offers)
        pools = rules.tags.commands + offers
        self.message, self.bid, self.offered = ints(pools, rules.patterns.words), floats(pools), flags(pools)
        self.channel, self.poster, self.table_place = ints(pools), ints(pools), ints(pools)
        self.table = ints(2 << offers.bit_length())
        for effector in range(rules.tags.internal):
            for command in range(bus.command_counts[effector]):
                pool = rules.tags.first_command[effector] + command
                self.message[pool, 0], self.channel[pool] = bus.spell(effector, command), effector

    @virtual
    @kernel
    def collect(self) -> None:
        """Match every rule against the situation, and gather the offers of those that are satisfied."""
        rules, matcher = self.rules, self.rules.matcher
        matcher.match(self.situation)
        self.count, self.offers = rules.tags.commands, 0
        for command in range(rules.tags.commands):
            self.add_up(command)
        for word in range(matcher.words):
            others = matcher.satisfied[word] & rules.giving[rules.tags.commands, word]
            while others:
                self.hear(WORD * word + lowest_one(others))
                others = without_lowest(others)

    def add_up(self, command: int) -> None:
        """Sum the bids of the satisfied rules that always give a command, eight at a time."""
        rules, sums, anyone = self.rules, spread(0.0), False
        for word in range(rules.matcher.words):
            partners = rules.matcher.satisfied[word] & rules.giving[command, word]
            if partners:
                anyone, more = True, spread(0.0)
                for slot in range(WORD * word, WORD * word + WORD, LANES):
                    more = where(members(partners, slot), more + load(rules.bid, slot), more)
                sums = sums + more
        self.bid[command], self.offered[command], self.poster[command] = (
            total(sums, self.lanes),
            anyone,
            NO_RULE,
        )

    def hear(self, rule: int) -> None:
        """A rule offers its action once for each message that matches its first condition."""
        rules, situation = self.rules, self.situation
        for source in range(situation.count):
            if rules.patterns.matches(rules.row(rule, 0), situation.bits, source):
                if self.offers == len(self.offer_rule):
                    raise InputError("the rules make more than the limit of 1,048,576 offers in one cycle")
                self.pass_through(rule, source)
                if rules.settings.void and rules.memory and source < situation.count - 1 and self.is_held():
                    continue
                pool, offer = self.find() if rules.settings.pooled else self.open(), self.offers
                self.offer_rule[offer], self.offer_source[offer], self.offer_pool[offer] = rule, source, pool
                self.offers += 1
                if self.poster[pool] != rule:  # a rule that offers a message twice bids for it once
                    self.bid[pool] += rules.bid[rule]
                    self.offered[pool], self.poster[pool] = True, rule

    def is_held(self) -> bool:
        differing, last = 0, self.situation.count - 1
        for word in range(self.message.shape[1]):
            differing |= self.message[self.count, word] ^ self.situation.bits[last, word]
        return differing == 0

    def pass_through(self, rule: int, source: int) -> None:
        """Write a rule's action in the first unused pool, with each `#` filled from the source message."""
        patterns, action = self.rules.patterns, self.rules.action_row(rule)
        for word in range(patterns.words):
            passed = self.situation.bits[source, word] & ~patterns.care[action, word]
            self.message[self.count, word] = patterns.value[action, word] | passed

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
            if self.same_message(pool, written):
                return int(pool)
            place += 1

    def same_message(self, pool: int, other: int) -> bool:
        differing = 0
        for word in range(self.message.shape[1]):
            differing |= self.message[pool, word] ^ self.message[other, word]
        return differing == 0

    def highest_bid(self, channel: int) -> float:
        highest = 0.0
        for pool in range(self.count):
            if self.channel[pool] == channel:
                highest = max(highest, self.bid[pool])
        return highest
