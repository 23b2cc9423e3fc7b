"""Play a small world through the loop with a scripted controller."""

import animat.interfaces.catalogue  # noqa: F401
from animat.cfs.controller import Controller
from animat.cfs.controls import Random
from animat.interfaces.agent import Agent
from animat.interfaces.loop import Loop
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import WorldSettings
from animat.jit.random import Stream


class Scripted(Controller):
    """Answers with a function of the payload and the readings."""

    def __init__(self, bus, policy):
        super().__init__(bus)
        self.policy, self.seen, self.lessons = policy, [], []

    def decide(self):
        bus = self.bus
        self.seen.append(bus.messages()[0][bus.tag_width :][: bus.input_widths[0]])
        answer = self.policy(self.seen, bus.readings)
        bus.amounts[:] = answer
        bus.clear()
        bus.send(0, -1 if len(bus.amounts) else int(answer))

    def learn(self, reward, terminated, truncated):
        self.lessons.append((reward, terminated, truncated))


def play(world, policy=None, steps=200, seed=0, reward=()):
    settings = WorldSettings.choose(world)
    robot = settings.defaults()["robot"]
    robot["reward"].update(reward)
    robot = RobotSettings.model_validate(robot)
    task = settings.build({"robot": robot}, seed, 0.1)

    def controller(bus):
        return Scripted(bus, policy) if policy else Random(bus, Stream(seed, "controller"))

    loop = Loop(task, [Agent("robot", robot, task, 0, seed, controller)])
    loop.run(steps)
    counts = dict(zip(task.counters, task.counts[0]))
    return loop, {metric.name: metric.of(counts) for metric in settings.metrics()}
