"""Pittsburgh evolution: score each rule list as a frozen run in fresh copies of the scenario's world."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, cast

import numpy as np

from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.storage import KIND, fill
from animat.cfs.pittsburgh.breeder import Breeder
from animat.cfs.pittsburgh.genes import Genome
from animat.cfs.rulefile import RuleFile
from animat.files.errors import nearest
from animat.interfaces.agent import Agent
from animat.interfaces.metrics import EPISODES
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.rewind import Mark, calls_python
from animat.scenarios.runs.assembly import assemble
from animat.scenarios.spec.schema import Scenario


class _AbandonedError(Exception):
    """The generation under way was interrupted."""


class Lineage:
    """One robot's evolution. Its lists are scored alone and with no events, in worlds of other seeds."""

    def __init__(self, scenario: Scenario, agent: Agent, counters: Sequence[str]) -> None:
        member = scenario.members[agent.name]
        controller, layout = member.controller, agent.bus.layout
        self.agent, self.settings = agent, controller.pittsburgh
        self.stream = Stream(scenario.seed, f"{agent.name}/evolution")
        start = controller.starting_rules() or RuleFile(KIND, ())
        self.breeder = Breeder(self.settings, start, layout, controller.holland.memory, self.stream)
        self.worth = _worth(scenario, agent.name, counters)
        shape = {"max_rules": self.settings.max_rules, "conditions": self.breeder.operators.conditions}
        holland = controller.holland.model_copy(update=shape | {"initial_rules": 0})
        frozen = controller.model_copy(update={"holland": holland, "rules": None})
        self.trial = scenario.model_copy(update={"robot": member.robot, "controller": frozen, "robots": {}})
        self.scores: list[float] = []  # of each generation's champion
        # For each generation, the mean score and the length of each list, the best first.
        self.history: list[Sequence[tuple[float, int]]] = []
        self.steps, self.interrupt = 0, Event()

    def advance(self, jobs: int) -> None:
        """One run is mostly luck, so after each round the better half goes on to more worlds."""
        breeder, elite = self.breeder, self.settings.elite
        progress = (len(self.scores) + 1) / self.settings.generations
        totals, means, met = np.zeros(self.settings.population), np.zeros(self.settings.population), 0
        ranking, racing = list(range(len(totals))), len(totals)
        for worlds in self.rounds(progress):
            if met:
                ranking.sort(key=lambda runner: runner >= elite)  # the elite have earned every round
                racing = max(racing // 2, min(racing, 2 * elite))
            runners, met = ranking[:racing], met + worlds
            totals[runners] += self.score(runners, worlds, jobs)
            means[runners] = totals[runners] / met
            ranking[:racing] = breeder.rank({runner: means[runner] for runner in runners}, progress)
        self.scores.append(float(means[ranking[0]]))
        self.history.append([(float(means[number]), len(breeder.entries(number))) for number in ranking])
        self.agent.controller.load(breeder.rules(ranking[0]))
        breeder.breed(ranking)

    def rounds(self, progress: float) -> list[int]:
        """The worlds in each round of this generation.

        At first there are few: luck keeps bold lists alive, which would lose to safe ones that only circle.
        """
        settings = self.settings
        rounds = [number * settings.worlds for number in range(1, math.ceil(settings.rounds * progress) + 1)]
        return [*rounds, settings.final_worlds] if progress == 1 and settings.final_worlds else rounds

    def score(self, numbers: Sequence[int], worlds: int, jobs: int) -> Floats:
        """Each list's summed score. All meet the same new worlds, and no run depends on another."""
        lists = [self.breeder.entries(number) for number in numbers]
        seeds = [self.stream.below(2**31 - 1) for _ in range(worlds)]
        size = -(-len(lists) * min(worlds, jobs) // jobs)
        tasks = [
            (seed, lists[first : first + size]) for seed in seeds for first in range(0, len(lists), size)
        ]
        with ThreadPoolExecutor(jobs) as pool:  # the compiled loop releases the interpreter's lock
            scores: Floats = np.concatenate(list(pool.map(lambda task: self.run(*task), tasks)))
        self.steps += len(scores) * self.settings.steps
        return np.array([math.fsum(column) for column in scores.reshape(worlds, -1).T])

    def run(self, seed: int, lists: Sequence[Genome]) -> list[float]:
        scenario, mark, scores = self.trial.with_seed(seed), None, []
        for entries in lists:
            if self.interrupt.is_set():
                raise _AbandonedError
            if mark:
                mark.rewind()
            else:
                loop = assemble(scenario)
                (agent,) = loop.agents
                parts = (loop.world, *agent.detectors, *agent.effectors, agent.reward)
                mark = None if any(map(calls_python, parts)) else Mark(loop)
            fill(cast(Holland, agent.controller).population, entries)
            loop.run(self.settings.steps)
            counts = loop.world.counts[0]
            span = self.settings.steps if self.settings.score == "step" else max(1, counts[EPISODES])
            scores.append(math.fsum(counts * self.worth) / span)
        return scores


def _worth(scenario: Scenario, robot: str, counters: Sequence[str]) -> Floats:
    """What one unit of each counter adds to a score."""
    bonus = scenario.members[robot].controller.pittsburgh.bonus
    counts = [metric.name for metric in scenario.world.metrics() if metric.name in counters]
    scenario.refuse(
        (
            scenario.key_of(robot, "controller", "pittsburgh", "bonus", name),
            f"unknown count; {nearest(name, counts)}",
        )
        for name in bonus
        if name not in counts
    )
    return np.array([bonus.get(counter, 0.0) + (counter == "reward") for counter in counters])


class Evolution:
    """The training, before a run, of every robot whose controller is `pittsburgh`."""

    def __init__(self, scenario: Scenario, agents: Sequence[Agent], counters: Sequence[str]) -> None:
        from joblib import cpu_count

        self.lineages = [Lineage(scenario, agent, counters) for agent in agents]
        self.generation, self.generations = 0, max(line.settings.generations for line in self.lineages)
        self.steps = 0
        self.jobs: int = cpu_count()  # it changes only the speed

    @property
    def finished(self) -> bool:
        return self.generation >= self.generations

    def advance(self, interrupt: Event | None = None) -> None:
        """Breed one generation and give each robot its champion or, if interrupted, go back to its start."""
        before = self.remember()
        try:
            for lineage in self.lineages:
                if self.generation < lineage.settings.generations:
                    lineage.interrupt = interrupt or Event()
                    lineage.advance(self.jobs)
        except _AbandonedError:
            return self.recall(before)
        self.generation += 1
        self.steps = sum(lineage.steps for lineage in self.lineages)

    def remember(self) -> Any:
        lineages = [
            {
                "steps": lineage.steps,
                "scores": [*lineage.scores],
                "history": [*lineage.history],
                "breeder": lineage.breeder.remember(),
            }
            for lineage in self.lineages
        ]
        return {"generation": self.generation, "lineages": lineages}

    def recall(self, memo: Any) -> None:
        for lineage, saved in zip(self.lineages, memo["lineages"], strict=True):
            lineage.steps, lineage.scores = int(saved["steps"]), list(saved["scores"])
            lineage.history = list(saved.get("history", ()))
            lineage.breeder.recall(saved["breeder"])
        self.generation, self.steps = int(memo["generation"]), sum(line.steps for line in self.lineages)


def evolution_for(scenario: Scenario, agents: Sequence[Agent], counters: Sequence[str]) -> Evolution | None:
    controllers = (member.controller for member in scenario.members.values())
    evolving = [agent for agent, c in zip(agents, controllers) if c.evolving and not c.freeze]
    return Evolution(scenario, evolving, counters) if evolving else None
