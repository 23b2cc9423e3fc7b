"""Latency, grip, wheel speeds, steering and drift, against figures worked out on paper."""

import math

import numpy as np
import pytest
from arenas import arena
from robots import STILL, do, pose

ROOM = {"size": [100, 100]}


def driving(kind="wheels", dt=0.1, effector=None, robot=None, **commands):
    effectors = [{"kind": kind, **({"commands": commands} if commands else {}), **(effector or {})}]
    return arena(ROOM, STILL | {"start": [50, 50, 0], "effectors": effectors} | (robot or {}), dt=dt)


@pytest.mark.parametrize("kind", ["drive", "wheels", "ackermann", "steer"])
@pytest.mark.parametrize("latency", [0, 0.03, 0.1, 0.25, 0.3])
def test_a_command_takes_effect_after_the_latency(kind, latency):
    loop = driving(kind, robot={"latency": latency})
    loop.run(10)
    assert pose(loop)[0] == pytest.approx(50 + 0.5 * (1 - latency), abs=1e-9)


def test_a_late_command_lasts_as_long_as_it_was_given():
    loop = driving(robot={"latency": 0.25}, forward=[1, 0], stop=[0, 0])
    do(loop, "forward", "forward", *["stop"] * 5)
    assert pose(loop)[0] == pytest.approx(50.2)


@pytest.mark.parametrize("dt", [0.01, 0.1])
def test_grip_sets_the_stopping_distance(dt):
    loop = driving(dt=dt, robot={"grip": 0.5}, forward=[2, 0], stop=[0, 0])
    loop.run(round(1 / dt))
    before, distance = pose(loop)[0], 2**2 / (2 * 0.5 * 9.81)
    assert before == pytest.approx(52 - distance)
    do(loop, *["stop"] * round(1 / dt))
    assert pose(loop)[0] - before == pytest.approx(distance)


def test_grip_widens_a_turn():
    loop = driving(robot={"grip": 0.2}, forward=[2, 180])
    loop.run(30)
    assert loop.world.trackers[0].robot.spin == pytest.approx(0.2 * 9.81 / 2)


def test_no_wheel_passes_its_top_speed():
    loop = driving(robot={"wheel_speed": 0.22, "track": 0.16}, forward=[0.22, 158])
    loop.run(3)
    robot = loop.world.trackers[0].robot
    assert robot.speed + robot.spin * 0.08 == pytest.approx(0.22)
    assert robot.speed / robot.spin == pytest.approx(0.22 / math.radians(158))


@pytest.mark.parametrize("speed", [0.5, -0.5])
def test_a_car_follows_its_turning_circle_forwards_and_backwards(speed):
    loop = driving("ackermann", effector={"wheelbase": 0.3}, forward=[speed, 20])
    loop.run(17)
    radius = 0.3 / math.tan(math.radians(20))
    turn = speed * 1.7 / radius
    assert pose(loop) == pytest.approx(
        (50 + radius * math.sin(turn), 50 + radius * (1 - math.cos(turn)), turn)
    )


def test_a_car_cannot_turn_on_the_spot_and_takes_time_to_steer():
    loop = driving("ackermann", effector={"steering_rate": 40}, forward=[0, 20], go=[1, 20])
    loop.run(3)
    assert pose(loop) == (50, 50, 0) and math.degrees(
        loop.agents[0].effectors[0].drive.steering
    ) == pytest.approx(12)
    do(loop, "go")
    assert pose(loop)[2] == pytest.approx(0.1 * math.tan(math.radians(14)) / 0.3)


@pytest.mark.parametrize("dt", [0.01, 0.1])
def test_drift_comes_with_motion_whatever_the_step(dt):
    noisy, turns = {"heading_noise": 1}, []
    parked = driving(dt=dt, robot=noisy, forward=[0, 0], go=[1, 0])
    parked.run(600)
    assert pose(parked) == (50, 50, 0)
    moving = driving(dt=dt, robot=noisy, forward=[0.01, 0])
    for _ in range(400):
        before = pose(moving)[2]
        moving.run(round(0.4 / dt))
        turns.append(math.degrees(math.remainder(pose(moving)[2] - before, 2 * math.pi)))
    assert np.std(turns) == pytest.approx(2, rel=0.12)
