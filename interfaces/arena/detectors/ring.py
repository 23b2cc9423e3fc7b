"""The `ring` detector: range-finding beams, grouped into sectors."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Annotated, Any, Literal, Self

import numpy as np
import pydantic

from animat.cfs.layout import Layout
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
from animat.interfaces.modules import DetectorSettings
from animat.interfaces.robot import RobotSettings
from animat.jit.arrays import Floats, Ints, floats
from animat.jit.lanes import LANES, load, padded, store
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.beams import Beams, Fan
from animat.sim.bodies.lidar import Lidar, suits_lidar
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.shapes import Length

_WORKING = -1.0
_SECTORS = 7

_Shift = Annotated[float, pydantic.Field(ge=-100, le=100)]
_Offset = tuple[_Shift, _Shift]


class RingSettings(DetectorSettings):
    """Each sector takes its beams' nearest hit, and posts a bit for each threshold that it is under."""

    worlds = ("arena",)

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
    offset: _Offset = setting((0.0, 0.0), "Moves the whole ring: ahead, and to the left.", "m")
    offsets: tuple[_Offset, ...] = setting((), "Moves each beam of `angles` further, by itself.", "m")
    thresholds: Thresholds = setting((0.35, 0.12), "Distances from the rim.", "m")
    range: Length | None = setting(
        None, "How far it sees from the rim. Left out: as far as the thresholds need, or 1 if raw.", "m"
    )
    raw: bool = setting(False, "Give each sector's range as a real number, in place of bits.")
    noise: float = setting(0.0, "Standard deviation of each sector's range.", "m", ge=0, le=100)
    dropout: float = setting(0.0, "Chance that a sector sees nothing on a step.", ge=0, le=1)

    @pydantic.model_validator(mode="after")
    def _check_together(self) -> Self:
        violations: list[Violation] = [
            ((key,), "give either angles, or beams and an arc")
            for key in ("beams", "arc")
            if self.angles and getattr(self, key) != RingSettings.model_fields[key].default
        ]
        if self.sectors and self.sectors > self.count:
            violations.append((("sectors",), f"should be at most the number of beams, {self.count}"))
        if self.offsets and len(self.offsets) != len(self.angles or ()):
            violations.append((("offsets",), "should have one item for each of `angles`"))
        if not self.raw and self.range and self.range < max(self.thresholds):
            violations.append(
                (("range",), f"should be at least the largest threshold, {max(self.thresholds):g}")
            )
        if violations:
            raise refusal(violations)
        return self

    @property
    def count(self) -> int:
        return len(self.angles) if self.angles else self.beams

    @property
    def reach(self) -> float:
        return self.range or (1.0 if self.raw else max(self.thresholds) + 4 * self.noise)

    def _default_sectors(self) -> int:
        if self.angles:
            return len(self.angles)
        equal = [count for count in range(_SECTORS, 17) if self.arc == 360 and self.beams % count == 0]
        return min(equal, default=min(_SECTORS, self.beams))

    def aim(self) -> tuple[list[float], list[int]]:
        """Each beam's angle, and the first beam of each sector followed by the number of beams."""
        sectors = self.sectors or self._default_sectors()
        firsts = [(2 * sector * self.count + sectors) // (2 * sectors) for sector in range(sectors + 1)]
        if self.angles:
            return list(self.angles), firsts
        if self.arc == 360:
            spacing, ahead = 360 / self.beams, (firsts[sectors // 2] + firsts[sectors // 2 + 1] - 1) / 2
        else:
            spacing, ahead = self.arc / max(self.beams - 1, 1), (self.beams - 1) / 2
        return [(ahead - beam) * spacing for beam in range(self.beams)], firsts

    def mounts(self) -> list[tuple[float, float]]:
        """Where each beam begins: ahead of the robot's centre, and to its left."""
        ahead, left = self.offset
        return [(ahead + x, left + y) for x, y in self.offsets] or [self.offset] * self.count

    def build(self, world: Arena, robot: int, stream: Stream) -> "Ring":
        return Ring(self, world.trackers[robot].robot, stream)


def fitted_to(robot: RobotSettings, layout: Layout) -> RobotSettings:
    """The robot, with 7 sectors in each all-round ring that leaves them out and has 7 in the layout.

    That was the default when rule files of format 1 were written.
    """
    detectors: list[Any] = list(robot.detectors)
    for number, (ring, port) in enumerate(zip(detectors, layout.inputs)):
        by_default = isinstance(ring, RingSettings) and ring.arc == 360 and not ring.sectors
        if by_default and port.name == "ring" and len(port.fields or port.reals) == _SECTORS < ring.beams:
            detectors[number] = ring.model_copy(update={"sectors": _SECTORS})
    return robot.model_copy(update={"detectors": tuple(detectors)})


class Ring(RangeFinder):
    saved = ("faulty", "stream", "stuck")

    fans: tuple[Fan, ...]  # one for each run of beams that begin at the same place
    lengths: Floats  # each beam's range
    firsts: Ints
    reach: float
    noise: float
    dropout: float
    faulty: bool
    stream: Stream
    stuck: Floats  # what each broken sector reads

    def __init__(self, settings: RingSettings, robot: Robot, stream: Stream) -> None:
        (self._angles, firsts), self.mounts, self.reach = settings.aim(), settings.mounts(), settings.reach
        self.directions = [middle_of(self._angles[first:stop]) for first, stop in pairwise(firsts)]
        limits = sorted(settings.thresholds, reverse=True)
        meaning = {
            "directions": self.directions,
            "offset": self.mounts if settings.offsets else settings.offset,
        }
        details = {"angles": self._angles, "firsts": firsts, "range": self.reach, "radius": robot.radius}
        names = names_for(self.directions)
        super().__init__(
            range_port("ring", names, () if settings.raw else limits, self.reach, "m", meaning, details),
            limits,
        )
        self.firsts, self.lengths = shared(*firsts), floats(settings.count + LANES) + self.reach
        self.fans = tuple(self._make_fans(robot))
        self.noise, self.dropout, self.stream = settings.noise, settings.dropout, stream
        self.stuck, self.faulty = floats(self.count) + _WORKING, bool(self.noise or self.dropout)

    def _make_fans(self, robot: Robot) -> list[Fan]:
        """They all write into `lengths`, in order, so each writes over the spare lanes of the one before."""
        fans: list[Fan] = []
        first = 0
        for mount, run in groupby(self.mounts):
            angles = self._angles[first : first + len(list(run))]
            fans.append((Lidar if suits_lidar(angles) else Beams)(robot, angles, self.reach, mount))
            fans[-1].ranges = self.lengths[first : first + padded(len(angles))]
            first += len(angles)
        return fans

    def restored(self) -> None:
        self.check("stuck", _WORKING, self.reach)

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
        reach = self.reach
        for sector, stuck in enumerate(self.stuck):
            reading = self.readings[sector]
            if self.noise and reading < reach:
                reading = min(max(reading + self.noise * self.stream.normal(), 0.0), reach)
            if self.dropout and self.stream.chance(self.dropout):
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
        """Each beam's true range from the rim when it last sensed."""
        return self.lengths[: len(self._angles)].copy()

    @property
    def broken(self) -> list[bool]:
        """For each beam, whether its sector has failed."""
        return list(np.repeat(self.stuck != _WORKING, np.diff(self.firsts)).tolist())
