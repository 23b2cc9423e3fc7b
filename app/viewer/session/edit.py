"""A change made by hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from animat.cfs.language.rule import parse_rule
from animat.scenarios.runs.simulation import Simulation

MOMENTARY = ("reward", "freeze", "unfreeze")  # they make sense only at the step at which they were made


@dataclass(frozen=True)
class Edit:
    """An event, as a scenario would hold it."""

    action: str
    keys: Mapping[str, Any]
    label: str  # its mark on the timeline
    step: int = 0  # it was made after this step
    switched: str = ""  # the line of the rule that it switches off or on
    about: str = ""  # the line of the rule that it changes or removes, as that was before

    @property
    def event(self) -> dict[str, Any]:
        return {"at": self.step, "do": self.action, **self.keys}

    @property
    def about_controller(self) -> bool:
        return self.action.endswith(("_rule", "_rules")) or any(
            key.startswith("controller.") for key in self.keys.get("values", ())
        )

    def aimed(self, simulation: Simulation) -> list["Edit"]:
        """Itself or, if it has lost its rule's number in a restart, the edits that do the same in this run.

        A rule that was learned is not there yet. So it is added if it is to be changed, and else let be.
        """
        if not self.about or "number" in self.keys:
            return [self]
        rules = simulation.agent(self.keys.get("robot")).controller.rules()
        text = parse_rule(self.about).text
        if numbers := [rule.id for rule in (rules.rules if rules else ()) if rule.text == text]:
            return [replace(self, keys={**self.keys, "number": max(numbers)})]
        keys = {name: self.keys[name] for name in ("robot",) if name in self.keys} | {"rule": self.about}
        return [Edit("add_rule", keys, "add rule", self.step), self] if self.action == "change_rule" else []


def from_the_start(edits: Sequence[Edit], rule_step: int = 0) -> list[Edit]:
    """What a restart keeps: the edits that last, made before the first step, or to rules at `rule_step`."""
    back_on = {edit.switched for edit in edits if edit.switched and edit.action == "add_rule"}
    last = {edit.switched: edit for edit in edits}
    kept = [
        replace(
            edit,
            step=rule_step * edit.action.endswith(("_rule", "_rules")),
            keys={name: value for name, value in edit.keys.items() if name != "number"},
        )
        for edit in edits
        if edit.action not in MOMENTARY
        and (edit.switched not in back_on or (edit is last[edit.switched] and edit.action == "remove_rule"))
    ]
    return sorted(kept, key=lambda edit: edit.step)
