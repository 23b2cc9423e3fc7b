"""The hand-written control: turn away from what is near, and keep turning until the way is clear."""

import numpy as np

from animat.cfs.bits.strings import bit_at
from animat.cfs.controls import Control
from animat.cfs.layout import Port
from animat.cfs.message_list import MessageList
from animat.files.errors import InputError
from animat.interfaces.arena.detectors.bearings import angle_of
from animat.jit.arrays import Ints, Ints2D
from animat.jit.state import kernel
from animat.sim.bodies.robot import FORWARD, TURN_LEFT, TURN_RIGHT

_FRONT, _FLANK = 45, 75  # degrees: the way is blocked by what is near in front, or very near on a flank


class Reflex(Control):
    """It reads the first ring and the first clearance that post bits."""

    saved = ("command",)

    alarms: Ints2D  # the row and position of each bit that means the way is blocked
    votes: Ints2D  # those of every bit, then 1 if it is on the left and -1 on the right
    effector: int
    commands: Ints  # the effector's numbers for FORWARD, TURN_LEFT and TURN_RIGHT
    command: int  # which of those it is doing

    def __init__(self, bus: MessageList) -> None:
        super().__init__(bus)
        alarms, votes, used = [], [], set()
        for row, port in enumerate(bus.layout.inputs):
            if port.name not in used and (places := _alarms(port)):
                used.add(port.name)
                alarms += [(row, bus.tag_width + place) for place in places]
                sides = np.repeat([np.sign(a) * (abs(a) <= 90) for a in _angles(port)], port.fields[0].width)
                votes += [(row, position, side) for position, side in enumerate(sides, bus.tag_width)]
        effectors = [row for row, port in enumerate(bus.layout.outputs) if port.name in ("drive", "wheels")]
        if not alarms or not effectors:
            raise InputError(
                "the reflex control needs a ring or a clearance that posts bits and looks ahead, "
                "and a drive or wheels"
            )
        self.alarms, self.votes, self.effector = np.array(alarms), np.array(votes), effectors[0]
        self.commands = np.array(_commands(bus.layout.outputs[self.effector]))

    def restored(self) -> None:
        self.check("command", FORWARD, TURN_RIGHT)

    @kernel
    def decide(self) -> None:
        inputs, alarms, votes, blocked, lean = self.bus.inputs, self.alarms, self.votes, 0, 0
        for alarm in range(len(alarms)):
            blocked |= bit_at(inputs, alarms[alarm, 0], alarms[alarm, 1])
        if not blocked:
            self.command = FORWARD
        elif self.command == FORWARD:
            for vote in range(len(votes)):
                lean += votes[vote, 2] * bit_at(inputs, votes[vote, 0], votes[vote, 1])
            self.command = TURN_RIGHT if lean > 0 else TURN_LEFT
        self.bus.clear()
        self.bus.send(self.effector, self.commands[self.command])


def _angles(port: Port) -> list[float]:
    return [angle_of(field.name) or 0.0 for field in port.fields]


def _alarms(port: Port) -> list[int]:
    """The places in a detector's payload of the bits that mean the way is blocked."""
    if port.name not in ("ring", "clearance") or not port.fields:
        return []
    width, angles = port.fields[0].width, [abs(angle) for angle in _angles(port)]
    if port.name == "ring":
        return [
            n * width + (width - 1) * (angle > _FRONT) for n, angle in enumerate(angles) if angle <= _FLANK
        ]
    # A clearance allows for the robot's width, so one direction is enough. Movers need the earliest warning.
    level = 0 if port.meaning["sees"] == "moving" else max(width - 2, 0)
    return [n * width + level for n, angle in enumerate(angles) if angle == min(angles) <= _FRONT]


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
