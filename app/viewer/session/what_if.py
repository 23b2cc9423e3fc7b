"""Ask the rules about places where the robot is not. A twin of the run senses there."""

import copy
import math
import time
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from animat.cfs.reasons import Why
from animat.cfs.senses import Senses, Values, winner
from animat.files.errors import InputError
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.jit.arrays import Ints2D
from animat.scenarios.runs.simulation import Simulation
from animat.sim.geometry.scenery import Bounds
from animat.sim.geometry.shapes import Outline

SPOTS = 44  # of the policy map, along the longer side
PATIENCE = 4  # while the run goes on, the map rests this many times as long as it took to make
NOTHING = -1  # in the map: the robot does not fit there, or no rule bids


@dataclass(frozen=True)
class WhatIf:
    """What the user supposes the robot to sense."""

    senses: Senses
    values: Values
    pose: tuple[float, float, float] | None = None  # of the ghost that senses it, in metres and radians
    outline: Outline | None = None


@dataclass(frozen=True)
class Policy:
    bounds: Bounds
    heading: float  # degrees
    commands: Ints2D  # [row from the top, column]


class Ghost:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.heading = simulation, 0.0  # degrees
        self._twin: Simulation | None = None

    def catch_up(self) -> None:
        self._twin = self._twin or copy.deepcopy(self.simulation)
        self._twin.restore(replace(self.simulation.snapshot(), memos={}))  # it needs no evolution

    def sense(self, robot: int, senses: Senses, place: tuple[float, float], body: Values) -> Values | None:
        """None where the robot would not fit. What does not depend on the place is taken from `body`."""
        twin = cast(Simulation, self._twin)
        try:
            cast(ArenaWorld, twin.world).place(robot, (*place, self.heading))
        except InputError:
            return None
        agent, ports = twin.agents[robot], senses.layout.ports
        agent.sense()
        values = senses.read(agent.bus.messages(), agent.bus.readings.tolist())
        return tuple(
            own if ports[sense.port].name in ("body", "internal") else sensed
            for sense, sensed, own in zip(senses.all, values, body)
        )

    def what_if(self, robot: int, place: tuple[float, float], why: Why | None) -> WhatIf | None:
        self.catch_up()
        senses = Senses(self.simulation.agents[robot].bus.layout)
        values = self.sense(robot, senses, place, (why and why.sensed) or senses.at_rest)
        outline = cast(ArenaWorld, cast(Simulation, self._twin).world).outline(robot)
        return WhatIf(senses, values, (*place, math.radians(self.heading)), outline) if values else None


class PolicyMap:
    """The winning command at each spot, for a robot with the ghost's heading that has been going forward."""

    def __init__(self, ghost: Ghost) -> None:
        self.ghost, self._due = ghost, 0.0
        self._policy: Policy | None = None
        self._surveyed: object = None  # what the spots were sensed for, and what the policy was made for
        self._decided: object = None
        self._spots: list[list[Values | None]] = []

    def of(self, robot: int, visible: Bounds, edits: int, running: bool) -> Policy:
        simulation, began = self.ghost.simulation, time.perf_counter()
        world, agent = cast(ArenaWorld, simulation.world), simulation.agents[robot]
        corners = np.clip(np.reshape(visible, (2, 2)), world.bounds[:2], world.bounds[2:])
        bounds = cast(Bounds, tuple(corners.ravel().tolist()))
        still = len(simulation.agents) == 1 and not len(world.food) and not world.outlines(moving=True)
        scene = (robot, bounds, self.ghost.heading, edits, world.version, len(simulation.timeline.fired))
        scene_now = (scene, None if still else simulation.steps)
        if self._policy and ((scene, simulation.steps) == self._decided or (running and began < self._due)):
            return self._policy
        senses = Senses(agent.bus.layout)
        if scene_now != self._surveyed:
            self._spots, self._surveyed = self._survey(robot, senses, bounds), scene_now
        seen = {values for row in self._spots for values in row if values}
        best = {values: winner(senses.bids(agent.controller, values)) for values in seen}
        commands = [[NOTHING if not v or best[v] is None else best[v] for v in row] for row in self._spots]
        self._policy, self._decided = (
            Policy(bounds, self.ghost.heading, np.array(commands)),
            (scene, simulation.steps),
        )
        self._due = began + max(0.2, (1 + PATIENCE) * (time.perf_counter() - began))
        return self._policy

    def _survey(self, robot: int, senses: Senses, bounds: Bounds) -> list[list[Values | None]]:
        left, bottom, right, top = bounds
        side = max(right - left, top - bottom) / SPOTS
        xs, ys = (
            np.linspace(first, last, 2 * max(1, round(abs(last - first) / side)) + 1)[1::2].tolist()
            for first, last in ((left, right), (top, bottom))
        )
        self.ghost.catch_up()
        return [[self.ghost.sense(robot, senses, (x, y), senses.at_rest) for x in xs] for y in ys]
