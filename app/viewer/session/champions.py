"""While rule lists are being bred, show the latest champion in a second copy of the world."""

from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event

from animat.app.viewer.session.session import Session
from animat.scenarios.runs.evolution import Evolution
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.events import MAX_STEPS
from animat.scenarios.spec.schema import Scenario


class ChampionPreview:
    """A generation takes longer than a frame, so it is bred in a thread. The run itself waits at step 0."""

    def __init__(self, simulation: Simulation, training: Evolution) -> None:
        self.simulation, self.training = simulation, training
        self.evolving = {lineage.agent.name for lineage in training.lineages}
        self.session = Session(Simulation(_preview(simulation.scenario, self.evolving)))
        self.session.replay.keyframes = None  # a new champion is no edit, so its steps could not be repeated
        self.generation = training.generation
        self._thread, self._leaving = ThreadPoolExecutor(1), Event()
        self._breeding: Future[None] | None = None

    @property
    def label(self) -> str:
        return f"champion of generation {self.generation} of {self.training.generations}"

    def between_generations(self) -> bool:
        """Whether the run may be touched now. A champion that has just been bred takes over the preview."""
        if self._breeding and self._breeding.done():
            self._breeding.result()
            self._breeding, self.generation = None, self.training.generation
            for bred, shown in zip(self.simulation.agents, self.session.simulation.agents):
                if bred.name in self.evolving and (rules := bred.controller.rules()):
                    shown.controller.load(rules)
            self.session.forget_rules()
            self.session.next_cycle()
        return self._breeding is None

    def breed(self) -> None:
        self._breeding = self._thread.submit(self.simulation.train, self._leaving)

    def close(self) -> None:
        self._leaving.set()
        self._thread.shutdown()
        self.between_generations()


def _preview(scenario: Scenario, evolving: set[str]) -> Scenario:
    """The same with no end, no events and no evolution of its own."""
    robots = {
        name: member.model_copy(update={"controller": member.controller.model_copy(update={"freeze": True})})
        if name in evolving
        else member
        for name, member in scenario.members.items()
    }
    return scenario.model_copy(update={"steps": MAX_STEPS, "events": (), "robots": robots})
