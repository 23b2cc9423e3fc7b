"""Controllers that do not learn, to measure learners against."""

from itertools import chain

from animat.cfs.controller import Controller
from animat.cfs.message_list import NO_COMMAND, MessageList
from animat.files.errors import InputError, nearest
from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.random import Stream
from animat.jit.state import kernel


class Control(Controller):
    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        pass


class Random(Control):
    """Any command, all equally likely; any amount for an effector that has no commands."""

    saved = ("stream",)

    stream: Stream
    lows: Floats
    highs: Floats

    def __init__(self, bus: MessageList, stream: Stream) -> None:
        super().__init__(bus)
        reals = [real for port in bus.layout.outputs for real in port.reals]
        self.stream, self.lows, self.highs = stream, floats(len(reals)), floats(len(reals))
        self.lows[:], self.highs[:] = [real.low for real in reals], [real.high for real in reals]

    @kernel
    def decide(self) -> None:
        bus = self.bus
        bus.clear()
        for effector, count in enumerate(bus.command_counts):
            bus.send(effector, self.stream.below(count) if count else NO_COMMAND)
        for real in range(len(bus.amounts)):
            bus.amounts[real] = self.stream.between(self.lows[real], self.highs[real])


class Fixed(Control):
    """The same command every step. Effectors that do not have it get their first."""

    commands: Ints

    def __init__(self, bus: MessageList, action: str | None) -> None:
        super().__init__(bus)
        self.commands = ints(len(bus.command_counts))
        choices = [[command.lower() for command in port.commands] for port in bus.layout.outputs]
        if action is not None:
            # "left" is enough for "turn left".
            names = (action.lower(), f"turn {action.lower()}")
            found = [(row, c.index(name)) for name in names for row, c in enumerate(choices) if name in c]
            if not found:
                raise InputError(f"unknown action '{action}'; {nearest(action, chain(*choices))}")
            self.commands[found[0][0]] = found[0][1]
        self.commands[bus.command_counts == 0] = NO_COMMAND

    @kernel
    def decide(self) -> None:
        self.bus.clear()
        for effector, command in enumerate(self.commands):
            self.bus.send(effector, command)
