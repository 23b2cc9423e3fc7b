"""256 arenas through `gymnasium.make_vec`, against 256 of JaxNav's, for each second of processor time.

Both drive a robot of radius 0.3 m, with limits on acceleration, at random among about 12 blocks of 1 m in a
room of 9 m. Each step gives the lidar's ranges, the way to a goal and a reward. JaxNav runs in its fastest
way, with all of its steps in one compiled scan. We return to Python after every step.
"""

import math
import os
import time
import warnings

import gymnasium
import jax
import numpy as np
from jaxmarl.environments.jaxnav.jaxnav_env import JaxNav
from table import Row
from timing import seconds

from animat.app.environment import ID
from animat.scenarios import Simulation, load

ARENAS, EPISODE = 256, 500
RADIUS, SPEED, TURN = 0.3, 1.0, 0.6  # JaxNav's defaults, in metres, seconds and radians
BLOCKS = {"kind": "scatter", "count": 12, "size": [1, 1]}


def scenario(beams, reach, **world):
    """JaxNav measures its reach from the centre, and we from the rim."""
    ring = {
        "kind": "ring",
        "beams": beams,
        "sectors": beams,
        "arc": 360,
        "range": reach - RADIUS,
        "raw": True,
    }
    wheels = {"kind": "wheels", "commands": {"forward": [SPEED, 0]}, "turn": math.degrees(TURN)}
    goal = {"name": "goal", "at": [7.5, 7.5], "radius": 0.2, "goal": True}
    return {
        "steps": EPISODE,
        "world": {"size": [9, 9], "obstacles": [BLOCKS], "regions": [goal]} | world,
        "robot": {
            "radius": RADIUS,
            "speed": SPEED,
            "detectors": [ring, {"kind": "beacon"}],
            "effectors": [wheels | {"acceleration": [1, math.degrees(1)]}],
            "reward": {"approach": 1},
        },
        "controller": {"kind": "random"},
    }


def peer(beams, reach):
    return JaxNav(num_agents=1, lidar_num_beams=beams, lidar_max_range=reach)


def check_same_sight(beams, reach):
    """Build some of JaxNav's rooms here, and compare its ranges with ours from the same pose."""
    env, errors = peer(beams, reach), []
    for seed in range(5):
        observations, state = env.reset(jax.random.key(seed))
        cells = np.argwhere(np.asarray(state.map_data)[1:-1, 1:-1]).tolist()
        blocks = [{"kind": "box", "at": [x + 0.5, y + 0.5], "size": [1, 1]} for y, x in cells]
        start = [*(np.asarray(state.pos[0]) - 1).tolist(), math.degrees(state.theta[0])]
        small = {"robot.start": start, "robot.radius": 0.01}
        world = Simulation(load(scenario(beams, reach, obstacles=blocks), small)).world
        for angle, theirs in zip(
            env.lidar_angles.tolist(), env.unnormalise_lidar(observations["agent_0"]).tolist()
        ):
            ours = 0.01 + world.cast(0, math.degrees(angle), reach - 0.01)
            errors.append(abs(ours - theirs))
    # JaxNav samples each beam every 5 cm, so it can miss a corner.
    assert np.quantile(errors, 0.9) < 0.06, "JaxNav sees another world"


def jaxnav_rate(beams, reach, resets, steps):
    """Its `step` draws a new room on every step, in case the episode ends; `step_env` never does."""
    env = peer(beams, reach)
    step = jax.vmap(env.step if resets else env.step_env)

    def advance(state, given):
        keys, actions = given
        observations, state, rewards, ended, _ = step(keys, state, {"agent_0": actions})
        return state, (observations, rewards, ended)

    keys = jax.random.split(jax.random.key(0), (steps, ARENAS))
    _, start = jax.vmap(env.reset)(keys[0])
    actions = jax.numpy.asarray(
        np.random.default_rng(0).uniform((0, -TURN), (SPEED, TURN), (steps, ARENAS, 2))
    )
    run = jax.jit(lambda *given: jax.lax.scan(advance, start, given))
    return steps * ARENAS / seconds(lambda: jax.block_until_ready(run(keys, actions)), 4)


def stepping(source, **keys):
    """A function that takes every arena through 501 steps, which hold at least one reset of each."""
    arenas = gymnasium.make_vec(ID, ARENAS, scenario=source, continuous=True, **keys)
    arenas.reset(seed=0)
    actions = np.random.default_rng(0).uniform((0, -1), (1, 1), (EPISODE + 1, ARENAS, 2)).astype(np.float32)

    def run():
        for action in actions:
            arenas.step(action)

    return run


def rate(source):
    return EPISODE * ARENAS / seconds(stepping(source), 4)


def row(work, ours, theirs, how, target):
    return Row(work, f"{ours:,.0f} steps a second", f"JaxNav {how}, {theirs:,.0f}", ours / theirs, target)


def both_cores():
    def wall_time(run):
        started = time.perf_counter()
        run()
        return time.perf_counter() - started

    runs = [stepping(scenario(200, 6), threads=threads) for threads in (1, None)]
    one, shared = (EPISODE * ARENAS / min(wall_time(run) for _ in range(3)) for run in runs)
    work = f"256 arenas, 200 beams, on {os.cpu_count()} cores, by the clock"
    return Row(work, f"{shared:,.0f} steps a second", f"one thread, {one:,.0f}", shared / one, 1.3)


def measure():
    with warnings.catch_warnings(action="ignore"):  # JaxNav's own, about its defaults
        check_same_sight(200, 6)
        work, theirs = "256 arenas, 8 beams of 3 m, a new room every 500 steps", jaxnav_rate(8, 3, False, 100)
        yield row(work, rate(scenario(8, 3)), theirs, "with no resets", 4)
        work, theirs = "the same, with a new room after each collision", jaxnav_rate(8, 3, True, 20)
        yield row(work, rate(scenario(8, 3, end_on_collision=True)), theirs, "with its own resets", 4)
        work, theirs = (
            "256 arenas, 200 beams of 6 m, a new room every 500 steps",
            jaxnav_rate(200, 6, False, 10),
        )
        yield row(work, rate(scenario(200, 6)), theirs, "with no resets", 25)
    yield both_cores()


if __name__ == "__main__":
    print(*measure(), sep="\n")
