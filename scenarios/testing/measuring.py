"""Run one seed, and read off what each expectation is about."""

import math
from dataclasses import dataclass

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
    simulation.step(scenario.steps)
    readings = tuple(
        {
            agent.name: _read(simulation, expectation, robot)
            for robot, agent in enumerate(simulation.agents)
            if expectation.robot in (None, agent.name) and not expectation.digest
        }
        for expectation in scenario.expect
    )
    return Measurement(simulation.digest(), readings, tuple(simulation.timeline.firings))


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
    value = metric.of(log.gains(log.at(start)[robot], log.at(end)[robot]))
    if value is None:
        return f"{metric.name} is undefined, since the span has no {metric.over.replace('_', ' ')}"
    if not math.isfinite(value):
        return f"{metric.name} is {value}"
    return value * expectation.per / (end - start) if expectation.per else value
