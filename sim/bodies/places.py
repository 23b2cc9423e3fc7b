"""Random places for robots and food."""

from collections.abc import Sequence

from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.table import Bodies
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.freespace import FreeSpace
from animat.sim.geometry.regions import RegionSettings, holds, patch_at, patches_of
from animat.sim.geometry.runs import AREA, START, STOP, Runs
from animat.sim.geometry.shapes import Point

_TRIES = 32
_ROUNDING = 1e-9


class Places(State):
    """The nodes of one area of the free space: the area around an anchor, or else the main one."""

    space: FreeSpace
    bodies: Bodies
    wanted: float  # the clearance to have, where the world allows
    anchor_x: float  # FAR for none
    anchor_y: float
    excluded: Floats2D  # patches to keep out of
    version: int  # of the scenery that the nodes were listed for
    roomy: Runs  # the nodes that have the wanted clearance, or the best there is
    tight: Runs  # the rest
    x: float  # the place last drawn
    y: float

    def __init__(
        self,
        space: FreeSpace,
        bodies: Bodies,
        wanted: float,
        anchor: Point | None = None,
        excluded: Sequence[RegionSettings] = (),
    ) -> None:
        self.space, self.bodies, self.wanted, self.excluded = space, bodies, wanted, patches_of(excluded)
        self.anchor_x, self.anchor_y = anchor or (FAR, FAR)
        self.version, self.roomy, self.tight = -1, Runs(), Runs()

    @virtual
    @kernel
    def draw(self, stream: Stream, but: int) -> bool:
        """Set `x` and `y` to a place that is clear of every body but one. False if there is none."""
        if self.version != self.space.lattice.scenery.version:
            self._list()
        roomy, tight, best, most = self.roomy, self.tight, -1, self.space.radius
        for _ in range(_TRIES if roomy.nodes else 0):
            node = roomy.node(stream.below(roomy.nodes))
            room = self._try(node, self.wanted, but)
            if room >= self.wanted:
                return True
            if room >= most:
                best, most = node, room
        if best >= 0:
            self.x, self.y = self.space.lattice.point(best)
            return True
        total = roomy.nodes + tight.nodes
        first = stream.below(total)
        for turn in range(total):
            index = (first + turn) % total
            node = roomy.node(index) if index < roomy.nodes else tight.node(index - roomy.nodes)
            if self._try(node, self.space.radius, but) >= self.space.radius:
                return True
        return False

    def _try(self, node: int, enough: float, but: int) -> float:
        self.x, self.y = self.space.lattice.point(node)
        return self.bodies.clearance(self.x, self.y, enough, but)

    def _list(self) -> None:
        space, lattice = self.space, self.space.lattice
        area = (
            space.area_near(self.anchor_x, self.anchor_y, FAR) if self.anchor_x < FAR else space.main_area()
        )
        self.version = lattice.scenery.version
        self._sort_nodes(area, min(self.wanted, lattice.horizon - _ROUNDING))
        if not self.roomy.nodes:
            lattice.measure()
            best = 0.0
            for run in range(self.tight.count):
                for node in range(self.tight.table[run, START], self.tight.table[run, STOP]):
                    best = max(best, lattice.clearances[node])
            self._sort_nodes(area, best - _ROUNDING)

    def _sort_nodes(self, area: int, least: float) -> None:
        """Share an area's nodes between `roomy` and `tight`."""
        sieve, table = self.space.sieve, self.space.runs.table
        sieve.sift(least)
        self.roomy.clear()
        self.tight.clear()
        for run in range(self.space.runs.count):
            node, stop = table[run, START], table[run, STOP]
            while table[run, AREA] == area and node < stop:
                end = sieve.run_end(node, stop)
                self._add(self.roomy if sieve.passes(node) else self.tight, node, end)
                node = end

    def _add(self, runs: Runs, start: int, stop: int) -> None:
        """Add a run, less its nodes in the excluded patches."""
        if len(self.excluded) and self._level_with_excluded(start):
            for node in range(start, stop):
                if self._is_excluded(node):
                    if start < node:
                        runs.append(start, node)
                    start = node + 1
        if start < stop:
            runs.append(start, stop)

    def _level_with_excluded(self, node: int) -> bool:
        y, level = self.space.lattice.point(node)[1], False
        for row in range(len(self.excluded)):
            level |= holds(patch_at(self.excluded, row), self.excluded[row, 0], y)
        return level

    def _is_excluded(self, node: int) -> bool:
        (x, y), inside = self.space.lattice.point(node), False
        for row in range(len(self.excluded)):
            inside |= holds(patch_at(self.excluded, row), x, y)
        return inside
