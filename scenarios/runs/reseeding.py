"""Start a simulation again on another seed, in place, with its events and its log."""

from animat.scenarios.runs.restart import Restart
from animat.scenarios.runs.simulation import Simulation


class Reseeder:
    """Make it before the first step."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self._members = simulation, list(simulation.members)
        # A learner may draw its first rules from the seed, and an event at step 0 has already left its mark.
        learns = any(member.controller.learning for member in self._members)
        self._restart = None if learns or simulation.timeline.fired else Restart(simulation.loop)

    def reseed(self, seed: int) -> bool:
        """Make it what this seed would build. False means that it cannot be, and must be thrown away."""
        simulation, timeline = self.simulation, self.simulation.timeline
        if self._restart is None or simulation.members != self._members or not self._restart.reseed(seed):
            return False
        simulation.scenario = simulation.scenario.with_seed(seed)
        simulation.stopped, simulation.seconds = False, 0.0
        simulation.observers.clear()
        simulation.pauses.clear()
        simulation.log.marked.clear()
        if timeline.fired:
            timeline.restore(0, (), [0] * len(timeline.firings))
        simulation.attend()
        return True
