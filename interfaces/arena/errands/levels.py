"""A level, such as a battery's charge, that drains and is refilled somewhere."""

from collections.abc import Sequence

from animat.interfaces.arena.errands.landmarks import Landmark
from animat.interfaces.arena.errands.plan import LevelSettings
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Flags, Floats, flags, floats
from animat.jit.state import State

ROUNDING = 1e-9  # less than this is empty, so that a level lasts exactly as many steps as it should


class Level(State):
    """Each array has an entry for each robot."""

    saved = ("values", "docked")

    docks: tuple[Landmark, ...]  # one, or none if nothing refills it
    drain: float  # each step
    per_metre: float
    refill: float  # each step
    fails: bool
    empty_column: int  # in a robot's counters
    refills_column: int
    level_column: int

    values: Floats
    docked: Flags

    # The latest step, for rewards.
    refilled: Floats
    ran_out: Flags

    def __init__(self, settings: LevelSettings, arena: Arena, docks: Sequence[Landmark]) -> None:
        robots, counters, dt = len(arena.trackers), arena.counters, arena.dt
        self.name, self.docks, self.fails = settings.name, tuple(docks), settings.on_empty == "fail"
        self.drain, self.per_metre = dt / settings.lasts, settings.per_metre
        self.refill = dt / max(settings.refill_time, dt)
        self.empty_column = counters.index(f"empty:{self.name}")
        self.refills_column = counters.index(f"refills:{self.name}")
        self.level_column = counters.index(f"level:{self.name}")
        self.values, self.docked = floats(robots) + 1, flags(robots)
        self.refilled, self.ran_out = floats(robots), flags(robots)

    def restored(self) -> None:
        self.check("values", 0, 1)

    def update(self, tracker: Tracker, metres: float) -> None:
        """Drain a robot's level or, if it is at the dock, refill it."""
        robot, docked = tracker.robot.number, False
        for dock in self.docks:
            docked = dock.reached(robot)
        before = self.values[robot]
        if docked:
            after = min(before + self.refill, 1.0)
        else:
            after = before - self.drain - self.per_metre * metres
            after = after if after > ROUNDING else 0.0
        # A level that an event has emptied must still end the episode.
        ran_out = after == 0 and (before > 0 or self.fails)
        tracker.counts[self.empty_column] += ran_out
        tracker.counts[self.refills_column] += docked and not self.docked[robot]
        tracker.counts[self.level_column] += after
        if ran_out and self.fails:
            tracker.end(False)
        self.values[robot], self.docked[robot] = after, docked
        self.refilled[robot], self.ran_out[robot] = max(after - before, 0.0), ran_out

    def restart(self, robot: int) -> None:
        self.values[robot], self.docked[robot] = 1.0, False
