"""What Holland's system learns on real robots' models and among people, beside the controls."""

import numpy as np
from upsets import table

from animat.interfaces.models import MODELS
from animat.scenarios import load, run

SEEDS = range(20)
METRICS = ("collisions", "forward", "distance", "cells")


def room_for(model):
    """The room of `avoid`, scaled to the robot."""
    scale = MODELS[model]["radius"] / 0.12
    boxes = {"kind": "scatter", "size": [0.3 * scale, 0.8 * scale]}
    return {
        "steps": 30_000,
        "world": {"size": [6 * scale] * 2, "obstacles": [boxes]},
        "robot": {"model": model},
    }


def figures(source, keys, seeds=SEEDS):
    """For each metric, the median over seeds of its mean over the last five windows."""
    runs = (run(load(source, keys | {"seed": seed})).agents[0].windows[-5:] for seed in seeds)
    means = [[np.mean([window[metric] for window in windows]) for metric in METRICS] for windows in runs]
    collisions, forward, distance, cells = np.median(means, axis=0)
    return f"{collisions:.1f} / {forward:.0f} / {distance:.1f} / {cells:.0f}"


def main():
    controllers = ("holland", "reflex", "random")
    sources = {f"`{name}`": (name, {}) for name in ("e-puck", "turtlebot", "people")}
    sources["`people`, without `clearance`"] = "people", {"robot.detectors": ["ring", "body"]}
    sources |= {f"{model} in a scaled `avoid`": (room_for(model), {}) for model in MODELS}
    rows = [
        (name, *(figures(source, keys | {"controller.kind": kind}) for kind in controllers))
        for name, (source, keys) in sources.items()
    ]
    table(("Scenario", *(f"`{kind}`" for kind in controllers)), rows)


if __name__ == "__main__":
    main()
