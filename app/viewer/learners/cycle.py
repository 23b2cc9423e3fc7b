"""Take one step with its record, keeping all that is needed to show it phase by phase afterwards."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from animat.app.viewer.learners.rule_list import RuleList
from animat.app.viewer.worlds.moment import Moment, Outcome, capture
from animat.interfaces.trail import BUMPED, COMMAND, ENDED, X, Y
from animat.scenarios.runs.simulation import Simulation

DETECT, MATCH, BID, ACT, PAY, BREED = range(6)


@dataclass(frozen=True)
class Cycle:
    frozen: bool
    before: Moment
    inputs: list[str]
    readings: list[float]
    rules_before: RuleList | None
    record: Any  # the learner's own
    commands: list[int]
    amounts: list[float]
    outcome: Outcome
    gained: dict[str, float]  # by counter
    rules_after: RuleList | None
    unpaid: float | None  # the reward of the step before, unless that ended an episode

    @property
    def step(self) -> int:
        return self.before.steps + 1

    @property
    def failed(self) -> bool:
        """A collision or, in a world that has none, a trial that failed."""
        if "collisions" in self.gained:
            return self.gained["collisions"] > 0
        return self.gained["trials"] > self.gained["successes"]


def take_cycle(
    simulation: Simulation, robot: int, rules: Callable[[], RuleList | None], step: Callable[[], None]
) -> Cycle:
    agent = simulation.agents[robot]
    controller, bus = agent.controller, agent.bus
    simulation.loop.sense()  # early, which the coming step then need not do
    before, inputs, readings = capture(simulation, robot), bus.messages(), bus.readings.tolist()
    counted, rules_before, frozen = simulation.world.counts[robot].copy(), rules(), controller.frozen
    unpaid = agent.last_reward if agent.episode_steps else None
    was_recording, controller.recording = controller.recording, True
    try:
        step()
    finally:
        controller.recording = was_recording
    (row,) = simulation.recent(robot, before.steps, before.steps + 1).tolist()
    return Cycle(
        frozen=frozen,
        before=before,
        inputs=inputs,
        readings=readings,
        rules_before=rules_before,
        record=controller.record(),
        commands=controller.output.commands.tolist(),
        amounts=bus.amounts.tolist(),
        outcome=Outcome(
            int(row[COMMAND]), agent.last_reward, (row[X], row[Y]), bool(row[ENDED]), bool(row[BUMPED])
        ),
        gained=simulation.log.gains(counted, simulation.world.counts[robot]),
        rules_after=rules(),
        unpaid=unpaid,
    )
