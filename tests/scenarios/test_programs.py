"""The written programs in the library."""

import dataclasses

from hypothesis import given
from hypothesis import strategies as st

from animat.cfs.holland.machine import Machine
from animat.cfs.rulefile import read_rules
from animat.scenarios import Simulation, load
from animat.scenarios.spec.sources import LIBRARY

COUNTER, STACK = (read_rules(LIBRARY / "programs" / f"{name}.rules") for name in ("counter", "stack"))


@given(st.integers(0, 15), st.lists(st.booleans(), max_size=20))
def test_the_counter_counts_unless_paused(count, pauses):
    machine = Machine(COUNTER)
    machine.post([f"0{count:04b}"])
    for paused in pauses:
        machine.post(["10000"] * paused)
        count = (count + (not paused)) % 16
        assert machine.cycle() == [f"0{count:04b}"]


@given(st.lists(st.integers(0, 15) | st.sampled_from(["pop", "wait"]), min_size=10, max_size=30))
def test_the_stack_behaves_as_a_list_of_eight(commands):
    machine, stack = Machine(STACK), []
    for command in commands:
        popped = []
        if command == "pop":
            machine.post(["11 000 0000"])
            popped, stack = stack[:1], stack[1:]
        elif command != "wait":
            machine.post([f"10 000 {command:04b}"])
            stack = [command, *stack][:8]
        items = [f"00{depth:03b}{value:04b}" for depth, value in enumerate(stack)]
        assert sorted(machine.cycle()) == items + [f"01000{value:04b}" for value in popped]


def test_four_compass_rules_never_collide_where_chance_does():
    simulation = Simulation(load("compass"))
    simulation.step(10_000)
    assert (simulation.agents[0].controller.size, simulation.totals()["collisions"]) == (4, 0)
    chance = Simulation(load("compass", {"controller.kind": "random"}))
    chance.step(10_000)
    assert chance.totals()["collisions"] > 100


def share_beside_a_wall(simulation):
    simulation.step(9500)
    near = 0
    for _ in range(500):
        simulation.step()
        bus = simulation.agents[0].bus
        near += "right-side is clear" not in bus.layout.words(bus.messages()[0])
    return near / 500


def test_the_wall_follower_needs_its_state_to_stay_with_a_lone_box():
    box = {"kind": "box", "at": [20, 20], "size": [2, 2]}
    keys = {"world.size": [40, 40], "world.obstacles": [box], "robot.start": [17, 20, 0]}
    follower, forgetful = (Simulation(load("wall-follower", keys)) for _ in range(2))
    rules = forgetful.agents[0].controller.rules()
    moves = tuple(rule for rule in rules.rules if "/ 11" in rule.text)
    forgetful.agents[0].controller.load(dataclasses.replace(rules, rules=moves))

    assert share_beside_a_wall(follower) > 0.6
    assert follower.totals()["collisions"] == 0
    assert follower.windows()[-1]["cells"] >= 16
    forgetful.step(10_000)
    reach = [max(abs(place - 20) for place in run.agents[0].pose[:2]) for run in (follower, forgetful)]
    assert reach[0] < 2 < reach[1]
