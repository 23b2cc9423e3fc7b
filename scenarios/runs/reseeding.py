"""Start a simulation again on another seed, in place: far quicker than building it."""

from animat.jit.random import Stream
from animat.jit.rewind import Mark, calls_python, reachable
from animat.scenarios.runs.simulation import Simulation


class Reseeder:
    """Make it before the first step. It rewinds the robots, and leaves the world to reseed itself."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, self._members = simulation, list(simulation.members)
        in_world = {id(state) for state in reachable(simulation.world)}
        parts = [state for state in reachable(simulation.loop) if id(state) not in in_world]
        self._streams = [part for part in parts if isinstance(part, Stream)]
        # A learner may draw its first rules from the seed, and a plug-in may keep anything anywhere.
        learns = any(member.controller.learning for member in self._members)
        plain = not learns and not any(map(calls_python, parts))
        self._mark = Mark(simulation.loop, without=simulation.world) if plain else None

    def reseed(self, seed: int) -> bool:
        """Make it what this seed would build. False means that it cannot be, and must be thrown away."""
        simulation = self.simulation
        if self._mark is None or simulation.timeline.fired or simulation.members != self._members:
            return False
        self._mark.rewind()
        if not simulation.world.reseed(seed):
            return False
        for stream in self._streams:
            stream.reseed(seed)
        simulation.scenario = simulation.scenario.with_seed(seed)
        simulation.stopped, simulation.seconds = False, 0.0
        simulation.observers.clear()
        simulation.pauses.clear()
        simulation.log.marked.clear()
        simulation.attend()
        return True
