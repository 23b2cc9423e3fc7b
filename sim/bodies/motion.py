"""Swept motion: a robot follows an exact arc until its first contact, and pushes what can be pushed."""

import math

from animat.jit.arrays import Ints
from animat.jit.compiler import jitable
from animat.jit.portable import atan2, cos_sin
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.contacts import LABEL, MEMBER
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import SKIN, capsule_at, travel

_TINY = 1e-12  # metres or radians, under which a path is a turn on the spot or a straight line
_NUDGE = 0.25  # of its radius: a puck is pushed at most this far before the direction is worked out again
_SLIDE = 0.03  # and the robot slides at most this far round it
_MOST_NUDGES = 2000
_SLACK = 1e-6  # metres between a robot and the puck that it has pushed


class Motion(State):
    robot: Robot
    simulated: bool  # another physics moves the robot, and works out its grip and how far it turns

    def __init__(self, robot: Robot) -> None:
        self.robot = robot

    @virtual
    @kernel
    def drive(self, speed: float, spin: float, seconds: float) -> bool:
        """Keep a speed and a turn rate for a while."""
        return not (speed or spin) or self.move(speed * seconds, spin * seconds)

    @virtual
    @kernel
    def move(self, length: float, turn: float) -> bool:
        """Follow an arc, backwards if the length is negative. False, and a collision, if it is cut short."""
        robot = self.robot
        length, turn = length if abs(length) >= _TINY else 0.0, turn if abs(turn) >= _TINY else 0.0
        if not length and robot.hull.centred:
            robot.step.turned += turn
            robot.face(robot.heading + turn)
            return True
        if robot.has_room(self._fastest(length, turn)):
            self._go(length, turn)
            return True
        return self._sweep(length, turn)

    @virtual
    @kernel
    def _sweep(self, length: float, turn: float) -> bool:
        robot, contacts = self.robot, self.robot.contacts
        pieces, listed = max(math.ceil(abs(turn) / (math.pi / 2)), 1), contacts.stop
        for _ in range(pieces):
            ahead, left, nudges = length / pieces, turn / pieces, 0
            while True:
                share = self.free_share(ahead, left)
                self._go(share * ahead, share * left)
                if share == 1 or nudges == _MOST_NUDGES:
                    break
                ahead, left, nudges, contacts.stop = (
                    (1 - share) * ahead,
                    (1 - share) * left,
                    nudges + 1,
                    listed,
                )
                robot.feel()
                if not self.push(listed, ahead, left):
                    robot.step.bumped = True
                    return False
        return True

    @virtual
    @kernel
    def free_share(self, length: float, turn: float) -> float:
        """How much of an arc, of at most a quarter turn, the robot can follow."""
        robot = self.robot
        fastest = self._fastest(length, turn)
        if robot.is_clear(fastest):
            return 1.0
        time = robot.hull.first_contact(length, turn)
        if time > 2 or _share(time, turn) >= 1:
            return 1.0
        # Stopping a hair short leaves it free to slide along what it hit.
        return max(_share(time, turn) - SKIN / 2 / fastest, 0.0)

    def _fastest(self, length: float, turn: float) -> float:
        """No part of its outline goes further than this."""
        return abs(length) + (0.0 if self.robot.hull.centred else abs(turn) * self.robot.extent)

    def _go(self, length: float, turn: float) -> None:
        robot, step, ahead, left = self.robot, self.robot.step, length, 0.0
        if turn:
            cos, sin = cos_sin(turn / 2)
            chord = 2 * length * sin / turn
            ahead, left = chord * cos, chord * sin
        dx, dy = ahead * robot.cos - left * robot.sin, ahead * robot.sin + left * robot.cos
        step.dx, step.dy, step.turned = step.dx + dx, step.dy + dy, step.turned + turn
        step.distance, step.ahead = step.distance + abs(length), step.ahead + length
        robot.bodies.put(robot, robot.x + dx, robot.y + dy)
        robot.room -= self._fastest(length, turn)
        if turn:
            robot.face(robot.heading + turn)

    @virtual
    @kernel
    def push(self, first: int, length: float, turn: float) -> bool:
        """Make way for the rest of a motion, given the contacts from `first` on. False if nothing moved."""
        return False

    def drift(self, turn: float) -> None:
        """Turn as far as there is room to, which is no collision and no part of the step."""
        robot = self.robot
        if not robot.hull.centred:
            turn = min(max(turn, -math.pi / 2), math.pi / 2)
            turn *= self.free_share(0.0, turn)
            robot.room -= self._fastest(0.0, turn)
        robot.face(robot.heading + turn)


class Pushing(Motion):
    """A puck has no momentum. It gives way straight ahead of the contact, until something stops it."""

    firsts: Ints  # by label: the first row of a group that can be pushed, and otherwise -1

    def __init__(self, robot: Robot, firsts: Ints) -> None:
        self.robot, self.firsts = robot, firsts

    @kernel
    def push(self, first: int, length: float, turn: float) -> bool:
        contacts, moved = self.robot.contacts, False
        for contact in range(first, contacts.stop):
            label = contacts.rows[contact, LABEL]
            if label >= 0:
                row = self.firsts[label] + contacts.rows[contact, MEMBER]
                x, y = contacts.points[contact, 0], contacts.points[contact, 1]
                moved |= self._nudge(row, x, y, length - turn * y, turn * x)
        return moved

    def _nudge(self, row: int, x: float, y: float, vx: float, vy: float) -> bool:
        """Move a puck away from a point of the robot that has (vx, vy) still to go."""
        robot, bodies, around = self.robot, self.robot.bodies, self.robot.around
        centre_x, centre_y = robot.to_own(bodies.xs[row], bodies.ys[row])
        nx, ny, radius = centre_x - x, centre_y - y, bodies.extents[row]
        size = math.sqrt(nx * nx + ny * ny)
        nx, ny = nx / size, ny / size
        closing = vx * nx + vy * ny
        if closing <= 0:
            return False
        dx, dy = nx * robot.cos - ny * robot.sin, nx * robot.sin + ny * robot.cos
        sliding = max(abs(vx * ny - vy * nx), _TINY)
        free = min(min(closing, _NUDGE * radius), _SLIDE * radius * closing / sliding) + _SLACK
        for item in range(around.gather(bodies.xs[row], bodies.ys[row], dx, dy, radius + free, row)):
            free = min(
                free, travel(capsule_at(around.capsules, item), 0.0, 0.0, 1.0, 0.0, radius - SKIN) - SKIN
            )
        if free < _SLACK / 2:
            return False
        bodies.xs[row], bodies.ys[row] = bodies.xs[row] + free * dx, bodies.ys[row] + free * dy
        return True


@jitable
def _share(time: float, turn: float) -> float:
    """The share of a motion that is done at one of `Hull.first_contact`'s times."""
    return 2 * atan2(time * turn, 2.0) / turn if turn else time
