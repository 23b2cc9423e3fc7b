"""Everything solid near a pose, as seen from there. Hulls and sonars know nothing else of the world."""

import numpy as np

from animat.jit.arrays import Floats2D, Ints2D, floats, ints
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.table import SCENERY, Bodies
from animat.sim.geometry.capsules import Capsule, capsule_at, seen_from, within
from animat.sim.geometry.nearby import Nearby


class Surroundings(State):
    nearby: Nearby
    bodies: Bodies
    count: int
    capsules: Floats2D  # x is ahead, and y to the left
    owners: Ints2D  # each capsule's label and member, as a contact has them

    def __init__(self, nearby: Nearby, bodies: Bodies) -> None:
        self.nearby, self.bodies, self.capsules, self.owners = nearby, bodies, floats(8, 6), ints(8, 2)

    @virtual
    def grow(self) -> None:
        self.capsules, self.owners = np.tile(self.capsules, (2, 1)), np.tile(self.owners, (2, 1))

    @virtual
    @kernel
    def gather(self, x: float, y: float, cos: float, sin: float, reach: float, but: int) -> int:
        """List the capsules within reach of a pose, but for those of one row. Gives their number."""
        scenery, bodies, self.count = self.nearby.scenery, self.bodies, 0
        for index in range(self.nearby.find(x, y, reach)):
            item = scenery.found[index]
            self._add(seen_from(capsule_at(scenery.capsules, item), x, y, cos, sin), reach, SCENERY, item)
        for index in range(bodies.find(x, y, reach, bodies.solids, but)):
            row = bodies.found[index]
            for item in range(bodies.firsts[row], bodies.firsts[row + 1]):
                capsule = seen_from(bodies.capsule(row, item), x, y, cos, sin)
                self._add(capsule, reach, bodies.labels[row], bodies.members[row])
        return self.count

    def _add(self, capsule: Capsule, reach: float, label: int, member: int) -> None:
        if within(capsule, 0.0, 0.0, reach):
            if self.count == len(self.capsules):
                self.grow()
            for column in range(6):
                self.capsules[self.count, column] = capsule[column]
            self.owners[self.count, 0], self.owners[self.count, 1] = label, member
            self.count += 1
