"""Rules keep the robot that they were learned on, where only Animat's defaults have changed since."""

from animat.cfs.rulefile import RuleFile
from animat.files.migrations.format_1 import with_earlier_sectors
from animat.files.migrations.format_2_arena import earlier_model
from animat.interfaces.robot import SHAPE_KEYS, RobotSettings
from animat.scenarios.spec.defaults import without_defaults
from animat.scenarios.spec.implied import with_counts_expanded
from animat.scenarios.spec.schema import Scenario


def robot_for(scenario: Scenario, name: str, robot: RobotSettings, rules: RuleFile | None) -> RobotSettings:
    """One of a scenario's robots, as it is built for these rules. The keys that the user gave always hold."""
    if not (rules and rules.layout):
        return robot
    if robot.model and (earlier := earlier_model(robot.model, rules.layout)):
        typed = without_defaults(with_counts_expanded(scenario.typed)).at(
            *map(str, scenario.key_of(name, "robot"))
        )
        keys = {key: value for key, value in earlier.items() if typed.get(key) is None}
        if any(typed.get(key) is not None for key in SHAPE_KEYS):
            keys = {key: value for key, value in keys.items() if key not in SHAPE_KEYS}
        robot = RobotSettings.model_validate({k: getattr(robot, k) for k in robot.model_fields_set} | keys)
    return robot.model_copy(update={"detectors": with_earlier_sectors(robot.detectors, rules.layout)})
