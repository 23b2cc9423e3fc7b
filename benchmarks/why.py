"""How many of a trained robot's turns `why` puts down to something near, and what an answer costs."""

import statistics
import time

from table import Row

from animat.interfaces.trail import COMMAND
from animat.scenarios import Simulation, load

SEEDS, STEPS = range(20), 1000


def turns(name: str, frozen: bool) -> Row:
    """Every turn counts, be it exploratory or a guess."""
    shares, named, seconds = [], [], 0.0
    for seed in SEEDS:
        simulation = Simulation(load(name, {"seed": seed}))
        simulation.step(simulation.scenario.steps)
        simulation.do("freeze" if frozen else "unfreeze")
        near = []
        for _ in range(STEPS):
            simulation.step()
            if simulation.recent(0, simulation.steps - 1, simulation.steps)[0, COMMAND]:
                began = time.process_time()
                near.append(any("near" in value for value in simulation.why().reasons.values()))
                seconds += time.process_time() - began
        shares.append(sum(near) / max(len(near), 1))
        named += near
    work = f"`why` in `{name}`, {'frozen' if frozen else 'still learning'}: turns that name something near"
    seeds = f"median seed {statistics.median(shares):.0%}, worst {min(shares):.0%}"
    ours = f"{sum(named):,}; {seeds}; {1000 * seconds / len(named):.1f} ms each"
    return Row(work, ours, f"{len(named):,} turns", sum(named) / len(named), 0.9)


def measure() -> list[Row]:
    return [turns(name, frozen) for name in ("avoid", "xcs-avoid") for frozen in (True, False)]


if __name__ == "__main__":
    print(*measure(), sep="\n")
