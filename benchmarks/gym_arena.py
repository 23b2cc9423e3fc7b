"""The Gymnasium arena against Box2D stepped from Python: one alone, and 256 that are drawn afresh."""

import math
import random

import gymnasium
import numpy as np
from box2d_robot import COMMANDS
from simulator import LIDAR, SEEDS, Box2DPeer, circles, peer_cost
from table import Row
from timing import seconds

from animat.app.environment import ID

STEPS, ARENAS, EPISODE = 5000, 256, 200


def costs(seed):
    """Both get the same room, beams and random actions; `peer_cost` checks that they see the same."""
    env = gymnasium.make(ID, scenario={"world": circles(100), "robot": LIDAR, "steps": 10**9})
    env.reset(seed=seed)
    theirs = peer_cost(Box2DPeer, env.unwrapped.simulation)
    actions = random.Random(0).choices(range(env.action_space.n), k=STEPS)
    return seconds(lambda: [env.step(action) for action in actions]) / STEPS, theirs


def renewed():
    """Box2D builds a world for each episode too. Its obstacles and start are drawn for it, free of charge."""
    scenario = {"world": circles(100), "robot": LIDAR, "steps": EPISODE}
    arenas = gymnasium.make_vec(ID, ARENAS, scenario=scenario, threads=1)
    arenas.reset(seed=0)
    actions = np.random.default_rng(0).integers(3, size=(EPISODE + 1, ARENAS))
    ours = seconds(lambda: [arenas.step(action)[1] for action in actions]) / EPISODE / ARENAS
    rooms = [(sim.world.obstacles(), sim.world.statuses[0]) for sim in arenas.get_attr("simulation")[:10]]
    angles = [math.radians(angle) for angle in arenas.envs[0].simulation.agents[0].detectors[0].angles]

    def episodes():
        for (shapes, start), commands in zip(rooms, actions[:EPISODE].T):
            peer = Box2DPeer(shapes, (start.x, start.y, start.heading), angles)
            for command in commands:
                peer.step(*COMMANDS[command])

    theirs = seconds(episodes) / EPISODE / len(rooms)
    work = f"{ARENAS} arenas of 100 circles, 8 beams, drawn afresh every {EPISODE} steps"
    return Row(work, f"{ours * 1e9:,.0f} ns a step", f"Box2D, {theirs * 1e6:.0f} µs", theirs / ours, 24)


def headlines():
    return [renewed()]


def measure():
    ours, theirs = np.median([costs(seed) for seed in SEEDS], axis=0)
    work = "one Gymnasium arena, 100 circles, 8 beams"
    yield Row(work, f"{ours * 1e6:.1f} µs a step", f"Box2D, {theirs * 1e6:.0f} µs", theirs / ours, 1)
    yield renewed()
