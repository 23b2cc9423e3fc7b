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
from animat.interfaces.plugins.registry import load_file
from animat.scenarios import evaluate, load, train
from animat.scenarios.spec.sources import LIBRARY

MAPS = Path(os.environ.get("ANIMAT_DATA", Path(__file__).parents[2] / "shared"), "maps")
WILLOW = {"map": str(MAPS / "willow/willow-full.yaml")}
HALL = {"size": [15, 15], "obstacles": [{"kind": "scatter", "count": 12, "size": [0.75, 2]}]}
STEERING = {"forward": [1, 0], "left": [1, 76], "right": [1, -76]}
STEERING |= {"back-left": [-0.5, -38], "back-right": [-0.5, 38]}


def own(world, radius, ring, speed=0.3, wheels="wheels"):
    detectors = [{"kind": "ring"} | ring, "body"]
    robot = {"radius": radius, "speed": speed, "detectors": detectors, "effectors": [wheels]}
    return {"steps": 100_000, "world": world, "robot": robot}


ROBOTS = {
    "avoid": {"extends": "avoid"},
    **{model: {"extends": "avoid", "robot": {"model": model}} for model in MODELS},
    "jackal, in 15 m": {"extends": "avoid", "world": HALL, "robot": {"model": "jackal"}},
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
    "recharge": ("empty:battery", "success"),
    "people": ("collisions", "forward"),
    "chase": ("near:light", "near:predator"),
    "deliver": ("loads",),
    "errand": ("success",),
    "signpost": ("success",),
    "three-bays": ("success",),
}
CARDS = {"steps": 60_000, "world": {"kind": "gymnasium", "id": "popgym-RepeatFirstEasy-v0"}}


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


def task_row(name, files, rooms):
    """Each file's metrics for 1,000 steps, frozen, in long episodes: their range, and the control's."""

    def figures(keys):
        found = evaluate(load(name, keys), repeats=rooms // 10)
        steps = statistics.fmean(episode.steps for episode in found.episodes)
        return [
            found.success_rate if k == "success" else found.metrics[k] * 1000 / steps for k in TASKS[name]
        ]

    by_hand = LIBRARY / f"by-hand/{name}.rules"
    control = figures(
        {"controller.rules": by_hand} if by_hand.exists() else {"controller": {"kind": "random"}}
    )
    runs = zip(TASKS[name], zip(*(figures({"controller.rules": file}) for file in files)), control)
    return ["; ".join(f"`{key}` {min(own):.3g} to {max(own):.3g} ({other:.3g})" for key, own, other in runs)]


def cards_row(name, files, rooms):
    """The share of right cards. An episode's return runs from -1, for none, to 1."""
    runs = (evaluate(load(CARDS, {"controller.rules": file}), repeats=rooms // 10).episodes for file in files)
    shares = [statistics.fmean((1 + episode.counts["reward"]) / 2 for episode in run) for run in runs]
    return [f"right cards {min(shares):.3g} to {max(shares):.3g} (0.25)"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*ROBOTS, *TASKS], help="`cards` needs POPGym")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--rooms", type=int, default=1000)
    given = parser.parse_args()
    for name in given.names:
        with tempfile.TemporaryDirectory() as folder:
            row = robot_row if name in ROBOTS else task_row if name in TASKS else cards_row
            if name == "cards":
                load_file(Path(__file__).with_name("popgym_worlds.py"))
            source = ROBOTS.get(name, name if name in TASKS else CARDS)
            files, seconds = trained(source, given.seeds, folder)
            cells = row(name, files, given.rooms)
        print(f"| `{name}` | {given.seeds} | {seconds:.0f} | {' | '.join(cells)} |", flush=True)
