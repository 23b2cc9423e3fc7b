"""A set of lattice nodes, held as runs of neighbours in a row."""

import numpy as np

from animat.jit.arrays import Ints2D, ints
from animat.jit.state import State, virtual

START, STOP, BEFORE, AREA = range(4)


class Runs(State):
    table: (
        Ints2D  # for each run: its first node, the node after its last, the nodes in earlier runs, its area
    )
    count: int
    nodes: int

    def __init__(self) -> None:
        self.table = ints(0, 4)

    @virtual
    def grow(self) -> None:
        self.table = np.concatenate([self.table, ints(len(self.table) + 256, 4)])

    def clear(self) -> None:
        self.count = self.nodes = 0

    def append(self, start: int, stop: int) -> None:
        if self.count == len(self.table):
            self.grow()
        table, run = self.table, self.count
        table[run, START], table[run, STOP], table[run, BEFORE], table[run, AREA] = (
            start,
            stop,
            self.nodes,
            run,
        )
        self.count, self.nodes = run + 1, self.nodes + stop - start

    def node(self, index: int) -> int:
        """The node at an index, counting through all the runs."""
        low, high = 0, self.count
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.table[middle, BEFORE] <= index else (low, middle)
        return int(self.table[low, START] + index - self.table[low, BEFORE])
