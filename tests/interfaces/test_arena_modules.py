import math

import numpy as np
import pytest
from arenas import arena, count
from robots import MIDDLE, do, sees

from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError
from animat.interfaces.arena.tasks.reward import ArenaRewardSettings


def ring(start=(3, 3, 0), **keys):
    return arena(
        {}, {"start": start, "heading_noise": 0, "speed": 0, "detectors": [{"kind": "ring", **keys}]}
    )


def readings(loop, times):
    return np.array([(loop.agents[0].sense(), loop.agents[0].bus.readings.copy())[1] for _ in range(times)])


def test_the_reference_robot():
    loop = arena({}, {"start": [3, 5.8, 0]})
    assert loop.agents[0].detectors[0].angles.tolist() == list(range(100, -101, -10))
    assert [port.width for port in loop.agents[0].bus.layout.inputs] == [14, 4]
    near = ["left-side is very near", "left-front is very near", "front-left is near", "front is clear"]
    assert sees(loop)[:4] == near


@pytest.mark.parametrize("beams", [1, 2, 7, 8, 24, 360])
def test_a_full_ring_has_no_beam_twice_and_no_name_twice(beams):
    detector = ring(arc=360, beams=beams, sectors=min(beams, 60)).agents[0].detectors[0]
    assert np.diff(detector.angles) == pytest.approx(-360 / beams)
    assert len(set(detector.angles % 360)) == beams
    assert len(set(detector.sectors)) == min(beams, 60)
    assert "front" in detector.sectors


def test_a_wide_ring_posts_every_bit():
    loop = ring((1, 2, 30), beams=50, sectors=50, arc=360, thresholds=[1, 3, 2])
    loop.agents[0].sense()
    expected = "".join(str(int(r < limit)) for r in loop.agents[0].detectors[0].ranges for limit in (3, 2, 1))
    assert loop.agents[0].bus.messages()[0][2:] == expected


def test_a_kept_reading_does_not_change():
    loop = arena({}, MIDDLE | {"start": [5.6, 3, 0]})
    loop.run(1)
    kept = loop.agents[0].detectors[0].ranges
    loop.run(1)
    assert (kept[10], loop.agents[0].detectors[0].ranges[10]) == pytest.approx((0.28, 0.23))


def test_raw_ranges_with_noise_and_dropout():
    keys = {"raw": True, "beams": 3, "arc": 180, "range": 2}
    assert readings(ring((5, 4.5, 0), **keys), 1)[0] == pytest.approx([1.38, 0.88, 2])
    noisy = readings(ring((5, 4.5, 0), noise=0.05, **keys), 2000)
    assert noisy.mean(axis=0) == pytest.approx([1.38, 0.88, 2], abs=0.005)
    assert noisy.std(axis=0) == pytest.approx([0.05, 0.05, 0], abs=0.005)
    assert np.mean(readings(ring((5, 4.5, 0), dropout=0.3, **keys), 2000)[:, 1] == 2) == pytest.approx(
        0.3, abs=0.03
    )


def test_noise_can_bring_a_wall_beyond_the_threshold_inside_it():
    loop = ring((5.5, 3, 0), noise=0.05, beams=1)
    assert {sees(loop)[0] for _ in range(100)} == {"front is near", "front is clear"}


def test_sectors_fail_by_side_or_name_and_can_be_mended():
    loop = ring()
    detector = loop.agents[0].detectors[0]
    detector.fail("left", "near")
    detector.fail(["Front-Right"], "near")
    assert ["very" in phrase for phrase in sees(loop)] == [True, True, True, False, True, False, False]
    detector.fail("all", "truly")
    assert all("clear" in phrase for phrase in sees(loop))
    with pytest.raises(InputError, match="did you mean 'left'"):
        detector.fail(["front", "lefft"], "near")
    assert not any(detector.broken)


def test_drive_body_and_reward():
    loop = arena({}, MIDDLE | {"start": [5.8, 3, 0]})
    assert sees(loop, 1) == ["last action is nothing", "not bumped"]
    assert do(loop, "forward", "forward") == [1, -100]
    assert sees(loop, 1) == ["last action is forward", "bumped"]
    assert do(loop, "turn left", "turn left", "turn right", "turn left") == [0, 0, -5, -5]
    assert sees(loop, 1) == ["last action is turn left", "not bumped"]
    assert loop.world.statuses[0].heading == pytest.approx(0.6, abs=0.001)
    assert [count(loop, name) for name in ("forward", "collisions", "distance")] == pytest.approx(
        [1, 1, 0.08]
    )
    loop.agents[0].reward.configure(ArenaRewardSettings(turn=-0.5, reversal=-2))
    assert do(loop, "turn left", "turn right") == [-0.5, -2.5]


def test_heading_noise_has_its_stated_size():
    loop = arena({}, {"speed": 0, "start": [3, 3, 0]})
    loop.run(1000)
    drift = np.diff(np.unwrap(loop.agents[0].trail.steps[:, 2]))
    assert math.degrees(drift.std()) == pytest.approx(1.15, rel=0.07)


def test_swapped_wheels_turn_the_other_way_unknown_to_the_body():
    loop = arena({}, MIDDLE)
    loop.world.swap_wheels(0)
    do(loop, "turn left")
    assert loop.world.statuses[0].heading < 0
    assert sees(loop, 1)[0] == "last action is turn left"
    loop.world.swap_wheels("r0")
    do(loop, "turn left")
    assert loop.world.statuses[0].heading == 0


def test_steer_takes_commands_or_any_angle():
    loop = arena({}, MIDDLE | {"effectors": ["steer"]})
    agent, status = loop.agents[0], loop.world.statuses[0]
    do(loop, "left 90")
    assert (status.x, status.y) == pytest.approx((3, 3.05))
    agent.controller.commands[0] = NO_COMMAND
    for degrees, action in ((-34, "turn right"), (4, "forward")):
        agent.bus.amounts[0] = degrees
        loop.run(1)
        assert sees(loop, 1)[0] == f"last action is {action}"
    assert (math.degrees(status.heading), count(loop, "forward")) == pytest.approx((60, 3))
    agent.bus.amounts[0] = math.nan
    with pytest.raises(InputError, match="steer's turn"):
        loop.run(1)


def test_the_compass_ignores_the_heading():
    robot = {"start": [0.2, 5.8, 123], "detectors": ["compass", "body"], "effectors": ["compass"]}
    loop = arena({}, robot | {"reward": {"kind": "arena", "headway": False}}, control="up")
    assert sees(loop) == ["left is blocked", "right is clear", "above is blocked", "below is clear"]
    assert do(loop, "right", "right", "down", "left") == [1] * 4
    assert (loop.world.statuses[0].x, loop.world.statuses[0].y) == pytest.approx((0.25, 5.75))
    assert sees(loop, 1)[0] == "last action is left"


@pytest.mark.parametrize(
    ("keys", "food", "words"),
    [
        ({}, [3.5, 5], "ahead"),
        ({}, [2, 1], "to the left"),
        ({}, [4, 4], "to the right"),
        ({"sectors": 4, "ahead": 90}, [3.5, 1], "back"),
        ({"range": 1}, [3, 5], "out of range"),
    ],
)
def test_the_beacon_points_to_the_nearest_target(keys, food, words):
    world = {"food": {"at": [food]}, "regions": [{"name": "far", "at": [0, 0], "radius": 1, "goal": True}]}
    loop = arena(world, {"start": [3, 3, 90], "detectors": [{"kind": "beacon", **keys}]})
    assert sees(loop) == [f"target is {words}"]


def test_the_reflex_covers_the_room_without_a_collision():
    loops = [arena({"obstacles": [{"kind": "scatter"}]}, control="reflex", seed=seed) for seed in range(9)]
    for loop in loops:
        loop.run(5000)
    assert sum(count(loop, "collisions") for loop in loops) == 0
    assert np.median([count(loop, "forward") / 5 for loop in loops]) > 860
    assert np.median([count(loop, "cells") / 5 for loop in loops]) > 55


@pytest.mark.parametrize("robot", [{"detectors": ["body"]}, {"effectors": ["compass"]}])
def test_the_reflex_refuses_a_robot_that_it_cannot_drive(robot):
    with pytest.raises(InputError, match="reflex control needs"):
        arena({}, robot, control="reflex")


@pytest.mark.parametrize(("line_of_sight", "words"), [(False, "ahead"), (True, "to the left")])
def test_a_wall_can_hide_the_nearest_food(line_of_sight, words):
    wall = {"kind": "wall", "from": [3.5, 2], "to": [3.5, 2.95]}  # it leaves no room for the robot's width
    world = {
        "food": {"count": 2, "at": [[4, 3], [3, 5]]},
        "obstacles": [wall],
        "line_of_sight": line_of_sight,
    }
    assert sees(arena(world, MIDDLE | {"detectors": ["beacon"]})) == [f"target is {words}"]


@pytest.mark.parametrize(("beams", "sectors"), [(3, 3), (8, 8), (12, 12), (21, 7), (360, 8), (101, 7)])
def test_a_full_ring_shares_its_beams_equally_where_it_can(beams, sectors):
    assert len(ring(arc=360, beams=beams).agents[0].detectors[0].sectors) == sectors


def test_listed_angles_keep_their_order_and_may_repeat():
    loop = ring((5, 4.5, 0), angles=[0, 270, 90, 180, -180], raw=True, range=9)
    assert loop.agents[0].detectors[0].sectors == ["front", "right-side", "left-side", "back", "back-2"]
    assert readings(loop, 1)[0] == pytest.approx([0.88, 4.38, 1.38, 4.88, 4.88])


def test_offsets_move_the_ring_and_single_beams():
    keys = {"angles": [0, 90, 90], "raw": True, "range": 9, "offset": [0.05, 0.02]}
    assert readings(ring((5, 4.5, 90), **keys), 1)[0] == pytest.approx([1.33, 4.86, 4.86])
    keys["offsets"] = [[0, 0], [0, 0.03], [0, 0]]
    assert readings(ring((5, 4.5, 90), **keys), 1)[0] == pytest.approx([1.33, 4.83, 4.86])
