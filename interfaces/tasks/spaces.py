"""Gymnasium's observations as bits or reals.

An observation of any space is first flattened to a row of numbers. Each number then has a code of its own.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from animat.cfs.layout import Field, Port, Real, width_for
from animat.jit.arrays import Floats

MAX_NAMED_STATES = 32  # past this, a list of states is harder to read than the pattern
UNBOUNDED = 1e30  # environments write "no bound" as infinity or as the largest float


@dataclass(frozen=True)
class Binary:
    """One of several states, as its number in binary."""

    name: str
    first: int
    count: int

    def field(self) -> Field:
        named = range(self.first, self.first + self.count) if self.count <= MAX_NAMED_STATES else ()
        return Field(self.name, width_for(self.count), tuple((self.bits(n), str(n)) for n in named))

    def bits(self, value: float) -> str:
        if not self.first <= value < self.first + self.count:
            raise ValueError(f"is not one of its {self.count} states")
        return f"{int(value) - self.first:0{width_for(self.count)}b}"


@dataclass(frozen=True)
class Switch:
    """One bit of a MultiBinary space."""

    name: str

    def field(self) -> Field:
        return Field(self.name)

    def bits(self, value: float) -> str:
        return "1" if value else "0"


@dataclass(frozen=True)
class Thermometer:
    """A bit for each edge between bins, set from that edge up, so that any run of bins is one pattern."""

    name: str
    edges: tuple[float, ...]

    @classmethod
    def over(cls, real: Real, bins: int) -> "Thermometer":
        return cls(real.name, tuple(real.low + (real.high - real.low) * n / bins for n in range(1, bins)))

    def field(self) -> Field:
        if not (edges := self.edges):  # one bin hides the number
            return Field(self.name, 0)
        between = (f"{low:.3g} to {high:.3g}" for low, high in pairwise(edges))
        words = (f"under {edges[0]:.3g}", *between, f"{edges[-1]:.3g} up")
        values = tuple((("1" * n).ljust(len(edges), "0"), word) for n, word in enumerate(words))
        return Field(self.name, len(edges), values)

    def bits(self, value: float) -> str:
        return "".join(["1" if value >= edge else "0" for edge in self.edges])


Code = Binary | Switch | Thermometer | Real


@dataclass(frozen=True)
class Part:
    """A simple space, and where it lies in a Tuple or a Dict."""

    space: Any
    keys: tuple[int | str, ...] = ()

    @property
    def size(self) -> int:
        return math.prod(self.space.shape or ())

    def names(self, stem: str) -> list[str]:
        """A name for each of its numbers. Where no key names them, they are numbered after the stem."""
        if not self.keys:
            return [f"{stem}{number}" for number in range(self.size)]
        name = ".".join(map(str, self.keys))
        name = name if isinstance(self.keys[0], str) else f"x{name}"
        return [name] if self.size == 1 else [f"{name}.{number}" for number in range(self.size)]

    def codes(self) -> list[Code]:
        """A Box gives reals, with infinity where it has no bound. Raises TypeError for other spaces."""
        from gymnasium import spaces

        match space := self.space:
            case spaces.Discrete():
                return [Binary(self.names("")[0] if self.keys else "state", int(space.start), int(space.n))]
            case spaces.MultiDiscrete():
                ranges = zip(space.start.ravel().tolist(), space.nvec.ravel().tolist())
                return [Binary(name, *states) for name, states in zip(self.names("x"), ranges)]
            case spaces.MultiBinary():
                return [Switch(name) for name in self.names("bit ")]
            case spaces.Box():
                return [Real(name, *bounds) for name, bounds in zip(self.names("x"), _bounds(space))]
        raise TypeError(type(space).__name__)

    def numbers(self, observation: Any) -> Floats:
        try:
            for key in self.keys:
                observation = observation[key]
            values = np.array(observation, float).ravel()
        except (LookupError, TypeError):
            raise ValueError("does not have the shape of its space") from None
        if len(values) != self.size:
            raise ValueError(f"has {len(values)} numbers, not {self.size}")
        return values


def parts_of(space: Any, keys: tuple[int | str, ...] = ()) -> Iterator[Part]:
    from gymnasium import spaces

    if isinstance(space, spaces.Dict | spaces.Tuple):
        for key, inner in space.items() if isinstance(space, spaces.Dict) else enumerate(space):
            yield from parts_of(inner, (*keys, key))
    else:
        yield Part(space, keys)


def _bounds(box: Any) -> Iterator[tuple[float, float]]:
    """A Box of integers holds infinity as its type's largest value, which is no real bound either."""
    wide_integers = box.dtype.kind in "iu" and box.dtype.itemsize >= 4
    limit = float(np.iinfo(box.dtype).max - 2) if wide_integers else UNBOUNDED
    low, high = box.low.astype(float), box.high.astype(float)
    lows = np.where(box.bounded_below & (low > -limit), low, -math.inf)
    highs = np.where(box.bounded_above & (high < limit), high, math.inf)
    return zip(lows.ravel().tolist(), highs.ravel().tolist())


def flatten(parts: Sequence[Part], observation: Any) -> Floats:
    """Raises ValueError for an observation that does not fit."""
    rows = [part.numbers(observation) for part in parts]
    values = rows[0] if len(rows) == 1 else np.concatenate(rows)
    if not np.isfinite(values).all():
        raise ValueError("is not finite")
    return values


class Coding:
    """How rules see an observation. Whatever lies beyond a bound looks like the bound."""

    def __init__(self, parts: Sequence[Part], codes: Sequence[Code]) -> None:
        self.parts, self.names = parts, [code.name for code in codes]
        self._coded = [(n, code) for n, code in enumerate(codes) if not isinstance(code, Real)]
        self._reals = [(n, code) for n, code in enumerate(codes) if isinstance(code, Real)]

    def port(self) -> Port:
        fields = tuple(field for _, code in self._coded if (field := code.field()).width)
        return Port("observation", "input", fields, tuple(real for _, real in self._reals))

    def bits(self, values: Sequence[float]) -> str:
        """Raises ValueError for a state that is not in the space."""
        return "".join([code.bits(values[n]) for n, code in self._coded])

    def readings(self, values: Sequence[float]) -> list[float]:
        return [min(max(values[n], real.low), real.high) for n, real in self._reals]
