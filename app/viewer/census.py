"""A learner's rules at one time. Figures are copied as arrays; only rules on show are put in words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animat.app.rule_table import rule_table
from animat.app.viewer.lettering import brief, grouped
from animat.cfs.controller import Controller
from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.rules import NOBODY
from animat.cfs.holland.rules import ORIGINS as HOLLAND_ORIGINS
from animat.cfs.holland.storage import text_of
from animat.cfs.layout import Layout
from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.figures import ORIGINS as XCS_ORIGINS
from animat.cfs.xcs.population import VACANT
from animat.cfs.xcs.seeding import rule_in
from animat.cfs.xcs.xcs import Xcs


@dataclass(frozen=True)
class Wording:
    text: str  # as in a rule file
    sentence: str
    condition: str
    deed: str


GONE = Wording("", "It has since been removed.", "(since removed)", "")


@lru_cache(8192)
def wording(kind: str, text: str, layout: Layout) -> Wording:
    sentence = rule_table(RuleFile(kind, (Rule(text),), layout)).rows[0].sentence
    parts = re.fullmatch(r"(?:IF (.*?),? THEN|Always) (.*?)\.?", sentence, re.IGNORECASE)
    condition, deed = parts.groups("anything") if parts else (sentence, "")
    if "NOT (" not in condition:
        condition = grouped(re.split(" AND | and ", condition))
    return Wording(text, sentence, condition, deed)


@dataclass
class Census:
    """Rules by their permanent ids. The first column is what makes a rule a leading one."""

    kind: str
    layout: Layout
    ids: NDArray[np.int64]  # by slot
    alive: NDArray[np.bool_]
    columns: dict[str, NDArray[Any]]
    origins: Sequence[str]
    text_in: Callable[[int], str | None]  # None if the slot's rule has been removed since

    @cached_property
    def size(self) -> int:
        return int(self.alive.sum())

    def slot(self, rule: int) -> int | None:
        found = np.flatnonzero(self.ids == rule)
        return int(found[0]) if len(found) else None

    def slots(self, rules: Sequence[int]) -> NDArray[np.int64]:
        return np.flatnonzero(np.isin(self.ids, rules))

    def words(self, slot: int) -> Wording:
        text = self.text_in(slot)
        return wording(self.kind, text, self.layout) if text else GONE

    def cell(self, column: str, slot: int) -> str:
        value = self.columns[column][slot].item()
        return self.origins[value] if column == "origin" else brief(value)

    def ranked(self, column: str, descending: bool = True) -> list[int]:
        """The slots in the order of a column, or of "rule", "if" or "then". Ties go to the leading rule."""
        slots = np.flatnonzero(self.alive)
        if column in ("if", "then"):
            words = [self.words(slot) for slot in slots.tolist()]
            keys = np.unique([w.condition if column == "if" else w.deed for w in words], return_inverse=True)[
                1
            ]
        else:
            keys = (self.ids if column == "rule" else self.columns[column])[slots]
        leading = next(iter(self.columns.values()))[slots]
        ranked: list[int] = slots[np.lexsort((-leading, -keys if descending else keys))].tolist()
        return ranked


def census_of(controller: Controller) -> Census | None:
    """None for a controller that has no rules."""
    if isinstance(controller, Holland):
        return _holland(controller)
    return _xcs(controller) if isinstance(controller, Xcs) else None


def _holland(controller: Holland) -> Census:
    rules = controller.population
    ids = rules.id.copy()
    columns = {
        "strength": rules.strength.copy(),
        "uses": rules.uses.copy(),
        "age": rules.clock - rules.born,
        "origin": rules.origin.copy(),
    }

    def text_in(slot: int) -> str | None:
        return text_of(rules, slot) if rules.id[slot] == ids[slot] else None

    return Census("holland", controller.bus.layout, ids, ids != NOBODY, columns, HOLLAND_ORIGINS, text_in)


def _xcs(controller: Xcs) -> Census:
    rules = controller.population
    ids = rules.id.copy()
    names = ("numerosity", "prediction", "error", "fitness", "experience", "origin")
    columns = {name: getattr(rules, name).copy() for name in names}

    def text_in(slot: int) -> str | None:
        return rule_in(rules, slot).text if rules.id[slot] == ids[slot] else None

    return Census("xcs", controller.bus.layout, ids, ids != VACANT, columns, XCS_ORIGINS, text_in)
