"""Learn, condense, and print the table of docs/export.md.

python benchmarks/condense.py [--seeds N] [SCENARIO...]
"""

import argparse
import time
from statistics import median

from animat.scenarios import Simulation, load
from animat.scenarios.condensing import condense

SCENARIOS = {
    "avoid": "forward",
    "turtlebot": "distance",
    "forage": "food",
    "aliased-maze": "steps_to_food",
    "multiplexer": "accuracy",
    "xcs-avoid": "forward",
}


def measure(name, seed):
    scenario = load(name, {"seed": seed})
    learning = Simulation(scenario)
    learning.step(scenario.steps)
    rules, started = learning.agents[0].controller.rules(), time.process_time()
    found = condense(rules, scenario)
    before, after, metric = found.original_figures, found.figures, SCENARIOS[name]
    return {
        "rules": len(rules.rules),
        "condensed": len(found.rules.rules),
        "agreement": 100 * found.agreement,
        "change": 100 * (after[metric] - before[metric]) / (before[metric] or 1),
        "collisions before": before.get("collisions", 0) / 2.5,
        "collisions after": after.get("collisions", 0) / 2.5,
        "seconds": time.process_time() - started,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help=f"any of {', '.join(SCENARIOS)}")
    parser.add_argument("--seeds", type=int, default=10, help="how many")
    options = parser.parse_args()
    print("| Scenario | Rules | Condensed | Agreement, % | Change, % | Collisions per 1,000 | Seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in options.names or SCENARIOS:
        runs = [measure(name, seed) for seed in range(options.seeds)]

        def cell(key, form, spread=False, runs=runs):
            values = [run[key] for run in runs]
            return f"{median(values):{form}}" + f" ({min(values):{form}} to {max(values):{form}})" * spread

        cells = (
            f"`{name}`",
            cell("rules", ",.0f"),
            cell("condensed", ".0f", spread=True),
            cell("agreement", ".2f", spread=True),
            f"`{SCENARIOS[name]}` {cell('change', '+.1f', spread=True)}",
            f"{cell('collisions before', '.1f')}, then {cell('collisions after', '.1f')}",
            cell("seconds", ".1f"),
        )
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
