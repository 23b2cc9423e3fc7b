"""The compiled side of `Learner`: it stands where a robot's detectors and effectors would."""

import math

from animat.cfs.xcs.cycle import Cycle
from animat.cfs.xcs.population.classifiers import NONE
from animat.jit.arrays import Floats2D, floats
from animat.jit.bits import WORD, bit
from animat.jit.state import State, kernel

BATCH = 256  # rows
CHECK, PREDICT, FIT = range(3)


class ArrayInterface(State):
    xcs: Cycle
    inputs: Floats2D  # [row, bits and then readings]
    payoffs: Floats2D  # [row, action]: given to FIT, and filled in by PREDICT

    def __init__(self, xcs: Cycle) -> None:
        self.xcs, self.payoffs = xcs, floats(BATCH, xcs.actions.count)
        self.inputs = floats(BATCH, xcs.population.conditions.length + len(xcs.bus.readings))

    @kernel
    def act(self, explore: int) -> int:
        """The command chosen for the first row, or the complement of the place of a bad value."""
        bad = self.post(0)
        if bad != NONE:
            return ~bad
        if explore >= 0:
            self.xcs.exploration.impose(explore > 0)
        self.xcs.decide()
        return self.xcs.action // self.xcs.population.actions.probes

    @kernel
    def run(self, mode: int, rows: int) -> int:
        """The flat place of the first bad value, or NONE."""
        xcs, lookahead = self.xcs, self.xcs.lookahead
        for row in range(rows):
            bad = self.post(row)
            if bad != NONE:
                return row * int(self.inputs.shape[1]) + bad
            if mode == FIT:
                xcs.waiting = False
                xcs.exploration.impose(True)
                xcs.decide()
                xcs.learn(self.payoffs[row, xcs.action], True, False)
            elif mode == PREDICT:
                lookahead.situation.read(xcs.bus)
                lookahead.form()
                for action, weight in enumerate(lookahead.weights):
                    self.payoffs[row, action] = lookahead.predictions[action] if weight else math.nan
        return NONE

    def post(self, row: int) -> int:
        """Put a row on the bus. Give the column of a bad value, or NONE."""
        bus, column = self.xcs.bus, 0
        for detector, width in enumerate(bus.input_widths):
            for start in range(0, width, WORD):
                count, bits = min(WORD, width - start), 0
                for position in range(count):
                    value = self.inputs[row, column]
                    if value * (1 - value) != 0:
                        return column
                    bits |= bit(position) & -int(value)
                    column += 1
                bus.post(detector, start, count, bits)
        for reading in range(len(bus.readings)):
            if not math.isfinite(self.inputs[row, column + reading]):
                return column + reading
            bus.readings[reading] = self.inputs[row, column + reading]
        return NONE
