"""A rule, or a message, as the panels put it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from animat.cfs.layout import Clause, Port

Interval = tuple[float, float]


class Pattern(NamedTuple):
    """What one condition asks of one port's messages."""

    port: int  # its place in the layout
    tag: str  # blank if the learner's rules have no tags
    bits: str
    negated: bool = False
    intervals: tuple[Interval, ...] = ()  # of the port's reals


@dataclass(frozen=True)
class Wording:
    text: str  # as in a rule file
    sentence: str
    condition: str
    action: str
    role: str = "output"  # of the message that it posts
    patterns: tuple[Pattern, ...] = ()  # none if the learner's view cannot tell


GONE = Wording("", "It has since been removed.", "(since removed)", "")


def grouped(clauses: Iterable[Clause]) -> str:
    """Clauses that say the same of several things, as one: "left, front: clear; not bumped"."""
    subjects: dict[str, list[str]] = {}
    for subject, state in dict.fromkeys(clauses):
        subjects.setdefault(state, []).append(subject)
    return "; ".join(
        f"{', '.join(names)}: {state}" if len(names) > 1 and all(names) else str(Clause(names[0], state))
        for state, names in subjects.items()
    )


def meaning_of(port: Port, payload: str) -> str:
    """A message in words. The fields with a bit set come first, and a crowd of others is summed up."""
    clauses = [(clause, "1" in bits) for field, bits in port.split(payload) if (clause := field.clause(bits))]
    first, rest = ([clause for clause, is_set in clauses if is_set == side] for side in (True, False))
    if len(rest) > 2 and len({clause.state for clause in rest}) == 1:
        rest = [Clause("", f"{'the rest' if first else 'all'}: {rest[0].state}")]
    return grouped([*first, *rest])


def listed(rules: Iterable[int], most: int = 3) -> str:
    """Such as "rule 7", or "rules 7, 12, 40 and 5 more"."""
    numbers = [*map(str, rules)]
    names = numbers[:most] + [f"{len(numbers) - most} more"] * (len(numbers) > most)
    return f"rules {', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else f"rule {''.join(names)}"
