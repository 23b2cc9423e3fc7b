"""The `ring` detector: range-finding beams, grouped into sectors from left to right."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port, Real
from animat.files.errors import InputError, nearest
from animat.files.settings import Violation, refusal, setting
from animat.interfaces.arena.arena import Arena
from animat.interfaces.arena.bearings import angle_of, names_for
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Floats, Ints, floats
from animat.jit.bits import shift_left
from animat.jit.lanes import LANES, load, padded, true_lanes
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.beams import Beams
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.shapes import Length

_WORKING = -1.0


class RingSettings(DetectorSettings):
    """Each sector takes its beams' nearest hit, and posts a bit for each threshold that it is under."""

    worlds = ("arena",)

    kind: Literal["ring"] = "ring"
    beams: int = setting(21, "Beams, evenly spaced from left to right.", ge=1, le=1440)
    sectors: int | None = setting(None, "Groups of beams. Left out: 7, or one a beam if fewer.", ge=1, le=360)
    arc: float = setting(
        200.0, "Angle from the first beam to the last; 360 is all round.", "degrees", ge=1, le=360
    )
    thresholds: Annotated[tuple[Length, ...], pydantic.Field(min_length=1, max_length=8)] = setting(
        (0.35, 0.12), "Distances from the rim.", "m"
    )
    range: Length | None = setting(
        None, "How far it sees from the rim. Left out: as far as the thresholds need, or 1 if raw.", "m"
    )
    raw: bool = setting(False, "Give each sector's range as a real number, in place of bits.")
    noise: float = setting(0.0, "Standard deviation of each sector's range.", "m", ge=0, le=100)
    dropout: float = setting(0.0, "Chance that a sector sees nothing on a step.", ge=0, le=1)

    @pydantic.model_validator(mode="after")
    def _check_together(self) -> Self:
        violations: list[Violation] = []
        if self.sectors and self.sectors > self.beams:
            violations.append((("sectors",), f"should be at most the number of beams, {self.beams}"))
        if not self.raw and self.range and self.range < max(self.thresholds):
            violations.append(
                (("range",), f"should be at least the largest threshold, {max(self.thresholds):g}")
            )
        if len(set(self.thresholds)) < len(self.thresholds):
            violations.append((("thresholds",), "should all differ"))
        if violations:
            raise refusal(violations)
        return self

    @property
    def reach(self) -> float:
        return self.range or (1.0 if self.raw else max(self.thresholds) + 4 * self.noise)

    def aim(self) -> tuple[list[float], list[int]]:
        """Each beam's angle, and the first beam of each sector followed by the number of beams."""
        sectors = self.sectors or min(7, self.beams)
        firsts = [(2 * sector * self.beams + sectors) // (2 * sectors) for sector in range(sectors + 1)]
        if self.arc == 360:
            spacing, ahead = 360 / self.beams, (firsts[sectors // 2] + firsts[sectors // 2 + 1] - 1) / 2
        else:
            spacing, ahead = self.arc / max(self.beams - 1, 1), (self.beams - 1) / 2
        return [(ahead - beam) * spacing for beam in range(self.beams)], firsts

    def port(self, names: Sequence[str]) -> Port:
        if self.raw:
            return Port("ring", "input", reals=tuple(Real(name, 0.0, self.reach, "m") for name in names))
        limits = sorted(self.thresholds, reverse=True)
        words = ["near", "very near"] if len(limits) <= 2 else [f"within {limit:g} m" for limit in limits]
        levels = zip(range(len(limits) + 1), ["clear", *words])
        values = tuple((("1" * level).ljust(len(limits), "0"), word) for level, word in levels)
        return Port("ring", "input", tuple(Field(name, len(limits), values) for name in names))

    def build(self, world: Arena, robot: int, stream: Stream) -> "Ring":
        return Ring(self, world.trackers[robot].robot, stream)


class Ring(Detector):
    saved = ("faulty", "stream", "stuck")

    beams: Beams
    firsts: Ints
    thresholds: Floats  # the furthest first
    noise: float
    dropout: float
    raw: bool
    spaced: Ints  # each byte, with its bits spread out to one for each sector
    faulty: bool
    stream: Stream
    stuck: Floats  # what each broken sector reads
    readings: Floats

    def __init__(self, settings: RingSettings, robot: Robot, stream: Stream) -> None:
        self._angles, firsts = settings.aim()
        centres = [(self._angles[a] + self._angles[b - 1]) / 2 for a, b in pairwise(firsts)]
        self.sectors = names_for(centres)
        super().__init__(settings.port(self.sectors))
        self.beams, self.firsts = Beams(robot, self._angles, settings.reach), np.array(firsts)
        self.thresholds = np.array(sorted(settings.thresholds, reverse=True))
        self.noise, self.dropout, self.raw, self.stream = (
            settings.noise,
            settings.dropout,
            settings.raw,
            stream,
        )
        self.stuck, self.readings = floats(len(centres)) + _WORKING, floats(padded(len(centres)))
        self.faulty = bool(self.noise or self.dropout)
        lanes = np.arange(LANES)
        self.spaced = ((np.arange(256)[:, None] >> lanes & 1) << lanes * len(self.thresholds)).sum(axis=1)

    @kernel
    def sense(self) -> None:
        self.beams.cast()
        readings, ranges, firsts = self.readings, self.beams.ranges, self.firsts
        for sector in range(len(self.stuck)):
            readings[sector] = ranges[firsts[sector]]
            for beam in range(firsts[sector] + 1, firsts[sector + 1]):
                readings[sector] = min(readings[sector], ranges[beam])
        if self.faulty:
            self._spoil()
        if self.raw:
            for sector in range(len(self.stuck)):
                self.bus.readings[self.first_real + sector] = readings[sector]
        else:
            self._post_bits()

    def _spoil(self) -> None:
        reach = self.beams.reach
        for sector, stuck in enumerate(self.stuck):
            reading = self.readings[sector]
            if self.noise and reading < reach:
                reading = min(max(reading + self.noise * self.stream.normal(), 0.0), reach)
            if self.dropout and self.stream.chance(self.dropout):
                reading = reach
            self.readings[sector] = reading if stuck == _WORKING else stuck

    def _post_bits(self) -> None:
        """Eight sectors at a time."""
        sectors, width = len(self.stuck), len(self.thresholds)
        for first in range(0, sectors, LANES):
            readings, bits = load(self.readings, first), 0
            for place, threshold in enumerate(self.thresholds):
                bits |= shift_left(self.spaced[true_lanes(readings < threshold)], place)
            self.bus.post(self.row, first * width, min(sectors - first, LANES) * width, bits)

    def fail(self, sectors: str | Sequence[str] = "all", reads: str = "clear") -> None:
        """Make sectors, named or by side ("left", "right", "all"), read "clear", "near" or "truly"."""
        values = {"clear": self.beams.reach, "near": 0.0, "truly": _WORKING}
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
        return self.beams.ranges[: self.beams.count].copy()

    @property
    def broken(self) -> list[bool]:
        """For each beam, whether its sector has failed."""
        return list(np.repeat(self.stuck != _WORKING, np.diff(self.firsts)).tolist())
