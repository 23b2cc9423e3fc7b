"""One robot of a scenario: its body and modules, and its controller."""

from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from animat.files.documents import Key
from animat.files.settings import Settings, Violation, refusal, setting
from animat.interfaces.robot import BODY_KEYS, RobotSettings
from animat.scenarios.spec.controllers import ControllerSettings


def _fits_the_world(robot: RobotSettings, info: ValidationInfo) -> RobotSettings:
    world = getattr(info.context, "world", None)
    if world is None:
        return robot
    modules: dict[Key, Any] = {("reward",): robot.reward}
    modules |= {
        (group, n): m for group in ("detectors", "effectors") for n, m in enumerate(getattr(robot, group))
    }
    violations: list[Violation] = [
        (key, f"'{module.kind}' does not work in the {world.kind} world")
        for key, module in modules.items()
        if module.worlds and world.kind not in module.worlds
    ]
    if world.kind != "arena":
        fields = RobotSettings.model_fields
        violations += [
            ((key,), "applies only in an arena")
            for key in BODY_KEYS
            if getattr(robot, key) != fields[key].default
        ]
    if violations:
        raise refusal(violations)
    return robot


FittedRobot = Annotated[RobotSettings, AfterValidator(_fits_the_world)]


class Member(Settings):
    """One of several robots. Its keys go on top of the scenario's `robot` and `controller`."""

    robot: FittedRobot = setting(
        ..., "Its body and modules. These keys may also stand directly in the entry."
    )
    controller: ControllerSettings = setting(..., "Its controller.")
