"""Keeping to tape on the floor."""

import numpy as np

from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.task import Task
from animat.jit.arrays import Ints
from animat.jit.state import kernel


class Tape(Task):
    arena: Arena
    columns: Ints  # of the counter for each of the floor's labels
    lost_column: int

    def __init__(self, arena: BuiltArena) -> None:
        self.arena, self.lost_column = arena, arena.counters.index("lost")
        self.columns = np.array(
            [arena.counters.index(f"over:{label}") for label in arena.plan.floor_labels()]
        )

    @kernel
    def visit(self, robot: int) -> None:
        tracker, over, leashed, held = self.arena.trackers[robot], 0, False, False
        for marking in self.arena.floor:
            distance = marking.distance(tracker.robot.x, tracker.robot.y, marking.leash)
            over |= (distance <= 0) << marking.label
            leashed, held = (
                leashed or marking.leash > 0,
                held or (marking.leash > 0 and distance < marking.leash),
            )
        for label, column in enumerate(self.columns):
            tracker.tally(column, 1.0 * (over >> label & 1))
        if leashed and not held:
            tracker.tally(self.lost_column, 1.0)
            tracker.end(False)
