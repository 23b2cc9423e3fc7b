"""The `cue` detector: a lamp, lit afresh for each episode, that says which goal pays."""

import math
from typing import Literal, Self

import pydantic

from animat.cfs.layout import Field, Port
from animat.files.errors import InputError, nearest
from animat.files.settings import refusal, setting
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.extension import Extension
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.geometry.capsules import FAR, Capsule
from animat.sim.geometry.regions import crosses, holds, patch_at, patches_of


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

    def build(self, world: Arena, robot: int, stream: Stream) -> "Lamp":
        regions = {region.name: region for region in world.course.regions.listed}
        goals = [name for name, region in regions.items() if region.goal]
        for name in self.goals:
            if name not in goals:
                raise InputError(
                    f"the cue names '{name}', which is not a goal region; {nearest(name, goals)}"
                )
        if self.seen_from is not None and self.seen_from not in regions:
            raise InputError(f"the cue is seen from an unknown region; {nearest(self.seen_from, regions)}")
        cue = Cue(patches_of([regions[name] for name in self.goals]), world.trackers[robot], robot, stream)
        world.extensions = (*world.extensions, cue)
        port = Port(
            "cue", "input", (Field.one_hot("lamp", [f"lit for {n}" for n in self.goals], "not seen"),)
        )
        return Lamp(port, cue, patches_of([regions[self.seen_from]] if self.seen_from else []))


class Cue(Extension):
    """Which of one robot's goals pays in this episode."""

    saved = ("stream", "lit")

    goals: Floats2D
    tracker: Tracker
    robot: int
    stream: Stream
    lit: int

    def __init__(self, goals: Floats2D, tracker: Tracker, robot: int, stream: Stream) -> None:
        self.goals, self.tracker, self.robot, self.stream = goals, tracker, robot, stream
        self.restart(robot)

    @kernel
    def restart(self, robot: int) -> None:
        if robot == self.robot:
            self.lit = self.stream.below(len(self.goals))

    @kernel
    def visit(self, robot: int) -> None:
        if robot == self.robot:
            for goal in range(len(self.goals)):
                if goal != self.lit and crosses(patch_at(self.goals, goal), self.path()):
                    self.tracker.end(False)

    def path(self) -> Capsule:
        """The way that the robot has just come."""
        tracker = self.tracker
        dx, dy = tracker.robot.x - tracker.from_x, tracker.robot.y - tracker.from_y
        length = max(math.sqrt(dx * dx + dy * dy), 1 / FAR)
        return tracker.from_x, tracker.from_y, dx / length, dy / length, length, 0.0

    @kernel
    def advance(self) -> None:
        pass

    @kernel
    def renew(self) -> None:
        pass

    def restored(self) -> None:
        self.check("lit", 0, len(self.goals) - 1)


class Lamp(Detector):
    cue: Cue
    seen_from: Floats2D  # one region, or none if it is seen everywhere

    def __init__(self, port: Port, cue: Cue, seen_from: Floats2D) -> None:
        super().__init__(port)
        self.cue, self.seen_from = cue, seen_from

    @kernel
    def sense(self) -> None:
        cue, robot = self.cue, self.cue.tracker.robot
        seen = not len(self.seen_from) or holds(patch_at(self.seen_from, 0), robot.x, robot.y)
        self.bus.post(self.row, 0, len(cue.goals), int(seen) << cue.lit)
