"""What evaluation costs, and what keeping the best rules buys.

python benchmarks/evaluation.py   prints the table of docs/evaluation.md
"""

import statistics
import tempfile
from pathlib import Path

from table import Row
from timing import seconds

from animat.scenarios import Simulation, evaluate, load, run
from animat.scenarios.runs.episodes import Examiner, learned_by, success_rate
from animat.scenarios.spec.held_out import HeldOut

SEEDS = range(10)
KEEP_BEST = {"every": 5000, "repeats": 40}
UNSEEN = HeldOut(repeats=100)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "goal.rules")
        run(load("goal"), save_rules=rules)
        scenario = load("goal", {"controller.rules": rules})
        few, many = (seconds(lambda n=n: evaluate(scenario, repeats=n), 3) for n in (100, 1000))
    yield Row(
        "evaluating `goal` in 1,000 worlds",
        f"{many:.1f} s",
        f"100 worlds: {few:.2f} s",
        many / few,
        11,
        at_most=True,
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
