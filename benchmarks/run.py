"""Measure every speed ratio side by side, and print the table of docs/benchmarks.md.

python benchmarks/run.py [TOPIC...]
"""

import argparse
import importlib
import os
import platform
from importlib.metadata import version

TOPICS = (
    *("against_deep_rl", "avoid", "simulator", "errands", "courses", "xcs_speed", "gym_arena", "evaluation"),
    *("overheads", "pittsburgh", "viewer", "sweeps", "jaxnav"),  # by the clock, so on a quiet machine
)
LIBRARIES = ("numba", "xcsf", "Box2D", "ir-sim", "jaxmarl", "jax", "stable-baselines3", "torch")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}")
    topics = parser.parse_args().topics or TOPICS
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"unknown topic {unknown.pop()}")
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}\n")
    print("| Work | Animat | Against | Ratio | Target | Met |\n|---|---|---|--:|---|---|")
    for topic in topics:
        for row in importlib.import_module(topic).measure():
            print(row, flush=True)


if __name__ == "__main__":
    main()
