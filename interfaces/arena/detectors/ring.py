"""The `ring` detector: range-finding beams, grouped into sectors."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, Literal, Self

import numpy as np
import pydantic

from animat.files.errors import InputError, nearest
from animat.files.settings import Violation, refusal, setting
from animat.interfaces.arena.detectors.bearings import angle_of, middle_of, names_for
from animat.interfaces.arena.detectors.range_finder import (
    MAX_DIRECTIONS,
    Angles,
    RangeFinder,
    Thresholds,
    range_port,
    shared,
)
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import DetectorSettings
from animat.interfaces.robot import Offset
from animat.jit.arrays import Floats, Ints, floats
from animat.jit.lanes import LANES, load, padded, store
from animat.jit.random import Stream
from animat.jit.state import bounded, kernel
from animat.sim.bodies.beams import Beams, Fan
from animat.sim.bodies.dials import Dial
from animat.sim.bodies.lidar import Lidar, suits_lidar
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.shapes import Length, Point

_WORKING = -1.0
_SECTORS = 7


class BeamSettings(DetectorSettings):
    """What rings and sonars share."""

    worlds = ("arena",)
    dials = ("noise", "dropout")

    offset: Offset = setting((0.0, 0.0), "Moves them all: ahead, and to the left.", "m")
    offsets: tuple[Offset, ...] = setting((), "Moves each beam of `angles` further, by itself.", "m")
    thresholds: Thresholds = setting((0.35, 0.12), "Distances from the outline.", "m")
    range: Length | None = setting(
        None, "How far it sees from the outline. Left out: as far as the thresholds need, or 1 if raw.", "m"
    )
    raw: bool = setting(False, "Give each sector's range as a real number, in place of bits.")
    noise: float = setting(0.0, "Standard deviation of each sector's range.", "m", ge=0, le=100)
    dropout: float = setting(0.0, "Chance that a sector sees nothing on a step.", ge=0, le=1)

    def violations(self, angles: Sequence[float]) -> Iterator[Violation]:
        if self.offsets and len(self.offsets) != len(angles):
            yield ("offsets",), "should have one item for each of `angles`"
        if not self.raw and self.range and self.range < max(self.thresholds):
            yield ("range",), f"should be at least the largest threshold, {max(self.thresholds):g}"

    def reach(self, noise: float) -> float:
        return self.range or (1.0 if self.raw else max(self.thresholds) + 4 * noise)

    def mounts(self, count: int) -> list[Point]:
        """Where each beam begins: ahead of the robot's centre, and to its left."""
        ahead, left = self.offset
        return [(ahead + x, left + y) for x, y in self.offsets] or [self.offset] * count

    def aim(self) -> tuple[list[float], list[int]]:
        """Each beam's angle, and the first beam of each sector followed by the number of beams."""
        raise NotImplementedError

    def fan(self, robot: Robot, angles: Sequence[float], reach: float, mount: Point) -> Fan:
        raise NotImplementedError

    def meaning(self) -> dict[str, Any]:
        """What else its bits depend on."""
        return {}

    def build(self, world: Arena, robot: int, stream: Stream) -> "Ring":
        return Ring(self, world.trackers[robot], stream)


class RingSettings(BeamSettings):
    """Each sector takes its beams' nearest hit, and posts a bit for each threshold that it is under."""

    kind: Literal["ring"] = "ring"
    beams: int = setting(21, "Beams, evenly spaced from left to right.", ge=1, le=MAX_DIRECTIONS)
    arc: float = setting(
        200.0, "Angle from the first beam to the last; 360 is all round.", "degrees", ge=1, le=360
    )
    angles: Angles | None = setting(
        None, "Each beam's angle, positive to the left, in place of `beams` and `arc`.", "degrees"
    )
    sectors: int | None = setting(
        None,
        "Groups of neighbouring beams. Left out: one for each of `angles`; or 7, or one a beam if fewer; "
        "or, all round, the least from 7 to 16 that shares the beams equally.",
        ge=1,
        le=MAX_DIRECTIONS,
    )
    min_range: float = setting(
        0.0, "It sees nothing that is nearer than this to the sensor.", "m", ge=0, le=100
    )

    @pydantic.model_validator(mode="after")
    def _check_together(self) -> Self:
        violations: list[Violation] = [
            ((key,), "give either angles, or beams and an arc")
            for key in ("beams", "arc")
            if self.angles and getattr(self, key) != RingSettings.model_fields[key].default
        ]
        if self.sectors and self.sectors > self.count:
            violations.append((("sectors",), f"should be at most the number of beams, {self.count}"))
        violations += self.violations(self.angles or ())
        if violations:
            raise refusal(violations)
        return self

    @property
    def count(self) -> int:
        return len(self.angles) if self.angles else self.beams

    def _default_sectors(self) -> int:
        if self.angles:
            return len(self.angles)
        equal = [count for count in range(_SECTORS, 17) if self.arc == 360 and self.beams % count == 0]
        return min(equal, default=min(_SECTORS, self.beams))

    def aim(self) -> tuple[list[float], list[int]]:
        sectors = self.sectors or self._default_sectors()
        firsts = [(2 * sector * self.count + sectors) // (2 * sectors) for sector in range(sectors + 1)]
        if self.angles:
            return list(self.angles), firsts
        if self.arc == 360:
            spacing, ahead = 360 / self.beams, (firsts[sectors // 2] + firsts[sectors // 2 + 1] - 1) / 2
        else:
            spacing, ahead = self.arc / max(self.beams - 1, 1), (self.beams - 1) / 2
        return [(ahead - beam) * spacing for beam in range(self.beams)], firsts

    def fan(self, robot: Robot, angles: Sequence[float], reach: float, mount: Point) -> Fan:
        fan = (Lidar if suits_lidar(angles) else Beams)(robot, angles, reach, mount)
        fan.blind = self.min_range
        return fan

    def meaning(self) -> dict[str, Any]:
        return {"min_range": self.min_range} if self.min_range else {}


class Ring(RangeFinder):
    saved = ("faulty", "stream", "stuck")

    fans: tuple[Fan, ...]  # one for each run of beams that begin at the same place
    lengths: Floats  # each beam's range
    firsts: Ints
    reach: float
    noise: Dial
    dropout: Dial
    faulty: bool
    stream: Stream
    stuck: Floats = bounded(_WORKING, lambda self: self.reach)  # what each broken sector reads

    def __init__(self, settings: BeamSettings, tracker: Tracker, stream: Stream) -> None:
        robot, axle, (self._angles, firsts) = tracker.robot, tracker.settings.axle, settings.aim()
        self.noise, self.dropout = tracker.dial(settings, "noise"), tracker.dial(settings, "dropout")
        given, self.reach = settings.mounts(len(self._angles)), settings.reach(self.noise.high)
        self.settings, self.mounts = (
            settings,
            [(ahead + axle, left) for ahead, left in given],
        )  # from the pose
        self.directions = [middle_of(self._angles[first:stop]) for first, stop in pairwise(firsts)]
        self.firsts, self.lengths = shared(*firsts), floats(len(given) + LANES) + self.reach
        self.fans, limits = tuple(self._make_fans(robot)), sorted(settings.thresholds, reverse=True)
        self.rims = [rim for fan in self.fans for rim in fan.rims[: fan.count].tolist()]
        meaning = {"directions": self.directions, "offset": given if settings.offsets else settings.offset}
        details = {"angles": self._angles, "firsts": firsts, "range": self.reach, **robot.hull.details()}
        details |= {} if robot.hull.centred else {"rims": self.rims, "axle": axle}
        names, bits = names_for(self.directions), () if settings.raw else limits
        port = range_port(settings.kind, names, bits, self.reach, "m", meaning | settings.meaning(), details)
        super().__init__(port, limits)
        self.stuck, self.stream = floats(self.count) + _WORKING, stream
        self.faulty = bool(self.noise.high or self.dropout.high)

    def _make_fans(self, robot: Robot) -> list[Fan]:
        """They all write into `lengths`, in order, so each writes over the spare lanes of the one before."""
        fans: list[Fan] = []
        first = 0
        for mount, run in groupby(self.mounts):
            angles = self._angles[first : first + len(list(run))]
            fans.append(self.settings.fan(robot, angles, self.reach, mount))
            fans[-1].ranges = self.lengths[first : first + padded(len(angles))]
            first += len(angles)
        return fans

    @kernel
    def sense(self) -> None:
        for fan in self.fans:
            fan.cast()
        readings, lengths, firsts = self.readings, self.lengths, self.firsts
        if firsts[self.count] == self.count:
            for first in range(0, self.count, LANES):
                store(readings, first, load(lengths, first))
        else:
            for sector in range(self.count):
                least = lengths[firsts[sector]]
                for beam in range(firsts[sector] + 1, firsts[sector + 1]):
                    least = min(least, lengths[beam])
                readings[sector] = least
        if self.faulty:
            self._spoil()
        self.post_readings()

    def _spoil(self) -> None:
        reach, noise, dropout = self.reach, self.noise.value, self.dropout.value
        for sector, stuck in enumerate(self.stuck):
            reading = self.readings[sector]
            if noise and reading < reach:
                reading = min(max(reading + noise * self.stream.normal(), 0.0), reach)
            if dropout and self.stream.chance(dropout):
                reading = reach
            self.readings[sector] = reading if stuck == _WORKING else stuck

    def fail(self, sectors: str | Sequence[str] = "all", reads: str = "clear") -> None:
        """Make sectors, named or by side ("left", "right", "all"), read "clear", "near" or "truly"."""
        values = {"clear": self.reach, "near": 0.0, "truly": _WORKING}
        if reads not in values:
            raise InputError(f"a sector cannot read '{reads}'; {nearest(reads, values)}")
        angles = np.array([angle_of(name) for name in self.sectors], float) % 360
        groups = {name: np.equal(self.sectors, name) for name in self.sectors}
        groups |= {"left": (angles > 0) & (angles < 180), "right": angles > 180, "all": angles >= 0}
        names = [str(name).lower() for name in ([sectors] if isinstance(sectors, str) else sectors)]
        for name in names:
            if name not in groups:
                raise InputError(f"the ring has no sector '{name}'; {nearest(name, groups)}")
        for name in names:
            self.stuck[groups[name]], self.faulty = values[reads], True

    @property
    def angles(self) -> Floats:
        """Each beam's angle to the heading, in degrees."""
        return np.array(self._angles)

    @property
    def ranges(self) -> Floats:
        """Each beam's true range from the outline when it last sensed."""
        return self.lengths[: len(self._angles)].copy()

    @property
    def broken(self) -> list[bool]:
        """For each beam, whether its sector has failed."""
        return list(np.repeat(self.stuck != _WORKING, np.diff(self.firsts)).tolist())
