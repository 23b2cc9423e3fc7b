"""The auction: which of the messages on offer are posted on the list."""

from animat.cfs.holland.bidding import Pools
from animat.cfs.holland.memory import Memory
from animat.cfs.holland.tags import NONE
from animat.cfs.message_list import NO_RULE, MessageList
from animat.cfs.output_interface import HIGHEST, OutputInterface
from animat.jit.arrays import Flags, Ints, flags, ints
from animat.jit.random import Stream
from animat.jit.state import State


class Auction(State):
    """If more messages are offered than there are places, places are drawn in proportion to bid."""

    saved = ("memory",)

    pools: Pools
    bus: MessageList
    output: OutputInterface
    stream: Stream
    memory: Memory
    places: int
    offered: int  # how many pools wanted a place
    count: int  # how many got one
    winners: Ints  # those pools, and then the losers
    kept: int  # the pool that memory chose, or NONE
    guessed: Flags  # for each effector, whether no winner gave it a command

    def __init__(self, pools: Pools, output: OutputInterface, places: int, stream: Stream) -> None:
        self.pools, self.bus, self.output = pools, output.bus, output
        self.places, self.stream, self.winners = places, stream, ints(len(pools.bid))
        self.memory = Memory(pools, output.conflict, places, stream)
        self.guessed = flags(pools.rules.tags.internal)

    def hold(self) -> None:
        offered = 0
        for pool in range(self.pools.count):
            self.winners[offered] = pool
            offered += int(self.pools.offered[pool])
        self.offered, self.count = offered, min(offered, self.places)
        if offered > self.places:
            winners = self.winners
            sure = self.output.conflict.power == HIGHEST and self.pools.rules.settings.pooled
            for place in range(self.places):
                drawn = self.highest_from(place) if sure else self.draw_from(place)
                winners[place], winners[drawn] = winners[drawn], winners[place]

    def draw_from(self, first: int) -> int:
        """Spin a roulette wheel over the pools that have no place yet. Bids of 0 share what others leave."""
        bid, total = self.pools.bid, 0.0
        for entry in range(first, self.offered):
            total += bid[self.winners[entry]]
        if total == 0:
            return first + self.stream.below(self.offered - first)
        point = self.stream.uniform() * total
        for entry in range(first, self.offered - 1):
            point -= bid[self.winners[entry]]
            if point < 0:
                return entry
        return self.offered - 1

    def highest_from(self, first: int) -> int:
        """Frozen pools take places in order of bid, so that the same situation gets the same answer."""
        bid, highest = self.pools.bid, first
        for entry in range(first, self.offered):
            if bid[self.winners[entry]] > bid[self.winners[highest]]:
                highest = entry
        return highest

    def post(self) -> None:
        """Clear the list, and post the winners' messages. With `memory`, only one internal message."""
        pools, tags = self.pools, self.pools.rules.tags
        self.kept = self.memory.choose(self.winners, self.count) if pools.rules.memory else NONE
        self.bus.clear()
        for effector in range(tags.internal):
            self.guessed[effector] = self.bus.command_counts[effector] > 0
        for place in range(self.count):
            pool = self.winners[place]
            if pools.channel[pool] != tags.internal or self.keeps(pool):
                self.bus.append(pools.message, pool, pools.bid[pool], pools.poster[pool])
            if pool < tags.commands or tags.command_in(pools.message[pool, 0]) != NONE:
                self.guessed[pools.channel[pool]] = False
        for effector in range(tags.internal):
            if self.guessed[effector]:  # the list has a spare place for each of these
                self.bus.send(effector, self.output.any_command(effector))

    def release(self, rule: int) -> None:
        """Forget a rule that is leaving the rule list. Its messages stay."""
        self.pools.release(rule)
        for row in range(self.bus.detectors, self.bus.count):
            if self.bus.posters[row] == rule:
                self.bus.posters[row] = NO_RULE

    def keeps(self, pool: int) -> bool:
        """Whether an internal message that won a place stays for the next cycle."""
        return pool == self.kept or not self.pools.rules.memory

    def succeeded(self, pool: int) -> bool:
        """Whether a winner was obeyed or kept, once the effectors have chosen. Its rules are then active."""
        rules, channel = self.pools.rules, self.pools.channel[pool]
        if not rules.settings.pooled:
            return True
        if channel == rules.tags.internal:
            return self.keeps(pool)
        command = self.output.commands[channel]
        return bool(command >= 0 and pool == rules.tags.first_command[channel] + command)
