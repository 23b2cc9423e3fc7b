"""Robots steered from outside the loop, one step at a time: one alone, or a batch in worlds of their own."""

from collections.abc import Sequence

from animat.cfs.bits.strings import bit_at
from animat.cfs.controller import Controller
from animat.cfs.message_list import NO_COMMAND
from animat.interfaces.agent import Agent
from animat.interfaces.loop import Loop
from animat.jit.arrays import Flags, Floats, Floats2D, flags, floats
from animat.jit.state import State, kernel

ROUNDING = 1e-4  # how far past [-1, 1] an action may be, as after a wrapper's float32 arithmetic


class Remote(Controller):
    """It takes over a robot. The caller sets `action`, takes a step, and observes."""

    loop: Loop
    agent: Agent
    continuous: bool
    action: Floats  # each effector's command or, if continuous, each of their reals scaled to [-1, 1]
    lows: Floats  # of the effectors' reals
    highs: Floats
    observation: Floats  # the bits of every payload, then the readings
    terminated: bool
    truncated: bool
    pause: int  # the next step after which a batch must hand it back to Python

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
                allowed &= abs(value) <= 1 + ROUNDING if self.continuous else 0 <= value < counts[place]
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
        if terminated:  # a last look, before the loop begins the next episode
            self.agent.sense()

    @kernel
    def observe(self) -> None:
        if not (self.terminated or self.truncated):
            self.loop.sense()
        bus, place = self.bus, 0
        for detector in range(len(bus.input_widths)):
            for position in range(bus.input_widths[detector]):
                self.observation[place] = bit_at(bus.inputs, detector, bus.tag_width + position)
                place += 1
        for real in range(len(bus.readings)):
            self.observation[place + real] = bus.readings[real]


class Batch(State):
    """Steps many loops in one call. Each array has a row for each remote."""

    remotes: tuple[Remote, ...]
    actions: Floats2D
    observations: Floats2D
    rewards: Floats
    waiting: Flags  # its episode is over, so it takes no step
    due: Flags  # Python must finish its step: an event is due, or the episode may be over

    def __init__(self, remotes: Sequence[Remote]) -> None:
        count, first = len(remotes), remotes[0]
        self.remotes, self.rewards = tuple(remotes), floats(count)
        self.waiting, self.due = flags(count), flags(count)
        self.actions = floats(count, len(first.action))
        self.observations = floats(count, len(first.observation))

    @kernel
    def step(self, first: int, last: int) -> int:
        """Step the rows first .. last - 1, and count those that are due. Threads may take a range each."""
        count = 0
        for row in range(first, last):
            self.rewards[row], self.due[row] = 0.0, False
            if self.waiting[row]:
                continue
            remote = self.remotes[row]
            for place in range(len(remote.action)):
                remote.action[place] = self.actions[row, place]
            rang = remote.loop.run(1)
            self.rewards[row] = remote.agent.last_reward
            if rang or remote.terminated or remote.truncated or remote.loop.steps >= remote.pause:
                self.due[row] = True
                count += 1
            else:
                remote.observe()
                for place in range(len(remote.observation)):
                    self.observations[row, place] = remote.observation[place]
        return count
