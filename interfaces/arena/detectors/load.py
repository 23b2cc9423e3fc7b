"""The `load` detector."""

from typing import Literal

from animat.cfs.layout import Field, Port
from animat.interfaces.arena.tasks.carrying import NOTHING, Carrying, carrying_in
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.random import Stream
from animat.jit.state import kernel


class LoadSettings(DetectorSettings):
    """What the robot carries: one bit for each label that is a load."""

    worlds = ("arena",)

    kind: Literal["load"] = "load"

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "Load":
        return Load(carrying_in(world, "the load detector"), robot)


class Load(Detector):
    carrying: Carrying
    robot: int

    def __init__(self, carrying: Carrying, robot: int) -> None:
        labels = [things.group.name for things in carrying.loads]
        super().__init__(Port("load", "input", (Field.one_hot("load", labels, "nothing"),)))
        self.carrying, self.robot = carrying, robot

    @kernel
    def sense(self) -> None:
        kind = self.carrying.kinds[self.robot]
        self.bus.post(self.row, 0, len(self.carrying.loads), 0 if kind == NOTHING else 1 << kind)
