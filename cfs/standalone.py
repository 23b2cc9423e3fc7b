"""A learner by itself, with no simulator: an input goes in, an action comes out, and a reward follows."""

import re
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from animat.cfs.bits.strings import pack
from animat.cfs.layout import Layout
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile
from animat.files.documents import Document
from animat.files.errors import InputError
from animat.files.settings import Settings
from animat.jit.random import Stream
from animat.jit.snapshot import restore, snapshot

MAX_REWARD = 1e100
_NUMBERS = (float, int, np.floating, np.integer, np.bool_)


class Standalone:
    """`decide` and `learn` deal in strings and names. `act` and `reward` do the same with numbers.

    `controller` has `load()`, `frozen`, `recording` and `record()`. A learner can be copied and pickled.
    """

    controller_class: ClassVar[Any]
    settings_class: ClassVar[type[Settings]]
    stream_name: ClassVar[str]

    def _start(self, layout: Layout, seed: int, settings: dict[str, Any]) -> None:
        checked, stream = (
            self.settings_class.from_document(Document(settings)),
            Stream(seed, self.stream_name),
        )
        self.layout, self.controller = layout, self.controller_class(checked, MessageList(layout), stream)
        self._acted = False

    @classmethod
    def from_rules(cls, rules: RuleFile, *, frozen: bool = True, seed: int = 0, **settings: Any) -> Self:
        """A learner with the inputs and the commands that the file's header names."""
        if rules.layout is None:
            raise InputError(
                "has no header, so it does not say what the inputs and commands are", rules.source
            )
        learner = cls.__new__(cls)
        learner._start(rules.layout, seed, settings)
        learner.controller.frozen = frozen
        learner.controller.load(rules)
        return learner

    def decide(self, *payloads: str) -> str:
        """Post one string of 0s and 1s for each input, and give the command. An unpaid one earned 0."""
        if self._acted:
            self.learn(0)
        self._post(payloads)
        return self.layout.outputs[0].commands[self._choose()]

    def learn(self, reward: float, terminated: bool = False, truncated: bool = False) -> None:
        """Pay the last action, within an episode unless it says otherwise."""
        check_reward(reward)
        if not self._acted:
            raise InputError("there is no action to reward; call act first, or decide")
        self._acted = False
        self.controller.learn(float(reward), bool(terminated), bool(truncated))

    def act(self, inputs: ArrayLike) -> Any:
        """Give the number of the action chosen for an array of all the input's bits."""
        if self._acted:
            self.learn(0)
        self._show(inputs, "the input")
        return self._choose()

    def reward(self, reward: float, terminated: bool = True, truncated_at: ArrayLike | None = None) -> None:
        """Pay the last action, and end the episode. If it was only cut off, give the input at that point."""
        if truncated_at is not None:
            self._show(truncated_at, "truncated_at")
        self.learn(reward, terminated and truncated_at is None, truncated_at is not None)

    def rules(self) -> RuleFile:
        return self.controller.rules()  # type: ignore[no-any-return]

    def configure(self, **settings: Any) -> None:
        """Change settings, and keep the rules."""
        self.controller.configure(self.settings_class.from_document(Document(self._settings() | settings)))

    def _settings(self) -> dict[str, Any]:
        return dict(self.controller.given.model_dump())

    def _choose(self) -> int:
        self.controller.decide()
        self.controller.obey()
        self._acted = True
        return int(self.controller.output.commands[0])

    def _post(self, payloads: tuple[str, ...]) -> None:
        layout, bus = self.layout, self.controller.bus
        if len(bus.readings) or not layout.outputs[0].commands:
            raise InputError("decide takes bits and gives a command; with real numbers, call act")
        if len(payloads) != len(layout.inputs):
            raise InputError(f"this learner takes {len(layout.inputs)} messages a cycle, not {len(payloads)}")
        for row, (port, payload) in enumerate(zip(layout.inputs, payloads)):
            bus.inputs[row] = pack(layout.tag(row) + read_message(payload, port.width), bus.inputs.shape[1])

    def _show(self, inputs: ArrayLike, name: str) -> None:
        values, ends = read_numbers(inputs, name), np.cumsum([port.width for port in self.layout.inputs])
        if values.shape != (ends[-1],) or not np.isin(values, (0, 1)).all():
            raise InputError(f"{name} should be {ends[-1]} bits, each 0 or 1, not {inputs!r:.60}")
        self._post(tuple("".join(map(str, bits)) for bits in np.split(values.astype(int), ends[:-1])))

    def __getstate__(self) -> tuple[Any, ...]:
        own = self.controller
        return self.layout, self._settings(), snapshot(own.bus), snapshot(own), own.recording, self._acted

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        layout, settings, listed, learned, recording, acted = state
        self._start(layout, 0, settings)
        restore(self.controller.bus, listed)
        restore(self.controller, learned)
        self.controller.recording, self._acted = recording, acted

    def __repr__(self) -> str:
        own = self.controller
        return f"<{own.kind} Learner: {own.size:,} rules{', frozen' * own.frozen}>"


def check_reward(reward: float) -> None:
    if not (isinstance(reward, _NUMBERS) and abs(float(reward)) <= MAX_REWARD):
        raise InputError(f"the reward is {reward!r}; it should be a finite number within {MAX_REWARD:g}")


def read_message(message: str, length: int) -> str:
    bits = re.sub(r"[_\s]", "", message) if isinstance(message, str) else "?"
    if bits.strip("01"):
        raise InputError(f"a message is a string of 0s and 1s, not {message!r:.60}")
    if len(bits) != length:
        raise InputError(f"the message {message!r:.60} has {len(bits)} bits; these rules read {length}")
    return bits


def read_numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf":
            return array
        if array.dtype.kind == "O":
            return array.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} should be an array of numbers: {error}") from None
    raise InputError(f"{name} should hold real numbers, not {array.dtype}")
