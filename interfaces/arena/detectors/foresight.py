"""The `foresight` detector: how long each of the robot's own commands could be held before it touches."""

import dataclasses
import math
from typing import Literal

from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.detectors.range_finder import RangeFinder, Thresholds, range_port
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import DetectorSettings
from animat.interfaces.robot import RobotSettings
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import bounded, kernel
from animat.sim.bodies.drives import GRAVITY
from animat.sim.bodies.foresight import MAX_STEPS, Forecast, Reckoning
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.shapes import Length

_UNLIMITED = 1e9  # metres or radians a step


class ForesightSettings(DetectorSettings):
    """How long each command could be held before the robot touches something, given latency and momentum."""

    worlds = ("arena",)

    kind: Literal["foresight"] = "foresight"
    thresholds: Thresholds = setting(
        (1.4, 0.8, 0.4), "Each command has a bit for each, counted from when it takes effect.", "s"
    )
    hold: Length | None = setting(
        None, "After this long it is supposed to drive straight on at top speed. Left out: never.", "s"
    )
    margin: float = setting(
        0.02, "Room to spare round the robot. It shrinks in a tighter place.", "m", ge=0, le=100
    )

    def build(self, world: Arena, robot: int, stream: Stream) -> "Foresight":
        return Foresight(self, world.trackers[robot])


class Foresight(RangeFinder):
    saved = ("forecast", "age")

    forecast: Forecast
    tracker: Tracker
    age: int = bounded(0, FAR)  # of the episode when it last sensed, as it may sense twice in a step

    def __init__(self, settings: ForesightSettings, tracker: Tracker) -> None:
        body, dt, limits = tracker.settings, tracker.robot.dt, sorted(settings.thresholds, reverse=True)
        if not body.wheels:
            raise InputError("foresight follows the commands of `wheels` or `ackermann`; add one of them")
        horizons = [max(1, round(limit / dt)) for limit in limits]
        if horizons[0] + body.latency / dt > MAX_STEPS:
            raise InputError(
                f"foresight looks {MAX_STEPS:,} steps ahead at most, which is {MAX_STEPS * dt:g} s"
            )
        hold = min(max(1, round((settings.hold or FAR) / dt)), horizons[0])
        believed = _reckoning(body, dt, settings.margin, horizons[0], hold)
        details = dataclasses.asdict(believed) | {"horizons": horizons, "axle": body.axle}
        meaning = {"margin": settings.margin, "straight_after": settings.hold}
        names = [f"{command} path" for command in body.wheels.table(body)]
        port = range_port("foresight", names, limits, limits[0], "s", meaning, details)
        super().__init__(port, [float(steps) for steps in horizons])
        self.tracker, self.forecast = tracker, Forecast(tracker.robot, believed)
        self.readings = self.forecast.contacts

    @kernel
    def sense(self) -> None:
        if not self.tracker.age:
            self.forecast.rest()
        elif self.age != self.tracker.age:
            self.forecast.follow(self.tracker.robot.command)
        self.age = self.tracker.age
        self.forecast.look()
        self.post_readings()


def _reckoning(body: RobotSettings, dt: float, margin: float, steps: int, hold: int) -> Reckoning:
    """From the figures that the scenario states. It does not know what `randomise` has drawn."""
    wheels, outline, motions = body.wheels, body.outline, []
    half_track = (body.track or 2 * outline.half_width) / 2
    for speed, turn in wheels.table(body).values():
        cos, sin = cos_sin(spin := math.radians(turn))
        spin = speed * sin / (cos * wheels.wheelbase) if wheels.kind == "ackermann" else spin
        share = min(1.0, (body.wheel_speed or FAR) / (abs(speed) + abs(spin) * half_track or 1.0))
        motions.append((speed * share * dt, spin * share * body.turn_scale * dt))
    grip = (body.grip or FAR) * GRAVITY
    if wheels.kind == "ackermann":
        linear, angular = (
            wheels.acceleration or FAR,
            (wheels.steering_rate or FAR) * body.top_speed / wheels.wheelbase,
        )
    else:
        linear, angular = wheels.acceleration or (FAR, FAR)
    most = min(linear, grip), min(math.radians(angular), grip / half_track)
    late, (xs, ys) = round(body.latency / dt, 9), zip(*outline.points)
    return Reckoning(
        motions,
        (min(most[0] * dt * dt, _UNLIMITED), min(most[1] * dt * dt, _UNLIMITED)),
        [min(late - older, 1.0) for older in reversed(range(math.ceil(late)))],
        (min(xs), min(ys), max(xs), max(ys)),
        outline.radius,
        margin,
        steps,
        hold,
    )
