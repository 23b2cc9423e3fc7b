"""What happened in one cycle. Rules appear by their permanent ids, and None is whatever is not a rule."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    bits: str
    poster: int | None  # None for an input


@dataclass(frozen=True)
class Match:
    """A satisfied rule, with its figures before it paid."""

    rule: int
    text: str
    strength: float
    specificity: float
    bid: float


@dataclass(frozen=True)
class Offer:
    rule: int
    source: int  # the position on the list of the message that matched its first condition
    message: str
    bid: float
    won: bool  # a place on the list
    active: bool  # and was not overruled by the choice, so that its rule pays and earns


@dataclass(frozen=True)
class Decision:
    """An effector's choice of command or, with `memory`, the choice of one internal message."""

    port: str
    sums: tuple[tuple[str, float], ...]  # each option that winners asked for, with its support
    chosen: str
    at_random: bool  # no winner asked for anything


@dataclass(frozen=True)
class Payment:
    """None is the detectors. With `suppliers: previous` they take all bids and taxes, and pay suppliers."""

    payer: int | None
    payee: int | None
    amount: float


@dataclass(frozen=True)
class Birth:
    rule: int
    text: str
    origin: str  # covering or breeding
    strength: float


@dataclass(frozen=True)
class Death:
    rule: int
    text: str
    cause: str  # bankrupt, replaced, or blamed while on probation


@dataclass(frozen=True)
class HollandRecord:
    messages: tuple[Message, ...]  # the list that the rules were matched against
    matches: tuple[Match, ...]
    offers: tuple[Offer, ...]
    auctioned: bool  # there were more offers than places
    decisions: tuple[Decision, ...]
    payments: tuple[Payment, ...]
    reward: float  # added to each active rule, unless the system is frozen
    births: tuple[Birth, ...]
    deaths: tuple[Death, ...]

    @property
    def winners(self) -> tuple[Offer, ...]:
        return tuple(offer for offer in self.offers if offer.won)

    @property
    def active(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(offer.rule for offer in self.offers if offer.active))
