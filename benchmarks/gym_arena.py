"""The arena one step at a time through `gymnasium.make`, against Box2D from Python, and its `reset`."""

import random

import gymnasium
import numpy as np
from simulator import LIDAR, SEEDS, Box2DPeer, circles, peer_cost
from table import Row
from timing import seconds

from animat.app.environment import ID

STEPS, RESETS = 5000, 500


def costs(seed):
    """Both get the same room, beams and random actions; `peer_cost` checks that they see the same."""
    env = gymnasium.make(ID, scenario={"world": circles(100), "robot": LIDAR, "steps": 10**9})
    env.reset(seed=seed)
    theirs = peer_cost(Box2DPeer, env.unwrapped.simulation)
    actions = random.Random(0).choices(range(env.action_space.n), k=STEPS)
    return seconds(lambda: [env.step(action) for action in actions]) / STEPS, theirs


def reset():
    """Each reset has a seed, and draws a new room."""
    env = gymnasium.make(ID)
    cost = seconds(lambda: [env.reset(seed=seed) for seed in range(RESETS)]) / RESETS
    return Row(
        "`reset` of the Gymnasium arena, `avoid`", f"{cost * 1e6:.0f} µs", "100 µs", cost / 1e-4, 1, True
    )


def measure() -> list[Row]:
    ours, theirs = np.median([costs(seed) for seed in SEEDS], axis=0)
    work = "the Gymnasium arena, 100 circles, 8 beams"
    return [
        Row(work, f"{ours * 1e6:.1f} µs a step", f"Box2D, {theirs * 1e6:.0f} µs", theirs / ours, 1),
        reset(),
    ]
