"""A robot steered from outside the loop, one step at a time."""

from animat.cfs.bitstrings import bit_at
from animat.cfs.controller import Controller
from animat.interfaces.agent import Agent
from animat.interfaces.loop import Loop
from animat.jit.arrays import Floats, floats
from animat.jit.state import kernel


class Remote(Controller):
    """It takes over a robot. The caller writes the bus's commands or amounts, takes a step, and observes."""

    transient = ("loop", "agent")

    loop: Loop
    agent: Agent
    observation: Floats  # the bits of every payload, then the readings
    terminated: bool
    truncated: bool

    def __init__(self, loop: Loop, agent: Agent) -> None:
        super().__init__(agent.bus)
        self.loop, self.agent, agent.controller = loop, agent, self
        self.observation = floats(agent.bus.input_widths.sum() + len(agent.bus.readings))

    @kernel
    def decide(self) -> None:
        pass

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
