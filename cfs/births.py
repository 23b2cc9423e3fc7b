"""The birth and the death of a rule, as any learner's record of a cycle gives them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Birth:
    """Positions count through the rule's conditions, joined end to end, and then through any intervals."""

    rule: int
    text: str
    origin: str  # covering, or the learner's word for its genetic algorithm
    parents: tuple[tuple[int, str], ...] = ()  # the id and text of each; it began as a copy of the first
    crossover: tuple[int, ...] = ()  # the positions from which it follows the other parent instead
    mutated: tuple[int, ...] = ()  # where it differs from what it inherited
    strength: float | None = None  # XCS's rules have none


@dataclass(frozen=True)
class Death:
    rule: int
    text: str
    cause: str  # Holland's system: bankrupt or replaced. XCS: deleted or subsumed
