"""Takes notes on a cycle while it runs. Compiled code calls out to it, and only while it is open."""

import dataclasses
from typing import TYPE_CHECKING

import numpy as np

from animat.cfs.bits.strings import unpack
from animat.cfs.holland.record import Birth, Death, Decision, HollandRecord, Match, Message, Offer, Payment
from animat.cfs.holland.rules import ORIGINS
from animat.cfs.holland.storage import text_of
from animat.jit.arrays import Floats, Ints, Ints2D, floats, ints
from animat.jit.state import State, virtual

if TYPE_CHECKING:
    from animat.cfs.holland.choice import Choice
    from animat.cfs.holland.offers import Offers

CAUSES = ("bankrupt", "replaced", "blamed")
BANKRUPT, REPLACED, BLAMED = range(3)


class Journal(State):
    open: bool
    payments: int
    payers: Ints
    payees: Ints
    amounts: Floats

    def __init__(self, offers: "Offers", choice: "Choice") -> None:
        self.offers, self.choice, self.rules = offers, choice, offers.rules
        self._decided: HollandRecord | None = None
        self._texts: dict[int, str] = {}  # by id, for the rules that have matched
        # A winner may pay each rule's message, its bid, its caution and a tax, and be paid as a supplier.
        places = len(choice.winners.rule)
        room = places * (places + 4)
        self.payers, self.payees, self.amounts = ints(room), ints(room), floats(room)
        self.begin()

    @virtual
    def begin(self) -> None:
        self.payments = 0
        self._births: list[Birth] = []
        self._deaths: list[Death] = []
        self._reward = 0.0

    @virtual
    def decided(self) -> None:
        """Note everything up to the effectors' choice, before any strength moves."""
        listed, length = self.offers.messages, self.rules.tags.length
        messages = tuple(
            Message(unpack(listed.bits[row], length), int(listed.poster_id[row]) or None)
            for row in range(listed.count)
        )
        satisfied = _members(self.offers.satisfied[np.newaxis, : self.rules.words])
        matches = {slot: self._match(slot) for _, slot in satisfied}
        offers = self._offers(matches, messages)
        auctioned = len(offers) > len(self.choice.winners.rule)
        self._decided = HollandRecord(
            messages, tuple(matches.values()), offers, auctioned, self._decisions(), (), 0.0, (), ()
        )

    def paid(self, payer: int, payee: int, amount: float) -> None:
        """This one is compiled, so that the brigade's loops hold no call to Python."""
        entry = self.payments
        if amount and entry < len(self.amounts):
            self.payers[entry], self.payees[entry], self.amounts[entry] = payer, payee, amount
            self.payments += 1

    @virtual
    def rewarded(self, reward: float) -> None:
        self._reward += reward

    @virtual
    def born(self, slot: int) -> None:
        rules = self.rules
        origin, strength = ORIGINS[rules.origin[slot]], float(rules.strength[slot])
        self._births.append(Birth(int(rules.id[slot]), self._text(slot), origin, strength))

    @virtual
    def died(self, slot: int, cause: int) -> None:
        self._deaths.append(Death(int(self.rules.id[slot]), self._text(slot), CAUSES[cause]))

    def record(self) -> HollandRecord | None:
        columns = (column[: self.payments].tolist() for column in (self.payers, self.payees, self.amounts))
        return self._decided and dataclasses.replace(
            self._decided,
            payments=tuple(
                Payment(payer or None, payee or None, amount) for payer, payee, amount in zip(*columns)
            ),
            reward=self._reward,
            births=tuple(self._births),
            deaths=tuple(self._deaths),
        )

    def _text(self, slot: int) -> str:
        if len(self._texts) > 2 * self.rules.capacity:
            self._texts.clear()
        number = int(self.rules.id[slot])
        return self._texts.get(number) or self._texts.setdefault(number, text_of(self.rules, slot))

    def _match(self, slot: int) -> Match:
        rules = self.rules
        figures = (float(column[slot]) for column in (rules.strength, rules.specificity, rules.bid))
        return Match(int(rules.id[slot]), self._text(slot), *figures)

    def _offers(self, matches: dict[int, Match], messages: tuple[Message, ...]) -> tuple[Offer, ...]:
        winners = self.choice.winners
        won = {
            (int(winners.source[w]), int(winners.rule[w])): bool(winners.active[w])
            for w in range(winners.count)
        }
        lost = _members(self.offers.by_message[: len(messages), : self.rules.words])
        offers = []
        for source, slot in sorted([*won, *lost], key=lambda offer: offer[::-1]):
            match, bits = matches[slot], messages[source].bits
            action = match.text[-len(bits) :]
            if "#" in action:
                action = "".join(bit if symbol == "#" else symbol for symbol, bit in zip(action, bits))
            active = won.get((source, slot))
            offers.append(Offer(match.rule, source, action, match.bid, active is not None, bool(active)))
        return tuple(offers)

    def _decisions(self) -> tuple[Decision, ...]:
        choice, tags = self.choice, self.rules.tags
        channels = [(port.name, port.commands) for port in tags.layout.outputs] if tags.layout else []
        if self.rules.tuning.memory:
            channels.append(("internal", tuple(unpack(bits, tags.length) for bits in choice.winners.bits)))
        decisions = []
        for (port, names), support, chosen in zip(channels, choice.support.tolist(), choice.chosen):
            sums = tuple((name, total) for name, total in zip(names, support) if total)
            if chosen >= 0:
                decisions.append(Decision(port, sums, names[chosen], not sums))
        return tuple(decisions)


def _members(bitmaps: Ints2D) -> list[tuple[int, int]]:
    """The row and the position of every set bit."""
    rows, positions = np.unpackbits(bitmaps.astype("<i8").view(np.uint8), axis=1, bitorder="little").nonzero()
    return list(zip(rows.tolist(), positions.tolist()))
