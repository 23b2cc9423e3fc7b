"""The bus: all that passes between one robot's detectors, its controller and its effectors."""

from animat.cfs.bitstrings import pack, unpack, words_for, write_bits
from animat.cfs.layout import Layout
from animat.jit.arrays import Floats, Ints, Ints2D, floats, ints
from animat.jit.state import State

NO_COMMAND = -1


class Bus(State):
    tag_width: int
    inputs: Ints2D  # one tagged message for each detector
    input_widths: Ints  # of their payloads
    readings: Floats  # the detectors' reals, in layout order
    commands: Ints  # for each effector, the number of its command, or NO_COMMAND to use its reals
    command_counts: Ints
    amounts: Floats  # the effectors' reals, in layout order

    def __init__(self, layout: Layout) -> None:
        self.layout, self.tag_width = layout, layout.tag_width
        self.inputs = ints(len(layout.inputs), words_for(layout.length))
        for row in range(len(layout.inputs)):
            self.inputs[row] = pack(layout.tag(row), words_for(layout.length))
        self.input_widths = ints(len(layout.inputs))
        self.input_widths[:] = [port.width for port in layout.inputs]
        self.readings = floats(sum(len(port.reals) for port in layout.inputs))
        self.commands = ints(len(layout.outputs)) + NO_COMMAND
        self.command_counts = ints(len(layout.outputs))
        self.command_counts[:] = [len(port.commands) for port in layout.outputs]
        self.amounts = floats(sum(len(port.reals) for port in layout.outputs))

    def post(self, detector: int, start: int, count: int, bits: int) -> None:
        """Write up to 64 bits of a detector's payload, the first from bit 0."""
        write_bits(self.inputs, detector, self.tag_width + start, count, bits)

    def messages(self) -> list[str]:
        return [unpack(row, self.layout.length) for row in self.inputs]
