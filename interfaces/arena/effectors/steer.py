"""The `steer` effector."""

import math
from typing import Literal

import numpy as np

from animat.cfs.layout import Port, Real
from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.effectors.moving import Moving, MovingSettings, limits_of, motion_details
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.drives import Drive
from animat.sim.bodies.robot import FORWARD, TURN_LEFT, TURN_RIGHT


class SteerSettings(MovingSettings):
    """Turn by any angle, then go forward."""

    always_advances = True

    kind: Literal["steer"] = "steer"
    turn: float = setting(90.0, "The largest turn that controllers are offered.", "degrees", gt=0, le=180)
    choices: int = setting(
        2, "Evenly spaced turns each way, as commands for controllers that have no reals.", ge=1, le=31
    )
    straight: float = setting(
        10.0, "A smaller turn counts as going forward, for `body` and the reward.", "degrees", ge=0, le=180
    )

    def build(self, world: Arena, robot: int, stream: Stream) -> "Steer":
        return Steer(self, world.trackers[robot])


class Steer(Moving):
    angles: Floats  # degrees, for each command
    straight: float

    def __init__(self, settings: SteerSettings, tracker: Tracker) -> None:
        sizes = [settings.turn * choice / settings.choices for choice in range(1, settings.choices + 1)]
        commands = ["forward", *(f"{side} {size:.4g}" for size in sizes for side in ("left", "right"))]
        real, speed = Real("turn", -settings.turn, settings.turn, "degrees"), tracker.settings.speed
        self.angles = np.array([0.0, *(sign * size for size in sizes for sign in (1, -1))])
        details = {
            "speeds": [(speed, turn / tracker.robot.dt) for turn in self.angles],
            **motion_details(tracker),
        }
        port = Port.for_commands("steer", commands, [real], meaning={"turn": settings.turn}, details=details)
        super().__init__(port)
        self.straight = settings.straight
        self.attach(tracker, Drive(tracker.motion, limits_of(tracker, (speed, 0.0))))

    @kernel
    def act(self, command: int) -> None:
        degrees = self.amounts[0] if command == NO_COMMAND else self.angles[command]
        if not abs(degrees) <= 1e6:
            raise InputError("steer's turn should be a finite number of degrees")
        self.drive.pivot(degrees * (math.pi / 180), False)
        self.drive.ask(self.drive.top_speed, 0.0)
        straight = not degrees or abs(degrees) < self.straight
        self.robot.step.note(FORWARD if straight else TURN_LEFT if degrees > 0 else TURN_RIGHT)
