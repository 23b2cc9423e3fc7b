"""An arena on the loop, without the scenario layer."""

import animat.interfaces.catalogue  # noqa: F401
from animat.cfs.controls import Fixed, Random
from animat.interfaces.agent import Agent
from animat.interfaces.arena.reflex import Reflex
from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.loop import Loop
from animat.interfaces.robot import RobotSettings
from animat.jit.random import Stream


def arena(world=None, *robots, control="forward", seed=0, dt=0.1):
    """`control` is "reflex", "random", or a command to repeat. A robot may have a `control` of its own."""
    settings = ArenaSettings.model_validate(world or {})
    given = {f"r{number}": dict(robot) for number, robot in enumerate(robots or [{}])}
    controls = [robot.pop("control", control) for robot in given.values()]
    bodies = {name: RobotSettings(**settings.defaults()["robot"] | robot) for name, robot in given.items()}
    built = settings.build(bodies, seed, dt)
    agents = [
        Agent(name, body, built, number, seed, lambda bus: controller(bus, kind, seed + number))  # noqa: B023
        for number, ((name, body), kind) in enumerate(zip(bodies.items(), controls))
    ]
    return Loop(built, agents)


def controller(bus, kind, seed):
    if kind == "reflex":
        return Reflex(bus)
    return Random(bus, Stream(seed, "control")) if kind == "random" else Fixed(bus, kind)


def count(loop, counter, robot=0):
    return loop.world.counts[robot, loop.world.counters.index(counter)]
