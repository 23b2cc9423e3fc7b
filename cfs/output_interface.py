"""The output interface: each effector takes the messages with its tag off the list, and obeys one."""

from animat.cfs.bits.strings import low_bits, reverse
from animat.cfs.message_list import NO_COMMAND, MessageList
from animat.jit.arrays import Flags, Floats, Ints, flags, floats, ints
from animat.jit.portable import power
from animat.jit.random import Stream
from animat.jit.state import State, bounded

HIGHEST = -1  # in place of a power: the highest bid always wins
TIE = 1e-9  # bids that differ by less than this share are equal, whatever the order in which they were summed


class Conflict(State):
    """Conflict resolution: one of several options is drawn, in proportion to its bid to some power."""

    stream: Stream
    power: int
    exploration: float  # the chance of an even draw, whatever the bids
    count: int
    options: Ints
    bids: Floats
    wheel: Floats  # the running sum of the options' weights
    explored: bool  # the latest draw was an even one

    def __init__(self, room: int, stream: Stream) -> None:
        self.stream, self.power = stream, HIGHEST
        self.options, self.bids, self.wheel = ints(room), floats(room), floats(room)

    def enter(self, option: int, bid: float) -> None:
        """Bids for the same option add up."""
        for entry in range(self.count):
            if self.options[entry] == option:
                self.bids[entry] += bid
                return
        self.add(option, bid)

    def add(self, option: int, bid: float) -> None:
        """Enter an option that has no bid yet."""
        self.options[self.count], self.bids[self.count] = option, bid
        self.count += 1

    def highest(self) -> float:
        highest = 0.0
        for entry in range(self.count):
            highest = max(highest, self.bids[entry])
        return highest

    def offers(self, option: int) -> bool:
        found = False
        for entry in range(self.count):
            found |= self.options[entry] == option
        return found

    def draw(self) -> int:
        """One of the options entered. There must be at least one."""
        highest, total = self.highest(), 0.0
        self.explored = highest == 0 or self.stream.chance(self.exploration)
        if self.explored:
            return int(self.options[self.stream.below(self.count)])
        for entry in range(self.count):
            share = self.bids[entry] / highest
            # A weight too small ever to be drawn is not worked out, since underflow is very slow.
            total += power(share, self.power) if self.power * (1 - share) < 40 else 0.0
            self.wheel[entry] = total
        point, drawn = self.stream.uniform() * total, 0
        for entry in range(self.count - 1):
            drawn += int(self.wheel[entry] <= point)
        return int(self.options[drawn])

    def keep_highest(self) -> None:
        """Drop every option but those that tie for the highest bid."""
        highest, tied = self.highest(), 0
        for entry in range(self.count):
            self.options[tied] = self.options[entry]
            tied += int(self.bids[entry] >= highest - TIE * highest)
        self.count, self.explored = max(tied, 1), False


class OutputInterface(State):
    """A controller that posts rival commands sets the terms of `conflict`, and lends it a random stream."""

    saved = ("commands", "dice", "held_for")

    bus: MessageList
    conflict: Conflict
    obeyed: Flags  # for each effector, whether it had a message on the latest step
    commands: Ints  # the command in that message, or NO_COMMAND
    explored: Flags  # whether that was drawn evenly
    dice: Ints = bounded(0, 2**31 - 1)  # for each effector, the state of the generator that breaks ties
    longest_hold: int  # a command that was drawn evenly is obeyed for up to this many steps
    held_for: Ints = bounded(0, 2**31)  # for each effector, the steps that are left of such a hold

    def __init__(self, bus: MessageList) -> None:
        effectors = len(bus.output_tags)
        self.bus, self.commands = bus, ints(effectors) + NO_COMMAND
        self.obeyed, self.explored = flags(effectors), flags(effectors)
        self.conflict = Conflict(max([0, *bus.command_counts]) + 1, Stream(0, "output interface"))
        self.dice, self.held_for = ints(effectors), ints(effectors)
        self.reset_dice()

    def reset_dice(self) -> None:
        self.dice[:] = range(len(self.dice))

    def take(self, effector: int) -> bool:
        """Take an effector's messages off the list, and choose between them. False if none is a command."""
        bus, conflict = self.bus, self.conflict
        conflict.count = 0
        for row in range(bus.detectors, bus.count):
            if not bus.gone[row] and bus.bits[row, 0] & low_bits(bus.tag_width) == bus.output_tags[effector]:
                bus.gone[row] = True
                command = reverse(bus.bits[row, 0] >> bus.tag_width, bus.output_widths[effector])
                if bus.by_amounts[row]:
                    conflict.enter(NO_COMMAND, bus.bids[row])
                elif command < bus.command_counts[effector]:
                    conflict.enter(command, bus.bids[row])
        self.obeyed[effector], conflict.explored = conflict.count > 0, False
        self.commands[effector] = self.choose(effector) if conflict.count else NO_COMMAND
        self.explored[effector] = conflict.explored
        return conflict.count > 0

    def choose(self, effector: int) -> int:
        conflict = self.conflict
        if conflict.count == 1:
            return int(conflict.options[0])
        if conflict.power != HIGHEST:
            return self.draw(effector)
        conflict.keep_highest()
        return int(conflict.options[self.roll(effector, conflict.count)])

    def draw(self, effector: int) -> int:
        """Go on with a command that is being held, or draw one."""
        conflict = self.conflict
        if self.held_for[effector] and conflict.offers(self.commands[effector]):
            self.held_for[effector] -= 1
            conflict.explored = True
            return int(self.commands[effector])
        command, self.held_for[effector] = conflict.draw(), 0
        if conflict.explored and self.longest_hold > 1:  # One hold in n lasts for n steps or more.
            self.held_for[effector] = int(min(1 / (1 - conflict.stream.uniform()), self.longest_hold)) - 1
        return command

    def let_go(self) -> None:
        """End every hold."""
        for effector in range(len(self.held_for)):
            self.held_for[effector] = 0

    def any_command(self, effector: int) -> int:
        """A command at random, for a controller that has none to offer."""
        commands = self.bus.command_counts[effector]
        return (
            self.roll(effector, commands)
            if self.conflict.power == HIGHEST
            else self.conflict.stream.below(commands)
        )

    def roll(self, effector: int, count: int) -> int:
        """One of 0 .. count - 1, from a generator small enough for an exported controller to copy."""
        if count > 1:
            self.dice[effector] = (self.dice[effector] * 1103515245 + 12345) & 2**31 - 1
        return int(self.dice[effector] >> 16) % count

    def restored(self) -> None:
        if ((self.commands < NO_COMMAND) | (self.commands >= self.bus.command_counts)).any():
            raise ValueError("commands should be those of the effectors")

    def take_all(self) -> None:
        for effector in range(len(self.commands)):
            self.take(effector)
