"""Outlines, sonars and pushing, against slow and obvious versions."""

import math

import naive_geometry as naive
import pytest
from arenas import arena, count
from hypothesis import example, given, settings
from hypothesis import strategies as st
from robots import MIXED, STILL, do, pose, sees

from animat.interfaces.world import Unbuildable

FIXED = [shape for shape in MIXED if "velocity" not in shape]
BOX = {"size": [0.3, 0.2]}
SHAPES = [
    BOX,
    BOX | {"axle": 0.1},
    {"points": [[0.2, 0], [-0.1, 0.15], [-0.1, -0.1]]},
    {"radius": 0.2, "axle": 0.1},
]
PUCK = {"label": "puck", "pushable": True}


def wheeled(speed, turn, **keys):
    return STILL | {"effectors": [{"kind": "wheels", "commands": {"forward": [speed, turn]}}]} | keys


@settings(max_examples=30)
@given(
    st.integers(0, 10**6),
    st.sampled_from(SHAPES),
    st.sampled_from([9, -20]),
    st.sampled_from([0, 300, -1500]),
)
def test_an_outline_stops_where_marching_does(seed, shape, speed, turn):
    loop = arena({"obstacles": FIXED}, wheeled(speed, turn) | shape, BOX | {"speed": 0}, seed=seed)
    start, length, radians = pose(loop), speed / 10, math.radians(turn / 10)
    outline = loop.world.trackers[0].settings.outline
    share = naive.march_outline(outline, naive.solids(loop.world, 0), start, length, radians)
    loop.run(1)
    assert pose(loop)[:2] == pytest.approx(
        naive.on_arc(*start, share * length, share * radians)[:2], abs=1e-3
    )
    assert count(loop, "collisions") == (share < 1)
    nearest = min(naive.apart(loop.world.outline(0), other) for other in naive.solids(loop.world, 0))
    assert loop.world.gap(0) == pytest.approx(min(nearest, 1), abs=2e-5)


@pytest.mark.parametrize("effector", ["drive", "wheels"])
def test_a_corner_that_swings_into_a_wall_stops_the_turn(effector):
    loop = arena({}, STILL | BOX | {"start": [3, 0.15, 0], "effectors": [effector]}, control="turn left")
    loop.run(5)
    # The rear right corner, 0.15 back and 0.1 out, comes down to the wall.
    assert pose(loop)[2] == pytest.approx(
        math.asin(0.15 / math.hypot(0.15, 0.1)) - math.atan2(0.1, 0.15), abs=1e-4
    )
    assert (count(loop, "collisions"), count(loop, "contacts")) == (4, 1)
    assert loop.world.hit(0).what == "a wall" and loop.world.hit(0).y == pytest.approx(0, abs=1e-6)


def test_a_rectangle_passes_a_door_that_its_circle_could_not():
    walls = [{"kind": "wall", "from": [3, a], "to": [3, b]} for a, b in ((0, 2.88), (3.12, 6))]
    world = {"obstacles": walls, "regions": [{"name": "home", "at": [5, 3], "radius": 0.2, "goal": True}]}
    loop = arena(world, STILL | BOX | {"start": [1, 3, 0]})
    assert loop.world.shortest_path(0) == pytest.approx(3.8, abs=0.05)
    loop.run(80)
    assert (count(loop, "goals"), count(loop, "collisions")) == (1, 0)


def test_a_start_must_suit_the_outline_at_its_heading():
    arena({}, BOX | {"start": [3, 0.1, 0]})
    assert abs(math.sin(pose(arena({}, BOX | {"start": [3, 0.13]}))[2])) < 0.25
    with pytest.raises(Unbuildable, match=r"a robot of 0.3 by 0.2 m at .* is inside a wall"):
        arena({}, BOX | {"start": [3, 0.1, 90]})


def test_ranges_start_at_the_outline():
    detectors = [
        {"kind": kind, "angles": [0, 90, 180], "range": 9, "raw": True} for kind in ("ring", "sonar")
    ]
    loop = arena({}, STILL | BOX | {"axle": 0.05, "start": [2, 1, 0], "detectors": detectors})
    loop.sense()
    assert loop.agents[0].bus.readings == pytest.approx([3.8, 4.9, 1.9] * 2, abs=1e-6)
    assert [loop.world.cast(0, angle, 9) for angle in (0, 90, 180)] == pytest.approx(
        [3.8, 4.9, 1.9], abs=1e-6
    )


def test_a_lidar_is_blind_under_its_least_range():
    ring = {"kind": "ring", "angles": [0, 90], "range": 1, "raw": True, "min_range": 0.2}
    loop = arena({}, {"start": [5.85, 5.7, 0], "detectors": [ring]})
    loop.sense()
    assert loop.agents[0].bus.readings == pytest.approx([1, 0.18], abs=1e-6)


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.sampled_from([5, 30, 170]))
@example(161, 5)
def test_a_sonar_reads_the_nearest_point_in_its_cone(seed, cone):
    sonar = {"kind": "sonar", "angles": [100, 0, -40], "cone": cone, "range": 2, "raw": True}
    loop = arena({"obstacles": MIXED}, {"detectors": [sonar]}, BOX, control="random", seed=seed)
    loop.run(100)
    loop.sense()
    (x, y, heading), others = pose(loop), naive.solids(loop.world, 0)
    ways = [heading + math.radians(angle) for angle in sonar["angles"]]
    expected = [
        naive.echo(others, x + 0.12 * math.cos(w), y + 0.12 * math.sin(w), w, math.radians(cone), 2)
        for w in ways
    ]
    assert loop.agents[0].bus.readings == pytest.approx(expected, abs=3e-3)


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from(SHAPES))
def test_clearance_slides_the_outline_facing_each_way(seed, shape):
    clearance = {"kind": "clearance", "angles": [70, 0, -120], "margin": 0, "thresholds": [2], "raw": True}
    loop = arena({"obstacles": FIXED}, shape | {"detectors": [clearance]}, control="random", seed=seed)
    loop.run(seed % 200)
    loop.sense()
    (x, y, heading), outline = pose(loop), loop.world.trackers[0].settings.outline
    for angle, reading in zip(clearance["angles"], loop.agents[0].bus.readings):
        facing, others = (x, y, heading + math.radians(angle)), naive.solids(loop.world, 0)
        if not 0 <= min(naive.apart(outline.posed(*facing), other) for other in others) + 1e-4 < 2e-4:
            assert reading == pytest.approx(2 * naive.march_outline(outline, others, facing, 2, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("shape", "heading", "pressed"),
    [
        ({}, 0, [1, 1]),
        ({}, -40, [1, 0]),
        (BOX, 0, [1, 1]),
        (BOX, 20, [0, 1]),
        (BOX | {"speed": 0}, 0, [0, 0]),
    ],
)
def test_a_bumper_tells_the_side(shape, heading, pressed):
    loop = arena({}, STILL | shape | {"start": [5.7, 3, heading], "detectors": ["bumper"]})
    loop.run(10)
    assert [word.endswith("pressed") for word in sees(loop)] == pressed


@pytest.mark.parametrize("shape", [{}, BOX])
def test_pucks_are_pushed_and_stop_at_each_other_and_at_walls(shape):
    world = {"things": [PUCK | {"at": [[4, 3], [5.6, 3]]}]}
    loop, nose = arena(world, STILL | shape | {"start": [3, 3, 0]}), 0.15 if shape else 0.12
    assert loop.world.cast(0, 0, 5) == pytest.approx(0.9 - nose, abs=1e-6)
    assert do(loop, *["forward"] * 40) == pytest.approx([1] * 40)
    assert naive.pucks(loop.world)[0].points[0] == pytest.approx((5.1 + nose, 3), abs=1e-5)
    assert (count(loop, "collisions"), count(loop, "touches:puck")) == (0, 1)
    loop.run(20)
    assert [p.points[0][0] for p in naive.pucks(loop.world)] == pytest.approx([5.4, 5.6], abs=1e-5)
    loop = arena({"things": [PUCK | {"at": [4, 3]}]}, STILL | shape | {"start": [3, 3, 0]})
    loop.run(80)
    assert (naive.pucks(loop.world)[0].points[0][0], pose(loop)[0]) == pytest.approx(
        (5.9, 5.8 - nose), abs=1e-5
    )


@pytest.mark.parametrize("side", [0.03, -0.1, 0.2])
@pytest.mark.parametrize("speed", [0.5, 10])
def test_a_glancing_push_matches_many_small_ones(side, speed):
    loop = arena({"things": [PUCK | {"at": [2, 3 + side]}]}, STILL | {"start": [1, 3, 0], "speed": speed})
    loop.run(round(30 / speed))
    puck = complex(2, 3 + side)
    for step in range(30_000):
        away = puck - complex(1 + step / 10_000, 3)
        puck += max(0.22 / abs(away) - 1, 0) * away
    assert naive.pucks(loop.world)[0].points[0] == pytest.approx((puck.real, puck.imag), abs=0.02)


@pytest.mark.parametrize(("seed", "speed"), [(1, 0.6), (2, 25)])
def test_nothing_ever_overlaps_or_leaves_the_room(seed, speed):
    effectors = ["wheels", "ackermann", "steer", "drive", "compass"]
    robots = [
        s | {"speed": speed, "effectors": [e], "latency": 0.13} for s, e in zip([*SHAPES, {}], effectors)
    ]
    world = {"obstacles": MIXED, "things": [PUCK | {"count": 8, "radius": 0.15}]}
    loop = arena(world, *robots, control="random", seed=seed)
    first = naive.pucks(loop.world)
    for _ in range(15):
        loop.run(701)
        solids = naive.solids(loop.world)
        for number in range(len(solids) - 13, len(solids)):
            assert all(0 < coordinate < 6 for coordinate in solids[number].centre)
            assert min(naive.apart(solids[number], other) for other in solids[:number]) > -2e-5
    assert count(loop, "collisions") > 10 and naive.pucks(loop.world) != first
