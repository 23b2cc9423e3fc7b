"""What evaluation costs, and what keeping the best rules buys.

python benchmarks/evaluation.py   prints the table of docs/testing.md
"""

import statistics
import tempfile
from pathlib import Path

from table import Row
from timing import seconds

from animat.scenarios import Simulation, evaluate, load, run
from animat.scenarios.runs.episodes import Examiner, success_rate
from animat.scenarios.runs.stage import learned_by
from animat.scenarios.spec.held_out import HeldOut

SEEDS = range(10)
KEEP_BEST = {"every": 5000, "repeats": 40}
UNSEEN = HeldOut(repeats=100)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "clutter.rules")
        run(load("clutter", {"steps": 200_000}), save_rules=rules)
        scenario = load("clutter", {"controller.rules": rules})
        cost = seconds(lambda: evaluate(scenario, repeats=500), 3) / 500
    yield Row(
        "an episode of `evaluate clutter`", f"{cost * 1e3:.2f} ms", "1.5 ms", cost / 1.5e-3, 1, at_most=True
    )


def success(scenario, learned):
    return success_rate(list(Examiner(scenario, UNSEEN).run(learned)))


def compare(name):
    """Success in unseen worlds, for each seed: with the last rules, with the best, and at random."""
    last, best = [], []
    for seed in SEEDS:
        simulation = Simulation(scenario := load(name, {"seed": seed, "keep_best": KEEP_BEST}))
        simulation.step(scenario.steps)
        last.append(success(scenario, [learned_by(simulation.agent())]))
        best.append(success(scenario, simulation.keeper.best_rules()))
    return {
        "last": last,
        "best": best,
        "random": [success(load(name, {"controller.kind": "random"}), [None])],
    }


if __name__ == "__main__":
    print("| Rules | Median | Worst seed |\n|---|--:|--:|")
    for rules, rates in compare("goal").items():
        print(f"| {rules} | {statistics.median(rates):.1%} | {min(rates):.0%} |")
