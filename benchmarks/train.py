"""How the rules of `animat train` do, frozen, on seeds that it was not tuned on.

python benchmarks/train.py [--seeds N] [--rooms N] [NAME...]   prints the tables of docs/train.md

The robots on public maps need ANIMAT_DATA to name the folder that holds `maps/`.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from animat.interfaces.models import MODELS
from animat.scenarios import Simulation, evaluate, load, train

MAPS = Path(os.environ.get("ANIMAT_DATA", Path(__file__).parents[2] / "shared"), "maps")
WILLOW = {"map": str(MAPS / "willow/willow-full.yaml")}
STEERING = {"forward": [1, 0], "left": [1, 76], "right": [1, -76]}
STEERING |= {"back-left": [-0.5, -38], "back-right": [-0.5, 38]}


def own(world, radius, ring, speed=0.3, wheels="wheels"):
    detectors = [{"kind": "ring"} | ring, "body"]
    robot = {"radius": radius, "speed": speed, "detectors": detectors, "effectors": [wheels]}
    return {"steps": 100_000, "world": world, "robot": robot}


ROBOTS = {
    "avoid": {"extends": "avoid"},
    **{model: {"extends": "avoid", "robot": {"model": model}} for model in MODELS},
    "three-beams": own({"obstacles": [{"kind": "scatter", "count": 12}]}, 0.18, {"angles": [45, 0, -45]}),
    "vacuum": own(WILLOW, 0.17, {"angles": [70, 40, 12, -12, -40, -70], "thresholds": [0.2, 0.06]}),
    "hobby-car": own(
        WILLOW, 0.18, {"angles": [45, 0, -45], "thresholds": [0.5, 0.2], "noise": 0.01, "dropout": 0.02}
    ),
    "rc-car": own(
        {"map": str(MAPS / "nav2/depot.yaml")},
        0.25,
        {"beams": 45, "arc": 220, "sectors": 9, "thresholds": [1.5, 0.8, 0.3]},
        0.5,
        {"kind": "wheels", "commands": STEERING, "acceleration": [3, 400]},
    ),
}
LEGS = {"kind": "scatter", "shape": "circle", "count": 12, "size": [0.03, 0.05], "name": "legs"}
ELSEWHERE = {
    "hospital": {"map": {"file": str(MAPS / "stage/hospital_section.png"), "resolution": 0.04}},
    "kitchen": {"size": [5, 4], "obstacles": [{"kind": "scatter", "count": 4, "size": [0.5, 1.2]}, LEGS]},
    "rooms": {"map": {"file": str(MAPS / "stage/simple_rooms.png"), "resolution": 0.03}},
    "sandbox": {"map": str(MAPS / "nav2/tb3_sandbox.yaml")},
}
TASKS = {  # the metrics of each
    "sparse-forage": ("food", "collisions"),
    "recharge": ("empty:battery", "cells"),
    "people": ("collisions", "forward"),
    "chase": ("near:light", "near:predator"),
    "deliver": ("loads",),
    "errand": ("success_rate",),
}


def trained(source, seeds, folder):
    """Each seed's rule file, and the most seconds of processor time that one took."""
    files, seconds = [], []
    for seed in range(1, seeds + 1):
        started = sum(os.times()[:4])
        train(load(source, {"seed": seed}), out=(file := Path(folder, f"{seed}.rules")))
        files.append(file)
        seconds.append(sum(os.times()[:4]) - started)
    return files, max(seconds)


def good_rooms(source, files, rooms):
    """The reflex's share of rooms with no collision and 40% of its median cells, then each file's."""
    keys = [{"controller.kind": "reflex"}, *({"controller.rules": file} for file in files)]
    runs = [evaluate(load(source, each), repeats=rooms, steps=1000).episodes for each in keys]
    enough = 0.4 * statistics.median(episode.cells for episode in runs[0])
    return [statistics.fmean(not e.first_collision and e.cells >= enough for e in run) for run in runs]


def robot_row(name, files, rooms):
    source = ROBOTS[name]
    reflex, *shares = good_rooms(source, files, rooms)
    cells = [f"{statistics.fmean(shares):.1%}", f"{min(shares):.1%}", f"{reflex:.1%}"]
    robot = load(source).typed.only("robot").document().data
    for world in ELSEWHERE.values():
        reflex, *shares = good_rooms(robot | {"world": world}, files, rooms // 8)
        cells.append(f"{min(shares):.0%} / {reflex:.0%}")
    return cells


def task_row(name, files, _):
    """Each file, frozen for 20,000 steps in a world of its own."""
    runs = []
    for seed, file in enumerate(files, 1):
        keys = {"seed": seed, "controller.rules": file, "controller.freeze": True}
        (simulation := Simulation(load(name, keys))).step(20_000)
        windows = simulation.windows()
        runs.append([statistics.fmean(w[key] for w in windows if w[key] is not None) for key in TASKS[name]])
    ranges = zip(TASKS[name], zip(*runs))
    return ["; ".join(f"`{metric}` {min(values):.3g} to {max(values):.3g}" for metric, values in ranges)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*ROBOTS, *TASKS])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--rooms", type=int, default=1000)
    given = parser.parse_args()
    for name in given.names:
        with tempfile.TemporaryDirectory() as folder:
            files, seconds = trained(ROBOTS.get(name, name), given.seeds, folder)
            cells = (robot_row if name in ROBOTS else task_row)(name, files, given.rooms)
        print(f"| `{name}` | {given.seeds} | {seconds:.0f} | {' | '.join(cells)} |", flush=True)
