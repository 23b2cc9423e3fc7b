"""One run of a sweep: doing it, and what is kept of it."""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from animat.scenarios.runs.result import Figures, Result
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.stage import learned_by
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.sweeps.portrait import Portrait, Portraitist
from animat.scenarios.sweeps.scores import final_figures, unseen_figures
from animat.scenarios.workers.plugins import plugins_of

# A report replays its median runs to draw them. Runs that would be slow to replay are portrayed as they go.
LONG_RUN = 200_000  # steps


class Record(BaseModel, defer_build=True):
    """A line of `runs.jsonl`. It has a result or else an error."""

    variant: int = 0
    seed: int
    result: Result | None = None
    final: list[Figures] = []  # by robot
    unseen: list[Figures] = []
    error: str | None = None


@dataclass(frozen=True)
class Run:
    """A record, with the settings and the command that replay it."""

    variant: str
    settings: dict[str, Any]
    seed: int
    replay: str
    result: Result | None
    final: list[Figures]
    unseen: list[Figures]
    error: str | None

    def model_dump(self) -> dict[str, Any]:
        """Its line of `--json`: that of `animat run`, and more."""
        line = {"variant": self.variant, "settings": self.settings, "seed": self.seed}
        if self.result:
            line |= (result := self.result.model_dump())
            for span, robots in (("final", self.final), ("unseen", self.unseen)):
                for agent, figures in zip(result["agents"], robots):
                    agent[span] = figures
        return line | {"error": self.error, "replay": self.replay}


def record_of(simulation: Simulation, rooms: int = 0) -> Record:
    return Record(
        seed=simulation.scenario.seed,
        result=simulation.result(),
        final=final_figures(simulation),
        unseen=unseen_figures(simulation, rooms) if rooms else [],
    )


def perform(scenario: Scenario, rooms: int, portrayed: bool) -> tuple[Record, Portrait | None]:
    simulation = Simulation(scenario)
    costly = (
        scenario.steps * len(simulation.agents) >= LONG_RUN or simulation.training or plugins_of(scenario)
    )
    portraitist = Portraitist(simulation) if portrayed and costly else None
    with closing(simulation.world):
        simulation.step(scenario.steps)
    return record_of(simulation, rooms), portraitist.portrait() if portraitist else None


def rehearse(scenario: Scenario, rooms: int) -> None:
    """Meet the mistakes that show only once the world and the robots are built."""
    simulation = Simulation(scenario)
    simulation.world.close()
    for agent in simulation.agents:
        if rooms:
            learned_by(agent)
