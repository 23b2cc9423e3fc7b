"""The `sonar` detector."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import model_validator

from animat.files.settings import refusal, setting
from animat.interfaces.arena.detectors.range_finder import Angles, Thresholds
from animat.interfaces.arena.detectors.ring import BeamSettings
from animat.sim.bodies.beams import Fan
from animat.sim.bodies.robot import Robot
from animat.sim.bodies.sonar import Cones
from animat.sim.geometry.shapes import Point


class SonarSettings(BeamSettings):
    """Each sonar reads the nearest point in its cone, and posts a bit for each threshold that it is under."""

    kind: Literal["sonar"] = "sonar"
    angles: Angles = setting((45.0, 0.0, -45.0), "The middle of each cone, positive to the left.", "degrees")
    cone: float = setting(30.0, "The full width of each cone.", "degrees", gt=0, le=180)
    thresholds: Thresholds = setting((0.5, 0.2), "Distances from the outline.", "m")

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if violations := list(self.violations(self.angles)):
            raise refusal(violations)
        return self

    def aim(self) -> tuple[list[float], list[int]]:
        return list(self.angles), list(range(len(self.angles) + 1))

    def fan(self, robot: Robot, angles: Sequence[float], reach: float, mount: Point) -> Fan:
        return Cones(robot, angles, reach, mount, self.cone)

    def meaning(self) -> dict[str, Any]:
        return {"cone": self.cone}
