"""What conditions are matched against."""

from typing import Self

from animat.cfs.bits.strings import read_bits, words_for, write_bits
from animat.cfs.message_list import MessageList
from animat.jit.arrays import Floats, Ints2D, floats, ints
from animat.jit.bits import WORD
from animat.jit.state import State


class Situation(State):
    saved = ("bits", "reals")

    bits: Ints2D  # one row: the detectors' payloads, joined
    reals: Floats  # the readings; then, once an action is chosen, its probe

    def __init__(self, length: int, reals: int) -> None:
        self.bits, self.reals = ints(1, words_for(length)), floats(reals)

    def read(self, bus: MessageList) -> None:
        position = 0
        for detector in range(len(bus.input_widths)):
            done, width = 0, bus.input_widths[detector]
            while done < width:
                count = min(WORD, width - done)
                payload = read_bits(bus.inputs, detector, bus.tag_width + done, count)
                write_bits(self.bits, 0, position + done, count, payload)
                done += count
            position += width
        for reading in range(len(bus.readings)):
            self.reals[reading] = bus.readings[reading]

    def copy(self, source: Self) -> None:
        for word in range(self.bits.shape[1]):
            self.bits[0, word] = source.bits[0, word]
        for real in range(len(self.reals)):
            self.reals[real] = source.reals[real]
