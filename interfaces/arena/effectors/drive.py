"""The `drive` effector."""

import math
from typing import Literal

from animat.cfs.layout import Port
from animat.cfs.message_list import NO_COMMAND
from animat.files.settings import setting
from animat.interfaces.arena.effectors.moving import Moving, MovingSettings, limits_of, motion_details
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.drives import Drive
from animat.sim.bodies.robot import ACTIONS, FIRST_COMPASS_MOVE, FORWARD, TURN_LEFT


class DriveSettings(MovingSettings):
    """Go forward, or turn left or right on the spot."""

    kind: Literal["drive"] = "drive"
    turn: float = setting(17.2, "Angle of one turn.", "degrees", gt=0, le=180)

    def build(self, world: Arena, robot: int, stream: Stream) -> "PlainDrive":
        return PlainDrive(world.trackers[robot], self.turn)


class PlainDrive(Moving):
    def __init__(self, tracker: Tracker, degrees: float) -> None:
        speed, spin = tracker.settings.speed, degrees / tracker.robot.dt
        details = {"speeds": [(speed, 0.0), (0.0, spin), (0.0, -spin)], **motion_details(tracker)}
        commands = ACTIONS[:FIRST_COMPASS_MOVE]
        super().__init__(Port.for_commands("drive", commands, meaning={"turn": degrees}, details=details))
        self.attach(tracker, Drive(tracker.motion, limits_of(tracker, (speed, math.radians(spin)))))

    @kernel
    def act(self, command: int) -> None:
        drive = self.drive
        if command == FORWARD:
            drive.ask(drive.top_speed, 0.0)
        elif command != NO_COMMAND:
            drive.ask(0.0, drive.top_turn if command == TURN_LEFT else -drive.top_turn)
        self.robot.step.note(command)
