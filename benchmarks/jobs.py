"""The library's robots and jobs: `animat train`, frozen, in unseen worlds, beside a hand-written controller.

python benchmarks/jobs.py [--seeds N] [--worlds N] [NAME...]   prints the table of docs/errands.md
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from train import good_rooms, trained

from animat.scenarios import evaluate, load, run
from animat.scenarios.spec.sources import LIBRARY

REFLEX = {"controller.kind": "reflex"}
MEASURES = {  # what is compared, and how it is read from an evaluation
    "line": {
        "never lost": lambda found: 1 - found.metrics["lost"],
        "metres": lambda found: found.metrics["distance"],
    },
    "vacuum": {
        "coverage": lambda found: found.metrics["coverage"],
        "success": lambda found: found.success_rate,
    },
    "patrol": {
        "laps in 1,000 steps": lambda found: 1000 * found.success_rate / found.metrics["steps_to_goal"],
        "success": lambda found: found.success_rate,
    },
    "push": {"success": lambda found: found.success_rate, "pucks": lambda found: found.metrics["loads"]},
}


def row(name, measure, values, control):
    spread = f"{statistics.median(values):.3g} | {min(values):.3g}"
    print(f"| `{name}` | {measure} | {spread} | {control:.3g} |", flush=True)


def job(name, files, worlds):
    by_hand = LIBRARY / f"by-hand/{name}.rules"
    keys = [
        {"controller.rules": by_hand} if by_hand.exists() else REFLEX,
        *({"controller.rules": f} for f in files),
    ]
    control, *found = (evaluate(load(name, each), repeats=worlds) for each in keys)
    for measure, read in MEASURES[name].items():
        row(name, measure, [read(each) for each in found], read(control))


def swarm(seeds, worlds, folder):
    """A run of fifty robots, and one ten times as long of a lone robot, both judged alone in `avoid`."""
    lone, shares = {"extends": "swarm", "steps": 10 * load("swarm").steps, "robot": {"count": 1}}, []
    for source, name in (("swarm", "a.robot-1.rules"), (lone, "a.rules")):
        files = []
        for seed in range(1, seeds + 1):
            Path(folder, str(seed)).mkdir(exist_ok=True)
            run(load(source, {"seed": seed}), save_rules=Path(folder, str(seed), "a.rules"))
            files.append(next(filter(Path.exists, (Path(folder, str(seed), n) for n in (name, "a.rules")))))
        shares.append(good_rooms("avoid", files, worlds))
    row("swarm", "good rooms, 50 robots", shares[0][1:], shares[0][0])
    row("swarm", "good rooms, one robot for ten times the steps", shares[1][1:], shares[1][0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["hobby-car", "rc-car", *MEASURES, "swarm"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--worlds", type=int, default=200)
    given = parser.parse_args()
    for name in given.names:
        with tempfile.TemporaryDirectory() as folder:
            if name == "swarm":
                swarm(given.seeds, given.worlds, folder)
                continue
            files, seconds = trained(name, given.seeds, folder)
            if name in MEASURES:
                job(name, files, given.worlds)
            else:
                reflex, *shares = good_rooms(name, files, given.worlds)
                row(name, "good rooms", shares, reflex)
            print(f"  (at most {seconds:.0f} s of processor time to train)", flush=True)
