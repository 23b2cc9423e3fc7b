import math

import numpy as np
import pytest
from arenas import arena, count
from robots import MIDDLE, do, sees

from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError
from animat.interfaces.models import MODELS
from animat.scenarios import Simulation, load


def wheeled(robot=MIDDLE, **keys):
    return arena({}, robot | {"effectors": [{"kind": "wheels", **keys}]})


def steer(loop, speed, turn):
    """Give reals for one step, and return the reward."""
    agent = loop.agents[0]
    agent.controller.commands[0], agent.bus.amounts[:] = NO_COMMAND, (speed, turn)
    loop.run(1)
    return agent.last_reward


def test_only_going_straight_and_fast_pays():
    loop = wheeled()
    assert do(loop, "forward", "turn left", "back", "forward") == [1, -0.25, -1, 1]
    assert count(loop, "forward") == 2
    rewards = [steer(loop, *reals) for reals in ((0.2, 0), (0.4, 1), (0.5, 20), (-0.5, 0), (0, 0))]
    assert rewards == pytest.approx([0, 0.6, -0.25, -1, 0])


def test_speeds_change_no_faster_than_the_acceleration():
    loop = wheeled(acceleration=[2, 600])
    robot, seen = loop.world.trackers[0].robot, []
    for command in ("forward", "forward", "forward", "turn left", "turn left", "turn left", "back"):
        do(loop, command)
        seen += [robot.speed, math.degrees(robot.spin)]
    assert seen == pytest.approx([0.2, 0, 0.4, 0, 0.5, 0, 0.3, 60, 0.1, 120, 0, 150, -0.2, 90])


def test_a_collision_stops_the_wheels():
    loop = wheeled(MIDDLE | {"start": [5.8, 3, 0]}, acceleration=[2, 600])
    assert do(loop, "forward", "forward", "forward")[-1] == -100
    do(loop, "back")
    assert loop.world.statuses[0].x == pytest.approx(5.86)


def test_reals_are_clipped_and_the_body_names_the_nearest_command():
    loop = wheeled(commands={"forward": [0.3, 0], "veer": [0.2, 80], "back": [-0.1, 0]})
    assert sees(loop, 1)[0] == "last action is nothing"
    steer(loop, 99, 0)
    assert (loop.world.statuses[0].x, sees(loop, 1)[0]) == (pytest.approx(3.03), "last action is forward")
    steer(loop, 0.15, 60)
    assert sees(loop, 1)[0] == "last action is veer"
    with pytest.raises(InputError, match="finite"):
        steer(loop, math.nan, 0)


def test_swapped_wheels_curve_the_other_way():
    loop = wheeled()
    loop.world.swap_wheels(0)
    steer(loop, 0.5, 90)
    assert loop.world.statuses[0].y < 3


def test_a_plug_in_that_reverses_has_not_gone_forward():
    loop = arena({}, MIDDLE | {"speed": 0})
    loop.world.forward(0, -0.1)
    assert (do(loop, "forward"), count(loop, "forward"), count(loop, "distance")) == ([0], 0, 0.1)


@pytest.mark.parametrize(
    ("robot", "cause"),
    [
        ({"model": "epuck"}, "did you mean 'e-puck'"),
        ({"effectors": ["wheels", "wheels"]}, "one pair of wheels"),
        ({"effectors": [{"kind": "wheels", "commands": {"go": [1]}}]}, "commands.go"),
        ({"effectors": [{"kind": "wheels", "commands": {"a; b": [1, 0]}}]}, "letters and digits"),
        ({"effectors": [{"kind": "wheels", "acceleration": [0, 1]}]}, "greater than 0"),
        ({"detectors": [{"kind": "ring", "angles": [0], "beams": 3}]}, "either angles"),
        ({"detectors": [{"kind": "clearance", "thresholds": [1, 1]}]}, "all differ"),
    ],
)
def test_bad_values_are_refused(robot, cause):
    with pytest.raises(InputError, match=cause):
        load({"robot": robot})


def test_given_keys_go_on_top_of_a_model():
    scenario = load({"robot": {"model": "E-puck", "speed": 0.05}}, {"robot.detectors.0.noise": 0.002})
    ring = scenario.robot.detectors[0]
    assert (scenario.robot.radius, scenario.robot.speed, ring.noise, len(ring.angles)) == (
        0.037,
        0.05,
        0.002,
        8,
    )
    assert Simulation(scenario).agents[0].effectors[0].port.meaning["speeds"][0] == [0.05, 0]


@pytest.mark.parametrize("model", MODELS)
def test_each_model_learns_to_roam_nearly_as_well_as_the_reflex(model):
    scale = load({"robot": {"model": model}}).robot.outline.extent / 0.12
    world = {"size": [6 * scale] * 2, "obstacles": [{"kind": "scatter", "size": [0.3 * scale, 0.8 * scale]}]}

    def last_quarter(controller, seed):
        loop = Simulation(
            load({"world": world, "robot": {"model": model}, "controller": controller, "seed": seed})
        ).loop
        totals = []
        for steps in (25_000, 5000):
            loop.run(steps)
            totals.append([count(loop, name) for name in ("collisions", "distance")])
        return np.subtract(totals[1], totals[0])

    learned, reflex = (
        np.median([last_quarter(c, seed) for seed in range(9)], 0) for c in ("holland", "reflex")
    )
    assert reflex[0] == 0 and reflex[1] > 0.7 * 500 * MODELS[model]["speed"]
    # A robot whose commands come late takes longer to learn, and `train` is the way to make it safe.
    assert learned[0] / 5 <= (5 if "latency" in MODELS[model] else 0.5) and learned[1] >= 0.85 * reflex[1]


def test_rules_for_seven_sectors_all_round_still_load(tmp_path):
    ring = {"kind": "ring", "arc": 360, "beams": 8}
    earlier = Simulation(load({"robot": {"detectors": [ring | {"sectors": 7}]}}))
    earlier.step(100)
    earlier.agents[0].controller.rules().save(tmp_path / "seven.rules")
    later = load({"robot": {"detectors": [ring]}, "controller": {"rules": tmp_path / "seven.rules"}})
    assert Simulation(later).agents[0].bus.layout == earlier.agents[0].bus.layout


def test_a_wheeled_robot_among_movers_goes_on_the_same_from_a_snapshot():
    keys = {
        "robot.model": "turtlebot3",
        "robot.detectors": ["clearance", "body"],
        "controller.kind": "random",
    }
    straight, rewound = (Simulation(load("traffic", keys)) for _ in range(2))
    straight.step(900)
    rewound.step(333)
    snapshot = rewound.snapshot()
    rewound.step(200)
    rewound.restore(snapshot)
    rewound.step(567)
    assert rewound.agents[0].pose == straight.agents[0].pose
    assert rewound.agents[0].bus.messages() == straight.agents[0].bus.messages()
