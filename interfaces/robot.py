"""The settings of one robot."""

from typing import Annotated

from pydantic import Field

from animat.files.settings import OneOf, Settings, setting
from animat.interfaces.modules import DetectorSettings, EffectorSettings, RewardSettings
from animat.sim.geometry.shapes import Coordinate

BODY_KEYS = ("radius", "start", "speed", "heading_noise")  # they mean nothing outside the arena


class RobotSettings(Settings):
    """A robot's body and modules. Each world brings its own detectors, effectors and reward."""

    radius: float = setting(0.12, "Radius of the disc.", "m", ge=0.001, le=100)
    start: Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)] | None = setting(
        None, "x, y and optionally heading. Left out: a random free place.", "m, m, degrees"
    )
    speed: float = setting(0.5, "Forward speed.", "m/s", ge=0, le=1e6)
    heading_noise: float = setting(
        1.15, "Standard deviation of the heading's drift.", "degrees a step", ge=0, le=360
    )
    detectors: tuple[OneOf[DetectorSettings], ...] = setting(
        ..., "Detectors, in tag order.", min_length=1, max_length=16
    )
    effectors: tuple[OneOf[EffectorSettings], ...] = setting(
        ..., "Effectors, in tag order.", min_length=1, max_length=8
    )
    reward: OneOf[RewardSettings] = setting(..., "What the robot is paid for.")
