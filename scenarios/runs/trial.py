"""Score one rule list after another, frozen, in a world that is built once."""

from typing import cast

from animat.cfs.holland.cycle import Holland
from animat.cfs.pittsburgh.genes import Genome
from animat.interfaces.loop import Loop
from animat.jit.arrays import Floats
from animat.scenarios.runs.assembly import assemble
from animat.scenarios.runs.restart import Restart
from animat.scenarios.spec.schema import Scenario


class Trial:
    """Each thread has its own."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._restart: Restart | None = None

    def run(self, rules: Genome, seed: int, steps: int) -> Floats:
        """The robot's counters at the end."""
        loop = self._loop(seed)
        cast(Holland, loop.agents[0].controller).fill(rules)
        loop.run(steps)
        return cast(Floats, loop.world.counts[0].copy())

    def _loop(self, seed: int) -> Loop:
        if not (self._restart and self._restart.reseed(seed)):
            self.close()
            self._restart = Restart(assemble(self.scenario.with_seed(seed)))
        return self._restart.loop

    def close(self) -> None:
        if self._restart:
            self._restart.loop.world.close()
