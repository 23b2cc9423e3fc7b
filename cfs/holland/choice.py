"""The effectors' choice among the commands that won places, which decides what rules are active."""

from animat.cfs.holland.messages import Winners
from animat.cfs.holland.tags import NONE, Tags
from animat.cfs.holland.tuning import Tuning
from animat.cfs.message_list import NO_COMMAND, MessageList
from animat.jit.arrays import Floats, Floats2D, Ints, floats, ints
from animat.jit.portable import power
from animat.jit.random import Stream
from animat.jit.state import State

LEAST_SUPPORT = 1e-200  # so that a command asked for with a bid of 0 beats one that nobody asked for


class Choice(State):
    bus: MessageList
    tags: Tags
    tuning: Tuning
    winners: Winners
    stream: Stream
    support: Floats2D  # [channel, option]: the sum of the bids for it, or the best
    weights: Floats
    chosen: Ints  # by channel: the option taken, or NONE

    def __init__(
        self, bus: MessageList, tags: Tags, tuning: Tuning, winners: Winners, stream: Stream
    ) -> None:
        self.bus, self.tags, self.tuning, self.winners, self.stream = bus, tags, tuning, winners, stream
        options = max([len(winners.rule), *tags.command_counts])
        self.support, self.weights = floats(tags.internal + 1, options), floats(options)
        self.chosen = ints(tags.internal + 1) + NONE

    def settle(self, frozen: bool, stuck: bool) -> None:
        """Give each effector a command. With `memory`, one internal message is chosen in the same way."""
        tags, winners, memory = self.tags, self.winners, self.tuning.memory
        self.add_up()
        self.bus.clear()
        for effector, commands in enumerate(tags.command_counts):
            command = self.choose(effector, commands, frozen, stuck)
            if command == NONE:
                command = self.stream.below(commands) if commands else NO_COMMAND
            self.chosen[effector] = command
            self.bus.send(effector, command)
        if memory:
            self.chosen[tags.internal] = self.choose(tags.internal, winners.count, frozen, stuck)
        for winner in range(winners.count):
            channel, option = winners.channel[winner], winners.option[winner]
            internal = channel == tags.internal
            taken = (option == self.chosen[channel]) & (option != NONE) | internal & (not memory)
            winners.active[winner] = taken | self.tuning.all_active
            # The chosen memory is posted once, by the first rule that asked for it.
            winners.stays[winner] = internal & taken & (option == winner)

    def add_up(self) -> None:
        tags, winners, support = self.tags, self.winners, self.support
        for channel in range(len(support)):
            for option in range(support.shape[1]):
                support[channel, option] = 0.0
        for winner in range(winners.count):
            channel = winners.channel[winner]
            if channel != tags.internal:
                option = tags.command(channel, winners.bits[winner, 0])
            else:
                option = self.first_alike(winner) if self.tuning.memory else winner
            winners.option[winner] = option
            if option != NONE:
                bid, others = max(winners.bid[winner], LEAST_SUPPORT), support[channel, option]
                support[channel, option] = max(bid, others) if self.tuning.best_bid_decides else bid + others

    def first_alike(self, winner: int) -> int:
        """The first winner with the same message."""
        bits = self.winners.bits
        for other in range(winner):
            differing = 0
            for word in range(bits.shape[1]):
                differing |= bits[other, word] ^ bits[winner, word]
            if differing == 0:
                return other
        return winner

    def choose(self, channel: int, options: int, frozen: bool, stuck: bool) -> int:
        """Draw in proportion to (sum / largest sum) ^ sharpness or, if frozen, among the largest alone."""
        support, weights, tuning = self.support, self.weights, self.tuning
        largest = total = 0.0
        for option in range(options):
            largest = max(largest, support[channel, option])
        if largest == 0:
            return NONE
        even = stuck if frozen else tuning.exploration > 0 and self.stream.chance(tuning.exploration)
        greedy, sharpness = frozen and not even, 0 if even else tuning.sharpness
        for option in range(options):
            share = support[channel, option] / largest
            total += int(share == 1) if greedy else power(share, sharpness) * int(share > 0)
            weights[option] = total
        point, chosen = self.stream.uniform() * total, 0
        for option in range(options - 1):
            chosen += int(weights[option] <= point)
        return chosen
