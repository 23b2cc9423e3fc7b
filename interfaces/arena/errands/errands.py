"""An arena's things, levels and loads together, and their part in each step."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from animat.files.settings import Violation
from animat.interfaces.arena.errands.carrying import Carrying
from animat.interfaces.arena.errands.landmarks import Food, FoodOrGoal, Goal, Landmark, OtherRobot, Region
from animat.interfaces.arena.errands.levels import Level
from animat.interfaces.arena.errands.plan import ERRAND, ErrandsPlan, ThingSettings
from animat.interfaces.arena.errands.things import MOTIONS, NOBODY, Things
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.extension import Extension
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Flags2D, Floats2D, flags, floats
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.geometry.capsules import FAR


@dataclass(frozen=True)
class Sighting:
    """One thing as it is now."""

    settings: ThingSettings
    x: float
    y: float
    moves: str
    carrier: int | None  # the number of the robot that holds it


class Errands(Extension):
    saved = ("things", "levels", "carrying")

    arena: Arena
    things: tuple[Things, ...]  # one for each label
    levels: tuple[Level, ...]
    carrying: tuple[Carrying, ...]  # one, or none if nothing is a load
    steps_column: int  # the counter that mean levels are divided by
    aims: tuple[Landmark, ...]  # what `towards` can pay for: each label, then the errand
    watched: Flags2D  # [robot, aim]: its reward does pay for it
    gains: Floats2D  # [robot, aim]: metres gained in the latest step

    def __init__(self, plan: ErrandsPlan, arena: Arena, seed: int) -> None:
        self.arena, robots = arena, len(arena.trackers)
        self.things = tuple(Things(each, arena, Stream(seed, f"things/{each.label}")) for each in plan.things)
        self.landmarks: dict[str, Landmark] = {things.label: things for things in self.things}
        stops = {name: Region(arena, n) for n, name in enumerate(plan.region_names())} | self.landmarks
        self.levels = tuple(
            Level(level, arena, [stops[level.refill_at]] if level.refill_at else []) for level in plan.levels
        )
        self.steps_column = arena.counters.index("level_steps") if self.levels else 0
        self.carrying = ()
        if loads := [(things, stops[to]) for things in self.things if (to := things.settings.carry_to)]:
            self.carrying = (Carrying(arena, *zip(*loads)),)
            self.landmarks[ERRAND] = self.carrying[0]
        self.aims = tuple(self.landmarks.values())
        self.watched, self.gains = flags(robots, len(self.aims)), floats(robots, len(self.aims))

    def violations(self) -> Iterator[Violation]:
        scenery = self.arena.solids.scenery
        for number, things in enumerate(self.things):
            for x, y in things.settings.at:
                if scenery.clearance(x, y, 0, scenery.used) < 0:
                    cause = f"({x:g}, {y:g}) is inside an obstacle or outside the arena"
                    yield ("world", "things", number, "at"), cause

    @kernel
    def advance(self) -> None:
        for things in self.things:
            things.advance()

    @kernel
    def visit(self, robot: int) -> None:
        """Settle what a robot did in the step just finished."""
        tracker = self.arena.trackers[robot]
        self._measure_gains(tracker)  # before anything is picked up or reappears
        dx, dy = tracker.robot.x - tracker.from_x, tracker.robot.y - tracker.from_y
        length = max(math.sqrt(dx * dx + dy * dy), 1 / FAR)
        path = (tracker.from_x, tracker.from_y, dx / length, dy / length, length, tracker.robot.radius)
        for things in self.things:
            things.meet(tracker, path)
        for level in self.levels:
            level.update(tracker, length)
        if len(self.levels):
            tracker.counts[self.steps_column] += 1
        for carrying in self.carrying:
            carrying.handle(tracker)

    def _measure_gains(self, tracker: Tracker) -> None:
        """Only the robot's own motion counts, so a light that drifts closer earns it nothing."""
        robot = tracker.robot
        for number, aim in enumerate(self.aims):
            if self.watched[robot.number, number]:
                aim.find(robot.number, tracker.from_x, tracker.from_y)
                dx, dy = aim.x - robot.x, aim.y - robot.y
                gain = aim.distance - math.sqrt(dx * dx + dy * dy)
                self.gains[robot.number, number] = gain if aim.distance < FAR else 0.0

    @kernel
    def restart(self, robot: int) -> None:
        """A robot begins an episode full and empty-handed. If it is alone, things go back to their `at`."""
        for level in self.levels:
            level.restart(robot)
        for carrying in self.carrying:
            carrying.give_back(robot)
        for things in self.things:
            for thing in range(len(things.places)):
                things.touching[robot, thing] = False
                if len(self.arena.trackers) == 1 and thing < len(things.homes):
                    things.lay_out(thing)

    @kernel
    def renew(self) -> None:
        """Lay every loose thing out afresh. At the start of a run, all are loose."""
        if self.arena.steps == 0:
            self._begin_run()
        for things in self.things:
            for thing in range(len(things.places)):
                if things.carriers[thing] == NOBODY:
                    things.lay_out(thing)

    def _begin_run(self) -> None:
        for things in self.things:
            things.begin_run()
        for carrying in self.carrying:
            for robot in range(len(self.arena.trackers)):
                carrying.put_down(robot)


def errands_in(arena: Arena) -> tuple[Errands, ...]:
    """One, or none in an arena with no things and no levels."""
    return tuple(extension for extension in arena.extensions if isinstance(extension, Errands))


def landmark_named(arena: BuiltArena, name: str | None) -> Landmark:
    """A label, the errand, a region, a robot, `food` or `goal`, in that order. With no name, food or goal."""
    robots = [tracker.name for tracker in arena.trackers]
    for errands in errands_in(arena):
        if name in errands.landmarks:
            return errands.landmarks[name]
    if name in arena.region_names:
        return Region(arena, arena.region_names.index(name))
    if name in robots:
        return OtherRobot(arena, robots.index(name))
    return {None: FoodOrGoal, "food": Food, "goal": Goal}[name](arena)


def things_in(arena: Arena) -> tuple[Sighting, ...]:
    return tuple(
        Sighting(things.settings, x, y, MOTIONS[things.motion], None if carrier == NOBODY else carrier)
        for errands in errands_in(arena)
        for things in errands.things
        if things.present
        for (x, y), carrier in zip(things.places.tolist(), things.carriers.tolist())
    )


def levels_in(arena: Arena, robot: int) -> dict[str, float]:
    """What is left of each of a robot's levels, from 0 to 1."""
    return {
        level.name: float(level.values[robot]) for errands in errands_in(arena) for level in errands.levels
    }
