"""The `beacon` detector: which way a target lies, and how far off."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port
from animat.files.settings import Violation, refusal, setting
from animat.interfaces.arena.detectors.bearings import names_for
from animat.interfaces.arena.tasks.landmarks import Landmark, landmark_named
from animat.interfaces.arena.tasks.names import TargetName
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Floats, Floats2D
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.shapes import Length

Bearing = Annotated[float, pydantic.Field(gt=0, lt=180)]


class BeaconSettings(DetectorSettings):
    """The direction of a target, as a bit for each sector or bearing passed, and perhaps its distance."""

    worlds = ("arena",)

    kind: Literal["beacon"] = "beacon"
    target: TargetName | None = setting(
        None, "A label, a region, a robot, `food`, `goal` or `errand`. Left out: the nearest food or goal."
    )
    ahead: float = setting(60.0, "Width of the sector straight ahead.", "degrees", gt=0, lt=360)
    sectors: int = setting(3, "Sectors. Those not ahead share the rest of the circle.", ge=2, le=36)
    bearings: tuple[Bearing, ...] = setting(
        (), "In place of sectors: a bit on each side for being past each of these.", "degrees", max_length=16
    )
    distances: tuple[Length, ...] = setting(
        (), "A bit for being within each of these, centre to centre.", "m", max_length=8
    )
    range: Length | None = setting(None, "How far it senses. Left out: any distance.", "m")

    @pydantic.model_validator(mode="after")
    def _check_together(self) -> Self:
        violations: list[Violation] = [
            ((key,), "should all differ")
            for key in ("bearings", "distances")
            if len(set(getattr(self, key))) < len(getattr(self, key))
        ]
        if self.bearings and (self.ahead, self.sectors) != (60, 3):
            violations.append((("bearings",), "give either bearings, or ahead and sectors"))
        if self.range and self.range < max(self.distances, default=0):
            violations.append(
                (("range",), f"should be at least the largest distance, {max(self.distances):g}")
            )
        if violations:
            raise refusal(violations)
        return self

    def spans(self) -> list[tuple[float, float]]:
        """For each direction bit, the bearings that set it: anticlockwise from the first to the second."""
        if edges := sorted(self.bearings):
            left, right = [(edge, 180.0) for edge in edges], [(180.0, 360 - edge) for edge in edges]
            return [(-edges[0], edges[0]), *left, *right]
        half, width = self.ahead / 2, (360 - self.ahead) / (self.sectors - 1)
        return [(-half, half), *pairwise(half + sector * width for sector in range(self.sectors))]

    def centres(self) -> list[float]:
        """The middle of each sector, from -180 to 180."""
        middles = ((first + last) / 2 for first, last in self.spans())
        return [angle - 360 * (angle > 180) for angle in middles]

    def port(self) -> Port:
        name, distances = self.target or "target", sorted(self.distances, reverse=True)
        if self.bearings:
            fields = [_bearing_field(name, sorted(self.bearings))]
        else:
            words = (
                ["ahead", "to the left", "to the right"] if self.sectors == 3 else names_for(self.centres())
            )
            fields = [Field.one_hot(name, words, "out of range")]
        if distances:
            words = ["far", *(f"within {distance:g} m" for distance in distances)]
            fields.append(Field.thermometer(f"{name} distance", words))
        meaning = {"target": self.target, "spans": self.spans(), "distances": distances, "range": self.range}
        return Port("beacon", "input", tuple(fields), meaning=meaning)

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "Beacon":
        return Beacon(self, world.trackers[robot].robot, landmark_named(world, self.target))


def _bearing_field(name: str, edges: Sequence[float]) -> Field:
    """A bit for ahead, then one for each edge passed on the left, and the same on the right."""
    words = [*(f"{low:g} to {high:g}" for low, high in pairwise(edges)), f"past {edges[-1]:g}"]
    passed, none = [("1" * (n + 1)).ljust(len(edges), "0") for n in range(len(edges))], "0" * len(edges)
    values = (
        (f"1{none}{none}", "ahead"),
        *((f"0{bits}{none}", f"left {word}") for bits, word in zip(passed, words)),
        *((f"0{none}{bits}", f"right {word}") for bits, word in zip(passed, words)),
        (f"0{none}{none}", "out of range"),
    )
    return Field(name, 1 + 2 * len(edges), values)


class Beacon(Detector):
    """It compares cosines, so it never needs an arc tangent."""

    robot: Robot
    target: Landmark
    reach: float
    narrowness: float  # the cosine of half the width of what counts as ahead
    centres: Floats2D  # each sector's unit direction, anticlockwise from the one ahead
    edges: Floats  # the cosine of each of `bearings`, which replace the sectors
    distances: Floats  # the furthest first
    directions: int  # how many of its bits tell the direction

    def __init__(self, settings: BeaconSettings, robot: Robot, target: Landmark) -> None:
        super().__init__(settings.port())
        self.robot, self.target, self.reach = robot, target, settings.range or FAR / 2
        self.narrowness = cos_sin(math.radians(settings.spans()[0][1]))[0]
        self.centres = np.array([cos_sin(math.radians(angle)) for angle in settings.centres()])
        self.edges = np.array([cos_sin(math.radians(edge))[0] for edge in sorted(settings.bearings)])
        self.distances = np.array(sorted(settings.distances, reverse=True))
        self.directions = len(settings.spans())

    @kernel
    def sense(self) -> None:
        robot, target, bits = self.robot, self.target, 0
        target.find(robot.number, robot.x, robot.y)
        if target.distance <= self.reach:
            dx, dy = target.x - robot.x, target.y - robot.y
            ahead, left = dx * robot.cos + dy * robot.sin, dy * robot.cos - dx * robot.sin
            if ahead >= self.narrowness * target.distance:
                bits = 1
            elif len(self.edges):
                bits = self._edges_passed(ahead, target.distance) << (1 if left >= 0 else 1 + len(self.edges))
            else:
                bits = 1 << self._sector_beside(ahead, left)
            for place, limit in enumerate(self.distances):
                bits |= (target.distance < limit) << self.directions + place
        self.bus.post(self.row, 0, self.directions + len(self.distances), bits)

    def _edges_passed(self, ahead: float, distance: float) -> int:
        bits = 0
        for place, cosine in enumerate(self.edges):
            bits |= (ahead < cosine * distance) << place
        return bits

    def _sector_beside(self, ahead: float, left: float) -> int:
        best, closest = 1, -FAR
        for sector in range(1, len(self.centres)):
            closeness = ahead * self.centres[sector, 0] + left * self.centres[sector, 1]
            if closeness > closest:
                best, closest = sector, closeness
        return best
