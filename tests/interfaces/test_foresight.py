"""`foresight` says what then happens, and an export works out the same bits from a lidar's points."""

import math
import shutil

import numpy as np
import pytest
from exported import call, frozen, in_c, in_python, learned, recorded

from animat.files.errors import InputError
from animat.scenarios import Simulation, load

WHEELS = {
    "kind": "wheels",
    "commands": {"on": [1, 0], "left": [0.8, 50], "spin": [0, -90], "back": [-0.5, 20]},
}
CAR = {"kind": "ackermann", "wheelbase": 0.25}
ROBOTS = {
    "a late, slippery rectangle": {
        "size": [0.4, 0.3],
        "axle": 0.1,
        "latency": 0.25,
        "grip": 0.3,
        "effectors": [WHEELS],
    },
    "a disc": {"effectors": [WHEELS]},
    "a car": {"size": [0.4, 0.2], "axle": 0.12, "latency": 0.1, "effectors": [CAR]},
}


def scenario(robot, *detectors, obstacles=()):
    world = {"size": [4, 4], "obstacles": [*obstacles], "end_on_collision": True}
    return {"world": world, "robot": ROBOTS[robot] | {"heading_noise": 0, "detectors": [*detectors]}}


@pytest.mark.parametrize("robot", ROBOTS)
def test_a_command_that_is_held_touches_when_it_was_foreseen_to(robot):
    boxes = {"kind": "scatter", "count": 4, "size": [0.2, 0.6], "turned": True}
    posts = {"kind": "scatter", "count": 3, "size": [0.1, 0.3], "shape": "circle"}
    source = scenario(robot, {"kind": "foresight", "thresholds": [2], "margin": 0}, obstacles=[boxes, posts])
    simulation, random, errors = (
        Simulation(load(source, {"controller.kind": "fixed"})),
        np.random.default_rng(0),
        [],
    )
    agent, late = simulation.agents[0], ROBOTS[robot].get("latency", 0) * 10
    for _ in range(150):
        first, held = random.integers(0, 4, 2)
        agent.controller.commands[0] = first
        simulation.step(4)
        simulation.loop.sense()
        foreseen, agent.controller.commands[0], steps = agent.detectors[0].readings[held], held, 0
        while steps < 20 + late and (simulation.step() or agent.episode_steps):
            steps += 1
        if 0 < foreseen < 20:
            errors.append(steps - late - foreseen)
        elif foreseen:
            errors.append(min(steps - late - 20, 0))
    assert np.count_nonzero(errors) < len(errors) > 100 and np.mean(np.abs(errors) <= 1) > 0.95


def test_it_needs_wheels():
    with pytest.raises(InputError, match="wheels"):
        Simulation(load("avoid", {"robot.detectors": ["foresight"]}))


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
@pytest.mark.parametrize("robot", ROBOTS)
def test_an_export_makes_the_same_bits_from_a_scan(robot, tmp_path):
    posts = {"kind": "scatter", "count": 5, "size": [0.2, 0.5], "shape": "circle"}
    clearance = {"kind": "clearance", "angles": [50, 0, -20], "thresholds": [1, 0.3]}
    sonar = {"kind": "sonar", "offset": [-ROBOTS[robot].get("axle", 0), 0]}  # The scans are from the axle.
    source = scenario(robot, {"kind": "foresight", "hold": 0.6}, clearance, sonar, obstacles=[posts])
    rules = learned(source, path := tmp_path / "learned.rules", 300)
    simulation, controller = frozen(source, path), in_python(rules)["Controller"]()
    angles, rows, found, expected = np.arange(720) / 2, [], [], []
    for _ in range(100):
        body = simulation.world.trackers[0].robot
        ranges = np.float32([body.cast(math.radians(angle), 9) for angle in angles])
        run = recorded(simulation, 1)
        if run.beginnings[0]:
            controller.reset()
        found.append(controller.observe(**controller.from_scan(0, math.pi / 360, ranges)))
        expected.append(run.observations[0])
        assert controller.decide(expected[-1]) == run.commands[0, 0]
        rows.append([*run.beginnings, *ranges, *expected[-1]])
    more = np.subtract(found, expected)
    assert 0.03 < np.mean(expected) < 0.9 and np.mean(more[:, :-6] == 0) > 0.995  # Beams can miss a corner.
    assert more[:, -6:].min() == 0 and more[:, -6:].mean() < 0.1  # A cone from the lidar is the wider.
    caller = f"""
    void replay(int steps, const double *in, double *out) {{
        Controller controller; Measurements measured; Observed bits[OBSERVATION_SIZE]; float scan[720];
        controller_start(&controller);
        while (steps--) {{
            if (*in++) controller_reset(&controller);
            for (int i = 0; i < 720; i++) scan[i] = *in++;
            controller_from_scan(&measured, 0, {math.pi / 360}, scan, 720);
            controller_observe(&controller, &measured, bits);
            for (int i = 0; i < OBSERVATION_SIZE; i++) *out++ = bits[i], bits[i] = *in++;
            controller_decide(&controller, bits);
        }}
    }}"""
    np.testing.assert_array_equal(
        call(in_c(rules, tmp_path, caller).replay, rows, np.zeros_like(expected)), found
    )
