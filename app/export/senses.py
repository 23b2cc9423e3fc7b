"""How an exported controller turns measurements into each detector's bits, from what its port records."""

import math
import re
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from animat.cfs.layout import Layout, Port
from animat.jit.portable import cos_sin


class Record(BaseModel):
    """Part of a port's `meaning` and `details`. Only numbers get through, so none of it can become code."""

    model_config = ConfigDict(allow_inf_nan=False, frozen=True)


_Record = TypeVar("_Record", bound=Record)


def recorded(model: type[_Record], port: Port) -> _Record | None:
    """What a port records, or None if it was saved without it."""
    try:
        return model.model_validate({**port.details, **port.meaning})
    except ValidationError:
        return None


class Encoding(Record):
    kind: ClassVar[str]

    def fits(self, port: Port) -> bool:
        """Whether it gives as many bits and reals as the port has."""
        raise NotImplementedError


class Plain(Encoding):
    """The caller gives the bits and reals themselves."""

    kind = "plain"


class Ring(Encoding):
    """The caller gives each beam's range."""

    kind = "ring"
    angles: list[float] = Field(min_length=1)
    firsts: list[int] = Field(min_length=2)  # each sector's first beam, and then the number of beams
    thresholds: list[float] = []  # none if it is raw
    range: float
    radius: float

    def fits(self, port: Port) -> bool:
        sectors = len(self.firsts) - 1
        ordered = self.firsts == sorted(self.firsts) and (self.firsts[0], self.firsts[-1]) == (
            0,
            len(self.angles),
        )
        shape = (sectors * len(self.thresholds), 0) if self.thresholds else (0, sectors)
        return ordered and (port.width, len(port.reals)) == shape


class Clearance(Encoding):
    """The caller gives the points that a lidar has hit, which are taken to stand still."""

    kind = "clearance"
    directions: list[Annotated[float, Field(ge=-360, le=360)]] = Field(min_length=1)
    thresholds: list[float] = Field(min_length=1)
    measure: Literal["distance", "time"]
    speed: float
    radius: float
    margin: float

    def fits(self, port: Port) -> bool:
        return (port.width, len(port.reals)) == (len(self.directions) * len(self.thresholds), 0)

    @property
    def metres(self) -> list[float]:
        return [limit * (self.speed if self.measure == "time" else 1) for limit in self.thresholds]

    @property
    def vectors(self) -> list[tuple[float, float]]:
        return [cos_sin(math.radians(direction)) for direction in self.directions]


class Beacon(Encoding):
    """The caller gives the target's bearing and distance."""

    kind = "beacon"
    spans: list[tuple[float, float]] = Field(min_length=1)  # anticlockwise from the first to the second
    distances: list[float]
    range: float | None

    def fits(self, port: Port) -> bool:
        return (port.width, len(port.reals)) == (len(self.spans) + len(self.distances), 0)


class Level(Encoding):
    """The caller gives the share that is left."""

    kind = "level"
    thresholds: list[float] = Field(min_length=1)

    def fits(self, port: Port) -> bool:
        return (port.width, len(port.reals)) == (len(self.thresholds), 0)


class Body(Encoding):
    """The controller knows its own last command, so the caller says only whether the robot bumped."""

    kind = "body"
    effector: int


@dataclass(frozen=True)
class Sense:
    """One detector, and where its bits and reals go in an observation."""

    name: str  # fit to begin an identifier
    port: Port
    encoding: Any
    first_bit: int
    first_real: int


def senses_of(layout: Layout, commanded: list[Port]) -> list[Sense]:
    """An observation is every detector's bits, and then every detector's reals."""
    senses: list[Sense] = []
    bit, real = 0, sum(port.width for port in layout.inputs)
    for port in layout.inputs:
        stem = re.sub(r"^[^a-z]+", "", re.sub(r"[^a-z0-9]+", "_", port.name.lower()))[:24] or "detector"
        names = (stem + f"_{number}" * (number > 1) for number in range(1, len(senses) + 2))
        name = next(name for name in names if all(name != sense.name for sense in senses))
        senses.append(Sense(name, port, _encoding(port, commanded), bit, real))
        bit, real = bit + port.width, real + len(port.reals)
    return senses


def _encoding(port: Port, commanded: list[Port]) -> Encoding:
    for model in (Ring, Clearance, Beacon, Level):
        if port.name == model.kind and (encoding := recorded(model, port)) and encoding.fits(port):
            return encoding
    if port.name == "body" and len(port.fields) == 2:
        actions = tuple(word for bits, word in port.fields[0].values if "1" in bits)
        for number, effector in enumerate(commanded):
            if effector.commands == actions and port.width == len(actions) + 1:
                return Body(effector=number)
    return Plain()
