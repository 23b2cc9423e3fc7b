"""The `level`, `load` and `touch` detectors, and the `gripper` effector."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port, Real
from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.errands.carrying import COMMANDS, NOTHING, WAIT, Carrying
from animat.interfaces.arena.errands.errands import errands_in, landmark_named
from animat.interfaces.arena.errands.landmarks import Landmark
from animat.interfaces.arena.errands.levels import Level
from animat.interfaces.arena.errands.names import LevelName, StopName
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.modules import Detector, DetectorSettings, Effector, EffectorSettings
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.state import kernel

Share = Annotated[float, pydantic.Field(gt=0, le=1)]


def thermometer(name: str, words: Sequence[str]) -> Field:
    """A field whose bits are set one after another. The first word is for none of them."""
    width = len(words) - 1
    return Field(name, width, tuple((("1" * n).ljust(width, "0"), word) for n, word in enumerate(words)))


class LevelDetectorSettings(DetectorSettings):
    """How much of a level is left: a bit for each threshold that it is under."""

    worlds = ("arena",)

    kind: Literal["level"] = "level"
    name: LevelName | None = setting(None, "The level. Left out: the world's only one.")
    thresholds: tuple[Share, ...] = setting(
        (0.5, 0.25), "Shares of a full level.", min_length=1, max_length=16
    )
    raw: bool = setting(False, "Give the level as a real number, in place of bits.")

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "LevelDetector":
        levels = [level for errands in errands_in(world) for level in errands.levels]
        named = [level for level in levels if self.name in (None, level.name)]
        if len(named) != 1:
            need = (
                f"a name, one of {', '.join(level.name for level in levels)}" if levels else "`world.levels`"
            )
            raise InputError(f"the level detector needs {need}")
        return LevelDetector(self, named[0], robot)


class LevelDetector(Detector):
    level: Level
    robot: int
    thresholds: Floats  # the highest first; none if it is raw

    def __init__(self, settings: LevelDetectorSettings, level: Level, robot: int) -> None:
        limits = [] if settings.raw else sorted(set(settings.thresholds), reverse=True)
        if settings.raw:
            port = Port("level", "input", reals=(Real(level.name, 0.0, 1.0),))
        else:
            field = thermometer(level.name, ["high", *(f"under {100 * limit:g}%" for limit in limits)])
            port = Port("level", "input", (field,), meaning={"thresholds": limits})
        super().__init__(port)
        self.level, self.robot, self.thresholds = level, robot, np.array(limits)

    @kernel
    def sense(self) -> None:
        value, bits = self.level.values[self.robot], 0
        if len(self.thresholds) == 0:
            self.bus.readings[self.first_real] = value
            return
        for place, threshold in enumerate(self.thresholds):
            bits |= (value < threshold) << place
        self.bus.post(self.row, 0, len(self.thresholds), bits)


def _carrying(world: BuiltArena, module: str) -> Carrying:
    for errands in errands_in(world):
        for carrying in errands.carrying:
            return carrying
    raise InputError(f"the {module} needs a load: one of `world.things` with `carry_to`")


class LoadSettings(DetectorSettings):
    """What the robot carries: one bit for each label that is a load."""

    worlds = ("arena",)

    kind: Literal["load"] = "load"

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "Load":
        return Load(_carrying(world, "load detector"), robot)


class Load(Detector):
    carrying: Carrying
    robot: int

    def __init__(self, carrying: Carrying, robot: int) -> None:
        labels = [things.label for things in carrying.loads]
        super().__init__(Port("load", "input", (Field.one_hot("load", labels, "nothing"),)))
        self.carrying, self.robot = carrying, robot

    @kernel
    def sense(self) -> None:
        kind = self.carrying.kinds[self.robot]
        self.bus.post(self.row, 0, len(self.carrying.loads), 0 if kind == NOTHING else 1 << kind)


class TouchSettings(DetectorSettings):
    """Whether the robot touches a thing or stands in a region: one bit for each target."""

    worlds = ("arena",)

    kind: Literal["touch"] = "touch"
    targets: tuple[StopName, ...] = setting(..., "Labels, regions or `errand`.", min_length=1, max_length=32)

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "Touch":
        return Touch({name: landmark_named(world, name) for name in self.targets}, robot)


class Touch(Detector):
    targets: tuple[Landmark, ...]
    robot: int

    def __init__(self, targets: dict[str, Landmark], robot: int) -> None:
        super().__init__(Port("touch", "input", tuple(Field(f"at {name}") for name in targets)))
        self.targets, self.robot = tuple(targets.values()), robot

    @kernel
    def sense(self) -> None:
        bits = 0
        for place, target in enumerate(self.targets):
            bits |= target.reached(self.robot) << place
        self.bus.post(self.row, 0, len(self.targets), bits)


class GripperSettings(EffectorSettings):
    """Pick up a load that it touches, or put one down. A robot without one does both by itself."""

    worlds = ("arena",)

    kind: Literal["gripper"] = "gripper"

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "Gripper":
        return Gripper(_carrying(world, "gripper"), robot)


class Gripper(Effector):
    carrying: Carrying
    robot: int

    def __init__(self, carrying: Carrying, robot: int) -> None:
        super().__init__(Port.for_commands("gripper", COMMANDS))
        self.carrying, self.robot, carrying.commands[robot] = carrying, robot, WAIT

    @kernel
    def act(self, command: int) -> None:
        self.carrying.commands[self.robot] = command
