"""The arena's `body`, `beacon` and `compass` detectors."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from animat.cfs.layout import Field, Port
from animat.files.settings import setting
from animat.interfaces.arena.bearings import names_for
from animat.interfaces.arena.runner import Runner
from animat.interfaces.arena.stage import Stage
from animat.interfaces.arena.targets import Targets
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Floats2D
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.capsules import FAR
from animat.sim.robot import ACTIONS, FIRST_COMPASS_MOVE, Robot
from animat.sim.shapes import Length


def _one_hot(name: str, words: Sequence[str], nothing: str) -> Field:
    values = [(("0" * place + "1").ljust(len(words), "0"), word) for place, word in enumerate(words)]
    return Field(name, len(words), (*values, ("0" * len(words), nothing)))


class BodySettings(DetectorSettings):
    """What the robot was last told to do, one bit for each action, and whether it bumped."""

    worlds = ("arena",)

    kind: Literal["body"] = "body"

    def build(self, world: Stage, robot: int, stream: Stream) -> "Body":
        return Body(world.runners[robot])


class Body(Detector):
    transient = ("first_action", "actions")

    runner: Runner
    first_action: int
    actions: int

    def __init__(self, runner: Runner) -> None:
        kinds = {effector.kind for effector in runner.settings.effectors}
        first = FIRST_COMPASS_MOVE if kinds == {"compass"} else 0
        actions = ACTIONS[first : None if "compass" in kinds else FIRST_COMPASS_MOVE]
        super().__init__(
            Port("body", "input", (_one_hot("last action", actions, "nothing"), Field("bumped")))
        )
        self.runner, self.first_action, self.actions = runner, first, len(actions)

    @kernel
    def sense(self) -> None:
        place = self.runner.action - self.first_action
        action = 1 << place if place >= 0 else 0
        self.bus.post(self.row, 0, self.actions + 1, action | self.runner.status.bumped << self.actions)


class BeaconSettings(DetectorSettings):
    """The direction of the nearest food or goal: one bit for each sector."""

    worlds = ("arena",)

    kind: Literal["beacon"] = "beacon"
    ahead: float = setting(60.0, "Width of the sector straight ahead.", "degrees", gt=0, lt=360)
    sectors: int = setting(3, "Sectors. Those not ahead share the rest of the circle.", ge=2, le=36)
    range: Length | None = setting(None, "How far it senses. Left out: any distance.", "m")

    def build(self, world: Stage, robot: int, stream: Stream) -> "Beacon":
        return Beacon(self, world.runners[robot].robot, world.targets)


class Beacon(Detector):
    transient = ("targets", "centres", "narrowness", "reach")

    robot: Robot
    targets: tuple[Targets, ...]
    centres: Floats2D  # each sector's unit direction, anticlockwise from the one ahead
    narrowness: float  # the cosine of half the width of the sector ahead
    reach: float

    def __init__(self, settings: BeaconSettings, robot: Robot, targets: tuple[Targets, ...]) -> None:
        width = (360 - settings.ahead) / (settings.sectors - 1)
        around = [settings.ahead / 2 + (sector + 0.5) * width for sector in range(settings.sectors - 1)]
        angles = [0.0, *(angle - 360 * (angle > 180) for angle in around)]
        words = ["ahead", "to the left", "to the right"] if len(angles) == 3 else names_for(angles)
        super().__init__(Port("beacon", "input", (_one_hot("target", words, "out of range"),)))
        self.robot, self.targets, self.reach = robot, targets, settings.range or FAR / 2
        self.centres = np.array([cos_sin(math.radians(angle)) for angle in angles])
        self.narrowness = cos_sin(math.radians(settings.ahead / 2))[0]

    @kernel
    def sense(self) -> None:
        robot, bits = self.robot, 0
        for targets in self.targets:
            x, y = targets.nearest(robot.x, robot.y, robot.radius)
            dx, dy = x - robot.x, y - robot.y
            distance = math.sqrt(dx * dx + dy * dy)
            if distance <= self.reach:
                ahead, left = dx * robot.cos + dy * robot.sin, dy * robot.cos - dx * robot.sin
                bits = 1 if ahead >= self.narrowness * distance else 1 << self._sector_beside(ahead, left)
        self.bus.post(self.row, 0, len(self.centres), bits)

    def _sector_beside(self, ahead: float, left: float) -> int:
        best, closest = 1, -FAR
        for sector in range(1, len(self.centres)):
            closeness = ahead * self.centres[sector, 0] + left * self.centres[sector, 1]
            if closeness > closest:
                best, closest = sector, closeness
        return best


class CompassDetectorSettings(DetectorSettings):
    """Whether the robot is blocked to the left, to the right, above and below, whichever way it faces."""

    worlds = ("arena",)

    kind: Literal["compass"] = "compass"
    range: Length = setting(0.1, "A way is blocked if the whole robot could not go this far.", "m")

    def build(self, world: Stage, robot: int, stream: Stream) -> "CompassDetector":
        return CompassDetector(world.runners[robot].robot, self.range)


class CompassDetector(Detector):
    transient = ("reach",)

    robot: Robot
    reach: float

    def __init__(self, robot: Robot, reach: float) -> None:
        values = (("0", "clear"), ("1", "blocked"))
        fields = tuple(Field(way, 1, values) for way in ("left", "right", "above", "below"))
        super().__init__(Port("compass", "input", fields))
        self.robot, self.reach = robot, reach
        robot.nearby.widen(robot.radius + reach)

    @kernel
    def sense(self) -> None:
        bits = 0
        for way, (dx, dy) in enumerate(((-1.0, 0.0), (1.0, 0.0), (0.0, 1.0), (0.0, -1.0))):
            bits |= (self.robot.headway(dx, dy, self.reach) < self.reach) << way
        self.bus.post(self.row, 0, 4, bits)
