"""Breed worlds from near misses, until the controller fails in one that is fair."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from animat.interfaces.arena.world.editing import ArenaWorld
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.scenarios.hunting.archive import NEAREST, RAREST, STALLED, Archive
from animat.scenarios.hunting.draws import RUN_UP, Breeder, Draw
from animat.scenarios.hunting.lookout import LONGEST, X, Y
from animat.scenarios.hunting.player import Player, Trouble, pose_at
from animat.scenarios.hunting.scenes import Scene, ground_of, obstacles_in
from animat.sim.geometry.capsules import FAR

_FRESH = 0.05  # the share of trials that are in new worlds
_WHOLE_EVERY = 50_000  # steps between whole episodes, for the flaws that take long to show
_FRESH_STEPS, _RUN_OUT = 200, 15  # of a trial in a new world, and past the danger in one that was bred
_TRAP_STEPS = 300  # the first of a robot that is stuck
_AIMS = (NEAREST, NEAREST, STALLED, RAREST, RAREST)
_RIVALS = (2, 6, 16)  # in a tournament


@dataclass(frozen=True)
class Failure:
    scene: Scene
    trouble: Trouble
    room: float
    witnessed: bool  # the reflex copes with this world, or else cannot be asked


class Search:
    def __init__(self, player: Player, witness: Player | None, seed: int) -> None:
        self.player, self.witness = player, witness
        self.random, self.archive = random.Random(seed), Archive(Stream(seed, "hunt"))
        self.kept: list[tuple[Draw, Floats2D]] = []  # the archive's trials, with their paths
        self.breeder = Breeder(player, self.random)

    @property
    def steps(self) -> int:
        return self.player.steps + (self.witness.steps if self.witness else 0)

    def failures(self, steps: int, deadline: float) -> Iterator[Failure]:
        """Those found in about so many more steps, or until soon after the first that is witnessed."""
        end, whole = self.steps + steps, self.steps + _WHOLE_EVERY // 10
        while self.steps < end and time.time() < deadline:
            if self.steps >= whole:
                draw, length, whole = self.breeder.fresh(), LONGEST, whole + _WHOLE_EVERY
            elif not self.kept or self.random.random() < _FRESH:
                draw, length = self.breeder.fresh(), _FRESH_STEPS
            else:
                self.archive.pick(self.random.choice(_AIMS), self.random.choice(_RIVALS))
                draw, length = self.breeder.bred(*self.kept[self.archive.trial], self.archive.step)
            end -= 10  # Laying a world out takes time too, even one that is then refused.
            if draw.lay(self.player) and (failure := self._try(draw, length + _RUN_OUT)):
                end = min(end, self.steps + steps // 10) if failure.witnessed else end
                yield failure

    def _try(self, draw: Draw, length: int) -> Failure | None:
        lookout = self.player.lookout
        if trouble := self.player.trouble(LONGEST if lookout.referee.has_goal else length):
            return self._if_fair(draw, trouble)
        # From a start that is fixed, a late near miss takes too long to come back to.
        lookout.steps = min(lookout.steps, 2 * _FRESH_STEPS) if draw.fixed else lookout.steps
        if self.archive.note(len(self.kept), lookout):
            self.kept.append((draw, self.player.path.copy()))
        return None

    def _if_fair(self, draw: Draw, trouble: Trouble) -> Failure | None:
        # A start that the scenario did not give must leave time to keep out of trouble.
        if trouble.onset < (2 * RUN_UP if "moving" in trouble.manner else RUN_UP * draw.underway):
            return None
        trap = self.player.path[trouble.onset :][:_TRAP_STEPS].copy()
        draw.lay(self.player)
        world, limit = self.player.world, self.player.world.course.time_limit or LONGEST
        if not _has_way(world) or (trouble.outcome == "missed-goal" and 2 * trouble.onset > limit):
            return None
        keys = {f"robot.{key}": value for key, value in draw.drawn.items()}
        scene = Scene(draw.seed, ground_of(world), obstacles_in(world), draw.start, keys)
        witness = self.witness if trouble.outcome != "missed-goal" else None
        witnessed = not witness or (draw.lay(witness) and witness.copes(trouble.horizon))
        if witness and witnessed and trouble.outcome == "stuck":
            witnessed = self._gets_out(witness, draw, trap)
        return Failure(scene, trouble, draw.room, witnessed)

    def _gets_out(self, witness: Player, draw: Draw, trap: Floats2D) -> bool:
        """Whether the reflex leaves a trap soon from anywhere in it. Otherwise leaving it takes luck."""
        low, high = (
            trap[:, [X, Y]].min(axis=0) - self.breeder.roomy,
            trap[:, [X, Y]].max(axis=0) + self.breeder.roomy,
        )
        for step in range(0, len(trap), len(trap) // 6 + 1):
            replace(draw, start=pose_at(trap, step)).lay(witness)
            witness.follow(_TRAP_STEPS // 2)
            places = witness.path[: _TRAP_STEPS // 2, [X, Y]]
            if ((low < places) & (places < high)).all():
                return False
        return True


def _has_way(world: ArenaWorld) -> bool:
    """Whether the robot can get to its goal or, if it has none, stands in the main part of the floor."""
    if world.goals(0):
        return world.shortest_path(0) is not None
    status, space = world.statuses[0], world.course.trips[0].places.space
    return bool(world.course.starts[0]) or space.area_near(status.x, status.y, FAR) == space.main_area()
