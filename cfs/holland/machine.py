"""Run a rule file by itself, with no world: post messages, and watch each cycle."""

import re
from collections.abc import Iterable

from animat.cfs.bits.strings import pack, unpack, words_for
from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.messages import MAX_PLACES
from animat.cfs.holland.notation import parse
from animat.cfs.holland.record import HollandRecord
from animat.cfs.holland.rules import MAX_STRENGTH
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.holland.storage import KIND
from animat.cfs.holland.tags import Tags
from animat.cfs.layout import Layout, Port
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError
from animat.jit.arrays import ints
from animat.jit.random import Stream

CAPACITY = 32
MAX_POSTED = 1024  # messages from outside in one cycle


def read_message(message: str, length: int) -> str:
    bits = re.sub(r"[_\s]", "", message) if isinstance(message, str) else "?"
    if bits.strip("01"):
        raise InputError(f"a message is a string of 0s and 1s, not {message!r:.60}")
    if len(bits) != length:
        raise InputError(f"the message {message!r:.60} has {len(bits)} bits; these rules read {length}")
    return bits


def check_reward(reward: float) -> float:
    if not abs(reward) <= MAX_STRENGTH:
        raise InputError(f"a reward should be a number within {MAX_STRENGTH:g} of 0, not {reward}")
    return reward


class Machine:
    """The textbook's cycle, auction and bucket brigade, with no discovery. A rule's id is its position.

    `capacity` is the number of places for the rules' messages; those from outside take none of them.
    If the file has a layout, its effectors take their messages off the list after each cycle.
    """

    def __init__(
        self, rules: RuleFile, capacity: int = CAPACITY, seed: int = 0, frozen: bool = False
    ) -> None:
        rules.check_fits(KIND, None)
        if not 1 <= capacity <= MAX_PLACES:
            raise InputError(f"the capacity should be from 1 up to {MAX_PLACES:,}, not {capacity}")
        if not rules.rules:
            raise InputError("holds no rules", rules.source)
        tags = Tags(rules.layout or len(parse(rules.rules[0]).action))
        self.length = tags.length
        self._inbox = ints(MAX_POSTED, words_for(self.length))
        self._waiting = 0
        bus = MessageList(rules.layout or Layout((Port("internal", "internal"),)))
        bus.inputs = self._inbox
        settings = HollandSettings.model_validate(
            {"preset": "textbook", "places": capacity, "max_rules": len(rules.rules)}
            | {"conditions": 1, "initial_rules": 0, "breeding": 0}
        )
        self._system = Holland(settings, bus, tags, Stream(seed, "machine"))
        self._system.load(rules)
        self._system.frozen, self._system.recording = frozen, True

    def post(self, messages: Iterable[str]) -> None:
        """Put messages on the list for the next cycle alone. Spaces and `_` in them are ignored."""
        given = [messages] if isinstance(messages, str) else list(messages)
        if self._waiting + len(given) > MAX_POSTED:
            raise InputError(f"at most {MAX_POSTED:,} messages can be posted for one cycle")
        for bits in [read_message(message, self.length) for message in given]:
            self._inbox[self._waiting] = pack(bits, words_for(self.length))
            self._waiting += 1

    def cycle(self) -> list[str]:
        """Match, hold the auction and pay. Gives the messages posted, in the order of their rules."""
        self._system.bus.inputs, self._waiting = self._inbox[: self._waiting], 0
        self._system.decide()
        return [offer.message for offer in self.record().winners]

    def reward(self, reward: float) -> None:
        """Add to the strength of every rule that posted in the last cycle."""
        self._system.learn(check_reward(reward), False, False)

    @property
    def messages(self) -> list[str]:
        """The list that the next cycle will read."""
        winners = self._system.winners
        kept = winners.bits[: winners.count][winners.stays[: winners.count]]
        return [unpack(bits, self.length) for bits in (*self._inbox[: self._waiting], *kept)]

    def rules(self) -> RuleFile:
        """The rules, with their present strengths."""
        return self._system.rules()

    def record(self) -> HollandRecord:
        """What happened in the last cycle."""
        if (record := self._system.record()) is None:
            raise RuntimeError("no cycle has run yet")
        return record
