"""The table of docs/navigation.md: Holland's system beside hand-written and random controls.

python benchmarks/navigation.py [--seeds N]
"""

import argparse
from statistics import median

import navigators  # noqa: F401  (registers the controls)

from animat.scenarios import Simulation, load
from animat.scenarios.spec.loading import for_every_robot, revise

SCENARIOS = {"rooms": "bug", "u-trap": "bug", "swap-ends": "keep-right"}
CONTROL_STEPS = 20_000  # a control does not learn, so it needs only the span that is measured


def last_fifth(scenario, steps, span):
    """The worse robot's success rate, path efficiency and collisions in 1,000 steps."""
    simulation = Simulation(scenario)
    simulation.step(steps - span)
    before = simulation.world.counts.copy()
    simulation.step(span)
    rows = []
    for gains in simulation.world.counts - before:
        counts = dict(zip(simulation.world.counters, gains))
        success, efficiency = (
            scenario.metrics[name].of(counts) for name in ("success_rate", "path_efficiency")
        )
        rows.append((success, efficiency, 1000 * counts["collisions"] / span))
    return min(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("scenarios", nargs="*", default=[*SCENARIOS])
    arguments = parser.parse_args()
    print("| Scenario | Controller | Success | Worst seed | Path efficiency | Collisions in 1,000 |")
    print("|---|---|--:|--:|--:|--:|")
    for name in arguments.scenarios:
        for kind in ("holland", SCENARIOS[name], "random"):
            scenario = load(name)
            scenario = revise(scenario, for_every_robot(scenario, {"controller.kind": kind}))
            steps, span = (scenario.steps, scenario.steps // 5) if kind == "holland" else (CONTROL_STEPS,) * 2
            rows = [last_fifth(scenario.with_seed(seed), steps, span) for seed in range(arguments.seeds)]
            success, efficiency, collisions = map(median, zip(*rows))
            cells = (f"{success:.0%}", f"{min(rows)[0]:.0%}", f"{efficiency:.2f}", f"{collisions:.1f}")
            print(f"| `{name}` | `{kind}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
