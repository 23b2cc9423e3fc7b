"""The hand-written control: turn away from what is near, and keep turning until the way is clear."""

import itertools

import numpy as np

from animat.cfs.bits.strings import bit_at
from animat.cfs.controls import Control
from animat.cfs.message_list import MessageList
from animat.files.errors import InputError
from animat.interfaces.arena.bearings import angle_of
from animat.jit.arrays import Ints, Ints2D
from animat.jit.state import kernel
from animat.sim.bodies.robot import FORWARD, TURN_LEFT, TURN_RIGHT

_FRONT, _FLANK = 45, 75  # degrees: the way is blocked by what is near in front, or very near on a flank


class Reflex(Control):
    saved = ("command",)

    ring: int
    drive: int
    alarms: Ints  # the ring's bits that mean the way is blocked
    votes: Ints2D  # each of its bits, with 1 if it is on the left and -1 on the right
    command: int

    def __init__(self, bus: MessageList) -> None:
        super().__init__(bus)
        rings = [row for row, port in enumerate(bus.layout.inputs) if port.name == "ring" and port.fields]
        drives = [row for row, port in enumerate(bus.layout.outputs) if port.name == "drive"]
        if not rings or not drives:
            raise InputError("the reflex control needs a ring detector that posts bits, and a drive effector")
        self.ring, self.drive = rings[0], drives[0]
        fields, alarms, votes = bus.layout.inputs[self.ring].fields, [], []
        for field, start in zip(
            fields, itertools.accumulate((f.width for f in fields), initial=bus.tag_width)
        ):
            angle = angle_of(field.name) or 0.0
            if abs(angle) <= _FLANK:
                alarms.append(start if abs(angle) <= _FRONT else start + field.width - 1)
            votes += [(start + bit, np.sign(angle) * (abs(angle) <= 90)) for bit in range(field.width)]
        if not alarms:
            raise InputError("the reflex control needs a ring with a sector that looks ahead")
        self.alarms, self.votes = np.array(alarms), np.array(votes)

    @kernel
    def decide(self) -> None:
        inputs, blocked, lean = self.bus.inputs, 0, 0
        for position in self.alarms:
            blocked |= bit_at(inputs, self.ring, position)
        if not blocked:
            self.command = FORWARD
        elif self.command == FORWARD:
            for vote in range(len(self.votes)):
                lean += self.votes[vote, 1] * bit_at(inputs, self.ring, self.votes[vote, 0])
            self.command = TURN_RIGHT if lean > 0 else TURN_LEFT
        self.bus.clear()
        self.bus.send(self.drive, self.command)
