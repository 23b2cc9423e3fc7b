"""A level, such as a battery's charge, that drains and is refilled somewhere."""

import math
from collections.abc import Sequence
from typing import Literal

from animat.files.settings import Settings, setting
from animat.interfaces.arena.tasks.landmarks import Landmark
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.task import Task
from animat.jit.arrays import Flags, Floats, flags, floats
from animat.jit.state import bounded, kernel
from animat.sim.geometry.regions import Name

ROUNDING = 1e-9  # less than this is empty, so that a level lasts exactly as many steps as it should


class LevelSettings(Settings):
    """Something that each robot runs out of, such as charge. It is 1 when full and 0 when empty."""

    name: Name = setting(..., "What detectors, rewards, metrics and events call it.")
    lasts: float = setting(60.0, "Time from full to empty at rest.", "s", ge=1e-6, le=1e15)
    per_metre: float = setting(0.0, "The share of a full level that each metre costs as well.", ge=0, le=1e6)
    refill_at: str | None = setting(None, "The label or region that refills it.")
    refill_time: float = setting(0.0, "Time there from empty to full.", "s", ge=0, le=1e15)
    on_empty: Literal["fail", "continue"] = setting(
        "fail", "Running out ends the episode, or only counts and is paid for."
    )

    def counters(self) -> list[str]:
        return [f"{kind}:{self.name}" for kind in ("empty", "refills", "level", "refilled", "level_steps")]


class Level(Task):
    """Each array has an entry for each robot."""

    saved = ("values", "docked")

    arena: Arena
    docks: tuple[Landmark, ...]  # one, or none if nothing refills it
    drain: float  # each step
    per_metre: float
    refill: float  # each step
    fails: bool
    column: int  # the first of its counters, which follow one another as `counters` lists them

    values: Floats = bounded(0, 1)
    docked: Flags

    def __init__(self, settings: LevelSettings, arena: Arena, docks: Sequence[Landmark]) -> None:
        self.name, self.arena, self.docks = settings.name, arena, tuple(docks)
        self.drain, self.per_metre = arena.dt / settings.lasts, settings.per_metre
        self.refill, self.fails = arena.dt / max(settings.refill_time, arena.dt), settings.on_empty == "fail"
        self.column = arena.counters.index(settings.counters()[0])
        self.values, self.docked = floats(len(arena.trackers)) + 1, flags(len(arena.trackers))

    @kernel
    def visit(self, robot: int) -> None:
        """Drain a robot's level or, if it is at the dock, refill it."""
        tracker, before = self.arena.trackers[robot], self.values[robot]
        docked = len(self.docks) > 0 and self.docks[0].reached(robot)
        if docked:
            after = min(before + self.refill, 1.0)
        else:
            dx, dy = tracker.robot.x - tracker.from_x, tracker.robot.y - tracker.from_y
            after = before - self.drain - self.per_metre * math.sqrt(dx * dx + dy * dy)
            after = after if after > ROUNDING else 0.0
        # A level that an event has emptied must still end the episode.
        ran_out, arrived = after == 0 and (before > 0 or self.fails), docked and not self.docked[robot]
        for place, amount in enumerate((1.0 * ran_out, 1.0 * arrived, after, max(after - before, 0.0), 1.0)):
            tracker.tally(self.column + place, amount)
        if ran_out and self.fails:
            tracker.end(False)
        self.values[robot], self.docked[robot] = after, docked

    @kernel
    def restart(self, robot: int) -> None:
        self.values[robot], self.docked[robot] = 1.0, False


def levels_of(arena: Arena) -> dict[str, Level]:
    return {task.name: task for task in arena.tasks if isinstance(task, Level)}


def levels_in(arena: Arena, robot: int) -> dict[str, float]:
    """What is left of each of a robot's levels, from 0 to 1."""
    return {name: float(level.values[robot]) for name, level in levels_of(arena).items()}
