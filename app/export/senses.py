"""How an exported controller turns measurements into each detector's bits, from what its port records.

A kind of sense is an `Encoding` here, and a template of the same name in `templates/senses/`.
"""

import math
import re
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, ValidationError

from animat.cfs.layout import Layout, Port
from animat.jit.portable import cos_sin
from animat.sim.geometry.shapes import Outline

WIDEST_BEAM = 15.0  # degrees to each side of a ring's beam in which it takes a lidar's readings

Angle = Annotated[float, Field(ge=-720, le=720)]
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Size = Annotated[float, Field(ge=0, le=1e12)]
Point = tuple[Coordinate, Coordinate]


class Record(BaseModel):
    """Part of a port's `meaning` and `details`. Only numbers get through, so none of it can become code."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True)

    @classmethod
    def of(cls, port: Port) -> Self | None:
        """What a port records, or None if it was saved without it."""
        try:
            return cls.model_validate({**port.details, **port.meaning})
        except ValidationError:
            return None


class Encoding(Record):
    kind: ClassVar[str]
    arguments: ClassVar[
        tuple[str, ...]
    ] = ()  # the measurements that it takes, each after the detector's name
    scanned: ClassVar[bool] = False  # a lidar's scan gives them

    def fits(self, port: Port) -> bool:
        """Whether it gives as many bits and reals as the port has."""
        raise NotImplementedError


class Plain(Encoding):
    """The caller gives the bits and reals themselves."""

    kind, arguments = "plain", ("values",)


class Ranges(Encoding):
    """The caller gives the range along each beam of a ring, or in each cone of a sonar."""

    kind, arguments, scanned = "ranges", ("ranges",), True
    angles: list[Angle] = Field(min_length=1)
    firsts: list[int] = Field(min_length=2)  # each sector's first beam, and then the number of beams
    thresholds: list[float] = []  # none if it is raw
    range: float
    radius: float = 0.0
    rims: list[float] = []  # how far along each beam its range starts, if that is not the radius
    offset: Point | list[Point] = (0.0, 0.0)
    cone: float | None = None

    def fits(self, port: Port) -> bool:
        sectors, ends = len(self.firsts) - 1, (self.firsts[0], self.firsts[-1])
        ordered = self.firsts == sorted(self.firsts) and ends == (0, len(self.angles))
        shape = (sectors * len(self.thresholds), 0) if self.thresholds else (0, sectors)
        return ordered and (port.width, len(port.reals)) == shape and len(self.rims) in (0, len(self.angles))

    @property
    def beams(self) -> list[tuple[float, float, float]]:
        """Each one's angle, the degrees to each side that it covers, and where its range starts.

        A ring's beam covers the way to its neighbours, so that none of a finer lidar's readings is lost.
        """
        around = sorted({angle % 360 for angle in self.angles})
        gaps = [(after - angle) % 360 or 360 for angle, after in zip(around, around[1:] + around[:1])]
        sides = {angle: sorted((gaps[place - 1], gaps[place])) for place, angle in enumerate(around)}
        beams = []
        for angle, rim in zip(self.angles, self.rims or [self.radius] * len(self.angles)):
            near, far = (gap / 2 for gap in sides[angle % 360])
            spread = self.cone / 2 if self.cone else far if far <= WIDEST_BEAM else min(near, WIDEST_BEAM)
            beams.append((round(angle, 6), round(spread, 6), round(rim, 9)))
        return beams


class Points(Encoding):
    """The caller gives the points that a lidar has hit, which are taken to stand still. Others read them."""

    kind, arguments, scanned = "points", ("points",), True
    radius: float  # how far off a reading lies that is too close to measure
    axle: float  # how far behind the centre the robot turns


class Clearance(Encoding):
    kind = "clearance"
    directions: list[Angle] = Field(min_length=1)
    thresholds: list[Size] = Field(min_length=1)
    measure: Literal["distance", "time"]
    sees: Literal["all"] = "all"  # points do not say what moves, so for `moving` the caller gives the bits
    speed: Size
    outline: list[Point] = Field([(0.0, 0.0)], min_length=1)
    radius: Size = 0.0
    margin: Size
    axle: Coordinate = 0.0

    def fits(self, port: Port) -> bool:
        distinct = len(set(self.outline)) == len(self.outline) != 2
        return distinct and (port.width, len(port.reals)) == (len(self.directions) * len(self.thresholds), 0)

    @property
    def metres(self) -> list[float]:
        return [limit * (self.speed if self.measure == "time" else 1) for limit in self.thresholds]

    @property
    def vectors(self) -> list[Point]:
        return [cos_sin(math.radians(direction)) for direction in self.directions]

    @property
    def swept(self) -> float:
        return self.radius + self.margin

    @property
    def touching(self) -> float:
        return max(abs(left) for _, left in self.outline) + self.radius

    @property
    def reach(self) -> float:
        return max(math.hypot(*corner) for corner in self.outline) + self.swept + max(self.metres)

    @property
    def edges(self) -> list[tuple[float, ...]]:
        """Each one's outward normal and distance, and the span that it sweeps if it faces ahead."""
        if len(self.outline) == 1:
            return []
        outline = Outline(tuple(self.outline))
        return [
            (nx, ny, distance, *((y + ny * self.swept, end_y + ny * self.swept) if nx > 1e-9 else (0.0, 0.0)))
            for (nx, ny, distance), (_, y, _, end_y, _, _) in zip(outline.faces(), outline.segments())
        ]


class Foresight(Encoding):
    """The fields are those of a `Reckoning`."""

    kind = "foresight"
    motions: list[Point] = Field(min_length=1)
    changes: tuple[PositiveFloat, PositiveFloat]
    pending: list[Size]
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]
    spare: Size
    margin: Size
    axle: Coordinate = 0.0
    hold: int = Field(ge=1, le=1000)
    squeeze: float = Field(ge=0.5, le=1)
    horizons: list[Annotated[int, Field(ge=1, le=1000)]] = Field(min_length=1)

    def fits(self, port: Port) -> bool:
        return (port.width, len(port.reals)) == (len(self.motions) * len(self.horizons), 0)

    @property
    def touching(self) -> float:
        return (self.box[3] - self.box[1]) / 2 + self.spare

    @property
    def extent(self) -> float:
        """Beyond this, a point can neither be touched nor shrink the margin."""
        left, bottom, right, top = self.box
        return math.hypot(max(-left, right), max(-bottom, top)) + self.spare + self.margin / self.squeeze

    @property
    def reach(self) -> float:
        return self.extent + max(abs(length) for length, _ in self.motions) * (
            self.horizons[0] + len(self.pending)
        )


class Beacon(Encoding):
    """The caller gives the target's bearing and distance."""

    kind, arguments = "beacon", ("bearing", "distance")
    spans: list[tuple[Angle, Angle]] = Field(min_length=1)  # anticlockwise from the first to the second
    distances: list[float]
    range: float | None

    def fits(self, port: Port) -> bool:
        return (port.width, len(port.reals)) == (len(self.spans) + len(self.distances), 0)


class Level(Encoding):
    """The caller gives the share that is left."""

    kind, arguments = "level", ("share",)
    thresholds: list[float] = Field(min_length=1)

    def fits(self, port: Port) -> bool:
        return (port.width, len(port.reals)) == (len(self.thresholds), 0)


class Body(Encoding):
    """The controller knows its own last command, so the caller says only whether the robot bumped."""

    kind, arguments = "body", ("bumped=False",)
    effector: int


ENCODINGS: dict[str, type[Encoding]] = {"ring": Ranges, "sonar": Ranges} | {
    model.kind: model for model in (Clearance, Foresight, Beacon, Level)
}


@dataclass(frozen=True)
class Sense:
    """One detector, and where its bits and reals go in an observation."""

    name: str  # fit to begin an identifier
    port: Port
    encoding: Encoding
    first_bit: int
    first_real: int


def senses_of(layout: Layout, commanded: list[Port], moves: int) -> list[Sense]:
    """An observation is every detector's bits, and then every detector's reals.

    `moves` is the number of commands whose speeds are known, of which a foresight must know each.
    """
    senses: list[Sense] = []
    taken: set[str] = set()
    bit, real = 0, sum(port.width for port in layout.inputs)
    for port in layout.inputs:
        stem = re.sub(r"^[^a-z]+", "", re.sub(r"[^a-z0-9]+", "_", port.name.lower()))[:24] or "detector"
        names = (stem + f"_{number}" * (number > 1) for number in range(1, len(senses) + 2))
        name, encoding = next(name for name in names if name not in taken), _encoding(port, commanded)
        if isinstance(encoding, Foresight) and (name != "foresight" or len(encoding.motions) != moves):
            encoding = Plain()
        if isinstance(encoding, Clearance | Foresight):
            cloud = name if isinstance(encoding, Clearance) else "clearance"
            if not any(isinstance(sense.encoding, Points) and sense.name == cloud for sense in senses):
                senses.append(
                    Sense(cloud, port, Points(radius=encoding.touching, axle=encoding.axle), bit, real)
                )
        senses.append(Sense(name, port, encoding, bit, real))
        taken.add(name)
        bit, real = bit + port.width, real + len(port.reals)
    return senses


def lidar_of(senses: list[Sense]) -> Point:
    """Where a lidar is taken to be: where all the beams of a ring begin, or else at the robot's centre."""
    offsets = (sense.encoding.offset for sense in senses if isinstance(sense.encoding, Ranges))
    return next((offset for offset in offsets if isinstance(offset, tuple)), (0.0, 0.0))


def _encoding(port: Port, commanded: list[Port]) -> Encoding:
    if port.name in ENCODINGS and (encoding := ENCODINGS[port.name].of(port)) and encoding.fits(port):
        return encoding
    if port.name == "body" and len(port.fields) == 2:
        actions = tuple(word for bits, word in port.fields[0].values if "1" in bits)
        for number, effector in enumerate(commanded):
            if effector.commands == actions and port.width == len(actions) + 1:
                return Body(effector=number)
    return Plain()
