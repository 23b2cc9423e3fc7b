"""Animat's own motion beside MuJoCo's: stopping, turning, drifting apart, and pushing.

python benchmarks/physics.py                      the manual's table
python benchmarks/physics.py SCENARIO RULES       good episodes of frozen rules in both
"""

import math
import sys

import numpy as np

from animat.interfaces.models import MODELS
from animat.scenarios import Simulation, evaluate, load

PHYSICS = ("animat", "mujoco")
ROBOTS = {name: {"model": name} for name in MODELS} | {
    name: load(name).robot.model_dump(include={"size", "axle", "speed", "effectors"}, exclude_defaults=True)
    for name in ("hobby-car", "rc-car")
}


def simulate(robot, physics, controller="fixed", seed=0, **world):
    robot = robot | {"start": [50, 50, 0], "heading_noise": 0, "detectors": ["body"]}
    world |= {"size": [100, 100], "physics": physics}
    return Simulation(load({"world": world, "robot": robot, "controller": controller, "seed": seed}))


def hold(simulation, command, steps):
    simulation.agents[0].controller.commands[0] = command
    simulation.step(steps)
    return simulation.agents[0].pose


def stopping(robot, physics):
    """Metres from the command to stop at full speed, with the latency."""
    body = load({"robot": robot}).robot
    effector = body.wheels.model_dump() | {"commands": {"go": [body.top_speed, 0], "stop": [0, 0]}}
    simulation = simulate(robot | {"effectors": [effector]}, physics)
    start = hold(simulation, 0, 20)[0]
    return hold(simulation, 1, 20)[0] - start


def turning(robot, physics):
    """Degrees a second, once the second command has been held for a while."""
    simulation = simulate(robot, physics)
    hold(simulation, 1, 30)
    return math.degrees(simulation.world.trackers[0].robot.spin)


def drift(robot, seeds=20):
    """How far apart the two end after 5 s of random commands, each held for half a second; and the path."""
    gaps, paths = [], []
    for seed in range(seeds):
        runs = [simulate(robot, physics) for physics in PHYSICS]
        commands = np.random.default_rng(seed).integers(
            len(runs[0].agents[0].effectors[0].port.commands), size=10
        )
        ends = [[hold(run, command, 5) for command in commands][-1] for run in runs]
        gaps.append(math.dist(ends[0][:2], ends[1][:2]))
        paths.append(runs[0].totals()["distance"])
    return np.median(gaps), max(gaps), np.median(paths)


def pushed(robot, physics, side):
    """Where a puck that is met off centre ends, from where it began."""
    puck = {"label": "puck", "pushable": True, "radius": 0.06, "at": [50.5, 50 + side]}
    simulation = simulate(robot, physics, things=[puck])
    hold(simulation, 0, 40)
    return np.subtract(simulation.world.loose_figures()[0].outline.centre, puck["at"]).round(2).tolist()


def table():
    print("| Robot | Stops in (m) | Turns at (degrees/s) | Apart after 5 s (m): median, worst | Path (m) |")
    print("|---|--:|--:|--:|--:|")
    for name, robot in ROBOTS.items():
        stops = " / ".join(f"{stopping(robot, physics):.3f}" for physics in PHYSICS)
        turns = " / ".join(f"{turning(robot, physics):.0f}" for physics in PHYSICS)
        median, worst, path = drift(robot)
        print(f"| `{name}` | {stops} | {turns} | {median:.3f}, {worst:.3f} | {path:.2f} |", flush=True)
    for name, side in (("hobby-car", 0.03), ("turtlebot3", 0), ("turtlebot3", 0.05)):
        print(
            name,
            f"pushes a puck {side} m off centre by",
            *(pushed(ROBOTS[name], each, side) for each in PHYSICS),
        )


if __name__ == "__main__":
    if len(sys.argv) == 1:
        table()
    for physics in PHYSICS if len(sys.argv) > 1 else ():
        scenario = load(sys.argv[1], {"controller.rules": sys.argv[2], "world.physics": physics})
        print(physics, evaluate(scenario, repeats=50, steps=1000))
