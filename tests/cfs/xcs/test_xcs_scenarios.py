"""XCS through the loop. The library's scenarios check the rest of what it learns."""

import json
import os
import subprocess
import sys
from statistics import median

import pytest

from animat.scenarios import Simulation, load, run

BOTH = {"robot.effectors": ["drive", "compass"]}


def simulation(name, steps, keys=None):
    started = Simulation(load(name, {"expect": []} | (keys or {})))
    started.step(steps)
    return started


def texts(simulated):
    return [rule.text for rule in simulated.agents[0].controller.rules().rules]


def optimal_rules(address_bits):
    size = 2**address_bits
    return {
        f"{at:0{address_bits}b}{'#' * at}{bit}{'#' * (size - 1 - at)} : {action}"
        for at in range(size)
        for bit in "01"
        for action in "01"
    }


def test_the_optimal_rules_of_the_6_multiplexer_are_the_most_numerous():
    tops = [set(texts(simulation("multiplexer", 10_000, {"seed": seed}))[:16]) for seed in range(9)]
    assert median(len(top & optimal_rules(2)) for top in tops) == 16


def test_an_event_condenses_the_20_multiplexer_to_its_64_rules():
    events = [{"at": 180_000, "do": "set", "values": {"controller.xcs.condense": True}}]
    learning = simulation("multiplexer", 179_000, {"world.bits": 20, "steps": 360_000, "events": events})
    assert len(texts(learning)) > 100
    learning.step(181_000)
    assert set(texts(learning)) == optimal_rules(4)


@pytest.mark.parametrize("name", ["Woods1", "Woods2", "Maze4", "Maze5", "Maze6", "Woods14"])
def test_public_mazes_are_learned(public_data, name):
    keys = {
        "world.file": public_data / "mazes" / f"{name}.txt",
        "world.toroidal": name in ("Woods1", "Woods2"),
    }
    learned = simulation("xcs-maze", 200_000, keys)
    steps = median(window["steps_to_food"] for window in learned.windows()[-50:])
    assert steps < learned.world.maze.optimal_steps() * (1.1 if name == "Woods14" else 1.05)


def test_rewards_a_thousand_times_larger_are_learned():
    keys = {"robot.reward": {"right": 1000, "wrong": -1000}}
    assert run(load("multiplexer", keys)).agents[0].windows[-1]["accuracy"] == 1


def test_saved_rules_drive_a_frozen_robot_in_another_room(tmp_path):
    totals, file = [], tmp_path / "learned.rules"
    for seed in range(5):
        simulation("xcs-avoid", 20_000, {"seed": seed}).agents[0].controller.rules().save(file)
        frozen = simulation(
            "xcs-avoid", 3000, {"seed": seed + 50, "controller": {"rules": file, "freeze": True}}
        )
        assert str(frozen.agents[0].controller.rules()) == file.read_text()
        totals.append(frozen.totals())
    assert median(total["collisions"] for total in totals) < 15
    assert median(total["forward"] for total in totals) > 2000


def test_only_whole_episodes_are_left_out_of_the_scores():
    totals = simulation("multiplexer", 1000).totals()
    assert (totals["trials"], totals["learning_problems"]) == (500, 500)
    arena = simulation("xcs-avoid", 1000)
    assert dict(zip(arena.world.counters, arena.world.counts[0]))["scored_steps"] == 1000


def test_several_effectors_get_every_combination_of_commands():
    both, orders = simulation("xcs-avoid", 0, BOTH), set()
    both.agents[0].controller.recording = True
    for _ in range(300):
        both.step()
        orders.add(tuple(both.agents[0].controller.output.commands))
    record = both.agents[0].controller.record()
    assert len(orders) == len(set(record.actions)) == 3 * 4
    assert len(record.situation) == sum(both.agents[0].bus.input_widths)


@pytest.mark.parametrize("name", ["xcs-avoid", "xcs-steer", "xcs-maze"])
def test_recording_leaves_the_run_as_it_was(name):
    recorded = simulation(name, 0, {"controller.xcs.population": 200})
    recorded.agents[0].controller.recording = True
    recorded.step(2000)
    assert recorded.digest() == simulation(name, 2000, {"controller.xcs.population": 200}).digest()


def test_plain_python_takes_the_same_course():
    keys = {"expect": [], "steps": 150, "controller.xcs": {"population": 60, "ga_threshold": 2}}
    code = f"from animat.scenarios import load, run; print(run(load('xcs-steer', {keys})).model_dump_json())"
    plain = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        capture_output=True,
        check=True,
    )
    assert json.loads(plain.stdout)["digest"] == run(load("xcs-steer", keys)).digest
