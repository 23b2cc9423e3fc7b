"""The `compass` effector."""

import math
from typing import Literal

from animat.cfs.layout import Port
from animat.cfs.message_list import NO_COMMAND
from animat.interfaces.arena.effectors.moving import Moving, MovingSettings, limits_of
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.drives import Drive
from animat.sim.bodies.robot import ACTIONS, FIRST_COMPASS_MOVE

_HEADINGS = (math.pi, 0.0, math.pi / 2, -math.pi / 2)


class CompassEffectorSettings(MovingSettings):
    """Face left, right, up or down in the world, and go one step that way."""

    kind: Literal["compass"] = "compass"

    def build(self, world: Arena, robot: int, stream: Stream) -> "CompassEffector":
        return CompassEffector(world.trackers[robot])


class CompassEffector(Moving):
    def __init__(self, tracker: Tracker) -> None:
        super().__init__(Port.for_commands("compass", ACTIONS[FIRST_COMPASS_MOVE:]))
        self.attach(tracker, Drive(tracker.motion, limits_of(tracker, (tracker.settings.speed, 0.0))))

    @kernel
    def act(self, command: int) -> None:
        if command != NO_COMMAND:
            self.drive.pivot(_HEADINGS[1 - command if self.robot.swapped and command < 2 else command], True)
            self.drive.ask(self.drive.top_speed, 0.0)
            self.robot.step.note(FIRST_COMPASS_MOVE + command)
