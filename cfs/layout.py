"""The message layout: which module owns each tag, what its bits are called, and what patterns mean."""

import dataclasses
import itertools
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from animat.files.errors import InputError

MAX_MESSAGE_BITS = 512


def width_for(choices: int) -> int:
    """The bits that number so many choices in binary, and at least one."""
    return max(1, (choices - 1).bit_length())


class Clause(NamedTuple):
    """One thing that a rule asks for, such as ("front", "near"). A flag has no subject: ("", "bumped")."""

    subject: str
    state: str

    def __str__(self) -> str:
        return f"{self.subject} is {self.state}" if self.subject else self.state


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

    @classmethod
    def thermometer(cls, name: str, words: Sequence[str]) -> "Field":
        """Bits that are set one after another. The first word is for none of them."""
        width = len(words) - 1
        return cls(name, width, tuple((("1" * n).ljust(width, "0"), word) for n, word in enumerate(words)))

    def clause(self, pattern: str) -> Clause | None:
        """What a pattern over `0 1 #` says of this field, or None if it allows every value."""
        if not pattern.strip("#"):
            return None
        if not self.values and self.width == 1:
            return Clause("", self.name if pattern == "1" else f"not {self.name}")
        if not self.values:
            return Clause(self.name, pattern)
        allowed = [words for bits, words in self.values if accepts(pattern, bits)]
        excluded = [words for bits, words in self.values if not accepts(pattern, bits)]
        if not allowed:
            return Clause(self.name, f"{pattern}, which means nothing")
        if len(excluded) < len(allowed):
            return Clause(self.name, f"not {' or '.join(excluded)}") if excluded else None
        return Clause(self.name, " or ".join(allowed))

    def words(self, pattern: str, *, bare: bool = False) -> str:
        """The same as text. `bare` leaves out the field's name."""
        clause = self.clause(pattern)
        return "" if clause is None else clause.state if bare else str(clause)

    def can_match(self, pattern: str) -> bool:
        return not self.values or any(accepts(pattern, bits) for bits, _ in self.values)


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
    """The owner of a tag: a detector, an effector, or the rules themselves.

    `meaning` says what its bits or commands stand for, such as a ring's thresholds; rules learned with
    another meaning are refused. `details` is what else an exported controller needs. Both are JSON data.
    """

    name: str
    role: Literal["input", "internal", "output"]
    fields: tuple[Field, ...] = ()
    reals: tuple[Real, ...] = ()
    meaning: Mapping[str, Any] = dataclasses.field(default_factory=dict, hash=False)
    details: Mapping[str, Any] = dataclasses.field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name in ("meaning", "details"):  # as they will read back from a file, so that the two are equal
            text = json.dumps(getattr(self, name), default=lambda array: array.tolist())
            object.__setattr__(self, name, json.loads(text))

    @classmethod
    def for_commands(
        cls, name: str, commands: Sequence[str], reals: Iterable[Real] = (), **data: Mapping[str, Any]
    ) -> "Port":
        """An effector's port. A command's payload is its number in binary."""
        width = width_for(len(commands))
        values = tuple((f"{number:0{width}b}", command) for number, command in enumerate(commands))
        return cls(
            name, "output", (Field("command", width, values),) if commands else (), tuple(reals), **data
        )

    @property
    def terms(self) -> dict[str, Any]:
        """Its meaning, and the details that settle how far a command goes in one step."""
        return {key: self.details[key] for key in ("dt", "speeds") if key in self.details} | dict(
            self.meaning
        )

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

    def clauses(self, payload: str) -> list[Clause]:
        """One for each field that a pattern says something about."""
        return [clause for field, part in self.split(payload) if (clause := field.clause(part))]

    def words(self, payload: str) -> list[str]:
        return [clause.state if self.role == "output" else str(clause) for clause in self.clauses(payload)]

    def names(self) -> list[str]:
        """What a sentence can mention: its commands or fields, then its reals."""
        return [*(self.commands or (field.name for field in self.fields)), *(r.name for r in self.reals)]

    def renamed(self, name: str, shared: set[str]) -> "Port":
        """The port under a new name, which also goes before each of its names that is in `shared`."""

        def full(short: str) -> str:
            return f"{name} {short}" if short in shared else short

        fields = tuple(
            dataclasses.replace(field, values=tuple((bits, full(words)) for bits, words in field.values))
            if self.role == "output"
            else dataclasses.replace(field, name=full(field.name))
            for field in self.fields
        )
        reals = tuple(dataclasses.replace(real, name=full(real.name)) for real in self.reals)
        return Port(name, self.role, fields, reals)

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

    @cached_property
    def unambiguous(self) -> "Layout":
        """The layout as sentences name it. If two ports have a "front", one is "ring front", and so on."""
        uses = Counter((port.role == "output", name) for port in self.ports for name in set(port.names()))
        twins = Counter((port.role, port.name) for port in self.ports)
        ports, seen = [], Counter[tuple[str, str]]()
        for port in self.ports:
            key = (port.role, port.name)
            seen[key] += 1
            shared = {name for name in port.names() if uses[port.role == "output", name] > 1}
            ports.append(port.renamed(f"{port.name} {seen[key]}" if twins[key] > 1 else port.name, shared))
        return Layout(tuple(ports))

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

    def changed_meanings(self, other: "Layout") -> list[str]:
        """What the same bits and commands stand for in the other layout, where both say and they differ."""
        pairs = zip(self.inputs + self.outputs, other.inputs + other.outputs)
        return [
            f"{mine.name} {key} {_shown(value)}, but this robot has {_shown(theirs.terms[key])}"
            for mine, theirs in pairs
            for key, value in mine.terms.items()
            if key in theirs.terms and not _same(value, theirs.terms[key])
        ]


def _same(one: Any, other: Any) -> bool:
    """Whether two JSON values are equal, but for rounding."""
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
    return bool(one == other)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value[:12]))}{', ...' * (len(value) > 12)}]"
    return f"{value:g}" if isinstance(value, float) else json.dumps(value)[:80]
