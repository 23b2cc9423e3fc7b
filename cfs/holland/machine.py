"""Run a rule file by itself, with no world: post messages, and watch each cycle."""

import dataclasses
from collections.abc import Iterable
from typing import cast

from animat.cfs.bits.strings import pack, words_for
from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.notation import parse
from animat.cfs.holland.records.record import HollandRecord
from animat.cfs.holland.settings import MAX_PLACES, HollandSettings
from animat.cfs.holland.storage import KIND
from animat.cfs.holland.tags import Tags
from animat.cfs.holland.textbook_brigade import TextbookBrigade
from animat.cfs.layout import Layout, Port
from animat.cfs.message_list import NO_RULE, MessageList
from animat.cfs.rulefile import RuleFile
from animat.cfs.standalone import check_reward, read_message
from animat.files.errors import InputError
from animat.jit.random import Stream

CAPACITY = 32
MAX_POSTED = 1024  # messages from outside in one cycle


class Machine:
    """The textbook's cycle, auction and bucket brigade, with no discovery. A rule's id is its position.

    `capacity` is the number of places for the rules' messages; those from outside take none of them.
    If the file has a layout, its effectors take their messages off the list after each cycle.
    """

    def __init__(
        self, rules: RuleFile, capacity: int = CAPACITY, seed: int = 0, frozen: bool = False
    ) -> None:
        rules = dataclasses.replace(rules, strict=False).for_robot(KIND, None)  # any message may be posted
        if not 1 <= capacity <= MAX_PLACES:
            raise InputError(f"the capacity should be from 1 up to {MAX_PLACES:,}, not {capacity}")
        if not rules.rules:
            raise InputError("holds no rules", rules.source)
        tags = Tags(rules.layout or len(parse(rules.rules[0]).action))
        self.length = tags.length
        self._waiting: list[str] = []
        bus = MessageList(rules.layout or Layout((Port("internal", "internal"),)))
        bus.detectors = 0  # there is no world: `post` stands in for them
        settings = HollandSettings.model_validate(
            {"preset": "textbook", "places": capacity, "max_rules": len(rules.rules), "memory": False}
            | {"conditions": 1, "initial_rules": 0, "breeding": 0}
        )
        self._system = Holland(settings, bus, Stream(seed, "machine"), tags, MAX_POSTED)
        self._system.load(rules)
        self._system.frozen, self._system.recording = frozen, True

    def post(self, messages: Iterable[str]) -> None:
        """Put messages on the list for the next cycle alone. Spaces and `_` in them are ignored."""
        given = [messages] if isinstance(messages, str) else list(messages)
        if len(self._waiting) + len(given) > MAX_POSTED:
            raise InputError(f"at most {MAX_POSTED:,} messages can be posted for one cycle")
        self._waiting += [read_message(message, self.length) for message in given]

    def cycle(self) -> list[str]:
        """Match, hold the auction and pay. Gives the messages posted, in the order of their rules."""
        system, bus = self._system, self._system.bus
        listed, self._waiting = self._listed(), []
        bus.clear()
        for bits, bid, poster in listed:
            bus.append(pack(bits, words_for(self.length))[None], 0, bid, poster)
        system.decide()
        system.obey()
        system.learn(0.0, False, False)
        return [offer.message for offer in self.record().winners]

    def reward(self, reward: float) -> None:
        """Add to the strength of every rule that posted in the last cycle."""
        check_reward(reward)
        if not self._system.frozen:
            self._system.journal.rewarded(reward)
            cast(TextbookBrigade, self._system.brigade).reward(reward)

    @property
    def messages(self) -> list[str]:
        """The list that the next cycle will read."""
        return [bits for bits, _, _ in self._listed()]

    def _listed(self) -> list[tuple[str, float, int]]:
        """Each of those messages, with its bid and its poster."""
        bus = self._system.bus
        rows = zip(bus.listed(), bus.posters.tolist(), bus.gone)
        kept = [(bits, bid, poster) for (bits, bid), poster, gone in rows if not gone]
        return [(bits, 0.0, NO_RULE) for bits in self._waiting] + kept

    def rules(self) -> RuleFile:
        """The rules, with their present strengths."""
        return self._system.rules()

    def record(self) -> HollandRecord:
        """What happened in the last cycle."""
        if (record := self._system.record()) is None:
            raise RuntimeError("no cycle has run yet")
        return record
