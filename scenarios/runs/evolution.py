"""Pittsburgh evolution: score each rule list as a frozen run in fresh copies of the scenario's world."""

import itertools
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock
from typing import Any, NamedTuple, cast

import numpy as np

from animat.cfs.holland.cycle import Holland
from animat.cfs.holland.storage import KIND
from animat.cfs.pittsburgh.breeder import Breeder
from animat.cfs.pittsburgh.genes import Genome
from animat.cfs.rulefile import RuleFile
from animat.files.errors import nearest
from animat.interfaces.agent import Agent
from animat.interfaces.metrics import EPISODES
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.scenarios.runs.stage import Stage
from animat.scenarios.spec.schema import Scenario


class _AbandonedError(Exception):
    """The generation under way was interrupted."""


class Standings(NamedTuple):
    ranking: list[int]  # the lists' numbers, the best first
    means: list[float]  # each one's mean score over the worlds that it met
    runs: int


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
        alone = {"robot": member.robot, "controller": frozen, "robots": {}, "events": (), "expect": ()}
        self.scenario = scenario.model_copy(update=alone)
        self.stages: list[Stage] = []  # one for each thread
        self.scores: list[float] = []  # of each generation's champion
        # For each generation, the mean score and the length of each list, the best first.
        self.history: list[Sequence[tuple[float, int]]] = []
        self.steps = 0

    def race(self, scorer: "Scorer") -> Standings:
        """One run is mostly luck, so after each round the better half goes on to more worlds."""
        elite, lists = self.settings.elite, self.settings.population
        progress = (len(self.scores) + 1) / self.settings.generations
        totals, means = np.zeros(lists), np.zeros(lists)
        ranking, racing, met, runs = list(range(lists)), lists, 0, 0
        for worlds in self.rounds(progress):
            if met:
                ranking.sort(key=lambda number: number >= elite)  # the elite have earned every round
                racing = max(racing // 2, min(racing, 2 * elite))
            numbers, met, runs = ranking[:racing], met + worlds, runs + racing * worlds
            seeds = [self.stream.below(2**31 - 1) for _ in range(worlds)]
            totals[numbers] += scorer.score(self, numbers, seeds)
            means[numbers] = totals[numbers] / met
            ranking[:racing] = self.breeder.rank({number: means[number] for number in numbers}, progress)
        return Standings(ranking, means.tolist(), runs)

    def conclude(self, standings: Standings) -> None:
        """Give the robot the champion, and go on to the next generation."""
        breeder, (ranking, means, runs) = self.breeder, standings
        self.steps += runs * self.settings.steps
        self.scores.append(means[ranking[0]])
        self.history.append([(means[number], len(breeder.entries(number))) for number in ranking])
        self.agent.controller.load(breeder.rules(ranking[0]))
        breeder.breed(ranking)

    def rounds(self, progress: float) -> list[int]:
        """The worlds in each round of this generation.

        At first there are few: luck keeps bold lists alive, which would lose to safe ones that only circle.
        """
        settings = self.settings
        rounds = [number * settings.worlds for number in range(1, math.ceil(settings.rounds * progress) + 1)]
        return [*rounds, settings.final_worlds] if progress == 1 and settings.final_worlds else rounds

    def score(self, stage: Stage, rules: Genome, seed: int) -> float:
        stage.reset(seed)
        cast(Holland, stage.agents[0].controller).fill(rules)
        stage.loop.run(self.settings.steps)
        counts = stage.world.counts[0]
        span = self.settings.steps if self.settings.score == "step" else max(1, counts[EPISODES])
        return float(math.fsum(counts * self.worth) / span)


class Scorer:
    """Shares runs out among threads, since the compiled loop releases the interpreter's lock."""

    def __init__(self, jobs: int, interrupt: Event) -> None:
        self.jobs, self.interrupt = jobs, interrupt

    def score(self, lineage: Lineage, numbers: Sequence[int], seeds: Sequence[int]) -> list[float]:
        """Each list's summed score. All meet the same worlds, and no run depends on another."""
        scores = np.zeros((len(numbers), len(seeds)))
        runs, turn = itertools.product(range(len(numbers)), range(len(seeds))), Lock()

        def work(stage: Stage) -> None:
            while not self.interrupt.is_set():
                with turn:
                    if (run := next(runs, None)) is None:
                        return
                    rules = lineage.breeder.entries(numbers[run[0]])
                scores[run] = lineage.score(stage, rules, seeds[run[1]])
            raise _AbandonedError

        lineage.stages += [Stage(lineage.scenario) for _ in range(self.jobs - len(lineage.stages))]
        with ThreadPoolExecutor(self.jobs) as pool:
            list(pool.map(work, lineage.stages[: self.jobs]))
        return [math.fsum(row) for row in scores]


def _worth(scenario: Scenario, robot: str, counters: Sequence[str]) -> Floats:
    """What one unit of each counter adds to a score."""
    bonus = scenario.members[robot].controller.pittsburgh.bonus
    counts = [metric.name for metric in scenario.world_metrics if metric.name in counters]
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
        self.generation = 0
        self.generations: int = max(line.settings.generations for line in self.lineages)
        self.steps = 0
        self._memo: Any = None
        self.jobs: int = cpu_count()  # it changes only the speed

    @property
    def finished(self) -> bool:
        return self.generation >= self.generations

    def advance(self, interrupt: Event | None = None) -> None:
        """Breed one generation and give each robot its champion or, if interrupted, go back to its start."""
        racing = [line for line in self.lineages if self.generation < line.settings.generations]
        before = [(line.stream.counter, line.breeder.born[:]) for line in racing]
        try:
            standings = [line.race(Scorer(self.jobs, interrupt or Event())) for line in racing]
        except _AbandonedError:
            for line, (counter, born) in zip(racing, before):
                line.stream.counter, line.breeder.born = counter, born
            return
        for line, result in zip(racing, standings):
            line.conclude(result)
        self.generation, self._memo = self.generation + 1, None
        self.steps = sum(lineage.steps for lineage in self.lineages)
        for line in self.lineages if self.finished else ():
            while line.stages:
                line.stages.pop().world.close()

    def remember(self) -> Any:
        """It changes only between generations, and the viewer asks for it many times a second."""
        self._memo = self._memo or self._describe()
        return self._memo

    def _describe(self) -> Any:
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
        if memo is self._memo:
            return
        self._memo = None
        for lineage, saved in zip(self.lineages, memo["lineages"], strict=True):
            lineage.steps, lineage.scores = int(saved["steps"]), list(saved["scores"])
            lineage.history = [
                [(float(score), int(rules)) for score, rules in lists] for lists in saved.get("history", ())
            ]
            lineage.breeder.recall(saved["breeder"])
        self.generation, self.steps = int(memo["generation"]), sum(line.steps for line in self.lineages)


def evolution_for(scenario: Scenario, agents: Sequence[Agent], counters: Sequence[str]) -> Evolution | None:
    controllers = (member.controller for member in scenario.members.values())
    evolving = [agent for agent, c in zip(agents, controllers) if c.evolving and not c.freeze]
    return Evolution(scenario, evolving, counters) if evolving else None
