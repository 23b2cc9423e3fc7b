"""Many closely spaced beams. Each eight make a wedge, and meet only what lies in that wedge."""

from collections.abc import Sequence
from itertools import pairwise

from animat.jit.arrays import Floats
from animat.jit.bits import lowest_one, without_lowest
from animat.jit.lanes import LANES, load, maximum, minimum, store, true_lanes
from animat.jit.state import kernel
from animat.sim.bodies.beams import Beams, unit_vectors
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import SKIN, Capsule, capsule_at, offset, travel
from animat.sim.geometry.scenery import END
from animat.sim.geometry.shapes import Point

_FEWEST = 48  # beams
_WIDEST = 6.0  # degrees between beams, which keeps a wedge under 45


def suits_lidar(degrees: Sequence[float]) -> bool:
    return len(degrees) >= _FEWEST and all(0 <= left - right <= _WIDEST for left, right in pairwise(degrees))


class Lidar(Beams):
    wedges: int
    left_x: Floats  # the direction of each wedge's first beam
    left_y: Floats
    right_x: Floats  # and of its last
    right_y: Floats

    def __init__(self, robot: Robot, degrees: Sequence[float], reach: float, mount: Point) -> None:
        super().__init__(robot, degrees, reach, mount)
        starts = range(0, len(degrees), LANES)
        self.wedges = len(starts)
        self.left_x, self.left_y = unit_vectors(tuple(degrees[start] for start in starts))
        self.right_x, self.right_y = unit_vectors(
            tuple(degrees[start : start + LANES][-1] for start in starts)
        )

    @kernel
    def cast(self) -> None:
        self._cast()

    def _meet_all(self, capsule: Capsule) -> None:
        """Find the wedges that a capsule may touch, eight at a time, and cut their beams short at it."""
        ax, ay, ux, uy, length, radius = capsule
        bx, by, pad = ax + length * ux, ay + length * uy, radius + 2 * SKIN
        away_x, away_y = offset(capsule, 0.0, 0.0)
        for group in range(0, self.wedges, LANES):
            lx, ly = load(self.left_x, group), load(self.left_y, group)
            rx, ry = load(self.right_x, group), load(self.right_y, group)
            past_left = minimum(lx * ay - ly * ax, lx * by - ly * bx) > pad
            past_right = maximum(rx * ay - ry * ax, rx * by - ry * bx) < -pad
            facing = minimum(lx * away_x + ly * away_y, rx * away_x + ry * away_y) < 0.0
            touched = true_lanes(facing & ~past_left & ~past_right)
            while touched and group + lowest_one(touched) < self.wedges:
                self.meet(capsule, (group + lowest_one(touched)) * LANES)
                touched = without_lowest(touched)

    def _walk_grid(self, x: float, y: float) -> None:
        for wedge in range(self.wedges):
            self._walk_wedge(wedge, x, y)

    def _walk_wedge(self, wedge: int, x: float, y: float) -> None:
        """Cross the scenery's grid in strips, columns or rows, until every beam of a wedge has ended."""
        scenery, first = self.robot.scenery, wedge * LANES
        (dx, dy), ranges = (
            self.in_world(load(self.cos, first), load(self.sin, first)),
            load(self.ranges, first),
        )
        lx, ly = self.in_world(self.left_x[wedge], self.left_y[wedge])
        rx, ry = self.in_world(self.right_x[wedge], self.right_y[wedge])
        # In cells: u is the axis that the wedge mostly goes along, and v the other.
        u, v = (x - scenery.left) / scenery.cell, (y - scenery.bottom) / scenery.cell
        if abs(lx + rx) >= abs(ly + ry):
            along, way, slopes = dx, 1 if lx > 0 else -1, (ly / abs(lx), ry / abs(rx))
            strips, breadth, u_step, v_step = scenery.columns, scenery.rows, 1, scenery.columns
        else:
            along, way, slopes, u, v = dy, 1 if ly > 0 else -1, (lx / abs(ly), rx / abs(ry)), v, u
            strips, breadth, u_step, v_step = scenery.rows, scenery.columns, scenery.columns, 1
        low, high, along = min(slopes), max(slopes), along * (way / scenery.cell)
        strip, near = int(min(max(u, 0.0), strips - 1.0)), 0.0
        while 0 <= strip < strips:
            far = (strip + (way > 0) - u) * way
            lowest = int(min(max(v + min(low * near, low * far), 0.0), breadth))
            highest = int(min(max(v + max(high * near, high * far), -1.0), breadth - 1.0))
            for line in range(lowest, highest + 1):
                entry = scenery.heads[strip * u_step + line * v_step]
                while entry != END:
                    capsule, entry = capsule_at(scenery.capsules, scenery.items[entry]), scenery.links[entry]
                    ranges = minimum(travel(capsule, x, y, dx, dy, SKIN), ranges)
            if not true_lanes(ranges * along > far):
                break
            strip, near = strip + way, far
        store(self.ranges, first, ranges)
