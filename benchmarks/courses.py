"""What many worlds and shortest paths cost. `measure` gives rows for run.py."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

from table import Row
from timing import seconds

from animat.scenarios import Simulation, load

COURSES, POSTS, CHANGES = 250, 300, 5000
GOAL = {"world.regions": [{"name": "home", "at": [5, 5], "radius": 0.25, "goal": True}]}
# Run in a process of its own, so that nothing else counts towards its memory.
PEAK = """
import re, sys
from animat.scenarios import Simulation, load
Simulation(load("clutter", {"world.courses": sys.argv[1]})).step(500_000)
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1000)
"""


def write_courses(folder):
    rng = random.Random(0)
    for number in range(COURSES):
        # In rows of posts that touch, as walls, which leaves ways through.
        rows = [(rng.uniform(0, 3.9), rng.uniform(2.5, 7.5)) for _ in range(POSTS // 25)]
        posts = [(x + 0.025 * post, y) for x, y in rows for post in range(25)]
        lines = [f"    - {{kind: circle, at: [{x:.3f}, {y:.3f}], radius: 0.075}}" for x, y in posts]
        (folder / f"{number}.yaml").write_text("\n".join(["world:", "  obstacles:", *lines, ""]))
    return str(folder / "*.yaml")


def step_cost(simulation, steps=100_000):
    simulation.step(steps)
    return seconds(lambda: simulation.loop.run(steps), 3) / steps


def changing_course():
    with tempfile.TemporaryDirectory() as folder:
        pattern = write_courses(Path(folder))
        simulation = Simulation(load("clutter", {"world.courses": pattern}))
        episode = 100 * step_cost(simulation)
        change = seconds(lambda: [simulation.world.restart(0) for _ in range(CHANGES)], 3) / CHANGES
        megabytes = float(subprocess.check_output([sys.executable, "-c", PEAK, pattern]))
    work = f"changing among {COURSES} courses of {POSTS} obstacles"
    yield Row(
        work, f"{change * 1e6:.1f} µs", f"100 steps, {episode * 1e6:.0f} µs", change / episode, 0.1, True
    )
    yield Row(
        "the whole process, with those courses", f"{megabytes:.0f} MB", "500 MB", megabytes / 500, 1, True
    )


def progress():
    def cost(keys):
        return step_cost(Simulation(load("avoid", keys | {"controller.kind": "reflex"})))

    plain = cost({})
    for target, keys in (("a goal", GOAL), ("5 pieces of food", {"world.food": 5})):
        paid = cost(keys | {"robot.reward.progress": 1})
        against = f"`avoid` with the reflex, {plain * 1e9:.0f} ns"
        yield Row(f"`progress` to {target}", f"{paid * 1e9:.0f} ns a step", against, paid / plain, 2, True)


def measure():
    yield from changing_course()
    yield from progress()


if __name__ == "__main__":
    print(*measure(), sep="\n")
