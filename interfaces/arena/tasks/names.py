"""Types for settings that name a label, a level or a target, checked against the scenario's world."""

from collections.abc import Callable, Sequence
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from animat.interfaces.arena.tasks.plan import ERRAND, TasksPlan, unknown


def _among(noun: str, known: Callable[[TasksPlan, Sequence[str]], Sequence[str]]) -> AfterValidator:
    def check(name: str, info: ValidationInfo) -> str:
        world = getattr(info.context, "world", None)  # None if the world's own settings were refused
        if not isinstance(world, TasksPlan):
            return name
        if cause := unknown(noun, name, known(world, getattr(info.context, "robots", ()))):
            raise ValueError(cause)
        return name

    return AfterValidator(check)


def _aims(world: TasksPlan, robots: Sequence[str]) -> list[str]:
    return [*world.labels, *[ERRAND] * world.has_loads]


def _stops(world: TasksPlan, robots: Sequence[str]) -> list[str]:
    return [*_aims(world, robots), *world.region_names()]


def _targets(world: TasksPlan, robots: Sequence[str]) -> list[str]:
    return [*_stops(world, robots), *(robots if len(robots) > 1 else ()), "food", "goal"]


Label = Annotated[str, _among("label", lambda world, _: world.labels)]
FloorLabel = Annotated[str, _among("label", lambda world, _: world.floor_labels())]
LevelName = Annotated[str, _among("level", lambda world, _: world.level_names)]
AimName = Annotated[str, _among("label", _aims)]  # a label, or the errand
StopName = Annotated[str, _among("label or region", _stops)]  # any of those, or a region
TargetName = Annotated[str, _among("target", _targets)]  # any of those, a robot, `food` or `goal`
