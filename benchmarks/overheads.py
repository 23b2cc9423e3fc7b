"""What events, movers, expectations, checkpoints and start-up cost."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table import Row
from timing import seconds

from animat.scenarios import load, run

STEPS, SEEDS = 200_000, range(3)
ANIMAT = [sys.executable, "-P", "-c", "from animat.app.cli import main; main()"]

# None of these changes what the robot does, so both sides do the same learning. The post and the mover
# are sealed inside the block.
BLOCK = {"kind": "box", "at": [3, 3], "size": [1, 1]}
POST = {"kind": "circle", "at": [3, 3], "radius": 0.05, "name": "post"}
MOVER = {"kind": "circle", "at": [2.8, 3], "radius": 0.05, "waypoints": [[3.2, 3]], "speed": 0.2}
ROOM = {"world.obstacles.1": BLOCK, "world.obstacles.2": POST, "steps": STEPS, "expect": None}
EXTRAS = {
    "a `move` event every 1,000 steps": {
        "events": [{"every": 1000, "do": "move", "name": "post", "to": [3, 3.1]}]
    },
    "a `set` event every 1,000 steps": {
        "events": [{"at": 500, "every": 1000, "do": "set", "values": {"robot.reward.forward": 1}}]
    },
    "a `when` event, watched every step": {
        "events": [{"when": {"metric": "collisions", "last": 1000, "above": 999}, "do": "stop"}]
    },
    "a mover": {"events": [{"at": 0, "do": "add", "obstacle": MOVER}]},
    "100 expectations on odd spans": {
        "expect": [{"metric": "forward", "from": 1999 * n + 1, "above": 0} for n in range(100)]
    },
}


def cost_of(name, keys, **files):
    plain, extra = [], []
    for seed in SEEDS:
        without, loaded = (load("avoid", ROOM | more | {"seed": seed}) for more in ({}, keys))
        assert run(without).agents[0].totals == run(loaded).agents[0].totals
        plain.append(seconds(lambda scenario=without: run(scenario), 3))
        extra.append(seconds(lambda scenario=loaded: run(scenario, **files), 3))
    ours, against = (f"{sum(times) / len(SEEDS) / STEPS * 1e9:,.0f} ns a step" for times in (extra, plain))
    return Row(name, ours, f"without: {against}", sum(extra) / sum(plain), 1.1, at_most=True)


def many_events():
    def loading_and_running(count):
        events = [{"at": 5 * n, "do": "move", "name": "post", "to": [3, 3.1]} for n in range(count)]
        return seconds(lambda: run(load("avoid", ROOM | {"events": events, "steps": 5 * count})), 3)

    few, many = loading_and_running(400), loading_and_running(4000)
    return Row("4,000 timed events", f"{many:.2f} s", f"400, {few:.3f} s", many / few, 12, at_most=True)


def wall_seconds(command, **environment):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
    return time.perf_counter() - start


def start_up():
    importing, running = [sys.executable, "-c", "import numba, pygame, pydantic"], [*ANIMAT, "run", "avoid"]
    pairs = [(wall_seconds(running), wall_seconds(importing)) for _ in range(9)]
    warm, imports = map(statistics.median, zip(*pairs))
    with tempfile.TemporaryDirectory() as empty:
        cold = wall_seconds(running, NUMBA_CACHE_DIR=empty)
    against = f"importing Numba, pygame and pydantic: {imports:.2f} s"
    return [
        Row("a warm `animat run avoid`", f"{warm:.2f} s", against, warm / imports, 3, at_most=True),
        Row("the first `animat run avoid`", f"{cold:.0f} s", "half a minute", cold / 30, 1, at_most=True),
    ]


def measure():
    rows = [cost_of(name, keys) for name, keys in EXTRAS.items()]
    with tempfile.TemporaryDirectory() as folder:
        rows.append(cost_of(f"a checkpoint after {STEPS:,} steps", {}, checkpoint=Path(folder, "saved")))
    return [*rows, many_events(), *start_up()]
