"""Train `clutter` on BARN's 250 training courses, and score the 50 test courses in Animat and in MuJoCo.

python benchmarks/barn.py SOURCE [CONTROLLER...] [--seeds N] [--seconds N] [--gif FILE]

SOURCE is as for barn_courses.py. It needs the extra `physics`, and `ppo` needs `peers`.
"""

import argparse
import os
import runpy
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

import barn_courses
import barn_mujoco
import navigators
import numpy as np

from animat.app.export.source import export
from animat.app.recording import recording
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import parse_rules
from animat.scenarios import Simulation, load, train
from animat.scenarios.evaluation import evaluate

CONTROLLERS = ("holland", "seeker", "ppo")
RUNS, TIME_LIMIT = 1, 1000  # on each test course; 100 s
PPO = {"arenas": 64, "n_steps": 32, "batch_size": 512, "n_epochs": 4, "learning_rate": 3e-3, "gamma": 0.95}


class Barn:
    def __init__(self, source, folder, tried_on=barn_courses.TEST):
        self.folder, courses = folder, barn_courses.read(source)
        files = barn_courses.write(courses, folder)
        self.training = {"world.courses": [str(files[n]) for n in barn_courses.TRAINING if n not in tried_on]}
        self.courses = {files[number].resolve(): courses[number] for number in tried_on}
        self.test = {
            "world.courses": [*map(str, self.courses)],
            "world.time_limit": TIME_LIMIT,
            "randomise": None,
        }
        self.layout = Simulation(load("clutter")).agents[0].bus.layout

    def holland(self, seed, seconds):
        """Figures in MuJoCo, those in Animat, and the processor time that `train` chose to spend."""
        start, path = sum(os.times()[:4]), self.folder / "trained.rules"
        rules = train(load("clutter", self.training | {"seed": seed}), out=path).rules
        spent = sum(os.times()[:4]) - start  # with that of its workers
        return *self.in_mujoco(self.exported(rules)), *self.in_animat({"controller.rules": path}), spent

    def seeker(self, seed, seconds):
        seeker = navigators.Seeker(MessageList(self.layout))
        return (
            *self.in_mujoco(self.driven_by(seeker.answer)),
            *self.in_animat({"controller.kind": "seeker"}),
            0,
        )

    def ppo(self, seed, seconds):
        from deep_rl import Trainer

        trainer = Trainer("PPO", "clutter", self.training, seed, PPO)
        trainer.train_until(seconds)
        numbers = [*range(len(self.courses))] * RUNS
        ends = zip(
            trainer.evaluate("clutter", self.test, range(len(numbers)), courses=numbers),
            [*self.courses.values()] * RUNS,
        )
        scores = [course.score(end["steps_to_goal"] / 10) if end["goals"] else 0 for end, course in ends]
        controller = self.driven_by(lambda bits: int(trainer.act(np.array([bits]))[0]))
        return *self.in_mujoco(controller), np.mean(np.array(scores) > 0), np.mean(scores), trainer.seconds

    def exported(self, rules):
        (path := self.folder / "controller.py").write_text(export(rules, "python"), encoding="utf-8")
        return runpy.run_path(str(path))["Controller"]()

    def driven_by(self, policy):
        """An export's senses and speeds, with something else to choose a command for the bits."""
        rules = parse_rules(f"Always {self.layout.outputs[0].commands[0]}").for_robot("holland", self.layout)
        controller = self.exported(rules)
        controller.decide = lambda bits: controller._give([policy(bits)])
        return controller

    def in_mujoco(self, controller):
        return barn_mujoco.check(controller, list(self.courses.values()), runs=RUNS)

    def in_animat(self, keys):
        """The share of successes, and the mean score."""
        totals, episodes = Counter(), evaluate(load("clutter", self.test | keys), repeats=RUNS).episodes
        for episode in (episode for episode in episodes if episode.success):
            totals.update(success=1, score=self.courses[episode.course.resolve()].score(episode.steps / 10))
        return totals["success"] / len(episodes), totals["score"] / len(episodes)

    def film(self, path, steps=330):
        """The rules of seed 0, on the first few test courses that they draw."""
        train(load("clutter", self.training), out=(rules := self.folder / "trained.rules"))
        simulation = Simulation(load("clutter", self.test | {"controller": {"rules": rules, "freeze": True}}))
        with recording(simulation, path, steps) as recorder:
            for _ in range(steps):
                simulation.step()
                recorder.keep_up()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("controllers", nargs="*", default=CONTROLLERS[:-1], help=", ".join(CONTROLLERS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=120, help="of training, for PPO")
    parser.add_argument("--gif", type=Path, help="only record trained rules on test courses")
    arguments = parser.parse_args()
    if unknown := set(arguments.controllers) - set(CONTROLLERS):
        parser.error(f"unknown controller {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        barn = Barn(arguments.source, Path(folder))
        if arguments.gif:
            return barn.film(arguments.gif)
        print("| Controller | Seeds | Success | Worst | Hit | Late | Score | Worst | In Animat | Training |")
        print("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
        for kind in arguments.controllers:
            seeds = range(1 if kind == "seeker" else arguments.seeds)
            rows = []
            for seed in seeds:
                rows.append(getattr(barn, kind)(seed, arguments.seconds))
                print(kind, seed, np.round(rows[-1], 3), file=sys.stderr)
            print_row(kind, rows)


def print_row(label, rows):
    success, collision, timeout, score, own_success, own_score, seconds = map(median, zip(*rows))
    shares = [f"{share:.0%}" for share in (success, min(rows)[0], collision, timeout)]
    scores = [f"{score:.3f}", f"{min(row[3] for row in rows):.3f}", f"{own_success:.0%}, {own_score:.3f}"]
    print(f"| {label} | {len(rows)} | {' | '.join(shares + scores)} | {seconds:.0f} s |", flush=True)


if __name__ == "__main__":
    main()
