"""The output interface: each effector takes the messages with its tag off the list, and obeys one."""

from animat.cfs.bits.strings import low_bits, reverse
from animat.cfs.message_list import NO_COMMAND, MessageList
from animat.jit.arrays import Flags, Ints, flags, ints
from animat.jit.state import State


class OutputInterface(State):
    bus: MessageList
    obeyed: Flags  # for each effector, whether it had a message on the latest step
    commands: Ints  # the command in that message, or NO_COMMAND

    def __init__(self, bus: MessageList) -> None:
        effectors = len(bus.output_tags)
        self.bus, self.obeyed, self.commands = bus, flags(effectors), ints(effectors) + NO_COMMAND

    def take(self, effector: int) -> bool:
        """Take an effector's messages off the list and keep the highest bid. False if it has none."""
        bus, kept, best = self.bus, len(self.bus.input_widths), -1.0
        self.commands[effector] = NO_COMMAND
        for row in range(kept, bus.count):
            if bus.bits[row, 0] & low_bits(bus.tag_width) != bus.output_tags[effector]:
                bus.move(kept, row)
                kept += 1
                continue
            command = reverse(bus.bits[row, 0] >> bus.tag_width, bus.output_widths[effector])
            if bus.bids[row] > best and (bus.by_amounts[row] or command < bus.command_counts[effector]):
                best, self.commands[effector] = bus.bids[row], NO_COMMAND if bus.by_amounts[row] else command
        bus.count, self.obeyed[effector] = kept, best >= 0
        return best >= 0

    def take_all(self) -> None:
        for effector in range(len(self.commands)):
            self.take(effector)
