"""The `gripper` effector."""

from typing import Literal

from animat.cfs.layout import Port
from animat.interfaces.arena.tasks.carrying import COMMANDS, WAIT, Carrying, carrying_in
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.modules import Effector, EffectorSettings
from animat.jit.random import Stream
from animat.jit.state import kernel


class GripperSettings(EffectorSettings):
    """Pick up a load that it touches, or put one down. A robot without one does both by itself."""

    worlds = ("arena",)

    kind: Literal["gripper"] = "gripper"

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "Gripper":
        return Gripper(carrying_in(world, "the gripper"), robot)


class Gripper(Effector):
    carrying: Carrying
    robot: int

    def __init__(self, carrying: Carrying, robot: int) -> None:
        super().__init__(Port.for_commands("gripper", COMMANDS))
        self.carrying, self.robot, carrying.commands[robot] = carrying, robot, WAIT

    @kernel
    def act(self, command: int) -> None:
        self.carrying.commands[self.robot] = command
