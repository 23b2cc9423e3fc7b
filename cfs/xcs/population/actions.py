"""The actions that the prediction array compares.

A rule's command is one command for each effector that takes no reals. For the others it has a range of
amounts. Those are compared at evenly spaced probes, so an action is a command and a probe; without real
actions there is one probe.
"""

import itertools
import math

from animat.cfs.layout import Layout, Port, Real
from animat.cfs.message_list import NO_COMMAND, MessageList
from animat.files.errors import InputError
from animat.jit.arrays import Floats2D, Ints2D, floats, ints
from animat.jit.state import State

MAX_ACTIONS = 4096


def amounts_of(layout: Layout) -> list[Real]:
    return [real for port in layout.outputs for real in port.reals]


def commanded(layout: Layout) -> list[Port]:
    """The effectors that get commands. One that also takes reals gets those instead."""
    return [port for port in layout.outputs if not port.reals]


class Actions(State):
    count: int
    commands: int
    probes: int
    orders: Ints2D  # [command, effector]: what goes on the bus
    points: Floats2D  # [probe, amount]

    def __init__(self, layout: Layout, probes: int) -> None:
        self.layout, self.amounts = layout, amounts_of(layout)
        each = int(probes ** (1 / max(len(self.amounts), 1)) + 1e-9)
        if self.amounts and each < 2:
            raise InputError(f"{probes} probes are too few for {len(self.amounts)} real actions")
        choices = [range(0 if port.reals else len(port.commands)) or [NO_COMMAND] for port in layout.outputs]
        self.commands, self.probes = math.prod(map(len, choices)), each ** len(self.amounts)
        self.count = self.commands * self.probes
        if self.count > MAX_ACTIONS:
            raise InputError(f"XCS would have {self.count:,} actions; the limit is {MAX_ACTIONS:,}")
        self.orders = ints(self.commands, len(choices))
        self.orders[:] = list(itertools.product(*choices))
        axes = [[r.low + (r.high - r.low) * (n + 0.5) / each for n in range(each)] for r in self.amounts]
        self.points = floats(self.probes, len(self.amounts))
        self.points[:] = list(itertools.product(*axes))

    def order(self, command: int, bus: MessageList) -> None:
        bus.clear()
        for effector in range(self.orders.shape[1]):
            bus.send(effector, self.orders[command, effector])

    def bits(self, command: int) -> str:
        """A command as rules write it: the effectors' payloads, joined."""
        orders = zip(self.layout.outputs, self.orders[command])
        return "".join(f"{order:0{port.width}b}" for port, order in orders if order >= 0)

    def names(self) -> tuple[str, ...]:
        """Each action in words."""
        commands = [
            [port.commands[order] for port, order in zip(self.layout.outputs, orders) if order >= 0]
            for orders in self.orders
        ]
        probes = [
            [f"{real.name} {amount:.3g}" for real, amount in zip(self.amounts, point)]
            for point in self.points
        ]
        return tuple(", ".join(command + probe) for command in commands for probe in probes)
