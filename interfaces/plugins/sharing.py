"""The state that plug-ins share."""

import json
from typing import Any
from weakref import WeakKeyDictionary

from animat.files.errors import InputError
from animat.interfaces.world import World
from animat.jit.state import State


class Blackboard(State):
    """A dictionary for each robot's plug-ins, and one for them all. Checkpoints keep them."""

    def __init__(self, robots: int) -> None:
        self.common: dict[str, Any] = {}
        self.shared: list[dict[str, Any]] = [{} for _ in range(robots)]

    def remember(self) -> str:
        try:
            return json.dumps([self.common, *self.shared])
        except (TypeError, ValueError) as error:
            raise InputError(f"robot.shared and robot.common should hold only JSON data: {error}") from None

    def recall(self, memo: str) -> None:
        for entries, saved in zip([self.common, *self.shared], json.loads(memo), strict=True):
            entries.clear()  # in place, because plug-ins hold on to it
            entries.update(saved)


_BLACKBOARDS: WeakKeyDictionary[World, Blackboard] = WeakKeyDictionary()


def blackboard_of(world: World) -> tuple[Blackboard, bool]:
    """A world's blackboard, and whether it is new. The plug-in that first asks for it must save it."""
    if is_new := world not in _BLACKBOARDS:
        _BLACKBOARDS[world] = Blackboard(len(world.statuses))
    return _BLACKBOARDS[world], is_new
