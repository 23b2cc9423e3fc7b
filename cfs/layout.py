"""The message layout: which module owns each tag, what its bits are called, and what patterns mean."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from animat.files.errors import InputError

MAX_MESSAGE_BITS = 512


def width_for(choices: int) -> int:
    """The bits that number so many choices in binary, and at least one."""
    return max(1, (choices - 1).bit_length())


@dataclass(frozen=True)
class Field:
    """Neighbouring bits with one meaning. With no `values` it is a flag, or a plain row of bits."""

    name: str
    width: int = 1
    values: tuple[tuple[str, str], ...] = ()  # (bits, words), such as ("10", "near")

    def __post_init__(self) -> None:
        if self.width < 0:
            raise InputError(f"{self.name} cannot have {self.width} bits")

    @classmethod
    def one_hot(cls, name: str, words: Sequence[str], nothing: str) -> "Field":
        """One bit for each word, of which at most one is set."""
        values = [(("0" * place + "1").ljust(len(words), "0"), word) for place, word in enumerate(words)]
        return cls(name, len(words), (*values, ("0" * len(words), nothing)))

    def words(self, pattern: str, *, bare: bool = False) -> str:
        """What a pattern over `0 1 #` says of this field, or nothing if it allows every value."""
        if not pattern.strip("#"):
            return ""
        subject = "" if bare else f"{self.name} is "
        if not self.values:
            return {"1": self.name, "0": f"not {self.name}"}.get(pattern, f"{self.name} is {pattern}")
        allowed = [words for bits, words in self.values if accepts(pattern, bits)]
        excluded = [words for bits, words in self.values if not accepts(pattern, bits)]
        if not allowed:
            return f"{self.name} is {pattern}, which means nothing"
        if len(excluded) < len(allowed):
            return f"{subject}not {' or '.join(excluded)}" if excluded else ""
        return subject + " or ".join(allowed)


def accepts(pattern: str, bits: str) -> bool:
    return all(symbol in ("#", bit) for symbol, bit in zip(pattern, bits))


@dataclass(frozen=True)
class Real:
    """A real number that rides beside the bits."""

    name: str
    low: float
    high: float
    unit: str = ""


@dataclass(frozen=True)
class Port:
    """The owner of a tag: a detector, an effector, or the rules themselves."""

    name: str
    role: Literal["input", "internal", "output"]
    fields: tuple[Field, ...] = ()
    reals: tuple[Real, ...] = ()

    @classmethod
    def for_commands(cls, name: str, commands: Sequence[str], reals: Iterable[Real] = ()) -> "Port":
        """An effector's port. A command's payload is its number in binary."""
        width = width_for(len(commands))
        values = tuple((f"{number:0{width}b}", command) for number, command in enumerate(commands))
        return cls(name, "output", (Field("command", width, values),) if commands else (), tuple(reals))

    @cached_property
    def width(self) -> int:
        return sum(field.width for field in self.fields)

    @cached_property
    def commands(self) -> tuple[str, ...]:
        return (
            tuple(words for _, words in self.fields[0].values)
            if self.role == "output" and self.fields
            else ()
        )

    def split(self, payload: str) -> list[tuple[Field, str]]:
        starts = itertools.accumulate((field.width for field in self.fields), initial=0)
        return [(field, payload[start : start + field.width]) for field, start in zip(self.fields, starts)]

    def words(self, payload: str) -> list[str]:
        """One phrase for each field that a pattern says something about."""
        phrases = (field.words(part, bare=self.role == "output") for field, part in self.split(payload))
        return [phrase for phrase in phrases if phrase]

    def outline(self) -> str:
        """Everything that rules depend on, in one line."""
        parts = [*self.commands] or [f"{field.name} ({field.width})" for field in self.fields]
        return f"{self.name}: {', '.join(parts + [real.name for real in self.reals])}"


@dataclass(frozen=True)
class Layout:
    """Ports in tag order. A message is its port's number in binary, the payload, then zeros as padding."""

    ports: tuple[Port, ...]

    def __post_init__(self) -> None:
        if self.length > MAX_MESSAGE_BITS:
            raise InputError(f"messages would have {self.length} bits; the limit is {MAX_MESSAGE_BITS}")

    @classmethod
    def joining(cls, inputs: Sequence[Port], outputs: Sequence[Port]) -> "Layout":
        """Detectors, then internal messages as wide as any other, then effectors."""
        width = max((port.width for port in (*inputs, *outputs)), default=0)
        internal = Port("internal", "internal", (Field("memory", width),) if width else ())
        return cls((*inputs, internal, *outputs))

    @cached_property
    def tag_width(self) -> int:
        return width_for(len(self.ports))

    @cached_property
    def length(self) -> int:
        return self.tag_width + max(port.width for port in self.ports)

    @cached_property
    def inputs(self) -> tuple[Port, ...]:
        return tuple(port for port in self.ports if port.role == "input")

    @cached_property
    def outputs(self) -> tuple[Port, ...]:
        return tuple(port for port in self.ports if port.role == "output")

    def tag(self, number: int) -> str:
        return f"{number:0{self.tag_width}b}"

    def port_of(self, pattern: str) -> Port | None:
        """The one port that a message or pattern belongs to, if its tag names one."""
        tag = pattern[: self.tag_width]
        return self.ports[int(tag, 2)] if "#" not in tag and int(tag, 2) < len(self.ports) else None

    def words(self, pattern: str) -> list[str]:
        """A message or pattern as phrases, such as "front-left is near"."""
        port = self.port_of(pattern)
        return port.words(pattern[self.tag_width :]) if port else [f"a message is {pattern}"]

    def difference(self, other: "Layout") -> str | None:
        """Why rules written for this layout do not fit a robot with the other, if they do not."""
        mine, theirs = (
            [port.outline() for port in x.ports if port.role != "internal"] for x in (self, other)
        )
        for written, found in itertools.zip_longest(mine, theirs, fillvalue="nothing more"):
            if written != found:
                return f"the rules were written for [{written}] where this robot has [{found}]"
        return None
