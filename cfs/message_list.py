"""The message list: all that passes between one robot's detectors, its controller and its effectors."""

from animat.cfs.bits.strings import pack, reverse, unpack, words_for, write_bits
from animat.cfs.layout import Layout
from animat.jit.arrays import Flags, Floats, Ints, Ints2D, flags, floats, ints
from animat.jit.state import State

NO_COMMAND = -1


class MessageList(State):
    """Each detector has a place of its own at the top. The controller's messages share the rest."""

    saved = ("inputs", "readings")

    tag_width: int
    bits: Ints2D  # one tagged message a row
    count: int  # rows in use
    inputs: Ints2D  # the detectors' rows of `bits`
    bids: Floats  # what was bid for each message
    by_amounts: Flags  # the message tells its effector to use the reals beside it, not a command
    readings: Floats  # the reals beside the detectors' messages, in layout order
    amounts: Floats  # the reals beside the output messages, in layout order
    input_widths: Ints  # of the detectors' payloads
    output_tags: Ints
    output_widths: Ints
    command_counts: Ints

    def __init__(self, layout: Layout) -> None:
        self.layout, self.tag_width, outputs = layout, layout.tag_width, layout.outputs
        self.input_widths = [port.width for port in layout.inputs]
        self.output_tags = [
            pack(layout.tag(n), 1)[0] for n, port in enumerate(layout.ports) if port.role == "output"
        ]
        self.output_widths = [port.width for port in outputs]
        self.command_counts = [len(port.commands) for port in outputs]
        self.readings = floats(sum(len(port.reals) for port in layout.inputs))
        self.amounts = floats(sum(len(port.reals) for port in outputs))
        self.resize(len(outputs))

    def resize(self, places: int) -> None:
        """Start afresh, with this many places for the controller's messages."""
        layout, detectors = self.layout, len(self.input_widths)
        self.bits = ints(detectors + places, words_for(layout.length))
        self.bids, self.by_amounts = floats(len(self.bits)), flags(len(self.bits))
        self.inputs, self.count = self.bits[:detectors], detectors
        for row in range(detectors):
            self.inputs[row] = pack(layout.tag(row), words_for(layout.length))

    def post(self, detector: int, start: int, count: int, bits: int) -> None:
        """Write up to 64 bits of a detector's payload, the first from bit 0."""
        write_bits(self.inputs, detector, self.tag_width + start, count, bits)

    def clear(self) -> None:
        """Free the controller's places. Detectors write over their own messages."""
        self.count = len(self.input_widths)

    def send(self, effector: int, command: int) -> None:
        """Post an output message, if there is a place. With NO_COMMAND, `amounts` say what to do."""
        row = self.count
        if row < len(self.bits):
            payload = reverse(max(command, 0), self.output_widths[effector])
            self.bits[row, 0] = self.output_tags[effector] | payload << self.tag_width
            for word in range(1, self.bits.shape[1]):
                self.bits[row, word] = 0
            self.bids[row], self.by_amounts[row], self.count = 1.0, command == NO_COMMAND, row + 1

    def move(self, row: int, source: int) -> None:
        for word in range(self.bits.shape[1]):
            self.bits[row, word] = self.bits[source, word]
        self.bids[row], self.by_amounts[row] = self.bids[source], self.by_amounts[source]

    def messages(self) -> list[str]:
        """The detectors' latest messages."""
        return [unpack(row, self.layout.length) for row in self.inputs]
