"""Train on BARN's 250 training courses, and score the 50 test courses, ten runs each.

python benchmarks/barn.py SOURCE [CONTROLLER...] [--seeds N] [--gif FILE]

SOURCE is as for barn_courses.py. `ppo` needs stable-baselines3.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

import barn_courses
import navigators  # noqa: F401  (registers the hand-written control)

from animat.app.recording import recording
from animat.interfaces.alarm import Alarm
from animat.interfaces.metrics import EPISODES
from animat.scenarios import Simulation, load

CONTROLLERS = ("holland", "seeker", "random", "xcs", "pittsburgh", "ppo")
STEPS = 2_000_000  # of Holland's training
SECONDS = 20  # of processor time, which is about what those steps take
RUNS, TIME_LIMIT = 10, 1000  # on each test course; 100 s
# The best of a few tries on training courses.
PITTSBURGH = {"generations": 80, "population": 64, "rounds": 4, "final_worlds": 50, "score": "episode"}
XCS = {"discount": 0.7, "explore_probability": 0.1, "changeover_steps": 20_000, "random_actions": 1}
XCS |= {"optimism": 0, "mistakes": 0, "patience": 0}


class Barn:
    def __init__(self, source, folder):
        self.courses = barn_courses.read(source)
        files = barn_courses.write(self.courses, folder)
        self.training = [str(files[number]) for number in barn_courses.TRAINING]
        self.test = {
            "world.courses": [str(files[number]) for number in barn_courses.TEST],
            "world.time_limit": TIME_LIMIT,
            "robot.reward.progress": 0,  # so that no path is worked out before the episode is over
        }

    def train(self, kind, seed):
        """The rules learned from none, and the processor time of building the courses and learning."""
        controller = {"kind": kind, "pittsburgh": PITTSBURGH, "xcs": XCS}
        scenario = load("clutter", {"world.courses": self.training, "controller": controller, "seed": seed})
        Simulation(load("clutter", {"controller.kind": kind}))  # so that compiling is not timed
        start = time.process_time()
        simulation = Simulation(scenario)
        if kind == "xcs":
            while time.process_time() - start < SECONDS:
                simulation.step(10_000)
        else:
            simulation.step(STEPS if kind == "holland" else 0)
        return simulation.agents[0].controller.rules(), time.process_time() - start

    def frozen(self, kind, rules):
        kind = "holland" if kind == "pittsburgh" else kind
        simulation = Simulation(
            load("clutter", self.test | {"controller.kind": kind, "controller.freeze": True})
        )
        if rules:
            simulation.agents[0].controller.load(rules)
        return simulation

    def episodes(self, simulation):
        """The outcome and steps of each run on each test course."""
        world, loop = simulation.world, simulation.loop
        for run in range(RUNS):
            for course in range(len(barn_courses.TEST)):
                world.reseed(run, course)
                start, loop.sensed, loop.alarms = loop.steps, False, (Alarm(0, EPISODES),)
                loop.run(TIME_LIMIT)
                yield course, world.trackers[0].outcome, loop.steps - start

    def figures(self, episodes):
        """The shares of each outcome, and the mean score."""
        totals = Counter()
        for course, outcome, steps in episodes:
            totals.update({outcome: 1, "runs": 1})
            if outcome == "goal":
                totals["score"] += self.courses[barn_courses.TEST[course]].score(steps / 10)
        return [totals[name] / totals["runs"] for name in ("goal", "collision", "timeout", "score")]

    def results(self, kind, seed):
        """Labels, each with its figures and its seconds of training."""
        if kind == "ppo":
            return self.ppo(seed)
        rules, seconds = (None, 0) if kind in ("seeker", "random") else self.train(kind, seed)
        return {kind: [*self.figures(self.episodes(self.frozen(kind, rules))), seconds]}

    def ppo(self, seed):
        from deep_rl import ARENAS, Trainer

        shares = [{"world.courses": self.training[arena::ARENAS]} for arena in range(ARENAS)]
        trainer, found = Trainer("PPO", "clutter", shares, seed), {}
        for label, seconds in (("ppo", SECONDS), ("ppo, 20 times as long", 20 * SECONDS)):
            trainer.train_until(seconds)
            found[label] = [*self.figures(self.ppo_episodes(trainer)), trainer.seconds]
        return found

    def ppo_episodes(self, trainer):
        for course, file in enumerate(self.test["world.courses"]):
            for totals in trainer.evaluate("clutter", self.test | {"world.courses": [file]}, range(RUNS)):
                outcome = "goal" if totals["goals"] else "collision" if totals["collisions"] else "timeout"
                yield course, outcome, totals["steps_to_goal"]

    def film(self, path, steps=330):
        """The rules of seed 0, on the first few test courses that they draw."""
        simulation = self.frozen("holland", self.train("holland", 0)[0])
        with recording(simulation, path, steps) as recorder:
            for _ in range(steps):
                simulation.step()
                recorder.keep_up()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("controllers", nargs="*", default=CONTROLLERS[:-1], help=", ".join(CONTROLLERS))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--gif", type=Path, help="only record trained rules on test courses")
    arguments = parser.parse_args()
    if unknown := set(arguments.controllers) - set(CONTROLLERS):
        parser.error(f"unknown controller {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        barn = Barn(arguments.source, Path(folder))
        if arguments.gif:
            return barn.film(arguments.gif)
        print("| Controller | Seeds | Success | Worst to best | Collision | Time-out | Score | Training |")
        print("|---|--:|--:|--:|--:|--:|--:|--:|")
        for kind in arguments.controllers:
            runs = [
                barn.results(kind, seed)
                for seed in range(1 if kind in ("seeker", "random") else arguments.seeds)
            ]
            for label in runs[0]:
                print_row(label, [run[label] for run in runs])


def print_row(label, rows):
    success, collision, timeout, score, seconds = map(median, zip(*rows))
    spread = f"{min(rows)[0]:.1%} to {max(rows)[0]:.1%}"
    cells = (
        len(rows),
        f"{success:.1%}",
        spread,
        f"{collision:.1%}",
        f"{timeout:.1%}",
        f"{score:.3f}",
        f"{seconds:.0f} s",
    )
    print(f"| {label} | {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
