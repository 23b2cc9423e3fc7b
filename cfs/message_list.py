"""The message list: all that passes between one robot's detectors, its controller and its effectors."""

import numpy as np

from animat.cfs.bits.strings import pack, reverse, unpack, words_for, write_bits
from animat.cfs.layout import Layout
from animat.jit.arrays import Flags, Floats, Ints, Ints2D, flags, floats, ints
from animat.jit.state import State, bounded

NO_COMMAND = -1
NO_RULE = -1


class MessageList(State):
    """Each detector has a place of its own at the top. The controller's messages share the rest.

    A message taken off the list is marked as `gone`. Nothing reads it again, but it can still be shown.
    """

    saved = ("bits", "count", "bids", "posters", "gone", "readings")

    tag_width: int
    detectors: int  # rows at the top that are never cleared
    bits: Ints2D  # one tagged message a row
    count: int = bounded(lambda self: self.detectors, lambda self: len(self.bits))  # rows in use
    inputs: Ints2D  # the detectors' rows of `bits`
    bids: Floats  # what was bid for each message
    posters: Ints  # the slot of a rule that posted it, or NO_RULE
    gone: Flags
    by_amounts: Flags  # the message tells its effector to use the reals beside it, not a command
    readings: Floats  # the reals beside the detectors' messages, in layout order
    amounts: Floats  # the reals beside the output messages, in layout order
    input_widths: Ints  # of the detectors' payloads
    output_tags: Ints
    output_widths: Ints
    command_counts: Ints

    def __init__(self, layout: Layout) -> None:
        self.layout, self.tag_width, outputs = layout, layout.tag_width, layout.outputs
        self.detectors = len(layout.inputs)
        self.input_widths = np.array([port.width for port in layout.inputs], int)
        self.output_tags = np.array(
            [pack(layout.tag(n), 1)[0] for n, port in enumerate(layout.ports) if port.role == "output"], int
        )
        self.output_widths = np.array([port.width for port in outputs], int)
        self.command_counts = np.array([len(port.commands) for port in outputs], int)
        self.readings = floats(sum(len(port.reals) for port in layout.inputs))
        self.amounts = floats(sum(len(port.reals) for port in outputs))
        self.resize(len(outputs), layout.length)

    def resize(self, places: int, length: int) -> None:
        """Start afresh, with this many places for the controller's messages."""
        rows, words = self.detectors + places, words_for(length)
        self.length, self.bits, self.bids = length, ints(rows, words), floats(rows)
        self.posters, self.gone, self.by_amounts = ints(rows) + NO_RULE, flags(rows), flags(rows)
        self.inputs, self.count = self.bits[: self.detectors], self.detectors
        for row in range(self.detectors):
            self.inputs[row] = pack(self.layout.tag(row), words)

    def post(self, detector: int, start: int, count: int, bits: int) -> None:
        """Write up to 64 bits of a detector's payload, the first from bit 0."""
        write_bits(self.inputs, detector, self.tag_width + start, count, bits)

    def clear(self) -> None:
        """Free the controller's places. Detectors write over their own messages."""
        self.count = self.detectors

    def append(self, messages: Ints2D, message: int, bid: float, poster: int) -> None:
        """Post a copy of a message, if there is a place."""
        if self.count < len(self.bits):
            row = self.occupy(bid, poster, False)
            for word in range(self.bits.shape[1]):
                self.bits[row, word] = messages[message, word]

    def send(self, effector: int, command: int) -> None:
        """Post an output message, if there is a place. With NO_COMMAND, `amounts` say what to do."""
        if self.count < len(self.bits):
            row = self.occupy(0.0, NO_RULE, command == NO_COMMAND)
            self.bits[row, 0] = self.spell(effector, max(command, 0))
            for word in range(1, self.bits.shape[1]):
                self.bits[row, word] = 0

    def occupy(self, bid: float, poster: int, by_amounts: bool) -> int:
        row = self.count
        self.bids[row], self.posters[row], self.by_amounts[row] = bid, poster, by_amounts
        self.gone[row], self.count = False, row + 1
        return row

    def spell(self, effector: int, command: int) -> int:
        """The first word of an output message: the effector's tag, then the command's number in binary."""
        return (
            int(self.output_tags[effector]) | reverse(command, self.output_widths[effector]) << self.tag_width
        )

    def expire(self) -> None:
        """Take all of the controller's messages off the list, as at the end of an episode."""
        for row in range(self.detectors, self.count):
            self.gone[row] = True

    def messages(self) -> list[str]:
        """The detectors' latest messages."""
        return [unpack(row, self.length) for row in self.inputs]

    def listed(self) -> list[tuple[str, float]]:
        """Each message of the latest step with its bid, those that effectors have taken included."""
        return [(unpack(self.bits[row], self.length), float(self.bids[row])) for row in range(self.count)]
