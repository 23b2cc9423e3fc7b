import math

import naive_geometry as naive
import pytest
from arenas import arena
from hypothesis import given, settings
from hypothesis import strategies as st

ANGLES = [150, 70, 25, 0, -10, -45, -100, -160, 180]
START = {"start": [3, 3, 0], "heading_noise": 0}


def robot(**keys):
    return {"detectors": [{"kind": "clearance", "margin": 0, "thresholds": [2], "raw": True, **keys}]}


def readings(loop):
    loop.agents[0].sense()
    return loop.agents[0].bus.readings.tolist()


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.05]))
def test_it_matches_marching_among_fixed_things(seed, margin):
    obstacles = [{"kind": "scatter", "count": 5, "turned": True}, {"kind": "scatter", "shape": "circle"}]
    loop = arena({"obstacles": obstacles}, robot(angles=ANGLES, margin=margin), seed=seed)
    at = loop.world.statuses[0]
    ways = [at.heading + math.radians(angle) for angle in ANGLES]
    expected = [naive.march(loop.world, at.x, at.y, way, 0.12 + margin, 2) for way in ways]
    assert readings(loop) == pytest.approx(expected, abs=1e-4)


@settings(max_examples=10)
@given(st.lists(st.integers(-12, 12).filter(bool), min_size=4, max_size=4))
def test_it_matches_marching_among_movers(tenths):
    velocities = [(tenths[0] / 10, tenths[1] / 10), (tenths[2] / 10, tenths[3] / 10)]
    shapes = [
        {"kind": "circle", "at": [4, 3.5], "radius": 0.4},
        {"kind": "box", "at": [2, 2], "size": [1, 0.5]},
    ]
    movers = [shape | {"velocity": velocity} for shape, velocity in zip(shapes, velocities)]
    loop = arena({"obstacles": movers}, START | robot(angles=ANGLES))
    bodies = list(zip(loop.world.outlines().values(), velocities))
    expected = [naive.march_among(bodies, 3, 3, math.radians(angle), 0.5, 0.12, 2) for angle in ANGLES]
    assert readings(loop) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("heading", "metres"), [(180, 0.83), (0, 2)])
def test_it_allows_for_another_robots_motion(heading, metres):
    loop = arena({"size": [9, 6]}, START | robot(angles=[0]), {"start": [5, 3, heading], "heading_noise": 0})
    loop.run(1)
    assert readings(loop) == pytest.approx([metres])


def test_it_can_read_seconds_and_leave_out_what_is_fixed():
    overtaker = {"kind": "circle", "at": [3, 3], "radius": 0.38, "waypoints": [[5.5, 3]], "speed": 1.5}
    for sees, seconds in (("all", [1.5, 0.76]), ("moving", [1.5, 2])):
        keys = robot(angles=[0, 0], measure="time", sees=sees)
        ahead = readings(arena({"size": [9, 6], "obstacles": [overtaker]}, keys | {"start": [5, 3, 0]}))[0]
        wall = readings(arena({}, keys | {"start": [5.5, 3, 0]}))[0]
        assert [ahead, wall] == pytest.approx(seconds)


def test_it_sees_that_a_gap_is_too_narrow_where_a_beam_passes():
    posts = [{"kind": "circle", "at": [3.4, y], "radius": 0.1} for y in (2.8, 3.2)]
    loop = arena({"obstacles": posts}, START | {"detectors": ["clearance"]})
    loop.agents[0].sense()
    bus = loop.agents[0].bus
    assert "front is within 0.42 m" in bus.layout.words(bus.messages()[0])
    assert loop.world.cast(0, 0, 2) == 2
