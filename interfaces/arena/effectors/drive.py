"""The arena's `drive`, `steer` and `compass` effectors."""

import math
from typing import Any, Literal

import numpy as np

from animat.cfs.layout import Port, Real
from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.modules import Effector, EffectorSettings
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import ACTIONS, FIRST_COMPASS_MOVE, FORWARD, IDLE, TURN_LEFT, Robot

_COMPASS_HEADINGS = (math.pi, 0.0, math.pi / 2, -math.pi / 2)


def _described(robot: Robot, turn: float, moves: list[tuple[float, float]]) -> dict[str, Any]:
    """A port's meaning and details, given the metres and degrees that each command moves in a step."""
    rate = robot.crowd.steps_a_second
    speeds = [(metres * rate, degrees * rate) for metres, degrees in moves]
    return {"meaning": {"turn": turn}, "details": {"speeds": speeds, "dt": 1 / rate}}


class DriveSettings(EffectorSettings):
    """Go forward, or turn left or right on the spot."""

    worlds = ("arena",)

    kind: Literal["drive"] = "drive"
    turn: float = setting(17.2, "Angle of one turn.", "degrees", gt=0, le=180)

    def build(self, world: Arena, robot: int, stream: Stream) -> "Drive":
        return Drive(world.trackers[robot].robot, self.turn)


class Drive(Effector):
    robot: Robot
    angle: float

    def __init__(self, robot: Robot, degrees: float) -> None:
        described = _described(robot, degrees, [(robot.stride, 0.0), (0.0, degrees), (0.0, -degrees)])
        super().__init__(Port.for_commands("drive", ACTIONS[:FIRST_COMPASS_MOVE], **described))
        self.robot, self.angle = robot, math.radians(degrees)

    @kernel
    def act(self, command: int) -> None:
        if command == FORWARD:
            self.robot.forward(self.robot.stride)
        elif command != NO_COMMAND:
            self.robot.turn(self.angle if command == TURN_LEFT else -self.angle)


class SteerSettings(EffectorSettings):
    """Turn by any angle, then go forward."""

    worlds = ("arena",)

    kind: Literal["steer"] = "steer"
    turn: float = setting(90.0, "The largest turn that controllers are offered.", "degrees", gt=0, le=180)
    choices: int = setting(
        2, "Evenly spaced turns each way, as commands for controllers that have no reals.", ge=1, le=31
    )
    straight: float = setting(
        10.0, "A smaller turn counts as going forward, for `body` and the reward.", "degrees", ge=0, le=180
    )

    def build(self, world: Arena, robot: int, stream: Stream) -> "Steer":
        return Steer(self, world.trackers[robot].robot)


class Steer(Effector):
    robot: Robot
    angles: Floats  # degrees, for each command
    straight: float

    def __init__(self, settings: SteerSettings, robot: Robot) -> None:
        sizes = [settings.turn * choice / settings.choices for choice in range(1, settings.choices + 1)]
        commands = ["forward", *(f"{side} {size:.4g}" for size in sizes for side in ("left", "right"))]
        real = Real("turn", -settings.turn, settings.turn, "degrees")
        self.robot, self.straight = robot, settings.straight
        self.angles = np.array([0.0, *(sign * size for size in sizes for sign in (1, -1))])
        described = _described(robot, settings.turn, [(robot.stride, angle) for angle in self.angles])
        super().__init__(Port.for_commands("steer", commands, [real], **described))

    @kernel
    def act(self, command: int) -> None:
        robot = self.robot
        degrees = self.amounts[0] if command == NO_COMMAND else self.angles[command]
        if not abs(degrees) <= 1e6:
            raise InputError("steer's turn should be a finite number of degrees")
        robot.turn(degrees * (math.pi / 180))
        if abs(degrees) < self.straight:
            robot.step.action = IDLE
        robot.forward(robot.stride)


class CompassEffectorSettings(EffectorSettings):
    """Face left, right, up or down in the world, and go one step that way."""

    worlds = ("arena",)

    kind: Literal["compass"] = "compass"

    def build(self, world: Arena, robot: int, stream: Stream) -> "CompassEffector":
        return CompassEffector(world.trackers[robot].robot)


class CompassEffector(Effector):
    robot: Robot

    def __init__(self, robot: Robot) -> None:
        super().__init__(Port.for_commands("compass", ACTIONS[FIRST_COMPASS_MOVE:]))
        self.robot = robot

    @kernel
    def act(self, command: int) -> None:
        robot = self.robot
        if command != NO_COMMAND:
            robot.face(_COMPASS_HEADINGS[1 - command if robot.swapped and command < 2 else command])
            robot.step.action = FIRST_COMPASS_MOVE + command
            robot.forward(robot.stride)
