"""The layout as compiled code needs it: where a tag sends a message, and how long its payload is."""

from animat.cfs.bits.patterns import Patterns
from animat.cfs.bits.strings import low_bits, reverse
from animat.cfs.layout import Layout, width_for
from animat.jit.arrays import Ints, Ints2D, ints
from animat.jit.state import State

NONE = -1


class Tags(State):
    """A channel is where rules' messages go: each effector in turn, and last the internal messages.

    The tables are indexed by a tag's bits as they are packed in a message's first word.
    """

    length: int
    width: int
    mask: int
    internal: int  # the channel of every message that no effector takes
    detector_of: Ints  # or NONE
    channel_of: Ints
    stop_of: Ints  # where the payload ends and the padding begins
    tag_of: Ints  # by channel
    command_of: Ints2D  # [effector, packed payload]: the command that it spells, or NONE
    command_widths: Ints
    command_counts: Ints

    def __init__(self, layout: Layout | int) -> None:
        """From a layout or, for messages with no tags, from their length alone."""
        self.layout = layout if isinstance(layout, Layout) else None
        self.length, self.width = (
            (layout.length, layout.tag_width) if isinstance(layout, Layout) else (layout, 0)
        )
        outputs = self.layout.outputs if self.layout else ()
        self.mask, self.internal = low_bits(self.width), len(outputs)
        self.detector_of = ints(self.mask + 1) + NONE
        self.channel_of = ints(self.mask + 1) + self.internal
        self.stop_of = ints(self.mask + 1) + self.length
        self.tag_of = ints(len(outputs) + 1)
        self._read_ports()
        self.command_widths, self.command_counts = ints(len(outputs)), ints(len(outputs))
        self.command_of = ints(len(outputs), 2 * max([1, *(len(port.commands) for port in outputs)])) + NONE
        for effector, port in enumerate(outputs):
            width = width_for(len(port.commands))
            self.command_widths[effector], self.command_counts[effector] = width, len(port.commands)
            for command in range(len(port.commands)):
                self.command_of[effector, reverse(command, width)] = command

    def _read_ports(self) -> None:
        detector = effector = 0
        for number, port in enumerate(self.layout.ports if self.layout else ()):
            tag = reverse(number, self.width)
            self.stop_of[tag] = self.width + port.width
            if port.role == "input":
                self.detector_of[tag], detector = detector, detector + 1
            elif port.role == "output":
                self.channel_of[tag], self.tag_of[effector], effector = effector, tag, effector + 1
            else:
                self.tag_of[self.internal] = tag

    def of(self, patterns: Patterns, row: int) -> int:
        """A pattern's tag, or NONE if there is a `#` in it."""
        return patterns.value[row, 0] & self.mask if ~patterns.care[row, 0] & self.mask == 0 else NONE

    def detector(self, patterns: Patterns, row: int) -> int:
        """The detector that a condition reads, or NONE."""
        tag = self.of(patterns, row)
        return NONE if tag == NONE else self.detector_of[tag]

    def stop(self, patterns: Patterns, row: int) -> int:
        tag = self.of(patterns, row)
        return self.length if tag == NONE else self.stop_of[tag]

    def command(self, effector: int, first_word: int) -> int:
        payload = first_word >> self.width & (1 << self.command_widths[effector]) - 1
        return int(self.command_of[effector, payload])

    def spell(self, channel: int, command: int, patterns: Patterns, row: int) -> None:
        """Write an action: an effector's command or, for the internal channel, a pass-through."""
        for word in range(patterns.words):
            patterns.care[row, word] = 0 if channel == self.internal else low_bits(self.length - 64 * word)
            patterns.value[row, word] = 0
        patterns.care[row, 0] |= self.mask
        patterns.value[row, 0] = self.tag_of[channel]
        if channel != self.internal:
            patterns.value[row, 0] |= reverse(command, self.command_widths[channel]) << self.width
