"""The `wheels` effector: a differential drive, commanded by speed and turn rate."""

import math
import re
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, field_validator

from animat.cfs.layout import Port, Real
from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError
from animat.files.settings import Violation, refusal, setting
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.headway import Headway
from animat.interfaces.modules import Effector, EffectorSettings
from animat.interfaces.robot import RobotSettings
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.differential import DifferentialDrive
from animat.sim.bodies.robot import MAX_COMMANDS, Robot
from animat.sim.geometry.capsules import FAR

_MAX_TURN = 3600  # degrees a second
_USUAL_TURN = 150.0  # about 15 degrees a step: with more, a robot turns past the gaps that it looks for
_NAME = re.compile(r"\w[\w.+-]*( [\w.+-]+)*")
_RESERVED = {"and", "or", "not", "if", "then", "is", "nothing"}  # they mean something else in a rule

_Speeds = tuple[
    Annotated[float, Field(ge=-1e4, le=1e4)], Annotated[float, Field(ge=-_MAX_TURN, le=_MAX_TURN)]
]
_Rate = Annotated[float, Field(gt=0, le=1e9)]


class WheelsSettings(EffectorSettings):
    """Follow an arc at a speed and a turn rate, given by a named command or as two reals."""

    worlds = ("arena",)

    kind: Literal["wheels"] = "wheels"
    commands: Annotated[dict[str, _Speeds], Field(min_length=1, max_length=MAX_COMMANDS)] | None = setting(
        None,
        "Each name's speed and turn rate, positive to the left. Left out: `forward` at the robot's `speed`, "
        "`turn left` and `turn right` on the spot, and `back`.",
        "m/s, degrees/s",
    )
    turn: float = setting(
        _USUAL_TURN, "The greatest turn rate, unless a command has more.", "degrees/s", gt=0, le=_MAX_TURN
    )
    acceleration: tuple[_Rate, _Rate] | None = setting(
        None, "How fast speed and turn rate can change. Left out: at once.", "m/s^2, degrees/s^2"
    )

    @field_validator("commands")
    @classmethod
    def _check_commands(cls, commands: dict[str, _Speeds] | None) -> dict[str, _Speeds] | None:
        violations: list[Violation] = []
        seen: set[str] = set()
        for name in commands or ():
            if len(name) > 40 or not _NAME.fullmatch(name) or _RESERVED & set(name.lower().split()):
                words = ", ".join(sorted(_RESERVED))
                violations.append(
                    ((name,), f"should be named by up to 40 letters and digits, without {words}")
                )
            elif name.lower() in seen:
                violations.append(((name,), "differs from another command only in its capitals"))
            seen.add(name.lower())
        if violations:
            raise refusal(violations)
        return commands

    def speeds(self, robot: RobotSettings) -> dict[str, tuple[float, float]]:
        """Each command's speed and turn rate."""
        speed, turn = robot.speed, min(self.turn, _USUAL_TURN)
        return self.commands or {
            "forward": (speed, 0.0),
            "turn left": (0.0, turn),
            "turn right": (0.0, -turn),
            "back": (-speed / 2, 0.0),
        }

    def limits(self, robot: RobotSettings) -> tuple[float, float]:
        """The greatest speed and turn rate, either way."""
        speeds, turns = zip(*self.speeds(robot).values())
        return max(map(abs, speeds)) or robot.speed, max(self.turn, *map(abs, turns))

    def full_pace(self, robot: RobotSettings) -> float:
        """The speed of its fastest command forward."""
        fastest = max(speed for speed, _ in self.speeds(robot).values())
        return fastest if fastest > 0 else self.limits(robot)[0]

    def build(self, world: Arena, robot: int, stream: Stream) -> "Wheels":
        tracker = world.trackers[robot]
        tracker.headway = Headway((self.full_pace(tracker.settings)) * world.dt)
        tracker.headway.begin(tracker.robot.x, tracker.robot.y, tracker.robot.cos, tracker.robot.sin)
        return Wheels(self, tracker.settings, tracker.robot)


def wheels_of(robot: RobotSettings) -> WheelsSettings | None:
    return next((effector for effector in robot.effectors if isinstance(effector, WheelsSettings)), None)


class Wheels(Effector):
    saved = ("drive",)

    drive: DifferentialDrive
    speeds: Floats2D  # each command's, in m/s and radians a second

    def __init__(self, settings: WheelsSettings, body: RobotSettings, robot: Robot) -> None:
        commands, (speed, turn), dt = (
            settings.speeds(body),
            settings.limits(body),
            1 / robot.crowd.steps_a_second,
        )
        reals = Real("speed", -speed, speed, "m/s"), Real("turn", -turn, turn, "degrees/s")
        meaning, details = (
            {"speeds": list(commands.values())},
            {"acceleration": settings.acceleration, "dt": dt},
        )
        super().__init__(Port.for_commands("wheels", list(commands), reals, meaning=meaning, details=details))
        self.speeds = np.array([(ahead, math.radians(left)) for ahead, left in commands.values()])
        linear, angular = settings.acceleration or (FAR, FAR)
        top, acceleration = (speed, math.radians(turn)), (linear, math.radians(angular))
        self.drive = DifferentialDrive(robot, dt, top, acceleration, settings.full_pace(body) or FAR)

    @kernel
    def act(self, command: int) -> None:
        if command == NO_COMMAND:
            speed, spin = self.amounts[0], self.amounts[1] * (math.pi / 180)
            if not abs(speed) + abs(spin) < FAR:
                raise InputError("the wheels' speed and turn should be finite numbers")
            command = self._nearest_command(speed, spin)
        else:
            speed, spin = self.speeds[command, 0], self.speeds[command, 1]
        self.drive.want(speed, spin)
        self.drive.robot.command = command

    def _nearest_command(self, speed: float, spin: float) -> int:
        """What the `body` detector reports for reals."""
        drive, nearest = self.drive, (math.inf, 0)
        for command in range(len(self.speeds)):
            # Each difference is a share of its limit, multiplied by both limits.
            faster = (speed - self.speeds[command, 0]) * drive.top_spin
            sharper = (spin - self.speeds[command, 1]) * drive.top_speed
            if (faster * faster + sharper * sharper, command) < nearest:
                nearest = (faster * faster + sharper * sharper, command)
        return nearest[1]
