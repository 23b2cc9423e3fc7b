"""The `cue` detector: a lamp, lit afresh for each episode, that says which goal pays."""

from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port
from animat.files.errors import InputError, nearest
from animat.files.settings import refusal, setting
from animat.interfaces.arena.tasks.landmarks import Landmark, landmark_named
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.figures import Figure, disc
from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Ints
from animat.jit.random import Stream
from animat.jit.state import bounded, kernel
from animat.sim.bodies.contacts import LABEL, MEMBER


class CueSettings(DetectorSettings):
    """A bit for each of some goals. One is lit, and reaching any other ends the episode as a failure."""

    worlds = ("arena",)

    kind: Literal["cue"] = "cue"
    goals: tuple[str, ...] = setting(
        ..., "The goal regions that it chooses among.", min_length=2, max_length=32
    )
    seen_from: str | None = setting(None, "The region in which it can be seen. Left out: everywhere.")

    @pydantic.model_validator(mode="after")
    def _distinct(self) -> Self:
        if len(set(self.goals)) < len(self.goals):
            raise refusal([(("goals",), "should all differ")])
        return self

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "Lamp":
        regions = {region.name: region for region in world.course.regions}
        goals = [name for name, region in regions.items() if region.goal]
        for name in self.goals:
            if name not in goals:
                raise InputError(
                    f"the cue names '{name}', which is not a goal region; {nearest(name, goals)}"
                )
        if self.seen_from is not None and self.seen_from not in regions:
            raise InputError(f"the cue is seen from an unknown region; {nearest(self.seen_from, regions)}")
        members = np.array([world.course.members[name] for name in self.goals])
        world.add_task(cue := Cue(self, world, members, world.trackers[robot], stream))
        port = Port(
            "cue", "input", (Field.one_hot("lamp", [f"lit for {n}" for n in self.goals], "not seen"),)
        )
        return Lamp(port, cue, [landmark_named(world, self.seen_from)] if self.seen_from else [])


class Cue(Task):
    """Which of one robot's goals pays in this episode."""

    saved = ("stream", "lit")

    regions: int  # their label
    goals: Ints  # their places among the regions
    tracker: Tracker
    stream: Stream
    lit: int = bounded(0, lambda self: len(self.goals) - 1)

    def __init__(
        self, settings: CueSettings, arena: Arena, goals: Ints, tracker: Tracker, stream: Stream
    ) -> None:
        self._settings, self._arena = settings, arena
        self.regions, self.goals, self.tracker, self.stream = arena.zones.label, goals, tracker, stream
        self.restart(tracker.robot.number)

    def figures(self) -> Iterator[Figure]:
        """The lamp hangs over the region from which it is seen, or else over the goal that pays."""
        lit, robot = self._settings.goals[self.lit], self.tracker.robot
        for region in self._arena.course.regions:
            if region.name == (self._settings.seen_from or lit):
                x, y, _, half_height, radius = region.patch
                yield Figure(
                    "lamp",
                    disc(x, y + half_height + radius + 3 * robot.extent, robot.extent / 2),
                    f"lamp: {lit}",
                )

    @kernel
    def restart(self, robot: int) -> None:
        if robot == self.tracker.robot.number:
            self.lit = self.stream.below(len(self.goals))

    @kernel
    def visit(self, robot: int) -> None:
        contacts = self.tracker.robot.contacts
        for contact in range(contacts.count if robot == self.tracker.robot.number else 0):
            label, member = contacts.rows[contact, LABEL], contacts.rows[contact, MEMBER]
            for goal in range(len(self.goals)):
                if goal != self.lit and label == self.regions and member == self.goals[goal]:
                    self.tracker.end(False)


class Lamp(Detector):
    cue: Cue
    seen_from: tuple[Landmark, ...]  # one region, or none if it is seen everywhere

    def __init__(self, port: Port, cue: Cue, seen_from: list[Landmark]) -> None:
        super().__init__(port)
        self.cue, self.seen_from = cue, tuple(seen_from)

    @kernel
    def sense(self) -> None:
        cue = self.cue
        seen = not len(self.seen_from) or self.seen_from[0].reached(cue.tracker.robot.number)
        self.bus.post(self.row, 0, len(cue.goals), int(seen) << cue.lit)
