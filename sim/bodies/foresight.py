"""Where each of a robot's commands would take it, and how soon it would touch something there.

It reckons its speed from its own past commands, so an exported controller can do exactly the same.
"""

from dataclasses import dataclass

import numpy as np

from animat.jit.arrays import Floats, Floats2D, floats
from animat.jit.compiler import jitable
from animat.jit.lanes import (
    LANES,
    Lanes,
    load,
    maximum,
    minimum,
    padded,
    spread,
    sqrt,
    store,
    true_lanes,
    where,
)
from animat.jit.state import State, bounded
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR, LENGTH, RADIUS, Capsule, X, Y, capsule_at, gap, seen_from

MAX_STEPS = 1000  # that it looks ahead

Pose = tuple[Lanes, Lanes, Lanes, Lanes]  # x, y, and the heading's cosine and sine
Box = tuple[float, float, float, float]  # left, bottom, right and top


@dataclass(frozen=True)
class Reckoning:
    """What a robot believes of itself. Motions are a length and a turn in one step, in metres and radians."""

    motions: list[tuple[float, float]]  # that each command asks for
    changes: tuple[float, float]  # the most by which a motion differs from the one before
    pending: list[float]  # the share of each recent step, oldest first, that latency has yet to let happen
    box: Box  # round its outline
    spare: float  # round that box: a disc's radius
    margin: float
    steps: int  # how far it looks ahead
    hold: int  # After so many of those it would drive straight on, as fast as it can.
    squeeze: float = (
        0.9  # The margin shrinks to this share of its gap, or within it there would be no way out.
    )


class Forecast(State):
    saved = ("length", "turn", "recent")

    robot: Robot
    lengths: Floats  # for each command
    turns: Floats
    length_change: float
    turn_change: float
    pending: Floats
    left: float
    bottom: float
    right: float
    top: float
    spare: float
    margin: float
    squeeze: float
    steps: int
    hold: int
    extent: float  # of the box and the margin
    stride: float  # the longest motion
    cruise: float  # the longest forward

    # The motion that it will have when its next command takes effect, and the mean motions that lead there.
    length: float = bounded(-FAR, FAR)
    turn: float = bounded(-FAR, FAR)
    recent: Floats2D = bounded(-FAR, FAR)
    contacts: Floats  # for each command, the steps that it can take before it touches, up to `steps`

    def __init__(self, robot: Robot, believed: Reckoning) -> None:
        motions = believed.motions + believed.motions[-1:] * (
            padded(len(believed.motions)) - len(believed.motions)
        )
        self.robot, (self.lengths, self.turns) = robot, np.array(motions, float).T.copy()
        (self.length_change, self.turn_change), self.pending = (
            believed.changes,
            np.array(believed.pending, float),
        )
        (self.left, self.bottom, self.right, self.top), self.squeeze = believed.box, believed.squeeze
        self.spare, self.margin, self.steps = believed.spare, believed.margin, believed.steps
        self.hold, self.cruise = believed.hold, self.lengths.max()
        corner = np.abs(believed.box).reshape(2, 2).max(axis=0)
        self.extent, self.stride = (
            np.sqrt((corner * corner).sum()) + self.spare + self.margin,
            np.abs(self.lengths).max(),
        )
        self.recent, self.contacts = floats(len(self.pending), 2), floats(len(motions))
        robot.around.nearby.widen(self.extent + self.stride * (self.steps + len(self.pending)))

    def rest(self) -> None:
        self.length = self.turn = 0.0
        for row in range(len(self.recent)):
            self.recent[row, 0] = self.recent[row, 1] = 0.0

    def follow(self, command: int) -> None:
        """Take in the command of the step just ended. With -1 there was none, and it brakes."""
        wanted, last = (
            (self.lengths[command], self.turns[command]) if command >= 0 else (0.0, 0.0),
            len(self.recent) - 1,
        )
        self.length, length = _ramp(self.length, wanted[0], self.length_change)
        self.turn, turn = _ramp(self.turn, wanted[1], self.turn_change)
        for row in range(last + 1):
            self.recent[row, 0] = self.recent[row + 1, 0] if row < last else length
            self.recent[row, 1] = self.recent[row + 1, 1] if row < last else turn

    def look(self) -> None:
        robot, around = self.robot, self.robot.around
        pose = robot.x, robot.y, robot.cos, robot.sin
        for row, share in enumerate(self.pending):
            pose = _moved(pose, share * self.recent[row, 0], share * self.recent[row, 1])
        x, y, cos, sin = pose
        around.gather(x, y, cos, sin, self.extent + self.stride * self.steps, robot.number)
        nearest = FAR
        for item in range(around.count):
            capsule = capsule_at(around.capsules, item)
            if gap(capsule, 0.0, 0.0) < self.extent + self.margin:
                nearest = min(nearest, sqrt(self._squared_gap(capsule)) - capsule[RADIUS] - self.spare)
        for first in range(0, len(self.contacts), LANES):
            self._drive(first, self.spare + min(self.margin, nearest - (1 - self.squeeze) * abs(nearest)))

    def _drive(self, first: int, spare: float) -> None:
        """Follow eight commands, each until it touches."""
        around, contacts = self.robot.around, spread(float(self.steps))
        pose, length, turn = (
            (spread(0.0), spread(0.0), spread(1.0), spread(0.0)),
            spread(self.length),
            spread(self.turn),
        )
        lengths, turns = load(self.lengths, first), load(self.turns, first)
        for step in range(self.steps):
            if step == self.hold:
                lengths, turns = spread(self.cruise), spread(0.0)
            length, mean_length = _ramp(length, lengths, self.length_change)
            turn, mean_turn = _ramp(turn, turns, self.turn_change)
            x, y, cos, sin = pose = _moved(pose, mean_length, mean_turn)
            depth = spread(-1.0)
            for item in range(around.count):
                capsule = capsule_at(around.capsules, item)
                dx, dy, near = capsule[X] - x, capsule[Y] - y, self.extent + capsule[LENGTH] + capsule[RADIUS]
                if true_lanes(dx * dx + dy * dy <= near * near):
                    limit = spare + capsule[RADIUS]
                    depth = maximum(
                        limit * limit - self._squared_gap(seen_from(capsule, x, y, cos, sin)), depth
                    )
            contacts = where(depth >= 0.0, minimum(contacts, float(step)), contacts)
            if not true_lanes(contacts > float(step)):
                break
        store(self.contacts, first, contacts)

    def _squared_gap(self, capsule: Capsule) -> Lanes:
        """From the box to a capsule's segment."""
        x, y, ux, uy, length, _ = capsule
        x, y = x - (self.left + self.right) / 2, y - (self.bottom + self.top) / 2
        long, wide = (self.right - self.left) / 2, (self.top - self.bottom) / 2
        if length:
            # Find where the segment's line comes nearest to the diagonal that lies most across it.
            corner_x, corner_y = where(uy > 0.0, -long, long), where(ux > 0.0, wide, -wide)
            share = (y * ux - x * uy) / maximum(corner_y * ux - corner_x * uy, 1 / FAR)
            share = minimum(maximum(share, -1.0), 1.0)
            along = minimum(maximum((share * corner_x - x) * ux + (share * corner_y - y) * uy, 0.0), length)
            x, y = x + along * ux, y + along * uy
        dx, dy = maximum(maximum(x - long, -long - x), 0.0), maximum(maximum(y - wide, -wide - y), 0.0)
        return dx * dx + dy * dy


@jitable
def _ramp(now: Lanes, wanted: Lanes, most: float) -> tuple[Lanes, Lanes]:
    """Where a value ends that changes steadily, by at most so much in a step, and its mean on the way."""
    change = minimum(maximum(wanted - now, -most), most)
    return now + change, now + change - change * maximum(change, -change) / (2 * most)


@jitable
def _moved(pose: Pose, length: Lanes, turn: Lanes) -> Pose:
    """Half of the turn, the whole length, and the other half. The tangent's series needs no library."""
    x, y, cos, sin = pose
    tan = turn / 4 + turn * turn * turn / 192  # of a quarter of the turn
    c, s = (1 - tan * tan) / (1 + tan * tan), 2 * tan / (1 + tan * tan)
    cos, sin = cos * c - sin * s, sin * c + cos * s
    return x + length * cos, y + length * sin, cos * c - sin * s, sin * c + cos * s
