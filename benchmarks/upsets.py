"""How well the learner recovers from upsets, forages, and drives on other people's maps."""

import argparse
import itertools
import os
from pathlib import Path

import numpy as np

from animat.scenarios import load, run

SEEDS = range(30)
UPSET = 10  # the window in which each scenario's event falls
MOTION = ("collisions", "forward", "cells")
MAPS = {
    "depot": {"file": "nav2/depot.yaml"},
    "tb3_sandbox": {"file": "nav2/tb3_sandbox.yaml"},
    "cave, 16 m": {"file": "stage/cave.png", "resolution": 0.032},
}


def windows(name, keys, metrics=MOTION):
    """[seed, window, metric]"""
    runs = (run(load(name, keys | {"seed": seed})).agents[0].windows for seed in SEEDS)
    return np.array([[[window[metric] for metric in metrics] for window in seen] for seen in runs])


def median(figures, first, stop=None):
    """For each metric, the median over seeds of its mean over some windows."""
    return np.median(figures[:, first:stop].mean(axis=1), axis=0)


def table(header, rows):
    for cells in itertools.chain([header, ["---"] * len(header)], rows):
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def shown(figures):
    return " / ".join([f"{figures[0]:.1f}", *(f"{figure:.0f}" for figure in figures[1:])])


def recovered(before, after):
    return "yes" if after[0] <= max(2 * before[0], 2) and after[1] >= 0.9 * before[1] else "no"


def upsets():
    for name in ("door", "broken-sensor", "swapped-wheels"):
        events = [event.model_dump(exclude_unset=True) for event in load(name).events]
        learning = windows(name, {})
        frozen = windows(name, {"events": [*events, {"at": 1000 * UPSET, "do": "freeze"}]})
        before = median(learning, UPSET - 5, UPSET)
        later = median(learning, UPSET + 4, UPSET + 5), median(learning, UPSET + 5), median(frozen, UPSET + 5)
        judged = [f"{shown(figures)}, {recovered(before, figures)}" for figures in later]
        yield f"`{name}`", shown(before), shown(median(learning, UPSET, UPSET + 1)), *judged


def foraging():
    for kind in ("holland", "reflex", "random"):
        figures = windows("forage", {"controller.kind": kind}, ("food", "collisions"))
        yield f"`{kind}`", *(f"{figure:.1f}" for figure in (median(figures, 0)[0], *median(figures, -5)))


def public_maps(folder):
    for name, settings in MAPS.items():
        keys = {"world.map": settings | {"file": str(folder / "maps" / settings["file"])}}
        ours, reflex = (
            median(windows("avoid", keys | {"controller.kind": k}), -5) for k in ("holland", "reflex")
        )
        yield name, shown(ours), shown(reflex), f"{ours[2] / reflex[2]:.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("ANIMAT_DATA"), help="it holds maps/")
    folder = parser.parse_args().data
    table(("Scenario", "5,000 before", "First 1,000", "Fifth 1,000", "Next 5,000", "Frozen copy"), upsets())
    table(("Controller", "Food, whole run", "Food, last 5,000", "Collisions, last 5,000"), foraging())
    if folder:
        table(("Map", "`holland`", "`reflex`", "Share of the reflex's cells"), public_maps(folder))
    else:
        print("The public maps were left out: give --data, or set ANIMAT_DATA.")


if __name__ == "__main__":
    main()
