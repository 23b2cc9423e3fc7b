"""One cycle as the bus panel draws it, whatever the kind of controller."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from animat.app.viewer.learners.wording import Wording

PHASES = ("detect", "match", "bid", "act", "pay", "breed")
MOST_PARTNERS = 12  # that are put in words, in one pool or account


@dataclass(frozen=True)
class Message:
    """A message on the list."""

    port: int  # its place in the layout
    source: str  # a detector, or the rules
    role: str
    tag: str
    payload: str
    meaning: str


class Partner(NamedTuple):
    rule: int
    words: Wording
    amount: float  # its bid, its prediction, or its part of a payment
    remark: str = ""
    weight: float | None = None  # its fitness, where the pool's value is a weighted mean


@dataclass(frozen=True)
class Pool:
    """The rules that offered one message."""

    message: Message
    value: float | None  # their summed bid, or their prediction
    posted: bool  # it got a place on the list
    chosen: bool  # and was obeyed or kept
    partners: Sequence[Partner] = ()  # the main ones or, if they have weights, all
    size: int = 0  # the number of them all


@dataclass(frozen=True)
class Account:
    """A sum in two columns: what it was made of, and who got it."""

    title: str
    terms: Sequence[tuple[str, float]]
    total_name: str
    shares: Sequence[Partner]  # the main ones. Rule 0 is no rule, and its remark names it
    size: int  # the number of them all
    shares_name: str = "shared out"
    shares_add_up: bool = True

    @property
    def total(self) -> float:
        return sum(amount for _, amount in self.terms)


class Transfer(NamedTuple):
    """A payment in the textbook's economy, between rules or such parties as "reward" and "tax"."""

    payer: int | str
    payee: int | str
    amount: float
    reason: str


@dataclass(frozen=True)
class Birth:
    """Places count through the symbols of a rule's patterns, joined end to end."""

    step: int
    rule: int
    words: Wording
    origin: str
    parents: Sequence[tuple[int, Wording]] = ()
    crossover: Sequence[int] = ()
    mutated: Sequence[int] = ()


@dataclass
class Flow:
    messages: list[Message]  # the list that the rules were matched against
    pools: list[Pool]
    captions: list[str]  # by phase
    phases: Sequence[str] = PHASES
    heading: str = ""  # over the pools; none if the controller shows no rules
    accounts: list[Account] = field(default_factory=list)
    transfers: list[Transfer] = field(default_factory=list)
    births: list[Birth] = field(default_factory=list)
    active: frozenset[int] = frozenset()
