"""Evolve a champion on `avoid` for each seed and run it frozen in unseen rooms, for docs/pittsburgh.md.

python benchmarks/pittsburgh.py [--seeds N] [--set KEY=VALUE]...
"""

import argparse

import numpy as np

from animat.scenarios import Simulation, load
from animat.scenarios.spec.loading import parse_assignments

ROOMS, STEPS = range(100, 130), 5000
METRICS = ("collisions", "forward", "cells")


def unseen(rules):
    """Each metric per 1,000 steps, in each room."""
    scenario = load("avoid", {"controller.freeze": True})
    for room in ROOMS:
        simulation = Simulation(scenario.with_seed(room))
        simulation.agents[0].controller.load(rules)
        simulation.step(STEPS)
        yield [np.mean([window[metric] for window in simulation.windows()]) for metric in METRICS]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    print(
        "| Seed | Training steps | Rules | Collisions | Forward | Cells | Mean collisions |\n|" + "--:|" * 7
    )
    for seed in range(options.seeds):
        simulation = Simulation(load("pittsburgh", parse_assignments(options.set) | {"seed": seed}))
        simulation.step(0)
        champion = simulation.agents[0].controller.rules()
        rooms = np.array(list(unseen(champion)))
        figures = (f"{figure:.1f}" for figure in (*np.median(rooms, axis=0), rooms[:, 0].mean()))
        print(
            f"| {seed} | {simulation.training.steps:,} | {len(champion.rules)} | {' | '.join(figures)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
