"""Measure every speed ratio side by side, and print the table of docs/benchmarks.md.

python benchmarks/run.py [--headlines] [TOPIC...]
"""

import argparse
import importlib
import os
import platform
from importlib.metadata import version

HEADLINES = ("against_deep_rl", "avoid", "xcs_speed", "simulator", "gym_arena", "jaxnav")
TOPICS = (*HEADLINES, "errands", "evaluation", "start_up", "sweeps", "viewer")
LIBRARIES = ("numba", "xcsf", "Box2D", "ir-sim", "jaxmarl", "jax", "envpool", "stable-baselines3", "torch")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}")
    parser.add_argument("--headlines", action="store_true", help="only the chief row or two of each peer")
    options = parser.parse_args()
    known = HEADLINES if options.headlines else TOPICS
    if unknown := set(options.topics) - set(known):
        parser.error(f"unknown topic {unknown.pop()}")
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}\n")
    print("| Work | Animat | Against | Ratio | Target | Met |\n|---|---|---|--:|---|---|")
    for topic in map(importlib.import_module, options.topics or known):
        for row in topic.headlines() if options.headlines else topic.measure():
            print(row, flush=True)


if __name__ == "__main__":
    main()
