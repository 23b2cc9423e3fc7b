"""Holland's system learning by itself, with no simulator: messages in, a command out, then a reward."""

from collections.abc import Sequence
from typing import Any

from animat.cfs.bits.strings import pack, words_for
from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.machine import check_reward, read_message
from animat.cfs.holland.settings import HollandSettings
from animat.cfs.layout import Field, Layout, Port
from animat.cfs.message_list import MessageList
from animat.files.documents import Document
from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.jit.snapshot import Snapshot, restore, snapshot


class Learner:
    """`bits` is the width of its input, or of each of several. Other keywords are `controller.holland` keys.

    `system` is the controller itself, with `rules()`, `load()`, `frozen`, `recording` and `record()`.
    """

    def __init__(
        self, bits: int | Sequence[int], commands: Sequence[str], seed: int = 0, **settings: Any
    ) -> None:
        self._arguments = bits, commands
        widths = list(bits) if isinstance(bits, Sequence) else [bits]
        if not widths or min(widths) < 1 or isinstance(commands, str) or len(commands) < 1:
            raise InputError("a learner needs at least one input bit and a list of commands")
        inputs = [
            Port(f"input {n}", "input", (Field(f"input {n}", width),)) for n, width in enumerate(widths)
        ]
        self.layout, self.commands = Layout.joining(inputs, [Port.for_commands("output", commands)]), commands
        self.system = Holland(
            HollandSettings.from_document(Document(settings)),
            MessageList(self.layout),
            Stream(seed, "learner"),
        )
        self._deciding = False

    def decide(self, *payloads: str) -> str:
        """Post one string of 0s and 1s for each input, run a cycle, and give the command."""
        layout, bus = self.layout, self.system.bus
        if len(payloads) != len(layout.inputs):
            raise InputError(f"this learner takes {len(layout.inputs)} messages a cycle, not {len(payloads)}")
        if self._deciding:
            self.learn(0)
        for row, (port, payload) in enumerate(zip(layout.inputs, payloads)):
            bus.inputs[row] = pack(
                layout.tag(row) + read_message(payload, port.width), words_for(layout.length)
            )
        self.system.decide()
        self.system.obey()
        self._deciding = True
        return self.commands[int(self.system.output.commands[0])]

    def learn(self, reward: float, terminated: bool = False, truncated: bool = False) -> None:
        """Reward the last command. Left out, the reward is 0."""
        if not self._deciding:
            raise InputError("there is no decision to reward: call decide first")
        self.system.learn(check_reward(reward), terminated, truncated)
        self._deciding = False

    def __getstate__(self) -> tuple[Any, ...]:
        system = self.system
        settings = system.settings.model_dump()
        return (
            self._arguments,
            settings,
            snapshot(system.bus),
            snapshot(system),
            system.recording,
            self._deciding,
        )

    def __setstate__(self, state: tuple[Any, dict[str, Any], Snapshot, Snapshot, bool, bool]) -> None:
        arguments, settings, listed, learned, recording, deciding = state
        Learner.__init__(self, *arguments, **settings)
        restore(self.system.bus, listed)
        restore(self.system, learned)
        self.system.recording, self._deciding = recording, deciding
