"""The errands: what a step costs, and how the learner compares with a hand-written controller and `random`.

python benchmarks/errands.py prints the table of docs/errands.md.
"""

import numpy as np
from table import Row
from timing import seconds

from animat.scenarios import Simulation, load
from animat.scenarios.spec.sources import LIBRARY

SEEDS = range(20)
THINGS = {
    "world.things": [
        {"label": "light", "moves": "wander"},
        {"label": "depot"},
        {"label": "parcel", "carry_to": "depot"},
    ],
    "world.levels": [{"name": "battery", "refill_at": "depot", "on_empty": "continue"}],
    "robot.detectors": ["ring", "body", "level", {"kind": "beacon", "target": "errand"}],
    "robot.reward": {"near": {"light": 1}, "towards": {"errand": 1}},
}
# For each scenario: the last steps that are scored, and the metrics.
SCORED = {
    "chase": (20_000, ("near:light", "near:predator", "collisions")),
    "recharge": (10_000, ("empty:battery", "refills:battery", "cells", "collisions")),
    "deliver": (20_000, ("loads", "collisions")),
}


def scores(name, keys):
    """For each seed, each metric for every 1,000 of the scored steps."""
    last, metrics = SCORED[name]
    for seed in SEEDS:
        simulation = Simulation(load(name, keys | {"seed": seed, "expect": []}))
        simulation.step(simulation.scenario.steps)
        windows = simulation.windows()[-last // 1000 :]
        yield [np.mean([window[metric] for window in windows]) for metric in metrics]


def main():
    print("| Scenario | For every 1,000 steps | Learned | Its range over the seeds | By hand | `random` |")
    print("|---|---|--:|--:|--:|--:|")
    for name, (last, metrics) in SCORED.items():
        by_hand = {"controller.rules": str(LIBRARY / "by-hand" / f"{name}.rules"), "controller.freeze": True}
        short = {"steps": last + 5000}  # the controls do not learn
        runs = ({}, by_hand | short, {"controller.kind": "random"} | short)
        learned, hand, random = (np.array(list(scores(name, keys))).T for keys in runs)
        for row, metric in enumerate(metrics):
            spread = f"{learned[row].min():.3g} to {learned[row].max():.3g}"
            medians = [f"{np.median(figures[row]):.3g}" for figures in (learned, hand, random)]
            title = f"`{name}`" * (row == 0)
            print(
                f"| {title} | `{metric}` | {medians[0]} | {spread} | {medians[1]} | {medians[2]} |",
                flush=True,
            )


def step_seconds(name, keys=None, steps=20_000):
    """A step of the first 20,000, while the robot learns."""
    scenario = load(name, {"expect": [], **(keys or {})})
    simulations = [Simulation(scenario) for _ in range(5)]
    return seconds(lambda: simulations.pop().step(steps)) / steps


def measure():
    plain, busy = (step_seconds("avoid", keys | {"controller.kind": "reflex"}) for keys in ({}, THINGS))
    work, against = (
        "a wandering light, a load and a battery",
        f"`avoid` with the reflex, {plain * 1e9:.0f} ns",
    )
    yield Row(work, f"{busy * 1e9:.0f} ns a step", against, busy / plain, 2, at_most=True)


if __name__ == "__main__":
    main()
