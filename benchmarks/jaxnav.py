"""256 arenas through `gymnasium.make_vec`, against JaxNav's and EnvPool's CartPole, by processor time.

We and JaxNav drive a robot of radius 0.3 m, with limits on acceleration, at random among about 12 blocks
of 1 m in a room of 9 m. Each step gives the lidar's ranges, the way to a goal and a reward. JaxNav runs in
its fastest way, with all of its steps in one compiled scan. We return to Python after every step.
"""

import math
import warnings

import envpool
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


def stepping(source):
    """A function that takes every arena through 501 steps, which hold at least one reset of each."""
    arenas = gymnasium.make_vec(ID, ARENAS, scenario=source, continuous=True, threads=1)
    arenas.reset(seed=0)
    actions = np.random.default_rng(0).uniform((0, -1), (1, 1), (EPISODE + 1, ARENAS, 2)).astype(np.float32)

    def run():
        for action in actions:
            arenas.step(action)

    return run


def rate(source):
    return EPISODE * ARENAS / seconds(stepping(source), 4)


def row(work, ours, theirs, how, target):
    return Row(work, f"{ours:,.0f} steps a second", f"{how}, {theirs:,.0f}", ours / theirs, target)


def cart_pole_rate():
    """On whichever number of threads is cheapest in processor time."""
    actions, times = np.random.default_rng(0).integers(2, size=(EPISODE, ARENAS)), []
    for threads in (1, 2):
        pool = envpool.make("CartPole-v1", env_type="gymnasium", num_envs=ARENAS, num_threads=threads)
        pool.reset()
        times.append(seconds(lambda pool=pool: [pool.step(action)[1] for action in actions], 4))
    return EPISODE * ARENAS / min(times)


def headlines():
    with warnings.catch_warnings(action="ignore"):  # the peers' own, about their defaults
        ours, jaxnav, cart_pole = rate(scenario(8, 3)), jaxnav_rate(8, 3, False, 100), cart_pole_rate()
    work = "256 arenas, 8 beams of 3 m, a new room every 500 steps"
    yield row(work, ours, jaxnav, "JaxNav with no resets", 4)
    yield row("the same", ours, cart_pole, "EnvPool's CartPole", 1)


def measure():
    yield from headlines()
    with warnings.catch_warnings(action="ignore"):
        check_same_sight(200, 6)
        crashing, wide = jaxnav_rate(8, 3, True, 20), jaxnav_rate(200, 6, False, 10)
    work = "the same, with a new room after each collision"
    yield row(work, rate(scenario(8, 3, end_on_collision=True)), crashing, "JaxNav with its own resets", 4)
    work = "256 arenas, 200 beams of 6 m, a new room every 500 steps"
    yield row(work, rate(scenario(200, 6)), wide, "JaxNav with no resets", 25)


if __name__ == "__main__":
    print(*measure(), sep="\n")
