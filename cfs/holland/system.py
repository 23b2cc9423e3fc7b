"""The parts of Holland's system, put together, and all that Python does with them between cycles."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from animat.cfs.bits.strings import pack, unpack
from animat.cfs.holland.auction import Auction
from animat.cfs.holland.bidding import Pools
from animat.cfs.holland.bitmaps import slots_in
from animat.cfs.holland.bucket_brigade import Brigade, PooledBrigade
from animat.cfs.holland.classifiers import COVERING, ORIGINS, VACANT, Classifiers
from animat.cfs.holland.discovery.covering import default_rules
from animat.cfs.holland.discovery.genetic import NicheGenetics
from animat.cfs.holland.discovery.textbook import BlindGenetics
from animat.cfs.holland.discovery.turnover import Discovery, Sharers, Turnover
from animat.cfs.holland.exploration import Exploration
from animat.cfs.holland.notation import MAX_CONDITIONS
from animat.cfs.holland.observer import Observer
from animat.cfs.holland.records.journal import Journal
from animat.cfs.holland.records.record import HollandRecord
from animat.cfs.holland.settings import FIXED, TEXTBOOK, USUAL_PLACES, HollandSettings
from animat.cfs.holland.storage import (
    KIND,
    Entry,
    figures_at,
    fill,
    options_of,
    put,
    read_entries,
    read_one,
    text_of,
    write,
)
from animat.cfs.holland.tags import Tags
from animat.cfs.holland.textbook_brigade import TextbookBrigade
from animat.cfs.message_list import NO_RULE, MessageList
from animat.cfs.rule_learner import RuleLearner
from animat.cfs.rulefile import MAX_RULES, Figure, Rule, RuleFile
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.jit.state import exclusive, virtual


class System(RuleLearner):
    kind, fixed = KIND, FIXED
    # The last part is the first to be restored.
    saved = ("stream", "exploration", "auction", "brigade", "population", "covered")

    stream: Stream
    population: Classifiers
    sharers: Sharers
    pools: Pools
    auction: Auction
    brigade: Brigade
    discovery: Discovery
    journal: Observer
    exploration: Exploration
    covered: bool  # the default rules have been made
    awaiting_effectors: bool  # messages have been posted, and it is not yet known which were obeyed

    def __init__(
        self,
        settings: HollandSettings,
        bus: MessageList,
        stream: Stream,
        tags: Tags | None = None,
        spare: int = 0,
    ) -> None:
        """A program with no world brings its own `tags`, and needs `spare` places for outside messages."""
        super().__init__(settings, bus)
        if tags is None and not bus.command_counts.any():
            raise InputError("Holland's rules choose among commands, and no effector of this robot has any")
        self.settings, self.tags, self.stream = settings, tags or Tags(bus.layout), stream
        self.output.conflict.stream = stream
        self.layout = self.tags.layout
        self._team: list[System] = [self]  # all that share its rule list
        self.places = settings.places or max(USUAL_PLACES, self.tags.commands + bus.detectors + 1)
        bus.resize(self.places + self.tags.internal + spare, self.tags.length)
        memory = bool(settings.memory)
        self._assemble(settings.max_rules, settings.conditions or max(1, bus.detectors + memory), memory)
        if settings.initial_rules:
            BlindGenetics(self.turnover).add_random_rules(round(settings.initial_rules * settings.max_rules))
            self.size = self.population.count

    def _assemble(self, capacity: int, conditions: int, memory: bool, textbook: bool = False) -> None:
        """Make an empty rule list. With `textbook` it follows that economy, whatever the settings say."""
        self.textbook = textbook
        population = Classifiers(self._in_force(self.given), self.tags, capacity, conditions, memory)
        sharers = Sharers()
        for system in self._team:
            system._use(population, sharers, textbook)

    def _use(self, population: Classifiers, sharers: Sharers, textbook: bool) -> None:
        """Make the parts that belong to one robot, round a rule list that may be shared."""
        self.population, self.sharers, self.textbook = population, sharers, textbook
        self.settings = settings = self._in_force(self.given)
        self.exploration = Exploration(population, self.output)
        self.pools = Pools(population, self.bus)
        places = min(self.places, settings.places or self.places)
        self.auction = Auction(self.pools, self.output, places, self.stream)
        self.journal = self._journal = Journal(self.auction)
        self.brigade = (PooledBrigade if settings.pooled else TextbookBrigade)(self.auction, self.journal)
        self._journal.follow(self.brigade)
        sharers.brigades = (*sharers.brigades, self.brigade)
        self.turnover = Turnover(self.brigade, sharers, self.stream)
        self.discovery = (NicheGenetics if settings.parents == "matched" else BlindGenetics)(self.turnover)
        self.covered, self.awaiting_effectors = not settings.pooled, False

    def share_rules(self, first: Self) -> None:
        """From now on, act on another robot's rule list and learn in it. Only that robot saves it."""
        if self.bus.layout != first.bus.layout or self.given != first.given:
            raise InputError("robots that share rules need the same detectors, effectors and settings")
        self._team, self.comments, self.size = first._team, first.comments, first.size
        self._team.append(self)
        self._use(first.population, first.sharers, first.textbook)
        vars(self)["_saved"] = {name: field for name, field in self._saved.items() if name != "population"}

    def _in_force(self, given: HollandSettings) -> HollandSettings:
        return given.model_copy(update=TEXTBOOK) if self.textbook else given

    @virtual
    def cover(self) -> None:
        """Make the default rules that the list lacks, each with no strength."""
        rules = self.population
        for classifier in default_rules(self.bus.layout, rules.conditions, rules.memory):
            write(rules, rules.draft, classifier)
            self.turnover.admit(0.0, COVERING)
        self.covered = True

    def record(self) -> HollandRecord | None:
        return self._journal.record()

    def slots(self) -> list[int]:
        ids = self.population.id
        return [slot for slot in np.argsort(ids).tolist() if ids[slot] != VACANT]

    def written(self, slot: int) -> tuple[str, dict[str, Figure]]:
        return text_of(self.population, slot), figures_at(self.population, slot)

    def options(self) -> dict[str, str]:
        memory = {"memory": "yes"} if self.population.memory else {}
        return memory if self.settings.pooled else memory | {"economy": "textbook"}

    def replace_all(self, file: RuleFile) -> range:
        """Learning goes on from the age of the oldest. Frozen rules keep the economy of their file."""
        entries, options, given = read_entries(file, self.tags.length), options_of(file), self.given
        conditions = len(entries[0].classifier.conditions) if entries else self.population.conditions
        memory = options.get("memory") == "yes" if given.memory is None else given.memory
        textbook = self.frozen and given.pooled and options.get("economy") == "textbook"
        self._assemble(max(given.max_rules, len(entries)), conditions, memory, textbook)
        self.fill(entries)
        return range(1, len(entries) + 1)

    def fill(self, entries: Sequence[Entry]) -> None:
        """Replace the rules with checked ones, which fit the rule list as it is."""
        fill(self.population, entries)
        for system in self._team:
            system.exploration.forget()
            system.brigade.forget()
            system.bus.posters.fill(NO_RULE)
            system.output.reset_dice()
            system.size = len(entries)

    def configure(self, settings: HollandSettings) -> None:
        super().configure(settings)
        self.settings = self.population.settings = self._in_force(settings)
        self.population.reindex()  # bids follow from the settings

    def figures(self) -> dict[str, NDArray[Any]]:
        """A copy of the rules' figures by slot. An empty slot has the id -1."""
        rules, slots = self.population, slice(self.population.capacity)
        return {
            "id": np.where(rules.id == VACANT, -1, rules.id),
            "protected": rules.protected.copy(),
            "decided": rules.decided[slots].copy(),
            "fired": rules.uses[slots] + rules.frozen_uses[slots],
            "bid": rules.bid[slots].copy(),
            "strength": rules.strength[slots].copy(),
            "age": rules.clock - rules.born,
            "origin": np.array(ORIGINS)[rules.origin],
        }

    def insert(self, rule: Rule, replacing: int | None) -> int:
        rules = self.population
        entry = read_one(rule, rules)
        if replacing is not None:
            self.remove_rule(replacing)
        elif rules.count == rules.capacity:
            removable = np.flatnonzero(~rules.protected & ~rules.default)
            if not len(removable):
                raise InputError("the rule list is full of rules that cannot be removed; raise max_rules")
            self.remove_rule(int(rules.id[removable[rules.bid[removable].argmin()]]))
        slot, number = int(np.argmax(rules.id == VACANT)), replacing or rules.last_id + 1
        put(rules, slot, entry, number)
        rules.last_id = max(rules.last_id, number)
        rules.reindex()
        self.size = rules.count
        return number

    def delete(self, slot: int) -> None:
        """A default rule is made again if learning goes on."""
        rules = self.population
        self.sharers.release(slot)
        self.covered &= not rules.default[slot]
        rules.id[slot] = VACANT
        rules.reindex()
        self.size = rules.count

    def situation(self) -> tuple[list[str], list[float]]:
        read = self.brigade.rounds[self.brigade.turn].situation
        return [unpack(row, self.tags.length) for row in read.bits[: read.count]], self.bus.readings.tolist()

    def matching(self) -> list[int]:
        return list(slots_in(self.pools.satisfied).tolist())

    @exclusive
    def appraise(self, messages: Sequence[str], readings: Sequence[float] = ()) -> list[float | None]:
        """The pooled bid for each command of the first effector, if the list held these messages."""
        pools, situation = self.pools, self.pools.situation
        situation.count = min(len(messages), len(situation.bits))
        for row in range(situation.count):
            situation.bits[row] = pack(messages[row], situation.bits.shape[1])
        pools.collect()
        bids: list[float | None] = [None] * int(self.bus.command_counts[0])
        for pool in np.flatnonzero(pools.offered[: pools.count]):
            if 0 <= (command := self.tags.command_in(pools.message[pool, 0])) < len(bids):
                bids[command] = (bids[command] or 0.0) + float(pools.bid[pool])
        return bids

    def fingerprint(self) -> bytes:
        rules = self.population
        arrays = (
            rules.id,
            rules.patterns.care,
            rules.patterns.value,
            rules.negated,
            rules.strength,
            rules.uses,
        )
        return b"".join(array.tobytes() for array in arrays)

    def remember(self) -> dict[str, Any]:
        rules = self.population
        shape = {"capacity": rules.capacity, "conditions": rules.conditions, "memory": rules.memory}
        return super().remember() | shape | {"textbook": self.textbook}

    def recall(self, memo: dict[str, Any]) -> None:
        rules, textbook = self.population, bool(memo.get("textbook"))
        shape = int(memo["capacity"]), int(memo["conditions"]), bool(memo["memory"]), textbook
        if not (1 <= shape[0] <= MAX_RULES and 1 <= shape[1] <= max(MAX_CONDITIONS, self.bus.detectors + 1)):
            raise ValueError("the rule list has an impossible shape")
        if shape != (rules.capacity, rules.conditions, rules.memory, self.textbook):
            self._assemble(*shape)
        super().recall(memo)
        self._journal.forget()

    def restored(self) -> None:
        self.awaiting_effectors = False
        for holder in (self.bus, *(past.situation for past in self.brigade.rounds)):
            holder.check("posters", NO_RULE, self.population.capacity - 1)
