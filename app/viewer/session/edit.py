"""A change made by hand."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

# These make sense only at the step at which they were made, with the rules as they then were.
MOMENTARY = ("reward", "freeze", "unfreeze", "change_rule", "remove_rule")


@dataclass(frozen=True)
class Edit:
    """An event, as a scenario would hold it."""

    action: str
    keys: Mapping[str, Any]
    label: str  # its mark on the timeline
    step: int = 0  # it was made after this step
    switched: str = ""  # the line of the rule that it switches off or on

    @property
    def event(self) -> dict[str, Any]:
        return {"at": self.step, "do": self.action, **self.keys}

    @property
    def about_controller(self) -> bool:
        return self.action.endswith(("_rule", "_rules")) or any(
            key.startswith("controller.") for key in self.keys.get("values", ())
        )


def from_the_start(edits: Iterable[Edit]) -> list[Edit]:
    """What a restart keeps: the edits that last, all made before the first step."""
    return [replace(edit, step=0) for edit in edits if edit.action not in MOMENTARY and not edit.switched]
