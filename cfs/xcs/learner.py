"""XCS on its own, driven from Python with arrays."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import ValidationError

from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile
from animat.cfs.xcs.array_interface import BATCH, CHECK, FIT, PREDICT, ArrayInterface
from animat.cfs.xcs.controller import Xcs
from animat.cfs.xcs.cycle import MAX_REWARD
from animat.cfs.xcs.population.figures import Figures
from animat.cfs.xcs.records.record import XcsRecord
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.plain_layout import layout_for_rules, plain_layout
from animat.files.errors import InputError
from animat.files.settings import violations_in
from animat.jit.random import Stream
from animat.jit.snapshot import restore, snapshot

_NUMBERS = (float, int, np.floating, np.integer, np.bool_)


class Learner:
    """An input is its bits, then its readings. An action is a number from 0, or an array of real amounts.

    `readings` and `amounts` give the (low, high) range of each. Other keywords are those of `XcsSettings`.
    """

    def __init__(
        self,
        bits: int = 0,
        actions: int = 0,
        *,
        readings: Sequence[tuple[float, float]] = (),
        amounts: Sequence[tuple[float, float]] = (),
        seed: int = 0,
        **settings: Any,
    ) -> None:
        if actions and len(amounts):
            raise InputError("give either a number of actions or the ranges of real amounts, not both")
        self._start(MessageList(plain_layout(bits, readings, actions, amounts)), seed, settings)

    @classmethod
    def from_rules(cls, rules: RuleFile, *, frozen: bool = True, seed: int = 0, **settings: Any) -> Self:
        """A learner with the file's layout or, if it has none, with the shape of its rules."""
        rules = rules.for_robot("xcs", rules.layout)
        copies = sum(Figures.read(rule).numerosity for rule in rules.rules)
        settings.setdefault("population", max(copies, XcsSettings().population))
        settings.setdefault("probes", rules.options.get("probes", XcsSettings().probes))
        learner = cls.__new__(cls)
        learner._start(MessageList(rules.layout or layout_for_rules(rules)), seed, settings)
        learner.xcs.load(rules)
        learner.xcs.frozen = frozen
        return learner

    def _start(self, bus: MessageList, seed: int, settings: dict[str, Any]) -> None:
        self.xcs = Xcs(_checked(settings), bus, Stream(seed, "xcs"))
        self._arrays = ArrayInterface(self.xcs)
        self._first, self._real = self._arrays.inputs[0], bool(self.xcs.actions.amounts)
        self._acted = False

    def __getstate__(self) -> dict[str, Any]:
        xcs = self.xcs
        parts = {"layout": xcs.bus.layout, "settings": xcs.settings.model_dump(), "values": snapshot(xcs)}
        return parts | {"recording": xcs.recording, "acted": self._acted}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._start(MessageList(state["layout"]), 0, state["settings"])
        restore(self.xcs, state["values"])
        self.xcs.recording, self._acted = state["recording"], state["acted"]

    def __repr__(self) -> str:
        return f"<XCS Learner: {self.xcs.size:,} rules{', frozen' * self.xcs.frozen}>"

    def act(self, inputs: ArrayLike, explore: bool | None = None) -> Any:
        """Choose an action, which `reward` then pays. Left out, `explore` follows the settings."""
        self._write(inputs, "the input")
        command = self._arrays.act(-1 if explore is None else int(explore))
        if command < 0:
            raise self._bad_value(~command, "the input", 0)
        self._acted = True
        return self.xcs.bus.amounts.copy() if self._real else command

    def reward(self, reward: float, terminated: bool = True, truncated_at: ArrayLike | None = None) -> None:
        """Pay the last action. If the episode was cut off instead of ending, give the input at that point."""
        if not (isinstance(reward, _NUMBERS) and abs(float(reward)) <= MAX_REWARD):
            raise InputError(f"the reward is {reward!r}; it should be a finite number within {MAX_REWARD:g}")
        if not self._acted:
            raise InputError("there is no action to reward; call act first")
        if truncated_at is not None:
            self._write(truncated_at, "truncated_at")
            self._run(CHECK, 1, "truncated_at", 0)
        self._acted = False
        truncated = truncated_at is not None
        self.xcs.learn(float(reward), bool(terminated) and not truncated, truncated)

    def fit(self, inputs: ArrayLike, payoffs: ArrayLike) -> Self:
        """Learn each row as a single-step problem. It sees only `payoffs[row, action]` of its action."""
        rows, table = self._rows(inputs), _numbers(payoffs, "payoffs")
        if self._real:
            raise InputError("fit needs numbered actions; with real amounts, use act and reward")
        if table.shape != (shape := (len(rows), self.xcs.actions.count)):
            raise InputError(f"payoffs has shape {table.shape}, not {shape}: one for each row and action")
        if len(bad := np.argwhere(~(np.abs(table.astype(float)) <= MAX_REWARD))):
            raise InputError(f"payoffs{bad[0].tolist()} is {table[tuple(bad[0])]}; it should be finite")
        for mode in (CHECK, FIT):  # every row is checked before any is learned
            for start in range(0, len(rows), BATCH):
                count = len(part := rows[start : start + BATCH])
                self._arrays.inputs[:count] = part
                self._arrays.payoffs[:count] = table[start : start + BATCH]
                self._run(mode, count, "row {} of the inputs", start)
        self._acted = False
        return self

    def predict(self, inputs: ArrayLike) -> NDArray[np.float64]:
        """The prediction array of an input, or of each row: NaN for an action with no advocate."""
        rows = self._rows(inputs)
        predictions = np.empty((len(rows), self.xcs.actions.count))
        for start in range(0, len(rows), BATCH):
            count = len(part := rows[start : start + BATCH])
            self._arrays.inputs[:count] = part
            self._run(PREDICT, count, "row {} of the inputs", start)
            predictions[start : start + count] = self._arrays.payoffs[:count]
        return predictions[0] if np.ndim(inputs) == 1 else predictions

    def explain(self, inputs: ArrayLike) -> XcsRecord:
        """The match set, prediction array, best action and action set for an input. It changes nothing."""
        self._write(inputs, "the input")
        self._run(PREDICT, 1, "the input", 0)
        return self.xcs.look_ahead()

    def rules(self) -> RuleFile:
        return self.xcs.rules()

    def configure(self, **settings: Any) -> None:
        """Change settings, such as `condense=True`, and keep the rules."""
        self.xcs.configure(_checked(self.xcs.settings.model_dump() | settings))

    def _write(self, inputs: ArrayLike, name: str) -> None:
        values = _numbers(inputs, name)
        if values.shape != self._first.shape:
            raise InputError(f"{name} has shape {values.shape}; it should have length {len(self._first)}")
        self._first[...] = values

    def _rows(self, inputs: ArrayLike) -> NDArray[Any]:
        values = _numbers(inputs, "the input")
        if values.ndim not in (1, 2) or values.shape[-1] != len(self._first):
            raise InputError(
                f"the input has shape {values.shape}; rows should have length {len(self._first)}"
            )
        return np.atleast_2d(values)

    def _run(self, mode: int, count: int, name: str, start: int) -> None:
        if (bad := self._arrays.run(mode, count)) >= 0:
            raise self._bad_value(bad, name, start)

    def _bad_value(self, place: int, name: str, start: int) -> InputError:
        row, column = divmod(place, len(self._first))
        value = self._arrays.inputs[row, column]
        wanted = "0 or 1" if column < self.xcs.population.conditions.length else "a finite number"
        found = "NaN" if math.isnan(value) else f"{value:g}"
        return InputError(
            f"{name.format(start + row)} has {found} at position {column}; it should be {wanted}"
        )


def _numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf":
            return array
        if array.dtype.kind == "O":
            return array.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} should be an array of numbers: {error}") from None
    raise InputError(f"{name} should hold real numbers, not {array.dtype}")


def _checked(settings: dict[str, Any]) -> XcsSettings:
    try:
        return XcsSettings.model_validate(settings)
    except ValidationError as error:
        causes = (f"{'.'.join(map(str, key))}: {cause}" for key, cause in violations_in(error))
        raise InputError("\n".join(causes)) from None
