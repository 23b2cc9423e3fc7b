"""While rule lists are being bred, show the latest champion in a second copy of the world."""

from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event

from animat.app.viewer.session import Session
from animat.scenarios.runs.evolution import Evolution
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.events import MAX_STEPS
from animat.scenarios.spec.schema import Scenario


class Rehearsal:
    """A generation takes longer than a frame, so it is bred in a thread. The run itself waits at step 0."""

    def __init__(self, simulation: Simulation, training: Evolution) -> None:
        self.simulation, self.training = simulation, training
        stage = Simulation(_staged(simulation.scenario))
        self.session, self.generation = Session(stage), training.generation
        self._thread, self._leaving = ThreadPoolExecutor(1), Event()
        self._breeding: Future[None] | None = None

    @property
    def label(self) -> str:
        return f"champion of generation {self.generation} of {self.training.generations}"

    def between_generations(self) -> bool:
        """Whether the run may be touched now. A champion that has just been bred takes the stage."""
        if self._breeding and self._breeding.done():
            self._breeding.result()
            self._breeding, self.generation = None, self.training.generation
            run, stage = self.simulation, self.session.simulation
            for member, bred, shown in zip(run.members, run.agents, stage.agents):
                if member.controller.kind == "pittsburgh" and (rules := bred.controller.rules()):
                    shown.controller.load(rules)
            self.session.cycle = self.session.phase = self.session.selected = None
        return self._breeding is None

    def breed(self) -> None:
        self._breeding = self._thread.submit(self.simulation.train, self._leaving)

    def close(self) -> None:
        self._leaving.set()
        self._thread.shutdown()
        self.between_generations()


def _staged(scenario: Scenario) -> Scenario:
    """The same with no end, no events and no evolution of its own."""
    robots = {
        name: member.model_copy(update={"controller": member.controller.model_copy(update={"freeze": True})})
        if member.controller.kind == "pittsburgh"
        else member
        for name, member in scenario.members.items()
    }
    return scenario.model_copy(update={"steps": MAX_STEPS, "events": (), "robots": robots})
