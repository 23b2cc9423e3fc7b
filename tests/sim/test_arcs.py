import math

import naive_geometry as naive
import pytest
from arenas import arena, count
from hypothesis import given, settings
from hypothesis import strategies as st
from robots import MIXED, STILL, pose

from animat.jit.portable import atan2

FIXED = [shape for shape in MIXED if "velocity" not in shape]


def wheeled(speed, turn, **keys):
    return STILL | {"effectors": [{"kind": "wheels", "commands": {"forward": [speed, turn]}}]} | keys


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
def test_atan2_matches_the_library(y, x):
    assert atan2(y + 0.0, x + 0.0) == pytest.approx(math.atan2(y + 0.0, x + 0.0), abs=1e-15)


@settings(max_examples=60)
@given(
    st.integers(0, 10**6), st.sampled_from([9, 40, -20]), st.sampled_from([0, 1e-7, 30, -700, 1500, -3600])
)
def test_an_arc_matches_marching(seed, speed, turn):
    loop = arena({"obstacles": FIXED}, wheeled(speed, turn), {"speed": 0}, seed=seed)
    start, length, radians = pose(loop), speed / 10, math.radians(turn / 10)
    share = naive.march_arc(loop.world, start, length, radians, 0.12)
    loop.run(1)
    x, y, heading = naive.on_arc(*start, share * length, share * radians)
    assert pose(loop)[:2] == pytest.approx((x, y), abs=1e-4)
    assert math.remainder(pose(loop)[2] - heading, 2 * math.pi) == pytest.approx(0, abs=1e-3)
    assert count(loop, "distance") == pytest.approx(share * abs(length), abs=1e-4)
    assert count(loop, "collisions") == (share < 1)


@pytest.mark.parametrize("dt", [0.01, 0.1, 2])
def test_a_circle_closes_whatever_the_step(dt):
    loop = arena({}, wheeled(0.5, 90, start=[3, 3, 0]), dt=dt)
    loop.run(round(2 / dt))
    assert pose(loop)[:2] == pytest.approx((3, 3 + 2 / math.pi), abs=1e-9)
    loop.run(round(2 / dt))
    assert pose(loop) == pytest.approx((3, 3, 0), abs=1e-9)


def test_an_arc_goes_round_a_post_that_its_chord_would_hit():
    post = {"kind": "circle", "at": [3.5, 3.5], "radius": 0.1}
    loop = arena({"obstacles": [post]}, wheeled(5 * math.pi, 900, start=[3, 3, 0]))
    loop.run(1)
    assert (*pose(loop)[:2], count(loop, "collisions")) == pytest.approx((4, 4, 0))


@pytest.mark.parametrize(("turn", "collisions"), [(40, 0), (-40, 5)])
def test_a_robot_along_a_wall_can_curve_away_but_not_in(turn, collisions):
    loop = arena({}, wheeled(0.5, turn, start=[3, 0.12, 0]))
    loop.run(5)
    assert count(loop, "collisions") == collisions
    assert pose(loop)[1] > 0.12 - 1e-7


@pytest.mark.parametrize("speed", [0.5, 30])
def test_nothing_ever_overlaps_a_wheeled_robot(speed):
    robot = {"speed": speed, "effectors": ["wheels"]}
    loop = arena({"obstacles": MIXED}, *[robot] * 4, control="random", seed=4)
    for _ in range(30):
        loop.run(499)
        assert all(naive.clearance(loop.world, pose(loop, n)[:2], n) > 0.12 - 1e-7 for n in range(4))
    assert count(loop, "collisions") > 10
