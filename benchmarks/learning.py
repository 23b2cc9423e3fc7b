"""The figures of docs/holland.md: what Holland's system learns with one set of defaults, beside controls."""

import argparse
import importlib.util
import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from upsets import MOTION, table

from animat.scenarios import Simulation, load

MEMORY = {"controller.holland.memory": True}
ONLY_COSTS = {"robot.reward": {"food": -1, "step": -1}}
EPUCK = {"kind": "ring", "beams": 8, "sectors": 8, "arc": 284}
LESS_IS_BETTER = ("collisions", "steps_to_food")

ABLATIONS = (
    {"sharpness": 1},
    {"places": 2},
    {"exploration": 0},
    {"hold": 1},
    {"discount": 0},
    {"trace": 0},
    {"allowance": 0},
    {"fee": 0},
    {"learning_rate": 0.05},
    {"breeding": 0},
    {"crossover": 0},
    {"parents": "all"},
    {"preset": "textbook"},
)

# From the `textbook` scenario to the defaults. Each step keeps those before it.
DEPARTURES = (
    {"economy": "pooled", "discount": 0.95},
    {"places": 32},
    {"sharpness": 55, "exploration": 0.5},
    {"parents": "matched", "initial_rules": 0, "breeding": 0.2, "crossover": 0.15, "mutation": 0},
    {"max_rules": 2048},
    {"hold": 10, "trace": 0.7},
)


@dataclass(frozen=True)
class Task:
    scenario: str | dict
    steps: int
    metrics: tuple[str, ...] = MOTION
    keys: dict = field(default_factory=dict)
    control: dict = field(default_factory=lambda: {"controller.kind": "random"})
    frozen: bool = False  # it is measured in further steps, with its rules frozen


def avoiding(keys=None, scenario="avoid", steps=20_000):
    return Task(scenario, steps, MOTION, keys or {}, {"controller.kind": "reflex"})


def upset_late(scenario):
    events = [event.model_dump(exclude_unset=True) | {"at": 100_000} for event in load(scenario).events]
    frozen = {"events": [*events, {"at": 100_000, "do": "freeze"}]}
    return Task(scenario, 110_000, MOTION, {"events": events}, frozen)


def needing_memory(scenario, steps, metric, keys=None, frozen=False):
    return Task(
        scenario, steps, (metric,), MEMORY | (keys or {}), {"controller.holland.memory": False}, frozen
    )


def tasks(data):
    """By name. The public mazes need the folder that holds mazes/."""

    def maze(name, toroidal=False):
        return {"world.file": str(data / "mazes" / f"{name}.txt"), "world.toroidal": toroidal}

    def walking(steps, keys):
        return Task("woods", steps, ("steps_to_food",), keys)

    all_round = {"kind": "ring", "beams": 72, "sectors": 24, "arc": 360}
    thousandfold = {"forward": 1e3, "collision": -1e5, "reversal": -5e3}
    found = {
        "avoid": avoiding(),
        "no body": avoiding({"robot.detectors": ["ring"]}),
        "rewards of +1 and -1": avoiding({"robot.reward": {"collision": -1, "reversal": 0}}),
        "rewards times 1,000": avoiding({"robot.reward": thousandfold}),
        "24 sectors all round": avoiding({"robot.detectors": [all_round, "body"]}),
        "8 single beams": avoiding({"robot.detectors": [EPUCK, "body"]}),
        "traffic": avoiding(scenario="traffic"),
        "broken-sensor, late": upset_late("broken-sensor"),
        "swapped-wheels, late": upset_late("swapped-wheels"),
        "sparse-forage": Task("sparse-forage", 200_000, ("food", "collisions")),
        "deliver, paid on delivery": Task("deliver", 300_000, ("loads",), {"robot.reward.towards.errand": 0}),
        "corridor, delay 25": needing_memory("corridor", 40_000, "accuracy", {"world.delay": 25}),
    }
    for name in ("errand", "signpost", "three-bays"):
        found[name] = needing_memory(name, 600_000, "success_rate", frozen=True)
    if importlib.util.find_spec("popgym"):
        importlib.import_module("popgym")  # this registers its environments
        cards = {"world": {"kind": "gymnasium", "id": "popgym-RepeatFirstEasy-v0"}}
        found["RepeatFirstEasy"] = needing_memory(cards, 60_000, "return", frozen=True)
    for bits, steps in ((6, 20_000), (11, 40_000), (20, 120_000)):
        found[f"{bits}-multiplexer"] = Task("holland-multiplexer", steps, ("accuracy",), {"world.bits": bits})
    if data:
        found |= {
            "Woods1": walking(40_000, maze("Woods1", True)),
            "Maze4": walking(40_000, maze("Maze4")),
            "Maze4, only costs": walking(40_000, maze("Maze4") | ONLY_COSTS),
            "Maze6": walking(40_000, maze("Maze6")),
            "Woods14": walking(100_000, maze("Woods14")),
        }
        lengths = {"Woods101": 200_000, "Maze7": 200_000, "Woods102": 400_000, "Maze10": 400_000}
        for name, steps in lengths.items():
            found[name] = needing_memory("woods", steps, "steps_to_food", maze(name))
    return found


def measure(task, seeds, keys=None):
    """[seed, metric]: the mean over the last fifth of the run, or over the last 5,000 steps of an upset."""
    length = {"steps": task.steps + 20_000, "planned_steps": task.steps, "expect": []}
    scenario = load(task.scenario, length | task.keys | (keys or {}))
    span = 20 if task.frozen else 5 if scenario.events else max(5, task.steps // 5000)
    figures = []
    for seed in seeds:
        simulation = Simulation(scenario.with_seed(seed))
        simulation.step(task.steps)
        if task.frozen:
            simulation.agents[0].controller.frozen = True
            simulation.step(20_000)
        late = simulation.windows()[-span:]
        figures.append([mean_of(metric, late) for metric in task.metrics])
    return np.array(figures)


def mean_of(metric, windows):
    """A window in which no episode ended has no figure. That is as bad as it could be."""
    worst = 1000 if metric.startswith("steps") else 0
    return np.mean([worst if window[metric] is None else window[metric] for window in windows])


def shown(figures):
    return " / ".join(f"{figure:.3g}" if figure < 999 else f"{figure:,.0f}" for figure in figures)


def median_and_worst(task, seeds, keys=None):
    figures = measure(task, seeds, keys)
    worst = [
        max(seen) if name in LESS_IS_BETTER else min(seen) for name, seen in zip(task.metrics, figures.T)
    ]
    return shown(np.median(figures, axis=0)), shown(worst)


def row(name, task, seeds):
    control = shown(np.median(measure(task, seeds[: max(1, len(seeds) // 4)], task.control), axis=0))
    return name, f"{task.steps:,}", " / ".join(task.metrics), *median_and_worst(task, seeds), control


def changed(change, keys, chosen, seeds):
    """A row that names a change, with the median and the worst seed of each task under some keys."""
    name = ", ".join(f"`{key}: {value}`" for key, value in change.items()) or "none"
    keys = {f"controller.holland.{key}": value for key, value in keys.items()}
    return name, *("{} ({})".format(*median_and_worst(task, seeds, keys)) for task in chosen.values())


def parts(seeds):
    """What each part buys, when it alone is switched off."""
    chosen = {
        "`avoid`": avoiding(),
        "`sparse-forage`: food": Task("sparse-forage", 100_000, ("food",)),
        "`woods`: steps": Task("woods", 40_000, ("steps_to_food",)),
        "with only costs": Task("woods", 40_000, ("steps_to_food",), ONLY_COSTS),
    }
    table(("Change", *chosen), (changed(change, change, chosen, seeds) for change in ({}, *ABLATIONS)))


def departures(seeds):
    """What each departure from the textbook buys, when they are switched on in turn."""
    chosen = {
        "`textbook`": Task("textbook", 20_000, ("collisions", "cells")),
        "`avoid`": Task("avoid", 20_000, ("collisions", "cells")),
        "`woods`: steps": Task("woods", 20_000, ("steps_to_food",)),
    }

    def rows():
        keys = load("textbook").controller.holland.model_dump(exclude_unset=True)
        for change in ({}, *DEPARTURES):
            keys |= change
            yield changed(change, keys, chosen, seeds)

    table(("Switched on", *chosen), rows())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the tasks to run; all by default")
    parser.add_argument("--data", type=Path, default=os.environ.get("ANIMAT_DATA"), help="it holds mazes/")
    parser.add_argument("--first-seed", type=int, default=0, help="settings were tuned on seeds from 1000")
    parser.add_argument("--seeds", type=int, default=10, help="how many seeds")
    parser.add_argument("--parts", action="store_true", help="switch off each part in turn instead")
    parser.add_argument(
        "--departures", action="store_true", help="switch on each departure from the textbook"
    )
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    if given.parts or given.departures:
        return parts(seeds) if given.parts else departures(seeds)
    known = tasks(given.data)
    header = ("Task", "Steps", "Figures", "Median", "Worst seed", "Control")
    table(header, (row(name, known[name], seeds) for name in given.names or known))
    if not given.data:
        print("The public mazes were left out: give --data, or set ANIMAT_DATA.")


if __name__ == "__main__":
    main()
