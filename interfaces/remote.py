"""A robot that is steered from outside the loop, one step at a time."""

import math

from animat.cfs.bits.strings import bit_at
from animat.cfs.controller import Controller
from animat.cfs.message_list import NO_COMMAND
from animat.interfaces.agent import Agent
from animat.interfaces.loop import Loop
from animat.jit.arrays import Floats, Floats2D, floats
from animat.jit.state import kernel


class Remote(Controller):
    """It takes over a robot. The caller sets `action`, takes a step, and observes."""

    loop: Loop
    agent: Agent
    continuous: bool
    action: Floats  # each effector's command or, if continuous, their reals scaled to [-1, 1] and clipped
    lows: Floats  # of the effectors' reals
    highs: Floats
    observation: Floats  # the bits of every payload, then the readings
    terminated: bool
    truncated: bool

    def __init__(self, loop: Loop, agent: Agent, continuous: bool) -> None:
        bus = agent.bus
        reals = [real for port in bus.layout.outputs for real in port.reals]
        self.lows, self.highs = floats(len(reals)), floats(len(reals))
        self.lows[:], self.highs[:] = [real.low for real in reals], [real.high for real in reals]
        self.continuous, self.action = continuous, floats(len(reals if continuous else agent.effectors))
        self.observation = floats(bus.input_widths.sum() + len(bus.readings))
        self.take_over(loop, agent)

    def take_over(self, loop: Loop, agent: Agent) -> None:
        """Steer another robot with the same layout."""
        super().__init__(agent.bus)
        self.loop, self.agent, agent.controller = loop, agent, self
        self.terminated = self.truncated = False

    @kernel
    def allows(self, actions: Floats2D) -> bool:
        """Whether every row is an action that it could take. Effectors check no index, so this must."""
        counts, allowed = self.bus.command_counts, True
        for row in range(len(actions)):
            for place in range(len(self.action)):
                value = actions[row, place]
                allowed &= not math.isnan(value) if self.continuous else 0 <= value < counts[place]
        return allowed

    @kernel
    def decide(self) -> None:
        bus = self.bus
        bus.clear()
        for effector in range(len(bus.command_counts)):
            bus.send(effector, NO_COMMAND if self.continuous else int(self.action[effector]))
        if self.continuous:
            for real in range(len(self.action)):
                share = (min(max(self.action[real], -1.0), 1.0) + 1) / 2
                bus.amounts[real] = self.lows[real] + (self.highs[real] - self.lows[real]) * share

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        self.terminated, self.truncated = terminated, truncated

    @kernel
    def observe(self) -> None:
        if not self.truncated:  # The loop has already had a last look.
            self.loop.sense()
        bus, place = self.bus, 0
        for detector in range(len(bus.input_widths)):
            for position in range(bus.input_widths[detector]):
                self.observation[place] = bit_at(bus.inputs, detector, bus.tag_width + position)
                place += 1
        for real in range(len(bus.readings)):
            self.observation[place + real] = bus.readings[real]
