"""A checkpoint as the plain data that migrations change."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass
class SavedRun:
    header: dict[str, Any]  # the scenario, the names of the counters, and whatever else is not in `state`
    state: dict[str, Any]  # numbers, arrays and memos by dotted name, such as "agents.0.controller.frozen"

    def members(self) -> list[dict[str, Any]]:
        """Every mapping in the header that has a `robot` and a `controller` section."""
        scenario = self.header["scenario"]
        return [scenario, *scenario["robots"].values(), *self.header["members"]]

    def controllers(self, kind: str) -> Iterator[tuple[int, str]]:
        """The number of each robot that a kind of controller steers, and the prefix of that one's state."""
        for robot, member in enumerate(self.header["members"]):
            steering = member["controller"]["kind"].replace("pittsburgh", "holland")
            if steering == kind:
                yield robot, f"agents.{robot}.controller."

    def rename(self, patterns: Mapping[str, str]) -> None:
        """Apply regular expressions, in order, to every name in `state`."""
        for old, new in patterns.items():
            self.state = {re.sub(old, new, name): value for name, value in self.state.items()}
