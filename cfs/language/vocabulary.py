"""The words that a layout gives to sentences, and the reading of one clause: "front is not very near"."""

import math
from dataclasses import dataclass
from functools import lru_cache

from animat.cfs.language.words import Phrases, Words
from animat.cfs.layout import Field, Layout, Port, Real, accepts

Interval = tuple[float, float]


@dataclass(frozen=True)
class Subject:
    """A field or a real that a clause can be about."""

    port: int  # its port's place in the layout
    start: int  # a field's first bit in the payload, or a real's place among the robot's readings
    part: Field | Real


class Vocabulary:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout = layout.unambiguous
        subjects, readings = [], 0
        for number, port in enumerate(layout.ports):
            start = 0
            for field in port.fields if port.role != "output" else ():
                subjects.append(Subject(number, start, field))
                start += field.width
            for real in port.reals if port.role == "input" else ():
                subjects.append(Subject(number, readings, real))
                readings += 1
        self.subjects = Phrases((subject.part.name, subject) for subject in subjects)
        self.commands = Phrases(
            (words, (number, bits))
            for number, port in enumerate(layout.ports)
            for bits, words in (port.fields[0].values if port.commands else ())
        )
        self.ports = Phrases((port.name, number) for number, port in enumerate(layout.ports))

    def read_subject(self, words: Words) -> tuple[Subject, bool]:
        """The start of a clause, and whether "not" comes before it."""
        if subject := words.take_any(self.subjects):
            return subject, False
        negated = words.take("not")
        return words.expect_any(self.subjects, "this robot senses no"), negated


vocabulary_of = lru_cache(16)(Vocabulary)


def read_state(words: Words, field: Field, negated: bool) -> str:
    """The rest of a clause about a field, as a pattern for that field."""
    if field.width == 1 and not field.values and words.next != "is":
        return "0" if negated else "1"
    words.expect("is")
    start, values = words.position, _values(field)
    name = words.take_any(values)
    if name is None and words.take("not"):
        negated, name = not negated, words.take_any(values)
    if name is None and (not field.values or not words.next.strip("01#_")):
        if negated:
            raise words.refuse("'not' cannot come before a pattern", start)
        return _read_pattern(words, field)
    names = {name or words.expect_any(values, f"{field.name} cannot be")}
    while words.next == "or":
        words.take("or")
        if (name := words.take_any(values)) is None:
            hint = "OR joins only the values of one name, so write a rule for each alternative"
            raise words.unexpected(f"another value of {field.name} ({hint})")
        names.add(name)
    allowed = {bits for bits, name in field.values if (name in names) != negated}
    if not allowed:
        raise words.refuse(f"this can never match: it rules out every value of {field.name}", start)
    pattern = "".join(column[0] if len(set(column)) == 1 else "#" for column in zip(*allowed))
    if extra := [name for bits, name in field.values if accepts(pattern, bits) and bits not in allowed]:
        cause = f"no one pattern allows these values of {field.name} without '{extra[0]}'"
        raise words.refuse(f"{cause}; write a rule for each value", start)
    return pattern


@lru_cache(1024)
def _values(field: Field) -> Phrases[str]:
    return Phrases((name, name) for _, name in field.values)


def _read_pattern(words: Words, field: Field) -> str:
    start, pattern = words.position, words.expect_pattern()
    words.take(", which means nothing")
    shortest = 1 if field.name == "memory" else field.width  # an internal message may leave off its padding
    if not shortest <= len(pattern) <= field.width:
        raise words.refuse(f"{field.name} has {field.width} bits, not {len(pattern)}", start)
    return pattern.ljust(field.width, "#")


def read_range(words: Words, real: Real) -> Interval:
    """One of "at least 2", "at most 2", "2 to 3" and "2", with the real's unit or without."""
    start = words.position
    if words.take("at least"):
        low, high = words.expect_number(), math.inf
    elif words.take("at most"):
        low, high = -math.inf, words.expect_number()
    else:
        low = words.expect_number()
        high = words.expect_number() if words.take("to") else low
    if low > high:
        raise words.refuse("the lower number should come first", start)
    words.take(real.unit)
    return low, high


def overlap(pattern: str, other: str) -> str | None:
    """The pattern that matches what both do, or None if nothing matches both."""
    if any({mine, theirs} == {"0", "1"} for mine, theirs in zip(pattern, other)):
        return None
    return "".join(theirs if mine == "#" else mine for mine, theirs in zip(pattern, other))


def narrowed(pattern: str, start: int, part: str) -> str | None:
    """A pattern that must also match `part` from position `start`, or None if it cannot."""
    return overlap(pattern, ("#" * start + part).ljust(len(pattern), "#"))


def impossible_value(port: Port, payload: str) -> str | None:
    """Why a detector never posts a payload that matches this pattern, if it never does."""
    for field, part in port.split(payload):
        if not field.can_match(part):
            known = ", ".join(f"{bits} ({name})" for bits, name in field.values[:24])
            return f"{field.name} is never {part}; it is one of {known}"
    return None
