"""What a report shows of one run: where its robots went, early and late, and their rules."""

from contextlib import closing

import numpy as np
from pydantic import BaseModel

from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.arena.world.figures import Figure
from animat.interfaces.metrics import WINDOW
from animat.interfaces.trail import ENDED
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.schema import Scenario

MAX_TRAILS = 16
MAX_FIGURES = 5000
MAX_RULE_LISTS = 4
MAX_FOLLOWED = 16  # a longer rule file's strengths are not followed
SAMPLES = 200  # of those strengths


class Scene(BaseModel, defer_build=True):
    """Some steps, and the arena as it stood after them."""

    first: int
    last: int
    trails: list[list[list[float]]]  # [robot, step, one of `trail.COLUMNS`]
    figures: list[Figure] = []
    course: int | None = None  # its place in `world.courses`


class Portrait(BaseModel, defer_build=True):
    seed: int
    scenes: list[Scene]
    rules: dict[str, str]  # the text of a rule file, by robot
    strengths: dict[int, dict[int, float]] = {}  # of the first robot's written rules, by id and then by step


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
    figures = [*world.fixed_figures()[:MAX_FIGURES], *world.loose_figures()[:MAX_FIGURES]]
    course = world.number if world.plan.courses else None
    return Scene(first=first, last=last, trails=trails, figures=figures, course=course)


def _laid_out_at(simulation: Simulation, world: ArenaWorld) -> int:
    """The step since which the arena has been as it is. An earlier trail would pass through its obstacles."""
    last = simulation.steps
    if world.period:
        return last - last % world.period
    if not world.each_episode:
        return 0
    first = max(0, last - WINDOW)
    ended = np.flatnonzero(simulation.recent(0, first, last)[:, ENDED])
    return first + (int(ended[-1]) + 1 if len(ended) else 0)


def _written_rules(simulation: Simulation) -> list[int]:
    """The ids of a few rules from a file, if they have strengths that are free to change."""
    controller = simulation.agents[0].controller
    if not simulation.members[0].controller.rules or controller.frozen or controller.size > MAX_FOLLOWED:
        return []
    file = controller.rules()
    return [rule.id for rule in (file.rules if file else ()) if "strength" in rule.figures]


class Portraitist:
    """Watches a simulation from now on, in order to keep its first window and its rules' strengths."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self.start = simulation, simulation.steps
        self.early: list[Scene] = []
        self.strengths: dict[int, dict[int, float]] = {rule: {} for rule in _written_rules(simulation)}
        self.interval = max(1, simulation.scenario.steps // SAMPLES)
        simulation.observers.append(self._observe)
        if self.strengths:
            self._note_strengths()
            simulation.pauses.append(lambda now: now + self.interval - now % self.interval)
            simulation.plan()

    def _observe(self, _: int, last: int) -> None:
        if not self.early and last % WINDOW == 0:
            self.early.append(self._scene())
        if self.strengths and last % self.interval == 0:
            self._note_strengths()

    def _note_strengths(self) -> None:
        figures = self.simulation.agents[0].controller.figures()
        for slot in np.flatnonzero(np.isin(figures["id"], [*self.strengths])):
            self.strengths[figures["id"][slot]][self.simulation.steps] = float(figures["strength"][slot])

    def _scene(self) -> Scene:
        return scene_of(self.simulation, self.start)

    def portrait(self) -> Portrait:
        simulation = self.simulation
        early = [scene for scene in self.early if scene.last < simulation.steps]
        rules: dict[str, str] = {}
        for agent in simulation.agents:
            if len(rules) < MAX_RULE_LISTS and (learned := agent.controller.rules()):
                rules[agent.name] = str(learned)
        scenes = [*early, self._scene()]
        return Portrait(seed=simulation.scenario.seed, scenes=scenes, rules=rules, strengths=self.strengths)


def portray(scenario: Scenario) -> Portrait:
    portraitist = Portraitist(simulation := Simulation(scenario))
    with closing(simulation.world):
        simulation.step(scenario.steps)
    return portraitist.portrait()
