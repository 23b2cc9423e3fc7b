"""What `animat hunt` makes of planted flaws. It prints the tables of docs/hunt.md.

python benchmarks/hunting.py flaws [SEED]   each flaw: the time, the tests, and whether they are fair
python benchmarks/hunting.py rare           the rare ones: steps to the first failure, against fresh worlds
python benchmarks/hunting.py legs           hunting and training again, against training for as long
"""

import itertools
import math
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from flaws import FLAWS, PLUGINS, RARE

from animat.interfaces.plugins.registry import load_file
from animat.scenarios import evaluate, load
from animat.scenarios.hunting.hunter import ROUND_STEPS, Hunt
from animat.scenarios.hunting.lookout import LONGEST
from animat.scenarios.hunting.player import Player
from animat.scenarios.hunting.scenes import Bench
from animat.scenarios.hunting.search import Search
from animat.scenarios.runs.episodes import TEST_SEEDS, frozen
from animat.scenarios.testing.suite import Trial
from animat.scenarios.training.trainer import train

SEEDS = range(10)
MOST_WORLDS, ENOUGH_FAILURES, MOST_STEPS = 6000, 5, 3_000_000
ROOMS = 400
LEGS = {"world.obstacles": [{"kind": "scatter", "shape": "circle", "count": 24, "size": [0.03, 0.05]}]}


def flaws(seed=0):
    print("| Flaw | First fair test | Tests | Most obstacles | Most steps | Passed without the flaw |")
    print("|---|--:|--:|--:|--:|--:|")
    for flaw in FLAWS:
        with tempfile.TemporaryDirectory() as folder:
            hunt, seen = Hunt(flaw.load(folder).with_seed(int(seed))), {}

            def note(hunt=hunt, seen=seen, most=2 * (60 if flaw.is_plugin else 10)):
                """It has the processor time of two cores, so that a busy machine gives the same table."""
                if hunt.processor_seconds > most:
                    raise TimeoutError
                for finding in hunt.reported():
                    seen.setdefault(finding.words, hunt.processor_seconds)

            with suppress(TimeoutError):
                hunt.run(3600, progress=note)
            tests = {
                finding.write(Path(folder)): finding for finding in hunt.reported() if finding.words in seen
            }
            assert not any(Trial(test).run(1).passed for test in tests), "a test does not fail"
            sound = flaw.controller(folder, sound=True)
            fair = [finding for test, finding in tests.items() if Trial(test, sound).run(1).passed]
        first = f"{min(seen[finding.words] for finding in fair):.1f} s" if fair else "**none**"
        obstacles = max((len(finding.data["world"]["obstacles"]) for finding in tests.values()), default=0)
        steps = max((finding.data["steps"] for finding in tests.values()), default=0)
        print(f"| {flaw.name} | {first} | {len(tests)} | {obstacles} | {steps} | {len(fair)} |", flush=True)


def steps_in_fresh_worlds(flaw, folder):
    """The worlds and steps of `evaluate`, and the failures there that the sound controller does not share."""
    flawed, sound = (Player(frozen(flaw.load(folder, sound))) for sound in (False, True))
    failures = 0
    for worlds in range(1, MOST_WORLDS + 1):
        flawed.reset(TEST_SEEDS + worlds)
        if (trouble := flawed.trouble(LONGEST)) and trouble.manner != "circling":
            sound.reset(TEST_SEEDS + worlds)
            failures += sound.copes(trouble.horizon)
        if failures == ENOUGH_FAILURES:
            break
    return worlds, flawed.steps, failures


def steps_in_a_hunt(bench, sound, seed):
    """Until the first such failure, with the steps of the reflex."""
    before = Search(bench.player, bench.witness, 0).steps
    for number in itertools.count(seed * 1_000_003):
        search = Search(bench.player, bench.witness, number)
        for failure in search.failures(ROUND_STEPS, math.inf):
            if failure.trouble.manner != "circling" and sound.set_up(failure.scene).copes(
                failure.trouble.horizon
            ):
                return search.steps - before
        if search.steps - before > MOST_STEPS:
            return MOST_STEPS


def rare(*numbers):
    print("| Flaw | Fresh worlds that fail | Steps for each | Hunt: mean steps | Worst seed | Fewer by |")
    print("|---|--:|--:|--:|--:|--:|")
    for flaw in [RARE[int(number)] for number in numbers] or RARE:
        with tempfile.TemporaryDirectory() as folder:
            worlds, steps, failures = steps_in_fresh_worlds(flaw, folder)
            bench, sound = (Bench(frozen(flaw.load(folder, sound))) for sound in (False, True))
            hunts = [steps_in_a_hunt(bench, sound, seed) for seed in SEEDS]
        blind, over = steps / max(failures, 1), "over " * (not failures)
        mean = np.mean(hunts)
        figures = f"{over}{blind:,.0f} | {mean:,.0f} | {max(hunts):,} | {over}{blind / mean:.0f}"
        print(f"| {flaw.name} | {failures} in {worlds:,} | {figures} |", flush=True)


def legs(*seeds):
    """Both second trainings start from the first one's rules, with the same seed and the same budget."""
    print(f"| Seed | Failures in {ROOMS:,} rooms | Tests | After training again | And on the tests |")
    print("|--:|--:|--:|--:|--:|")
    for seed in map(int, seeds or range(5)):
        with tempfile.TemporaryDirectory() as folder:
            first, plain, taught = (Path(folder, f"{name}.rules") for name in ("first", "plain", "taught"))
            train(load("turtlebot", LEGS | {"seed": seed}), out=first)
            scenario = load("turtlebot", LEGS | {"seed": seed + 100, "controller.rules": first})
            hunt = Hunt(scenario)
            hunt.run(30)
            tests = [finding.write(Path(folder)) for finding in hunt.reported(everything=True)]
            steps = [train(scenario, out=plain).steps, train(scenario, out=taught, courses=tests).steps]
            before, *after = (
                len(evaluate(load("turtlebot", LEGS | {"controller.rules": rules}), repeats=ROOMS).failures)
                for rules in (first, plain, taught)
            )
        cells = " | ".join(f"{failures} ({count / 1e6:.1f}M steps)" for failures, count in zip(after, steps))
        print(f"| {seed} | {before} | {len(tests)} | {cells} |", flush=True)


if __name__ == "__main__":
    load_file(PLUGINS)
    {"flaws": flaws, "rare": rare, "legs": legs}[sys.argv[1]](*sys.argv[2:])
