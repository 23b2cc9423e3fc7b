"""A learner's rules at one time. Figures are copied as arrays, and only rules on show are put in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from animat.app.viewer.drawing.text import brief
from animat.app.viewer.learners.wording import GONE, Wording
from animat.cfs.rulefile import Rule


@dataclass
class RuleList:
    ids: NDArray[np.int64]  # by slot: a rule's permanent number, or -1
    protected: NDArray[np.bool_]
    columns: dict[str, NDArray[Any]]  # the first says how much a rule decides
    rule_in: Callable[[int], Rule | None]  # None if the slot's rule has been removed since
    wording: Callable[[str], Wording]
    removed: dict[int, str] = field(
        default_factory=dict
    )  # the text of rules removed since, where it is known

    @cached_property
    def size(self) -> int:
        return int((self.ids >= 0).sum())

    def slot(self, rule: int) -> int | None:
        found = np.flatnonzero(self.ids == rule)
        return int(found[0]) if len(found) else None

    def slots(self, rules: Sequence[int]) -> NDArray[np.int64]:
        return np.flatnonzero(np.isin(self.ids, rules))

    def words(self, slot: int) -> Wording:
        rule = self.rule_in(slot)
        text = rule.text if rule else self.removed.get(int(self.ids[slot]))
        return self.wording(text) if text else GONE

    def cell(self, column: str, slot: int) -> str:
        value = self.columns[column][slot]
        return str(value) if isinstance(value, str) else brief(float(value))

    def ranked(self, column: str = "", descending: bool = True) -> list[int]:
        """The slots in the order of a column, or of "rule", "if" or "then". Ties go to the leading rule."""
        slots = np.flatnonzero(self.ids >= 0)
        leading = next(iter(self.columns.values()), -self.ids)[slots]
        if column in ("if", "then"):
            words = [self.words(slot) for slot in slots.tolist()]
            values = np.array([w.condition if column == "if" else w.action for w in words])
        else:
            values = (
                self.ids[slots] if column == "rule" else self.columns[column][slots] if column else leading
            )
        ranks = [np.unique(keys, return_inverse=True)[1] for keys in (leading, values)]
        ranked: list[int] = slots[np.lexsort((-ranks[0], -ranks[1] if descending else ranks[1]))].tolist()
        return ranked


def rule_list_of(rules: Sequence[Rule], wording: Callable[[str], Wording]) -> RuleList:
    """The rules of a rule file, with a column for each figure that they all have."""
    names = (
        [name for name in rules[0].figures if all(name in rule.figures for rule in rules)] if rules else []
    )
    columns = {
        name: np.array([rule.figures[name] for rule in rules]) for name in names if name != "protected"
    }
    ids = np.array([rule.id or number for number, rule in enumerate(rules, 1)], np.int64)
    protected = np.array([rule.flag("protected") for rule in rules], np.bool_)
    return RuleList(ids, protected, columns, rules.__getitem__, wording)


class Slotted(Protocol):
    """A learner that gives its figures as arrays, which is much quicker than listing its rules."""

    def figures(self) -> dict[str, NDArray[Any]]: ...

    def rule_at(self, slot: int) -> Rule: ...


def rule_list_by_slot(learner: Slotted, wording: Callable[[str], Wording]) -> RuleList:
    columns = learner.figures()
    ids, protected = columns.pop("id"), columns.pop("protected")

    def rule_in(slot: int) -> Rule | None:
        rule = learner.rule_at(slot)
        return rule if rule.id == ids[slot] else None

    return RuleList(ids, protected, columns, rule_in, wording)
