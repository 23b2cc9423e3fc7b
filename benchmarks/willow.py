"""A lidar of 720 beams and 10 m on the map of Willow Garage, against this project at an earlier commit."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from table import Row
from timing import seconds

from animat.scenarios import Simulation, load

EARLIER = "26af7d2"
RING = {"kind": "ring", "beams": 720, "sectors": 360, "arc": 360, "range": 10, "raw": True}
STEPS = 500


def simulation(map_file, seed, start=None):
    robot = {"detectors": [RING], "start": start}
    return Simulation(
        load({"world": {"map": map_file}, "robot": robot, "controller": "random", "seed": seed})
    )


def trial(map_file, starts):
    """The mean cost of a step from each start, and the last scans."""
    sims = [simulation(map_file, seed, start) for seed, start in enumerate(starts)]
    costs = [seconds(lambda sim=sim: sim.loop.run(STEPS)) / STEPS for sim in sims]
    return float(np.mean(costs)), [sim.agents[0].detectors[0].ranges.tolist() for sim in sims]


def earlier_trial(*arguments):
    """The same trial, in a process that imports the earlier commit."""
    archive = subprocess.check_output(["git", "archive", EARLIER], cwd=Path(__file__).parents[1])
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([f"{folder}/tests/.typing", *sys.path])}
        return json.loads(
            subprocess.check_output([sys.executable, __file__, json.dumps(arguments)], env=environment)
        )


def measure() -> list[Row]:
    if not (data := os.environ.get("ANIMAT_DATA")):
        print("The Willow map was left out: set ANIMAT_DATA to a folder with maps/willow/.", file=sys.stderr)
        return []
    map_file = str(Path(data, "maps", "willow", "willow-full.yaml").absolute())
    starts = [simulation(map_file, seed).agents[0].pose for seed in range(10)]
    (theirs, their_scans), (ours, our_scans) = earlier_trial(map_file, starts), trial(map_file, starts)
    assert np.allclose(our_scans, their_scans, atol=1e-6), "the two see different things"
    work, against = "720 beams of 10 m on the Willow map", f"commit {EARLIER}, {1 / theirs:,.0f}"
    return [Row(work, f"{1 / ours:,.0f} steps a second", against, theirs / ours, 3)]


if __name__ == "__main__":
    print(json.dumps(trial(*json.loads(sys.argv[1]))) if sys.argv[1:] else "\n".join(map(str, measure())))
