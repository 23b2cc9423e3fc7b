"""Processor time until a frozen controller drives well in rooms that it has never seen, against PPO and DQN.

python benchmarks/against_deep_rl.py              the rows
python benchmarks/against_deep_rl.py search PPO   finds a peer's settings, on seeds that the rows do not use

Each learner has the senses, commands and rewards of `avoid`. It is examined after 500 steps and then whenever
its steps have grown by a quarter, and the time spent on that is not counted. It passes with under 1
collision and over 800 forward steps in 1,000, as a mean over 20 rooms, and then again over 20 more.
"""

import functools
import math
import random
import sys
import time

import gymnasium
import numpy as np
from deep_rl import Trainer
from table import Row

from animat.app.environment import ID
from animat.scenarios import Simulation, load
from animat.scenarios.runs.stage import Stage

SEEDS, TUNING_SEEDS = range(20), range(1000, 1004)
STEPS, ROOMS = 1000, 20
EXAMS = (10**6, 2 * 10**6)  # the first seed of each
FROZEN = load("avoid", {"controller.freeze": True})
FIRST, GROWTH = 500, 1.25
MOST_SECONDS = 20  # a learner that has not passed by then counts as taking this long

CANDIDATES = 60
_BOTH = {
    "arenas": [8, 16, 32, 64],
    "layers": [[], [16], [64], [64, 64]],
    "learning_rate": [1e-3, 3e-3, 1e-2, 3e-2, 1e-1],
    "gamma": [0.5, 0.7, 0.8, 0.9, 0.95, 0.99],
    "batch_size": [64, 128, 256, 512],
}
CHOICES = {
    "PPO": _BOTH
    | {
        "n_steps": [8, 16, 32, 64, 128],
        "n_epochs": [1, 2, 4, 10],
        "gae_lambda": [0.5, 0.8, 0.95],
        "clip_range": [0.2, 0.4],
    },
    "DQN": _BOTH
    | {
        "train_freq": [1, 2, 4],
        "target_update_interval": [100, 500, 2000, 10_000],
        "exploration_steps": [1000, 5000, 20_000, 50_000],
    },
}
# What `search` last found. It starts from these.
TUNED = {
    "PPO": {"arenas": 16, "layers": [], "learning_rate": 3e-2, "gamma": 0.5, "batch_size": 256}
    | {"n_steps": 32, "n_epochs": 1, "gae_lambda": 0.5, "clip_range": 0.2},
    "DQN": {"arenas": 32, "layers": [64, 64], "learning_rate": 1e-2, "gamma": 0.7, "batch_size": 256}
    | {"train_freq": 1, "target_update_interval": 10_000, "exploration_steps": 5000},
}


def has_failed(totals, steps):
    """Whether rooms with these totals after so many steps can no longer pass."""
    collisions, forward = np.mean([(room["collisions"], room["forward"]) for room in totals], axis=0)
    return collisions >= 1 or forward + STEPS - steps <= 800


def holland(seed):
    """The seconds and the steps that it takes with default settings, in its one room."""
    learner = Simulation(load("avoid", {"seed": seed}))

    def passes(first):
        totals, simulation = [], Stage(FROZEN, [learner.agent().controller.rules()])
        simulation.mark()
        for room in range(first, first + ROOMS):
            simulation.reset(room)
            simulation.step(STEPS)
            totals.append(simulation.totals())
            if sum(each["collisions"] for each in totals) >= ROOMS:
                break
        return not has_failed(totals, STEPS)

    learner.step(FIRST)
    while not all(map(passes, EXAMS)) and learner.seconds < MOST_SECONDS:
        learner.step(int(learner.steps * (GROWTH - 1)))
    times = []
    for _ in range(3):  # the same steps again, with no examinations between them to empty the caches
        again, started = Simulation(learner.scenario), time.process_time()
        again.step(learner.steps)
        times.append(time.process_time() - started)
    return min(times), learner.steps


@functools.cache
def exam_rooms():
    return gymnasium.make_vec(ID, ROOMS, threads=1)


def deep(name, seed, settings, most_seconds=MOST_SECONDS):
    """Either its likeliest actions or its sampled ones may pass."""
    trainer, rooms = Trainer(name, "avoid", {"steps": STEPS}, seed, settings), exam_rooms()

    def passes(first, greedy):
        observations, _ = rooms.reset(seed=first)
        for step in range(1, STEPS + 1):
            observations = rooms.step(trainer.act(observations, greedy))[0]
            if step % 25 == 0 and has_failed([env.simulation.totals() for env in rooms.envs], step):
                return False
        return True

    while trainer.seconds < most_seconds:
        trainer.train(int(trainer.steps * (GROWTH - 1)) or FIRST)
        if any(all(passes(first, greedy) for first in EXAMS) for greedy in {True, name == "DQN"}):
            break
    return trainer.seconds, trainer.steps


def search(name):
    """Change one to three settings of the best so far, and drop a candidate once it has fallen behind."""
    rng, choices = random.Random(0), CHOICES[name]
    deep(name, 0, TUNED[name], 0.1)  # the first update loads more of PyTorch
    best, least, candidate = None, math.inf, TUNED[name]
    for _ in range(CANDIDATES):
        spent = 0.0
        for done, seed in enumerate(TUNING_SEEDS, 1):
            allowed = min(least * min(1, (done + 1) / len(TUNING_SEEDS)) - spent, MOST_SECONDS)
            seconds, _ = deep(name, seed, candidate, allowed)
            spent += seconds if seconds < allowed or best is None else math.inf
            if spent == math.inf:
                break
        if spent < least:
            best, least = candidate, spent
            print(f"{least / len(TUNING_SEEDS):.3f} s: {best}", flush=True)
        keys = rng.sample(sorted(choices), rng.randint(1, 3))
        candidate = best | {key: rng.choice([v for v in choices[key] if v != best[key]]) for key in keys}


def spread(runs):
    seconds, steps = np.transpose(runs)
    low, mean, high = (f"{1e3 * value:,.0f}" for value in (seconds.min(), seconds.mean(), seconds.max()))
    return f"{mean} ms ({low} to {high}), {steps.mean():,.0f} steps"


def measure(peers=("PPO", "DQN")):
    ours = [holland(seed) for seed in SEEDS]
    for name in peers:
        deep(name, 0, TUNED[name], 0.1)
        theirs = [deep(name, seed, TUNED[name]) for seed in SEEDS]
        work = f"learning `avoid` until it passes in unseen rooms: mean and range of {len(SEEDS)} seeds"
        ratio = np.mean(theirs, axis=0)[0] / np.mean(ours, axis=0)[0]
        yield Row(work, spread(ours), f"{name}, {spread(theirs)}", ratio, 200)


def headlines():
    return measure(["PPO"])


if __name__ == "__main__":
    if sys.argv[1:2] == ["search"]:
        search(sys.argv[2])
    else:
        print(*measure(), sep="\n")
