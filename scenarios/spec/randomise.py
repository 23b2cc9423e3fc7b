"""`randomise`: numbers of a robot that are drawn afresh for each episode or renewal."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import Field, ValidationError

from animat.files.errors import nearest
from animat.files.settings import Violation, violations_in
from animat.interfaces.robot import MOTION_KEYS, RobotSettings

_Number = Annotated[float, Field(strict=True)]
Ranges = dict[str, tuple[_Number, _Number]]


def _own(key: str, name: str) -> str | None:
    """A dotted key as it stands under one robot, or None if it is not that robot's."""
    starts = ("robot.", f"robots.{name}.robot.", f"robots.{name}.")
    return next((key.removeprefix(start) for start in starts if key.startswith(start)), None)


def ranges_for(ranges: Ranges, name: str) -> Ranges:
    """One robot's. A range that names it goes on top of one for every robot."""
    keys = sorted(ranges, key=lambda key: key.startswith("robots."))
    return {own: ranges[key] for key in keys if (own := _own(key, name))}


def mistakes_in(ranges: Ranges, robots: Mapping[str, RobotSettings]) -> Iterator[Violation]:
    for key, (low, high) in ranges.items():
        concerned = [(own, robot) for name, robot in robots.items() if (own := _own(key, name))]
        causes = (_cause(own, robot, low, high) for own, robot in concerned)
        if not concerned:
            yield (
                ("randomise", key),
                f"cannot be drawn; {nearest(key, _drawable(next(iter(robots.values()))))}",
            )
        elif low > high:
            yield ("randomise", key), "should be the least value, then the greatest"
        elif cause := next(filter(None, causes), None):
            yield ("randomise", key), cause


def _drawable(robot: RobotSettings) -> list[str]:
    return [f"robot.{path}{key}" for path, part in robot.parts().items() for key in part.dials]


def _cause(key: str, robot: RobotSettings, low: float, high: float) -> str | None:
    if f"robot.{key}" not in (keys := _drawable(robot)):
        return f"cannot be drawn; these can: {', '.join(keys)}"
    if key in (*MOTION_KEYS, "speed") and not any(effector.drives for effector in robot.effectors):
        return "needs a built-in effector that moves the robot"
    if key == "speed" and not robot.speed:
        return "scales the robot's `speed`, so that should not be 0"
    field = key.rpartition(".")[2]
    part = robot.parts()[key.removesuffix(field)]
    try:
        for value in (low, high):
            type(part).model_validate(
                {name: getattr(part, name) for name in part.model_fields_set} | {field: value}
            )
    except ValidationError as error:
        return violations_in(error)[0][1]
    return None
