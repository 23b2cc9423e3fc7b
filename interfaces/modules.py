"""Detectors, effectors and rewards: the modules that a robot is built from, and their settings."""

from typing import Any, ClassVar

from animat.cfs.layout import Port
from animat.cfs.message_list import MessageList
from animat.files.settings import Kind
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.state import State, virtual


class Joining(State):
    def join(self, agent: Any) -> None:
        """It is told of its robot's `Agent`, once that is whole."""


class Module(Joining):
    """Owns a tag on the message list, and names its bits in `port`."""

    def __init__(self, port: Port) -> None:
        self.port = port


class Detector(Module):
    bus: MessageList
    row: int  # its place on the list
    first_real: int  # where its reals begin among the list's readings

    def bits(self) -> list[bool]:
        """The payload of its latest message."""
        payload = self.bus.messages()[self.row][self.bus.tag_width :]
        return [bit == "1" for bit in payload[: self.port.width]]

    @virtual
    def sense(self) -> None:
        """Post its message, and its readings if it has any."""
        raise NotImplementedError


class Effector(Module):
    """It cannot see the list or the controller. The output interface hands it one message, or none."""

    amounts: Floats  # the reals beside its message

    @virtual
    def act(self, command: int) -> None:
        """Carry out the message's command or, given NO_COMMAND, its amounts."""
        raise NotImplementedError


class Reward(Joining):
    @virtual
    def earned(self) -> float:
        """The reward for the step that the world has just finished."""
        raise NotImplementedError

    def configure(self, settings: Any) -> None:
        """Take new settings of the same kind during a run."""
        raise NotImplementedError


class DetectorSettings(Kind):
    worlds: ClassVar[tuple[str, ...]] = ()  # the kinds of world that it works in; none means all
    dials: ClassVar[tuple[str, ...]] = ()  # the keys that `randomise` can draw

    def build(self, world: Any, robot: int, stream: Stream) -> Detector:
        raise NotImplementedError


class EffectorSettings(Kind):
    worlds: ClassVar[tuple[str, ...]] = ()
    dials: ClassVar[tuple[str, ...]] = ()
    drives: ClassVar[bool] = False  # it moves its robot through a drive, which has latency and grip
    rolls: ClassVar[bool] = False  # its commands have speeds of their own, as those of wheels do
    always_advances: ClassVar[bool] = False  # every command of its goes forward

    def full_pace(self, robot: Any) -> float:
        """The speed of its fastest command forward."""
        return float(robot.speed)

    def build(self, world: Any, robot: int, stream: Stream) -> Effector:
        raise NotImplementedError


class RewardSettings(Kind):
    worlds: ClassVar[tuple[str, ...]] = ()

    def build(self, world: Any, robot: int, stream: Stream) -> Reward:
        raise NotImplementedError
