"""What a kind of learner provides so that its rules can be condensed, and the part that all kinds share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animat.cfs.bits.strings import words_for
from animat.cfs.condensing.comparison import Steps
from animat.cfs.condensing.decision_list import Entry, Table
from animat.cfs.layout import Layout
from animat.cfs.rulefile import Rule, RuleFile


@dataclass(frozen=True)
class Bit:
    """A test of one bit in the payload of a port's message."""

    port: int
    position: int
    symbol: str


@dataclass(frozen=True)
class Channel:
    """One choice that is made on every step, such as an effector's command. It gets a list of its own."""

    right: Table  # [step, choice]
    possible: Table


class Condenser:
    """Turns steps into tests and choices, and decision lists of those back into rules."""

    def __init__(self, original: RuleFile, layout: Layout, settings: Any, sample: Steps) -> None:
        """`sample` is some of the original's driving, and `settings` are the learner's."""
        self.layout = layout
        self.tests: list[Any] = [
            Bit(number, position, symbol)
            for number, port in enumerate(layout.inputs)
            for position in range(port.width)
            for symbol in "01"
        ]

    def outcome(self, test: Any, steps: Steps) -> Table:
        """Whether each step passes a test."""
        words = words_for(self.layout.length)
        return self.bit_in(steps.inputs[:, test.port * words :], test)

    def bit_in(self, messages: NDArray[np.int64], test: Bit) -> Table:
        word, place = divmod(self.layout.tag_width + test.position, 64)
        passed: Table = messages[:, word] >> place & 1 == int(test.symbol)
        return passed

    def payload(self, port: int, tests: Sequence[int]) -> str:
        """The pattern that some tests make for a port's payload."""
        bits = (self.tests[test] for test in tests)
        symbols = {bit.position: bit.symbol for bit in bits if isinstance(bit, Bit) and bit.port == port}
        return "".join(symbols.get(position, "#") for position in range(self.layout.ports[port].width))

    def actions(self, steps: Steps) -> NDArray[np.int64]:
        """What the robot was told to do on each step, as a row of numbers to compare."""
        return steps.commands

    def channels(self, steps: Steps) -> list[Channel]:
        raise NotImplementedError

    def write(self, channel: int, entry: Entry) -> Rule:
        """An entry as a rule with no figures."""
        raise NotImplementedError

    def file(self, rules: Sequence[Rule]) -> RuleFile:
        """The rules, with figures under which the first that matches decides."""
        raise NotImplementedError


def one_of(chosen: NDArray[np.int64], choices: int) -> Channel:
    """A channel on which any choice can be made, and one was."""
    right = chosen[:, None] == np.arange(choices)
    return Channel(right, np.ones_like(right))
