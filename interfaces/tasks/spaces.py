"""Gymnasium's observations as bits or reals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from animat.cfs.layout import Field, Port, Real, width_for
from animat.jit.arrays import Floats

MAX_NAMED_STATES = 32  # past this, a list of states is harder to read than the pattern


class Coding(Protocol):
    def port(self) -> Port: ...

    def bits(self, observation: Any) -> str:
        """Raises ValueError for an observation that is not in the space."""


@dataclass(frozen=True)
class States:
    """A Discrete space: the state's number in binary."""

    first: int
    count: int

    def port(self) -> Port:
        named = range(self.first, self.first + self.count) if self.count <= MAX_NAMED_STATES else ()
        values = tuple((self.bits(state), str(state)) for state in named)
        return Port("observation", "input", (Field("state", len(self.bits(self.first)), values),))

    def bits(self, observation: Any) -> str:
        if not self.first <= observation < self.first + self.count:
            raise ValueError(f"is not one of its {self.count} states")
        return f"{int(observation) - self.first:0{width_for(self.count)}b}"


@dataclass(frozen=True)
class Switches:
    """A MultiBinary space."""

    count: int

    def port(self) -> Port:
        return Port("observation", "input", tuple(Field(f"bit {n}") for n in range(self.count)))

    def bits(self, observation: Any) -> str:
        return "".join("1" if bit else "0" for bit in numbers(observation, self.count))


class Bins:
    """A Box as bits: one for each edge between bins, set from it up, so that any interval is a pattern."""

    def __init__(self, bounds: Sequence[tuple[float, float]], bins: Sequence[int]) -> None:
        self.edges = [
            [low + (high - low) * edge / count for edge in range(1, count)]
            for (low, high), count in zip(bounds, bins)
        ]

    def port(self) -> Port:
        fields = (_thermometer(f"x{n}", edges) for n, edges in enumerate(self.edges) if edges)
        return Port("observation", "input", tuple(fields))

    def bits(self, observation: Any) -> str:
        values = numbers(observation, len(self.edges)).tolist()
        return "".join("01"[value >= edge] for value, edges in zip(values, self.edges) for edge in edges)


def _thermometer(name: str, edges: Sequence[float]) -> Field:
    between = (f"{low:.3g} to {high:.3g}" for low, high in zip(edges, edges[1:]))  # noqa: RUF007
    words = (f"under {edges[0]:.3g}", *between, f"{edges[-1]:.3g} up")
    return Field(name, len(edges), tuple((("1" * n).ljust(len(edges), "0"), w) for n, w in enumerate(words)))


class Reals:
    """A Box as reals. As with bins, all that lies beyond a bound looks like the bound."""

    def __init__(self, bounds: Sequence[tuple[float, float]]) -> None:
        self.bounds = bounds
        self.lows, self.highs = np.array(bounds, float).T

    def port(self) -> Port:
        return Port("observation", "input", reals=tuple(Real(f"x{n}", *b) for n, b in enumerate(self.bounds)))

    def bits(self, observation: Any) -> str:
        return ""

    def readings(self, observation: Any) -> Floats:
        return np.minimum(np.maximum(numbers(observation, len(self.bounds)), self.lows), self.highs)


def numbers(observation: Any, count: int) -> Floats:
    values = np.asarray(observation, float).ravel()
    if len(values) != count:
        raise ValueError(f"has {len(values)} numbers, not {count}")
    if not np.isfinite(values).all():
        raise ValueError("is not finite")
    return values
