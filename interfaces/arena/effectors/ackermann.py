"""The `ackermann` effector: a car, which steers its front wheels and cannot turn on the spot."""

import math
from typing import Annotated, Any, Literal

from pydantic import Field

from animat.files.settings import setting
from animat.interfaces.arena.effectors.moving import limits_of
from animat.interfaces.arena.effectors.wheels import Rate, RollingSettings, Speed, Table, Wheels
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.robot import RobotSettings
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.drives import Ackermann
from animat.sim.bodies.robot import MAX_COMMANDS
from animat.sim.geometry.capsules import FAR

_MOST_STEERING = 80  # degrees
_Command = tuple[Speed, Annotated[float, Field(ge=-_MOST_STEERING, le=_MOST_STEERING)]]


class AckermannSettings(RollingSettings):
    """Drive at a speed with the front wheels at an angle, given by a named command or as two reals."""

    dials = ("wheelbase", "steering_rate")

    kind: Literal["ackermann"] = "ackermann"
    wheelbase: float = setting(0.3, "From the axle to the front wheels.", "m", ge=0.001, le=200)
    commands: Annotated[dict[str, _Command], Field(min_length=1, max_length=MAX_COMMANDS)] | None = setting(
        None,
        "Each name's speed and steering angle, positive to the left. Left out: `forward`, `left` and `right` "
        "at the robot's `speed`, and `back left` and `back right` at half of it.",
        "m/s, degrees",
    )
    steering: float | None = setting(
        None, "Full lock. Left out: the sharpest command's angle, or 25.", "degrees", gt=0, le=_MOST_STEERING
    )
    steering_rate: Rate | None = setting(None, "How fast it steers. Left out: at once.", "degrees/s")
    acceleration: Rate | None = setting(None, "How fast its speed can change. Left out: at once.", "m/s^2")

    def table(self, robot: RobotSettings) -> Table:
        speed, lock = robot.speed, self.steering or 25.0
        ahead = {"forward": (speed, 0.0), "left": (speed, lock), "right": (speed, -lock)}
        return self.commands or ahead | {"back left": (-speed / 2, lock), "back right": (-speed / 2, -lock)}

    @property
    def least_limit(self) -> float:
        return self.steering or 0.0

    def build(self, world: Arena, robot: int, stream: Stream) -> "Car":
        return Car(self, world.trackers[robot])


class Car(Wheels):
    wheelbase: float

    def __init__(self, settings: AckermannSettings, tracker: Tracker) -> None:
        table, (speed, lock) = settings.table(tracker.settings), settings.limits(tracker.settings)
        self.wheelbase, lock = settings.wheelbase, lock or 25.0
        limits = limits_of(tracker, (speed, math.radians(lock)), (settings.acceleration or FAR, FAR))
        dials = (tracker.dial(settings, key) for key in settings.dials)
        spins = [
            (ahead, math.degrees(self.spin_for(ahead, math.radians(turn)))) for ahead, turn in table.values()
        ]
        meaning: dict[str, Any] = {"commands": list(table.values()), "wheelbase": settings.wheelbase}
        details = {"speeds": spins, **settings.model_dump(include={"steering_rate", "acceleration"})}
        drive = Ackermann(tracker.motion, limits, *dials)
        self.connect("ackermann", table, ("steering", "degrees"), tracker, drive, meaning, details)

    @kernel
    def spin_for(self, speed: float, turn: float) -> float:
        cos, sin = cos_sin(turn)
        return speed * sin / (cos * self.wheelbase)
