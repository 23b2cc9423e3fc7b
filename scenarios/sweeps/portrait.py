"""What a report shows of one run: where its robots went, early and late, and their final rules."""

from contextlib import closing

import numpy as np
from pydantic import BaseModel

from animat.interfaces.arena.world import ArenaWorld
from animat.interfaces.metrics import WINDOW
from animat.interfaces.trail import ENDED
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.schema import Scenario
from animat.sim.geometry.shapes import Outline, Point

MAX_TRAILS = 16
MAX_RULE_LISTS = 4


class Scene(BaseModel, defer_build=True):
    """Some steps, and the arena as it stood after them."""

    first: int
    last: int
    trails: list[list[list[float]]]  # [robot, step, one of `trail.COLUMNS`]
    outlines: list[Outline] = []
    food: list[Point] = []
    course: int | None = None  # its place in `world.courses`


class Portrait(BaseModel, defer_build=True):
    seed: int
    scenes: list[Scene]
    rules: dict[str, str]  # the text of a rule file, by robot


def scene_of(simulation: Simulation, since: int) -> Scene:
    """The steps since one, as far back as the trail goes."""
    world, last = simulation.world, simulation.steps
    first = max(0, since, last - WINDOW)
    robots = range(min(len(simulation.agents), MAX_TRAILS))
    if isinstance(world, ArenaWorld):
        first = max(first, _laid_out_at(simulation, world))
    trails = [simulation.recent(robot, first, last).round(3).tolist() for robot in robots]
    if not isinstance(world, ArenaWorld):
        return Scene(first=first, last=last, trails=trails)
    outlines, food = list(world.outlines().values()), world.food.tolist()
    course = world.number if world.plan.courses else None
    return Scene(first=first, last=last, trails=trails, outlines=outlines, food=food, course=course)


def _laid_out_at(simulation: Simulation, world: ArenaWorld) -> int:
    """The step since which the arena has been as it is. An earlier trail would pass through its obstacles."""
    renew, last = world.plan.renew, simulation.steps
    if type(renew) is int:
        return last - last % renew
    if not (renew or world.plan.courses):
        return 0
    first = max(0, last - WINDOW)
    ended = np.flatnonzero(simulation.recent(0, first, last)[:, ENDED])
    return first + (int(ended[-1]) + 1 if len(ended) else 0)


class Portraitist:
    """Watches a simulation from now on, in order to keep its first window."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.start = simulation, simulation.steps
        self.early: list[Scene] = []
        simulation.observers.append(self._observe)

    def _observe(self, _: int, last: int) -> None:
        if not self.early and last % WINDOW == 0:
            self.early.append(self._scene())

    def _scene(self) -> Scene:
        return scene_of(self.simulation, self.start)

    def portrait(self) -> Portrait:
        simulation = self.simulation
        early = [scene for scene in self.early if scene.last < simulation.steps]
        rules: dict[str, str] = {}
        for agent in simulation.agents:
            if len(rules) < MAX_RULE_LISTS and (learned := agent.controller.rules()):
                rules[agent.name] = str(learned)
        return Portrait(seed=simulation.scenario.seed, scenes=[*early, self._scene()], rules=rules)


def portray(scenario: Scenario) -> Portrait:
    portraitist = Portraitist(simulation := Simulation(scenario))
    with closing(simulation.world):
        simulation.step(scenario.steps)
    return portraitist.portrait()
