"""Take one step with its record, keeping all that is needed to show it phase by phase afterwards."""

from dataclasses import dataclass
from typing import Any

from animat.app.viewer.census import Census, census_of
from animat.app.viewer.moment import Moment, Outcome, capture
from animat.cfs.layout import Layout
from animat.interfaces.trail import COMMAND, ENDED, X, Y
from animat.scenarios.runs.simulation import Simulation

DETECT, MATCH, BID, ACT, PAY, BREED = range(6)


@dataclass(frozen=True)
class Cycle:
    kind: str  # of controller
    layout: Layout
    frozen: bool
    before: Moment
    inputs: list[str]
    readings: list[float]
    rules_before: Census | None
    record: Any
    commands: list[int]
    amounts: list[float]
    outcome: Outcome
    gained: dict[str, float]  # by counter
    rules_after: Census | None

    @property
    def step(self) -> int:
        return self.before.steps + 1

    @property
    def mishap(self) -> bool:
        """A collision or, in a world that has none, a trial that failed."""
        if "collisions" in self.gained:
            return self.gained["collisions"] > 0
        return self.gained["trials"] > self.gained["successes"]


def take_cycle(simulation: Simulation, robot: int) -> Cycle:
    agent, counts = simulation.agents[robot], simulation.world.counts
    controller, bus = agent.controller, agent.bus
    simulation.loop.sense()  # early, which the coming step then need not do
    before, inputs, readings = capture(simulation, robot), bus.messages(), bus.readings.tolist()
    counted, rules, frozen = counts[robot].copy(), census_of(controller), controller.frozen
    controller.recording = True
    try:
        simulation.step()
    finally:
        controller.recording = False
    (row,) = simulation.recent(robot, before.steps, before.steps + 1).tolist()
    return Cycle(
        kind=simulation.members[robot].controller.kind,
        layout=bus.layout,
        frozen=frozen,
        before=before,
        inputs=inputs,
        readings=readings,
        rules_before=rules,
        record=controller.record(),
        commands=simulation.agents[robot].controller.output.commands.tolist(),
        amounts=bus.amounts.tolist(),
        outcome=Outcome(int(row[COMMAND]), agent.last_reward, (row[X], row[Y]), bool(row[ENDED])),
        gained=simulation.log.gains(counted, counts[robot]),
        rules_after=census_of(controller),
    )
