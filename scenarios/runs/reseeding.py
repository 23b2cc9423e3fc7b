"""Start a simulation again on another seed, in place."""

from animat.scenarios.runs.simulation import Simulation


class Reseeder:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        simulation.mark()

    def reseed(self, seed: int) -> bool:
        return self.simulation.reset(seed)
