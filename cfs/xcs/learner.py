"""XCS on its own, driven from Python with arrays."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from animat.cfs.layout import Layout
from animat.cfs.rulefile import RuleFile
from animat.cfs.standalone import MAX_REWARD, Standalone, read_numbers
from animat.cfs.xcs.array_interface import BATCH, CHECK, FIT, PREDICT, ArrayInterface
from animat.cfs.xcs.controller import Xcs
from animat.cfs.xcs.population.figures import Figures
from animat.cfs.xcs.records.record import XcsRecord
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.plain_layout import layout_for_rules, plain_layout
from animat.files.errors import InputError


class Learner(Standalone):
    """An input is its bits, then its readings. An action is a number from 0, or an array of real amounts.

    `readings` and `amounts` give the (low, high) range of each. Other keywords are those of `XcsSettings`.
    """

    controller_class, settings_class, stream_name = Xcs, XcsSettings, "xcs"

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
        self._start(plain_layout(bits, readings, actions, amounts), seed, settings)

    @classmethod
    def from_rules(cls, rules: RuleFile, *, frozen: bool = True, seed: int = 0, **settings: Any) -> Self:
        """A learner with the file's layout or, if it has none, with the shape of its rules."""
        rules = rules.for_robot("xcs", rules.layout)
        copies = sum(Figures.read(rule).numerosity for rule in rules.rules)
        settings.setdefault("population", max(copies, XcsSettings().population))
        settings.setdefault("probes", rules.options.get("probes", XcsSettings().probes))
        rules = dataclasses.replace(rules, layout=rules.layout or layout_for_rules(rules))
        return super().from_rules(rules, frozen=frozen, seed=seed, **settings)

    def _start(self, layout: Layout, seed: int, settings: dict[str, Any]) -> None:
        super()._start(layout, seed, settings)
        self.xcs: Xcs = self.controller
        self._arrays = ArrayInterface(self.xcs)
        self._first, self._real = self._arrays.inputs[0], bool(self.xcs.actions.amounts)

    def act(self, inputs: ArrayLike, explore: bool | None = None) -> Any:
        """Choose an action, which `reward` then pays. Left out, `explore` follows the settings."""
        self._write(inputs, "the input")
        command = self._arrays.act(-1 if explore is None else int(explore))
        if command < 0:
            raise self._bad_value(~command, "the input", 0)
        self._acted = True
        return self.xcs.bus.amounts.copy() if self._real else command

    def fit(self, inputs: ArrayLike, payoffs: ArrayLike) -> Self:
        """Learn each row as a single-step problem. It sees only `payoffs[row, action]` of its action."""
        rows, table = self._rows(inputs), read_numbers(payoffs, "payoffs")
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

    def _show(self, inputs: ArrayLike, name: str) -> None:
        self._write(inputs, name)
        self._run(CHECK, 1, name, 0)

    def _write(self, inputs: ArrayLike, name: str) -> None:
        values = read_numbers(inputs, name)
        if values.shape != self._first.shape:
            raise InputError(f"{name} has shape {values.shape}; it should have length {len(self._first)}")
        self._first[...] = values

    def _rows(self, inputs: ArrayLike) -> NDArray[Any]:
        values = read_numbers(inputs, "the input")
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
