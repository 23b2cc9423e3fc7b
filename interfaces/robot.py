"""The settings of one robot."""

import functools
import math
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, PrivateAttr, field_validator, model_validator

from animat.files.errors import nearest
from animat.files.settings import OneOf, Settings, Violation, refusal, setting
from animat.interfaces.models import MODELS, Model
from animat.interfaces.modules import DetectorSettings, EffectorSettings, RewardSettings
from animat.sim.geometry.shapes import Coordinate, Outline, twice_area

MAX_ROBOTS = 1000
SHAPE_KEYS = ("radius", "size", "points")
MOTION_KEYS = ("latency", "grip", "wheel_speed", "turn_scale")
# Only the arena has a use for these.
BODY_KEYS = ("model", *SHAPE_KEYS, "axle", "start", "goal", "speed", "heading_noise", "track", *MOTION_KEYS)

_Side = Annotated[float, Field(ge=0.002, le=200)]
_Shift = Annotated[float, Field(ge=-100, le=100)]
Offset = tuple[_Shift, _Shift]  # ahead of a robot's centre, and to its left


class RobotSettings(Settings):
    """A robot's body and modules. Each world brings its own detectors, effectors and reward."""

    dials: ClassVar[tuple[str, ...]] = ("speed", "heading_noise", *MOTION_KEYS)  # what `randomise` can draw

    model: Model | None = setting(None, "A real robot. It fills in the size, speed, detectors and effectors.")
    count: int = setting(1, "So many of this robot, named NAME-1, NAME-2 and so on.", ge=1, le=MAX_ROBOTS)
    radius: float = setting(0.12, "Radius of the disc.", "m", ge=0.001, le=100)
    size: tuple[_Side, _Side] | None = setting(
        None, "Length and width of a rectangle, in place of a disc.", "m"
    )
    points: Annotated[tuple[Offset, ...], Field(min_length=3, max_length=64)] | None = setting(
        None, "The corners of a convex outline, in order: ahead of the centre, and to its left.", "m"
    )
    axle: float = setting(
        0.0, "How far behind the centre it turns. Its pose is the axle's.", "m", ge=-100, le=100
    )
    start: Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)] | None = setting(
        None, "x, y and optionally heading. Left out: a random free place.", "m, m, degrees"
    )
    goal: str | Annotated[tuple[str, ...], Field(min_length=1, max_length=256)] | None = setting(
        None, "The region that ends its episodes, or several to visit in order. Left out: any goal."
    )
    speed: float = setting(0.5, "Forward speed.", "m/s", ge=0, le=1e6)
    heading_noise: float = setting(
        1.15, "Standard deviation of the heading's drift in 0.1 s of motion.", "degrees", ge=0, le=360
    )
    latency: float = setting(0.0, "Time from sensing until the command takes effect.", "s", ge=0, le=100)
    grip: float | None = setting(
        None,
        "Bounds its acceleration, along and across, at this times g. Left out: no limit.",
        ge=1e-3,
        le=1000,
    )
    wheel_speed: float | None = setting(
        None, "Top speed of each wheel. Left out: no limit.", "m/s", gt=0, le=1e6
    )
    track: float | None = setting(
        None, "Distance between the wheels. Left out: its width.", "m", ge=1e-3, le=200
    )
    turn_scale: float = setting(1.0, "The share of each commanded turn that it really makes.", ge=0, le=10)
    detectors: tuple[OneOf[DetectorSettings], ...] = setting(
        ..., "Detectors, in tag order.", min_length=1, max_length=16
    )
    effectors: tuple[OneOf[EffectorSettings], ...] = setting(
        ..., "Effectors, in tag order.", min_length=1, max_length=8
    )
    reward: OneOf[RewardSettings] = setting(..., "What the robot is paid for.")

    _ranges: dict[str, tuple[float, float]] = PrivateAttr({})

    @classmethod
    def beneath(cls, given: Mapping[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
        if defaults.get("reward", {}).get("kind") != "arena":
            return defaults
        model = dict(MODELS.get(str(given.get("model")).lower(), {}))
        # A shape or a speed of the user's own replaces the model's, with what follows from it.
        for keys, dropped in ((SHAPE_KEYS, (*SHAPE_KEYS, "axle")), (("speed",), ("wheel_speed",))):
            if any(given.get(key) is not None for key in keys):
                model = {key: value for key, value in model.items() if key not in dropped}
        return defaults | model

    @field_validator("model", mode="before")
    @classmethod
    def _check_model(cls, name: Any) -> Any:
        if name is not None and str(name).lower() not in MODELS:
            raise ValueError(f"unknown model {name!r:.60}; {nearest(name, MODELS)}")
        return name and name.lower()

    @field_validator("effectors")
    @classmethod
    def _check_wheels(cls, effectors: tuple[EffectorSettings, ...]) -> tuple[EffectorSettings, ...]:
        if sum(effector.rolls for effector in effectors) > 1:
            raise ValueError("should have one pair of wheels at most")
        return effectors

    @field_validator("goal", mode="wrap")
    @classmethod
    def _check_goal(cls, goal: Any, validate: Any) -> Any:
        try:
            return validate(goal)
        except ValueError:
            raise ValueError(f"should be a region's name, or a list of 1 to 256, not {goal!r:.60}") from None

    @field_validator("points")
    @classmethod
    def _check_convex(cls, points: tuple[Offset, ...] | None) -> tuple[Offset, ...] | None:
        if points and not _convex(points):
            raise ValueError(
                "should be the corners of a convex outline at least 2 mm wide, in order round it"
            )
        return points

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        shapes = [key for key in SHAPE_KEYS if getattr(self, key) != RobotSettings.model_fields[key].default]
        violations: list[Violation] = [
            ((key,), "give only one of radius, size and points") for key in shapes[1:]
        ]
        outline = self.outline
        depth = (
            min(face[2] for face in outline.faces())
            if len(outline.points) > 1
            else self.radius - abs(self.axle)
        )
        if depth < -1e-9:
            violations.append(
                (("axle" if self.axle else "points",), "the axle should lie within the outline")
            )
        if any(goal == after for goal, after in zip(self.goals, self.goals[1:])):
            violations.append((("goal",), "has the same region twice in a row"))
        if violations:
            raise refusal(violations)
        return self

    @property
    def outline(self) -> Outline:
        """About its axle."""
        if self.size:
            x, y = self.size[0] / 2, self.size[1] / 2
            return Outline(((x, -y), (x, y), (-x, y), (-x, -y))).shifted(self.axle, 0.0)
        if self.points:
            return Outline(_convex(self.points)).shifted(self.axle, 0.0)
        return Outline(((self.axle, 0.0),), self.radius)

    @property
    def shape(self) -> tuple[str, str]:
        """The key that gives its shape, and that shape in words."""
        if self.size:
            return "size", f"of {self.size[0]:g} by {self.size[1]:g} m"
        return ("points", "with this outline") if self.points else ("radius", f"of radius {self.radius:g} m")

    @property
    def goals(self) -> tuple[str, ...]:
        return (self.goal,) if isinstance(self.goal, str) else self.goal or ()

    @property
    def wheels(self) -> Any:
        """The settings of its `wheels` or `ackermann`, if it has either."""
        return next((effector for effector in self.effectors if effector.rolls), None)

    @property
    def top_speed(self) -> float:
        return float(self.wheels.full_pace(self) if self.wheels else self.speed)

    @property
    def ends_episodes(self) -> bool:
        """Whether one of its plug-ins says that it does."""
        plugins = (getattr(part, "plugin_class", None) for part in (*self.parts().values(), self.reward))
        return any(plugin and plugin.ends_episodes for plugin in plugins)

    def parts(self) -> dict[str, Any]:
        """Itself and its detectors and effectors, each by the start of its dotted keys."""
        groups = ("detectors", "effectors")
        return {"": self} | {f"{g}.{n}.": part for g in groups for n, part in enumerate(getattr(self, g))}

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """Those that `randomise` gives it, by their dotted keys."""
        return self._ranges

    def with_ranges(self, ranges: dict[str, tuple[float, float]]) -> Self:
        copy = self.model_copy()
        copy._ranges = ranges
        return copy


@functools.lru_cache
def _convex(points: tuple[Offset, ...]) -> tuple[Offset, ...]:
    """The corners anticlockwise, less any repeated or on a straight edge; none if it is not convex."""
    ring = list(points if twice_area(points) > 0 else points[::-1])
    ring = [point for point, after in zip(ring, [*ring[1:], ring[0]]) if math.dist(point, after) > 1e-4]
    turns = [twice_area((ring[n - 1], point, ring[(n + 1) % len(ring)])) for n, point in enumerate(ring)]
    corners = tuple(point for point, turn in zip(ring, turns) if abs(turn) > 1e-12)
    if len(corners) < 3:
        return ()
    depths = [[height - nx * x - ny * y for x, y in ring] for nx, ny, height in Outline(corners).faces()]
    return corners if all(min(row) > -1e-9 and max(row) >= 0.002 for row in depths) else ()
