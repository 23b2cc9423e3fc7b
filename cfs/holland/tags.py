"""The layout as compiled code needs it: where a tag sends a message, and how long its payload is."""

import numpy as np

from animat.cfs.bits.patterns import Patterns
from animat.cfs.bits.strings import low_bits, reverse
from animat.cfs.layout import Layout
from animat.jit.arrays import Ints, ints
from animat.jit.state import State

NONE = -1


def memory_actions(layout: Layout) -> list[str]:
    """Actions that pass each detector's payload into an internal message. The last posts that one again.

    Where there is padding to spare, a 1 in it records which detector: the last bit for the first, and so on.
    """
    tag, actions, mark = layout.tag(len(layout.inputs)), [], layout.length
    for port in layout.inputs:
        action, stop = [*(tag + "#" * port.width).ljust(layout.length, "0")], layout.tag_width + port.width
        if stop < layout.length and (mark := mark - 1) >= stop:
            action[mark] = "1"
        actions.append("".join(action))
    return [*actions, tag.ljust(layout.length, "#")]


class Tags(State):
    """A channel is where rules' messages go: each effector in turn, and last the internal messages.

    Commands are numbered through all the effectors. Tables are indexed by a tag's packed bits.
    """

    length: int  # the bits in a message
    width: int  # the bits in a tag
    mask: int  # it picks the tag out of a message's first word
    internal: int  # the channel of every message that no effector takes
    internal_tag: int
    commands: int
    channel_of: Ints
    stop_of: Ints  # where the payload ends and the padding begins
    first_command: Ints  # by channel
    detectors: int
    remembering: Patterns  # the `memory_actions`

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
        actions = memory_actions(self.layout) if self.layout else []
        self.detectors, self.remembering = max(0, len(actions) - 1), Patterns(len(actions), self.length)
        for row, action in enumerate(actions):
            self.remembering.write(row, action)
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

    def remembered(self, patterns: Patterns, first_condition: int, action: int) -> int:
        """Which of the `memory_actions` a rule has, if it reads the message that goes with it. Else NONE."""
        tag, usual = self.of(patterns, first_condition), self.remembering
        source = reverse(tag, self.width)
        if tag == NONE or source >= len(usual.care):
            return NONE
        differing = 0
        for word in range(patterns.words):
            differing |= patterns.care[action, word] ^ usual.care[source, word]
            differing |= patterns.value[action, word] ^ usual.value[source, word]
        return NONE if differing else source
