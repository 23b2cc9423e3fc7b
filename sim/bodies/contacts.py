"""What a robot met in a step: solids that it ran into, and food, things and regions that it touched."""

from typing import Any

import numpy as np

from animat.jit.arrays import Floats2D, Ints2D, floats, ints
from animat.jit.state import State, virtual

# A contact names a body by its label and its place in that group. For scenery, the place is a capsule's.
LABEL, MEMBER, KIND, NEW = range(4)
# A solid presses on the robot. A sensed body is either still touched, or was only passed on the way.
PRESSED, TOUCHED, PASSED = range(3)


class Contacts(State):
    """The first `count` rows are the last finished step's. The step under way adds its own after them."""

    rows: Ints2D
    points: Floats2D  # where each solid presses: ahead of the robot's pose, and to its left
    count: int
    stop: int  # of the rows of the step under way

    def __init__(self) -> None:
        self.rows, self.points = ints(4, 4), floats(4, 2)

    @virtual
    def grow(self) -> None:
        self.rows, self.points = np.tile(self.rows, (2, 1)), np.tile(self.points, (2, 1))

    def clear(self) -> None:
        self.count = self.stop = 0

    def add(self, label: int, member: int, kind: int, ahead: float, left: float) -> None:
        if self.stop == len(self.rows):
            self.grow()
        rows, row = self.rows, self.stop
        rows[row, NEW] = not self._lasts(label, member, row)
        rows[row, LABEL], rows[row, MEMBER], rows[row, KIND] = label, member, kind
        self.points[row, 0], self.points[row, 1], self.stop = ahead, left, row + 1

    def end_step(self) -> None:
        """Drop the rows of the step before."""
        for row in range(self.count, self.stop):
            for column in range(4):
                self.rows[row - self.count, column] = self.rows[row, column]
            for column in range(2):
                self.points[row - self.count, column] = self.points[row, column]
        self.count = self.stop = self.stop - self.count

    def touches(self, label: int, member: int) -> bool:
        return self._lasts(label, member, self.count)

    def _lasts(self, label: int, member: int, stop: int) -> bool:
        for row in range(stop):
            same = self.rows[row, MEMBER] == member and self.rows[row, LABEL] == label
            if same and self.rows[row, KIND] != PASSED:
                return True
        return False

    def release(self, label: int, member: int) -> None:
        """A body has been put somewhere else, so to meet it again is a new contact."""
        for row in range(self.stop):
            if self.rows[row, MEMBER] == member and self.rows[row, LABEL] == label:
                self.rows[row, KIND] = PASSED

    def remember(self) -> Any:
        listed = zip(self.rows[: self.count, :NEW].tolist(), self.points.tolist())
        return [[*row, *point] for row, point in listed]

    def recall(self, memo: Any) -> None:
        self.clear()
        for label, member, kind, ahead, left in memo:
            self.add(int(label), int(member), int(kind), float(ahead), float(left))
        self.end_step()
