import math

import naive_geometry as naive
import numpy as np
import pytest
from arenas import arena, count
from hypothesis import given, settings
from hypothesis import strategies as st
from robots import MIXED, STILL, pose


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from([0.5, 3.0]))
def test_beams_match_marching(seed, reach):
    ring = {"kind": "ring", "beams": 9, "arc": 360, "range": reach}
    loop = arena({"obstacles": MIXED}, STILL | {"detectors": [ring]}, {}, control="random", seed=seed)
    loop.run(100)
    ring = loop.agents[0].detectors[0]
    ring.sense()
    x, y, heading = pose(loop)
    expected = [
        naive.march(loop.world, x, y, heading + math.radians(a), 0, reach + 0.12) for a in ring.angles
    ]
    assert ring.ranges + 0.12 == pytest.approx(expected, abs=1e-4)
    assert ring.ranges == pytest.approx([loop.world.cast(0, angle, reach) for angle in ring.angles])


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([0.7, 10.0]))
def test_swept_motion_matches_marching(seed, metres):
    loop = arena({"obstacles": MIXED}, {"speed": 7}, {}, seed=seed)
    start = pose(loop)
    expected = naive.march(loop.world, *start, 0.12, metres)
    loop.world.forward(0, metres)
    assert math.dist(start[:2], pose(loop)[:2]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("crowding", [5, 3000])
def test_the_ring_agrees_with_the_grid_in_sparse_and_packed_places(crowding):
    dust = [
        {"kind": "circle", "at": [1 + number % 60 / 120, 1 + number // 60 / 120], "radius": 0.003}
        for number in range(crowding)
    ]
    loop = arena({"size": [40, 40], "obstacles": dust}, STILL | {"start": [0.7, 1.05, 0]}, control="random")
    ring, nearest = loop.agents[0].detectors[0], 1.0
    for _ in range(60):
        loop.run(3)
        ring.sense()
        assert ring.ranges == pytest.approx([loop.world.cast(0, angle, 0.35) for angle in ring.angles])
        nearest = min(nearest, ring.ranges.min())
    assert nearest < 0.2


@pytest.mark.parametrize("speed", [0.5, 30])
def test_nothing_ever_overlaps_a_robot(speed):
    loop = arena({"obstacles": MIXED}, *[{"speed": speed}] * 4, control="random", seed=4)
    for _ in range(40):
        loop.run(37)
        assert all(naive.clearance(loop.world, pose(loop, n)[:2], n) > 0.12 - 1e-7 for n in range(4))
    assert count(loop, "collisions") > 10


@pytest.mark.parametrize("speed", [2, 1e6])
def test_a_fast_robot_stops_at_a_wall_of_no_thickness(speed):
    wall = {"kind": "wall", "from": [2.1, 0], "to": [2.1, 6]}
    loop = arena({"obstacles": [wall]}, STILL | {"radius": 0.05, "speed": speed, "start": [1, 3, 0]})
    loop.run(50)
    assert pose(loop) == pytest.approx((2.05, 3, 0), abs=1e-7)
    assert count(loop, "distance") == pytest.approx(1.05)


@pytest.mark.parametrize("start", [5.88, 5.5])
def test_a_robot_against_a_wall_reads_zero_and_can_slide_and_leave(start):
    loop = arena({}, STILL | {"start": [start, 3, 0]})
    loop.run(20)
    loop.agents[0].sense()
    assert loop.agents[0].detectors[0].ranges[10] == loop.world.cast(0, 0, 1) == 0
    bumps = count(loop, "collisions")
    for _ in range(2):
        loop.world.turn(0, 90)
        loop.run(10)
    assert count(loop, "collisions") == bumps
    assert pose(loop)[:2] == pytest.approx((5.38, 3.5))


def test_a_robot_slides_past_the_joint_between_two_boxes():
    boxes = [{"kind": "box", "at": [x, 1], "size": [1, 1]} for x in (1, 2, 3)]
    loop = arena({"obstacles": boxes}, STILL | {"start": [1, 1.62, 0]})
    loop.run(60)
    assert count(loop, "forward") == 60


@pytest.mark.parametrize("order", [1, -1])
def test_a_beam_finds_the_nearer_of_two(order):
    two = [{"kind": "circle", "at": [2, 3], "radius": 0.2}, {"kind": "box", "at": [3, 3], "size": [1, 1]}]
    loop = arena({"obstacles": two[::order]}, {"start": [1, 3, 0]})
    assert loop.world.cast(0, 0, 5) == pytest.approx(0.68)


def test_beams_do_not_slip_through_corners_or_along_walls():
    shapes = [{"kind": "box", "at": [3, 3], "size": [2, 2]}, {"kind": "wall", "from": [3, 1], "to": [4, 1]}]
    world = arena({"obstacles": shapes}, {"start": [1, 1, 0]}).world
    assert world.cast(0, 0, 9) == pytest.approx(2 - 0.12)
    assert [world.cast(0, angle, 9) for angle in (45, -135)] == pytest.approx([math.sqrt(2) - 0.12] * 2)


def test_the_index_stays_right_and_small_through_many_changes():
    loop, rng = arena({}, {"start": [0.2, 0.2, 45]}), np.random.default_rng(0)
    world = loop.world
    for number in range(400):
        shape = {"kind": "box", "size": [0.3, 0.5]} if number % 3 else {"kind": "circle", "radius": 0.2}
        world.add(shape | {"at": rng.uniform(1, 6, 2).tolist()})
        if number >= 30:
            world.remove(rng.choice(list(world.outlines())))
    for angle in range(-40, 41, 10):
        expected = naive.march(world, 0.2, 0.2, math.radians(45 + angle), 0, 9)
        assert world.cast(0, angle, 9) + 0.12 == pytest.approx(expected, abs=1e-4)
    assert world.solids.scenery.used < 200


@pytest.mark.parametrize("boxes", [0, 150])  # few are tried in wedges, and many are found through the grid
@pytest.mark.parametrize(("beams", "arc"), [(61, 360), (200, 270)])
def test_a_lidar_agrees_with_single_beams(boxes, beams, arc):
    rubble = {"kind": "scatter", "count": boxes, "size": [0.05, 0.2], "turned": True}
    ring = {"kind": "ring", "beams": beams, "arc": arc, "range": 4}
    loop = arena({"obstacles": [*MIXED, rubble]}, {"detectors": [ring], "speed": 3}, {}, control="random")
    ring = loop.agents[0].detectors[0]
    for _ in range(20):
        loop.run(11)
        ring.sense()
        assert ring.ranges == pytest.approx([loop.world.cast(0, angle, 4) for angle in ring.angles], abs=1e-7)


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from([0.1, 2.0]))
def test_the_gap_is_to_the_nearest_thing(seed, enough):
    loop = arena({"obstacles": MIXED}, {}, {}, control="random", seed=seed)
    loop.run(300)
    expected = naive.clearance(loop.world, pose(loop)[:2]) - 0.12
    assert loop.world.trackers[0].robot.gap(enough) == pytest.approx(min(expected, enough), abs=1e-7)


def test_many_robots_find_the_same_neighbours_through_their_grid():
    loop = arena({"size": [9, 9]}, *[{"radius": 0.03, "speed": 2}] * 150, control="random")
    loop.run(50)
    points = np.array([pose(loop, number)[:2] for number in range(150)])
    for number, tracker in enumerate(loop.world.trackers):
        robot = tracker.robot
        near = set(np.flatnonzero(np.hypot(*(points - points[number]).T) <= 0.63)) - {number}
        assert sorted(robot.bodies.found[: robot.neighbours(0.6)]) == sorted(near)
    assert robot.bodies.grids
