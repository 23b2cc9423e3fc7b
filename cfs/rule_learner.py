"""What Holland's system and XCS share: rules in numbered slots, and how they are loaded, saved and edited."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from animat.cfs.controller import Controller
from animat.cfs.layout import Layout
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import Figure, Rule, RuleFile
from animat.files.errors import InputError
from animat.jit.state import exclusive


class RuleLearner(Controller):
    """A subclass has a `population`, whose array `id` gives each slot's rule its permanent id."""

    kind: ClassVar[str]
    fixed: ClassVar[tuple[str, ...]]  # the settings that shape its parts, which a run cannot change

    def __init__(self, settings: Any, bus: MessageList) -> None:
        super().__init__(bus)
        self.population: Any
        self.given = settings  # as the user gave them
        self.layout: Layout | None = bus.layout  # what its rules are read against
        self.comments: dict[int, str] = {}  # by id

    def slots(self) -> list[int]:
        """Those that hold a rule, in the order of a rule file."""
        raise NotImplementedError

    def written(self, slot: int) -> tuple[str, Mapping[str, Figure]]:
        """A rule's text and figures."""
        raise NotImplementedError

    def options(self) -> dict[str, str]:
        """The `@option` lines of its rule files."""
        raise NotImplementedError

    def replace_all(self, file: RuleFile) -> Sequence[int]:
        """Take rules that fit the robot, and give their ids. A file that is refused changes nothing."""
        raise NotImplementedError

    def insert(self, rule: Rule, replacing: int | None) -> int:
        """Make room for a rule that fits the robot, add it, and give its id."""
        raise NotImplementedError

    def delete(self, slot: int) -> None:
        raise NotImplementedError

    def rule_at(self, slot: int) -> Rule:
        number = int(self.population.id[slot])
        return Rule(*self.written(slot), self.comments.get(number, ""), number)

    def rules(self) -> RuleFile:
        return RuleFile(
            self.kind, tuple(map(self.rule_at, self.slots())), self.layout, options=self.options()
        )

    def load(self, rules: RuleFile) -> None:
        ids = self.replace_all(rules.for_robot(self.kind, self.layout))
        self.comments.clear()
        self.comments |= {number: rule.comment for number, rule in zip(ids, rules.rules) if rule.comment}

    @exclusive
    def put_rule(self, rule: Rule, replacing: int | None = None) -> int:
        (rule,) = RuleFile(self.kind, (rule,)).for_robot(self.kind, self.layout).rules
        number = self.insert(rule, replacing)
        self.comments |= {number: rule.comment} if rule.comment else {}
        return number

    @exclusive
    def remove_rule(self, number: int) -> None:
        slots = np.intersect1d(np.flatnonzero(self.population.id == number), self.slots())
        if not len(slots):
            raise InputError(f"there is no rule {number}")
        self.delete(int(slots[0]))
        self.comments.pop(number, None)

    def configure(self, settings: Any) -> None:
        for name in self.fixed:
            if getattr(settings, name) != getattr(self.given, name):
                raise InputError(f"{self.kind}.{name} is fixed at the start of a run")
        self.given = self.settings = settings

    def obey(self) -> None:
        """Choose between the messages for the effectors, where there is no loop to do it."""
        self.output.take_all()

    def remember(self) -> dict[str, Any]:
        return {"comments": [*self.comments.items()]}

    def recall(self, memo: dict[str, Any]) -> None:
        self.comments.clear()
        self.comments |= {int(number): str(comment) for number, comment in memo["comments"]}
