"""One robot as the loop sees it: its modules and its controller, joined by a message list."""

import math
from collections.abc import Callable

import numpy as np

from animat.cfs.controller import Controller
from animat.cfs.layout import Layout
from animat.cfs.message_list import MessageList
from animat.interfaces.modules import Detector, Effector, Reward
from animat.interfaces.robot import RobotSettings
from animat.interfaces.trail import Trail
from animat.interfaces.world import Status, World
from animat.jit.random import Stream
from animat.jit.state import State


class Agent(State):
    saved = (
        "bus",
        "detectors",
        "effectors",
        "reward",
        "controller",
        "trail",
        "bonus",
        "last_reward",
        "episode_steps",
        "episode_reward",
        "ending",
        "succeeding",
    )

    bus: MessageList
    detectors: tuple[Detector, ...]
    effectors: tuple[Effector, ...]
    reward: Reward
    controller: Controller
    status: Status
    trail: Trail
    bonus: float  # added to the next reward, as when a viewer rewards or punishes by hand
    last_reward: float
    episode_steps: int
    episode_reward: float
    ending: bool  # a plug-in has ended the episode with the step under way
    succeeding: bool

    def __init__(
        self,
        name: str,
        settings: RobotSettings,
        world: World,
        robot: int,
        seed: int,
        controller: Callable[[MessageList], Controller],
    ) -> None:
        self.name, self.status, self.trail = name, world.statuses[robot], Trail()
        self.detectors = tuple(
            detector.build(world, robot, Stream(seed, f"{name}/detector {number}"))
            for number, detector in enumerate(settings.detectors)
        )
        self.effectors = tuple(
            effector.build(world, robot, Stream(seed, f"{name}/effector {number}"))
            for number, effector in enumerate(settings.effectors)
        )
        self.reward = settings.reward.build(world, robot, Stream(seed, f"{name}/reward"))
        layout = Layout.joining([d.port for d in self.detectors], [e.port for e in self.effectors])
        self.controller = controller(MessageList(layout))
        self.bus = self.controller.bus
        self.attach()
        for module in (*self.detectors, *self.effectors, self.reward):
            module.join(self)

    def end_episode(self, success: bool) -> None:
        """Of two reasons to end it, a failure wins."""
        self.succeeding, self.ending = success and (self.succeeding or not self.ending), True

    def attach(self) -> None:
        first = 0
        for row, detector in enumerate(self.detectors):
            detector.bus, detector.row, detector.first_real = self.bus, row, first
            first += len(detector.port.reals)
        amounts = self.bus.amounts
        for effector in self.effectors:
            effector.amounts, amounts = np.split(amounts, [len(effector.port.reals)])

    @property
    def pose(self) -> tuple[float, float, float]:
        """x, y, and the heading in degrees from 0 to 360."""
        return self.status.x, self.status.y, math.degrees(self.status.heading) % 360

    def sense(self) -> None:
        for detector in self.detectors:
            detector.sense()

    def act(self) -> None:
        output = self.controller.output
        for row, effector in enumerate(self.effectors):
            if output.take(row):
                effector.act(output.commands[row])
