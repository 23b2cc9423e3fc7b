"""Frozen controllers in worlds of their own, one episode in each."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np

from animat.cfs.controller import Controller
from animat.cfs.rulefile import RuleFile
from animat.files.shell import short_path
from animat.interfaces.agent import Agent
from animat.interfaces.alarm import Alarm
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.loop import Loop
from animat.interfaces.metrics import EPISODES, SUCCESSES, WINDOW, Metric
from animat.interfaces.plugins.adapters import PluginController
from animat.jit.random import Stream
from animat.jit.snapshot import restore, snapshot, walk
from animat.scenarios.runs.assembly import assemble
from animat.scenarios.spec.held_out import EPISODE_STEPS, FRESH_WORLDS, HeldOut
from animat.scenarios.spec.loading import for_every_robot, revise
from animat.scenarios.spec.schema import Scenario

# The first seeds of the worlds that rules are tested in, and of those that the best rules are chosen in.
# A list of seeds stops short of both, so no test or sweep trains in them.
TEST_SEEDS, CHOICE_SEEDS = 10**18, 2 * 10**18

Learned = RuleFile | str | None  # a learner's rules, a plug-in controller's state, or nothing
Outcome = Literal["goal", "collision", "timeout", "ended"]


def learned_by(agent: Agent) -> Learned:
    """Raises InputError if a plug-in controller does not say how to save what it has learned."""
    controller = agent.controller
    return controller.holder.remember() if isinstance(controller, PluginController) else controller.rules()


def teach(agent: Agent, learned: Learned) -> None:
    if isinstance(learned, RuleFile):
        agent.controller.load(learned)
    elif learned and isinstance(agent.controller, PluginController):
        agent.controller.holder.recall(learned)


def frozen_keys(scenario: Scenario) -> dict[str, Any]:
    """Overrides that leave the world as it begins, laid out by the run's seed, and stop all learning."""
    keys = for_every_robot(scenario, {"controller.freeze": True})
    keys |= {"events": []} if scenario.events else {}
    keys |= {"world.seed": None} if getattr(scenario.world, "seed", None) is not None else {}
    # A world that is renewed every so many steps must stay as it is for a whole episode.
    return keys | ({"world.renew": True} if type(getattr(scenario.world, "renew", None)) is int else {})


@dataclass(frozen=True)
class Episode:
    """One robot's first episode in one world."""

    course: Path | None
    seed: int
    robot: str
    outcome: Outcome
    success: bool  # it reached the goal or, where there is none, lasted without a collision
    steps: int
    first_collision: int | None  # the step, counted from 1
    counts: dict[str, float]


def success_rate(episodes: Sequence[Episode]) -> float:
    return sum(episode.success for episode in episodes) / len(episodes)


def mean_reward(episodes: Sequence[Episode]) -> float:
    return math.fsum(episode.counts["reward"] for episode in episodes) / len(episodes)


def metric_over(metric: Metric, episodes: Sequence[Episode]) -> float | None:
    """As if the episodes were one run."""
    if metric.least:
        values = (metric.of(episode.counts) for episode in episodes)
        return min((value for value in values if value is not None), default=None)
    totals: Counter[str] = Counter()
    for episode in episodes:
        totals.update(episode.counts)
    return metric.of(totals)


class _Loaded:
    """A controller that serves for every episode, since loading rules takes far longer than an episode."""

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.saved = [(part, snapshot(part)) for part in (controller.bus, controller)]

    @staticmethod
    def suits(controller: Controller, seed: int) -> bool:
        """Whether another seed would have built it just the same, as it has drawn no random number yet."""
        return all(stream.counter == Stream(seed, stream.name).counter for stream in _streams(controller))

    def rewound(self, seed: int) -> Controller:
        for part, values in self.saved:
            restore(part, values)
        for stream in _streams(self.controller):
            stream.reseed(seed)
        return self.controller


def _streams(controller: Controller) -> list[Stream]:
    return [part for _, part in walk(controller) if isinstance(part, Stream)]


class Examiner:
    """Puts any rules through the same worlds. Each episode is just what a run with its seed would show."""

    def __init__(self, scenario: Scenario, worlds: HeldOut, first_seed: int = TEST_SEEDS) -> None:
        self.scenario, self.steps = scenario, worlds.steps
        courses: Sequence[Path | None] = worlds.courses or [None]
        repeats = worlds.repeats or (1 if worlds.courses else FRESH_WORLDS)
        # A course has the same seeds wherever it stands in the list.
        self.worlds = [(course, first_seed + repeat) for course in courses for repeat in range(repeats)]
        plain: dict[str, Any] = {"expect": [], "keep_best": None}
        self._scenarios = {course: revise(scenario, self._keys(course) | plain) for course in courses}
        self.has_goal = any(each.has_goal for each in self._scenarios.values())

    def _keys(self, course: Path | None) -> dict[str, Any]:
        return frozen_keys(self.scenario) | ({"world.courses": [str(course)]} if course else {})

    def scenario_of(self, episode: Episode, overrides: dict[str, Any] | None = None) -> Scenario:
        """The scenario whose run is this episode, if it starts from the same rules."""
        keys = (
            self._keys(episode.course and short_path(episode.course))
            | (overrides or {})
            | {"steps": episode.steps, "seed": episode.seed}
        )
        return revise(self.scenario, keys)

    def run(self, learned: Sequence[Learned]) -> Iterator[Episode]:
        """`learned` has an entry for each robot."""
        rules = [lesson if isinstance(lesson, RuleFile) else None for lesson in learned]
        loaded: dict[int, _Loaded] = {}
        for course, seed in self.worlds:
            scenario = self._scenarios[course].with_seed(seed)
            loop = assemble(scenario, rules, {robot: kept.rewound(seed) for robot, kept in loaded.items()})
            for robot, agent in enumerate(loop.agents):
                if rules[robot] is None:
                    teach(agent, learned[robot])
                elif robot not in loaded and _Loaded.suits(agent.controller, seed):
                    loaded[robot] = _Loaded(agent.controller)
            with closing(loop.world):
                for robot, outcome, collision, counts in _play(loop, self._limit(loop), scenario):
                    if collision and not self.has_goal:
                        outcome = "collision"
                    success = outcome == ("goal" if self.has_goal else "timeout")
                    name = loop.agents[robot].name
                    yield Episode(course, seed, name, outcome, success, loop.steps, collision, counts)

    def _limit(self, loop: Loop) -> int:
        world = loop.world
        return self.steps or (isinstance(world, ArenaWorld) and world.course.time_limit) or EPISODE_STEPS


def _play(
    loop: Loop, limit: int, scenario: Scenario
) -> Iterator[tuple[int, Outcome, int | None, dict[str, float]]]:
    """Each robot as its first episode ends: how, the step of its first collision, and its counts."""
    world, playing = loop.world, set(range(len(loop.agents)))
    watched = [EPISODES, *(n for n, counter in enumerate(world.counters) if counter == "collisions")]
    loop.alarms = tuple(Alarm(robot, counter) for robot in playing for counter in watched)
    first_collisions: dict[int, int] = {}
    window_ends = [0 * world.counts]
    while playing:
        loop.run(min(limit - loop.steps, WINDOW - loop.steps % WINDOW))
        for robot in sorted(playing):
            counts = dict(zip(world.counters, world.counts[robot].tolist()))
            if counts.get("collisions"):
                first_collisions.setdefault(robot, loop.steps)
            if counts["episodes"] or loop.steps >= limit:
                playing.remove(robot)
                windows = np.diff([ends[robot] for ends in (*window_ends, world.counts)], axis=0)
                for metric in (metric for metric in scenario.world_metrics if metric.least):
                    least = windows[:, world.counters.index(metric.name)].min()
                    counts |= {metric.name: float(least), metric.over: 1.0}
                outcome = _outcome(loop, robot) if counts["episodes"] else "timeout"
                yield robot, outcome, first_collisions.get(robot), counts
        if loop.steps % WINDOW == 0:
            window_ends.append(world.counts.copy())


def _outcome(loop: Loop, robot: int) -> Outcome:
    """How a robot's first episode has just ended."""
    if isinstance(loop.world, ArenaWorld):
        return cast(Outcome, loop.world.trackers[robot].outcome)
    if loop.world.counts[robot, SUCCESSES]:
        return "goal"
    return "ended" if loop.agents[robot].status.terminated else "timeout"
