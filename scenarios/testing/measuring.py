"""Run one seed, and read off what each expectation is about."""

import math
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

from animat.interfaces.metrics import WINDOW, Metric
from animat.scenarios.evaluation import trained
from animat.scenarios.runs.episodes import Episode, Examiner, metric_over, success_rate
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
            if expectation.robot in (None, agent.name) and not expectation.digest
        }
        for expectation in scenario.expect
    )
    return Measurement(simulation.digest(), readings, tuple(simulation.timeline.firings))


def read_held_out(
    scenario: Scenario, expectation: Expectation, episodes: Sequence[Episode], robot: str
) -> Reading:
    own = [episode for episode in episodes if episode.robot == robot]
    if expectation.metric == "success_rate":
        return success_rate(own)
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
    values = (
        metric.of(log.gains(log.at(a)[robot], log.at(b)[robot])) for a, b in pairwise([start, *inner, end])
    )
    value = min((value for value in values if value is not None), default=None)
    return _reading(metric, value, expectation.per, end - start)


def _reading(metric: Metric, value: float | None, per: int | None, steps: int) -> Reading:
    if value is None:
        return f"{metric.name} is undefined, since there were no {metric.over.replace('_', ' ')}"
    if not math.isfinite(value):
        return f"{metric.name} is {value}"
    return value * per / steps if per else value
