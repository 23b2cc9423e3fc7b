"""The figures of docs/holland.md: `avoid`, what each part of the recipe buys, and the small worlds."""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
from upsets import MOTION, table

from animat.scenarios import Simulation, load, run

SEEDS, FEWER_SEEDS, UNSEEN = range(50), range(20), 10_000
REWARDS = {
    "rewards of +1 and -1": {"collision": -1, "reversal": -1},
    "the same, but reversals are free": {"collision": -1, "reversal": 0},
    "a collision costs only 1": {"collision": -1},
    "rewards times 1,000": {"forward": 1000, "collision": -100_000, "reversal": -5000},
    "rewards times 0.001": {"forward": 0.001, "collision": -0.1, "reversal": -0.005},
    "a turn costs 0.1": {"turn": -0.1},
}
ABLATIONS = (
    {"mistakes": 0},
    {"detour": 0},
    {"margin": 0},
    {"probation": 0},
    {"patience": 0},
    {"caution": 0},
    {"detour": 0, "margin": 0, "probation": 0, "patience": 0, "caution": 0},
    {"breeding": 0},
    {"parents": "all"},
    {"covering": "unmatched"},
    {"wildcards": 0.5},
    {"sharpness": 1},
    {"active": "all"},
    {"discount": 0},
    {"specificity": "plain"},
    {"bankruptcy": False},
    {"replace": "weak"},
    {"preset": "textbook"},
)


def runs(name, keys, seeds):
    scenario = load(name, keys)
    return [run(scenario.with_seed(seed)).agents[0] for seed in seeds]


def ending(agents, metrics):
    """[seed, metric]: the mean of the last five windows."""
    return np.array([[[w[metric] for metric in metrics] for w in a.windows[-5:]] for a in agents]).mean(
        axis=1
    )


def motion_row(label, agents):
    collisions, forward, cells = ending(agents, MOTION).T
    return (
        label,
        f"{np.median(collisions):.1f} ({np.percentile(collisions, 90):.1f})",
        f"{np.median(forward):.0f}",
        f"{np.median(cells):.0f} ({np.percentile(cells, 10):.0f})",
        f"{np.median([agent.totals['collisions'] for agent in agents]):,.0f}",
    )


def frozen_elsewhere(seed):
    learning = Simulation(load("avoid", {"seed": seed}))
    learning.step(learning.scenario.steps)
    with tempfile.TemporaryDirectory() as folder:
        learning.agents[0].controller.rules().save(path := Path(folder, "learned.rules"))
        return runs("avoid", {"controller.rules": str(path), "controller.freeze": True}, [UNSEEN + seed])[0]


def avoiding():
    yield motion_row("**defaults**", runs("avoid", {}, SEEDS))
    yield motion_row("its rules, frozen in an unseen room", [frozen_elsewhere(seed) for seed in SEEDS])
    for label, reward in REWARDS.items():
        yield motion_row(label, runs("avoid", {"robot.reward": reward}, SEEDS))
    for kind in ("reflex", "random"):
        yield motion_row(f"the `{kind}` control", runs("avoid", {"controller.kind": kind}, SEEDS))


def ablations():
    for keys in ABLATIONS:
        label = ", ".join(f"`{key}: {str(value).lower()}`" for key, value in keys.items())
        yield motion_row(label, runs("avoid", {"controller.holland": keys}, SEEDS))


def small_worlds(folder):
    forgetful = {"controller.holland.memory": False}
    tasks = [
        ("6-multiplexer", "holland-multiplexer", {}),
        ("`corridor`, delay 6", "corridor", {}),
        ("the same, `memory: false`", "corridor", forgetful),
        ("`woods`", "woods", {}),
        ("`aliased-maze`", "aliased-maze", {}),
    ]
    if folder:
        woods1 = {"world.file": str(folder / "mazes/Woods1.txt")}
        woods101 = {"world.file": str(folder / "mazes/Woods101.txt")}
        # With no memory it does best by choosing at random where cells look alike.
        chancy = {"controller.holland": {"memory": False, "sharpness": 2, "discount": 0.2}}
        tasks += [
            ("Woods1, genetic algorithm on", "woods", woods1),
            ("the same, `breeding: 0`", "woods", woods1 | {"controller.holland.breeding": 0}),
            ("Woods101", "aliased-maze", woods101),
            ("the same, `memory: false`", "aliased-maze", woods101 | forgetful),
            ("and `sharpness: 2`, `discount: 0.2`", "aliased-maze", woods101 | chancy),
        ]
    for label, name, keys in tasks:
        agents = runs(name, keys, FEWER_SEEDS)
        metric = "accuracy" if "accuracy" in agents[0].totals else "steps_to_food"
        shown = "{:.1%}" if metric == "accuracy" else "{:.2f} steps"
        figures = ending(agents, [metric])
        worst = figures.min() if metric == "accuracy" else figures.max()
        trials = np.median([agent.totals["trials"] for agent in agents])
        yield label, f"{trials:,.0f}", shown.format(np.median(figures)), shown.format(worst)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("ANIMAT_DATA"), help="it holds mazes/")
    folder = parser.parse_args().data
    header = ("Collisions (90th percentile)", "Forward", "Cells (10th percentile)", "Collisions in all")
    table(("`avoid`", *header), avoiding())
    table(("Change", *header), ablations())
    table(("Task", "Trials", "Median", "Worst seed"), small_worlds(folder))
    if not folder:
        print("The public mazes were left out: give --data, or set ANIMAT_DATA.")


if __name__ == "__main__":
    main()
