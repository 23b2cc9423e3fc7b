"""Takes notes on a cycle while it runs, and makes its record."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from typing import cast

import numpy as np

from animat.cfs.births import Birth, Death
from animat.cfs.bits.strings import unpack
from animat.cfs.holland.auction import Auction
from animat.cfs.holland.bitmaps import slots_in
from animat.cfs.holland.bucket_brigade import Brigade, PooledBrigade
from animat.cfs.holland.classifiers import BREEDING, ORIGINS
from animat.cfs.holland.observer import CAUSES, OUTSIDE, Observer
from animat.cfs.holland.records.record import (
    REWARD,
    TAX,
    Decision,
    HollandRecord,
    Match,
    Message,
    Offer,
    Payment,
    Pool,
    Settlement,
    Share,
)
from animat.cfs.holland.storage import classifier_at, text_of
from animat.cfs.holland.tags import NONE
from animat.cfs.message_list import NO_RULE
from animat.jit.arrays import Ints


class Journal(Observer):
    def __init__(self, auction: Auction) -> None:
        self.auction, self.pools, self.rules = auction, auction.pools, auction.pools.rules
        layout = self.rules.tags.layout
        self._ports = [*(port.name for port in (layout.outputs if layout else ())), "internal"]
        self._commands = [command for port in (layout.outputs if layout else ()) for command in port.commands]
        self.forget()

    def follow(self, brigade: Brigade) -> None:
        """The brigade is made after the journal, since it reports to it."""
        self.brigade = brigade

    def forget(self) -> None:
        self._texts: dict[int, str] = {}  # by the key of the rule's patterns
        self._cycle: HollandRecord | None = None
        self.began()

    def record(self) -> HollandRecord | None:
        return self._cycle and dataclasses.replace(
            self._cycle,
            reward=self._reward,
            settlements=tuple(self._settlements),
            transfers=tuple(self._transfers),
            births=tuple(self._births),
            deaths=tuple(self._deaths),
        )

    def began(self) -> None:
        self._reward = 0.0
        self._settlements: list[Settlement] = []
        self._transfers: list[Payment] = []
        self._births: list[Birth] = []
        self._deaths: list[Death] = []

    def obeyed(self) -> None:
        pools, auction, bus, situation = self.pools, self.auction, self.auction.bus, self.pools.situation
        satisfied = pools.satisfied & self.rules.matcher.present  # a longer list may have left bits behind
        matches = {slot: self._match(slot) for slot in slots_in(satisfied).tolist()}
        won = set(auction.winners[: auction.count].tolist())
        active = {pool for pool in won if auction.succeeded(pool)}
        texts = {
            pool: self._bits(pools.message[pool]) for pool in auction.winners[: auction.offered].tolist()
        }
        offers, partners = [], defaultdict[int, dict[int, float]](dict)
        for slot, source, pool in sorted(self._offers()):
            match = matches[slot]
            offers.append(Offer(match.rule, source, texts[pool], match.bid, pool in won, pool in active))
            partners[pool][match.rule] = match.bid
        leaders = {pool: sorted(bids, key=bids.__getitem__, reverse=True) for pool, bids in partners.items()}
        pooled = [
            Pool(
                self._ports[pools.channel[pool]],
                texts[pool],
                self._meaning(pool),
                float(pools.bid[pool]),
                tuple(leaders[pool]),
                pool in won,
                pool in active,
            )
            for pool in sorted(texts)
        ]
        rows = range(situation.count)
        read = [Message(self._bits(situation.bits[row]), self._id(situation.posters[row])) for row in rows]
        leading = {texts[pool]: leaders[pool][0] for pool in won}
        posted = [
            Message(
                bits, leading.get(bits) if self.rules.settings.pooled else self._id(bus.posters[row]), bid
            )
            for row, (bits, bid) in enumerate(bus.listed())
            if row >= bus.detectors
        ]
        self._cycle = HollandRecord(
            messages=tuple(read),
            matches=tuple(matches.values()),
            offers=tuple(offers),
            pools=tuple(pooled),
            auctioned=auction.offered > auction.count,
            listed=tuple(posted),
            decisions=tuple(self._decisions()),
        )

    def _offers(self) -> Iterator[tuple[int, int, int]]:
        """The rule, the source message and the pool of every offer."""
        rules, pools, situation = self.rules, self.pools, self.pools.situation
        columns = (pools.offer_rule, pools.offer_source, pools.offer_pool)
        yield from zip(*(column[: pools.offers].tolist() for column in columns))
        for group, pool in enumerate(pools.pool_of.tolist()):
            slots = slots_in(pools.satisfied & rules.groups[group] * (pool != NONE))
            if not len(slots):  # as when the list is empty, and there is no source to look for
                continue
            first = slots[:, None] * (rules.conditions + 1)
            differing = (
                situation.bits[: situation.count] & rules.patterns.care[first] ^ rules.patterns.value[first]
            )
            sources = differing.any(axis=2).argmin(axis=1)
            yield from ((slot, source, pool) for slot, source in zip(slots.tolist(), sources.tolist()))

    def _decisions(self) -> Iterator[Decision]:
        auction, tags, output = self.auction, self.rules.tags, self.auction.output
        winners = [
            (self.pools.channel[pool], self._meaning(pool), float(self.pools.bid[pool]))
            for pool in sorted(auction.winners[: auction.count])
        ]
        for channel, port in enumerate(self._ports):
            sums: dict[str, float] = {}
            for _, meaning, bid in (winner for winner in winners if winner[0] == channel):
                if channel == tags.internal or meaning in self._commands:
                    sums[meaning] = sums.get(meaning, 0.0) + bid
            if channel == tags.internal and auction.kept != NONE:
                yield Decision(
                    port,
                    tuple(sums.items()),
                    self._meaning(auction.kept),
                    False,
                    auction.memory.conflict.explored,
                )
            elif channel < tags.internal and output.commands[channel] >= 0:
                chosen = self._commands[tags.first_command[channel] + output.commands[channel]]
                yield Decision(port, tuple(sums.items()), chosen, not sums, bool(output.explored[channel]))

    def rewarded(self, reward: float) -> None:
        self._reward += reward
        self._strengths = self.rules.strength.copy()

    def settled(self, steps_ago: int, channel: int, passed_back: float) -> None:
        rules, brigade = self.rules, cast(PooledBrigade, self.brigade)
        past, fee = brigade.rounds[brigade.turn ^ steps_ago], brigade.fee()
        partners, slots = past.channels[channel], slots_in(past.channels[channel].bitmap)
        changes, self._strengths = rules.strength - self._strengths, rules.strength.copy()
        profit = past.reward + past.allowance + passed_back - partners.pledged
        received = partners.pledges + brigade.stakes[channel].stake * (profit + fee * partners.count)
        columns = (column[slots].tolist() for column in (rules.id, partners.pledges, received, changes))
        shares = tuple(
            Share(rule, self._text(slot), pledge, fee, received, change)
            for slot, rule, pledge, received, change in zip(slots.tolist(), *columns)
        )
        bids = self._pledges(channel) if steps_ago else ()
        if shares:
            tax = sum(bid for _, bid in bids) - passed_back
            others = np.setdiff1d(np.flatnonzero(changes), slots)
            earlier = tuple(zip(rules.id[others].tolist(), changes[others].tolist()))
            self._settlements.append(
                Settlement(
                    self._ports[channel], steps_ago, past.reward, past.allowance, bids, tax, shares, earlier
                )
            )
        else:  # no rule set the stage for these bids
            self._transfers += [Payment(rule, TAX, bid) for rule, bid in bids if bid]

    def _pledges(self, channel: int) -> tuple[tuple[int, float], ...]:
        partners = self.brigade.rounds[self.brigade.turn].channels[channel]
        slots = slots_in(partners.bitmap)
        return tuple(zip(self.rules.id[slots].tolist(), partners.pledges[slots].tolist()))

    def paid(self, payer: int, payee: int, amount: float) -> None:
        ids = self.rules.id
        source, target = (
            REWARD if payer == OUTSIDE else int(ids[payer]),
            TAX if payee == OUTSIDE else int(ids[payee]),
        )
        self._transfers.append(Payment(source, target, float(amount)))

    def conceived(self, parent: int, mate: int, point: int) -> None:
        slots = (parent,) if mate == NONE else (parent, mate)
        self._parents = tuple((int(self.rules.id[slot]), self._text(slot)) for slot in slots)
        self._crossover = () if mate == NONE else (int(point),)
        self._inherited = self._symbols(self.rules.draft)

    def born(self, rule: int) -> None:
        rules = self.rules
        birth = Birth(
            int(rules.id[rule]),
            self._text(rule),
            ORIGINS[rules.origin[rule]],
            strength=float(rules.strength[rule]),
        )
        if rules.origin[rule] == BREEDING:
            mutated = tuple(
                n for n, (old, new) in enumerate(zip(self._inherited, self._symbols(rule))) if old != new
            )
            birth = dataclasses.replace(
                birth, parents=self._parents, crossover=self._crossover, mutated=mutated
            )
        self._births.append(birth)

    def dying(self, rule: int, cause: int) -> None:
        self._deaths.append(Death(int(self.rules.id[rule]), self._text(rule), CAUSES[cause]))

    def _match(self, slot: int) -> Match:
        rules = self.rules
        figures = (float(column[slot]) for column in (rules.strength, rules.specificity, rules.bid))
        return Match(int(rules.id[slot]), self._text(slot), *figures)

    def _id(self, slot: int) -> int | None:
        return None if slot == NO_RULE else int(self.rules.id[slot])

    def _bits(self, message: Ints) -> str:
        return unpack(message, self.rules.tags.length)

    def _meaning(self, pool: int) -> str:
        command = self.rules.tags.command_in(self.pools.message[pool, 0])
        return self._bits(self.pools.message[pool]) if command == NONE else self._commands[command]

    def _text(self, slot: int) -> str:
        if len(self._texts) > 2 * self.rules.capacity:
            self._texts.clear()
        key = int(self.rules.key[slot])
        return self._texts.get(key) or self._texts.setdefault(key, text_of(self.rules, slot))

    def _symbols(self, slot: int) -> str:
        classifier = classifier_at(self.rules, slot)
        return "".join(condition.pattern for condition in classifier.conditions) + classifier.action
