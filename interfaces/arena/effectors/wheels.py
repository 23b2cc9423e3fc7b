"""The `wheels` effector: a differential drive, commanded by speed and turn rate."""

import math
import re
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from animat.cfs.layout import Port, Real
from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError
from animat.files.settings import Violation, refusal, setting
from animat.interfaces.arena.effectors.moving import Moving, MovingSettings, limits_of, motion_details
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.robot import RobotSettings
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.jit.state import kernel, virtual
from animat.sim.bodies.drives import Drive
from animat.sim.bodies.robot import BACK, FORWARD, IDLE, MAX_COMMANDS, TURN_LEFT, TURN_RIGHT
from animat.sim.geometry.capsules import FAR

_MAX_TURN = 3600  # degrees a second
_USUAL_TURN = 150.0  # about 15 degrees a step: with more, a robot turns past the gaps that it looks for
_STRAIGHT = 50  # a turn counts as going straight if its radius is this many times the robot's
_NAME = re.compile(r"\w[\w.+-]*( [\w.+-]+)*")
_RESERVED = {"and", "or", "not", "if", "then", "is", "nothing"}  # they mean something else in a rule

Speed = Annotated[float, Field(ge=-1e4, le=1e4)]
Rate = Annotated[float, Field(gt=0, le=1e9)]
Table = dict[str, tuple[float, float]]  # each command's speed and turn
_Speeds = tuple[Speed, Annotated[float, Field(ge=-_MAX_TURN, le=_MAX_TURN)]]


class RollingSettings(MovingSettings):
    """What wheels and cars share: named commands, each with a speed and a turn."""

    rolls = True

    @field_validator("commands", check_fields=False)
    @classmethod
    def _check_commands(cls, commands: Table | None) -> Table | None:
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

    def table(self, robot: RobotSettings) -> Table:
        raise NotImplementedError

    @property
    def least_limit(self) -> float:
        """Reals may ask for this much turn, even if no command does."""
        raise NotImplementedError

    def limits(self, robot: RobotSettings) -> tuple[float, float]:
        """The greatest speed and turn, either way."""
        speeds, turns = zip(*self.table(robot).values())
        return max(map(abs, speeds)) or robot.speed, max(self.least_limit, *map(abs, turns))

    def full_pace(self, robot: RobotSettings) -> float:
        fastest = max(speed for speed, _ in self.table(robot).values())
        return fastest if fastest > 0 else self.limits(robot)[0]


class WheelsSettings(RollingSettings):
    """Follow an arc at a speed and a turn rate, given by a named command or as two reals."""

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
    acceleration: tuple[Rate, Rate] | None = setting(
        None, "How fast speed and turn rate can change. Left out: at once.", "m/s^2, degrees/s^2"
    )

    def table(self, robot: RobotSettings) -> Table:
        speed, turn = robot.speed, min(self.turn, _USUAL_TURN)
        return self.commands or {
            "forward": (speed, 0.0),
            "turn left": (0.0, turn),
            "turn right": (0.0, -turn),
            "back": (-speed / 2, 0.0),
        }

    @property
    def least_limit(self) -> float:
        return self.turn

    def build(self, world: Arena, robot: int, stream: Stream) -> "Wheels":
        return Wheels(self, world.trackers[robot])


class Wheels(Moving):
    table: Floats2D  # each command's speed and turn, with angles in radians

    def __init__(self, settings: WheelsSettings, tracker: Tracker) -> None:
        table, (speed, turn) = settings.table(tracker.settings), settings.limits(tracker.settings)
        linear, angular = settings.acceleration or (FAR, FAR)
        limits = limits_of(tracker, (speed, math.radians(turn)), (linear, math.radians(angular)))
        meaning, details = {"speeds": list(table.values())}, {"acceleration": settings.acceleration}
        drive = Drive(tracker.motion, limits)
        self.connect("wheels", table, ("turn", "degrees/s"), tracker, drive, meaning, details)

    def connect(
        self,
        name: str,
        table: Table,
        turn: tuple[str, str],
        tracker: Tracker,
        drive: Drive,
        *data: dict[str, Any],
    ) -> None:
        """`turn` is the second real's name and unit. The data are the port's meaning and details."""
        speed, most = round(drive.top_speed, 12), round(math.degrees(drive.top_turn), 9)
        reals = Real("speed", -speed, speed, "m/s"), Real(turn[0], -most, most, turn[1])
        details = data[1] | motion_details(tracker)
        super().__init__(Port.for_commands(name, list(table), reals, meaning=data[0], details=details))
        self.table = np.array([(ahead, math.radians(left)) for ahead, left in table.values()])
        self.attach(tracker, drive)

    @kernel
    def act(self, command: int) -> None:
        if command == NO_COMMAND:
            speed, turn = self.amounts[0], self.amounts[1] * (math.pi / 180)
            if not abs(speed) + abs(turn) < FAR:
                raise InputError("the wheels' speed and turn should be finite numbers")
            speed = min(max(speed, -self.drive.top_speed), self.drive.top_speed)
            turn = min(max(turn, -self.drive.top_turn), self.drive.top_turn)
            command = self._nearest_command(speed, turn)
        else:
            speed, turn = self.table[command, 0], self.table[command, 1]
        self.drive.ask(speed, turn)
        robot, spin = self.robot, self.spin_for(speed, turn)
        if abs(spin) * _STRAIGHT * robot.extent > abs(speed):
            robot.step.note(TURN_LEFT if spin > 0 else TURN_RIGHT)
        else:
            robot.step.note(FORWARD if speed > 0 else BACK if speed < 0 else IDLE)
        robot.command = command

    @virtual
    @kernel
    def spin_for(self, speed: float, turn: float) -> float:
        """The turn rate that a command asks for."""
        return turn

    def _nearest_command(self, speed: float, turn: float) -> int:
        """What the `body` detector reports for reals."""
        drive, nearest = self.drive, (math.inf, 0)
        for command in range(len(self.table)):
            # Each difference is a share of its limit, multiplied by both limits.
            faster = (speed - self.table[command, 0]) * drive.top_turn
            sharper = (turn - self.table[command, 1]) * drive.top_speed
            if (faster * faster + sharper * sharper, command) < nearest:
                nearest = (faster * faster + sharper * sharper, command)
        return nearest[1]
