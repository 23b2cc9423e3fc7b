"""Events that change things, levels and loads."""

from typing import Literal, Self, cast

from pydantic import model_validator

from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.tasks.carrying import carrying_in
from animat.interfaces.arena.tasks.levels import levels_of
from animat.interfaces.arena.tasks.names import Label, LevelName
from animat.interfaces.arena.tasks.things import MOTIONS, things_of
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.arena.world.plan import Motion
from animat.scenarios.spec.events import ArenaEvent, RobotEvent, Run
from animat.sim.bodies.table import NOBODY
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
        things = next(each for each in things_of(arena) if each.group.name == self.label)
        if self.to and (cause := arena.solids.refusal(*self.to)):
            raise InputError(cause)
        if things.group.pushable and self.moves not in (None, "stand"):
            raise InputError("a puck moves only when it is pushed")
        for thing in (things.carriers == NOBODY).nonzero()[0].tolist():
            if self.to and not things.place(thing, *self.to):
                raise InputError(f"there is no room for a {self.label} at ({self.to[0]:g}, {self.to[1]:g})")
            if self.scatter:
                things.scatter(thing)
        if self.moves:
            things.motion = MOTIONS.index(self.moves)
        if self.speed is not None:
            things.stride = self.speed * arena.dt
        if self.present is not None:
            things.show(self.present)


class SetLevel(RobotEvent):
    """Fill or drain one of a robot's levels."""

    kind: Literal["set_level"] = "set_level"
    needs_arena = True
    name: LevelName = setting(..., "The level.")
    to: float = setting(1.0, "What is left, from 0 to 1.", ge=0, le=1)

    def change(self, simulation: Run, robot: int) -> None:
        levels_of(cast(ArenaWorld, simulation.world))[self.name].values[robot] = self.to


class LoseLoad(RobotEvent):
    """Take away what a robot carries. It goes back to its own place, or to a random one."""

    kind: Literal["lose_load"] = "lose_load"
    needs_arena = True

    def change(self, simulation: Run, robot: int) -> None:
        carrying_in(cast(ArenaWorld, simulation.world), "lose_load").restart(robot)

    def rehearse(self, simulation: Run) -> None:
        carrying_in(cast(ArenaWorld, simulation.world), "lose_load")
