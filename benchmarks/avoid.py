"""The cost of a learning step on `avoid`, against xcsf steering a Box2D robot in the same room.

Both get the same 18 bits, three commands and rewards, and the same limit on rules. A run is 20,000 steps from
no rules. With these settings xcsf does not learn to drive, so this compares what a step costs and no more.
"""

import math
import random
import time

import numpy as np
import xcsf
from box2d_robot import COMMANDS, DT, Box2DRobot
from table import Row

from animat.scenarios import Simulation, load

SEEDS, STEPS, FILLING = range(3), 20_000, 60_000
NEAR, VERY_NEAR, NOISE = 0.35, 0.12, 0.02
FORWARD = 0


def simulation(seed, keys=None):
    return Simulation(load("avoid", {"seed": seed} | (keys or {})))


def our_cost(seed, keys=None, warm_up=0):
    """Seconds a step, with the metrics: the best of three whole runs, each of which must learn."""
    times = []
    for _ in range(3):
        run = simulation(seed, keys)
        run.step(warm_up)
        start = time.process_time()
        run.step(STEPS)
        times.append(time.process_time() - start)
        assert np.mean([window["collisions"] for window in run.windows()[-5:]]) < 20, "Animat did not learn"
    return min(times) / STEPS, run.agents[0].controller.size


def twin(run):
    """A Box2D robot where ours stands, after checking that the two see and move alike."""
    world, status, angles = run.world, run.world.statuses[0], run.agents[0].detectors[0].angles.tolist()
    pose, radians = (status.x, status.y, status.heading), [math.radians(angle) for angle in angles]
    robot = Box2DRobot(6, world.obstacles(), pose, radians, 3.0)
    for speed, turn in COMMANDS:
        world.turn(0, math.degrees(turn * DT))
        world.forward(0, speed * DT)
        ours = [world.cast(0, angle, robot.reach) for angle in angles]
        assert np.allclose(robot.step(speed, turn), ours, atol=0.01), "Box2D sees another room"
    robot.reach = NEAR
    return robot


def encode(ranges, command, bumped):
    nearest = [min(ranges[beam : beam + 3]) for beam in range(0, len(ranges), 3)]
    ring = [bit for distance in nearest for bit in (distance < NEAR, distance < VERY_NEAR)]
    return np.array([*ring, command == 0, command == 1, command == 2, bumped], float)


def their_cost(seed, rules):
    robot, noise = twin(simulation(seed)), random.Random(seed)
    learner = xcsf.XCS(
        x_dim=18,
        y_dim=1,
        n_actions=3,
        omp_num_threads=1,
        random_state=seed + 1,
        pop_init=False,
        pop_size=rules,
        gamma=0.9,
        p_explore=0.05,
        condition={"type": "ternary", "args": {"bits": 1, "p_dontcare": 0.5}},
        action={"type": "integer"},
        prediction={"type": "constant"},
    )
    state, last = encode(robot.step(0, 0), None, False), FORWARD
    learner.init_trial()
    start = time.process_time()
    for _ in range(STEPS):
        learner.init_step()
        command = learner.decision(state, True)
        speed, turn = COMMANDS[command]
        ranges = robot.step(speed, turn + noise.gauss(0, NOISE) / DT)
        bumped = command == FORWARD and robot.touching()
        reward = (-100 if bumped else 1) if command == FORWARD else -5 * (command + last == 3)
        learner.update(reward, False)
        learner.end_step()
        state, last = encode(ranges, command, bumped), command
    seconds = time.process_time() - start
    learner.end_trial()
    assert learner.pset_num() == rules, "xcsf did not fill its list"
    return seconds / STEPS


def median_cost(keys=None, warm_up=0):
    return np.median([our_cost(seed, keys, warm_up) for seed in SEEDS], axis=0)


def limited(rules):
    return {"controller.holland.max_rules": rules}


def against_xcsf(limit):
    costs = [(*our_cost(seed, limited(limit)), their_cost(seed, limit)) for seed in SEEDS]
    ours, rules, theirs = np.median(costs, axis=0)
    work = f"the cost of a learning step on `avoid`, with room for {limit:,} rules ({rules:,.0f} in use)"
    return row(work, ours, f"xcsf with Box2D, {theirs * 1e6:.0f} µs", theirs / ours, 150)


def headlines():
    return [against_xcsf(2048)]


def measure():
    yield from (*headlines(), against_xcsf(400))
    crowded = {"controller.holland.fee": 0, "controller.holland.breeding": 0.5}  # so that the lists fill
    (few, some), (many, more) = (median_cost(limited(limit) | crowded, FILLING) for limit in (400, 4000))
    assert more > 9.5 * some, "the longer list did not fill"
    work, against = f"a list of {more:,.0f} rules", f"{some:,.0f} rules, {few * 1e9:,.0f} ns"
    yield row(work, many, against, many / few, 5, at_most=True)


def row(work, seconds, *rest, **options):
    return Row(work, f"{seconds * 1e9:,.0f} ns a step", *rest, **options)
