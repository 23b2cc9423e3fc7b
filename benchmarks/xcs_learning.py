"""Measure what XCS learns with each world's preset, and print the table of docs/xcs.md.

python benchmarks/xcs_learning.py [--data FOLDER] [--seeds N] [--long] [TOPIC...]
"""

import argparse
import os
from pathlib import Path
from statistics import median

from animat.interfaces.metrics import SUCCESSES
from animat.scenarios import Simulation, load

TEST = 100  # problems learned, and problems tried, between looks at the score
STREAK = 1000
MAZES = {"Woods1": 5, "Woods2": 5, "Maze4": 5, "Maze5": 5, "Maze6": 5, "Woods14": 10}  # per cent allowed


def problems_to_solve(learn_and_test, most):
    """Learning problems up to the end of 1,000 right answers in a row, or infinity past `most`."""
    streak = 0
    for problems in range(TEST, most + 1, TEST):
        streak = streak + TEST if learn_and_test() == TEST else 0
        if streak == STREAK:
            return problems
    return float("inf")


def solve(simulation, most):
    def learn_and_test():
        before = simulation.world.counts[0, SUCCESSES]
        simulation.step(2 * TEST)
        return simulation.world.counts[0, SUCCESSES] - before

    return problems_to_solve(learn_and_test, most)


def simulations(name, seeds, keys=None):
    return (Simulation(load(name, {"seed": seed, "expect": []} | (keys or {}))) for seed in seeds)


def ending(simulation, steps, last):
    """The figures of the last steps of a run."""
    simulation.step(steps - last)
    before = simulation.world.counts[0].copy()
    simulation.step(last)
    counts = dict(zip(simulation.world.counters, simulation.world.counts[0] - before))
    return {metric.name: metric.of(counts) for metric in simulation.scenario.world.metrics()}


def show(task, figure, values, target, form=",.0f"):
    spread = f"{min(values):{form}} to {max(values):{form}}"
    print(f"| {task} | {figure} | {median(values):{form}} | {spread} | {target} |", flush=True)


def optimal_6_multiplexer_rules():
    addressed = [(f"{at:02b}", f"{'#' * at}{bit}{'#' * (3 - at)}") for at in range(4) for bit in "01"]
    return {f"{address}{data} : {action}" for address, data in addressed for action in "01"}


def multiplexers(options):
    runs, task = list(simulations("multiplexer", options.seeds)), "6-multiplexer, 5,000 problems"
    show(task, "accuracy", [ending(run, 10_000, 1000)["accuracy"] for run in runs], "100%", ".1%")
    tops = [{rule.text for rule in run.agents[0].controller.rules().rules[:16]} for run in runs]
    optimal = [len(top & optimal_6_multiplexer_rules()) for top in tops]
    show("", "optimal rules among the 16 most numerous", optimal, "16")
    for bits, target, fewest in ((11, 12_000, 32), (20, 45_000, 64), (37, 700_000, None)):
        runs = list(simulations("multiplexer", options.seeds, {"world.bits": bits}))
        problems = [solve(run, 3 * target) for run in runs]
        show(f"{bits}-multiplexer", "problems to 1,000 right in a row", problems, f"{target:,}")
        if fewest:
            show("", "rules after condensing", [condensed(run, 4 * target) for run in runs], fewest)


def condensed(simulation, steps):
    """Learn up to this step, then condense for as long again. A size counts only if it is still right."""
    simulation.step(max(0, steps - simulation.steps))
    simulation.do("set", values={"controller.xcs.condense": True})
    right = ending(simulation, steps, 2 * STREAK)["accuracy"] == 1
    return simulation.agents[0].controller.size if right else float("inf")


def long_multiplexer(_):
    problems = [solve(run, 10**7) for run in simulations("multiplexer", range(3), {"world.bits": 70})]
    show("70-multiplexer, 3 seeds", "problems to 1,000 right in a row", problems, "solved")


def mazes(options):
    for name, allowed in MAZES.items():
        keys = {"world.file": options.data / "mazes" / f"{name}.txt"}
        keys["world.toroidal"] = name in ("Woods1", "Woods2")
        runs = list(simulations("xcs-maze", options.seeds, keys))
        steps = [ending(run, 200_000, 50_000)["steps_to_food"] for run in runs]
        optimum = runs[0].world.maze.optimal_steps()
        show(f"{name}, 200,000 steps", "steps to food", steps, f"{optimum:.2f} + {allowed}%", ".2f")


def library(name, metric, last, target, form, options):
    runs = list(simulations(name, options.seeds))
    steps = runs[0].scenario.steps
    values = [ending(run, steps, last)[metric] for run in runs]
    show(f"`{name}`, {steps:,} steps", metric.replace("_", " "), values, target, form)


def reals(options):
    library("real-multiplexer", "accuracy", 4000, "97%", ".1%", options)
    library("frog", "action_error", 4000, "0.02", ".3f", options)


def gymnasium(options):
    library("frozen-lake", "success_rate", 2000, "100%", ".0%", options)
    library("cart-pole", "return", 50_000, "400", ".0f", options)


def all_round(sectors):
    return {"robot.detectors": [{"kind": "ring", "arc": 360, "beams": sectors, "sectors": sectors}, "body"]}


def arena(options):
    for task, name, keys in (
        ("`xcs-avoid`", "xcs-avoid", {}),
        ("`xcs-avoid`, no rehearsal", "xcs-avoid", {"controller.xcs.mistakes": 0}),
        ("12 sectors all round", "xcs-avoid", all_round(12)),
        ("36 sectors all round", "xcs-avoid", all_round(36)),
        (
            "36 sectors, `specified_bits: 0`",
            "xcs-avoid",
            all_round(36) | {"controller.xcs.specified_bits": 0},
        ),
        ("XCS in `traffic`", "traffic", {"controller.kind": "xcs"}),
        ("`xcs-steer`", "xcs-steer", {}),
        ("`xcs-steer`, turns free", "xcs-steer", {"robot.reward.turn": 0}),
    ):
        ends = [ending(run, 20_000, 5000) for run in simulations(name, options.seeds, keys)]
        targets = {"collisions": "4", "forward": "750" if "sectors" in task else "775", "cells": ""}
        for row, (metric, target) in enumerate(targets.items()):
            values = [end[metric] / 5 for end in ends]
            show(
                "" if row else task,
                f"{metric} per 1,000",
                values,
                target * (name != "traffic"),
                ",.0f" if row else ".1f",
            )


TOPICS = {topic.__name__: topic for topic in (multiplexers, mazes, reals, gymnasium, arena)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(TOPICS)}")
    parser.add_argument("--data", type=Path, default=os.environ.get("ANIMAT_DATA"), help="it holds mazes/")
    parser.add_argument("--seeds", type=lambda count: range(int(count)), default="20", help="how many")
    parser.add_argument("--long", action="store_true", help="only the 70-multiplexer, which takes minutes")
    options = parser.parse_args()
    if unknown := set(options.topics) - set(TOPICS):
        parser.error(f"unknown topic {unknown.pop()}")
    topics = [long_multiplexer] if options.long else [TOPICS[name] for name in options.topics or TOPICS]
    if mazes in topics and not options.data:
        parser.error("the mazes need --data or ANIMAT_DATA: a folder with mazes/Woods1.txt and the others")
    print("| Task | Figure | Median | Range | Target |\n|---|---|--:|--:|--:|")
    for topic in topics:
        topic(options)


if __name__ == "__main__":
    main()
