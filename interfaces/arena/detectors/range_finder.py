"""What `ring` and `clearance` share: a reading for each direction, posted as threshold bits or as reals."""

import functools
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port, Real
from animat.interfaces.modules import Detector
from animat.jit.arrays import Floats, Ints, floats
from animat.jit.bits import shift_left
from animat.jit.lanes import LANES, load, padded, true_lanes
from animat.sim.geometry.shapes import Length

MAX_DIRECTIONS = 1440


def _distinct(thresholds: tuple[float, ...]) -> tuple[float, ...]:
    if len(set(thresholds)) < len(thresholds):
        raise ValueError("should all differ")
    return thresholds


Thresholds = Annotated[
    tuple[Length, ...], pydantic.Field(min_length=1, max_length=8), pydantic.AfterValidator(_distinct)
]
Angle = Annotated[float, pydantic.Field(ge=-360, le=360)]
Angles = Annotated[tuple[Angle, ...], pydantic.Field(min_length=1, max_length=MAX_DIRECTIONS)]


def range_port(
    name: str,
    sectors: Sequence[str],
    thresholds: Sequence[float],
    reach: float,
    unit: str,
    meaning: Mapping[str, Any],
    details: Mapping[str, Any],
) -> Port:
    """A field for each sector or, given no thresholds, a real. Thresholds go from the furthest."""
    if not thresholds:
        reals = tuple(Real(sector, 0.0, reach, unit) for sector in sectors)
        return Port(name, "input", (), reals, meaning, details)
    count = len(thresholds)
    words = ["near", "very near"] if count <= 2 else [f"within {limit:g} {unit}" for limit in thresholds]
    levels = zip(range(count + 1), ["clear", *words])
    values = tuple((("1" * level).ljust(count, "0"), word) for level, word in levels)
    fields = tuple(Field(sector, count, values) for sector in sectors)
    return Port(name, "input", fields, (), {"thresholds": thresholds, **meaning}, details)


class RangeFinder(Detector):
    count: int  # of sectors
    readings: Floats
    thresholds: Floats  # the furthest first
    raw: bool
    spaced: Ints

    def __init__(self, port: Port, thresholds: Sequence[float]) -> None:
        super().__init__(port)
        self.sectors = [part.name for part in port.reals or port.fields]
        self.count, self.raw = len(self.sectors), bool(port.reals)
        self.readings, self.thresholds = floats(padded(self.count)), shared(*thresholds)
        self.spaced = _spaced_bytes(len(thresholds))

    def post_readings(self) -> None:
        readings, count, width = self.readings, self.count, len(self.thresholds)
        if self.raw:
            reals, first_real = self.bus.readings, self.first_real
            for sector in range(count):
                reals[first_real + sector] = readings[sector]
            return
        for first in range(0, count, LANES):
            eight, bits = load(readings, first), 0
            for place, threshold in enumerate(self.thresholds):
                bits |= shift_left(self.spaced[true_lanes(eight < threshold)], place)
            self.bus.post(self.row, first * width, min(count - first, LANES) * width, bits)


@functools.lru_cache(typed=True)
def shared(*numbers: float) -> Any:
    """One array for all robots that are alike, which spares the processor's cache in a large crowd."""
    return np.array(numbers)


@functools.cache
def _spaced_bytes(width: int) -> Ints:
    """Each byte, with its bits moved `width` places apart."""
    lanes = np.arange(LANES)
    return np.array(((np.arange(256)[:, None] >> lanes & 1) << lanes * width).sum(axis=1))
