"""The `level` detector."""

from typing import Annotated, Literal

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port, Real
from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.tasks.levels import Level, levels_of
from animat.interfaces.arena.tasks.names import LevelName
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.state import kernel

Share = Annotated[float, pydantic.Field(gt=0, le=1)]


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
        levels = levels_of(world).values()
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
            field = Field.thermometer(level.name, ["high", *(f"under {100 * limit:g}%" for limit in limits)])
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
