"""The layout as compiled code needs it: where a tag sends a message, and how long its payload is."""

import numpy as np

from animat.cfs.bits.patterns import Patterns
from animat.cfs.bits.strings import low_bits, reverse
from animat.cfs.layout import Layout
from animat.jit.arrays import Ints, ints
from animat.jit.state import State

NONE = -1


class Tags(State):
    """A channel is where rules' messages go: each effector in turn, and last the internal messages.

    Commands are numbered through all the effectors. Tables are indexed by a tag's packed bits.
    """

    length: int  # of a message
    width: int  # of a tag
    mask: int
    internal: int  # the channel of every message that no effector takes
    internal_tag: int
    commands: int
    channel_of: Ints
    stop_of: Ints  # where the payload ends and the padding begins
    first_command: Ints  # by channel

    def __init__(self, layout: Layout | int) -> None:
        """From a layout or, for messages with no tags, from their length alone."""
        self.layout = layout if isinstance(layout, Layout) else None
        self.length, self.width = (
            (layout.length, layout.tag_width) if isinstance(layout, Layout) else (layout, 0)
        )
        ports, outputs = (self.layout.ports, self.layout.outputs) if self.layout else ((), ())
        self.mask, self.internal = low_bits(self.width), len(outputs)
        self.first_command = np.cumsum([0, *(len(port.commands) for port in outputs)])
        self.commands = self.first_command[-1]
        self.channel_of, self.stop_of = ints(self.mask + 1) + self.internal, ints(self.mask + 1) + self.length
        effector = 0
        for number, port in enumerate(ports):
            tag = reverse(number, self.width)
            self.stop_of[tag] = self.width + port.width
            if port.role == "output":
                self.channel_of[tag], effector = effector, effector + 1
            elif port.role == "internal":
                self.internal_tag = tag

    def of(self, patterns: Patterns, row: int) -> int:
        """A pattern's tag, or NONE if there is a `#` in it."""
        return patterns.value[row, 0] & self.mask if ~patterns.care[row, 0] & self.mask == 0 else NONE

    def stop(self, patterns: Patterns, row: int) -> int:
        """Where a pattern's payload ends."""
        tag = self.of(patterns, row)
        return self.length if tag == NONE else self.stop_of[tag]

    def command_in(self, first_word: int) -> int:
        """The command that a message spells, or NONE."""
        tag = first_word & self.mask
        channel = self.channel_of[tag]
        if channel == self.internal:
            return NONE
        command = self.first_command[channel] + reverse(
            first_word >> self.width, self.stop_of[tag] - self.width
        )
        return int(command) if command < self.first_command[channel + 1] else NONE

    def fixed_command(self, patterns: Patterns, row: int) -> int:
        """The command that an action spells whatever it passes through, or NONE."""
        if ~patterns.care[row, 0] & low_bits(self.stop(patterns, row)):
            return NONE
        return self.command_in(patterns.value[row, 0])
