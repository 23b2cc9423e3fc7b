"""Run one seed, and read off what each expectation is about."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

from animat.interfaces.arena.settings import GOAL_METRICS
from animat.interfaces.metrics import WINDOW, Metric
from animat.scenarios.evaluation import trained
from animat.scenarios.runs.episodes import Episode, Examiner, mean_cells, metric_over, success_rate
from animat.scenarios.runs.jobs import having_goals, players
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.expectations import Expectation
from animat.scenarios.spec.schema import Scenario

Reading = float | str  # a value, or why there is none


@dataclass(frozen=True)
class Measurement:
    digest: str
    readings: tuple[dict[str, Reading], ...]  # for each expectation, by robot
    firings: tuple[int, ...]  # of each event


def measure(scenario: Scenario) -> Measurement:
    simulation = Simulation(scenario)
    with closing(simulation.world):
        simulation.step(scenario.steps)
    unseen = dict.fromkeys(expectation.held_out for expectation in scenario.expect)
    episodes = {
        worlds: list(Examiner(scenario, worlds).run(trained(simulation))) for worlds in unseen if worlds
    }
    readings = tuple(
        {
            agent.name: read_held_out(scenario, expectation, episodes[expectation.held_out], agent.name)
            if expectation.held_out
            else _read(simulation, expectation, robot)
            for robot, agent in enumerate(simulation.agents)
            if agent.name in names
        }
        for expectation in scenario.expect
        for names in [_subjects(scenario, expectation)]
    )
    return Measurement(simulation.digest(), readings, tuple(simulation.timeline.firings))


def _subjects(scenario: Scenario, expectation: Expectation) -> set[str]:
    """The robots that must meet it. One that has no part in the task cannot fail at it."""
    names = list(scenario.members)
    if expectation.digest or expectation.robot:
        return {expectation.robot} if expectation.robot else set()
    if expectation.held_out:
        return {names[robot] for robot in players(scenario)}
    of_goal = expectation.metric in [metric.name for metric in GOAL_METRICS]
    return {name for name, goal in zip(names, having_goals(scenario)) if goal or not of_goal}


def read_held_out(
    scenario: Scenario, expectation: Expectation, episodes: Sequence[Episode], robot: str
) -> Reading:
    own = [episode for episode in episodes if episode.robot == robot]
    if not own:
        return "it has no part in the task, so its episodes do not count"
    if expectation.metric == "success_rate":
        return success_rate(own)
    if expectation.metric == "cells" and not expectation.per:
        return mean_cells(own)
    metric = scenario.metrics[str(expectation.metric)]
    return _reading(metric, metric_over(metric, own), expectation.per, sum(episode.steps for episode in own))


def _read(simulation: Simulation, expectation: Expectation, robot: int) -> Reading:
    start, end = expectation.span(simulation.scenario.steps)
    log, cut_short = simulation.log, end > simulation.steps
    if expectation.reaches:
        counts = simulation.world.counts if cut_short else log.at(end)
        return float(counts[robot, simulation.world.counters.index(f"entered:{expectation.reaches}")])
    if cut_short:
        return f"stopped at step {simulation.steps:,}, before the span's end"
    metric = simulation.scenario.metrics[str(expectation.metric)]
    if metric not in simulation.reported(robot):
        return f"the {simulation.members[robot].controller.kind} controller has no {metric.name}"
    # A least value is known only for each window, so it is the least of those that the span touches.
    inner = range(start - start % WINDOW + WINDOW, end, WINDOW) if metric.least else ()
    spans = pairwise([start, *inner, end])
    values = (metric.of(simulation.gains(robot, log.at(a), log.at(b))) for a, b in spans)
    value = min((value for value in values if value is not None), default=None)
    return _reading(metric, value, expectation.per, end - start)


def _reading(metric: Metric, value: float | None, per: int | None, steps: int) -> Reading:
    if value is None:
        return f"{metric.name} is undefined, since there were no {metric.over.replace('_', ' ')}"
    if not math.isfinite(value):
        return f"{metric.name} is {value}"
    return value * per / steps if per else value
