"""The hand-written control: turn away from what is near, and keep turning until the way is clear."""

import math

import numpy as np

from animat.cfs.bits.strings import bit_at
from animat.cfs.controls import Control
from animat.cfs.layout import Port
from animat.cfs.message_list import MessageList
from animat.files.errors import InputError
from animat.interfaces.arena.detectors.bearings import angle_of
from animat.jit.arrays import Ints, Ints2D
from animat.jit.state import bounded, kernel
from animat.sim.bodies.robot import FORWARD, TURN_LEFT, TURN_RIGHT

_FRONT, _FLANK = 45, 75  # degrees: the way is blocked by what is near in front, or very near on a flank
_BACKING = 2  # add this to a turn for the command that backs away while turning the same way


class Reflex(Control):
    """It reads the first ring, sonar and clearance that post bits.

    A disc can always turn. Any other outline, and a car, backs away when it has hit something or is about to.
    """

    saved = ("command", "backing")

    alarms: Ints2D  # the row and position of each bit that means the way is blocked
    votes: Ints2D  # those of every bit, then 1 if it is on the left and -1 on the right
    traps: Ints2D  # those of each bit that means there is no room to turn
    bumps: Ints2D  # and that it has hit something
    effector: int
    commands: Ints  # the effector's numbers for FORWARD, TURN_LEFT and TURN_RIGHT, and then for backing
    retreat: int  # the steps for which it backs, or 0 if it never does

    command: int = bounded(FORWARD, TURN_RIGHT)  # which of the first three it is doing
    backing: int = bounded(0, lambda self: self.retreat)  # steps still to go

    def __init__(self, bus: MessageList) -> None:
        super().__init__(bus)
        alarms, votes, traps, bumps, used, start = [], [], [], [], set(), bus.tag_width
        for row, port in enumerate(bus.layout.inputs):
            if port.name not in used and (places := _alarms(port)):
                used.add(port.name)
                width, angles = port.fields[0].width, _angles(port)
                alarms += [(row, start + place) for place in places]
                sides = np.repeat([np.sign(angle) * (abs(angle) <= 90) for angle in angles], width)
                votes += [(row, position, side) for position, side in enumerate(sides, start)]
                traps += [(row, start + n * width - 1) for n, a in enumerate(angles, 1) if abs(a) <= _FRONT]
            touches = {"bumper": range(port.width), "body": [port.width - 1]}.get(port.name, ())
            bumps += [(row, start + place) for place in touches]
        movers = [(row, port) for row, port in enumerate(bus.layout.outputs) if _speeds(port)]
        if not alarms or not movers:
            raise InputError(
                "the reflex control needs a ring, a sonar or a clearance that posts bits and looks ahead, "
                "and a drive or wheels"
            )
        self.alarms, self.votes, (self.effector, port) = np.array(alarms), np.array(votes), movers[0]
        self.traps, self.bumps = np.reshape(traps, (-1, 2)), np.reshape(bumps, (-1, 2))
        self.commands = np.array(_commands(port))
        speed = _speeds(port)[self.commands[-1]][0]
        if speed < 0 and ("outline" in port.details or port.name == "ackermann"):
            span = max(math.hypot(*corner) for corner in port.details.get("outline", [(0, 0)]))
            self.retreat = math.ceil(
                min((span + port.details["radius"]) / 2 / -speed / port.details["dt"], 1e9)
            )

    @kernel
    def decide(self) -> None:
        votes, lean = self.votes, 0
        if self.backing and self._any(self.bumps):  # it has backed into something, so it turns the other way
            self.backing, self.command = 0, TURN_LEFT + TURN_RIGHT - self.command
        elif self.retreat and (self._any(self.bumps) or (not self.backing and self._any(self.traps))):
            self.backing = self.retreat
        if not (self.backing or self._any(self.alarms)):
            self.command = FORWARD
        elif self.command == FORWARD:
            for vote in range(len(votes)):
                lean += votes[vote, 2] * bit_at(self.bus.inputs, votes[vote, 0], votes[vote, 1])
            self.command = TURN_RIGHT if lean > 0 else TURN_LEFT
        self.bus.clear()
        self.bus.send(self.effector, self.commands[self.command + _BACKING * (self.backing > 0)])
        self.backing = max(self.backing - 1, 0)

    def _any(self, bits: Ints2D) -> int:
        found = 0
        for bit in range(len(bits)):
            found |= bit_at(self.bus.inputs, bits[bit, 0], bits[bit, 1])
        return found


def _angles(port: Port) -> list[float]:
    return [angle_of(field.name) or 0.0 for field in port.fields]


def _alarms(port: Port) -> list[int]:
    """The places in a detector's payload of the bits that mean the way is blocked."""
    if port.name not in ("ring", "sonar", "clearance") or not port.fields:
        return []
    width, angles = port.fields[0].width, [abs(angle) for angle in _angles(port)]
    if port.name != "clearance":
        return [
            n * width + (width - 1) * (angle > _FRONT) for n, angle in enumerate(angles) if angle <= _FLANK
        ]
    # A clearance allows for the robot's width, so one direction is enough. Movers need the earliest warning.
    level = 0 if port.meaning["sees"] == "moving" else max(width - 2, 0)
    return [n * width + level for n, angle in enumerate(angles) if angle == min(angles) <= _FRONT]


def _speeds(port: Port) -> list[list[float]]:
    """Each command's speed and turn rate, if the effector is one that rolls."""
    return (
        [] if port.name == "steer" else list(port.meaning.get("speeds") or port.details.get("speeds") or ())
    )


def _commands(port: Port) -> list[int]:
    """The straightest and fastest command forward, the tightest turn each way, and the same in reverse."""
    if port.name == "drive":  # it has these even if its speed is 0
        return [FORWARD, TURN_LEFT, TURN_RIGHT]
    speeds = list(enumerate(_speeds(port)))
    ahead = [(abs(turn) / speed, -speed, number) for number, (speed, turn) in speeds if speed > 0]
    left, right = (
        [(round(abs(speed / turn), 9), -abs(turn), n) for n, (speed, turn) in speeds if turn * side > 0]
        for side in (1, -1)
    )
    if not ahead or not left + right:
        raise InputError("the reflex control needs wheels with a command that advances and one that turns")
    backs = [min((speed >= 0, -turn * side, n) for n, (speed, turn) in speeds)[2] for side in (1, -1)]
    return [min(choices)[2] for choices in (ahead, left or right, right or left)] + backs
