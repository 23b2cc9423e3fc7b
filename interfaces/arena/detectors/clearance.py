"""The `clearance` detector: how far, or how long, the whole robot could go in each direction."""

from typing import Literal

from animat.files.settings import setting
from animat.interfaces.arena.detectors.bearings import middle_of, names_for
from animat.interfaces.arena.detectors.range_finder import Angles, RangeFinder, Thresholds, range_port
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.modules import DetectorSettings
from animat.interfaces.robot import RobotSettings
from animat.jit.arrays import Floats
from animat.jit.lanes import LANES, load, store, where
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import Robot
from animat.sim.bodies.sweep import SweptDisc, SweptOutline
from animat.sim.geometry.shapes import Length

_RADII = (7, 3.5, 1.5, 0.5)
_SECONDS = (2.0, 1.0, 0.5, 0.25)


class ClearanceSettings(DetectorSettings):
    """How far the whole robot could go straight in each direction, if others kept their velocities."""

    worlds = ("arena",)

    kind: Literal["clearance"] = "clearance"
    angles: Angles = setting(
        (90.0, 62.0, 42.0, 26.0, 12.0, 0.0, -12.0, -26.0, -42.0, -62.0, -90.0),
        "Directions, positive to the left.",
        "degrees",
    )
    measure: Literal["distance", "time"] = setting("distance", "Whether it reads metres or seconds.")
    sees: Literal["all", "moving"] = setting(
        "all", "`moving` leaves out walls and fixed obstacles, so that rules can tell people from them."
    )
    thresholds: Thresholds | None = setting(
        None,
        "Each direction has a bit for each. Left out: 7, 3.5, 1.5 and 0.5 radii, or 2, 1, 0.5 and 0.25 s.",
        "m or s",
    )
    margin: float = setting(0.01, "Room to spare around the robot.", "m", ge=0, le=100)
    speed: Length | None = setting(
        None, "How fast the robot is supposed to go. Left out: its fastest.", "m/s"
    )
    raw: bool = setting(False, "Give real numbers, up to the largest threshold, in place of bits.")

    def limits(self, radius: float) -> list[float]:
        """The thresholds, furthest first."""
        usual = _SECONDS if self.measure == "time" else [float(f"{radii * radius:.2g}") for radii in _RADII]
        return sorted(self.thresholds or usual, reverse=True)

    def speed_of(self, robot: RobotSettings) -> float:
        return self.speed or robot.top_speed or float(RobotSettings.model_fields["speed"].default)

    def build(self, world: Arena, robot: int, stream: Stream) -> "Clearance":
        tracker = world.trackers[robot]
        return Clearance(self, tracker.robot, self.speed_of(tracker.settings), tracker.settings.axle)


class Clearance(RangeFinder):
    sweep: SweptDisc
    metres: float  # to one unit of its readings

    def __init__(self, settings: ClearanceSettings, robot: Robot, speed: float, axle: float) -> None:
        self.directions = [middle_of([angle]) for angle in settings.angles]
        limits, timed = settings.limits(robot.extent), settings.measure == "time"
        meaning = {
            "directions": self.directions,
            **settings.model_dump(include={"margin", "measure", "sees"}),
        }
        details = {**robot.hull.details(), "speed": speed, "range": limits[0]}
        details |= {"axle": axle} if axle else {}
        names, unit = names_for(self.directions), "s" if timed else "m"
        port = range_port(
            "clearance", names, () if settings.raw else limits, limits[0], unit, meaning, details
        )
        super().__init__(port, limits)
        self.metres = speed if timed else 1.0
        reach, stride = limits[0] * self.metres, speed * robot.dt
        kind = SweptDisc if robot.hull.centred else SweptOutline
        self.sweep = kind(robot, settings.angles, reach, settings.margin, stride, settings.sees == "all")

    @kernel
    def sense(self) -> None:
        sweep = self.sweep
        sweep.cast()
        for first in range(0, self.count, LANES):
            ranges = load(sweep.ranges, first)
            # Dividing the reach might give a hair under the largest threshold.
            store(self.readings, first, where(ranges < sweep.reach, ranges / self.metres, self.thresholds[0]))
        self.post_readings()

    @property
    def ranges(self) -> Floats:
        """How far the robot could go in each direction when it last sensed, in metres."""
        return self.sweep.ranges[: self.count].copy()
