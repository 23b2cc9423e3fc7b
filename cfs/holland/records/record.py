"""What happened in one cycle, as plain data. Rules appear by their permanent ids."""

from dataclasses import dataclass

from animat.cfs.births import Birth, Death
from animat.files.display import Displayable

# Who pays or is paid: a rule's id, or one of these.
Party = int | str
REWARD, ALLOWANCE, TAX = "reward", "allowance", "tax"


@dataclass(frozen=True)
class Message:
    bits: str
    poster: int | None  # the rule that posted it, or the first of its partners; None if no rule did
    bid: float = 0.0


@dataclass(frozen=True)
class Match:
    """A satisfied rule, with its figures before any payment."""

    rule: int
    text: str
    strength: float
    specificity: float
    bid: float


@dataclass(frozen=True)
class Offer:
    """One rule's offer of one message."""

    rule: int
    source: int  # the place in `messages` of the message that matched its first condition
    message: str
    bid: float
    won: bool  # its message got a place on the list
    active: bool  # and was obeyed or kept, so that the rule pays and earns


@dataclass(frozen=True)
class Pool:
    """The offers of one message, with their bids added up. In the textbook's economy each stands alone."""

    port: str  # the effector that the message is for, or "internal"
    message: str
    meaning: str  # the command's name, or else the message again
    bid: float
    partners: tuple[int, ...]  # the highest bidder first
    won: bool  # it got a place on the list
    active: bool  # and was obeyed or kept


@dataclass(frozen=True)
class Decision:
    """An effector's choice of command or, with `memory`, the choice of one internal message."""

    port: str
    sums: tuple[tuple[str, float], ...]  # each option that was on the list, with its bid
    chosen: str
    at_random: bool  # no rule offered anything
    explored: bool = False  # it was drawn evenly, whatever the bids


@dataclass(frozen=True)
class Share:
    """One partner's part in a settlement."""

    rule: int
    text: str
    pledge: float  # the bid that it paid when it became active
    fee: float
    received: float  # its pledge, and its part of the profit or loss and of the fees
    change: float  # of its strength: a multiple of (received - pledge - fee), down to a strength of 0


@dataclass(frozen=True)
class Payment:
    payer: Party
    payee: Party
    amount: float


@dataclass(frozen=True)
class Settlement:
    """The accounts of the rules that were active together in one channel.

    In come the reward, the allowance, the successors' bids and the fees. Out go the tax and the shares.
    """

    port: str
    steps_ago: int  # since those rules were active: 1, or 0 if their episode has just ended
    reward: float
    allowance: float
    bids: tuple[tuple[int, float], ...]  # what each of the rules that became active next has pledged
    tax: float  # the part of those bids that is not passed back. Negative where an episode was cut off
    shares: tuple[Share, ...]
    # The change of strength of each rule that still has a stake from an earlier step.
    earlier: tuple[tuple[int, float], ...] = ()

    @property
    def income(self) -> float:
        return self.reward + self.allowance + sum(bid for _, bid in self.bids) - self.tax

    @property
    def profit(self) -> float:
        return self.income - sum(share.pledge for share in self.shares)

    @property
    def payments(self) -> tuple[Payment, ...]:
        """The same from payer to payee: each sum that comes in is divided as the whole is."""
        paid_in: list[tuple[Party, float]] = [(REWARD, self.reward), (ALLOWANCE, self.allowance), *self.bids]
        paid_in += [(share.rule, share.fee) for share in self.shares]
        paid_out: list[tuple[Party, float]] = [(share.rule, share.received) for share in self.shares]
        paid_out.append((TAX, self.tax))
        # A negative sum is a payment the other way: a punishment is paid by the rules to the reward.
        flows = [*paid_in, *((party, -amount) for party, amount in paid_out)]
        payers = [(party, amount) for party, amount in flows if amount > 0]
        payees = [(party, -amount) for party, amount in flows if amount < 0]
        total = sum(amount for _, amount in payees)
        return tuple(
            Payment(payer, payee, given * (taken / total))
            for payer, given in payers
            for payee, taken in payees
        )


@dataclass(frozen=True, repr=False)
class HollandRecord(Displayable):
    messages: tuple[Message, ...]  # the list that the rules were matched against
    matches: tuple[Match, ...]
    offers: tuple[Offer, ...]
    pools: tuple[Pool, ...]
    auctioned: bool  # there were more messages on offer than places
    listed: tuple[Message, ...]  # the list after the auction: output messages and internal ones
    decisions: tuple[Decision, ...]
    reward: float = 0.0  # of this step; 0 if the system is frozen
    settlements: tuple[Settlement, ...] = ()  # in the pooled economy
    transfers: tuple[
        Payment, ...
    ] = ()  # bids that had no partners to go to, and all of the textbook's payments
    births: tuple[Birth, ...] = ()
    deaths: tuple[Death, ...] = ()

    @property
    def winners(self) -> tuple[Offer, ...]:
        return tuple(offer for offer in self.offers if offer.won)

    @property
    def active(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(offer.rule for offer in self.offers if offer.active))

    @property
    def payments(self) -> tuple[Payment, ...]:
        """The step's ledger, in either economy."""
        return (*self.transfers, *(paid for settled in self.settlements for paid in settled.payments))
