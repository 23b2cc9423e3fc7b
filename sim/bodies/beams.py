"""A fan of range-finding beams on a robot. The beams stay in the robot's frame, and obstacles are turned."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from animat.jit.arrays import Floats, Floats2D, floats
from animat.jit.bits import count_ones, lowest_one, without_lowest
from animat.jit.lanes import LANES, Lanes, load, maximum, minimum, padded, store, true_lanes, where
from animat.jit.portable import cos_sin
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR, SKIN, Capsule, seen_from, travel
from animat.sim.geometry.shapes import Outline, Point

_FEW = 16  # beams; with more, few capsules lie between them


@functools.lru_cache
def unit_vectors(degrees: tuple[float, ...]) -> Floats2D:
    """Cosines and sines, with the last repeated to fill the lanes. Robots that are alike share them."""
    filled = (*degrees, *[degrees[-1]] * (padded(len(degrees)) - len(degrees)))
    return np.array([cos_sin(math.radians(angle)) for angle in filled]).T.copy()


class Rays(State):
    """Directions that turn with a robot, each with the distance to the first thing that it meets."""

    robot: Robot
    count: int
    reach: float
    cos: Floats  # of each one's angle to the heading
    sin: Floats
    ranges: Floats  # after `cast`; one that meets nothing reads the reach

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float) -> None:
        self.robot, self.count, self.reach = robot, len(degrees), reach
        self.cos, self.sin = unit_vectors(tuple(degrees))
        self.ranges = floats(len(self.cos)) + reach

    @virtual
    def cast(self) -> None:
        raise NotImplementedError

    def reset(self, length: float) -> None:
        for first in range(0, self.count, LANES):
            store(self.ranges, first, length)

    def relative(self, capsule: Capsule, x: float, y: float) -> Capsule:
        """A capsule as seen from a point, facing as the robot does."""
        return seen_from(capsule, x, y, self.robot.cos, self.robot.sin)

    def meet(self, capsule: Capsule, first: int) -> None:
        """Cut eight of them short at a relative capsule."""
        length = travel(capsule, 0.0, 0.0, load(self.cos, first), load(self.sin, first), SKIN)
        store(self.ranges, first, minimum(length, load(self.ranges, first)))

    def in_world(self, ahead: Lanes, left: Lanes) -> tuple[Lanes, Lanes]:
        """A vector, from the robot's frame to the world's."""
        robot = self.robot
        return ahead * robot.cos - left * robot.sin, left * robot.cos + ahead * robot.sin


@functools.lru_cache
def rims_of(outline: Outline, mount: Point, degrees: tuple[float, ...]) -> Floats:
    """For each beam, the metres from its mount to the outline. A disc's ring is moved rim and all."""
    directions = unit_vectors(degrees).T.tolist()
    start = (0.0, 0.0) if outline.points == ((0, 0),) else mount
    return np.array([outline.way_out(start, direction) for direction in directions])


class Fan(Rays):
    """Beams from one point on the robot. Ranges are measured from its outline."""

    offset_x: float  # ahead of the robot's pose
    offset_y: float  # to its left
    rims: Floats
    longest: float  # no beam goes further than this from the mount
    spread: float  # how far from the pose a beam can reach
    depth: float  # an edge that the pose is this far behind is hidden from the beams
    blind: float  # what is nearer to the mount than this is not seen

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float, mount: Point) -> None:
        super().__init__(robot, degrees, reach)
        (self.offset_x, self.offset_y), shift = mount, math.hypot(*mount)
        self.rims = rims_of(robot.hull.outline, mount, tuple(degrees))
        self.longest = self.rims.max() + reach
        self.spread = self.longest + shift + 2 * SKIN
        # A point outside the robot may be inside a solid, and see its edges from behind.
        self.depth = shift + SKIN if shift < robot.half_width and robot.hull.distance(*mount) <= 0 else FAR
        robot.extend_sight(self.spread)

    def measure_from_rim(self) -> None:
        for first in range(0, self.count, LANES):
            length, rim = load(self.ranges, first), load(self.rims, first)
            seen = (length < rim + self.reach) & (length >= self.blind)
            store(self.ranges, first, where(seen, maximum(length - rim, 0.0), self.reach))


class Beams(Fan):
    """A few thin beams. Each is tried against everything near, or else walks the scenery's grid."""

    @kernel
    def cast(self) -> None:
        self._cast()

    def _cast(self) -> None:
        robot, nearby, bodies = self.robot, self.robot.nearby, self.robot.bodies
        x, y = robot.to_world(self.offset_x, self.offset_y)
        self.reset(self.longest)
        if nearby.covers(robot.x, robot.y, self.spread):
            for first in range(0, nearby.count, LANES):
                chosen = nearby.facing(first, robot.x, robot.y, self.spread, self.depth)
                if self.count <= _FEW and count_ones(chosen) > 2:
                    chosen &= self._in_line(self.relative(nearby.eight(first), x, y))
                while chosen:
                    self._meet_all(self.relative(nearby.one(first, lowest_one(chosen)), x, y))
                    chosen = without_lowest(chosen)
        else:
            self._walk_grid(x, y)
        for index in range(robot.neighbours(self.spread)):
            row = bodies.found[index]
            for item in range(bodies.firsts[row], bodies.firsts[row + 1]):
                self._meet_all(self.relative(bodies.capsule(row, item), x, y))
        self.measure_from_rim()

    def _in_line(self, eight: Capsule) -> int:
        """Those of eight relative capsules that a beam may meet, as bits. Most lie between the beams."""
        x, y, ux, uy, length, radius = eight
        end_x, end_y, width, crossed = x + ux * length, y + uy * length, radius + 4 * SKIN, 0
        for beam in range(self.count):
            cos, sin = self.cos[beam], self.sin[beam]
            left, end_left = y * cos - x * sin, end_y * cos - end_x * sin
            beside = maximum(minimum(left, end_left), 0.0 - maximum(left, end_left))
            behind = 0.0 - maximum(x * cos + y * sin, end_x * cos + end_y * sin)
            crossed |= true_lanes(maximum(beside, behind) <= width)
        return crossed

    def _meet_all(self, capsule: Capsule) -> None:
        for first in range(0, self.count, LANES):
            self.meet(capsule, first)

    def _walk_grid(self, x: float, y: float) -> None:
        for beam in range(self.count):
            dx, dy = self.in_world(self.cos[beam], self.sin[beam])
            self.ranges[beam] = self.robot.scenery.cast(x, y, dx, dy, self.longest)
