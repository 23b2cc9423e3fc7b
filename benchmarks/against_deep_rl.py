"""Processor time until a frozen controller drives well in rooms that it has never seen, against PPO and DQN.

Each learner has the senses, commands and rewards of `avoid`. It is examined each time that its training has
grown by a quarter, and the time spent on that is not counted. It passes with under 1 collision and over 800
forward steps in 1,000, as a mean over 20 rooms, and then again over 20 more.
"""

import time

import numpy as np
from deep_rl import Trainer
from table import Row

from animat.scenarios import Simulation, load

SEEDS = range(5)
EPISODE = {"steps": 1000}
EXAMS = (range(10**6, 10**6 + 20), range(2 * 10**6, 2 * 10**6 + 20))
GROWTH = 1.25
MOST_SECONDS = 60  # a learner that has not passed by then counts as taking this long


def passes(examine):
    """`examine` gives the totals of an episode on each of some seeds."""

    def good(episodes):
        collisions, forward = np.mean([(e["collisions"], e["forward"]) for e in episodes], axis=0)
        return collisions < 1 and forward > 800

    return all(good(examine(seeds)) for seeds in EXAMS)


def holland(seed):
    """The seconds and the steps that it takes, in its one room."""
    learner, exam = (
        Simulation(load("avoid", {"seed": seed})),
        load("avoid", EPISODE | {"controller.freeze": True}),
    )

    def examine(seeds):
        rules = learner.agent().controller.rules()
        for room in seeds:
            simulation = Simulation(exam.with_seed(room))
            simulation.agent().controller.load(rules)
            simulation.step(exam.steps)
            yield simulation.totals()

    steps = 500
    learner.step(steps)
    while not passes(lambda seeds: list(examine(seeds))) and learner.seconds < MOST_SECONDS:
        learner.step(int(steps * GROWTH) - steps)
        steps = learner.steps
    times = []
    for _ in range(3):  # the same steps again, with no examinations between them to empty the caches
        again, started = Simulation(learner.scenario), time.process_time()
        again.step(steps)
        times.append(time.process_time() - started)
    return min(times), steps


def deep(name, seed):
    """Either its likeliest actions or its sampled ones may pass."""
    trainer = Trainer(name, "avoid", EPISODE, seed)
    while trainer.seconds < MOST_SECONDS:
        trainer.train_until(max(0.1, trainer.seconds * GROWTH))
        for greedy in (True, False) if name == "PPO" else (True,):
            if passes(lambda seeds, greedy=greedy: trainer.evaluate("avoid", EPISODE, seeds, greedy)):
                return trainer.seconds, trainer.steps
    return trainer.seconds, trainer.steps


def measure():
    ours, steps = np.median([holland(seed) for seed in SEEDS], axis=0)
    for name in ("PPO", "DQN"):
        theirs, their_steps = np.median([deep(name, seed) for seed in SEEDS], axis=0)
        yield Row(
            f"learning `avoid` until it passes in unseen rooms, median of {len(SEEDS)} seeds",
            f"{ours * 1e3:.1f} ms, {steps:,.0f} steps",
            f"{name}, {theirs:.1f} s, {their_steps:,.0f} steps",
            theirs / ours,
            500,
        )


if __name__ == "__main__":
    print(*measure(), sep="\n")
