"""A robot steered from outside the loop, one step at a time."""

from animat.cfs.bits.strings import bit_at
from animat.cfs.controller import Controller
from animat.interfaces.agent import Agent
from animat.interfaces.loop import Loop
from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.state import kernel


class Remote(Controller):
    """It takes over a robot. The caller sets `commands` or the amounts, takes a step, and observes."""

    saved = ("terminated", "truncated")

    loop: Loop
    agent: Agent
    observation: Floats  # the bits of every payload, then the readings
    commands: Ints
    terminated: bool
    truncated: bool

    def __init__(self, loop: Loop, agent: Agent) -> None:
        super().__init__(agent.bus)
        self.loop, self.agent, agent.controller = loop, agent, self
        self.commands = ints(len(agent.effectors))
        self.observation = floats(agent.bus.input_widths.sum() + len(agent.bus.readings))

    @kernel
    def decide(self) -> None:
        self.bus.clear()
        for effector, command in enumerate(self.commands):
            self.bus.send(effector, command)

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        self.terminated, self.truncated = terminated, truncated
        if terminated:  # a last look, before the loop begins the next episode
            self.agent.sense()

    @kernel
    def observe(self) -> None:
        if not (self.terminated or self.truncated):
            self.loop.sense()
        bus, place = self.bus, 0
        for detector, width in enumerate(bus.input_widths):
            for position in range(width):
                self.observation[place + position] = bit_at(bus.inputs, detector, bus.tag_width + position)
            place += width
        for real, reading in enumerate(bus.readings):
            self.observation[place + real] = reading
