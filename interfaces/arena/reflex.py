"""The hand-written control: turn away from what is near, and keep turning until the way is clear."""

import numpy as np

from animat.cfs.bits.strings import bit_at
from animat.cfs.controls import Control
from animat.cfs.layout import Port
from animat.cfs.message_list import MessageList
from animat.files.errors import InputError
from animat.interfaces.arena.bearings import angle_of
from animat.jit.arrays import Ints, Ints2D
from animat.jit.state import kernel
from animat.sim.bodies.robot import FORWARD, TURN_LEFT, TURN_RIGHT

_FRONT, _FLANK = 45, 75  # degrees: a ring's way is blocked by what is near in front, or very near on a flank
_AHEAD = 15  # degrees: a clearance's way is blocked if any direction within this is


class Reflex(Control):
    saved = ("command",)

    detector: int
    effector: int
    alarms: Ints  # the detector's bits that mean the way is blocked
    votes: Ints2D  # each of its bits, with 1 if it is on the left and -1 on the right
    commands: Ints  # the effector's numbers for FORWARD, TURN_LEFT and TURN_RIGHT
    command: int  # which of those it is doing

    def __init__(self, bus: MessageList) -> None:
        super().__init__(bus)
        inputs, outputs = bus.layout.inputs, bus.layout.outputs
        detectors = [row for row, port in enumerate(inputs) if _alarms(port)]
        effectors = [row for row, port in enumerate(outputs) if port.name in ("drive", "wheels")]
        if not detectors or not effectors:
            raise InputError(
                "the reflex control needs a ring or a clearance that posts bits and looks ahead, "
                "and a drive or wheels"
            )
        self.detector, self.effector = detectors[0], effectors[0]
        port = inputs[self.detector]
        self.alarms = np.array(_alarms(port)) + bus.tag_width
        sides = [np.sign(angle) * (abs(angle) <= 90) for angle in _angles(port)]
        self.votes = np.array([*enumerate(np.repeat(sides, port.fields[0].width), bus.tag_width)])
        self.commands = np.array(_commands(outputs[self.effector]))

    def restored(self) -> None:
        self.check("command", FORWARD, TURN_RIGHT)

    @kernel
    def decide(self) -> None:
        inputs, blocked, lean = self.bus.inputs, 0, 0
        for position in self.alarms:
            blocked |= bit_at(inputs, self.detector, position)
        if not blocked:
            self.command = FORWARD
        elif self.command == FORWARD:
            for vote in range(len(self.votes)):
                lean += self.votes[vote, 1] * bit_at(inputs, self.detector, self.votes[vote, 0])
            self.command = TURN_RIGHT if lean > 0 else TURN_LEFT
        self.bus.clear()
        self.bus.send(self.effector, self.commands[self.command])


def _angles(port: Port) -> list[float]:
    return [angle_of(field.name) or 0.0 for field in port.fields]


def _alarms(port: Port) -> list[int]:
    """The places in a detector's payload of the bits that mean the way is blocked."""
    if port.name not in ("ring", "clearance") or not port.fields:
        return []
    width, sectors = port.fields[0].width, enumerate(map(abs, _angles(port)))
    if port.name == "clearance":  # at the second nearest threshold
        return [sector * width + max(width - 2, 0) for sector, angle in sectors if angle <= _AHEAD]
    return [sector * width + (width - 1) * (angle > _FRONT) for sector, angle in sectors if angle <= _FLANK]


def _commands(port: Port) -> list[int]:
    """The straightest and fastest command forward, and the tightest turn each way, or the only way."""
    if port.name == "drive":
        return [FORWARD, TURN_LEFT, TURN_RIGHT]
    speeds = list(enumerate(port.meaning["speeds"]))
    ahead = [(abs(turn) / speed, -speed, number) for number, (speed, turn) in speeds if speed > 0]
    left, right = (
        [(abs(speed / turn), -abs(turn), number) for number, (speed, turn) in speeds if turn * side > 0]
        for side in (1, -1)
    )
    if not ahead or not left + right:
        raise InputError("the reflex control needs wheels with a command that advances and one that turns")
    return [min(choices)[2] for choices in (ahead, left or right, right or left)]
