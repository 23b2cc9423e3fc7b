"""The `beacon` detector: which way a target lies."""

import math
from typing import Literal

import numpy as np

from animat.cfs.layout import Field, Port
from animat.files.settings import setting
from animat.interfaces.arena.arena import Arena
from animat.interfaces.arena.bearings import names_for
from animat.interfaces.arena.targets import Targets
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Floats2D
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.shapes import Length


class BeaconSettings(DetectorSettings):
    """The direction of the nearest food or goal: one bit for each sector."""

    worlds = ("arena",)

    kind: Literal["beacon"] = "beacon"
    ahead: float = setting(60.0, "Width of the sector straight ahead.", "degrees", gt=0, lt=360)
    sectors: int = setting(3, "Sectors. Those not ahead share the rest of the circle.", ge=2, le=36)
    range: Length | None = setting(None, "How far it senses. Left out: any distance.", "m")

    def build(self, world: Arena, robot: int, stream: Stream) -> "Beacon":
        return Beacon(self, world.trackers[robot].robot, world.targets)


class Beacon(Detector):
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
        super().__init__(Port("beacon", "input", (Field.one_hot("target", words, "out of range"),)))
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
