"""Learning that happens before a run, in other copies of its world."""

from typing import TYPE_CHECKING, Any, Protocol

from animat.scenarios.evolution import Evolution

if TYPE_CHECKING:
    from animat.scenarios.simulation import Simulation


class Training(Protocol):
    generation: int
    generations: int
    steps: int  # simulated so far

    @property
    def finished(self) -> bool: ...

    def advance(self) -> None:
        """Score and breed one generation, and load its champion into the simulation's robot."""

    def remember(self) -> Any:
        """Its state as JSON data, for a checkpoint."""

    def recall(self, memo: Any) -> None: ...


def training_for(simulation: "Simulation") -> Training | None:
    evolving = [
        agent
        for agent, member in zip(simulation.agents, simulation.members)
        if member.controller.kind == "pittsburgh" and not member.controller.freeze
    ]
    return Evolution(simulation.scenario, evolving, simulation.world.counters) if evolving else None
