"""The length of the shortest free path from anywhere to the nearest of some targets."""

import math

import numpy as np

from animat.jit.arrays import Floats, Ints, Ints2D, floats, ints
from animat.jit.bits import float_to_word, word_to_float
from animat.jit.state import State, kernel, virtual
from animat.sim.geometry.capsules import FAR, RADIUS, capsule_at, offset
from animat.sim.geometry.lattice import Lattice
from animat.sim.geometry.regions import Patch, distance_to
from animat.sim.geometry.scenery import Scenery

_BLOCKED = 2 * FAR  # the distance at a node that the robot cannot reach; one not yet reached has FAR
_HALF_DIAGONAL = 0.7072  # of a lattice square, in spacings: every point is this near to a node
_PUSHES = 3
_BUCKETS = 16  # they span two spacings, which is more than the front is ever deep
_NODE_BITS = (1 << 24) - 1


class DistanceField(State):
    """Solves for distance on a lattice, by Sethian's fast marching method, with buckets in place of a heap.

    The front spreads from the targets only as far as `distance` needs it to, so a large map costs little.
    """

    lattice: Lattice
    radius: float  # of the robot
    version: int  # of the scenery that the blocked nodes were found for
    edition: int  # of the targets; their owner uses it to tell when they must be given again
    distances: Floats
    lowest: int  # the nodes that the front has reached lie between these two
    highest: int
    front: Ints2D  # a ring of buckets of tentative distances, each with its node in its lowest bits
    sizes: Ints  # of the buckets
    waiting: int  # their sum
    bucket: int  # the nearest that may hold any, counted from distance 0
    buckets_a_metre: float

    def __init__(self, scenery: Scenery, radius: float, spacing: float) -> None:
        self.lattice, self.radius = Lattice(scenery, spacing, radius + spacing), radius
        self.version, self.distances = -1, floats(0)
        self.front, self.sizes, self.buckets_a_metre = (
            ints(_BUCKETS, 0),
            ints(_BUCKETS),
            _BUCKETS / 2 / spacing,
        )

    @virtual
    def allocate(self) -> None:
        self.distances = floats(self.lattice.rows * self.lattice.stride)

    @virtual
    def grow(self) -> None:
        self.front = np.hstack([self.front, ints(_BUCKETS, self.front.shape[1] + 128)])

    # Setting the targets

    def is_current(self, edition: int) -> bool:
        return self.edition == edition and self.version == self.lattice.scenery.version

    @virtual
    @kernel
    def clear(self, edition: int) -> None:
        """Forget the targets."""
        if self.version != self.lattice.scenery.version:
            self._block()
        else:
            for node in range(self.lowest, self.highest + 1):
                self.distances[node] = max(self.distances[node], FAR)
        self.edition, self.waiting, self.lowest, self.highest = edition, 0, len(self.distances), -1
        self.bucket = 0
        for bucket in range(_BUCKETS):
            self.sizes[bucket] = 0

    @virtual
    @kernel
    def add_target(self, x: float, y: float, half_width: float, half_height: float, radius: float) -> None:
        lattice, patch, band = (
            self.lattice,
            (x, y, half_width, half_height, radius),
            1.5 * self.lattice.spacing,
        )
        across, up = half_width + radius + band, half_height + radius + band
        for row in range(lattice.row_from(y - up), lattice.row_from(y + up)):
            for column in range(lattice.column_from(x - across), lattice.column_from(x + across)):
                self._seed(row * lattice.stride + column, patch, band)

    def _seed(self, node: int, patch: Patch, band: float) -> None:
        x, y = self.lattice.point(node)
        distance = distance_to(patch, x, y)
        if distance <= band and self.distances[node] != _BLOCKED:
            self._push(node, distance)

    def _block(self) -> None:
        """A node is open if the robot fits somewhere in its square, so that no narrow gap is missed."""
        lattice = self.lattice
        lattice.measure()
        if not len(self.distances):
            self.allocate()
        self.version = lattice.version
        # Over half a spacing, so that no wall passes between two open nodes, however coarse the lattice.
        least = max(self.radius - _HALF_DIAGONAL * lattice.spacing, 0.51 * lattice.spacing)
        for node in range(len(self.distances)):
            room = lattice.clearances[node]
            is_open = room >= least and (room >= self.radius or self._fits_near(node))
            self.distances[node] = FAR if is_open else _BLOCKED

    def _fits_near(self, node: int) -> bool:
        """Push the robot out of whatever it overlaps most, a few times, and see if it comes free close by."""
        scenery, reach = self.lattice.scenery, _HALF_DIAGONAL * self.lattice.spacing
        x, y = node_x, node_y = self.lattice.point(node)
        count = scenery.find(x, y, self.radius + reach)
        for _ in range(_PUSHES + 1):
            deepest, push_x, push_y = self.radius / 1000, 0.0, 0.0
            for index in range(count):
                capsule = capsule_at(scenery.capsules, scenery.found[index])
                (dx, dy), needed = offset(capsule, x, y), self.radius + capsule[RADIUS]
                if dx * dx + dy * dy < needed * needed:
                    length = max(math.sqrt(dx * dx + dy * dy), 1 / FAR)
                    if needed - length > deepest:
                        deepest, push_x, push_y = needed - length, dx / length, dy / length
            if push_x == 0 and push_y == 0:
                return (x - node_x) * (x - node_x) + (y - node_y) * (y - node_y) <= reach * reach
            x, y = x + deepest * push_x, y + deepest * push_y
        return False

    # Marching

    @virtual
    @kernel
    def distance(self, x: float, y: float) -> float:
        """From a point to the nearest target, between the four nodes around it. FAR if there is no path."""
        lattice = self.lattice
        across = min(max((x - lattice.xs[0]) / lattice.spacing, 0.0), lattice.columns - 1.001)
        up = min(max((y - lattice.bottom) / lattice.spacing, 0.0), lattice.rows - 1.001)
        corner, right, above = int(up) * lattice.stride + int(across), across - int(across), up - int(up)
        total = weights = 0.0
        for node, weight in (
            (corner, (1 - right) * (1 - above)),
            (corner + 1, right * (1 - above)),
            (corner + lattice.stride, (1 - right) * above),
            (corner + lattice.stride + 1, right * above),
        ):
            if self.distances[node] == FAR:
                self._march_to(node)
            if self.distances[node] < FAR:
                total, weights = total + weight * self.distances[node], weights + weight
        return total / weights if weights else FAR

    def _march_to(self, wanted: int) -> None:
        distances, stride = self.distances, self.lattice.stride
        while self.waiting and distances[wanted] == FAR:
            entry = self._pop()
            node = entry & _NODE_BITS
            if distances[node] == FAR:
                distances[node] = word_to_float(entry - node)
                self.lowest, self.highest = min(self.lowest, node), max(self.highest, node)
                for neighbour in (node - 1, node + 1, node - stride, node + stride):
                    if distances[neighbour] == FAR:
                        self._push(neighbour, self._arrival(neighbour))

    def _arrival(self, node: int) -> float:
        """When a front of unit speed gets to a node, given when it got to the node's neighbours."""
        distances, stride, spacing = self.distances, self.lattice.stride, self.lattice.spacing
        beside = min(distances[node - 1], distances[node + 1])
        upright = min(distances[node - stride], distances[node + stride])
        lag = beside - upright
        if abs(lag) >= spacing:
            return float(min(beside, upright) + spacing)
        return float(beside + upright + math.sqrt(2 * spacing * spacing - lag * lag)) / 2

    def _push(self, node: int, distance: float) -> None:
        bucket = max(int(distance * self.buckets_a_metre), self.bucket) % _BUCKETS
        size = self.sizes[bucket]
        if size == self.front.shape[1]:
            self.grow()
        self.front[bucket, size] = float_to_word(distance) & ~_NODE_BITS | node
        self.sizes[bucket], self.waiting = size + 1, self.waiting + 1

    def _pop(self) -> int:
        """Any entry of the nearest bucket. Their order matters less than the lattice's own error does."""
        while not self.sizes[self.bucket % _BUCKETS]:
            self.bucket += 1
        bucket = self.bucket % _BUCKETS
        self.sizes[bucket], self.waiting = self.sizes[bucket] - 1, self.waiting - 1
        return int(self.front[bucket, self.sizes[bucket]])
