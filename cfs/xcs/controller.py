"""XCS as the rest of the program sees it: its rules, its settings and the record of a cycle."""

import dataclasses
from collections.abc import Sequence
from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from animat.cfs.bits.strings import pack, unpack
from animat.cfs.rulefile import Figure, Rule, RuleFile
from animat.cfs.xcs.cycle import Cycle
from animat.cfs.xcs.discovery.deletion import delete_down_to, revote
from animat.cfs.xcs.performance.action_set import ActionSet
from animat.cfs.xcs.performance.match_set import MatchSet
from animat.cfs.xcs.population.classifiers import NONE, VACANT
from animat.cfs.xcs.population.figures import NAMES, ORIGINS, Figures
from animat.cfs.xcs.population.journal import DELETED
from animat.cfs.xcs.records.genealogy import births_and_deaths
from animat.cfs.xcs.records.record import XcsRecord
from animat.cfs.xcs.settings import FIXED_AT_THE_START
from animat.cfs.xcs.text.notation import parse, parts_in
from animat.files.errors import InputError
from animat.jit.snapshot import array_bytes


class Xcs(Cycle):
    kind, fixed = "xcs", FIXED_AT_THE_START
    origins: ClassVar[tuple[str, ...]] = ORIGINS

    def share_rules(self, first: Self) -> None:
        """From now on, act on another robot's population and learn in it. Only that robot saves it."""
        self.use(first.population)
        self.comments, self.time, self.size = first.comments, first.time, first.size
        self.number = first.population.sharers = first.population.sharers + 1
        vars(self)["_saved"] = {name: field for name, field in self._saved.items() if name != "population"}

    def fingerprint(self) -> bytes:
        rules = self.population
        figures = b"".join(getattr(rules, name).tobytes() for name in ("id", "command", *NAMES))
        return array_bytes(rules.conditions) + array_bytes(rules.intervals) + figures

    def slots(self) -> list[int]:
        return self.population.slots()

    def written(self, slot: int) -> tuple[str, dict[str, Figure]]:
        figures = Figures(*(getattr(self.population, name)[slot].item() for name in NAMES))
        return str(parts_in(self.population, slot, self.actions)), figures.written()

    def options(self) -> dict[str, str]:
        return {"probes": str(self.settings.probes)} if self.actions.amounts else {}

    def replace_all(self, file: RuleFile) -> list[int]:
        file.check_options({"probes": ()})
        rules, figures, room = self.population, [*map(Figures.read, file.rules)], self.settings.population
        if (copies := sum(each.numerosity for each in figures)) > room:
            cause = f"holds {copies:,} rules, counting copies, but XCS's population is {room:,}"
            raise InputError(f"{cause}; raise controller.xcs.population", file.source)
        rules.clear()
        slots = self._add(file.rules, figures)
        self.time = int(rules.time_stamp[slots].max(initial=0))
        self.acting.count = self.last_guess = 0
        return list(rules.id[slots].tolist())

    def _add(self, added: Sequence[Rule], figures: Sequence[Figures]) -> list[int]:
        """There must be room for them. Gives their slots."""
        rules, slots = self.population, []
        commands = {self.actions.bits(command): command for command in range(self.actions.commands)}
        for parts, own in zip(map(parse, added), figures):
            rules.conditions.write(rules.draft, parts.condition)
            bounds = np.reshape(parts.intervals + parts.amounts, (-1, 2))
            rules.intervals.low[:, rules.draft], rules.intervals.high[:, rules.draft] = bounds.T
            rules.command[rules.draft] = commands[parts.action]
            for name in NAMES:
                getattr(rules, name)[rules.draft] = getattr(own, name)
            slots.append(rules.add(rules.draft))
        for slot in slots:
            revote(rules, slot, self.settings)
        self.size = rules.size
        return slots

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

    def insert(self, rule: Rule, replacing: int | None) -> int:
        rules, room, figures = self.population, self.settings.population, Figures.read(rule)
        others = (rules.id != VACANT) & (rules.id != replacing)
        if figures.numerosity + rules.protected[others].sum() > room:
            raise rule.refuse(f"there is no room for it in a population of {room:,}")
        if replacing is not None:
            self.remove_rule(replacing)
        delete_down_to(rules, room - figures.numerosity, self.settings, self.stream)
        self.acting.prune()
        (slot,) = self._add([rule], [figures])
        rules.id[slot] = number = rules.last_id if replacing is None else replacing
        return number

    def delete(self, slot: int) -> None:
        rules = self.population
        rules.remove_copies(slot, int(rules.numerosity[slot]), DELETED)
        rules.votes.weigh(slot, 0)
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
        if not journal.open or journal.keeper != self.number:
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
