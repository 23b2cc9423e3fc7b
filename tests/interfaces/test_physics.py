"""MuJoCo as a second opinion on Animat's own motion."""

import copy
import math

import pytest

from animat.files.errors import InputError
from animat.scenarios import Simulation, evaluate, load

pytest.importorskip("mujoco")

EAST = {"start": [1, 3, 0], "heading_noise": 0}


def both(steps, robot, **world):
    for physics in ("animat", "mujoco"):
        keys = {"world": world | {"physics": physics}, "robot": EAST | robot, "controller": "fixed"}
        simulation = Simulation(load(keys))
        simulation.step(steps)
        yield simulation


@pytest.mark.parametrize(
    "robot",
    [
        {"latency": 0.25, "grip": 0.1},
        {"size": [0.3, 0.2], "axle": 0.05, "effectors": [{"kind": "wheels", "commands": {"arc": [0.3, 40]}}]},
        {"effectors": [{"kind": "ackermann", "commands": {"arc": [0.5, 20]}, "steering_rate": 60}]},
    ],
)
def test_the_two_agree_on_open_floor(robot):
    ours, theirs = (simulation.agents[0].pose for simulation in both(20, robot))
    assert math.dist(ours[:2], theirs[:2]) < 0.04 and abs(math.remainder(ours[2] - theirs[2], 360)) < 4
    assert ours != theirs


def test_a_wall_stops_a_robot_and_presses_its_bumper():
    wall = {"kind": "wall", "from": [2, 0], "to": [2, 6], "name": "screen"}
    for simulation in both(30, {"size": [0.3, 0.2], "detectors": ["bumper"]}, obstacles=[wall]):
        simulation.loop.sense()
        assert simulation.agents[0].pose[0] == pytest.approx(1.85, abs=0.01)
        assert simulation.totals()["collisions"] == pytest.approx(13, abs=1)
        assert simulation.world.hit(0).what == "the obstacle 'screen'" and any(
            simulation.agents[0].detectors[0].bits()
        )


def test_a_pushed_puck_is_delivered_with_no_collision():
    things = [{"label": "puck", "at": [1.5, 3], "pushable": True, "carry_to": "bay"}]
    for simulation in both(
        25, {"size": [0.3, 0.2]}, things=things, regions=[{"name": "bay", "at": [2.5, 3], "radius": 0.2}]
    ):
        assert (simulation.totals()["loads"], simulation.totals()["collisions"]) == (1, 0)


def test_a_copy_goes_on_the_same_way_and_evaluation_works():
    scenario = load("traffic", {"world.physics": "mujoco", "controller": "reflex", "world.time_limit": 50})
    simulation = Simulation(scenario)
    simulation.step(30)
    twin = copy.deepcopy(simulation)
    simulation.step(40), twin.step(40)
    assert simulation.digest() == twin.digest()
    assert evaluate(scenario, repeats=2).metrics["distance"] > 1


def test_what_it_cannot_do_is_refused():
    with pytest.raises(InputError, match="effectors: MuJoCo turns real wheels"):
        Simulation(load({"world": {"physics": "mujoco"}, "robot": {"effectors": ["steer"]}}))
