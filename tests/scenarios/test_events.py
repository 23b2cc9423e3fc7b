import numpy as np
import pytest

from animat.interfaces.trail import BUMPED, REWARD, X
from animat.scenarios import InputError, Simulation, load, run


def driving(**keys):
    """A robot that drives along y = 1 at 0.05 m a step."""
    robot = {"start": [1, 1, 0], "heading_noise": 0}
    return load({"steps": 200, "robot": robot, "controller": {"kind": "fixed", "action": "forward"}} | keys)


def steps_of(scenario):
    simulation = Simulation(scenario)
    simulation.step(scenario.steps)
    return simulation.recent(0, 0, simulation.steps)


def fired(scenario):
    return [(firing.step, firing.do) for firing in run(scenario).events]


def test_a_door_opens_on_the_exact_step():
    world = {"obstacles": [{"kind": "wall", "from": [2, 0], "to": [2, 6], "name": "door"}]}
    steps = steps_of(driving(world=world, events=[{"at": 50, "do": "remove", "name": "door"}]))
    assert steps[49, BUMPED] and not steps[50, BUMPED]
    assert steps[50, X] == pytest.approx(steps[49, X] + 0.05)


def test_at_and_every():
    events = [{"every": 80, "do": "place", "to": [1, 1]}, {"at": 0, "every": 150, "do": "freeze"}]
    assert fired(driving(events=events)) == [(0, "freeze"), (80, "place"), (150, "freeze"), (160, "place")]


def test_when_a_metric_crosses_a_value():
    first_bump = int(np.argmax(steps_of(driving())[:, BUMPED])) + 1
    result = run(driving(events=[{"when": {"metric": "collisions", "above": 2}, "do": "stop"}]))
    assert (result.steps, result.stopped, result.events[0].step) == (first_bump + 2, True, first_bump + 2)
    lately = {"metric": "forward", "last": 10, "below": 5}
    assert fired(driving(events=[{"when": lately, "do": "freeze"}])) == [(first_bump + 5, "freeze")]


@pytest.mark.parametrize(("repeat", "steps"), [(False, [30]), (True, [30, 60, 90])])
def test_when_a_robot_enters_a_region(repeat, steps):
    world = {"regions": [{"name": "line", "at": [2.99, 1], "radius": 0.5}]}
    event = {"when": {"enters": "line", "repeat": repeat}, "do": "place", "to": [1, 1, 0]}
    assert [step for step, _ in fired(driving(steps=100, world=world, events=[event]))] == steps


def test_a_reward_changes_on_the_exact_step():
    steps = steps_of(driving(events=[{"at": 10, "do": "set", "values": {"robot.reward.forward": 7}}]))
    assert steps[8:12, REWARD].tolist() == [1, 1, 7, 7]


def test_a_learning_setting_changes_the_run_only_from_its_step():
    event = {"at": 500, "do": "set", "values": {"controller.holland.sharpness": 0}}
    plain, changed = (steps_of(load("avoid", {"steps": 1000, "events": e})) for e in ([], [event]))
    assert (plain[:500] == changed[:500]).all() and (plain[500:] != changed[500:]).any()


@pytest.mark.parametrize("kind", ["holland", "xcs"])
def test_frozen_rules_do_not_change(kind):
    events = [{"at": 1000, "do": "freeze"}, {"at": 2000, "do": "unfreeze"}]
    simulation = Simulation(load("avoid", {"controller.kind": kind, "events": events}))
    texts = []
    for _ in range(3):
        simulation.step(1000)
        texts.append(str(simulation.agent().controller.rules()))
    assert texts[0] == texts[1] != texts[2]


def test_an_event_is_done_only_to_the_robot_that_it_names():
    controller = {"kind": "fixed", "action": "left"}
    robots = {"a": {"start": [1, 1, 0]}, "b": {"start": [3, 3, 0]}}
    event = {"at": 0, "do": "swap_wheels", "robot": "b"}
    a, b = run(driving(steps=2, controller=controller, robots=robots, events=[event])).agents
    assert a.pose[2] == pytest.approx(360 - b.pose[2]) and 0 < a.pose[2] < 90


def test_a_script_does_what_an_event_would():
    obstacle = {"kind": "circle", "at": [3, 3], "radius": 1}
    scripted = Simulation(load("avoid"))
    scripted.step(777)
    scripted.do("add", obstacle=obstacle)
    scripted.step(1223)
    planned = load("avoid", {"steps": 2000, "events": [{"at": 777, "do": "add", "obstacle": obstacle}]})
    assert scripted.digest() == run(planned).digest != run(load("avoid", {"steps": 2000})).digest
    with pytest.raises(InputError, match="did you mean 'obstacle'"):
        scripted.do("add", obstacel=obstacle)
