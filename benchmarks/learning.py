"""The figures of docs/holland.md: what Holland's system learns with one set of defaults, beside controls."""

import argparse
import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from upsets import MOTION, table

from animat.scenarios import Simulation, load

MEMORY = {"controller.holland.memory": True}
SLOW = {"controller.holland.exploration_steps": 30_000}
ONLY = {"forward": 0, "reversal": 0, "approach": 0}
ONLY_COSTS = {"robot.reward": {"food": -1, "step": -1}}
EPUCK = {"kind": "ring", "beams": 8, "sectors": 8, "arc": 284}

ABLATIONS = (
    {"sharpness": 1},
    {"places": 2},
    {"exploration": 0},
    {"discount": 0},
    {"allowance": 0},
    {"fee": 0},
    {"learning_rate": 0.05},
    {"breeding": 0},
    {"crossover": 0},
    {"parents": "all"},
    {"preset": "textbook"},
)


@dataclass(frozen=True)
class Task:
    scenario: str
    steps: int
    metrics: tuple[str, ...] = MOTION
    keys: dict = field(default_factory=dict)
    control: dict = field(default_factory=lambda: {"controller.kind": "random"})
    seeds: int = 20


def avoiding(keys=None, scenario="avoid", steps=20_000, seeds=20):
    return Task(scenario, steps, MOTION, keys or {}, {"controller.kind": "reflex"}, seeds)


def upset_late(scenario):
    events = [event.model_dump(exclude_unset=True) | {"at": 300_000} for event in load(scenario).events]
    frozen = {"events": [*events, {"at": 300_000, "do": "freeze"}]}
    return Task(scenario, 310_000, MOTION, {"events": events}, frozen)


def needing_memory(scenario, steps, metric, keys):
    return Task(scenario, steps, (metric,), MEMORY | keys, {"controller.holland.memory": False})


def tasks(data):
    """By name. The public mazes need the folder that holds mazes/."""

    def maze(name, toroidal=False):
        return {"world.file": str(data / "mazes" / f"{name}.txt"), "world.toroidal": toroidal}

    def walking(steps, keys):
        return Task("woods", steps, ("steps_to_food",), keys)

    all_round = {"kind": "ring", "beams": 72, "sectors": 24, "arc": 360}
    found = {
        "avoid": avoiding(seeds=50),
        "no reversal fine": avoiding({"robot.reward.reversal": 0}),
        "no body": avoiding({"robot.detectors": ["ring"]}),
        "rewards of +1 and -1": avoiding({"robot.reward": {"collision": -1, "reversal": 0}}),
        "rewards times 1,000": avoiding(
            {"robot.reward": {"forward": 1e3, "collision": -1e5, "reversal": -5e3}}
        ),
        "24 sectors all round": avoiding({"robot.detectors": [all_round, "body"]}),
        "8 single beams": avoiding({"robot.detectors": [EPUCK, "body"]}),
        "traffic": avoiding(scenario="traffic"),
        "broken-sensor at 300,000": upset_late("broken-sensor"),
        "swapped-wheels at 300,000": upset_late("swapped-wheels"),
        "avoid, a million steps": avoiding(steps=1_000_000),
        "sparse-forage": Task("sparse-forage", 200_000, ("food", "collisions")),
        "goal, paid on arrival": Task(
            "goal", 300_000, ("goals", "collisions"), {"robot.reward": ONLY | {"goal": 100, "collision": -10}}
        ),
        "corridor, delay 6": needing_memory("corridor", 40_000, "accuracy", {}),
        "corridor, delay 25": needing_memory("corridor", 40_000, "accuracy", {"world.delay": 25}),
        "errand": needing_memory("errand", 600_000, "success_rate", {}),
    }
    for bits, steps in ((6, 20_000), (11, 40_000), (20, 120_000)):
        found[f"{bits}-multiplexer"] = Task("holland-multiplexer", steps, ("accuracy",), {"world.bits": bits})
    if data:
        found |= {
            "Woods1": walking(40_000, maze("Woods1", True)),
            "Maze4": walking(40_000, maze("Maze4")),
            "Maze6": walking(40_000, maze("Maze6")),
            "Woods14": walking(100_000, maze("Woods14")),
            "Maze4, only costs": walking(40_000, maze("Maze4") | ONLY_COSTS),
            "Woods7": walking(200_000, maze("Woods7", True)),
        }
        for name, steps in (
            ("Woods101", 200_000),
            ("Maze7", 200_000),
            ("Woods102", 400_000),
            ("Maze10", 400_000),
        ):
            found[name] = needing_memory("woods", steps, "steps_to_food", SLOW | maze(name))
    return found


def measure(task, seeds, keys=None):
    """[seed, metric]: the mean over the last fifth of the run, or over the last 5,000 steps of an upset."""
    scenario = load(task.scenario, {"steps": task.steps, "expect": []} | task.keys | (keys or {}))
    span = 5 if scenario.events else max(5, task.steps // 5000)
    figures = []
    for seed in seeds:
        simulation = Simulation(scenario.with_seed(seed))
        simulation.step(task.steps)
        late = simulation.windows()[-span:]
        figures.append([mean_of(metric, late) for metric in task.metrics])
    return np.array(figures)


def mean_of(metric, windows):
    """A window in which no episode ended has no figure. That is as bad as it could be."""
    worst = 1000 if metric.startswith("steps") else 0
    return np.mean([worst if window[metric] is None else window[metric] for window in windows])


def shown(figures):
    return " / ".join(f"{figure:.3g}" if figure < 999 else f"{figure:,.0f}" for figure in figures)


def row(name, task, first_seed):
    seeds = range(first_seed, first_seed + task.seeds)
    ours, control = measure(task, seeds), measure(task, seeds[:5], task.control)
    spread = " to ".join(shown(np.percentile(ours, share, axis=0)) for share in (10, 90))
    medians = shown(np.median(ours, axis=0)), shown(np.median(control, axis=0))
    return name, f"{task.steps:,}", " / ".join(task.metrics), medians[0], spread, medians[1]


def parts(first_seed):
    """What each part buys: the median of ten seeds with that part changed."""
    known = tasks(None)
    chosen = {
        "`avoid`": known["avoid"],
        "`sparse-forage`: food": Task("sparse-forage", 200_000, ("food",)),
        "`woods`: steps": Task("woods", 40_000, ("steps_to_food",)),
        "with only costs": Task("woods", 40_000, ("steps_to_food",), ONLY_COSTS),
        "`corridor`": known["corridor, delay 6"],
        "11-multiplexer": known["11-multiplexer"],
    }

    def rows():
        for change in ({}, *ABLATIONS):
            keys, seeds = (
                {f"controller.holland.{k}": v for k, v in change.items()},
                range(first_seed, first_seed + 10),
            )
            name = ", ".join(f"`{key}: {value}`" for key, value in change.items()) or "none"
            yield name, *(shown(np.median(measure(task, seeds, keys), axis=0)) for task in chosen.values())

    table(("Change", *chosen), rows())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the tasks to run; all by default")
    parser.add_argument("--data", type=Path, default=os.environ.get("ANIMAT_DATA"), help="it holds mazes/")
    parser.add_argument("--first-seed", type=int, default=0, help="settings were tuned on seeds from 1000")
    parser.add_argument("--parts", action="store_true", help="switch off each part in turn instead")
    given = parser.parse_args()
    if given.parts:
        return parts(given.first_seed)
    chosen = {
        name: task for name, task in tasks(given.data).items() if name in given.names or not given.names
    }
    header = ("Task", "Steps", "Figures", "Median", "10th to 90th percentile", "Control")
    table(header, (row(name, task, given.first_seed) for name, task in chosen.items()))
    if not given.data:
        print("The public mazes were left out: give --data, or set ANIMAT_DATA.")


if __name__ == "__main__":
    main()
