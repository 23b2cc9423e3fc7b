"""Events that change things, levels and loads."""

from typing import Literal, Self, cast

from pydantic import model_validator

from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.errands.errands import errands_in
from animat.interfaces.arena.errands.names import Label, LevelName
from animat.interfaces.arena.errands.plan import Motion
from animat.interfaces.arena.errands.things import MOTIONS, NOBODY, Things
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.scenarios.spec.events import ArenaEvent, RobotEvent, Run
from animat.sim.geometry.shapes import Point


class ChangeThings(ArenaEvent):
    """Move the things with a label, change how they move, or take them away. Carried ones stay in hand."""

    kind: Literal["change_things"] = "change_things"
    label: Label = setting(..., "Their label.")
    to: Point | None = setting(None, "Put them here.", "m")
    scatter: bool = setting(False, "Put each at a random free place.")
    moves: Motion | None = setting(None, "How they move from now on.")
    speed: float | None = setting(None, "How fast.", "m/s", ge=0, le=1000)
    present: bool | None = setting(None, "`false` takes them out of the arena, and `true` brings them back.")

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if self.to and self.scatter:
            raise ValueError("give either 'to' or 'scatter'")
        if not self.scatter and all(key is None for key in (self.to, self.moves, self.speed, self.present)):
            raise ValueError("needs one of 'to', 'scatter', 'moves', 'speed' and 'present'")
        return self

    def change(self, arena: ArenaWorld) -> None:
        (errands,), scenery = errands_in(arena), arena.solids.scenery
        things = cast(Things, errands.landmarks[self.label])
        if self.to and scenery.clearance(*self.to, 0, scenery.used) < 0:
            raise InputError(f"({self.to[0]:g}, {self.to[1]:g}) is inside an obstacle or outside the arena")
        for thing in (things.carriers == NOBODY).nonzero()[0].tolist():
            if self.to:
                things.put(thing, *self.to)
            elif self.scatter:
                things.scatter(thing)
        if self.moves:
            things.motion = MOTIONS.index(self.moves)
        if self.speed is not None:
            things.stride = self.speed * arena.dt
        if self.present is not None:
            things.present = self.present


class SetLevel(RobotEvent):
    """Fill or drain one of a robot's levels."""

    kind: Literal["set_level"] = "set_level"
    needs_arena = True
    name: LevelName = setting(..., "The level.")
    to: float = setting(1.0, "What is left, from 0 to 1.", ge=0, le=1)

    def change(self, simulation: Run, robot: int) -> None:
        (errands,) = errands_in(cast(ArenaWorld, simulation.world))
        next(level for level in errands.levels if level.name == self.name).values[robot] = self.to


class LoseLoad(RobotEvent):
    """Take away what a robot carries. It goes back to its own place, or to a random one."""

    kind: Literal["lose_load"] = "lose_load"
    needs_arena = True

    def change(self, simulation: Run, robot: int) -> None:
        for errands in errands_in(cast(ArenaWorld, simulation.world)):
            for carrying in errands.carrying:
                carrying.give_back(robot)

    def rehearse(self, simulation: Run) -> None:
        if not any(errands.carrying for errands in errands_in(cast(ArenaWorld, simulation.world))):
            raise InputError("there is no load to lose: none of `world.things` has `carry_to`")
