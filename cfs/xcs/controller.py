"""XCS as the rest of the program sees it: its rules, its settings and the record of a cycle."""

import dataclasses
from collections.abc import Sequence
from itertools import islice
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from animat.cfs.bits.strings import pack, unpack
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.cycle import Cycle
from animat.cfs.xcs.discovery.deletion import delete_down_to, revote
from animat.cfs.xcs.performance.action_set import ActionSet
from animat.cfs.xcs.performance.match_set import MatchSet
from animat.cfs.xcs.population.classifiers import NONE, VACANT
from animat.cfs.xcs.population.figures import NAMES, ORIGINS, Figures
from animat.cfs.xcs.population.journal import DELETED
from animat.cfs.xcs.records.genealogy import births_and_deaths
from animat.cfs.xcs.records.record import XcsRecord
from animat.cfs.xcs.records.storage import KIND, add_rules, as_file, fill_from_file, rule_in
from animat.cfs.xcs.settings import FIXED_AT_THE_START, XcsSettings
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.jit.snapshot import array_bytes
from animat.jit.state import exclusive


class Xcs(Cycle):
    origins: ClassVar[tuple[str, ...]] = ORIGINS

    def __init__(self, settings: XcsSettings, bus: MessageList, stream: Stream) -> None:
        super().__init__(settings, bus, stream)
        self.comments: dict[int, str] = {}  # of loaded rules, by id

    def configure(self, settings: XcsSettings) -> None:
        for name in FIXED_AT_THE_START:
            if getattr(settings, name) != getattr(self.settings, name):
                raise InputError(f"XCS's {name} is fixed at the start of a run")
        self.settings = settings

    def remember(self) -> list[tuple[int, str]]:
        return list(self.comments.items())

    def recall(self, memo: list[tuple[int, str]]) -> None:
        self.comments = {int(rule): str(comment) for rule, comment in memo}

    def fingerprint(self) -> bytes:
        rules = self.population
        figures = b"".join(getattr(rules, name).tobytes() for name in ("id", "command", *NAMES))
        return array_bytes(rules.conditions) + array_bytes(rules.intervals) + figures

    def rules(self) -> RuleFile:
        return as_file(self.population, self.comments, self.settings.probes)

    def load(self, rules: RuleFile) -> None:
        fill_from_file(self.population, rules.for_robot(KIND, self.bus.layout), self.settings)
        self.time = int(self.population.time_stamp[self.population.slots()].max(initial=0))
        self.acting.count, self.last_guess, self.size = 0, 0, self.population.size
        first = self.population.last_id - self.size + 1
        self.comments = {n: rule.comment for n, rule in enumerate(rules.rules, first) if rule.comment}

    def figures(self) -> dict[str, NDArray[Any]]:
        """Copies by slot. `decided` is a rule's uses, frozen ones too, weighted by its fitness."""
        rules, slots = self.population, slice(self.population.draft)
        fired = rules.uses[slots] + rules.frozen_uses[slots]
        shown = ("prediction", "error", "fitness", "numerosity", "experience", "origin")
        return {
            "id": np.where(rules.id[slots] == VACANT, -1, rules.id[slots]),
            "protected": rules.protected[slots].copy(),
            "decided": np.ceil(fired * np.minimum(rules.fitness[slots], 1)).astype(np.int64),
            "fired": fired,
        } | {name: getattr(rules, name)[slots].copy() for name in shown}

    def rule_at(self, slot: int) -> Rule:
        return rule_in(self.population, slot, self.comments.get(int(self.population.id[slot]), ""))

    @exclusive
    def put_rule(self, rule: Rule, replacing: int | None = None) -> int:
        """Add a rule, or put it in another's place with the same id. Deletion makes room. Gives its id."""
        rules, room = self.population, self.settings.population
        (rule,) = RuleFile(KIND, (rule,)).for_robot(KIND, self.bus.layout).rules
        figures = Figures.read(rule)
        others = (rules.id != VACANT) & (rules.id != replacing)
        if figures.numerosity + rules.protected[others].sum() > room:
            raise rule.refuse(f"there is no room for it in a population of {room:,}")
        if replacing is not None:
            self.remove_rule(replacing)
        delete_down_to(rules, room - figures.numerosity, self.settings, self.stream)
        self.acting.prune()
        (slot,) = add_rules(rules, [rule], [figures])
        revote(rules, slot, self.settings)
        rules.id[slot] = number = rules.last_id if replacing is None else replacing
        self.size = rules.size
        if rule.comment:
            self.comments[number] = rule.comment
        return number

    @exclusive
    def remove_rule(self, rule: int) -> None:
        rules = self.population
        if rule == VACANT or not len(slots := np.flatnonzero(rules.id == rule)):
            raise InputError(f"there is no rule {rule}")
        slot = int(slots[0])
        rules.remove_copies(slot, int(rules.numerosity[slot]), DELETED)
        rules.votes.weigh(slot, 0)
        self.comments.pop(rule, None)
        self.size = rules.size

    def situation(self) -> tuple[list[str], list[float]]:
        read, layout = self.acting.situation, self.bus.layout
        bits = iter(unpack(read.bits[0], self.population.conditions.length))
        messages = (layout.tag(n) + "".join(islice(bits, port.width)) for n, port in enumerate(layout.inputs))
        readings = read.reals[: len(self.bus.readings)].tolist()
        return [message.ljust(layout.length, "0") for message in messages], readings

    def matching(self) -> list[int]:
        return list(self.lookahead.members[: self.lookahead.count].tolist())

    def appraise(self, messages: Sequence[str], readings: Sequence[float] = ()) -> list[float | None]:
        """For these detector messages, the best prediction for each command of the first effector."""
        layout, matched = self.bus.layout, self.lookahead
        bits = "".join(text[layout.tag_width :][: port.width] for port, text in zip(layout.inputs, messages))
        matched.situation.reals[: len(self.bus.readings)] = readings if len(readings) else self.bus.readings
        matched.situation.bits[0] = pack(bits, matched.situation.bits.shape[1])
        matched.form()
        orders = np.repeat(self.actions.orders[:, 0], self.actions.probes)
        advocated = [
            (orders == command) & (matched.weights > 0) for command in range(self.bus.command_counts[0])
        ]
        return [float(matched.predictions[actions].max()) if actions.any() else None for actions in advocated]

    def record(self) -> XcsRecord | None:
        journal = self.population.journal
        if not journal.open:
            return None
        born, died = births_and_deaths(journal, self.actions)
        return dataclasses.replace(
            self._describe(self.matched, self.action),
            match_set=journal.matched.read(),
            at_random=self.at_random,
            action_set=journal.acting.read(),
            births=journal.births.read(),
            deaths=journal.deaths.read(),
            born=born,
            died=died,
        )

    def look_ahead(self) -> XcsRecord:
        """What it would do on exploiting in the situation that `lookahead` holds."""
        matched, acting, ids = self.lookahead, ActionSet(self.population), self.population.id
        action = None if matched.best == NONE else matched.first_best_action()
        acting.form(matched, *divmod(action or 0, self.actions.probes))
        acting.set_amounts(self.bus, False, self.stream)
        return dataclasses.replace(
            self._describe(matched, action),
            match_set=tuple(ids[matched.members[: matched.count]].tolist()),
            action_set=tuple(ids[acting.members[: acting.count]].tolist()),
        )

    def _describe(self, matched: MatchSet, action: int | None) -> XcsRecord:
        return XcsRecord(
            situation=unpack(matched.situation.bits[0], self.population.conditions.length),
            readings=tuple(matched.situation.reals[: len(self.bus.readings)].tolist()),
            actions=self.actions.names(),
            prediction_array=matched.prediction_array(),
            action=action,
            amounts=() if action is None else tuple(self.bus.amounts.tolist()),
        )
