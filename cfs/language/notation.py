"""What a kind of learner provides so that its rules can be read, checked, shown and condensed."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from animat.cfs.kinds import LEARNERS, Later
from animat.cfs.language.rule import Rule
from animat.cfs.layout import Clause, Layout

BUILT_IN = ("holland", "xcs")
NEEDS_A_ROBOT = "a sentence gets its bits from a robot, and this file has no header to say which"
TOO_DEEP = "too many later rules could match with this one for it to outrank them all; shorten the list"


@dataclass(frozen=True)
class Sentence:
    """A rule in words, whole and in its two halves."""

    text: str
    clauses: tuple[Clause, ...] = ()  # all must hold
    action: str = ""

    @property
    def condition(self) -> str:
        return " and ".join(map(str, self.clauses)) or "anything"

    def __str__(self) -> str:
        return self.text


class Notation:
    """The defaults show each rule as it is written."""

    columns: ClassVar[tuple[str, ...]] = ("rule",)
    condenser: ClassVar[Any] = None  # a subclass of `Condenser`, if these rules can be condensed

    def expand(self, rules: Sequence[Rule], layout: Layout | None) -> list[Rule]:
        """The rules in full patterns, as the learner itself would write them."""
        return list(rules)

    def in_order(self, rules: Sequence[Rule], layout: Layout) -> tuple[list[Rule], dict[str, str]]:
        """Expanded rules with the figures under which the first match decides, and the options they need."""
        return list(rules), {}

    def flaw(self, rule: Rule, layout: Layout) -> str | None:
        """Why an expanded rule can never act on this robot, if it cannot."""
        return None

    def sentence(self, rule: Rule, layout: Layout | None) -> Sentence:
        return Sentence(rule.text, action=rule.text)

    def cells(self, rules: Sequence[Rule], layout: Layout | None) -> list[tuple[str, ...]]:
        """One row of `columns` for each rule."""
        return [(str(Rule(rule.text, rule.figures)),) for rule in rules]

    def influence(self, rule: Rule, layout: Layout | None) -> tuple[float, ...]:
        """A key that is largest for the rules that decide most."""
        return ()


def notation_for(kind: str) -> Notation:
    if kind in BUILT_IN:  # registered on first use, so that reading a rule file does not load the compiler
        importlib.import_module(f"animat.cfs.{kind}.kind")
    notation = LEARNERS[kind].notation if kind in LEARNERS else None
    return (notation() if isinstance(notation, Later) else notation) or Notation()
