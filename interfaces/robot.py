"""The settings of one robot."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, field_validator

from animat.files.errors import nearest
from animat.files.settings import OneOf, Settings, setting
from animat.interfaces.models import MODELS, Model
from animat.interfaces.modules import DetectorSettings, EffectorSettings, RewardSettings
from animat.sim.geometry.shapes import Coordinate

BODY_KEYS = (
    "model",
    "radius",
    "start",
    "goal",
    "speed",
    "heading_noise",
)  # only the arena has a use for them


class RobotSettings(Settings):
    """A robot's body and modules. Each world brings its own detectors, effectors and reward."""

    model: Model | None = setting(None, "A real robot. It fills in the size, speed, detectors and effectors.")
    radius: float = setting(0.12, "Radius of the disc.", "m", ge=0.001, le=100)
    start: Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)] | None = setting(
        None, "x, y and optionally heading. Left out: a random free place.", "m, m, degrees"
    )
    goal: str | None = setting(None, "The goal region that ends this robot's episodes. Left out: any goal.")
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

    @classmethod
    def beneath(cls, given: Mapping[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        in_arena = defaults.get("reward", {}).get("kind") == "arena"
        return defaults | MODELS.get(str(given.get("model")).lower(), {}) if in_arena else defaults

    @field_validator("model", mode="before")
    @classmethod
    def _check_model(cls, name: Any) -> Any:
        if name is not None and str(name).lower() not in MODELS:
            raise ValueError(f"unknown model {name!r:.60}; {nearest(name, MODELS)}")
        return name and name.lower()

    @field_validator("effectors")
    @classmethod
    def _check_wheels(cls, effectors: tuple[EffectorSettings, ...]) -> tuple[EffectorSettings, ...]:
        if sum(effector.kind == "wheels" for effector in effectors) > 1:
            raise ValueError("should have one pair of wheels at most")
        return effectors
