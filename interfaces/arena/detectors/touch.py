"""The `touch` detector."""

from typing import Literal

from animat.cfs.layout import Field, Port
from animat.files.settings import setting
from animat.interfaces.arena.tasks.landmarks import Landmark, landmark_named
from animat.interfaces.arena.tasks.names import StopName
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.random import Stream
from animat.jit.state import kernel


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
