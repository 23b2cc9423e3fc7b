"""The floor that the robots have passed over, as a share of all that the first of them could reach."""

import math
from collections.abc import Mapping

from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.task import Task
from animat.interfaces.metrics import Metric
from animat.jit.arrays import Flags, flags
from animat.jit.state import kernel, virtual
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.runs import AREA, START, STOP

_MOST_SPOTS = 4_000_000
_FINENESS = 4.3  # spots to a robot's half width. It is not whole, so that no path lines up with the spots


class _Share(Metric):
    def of(self, counts: Mapping[str, float]) -> float:
        """A span in which no new floor was laid out gives what it added to the present one."""
        return counts[self.name] / max(counts[self.over], 1)


COVERAGE = _Share(
    "coverage",
    "Share of the reachable floor that it passed over; the mean, if there were several.",
    over="floors",
)


class Coverage(Task):
    """The floor is a grid of spots. A robot covers those within its half width of its pose."""

    saved = ("covered", "fresh")

    arena: Arena
    spacing: float
    columns: int
    rows: int
    covered: Flags
    reachable: Flags
    total: int  # of the reachable spots
    surveyed: int  # the version of the scenery that they were found in, or -1
    fresh: bool  # no step has been taken on this floor
    coverage_column: int
    floors_column: int
    ground_column: int

    def __init__(self, arena: BuiltArena) -> None:
        boxes = [course.site.bounds for course in arena.courses]
        width, height = (max(box[axis + 2] - box[axis] for box in boxes) for axis in (0, 1))
        finest = min(tracker.robot.half_width for tracker in arena.trackers) / _FINENESS
        self.arena, self.spacing = arena, max(finest, math.sqrt(width * height / _MOST_SPOTS))
        self.columns, self.rows = int(width / self.spacing) + 2, int(height / self.spacing) + 2
        self.covered, self.reachable = flags(self.columns * self.rows), flags(self.columns * self.rows)
        columns = map(arena.counters.index, ("coverage", "floors", "new_ground"))
        (self.coverage_column, self.floors_column, self.ground_column), self.surveyed = columns, -1

    def restored(self) -> None:
        self.surveyed = -1

    @kernel
    def renew(self) -> None:
        for spot in range(len(self.covered)):
            self.covered[spot] = False
        self.fresh, self.surveyed = True, -1

    @kernel
    def restart(self, robot: int) -> None:
        if len(self.arena.trackers) == 1 and not self.fresh:
            self.renew()

    @virtual
    @kernel
    def survey(self) -> None:
        """Find the spots that the first robot could cover from somewhere in the area where it now is."""
        robot, space = self.arena.trackers[0].robot, self.arena.course.trips[0].places.space
        area, runs = space.area_near(robot.x, robot.y, FAR), space.runs.table
        for spot in range(len(self.reachable)):
            self.reachable[spot] = False
        self.total, self.surveyed = 0, robot.scenery.version
        for run in range(space.runs.count):
            if runs[run, AREA] == area:
                left, y = space.lattice.point(runs[run, START])
                right = left + (runs[run, STOP] - 1 - runs[run, START]) * space.lattice.spacing
                self.total += self._stamp(self.reachable, left, right, y, robot.half_width, True)

    @kernel
    def visit(self, robot: int) -> None:
        tracker, body, gained = self.arena.trackers[robot], self.arena.trackers[robot].robot, 0
        if self.surveyed != body.scenery.version:
            self.survey()
        if tracker.age == 1 or self.fresh:  # the ground that it starts on is not gained by driving
            gained = self._stamp(
                self.covered, tracker.from_x, tracker.from_x, tracker.from_y, body.half_width, False
            )
        dx, dy, driven = body.x - tracker.from_x, body.y - tracker.from_y, 0
        stamps = math.ceil(math.sqrt(dx * dx + dy * dy) / (body.half_width / 2))
        for stamp in range(1, stamps + 1):
            x, y = tracker.from_x + dx * stamp / stamps, tracker.from_y + dy * stamp / stamps
            driven += self._stamp(self.covered, x, x, y, body.half_width, False)
        swath = 2 * body.half_width * max(body.stride, 1 / FAR)  # what a full step over new ground covers
        tracker.tally(self.ground_column, driven * self.spacing * self.spacing / swath)
        tracker.tally(self.coverage_column, (gained + driven) / max(self.total, 1))
        tracker.tally(self.floors_column, 1.0 * self.fresh)
        self.fresh &= robot + 1 < len(self.arena.trackers)

    def _stamp(self, marks: Flags, left: float, right: float, y: float, radius: float, anywhere: bool) -> int:
        """Mark the spots within a radius of a level line, and count those that are new and reachable."""
        scenery, spacing, count = self.arena.solids.scenery, self.spacing, 0
        left, right, y = left - scenery.left, right - scenery.left, y - scenery.bottom
        lowest, highest = math.ceil((y - radius) / spacing), math.floor((y + radius) / spacing)
        for row in range(max(lowest, 0), min(highest + 1, self.rows)):
            rise = row * spacing - y
            half = math.sqrt(max(radius * radius - rise * rise, 0.0))
            first, last = math.ceil((left - half) / spacing), math.floor((right + half) / spacing)
            for spot in range(
                row * self.columns + max(first, 0), row * self.columns + min(last + 1, self.columns)
            ):
                count += (not marks[spot]) & (anywhere | self.reachable[spot])
                marks[spot] = True
        return count
