import math

import naive_geometry as naive
import pytest
from arenas import arena, count

ASIDE = {"start": [0.2, 5.8, 0], "speed": 0}
BALL = {"kind": "circle", "at": [3, 3], "radius": 0.5}
LOOP = BALL | {"at": [1, 1], "waypoints": [[4, 1], [4, 5]], "speed": 1}


def after(loop, steps):
    loop.run(steps)
    return loop.world.obstacles()[0]


@pytest.mark.parametrize("shape", [BALL, {"kind": "box", "at": [3, 3], "size": [1, 1]}])
def test_a_mover_bounces_off_the_room(shape):
    mover = after(arena({"obstacles": [shape | {"velocity": [1, 0.2]}]}, ASIDE), 40)
    assert (*mover.at, *mover.velocity) == pytest.approx((4, 3.8, -1, 0.2), abs=1e-5)


def test_a_mover_is_reflected_by_a_slanting_wall():
    mirror = {"kind": "wall", "from": [4, 2], "to": [6, 4]}
    mover = after(arena({"obstacles": [BALL | {"velocity": [1, 0]}, mirror]}, ASIDE), 20)
    assert mover.velocity == pytest.approx((0, 1), abs=1e-6)


def test_a_flat_mover_meets_a_post_and_one_added_in_its_way():
    loop = arena({"obstacles": [{"kind": "wall", "from": [1, 2], "to": [1, 4], "velocity": [1, 0]}]}, ASIDE)
    loop.run(1)
    loop.world.add({"kind": "circle", "at": [2.1, 3], "radius": 0.1})
    assert after(loop, 14).centre == pytest.approx((1.5, 3), abs=1e-5)


@pytest.mark.parametrize("speed", [0.7, 40])
@pytest.mark.parametrize("shape", [BALL | {"radius": 0.2}, {"kind": "box", "at": [3, 3], "size": [0.3, 0.2]}])
def test_a_bouncer_never_enters_the_scenery(shape, speed):
    obstacles = [shape | {"velocity": [speed, speed / 3]}, {"kind": "scatter", "count": 8, "turned": True}]
    loop, seen = arena({"obstacles": obstacles}, control="reflex"), set()
    for _ in range(60):
        mover = after(loop, 171)
        own, *others = loop.world.outlines().values()
        seen.add((int(mover.at[0]), int(mover.at[1])))
        assert all(naive.distance(p, other) >= own.radius for p in own.points for other in others)
        assert all(0 < coordinate < 6 for point in own.points for coordinate in point)
    assert math.hypot(*mover.velocity) == pytest.approx(math.hypot(speed, speed / 3))
    assert len(seen) > 10


def test_waypoints_make_a_loop():
    loop = arena({"obstacles": [LOOP]}, ASIDE)
    stops = [after(loop, steps).at for steps in (15, 25, 55, 25, 15)]
    assert [round(v, 6) for at in stops for v in at] == [2.5, 1, 4, 2, 2.5, 3, 1, 1, 2.5, 1]


def test_waypoints_that_go_nowhere_do_not_hang():
    assert after(arena({"obstacles": [BALL | {"waypoints": [[3, 3]]}]}, ASIDE), 10).at == (3, 3)


@pytest.mark.parametrize("motion", [{"velocity": [1, 0]}, {"waypoints": [[5.4, 3]], "speed": 1}])
def test_a_mover_hits_a_robot_once_waits_and_turns_back(motion):
    loop = arena({"obstacles": [BALL | motion]}, {"start": [5, 3, 0], "speed": 0})
    assert after(loop, 14).at == pytest.approx((4.38, 3))
    assert loop.agents[0].last_reward == -100
    assert after(loop, 9).at == pytest.approx((4.38, 3))
    assert after(loop, 10).at == pytest.approx((3.38, 3))
    assert (count(loop, "collisions"), loop.world.statuses[0].x) == (1, 5)


def test_a_fast_mover_does_not_pass_through_a_robot():
    loop = arena({"obstacles": [BALL | {"at": [1, 3], "velocity": [500, 0]}]}, {"start": [3, 3], "speed": 0})
    assert max(after(loop, 1).at[0] for _ in range(50)) < 2.39


@pytest.mark.parametrize("noise", [0, 0.1])
def test_robots_delay_a_patrol_but_never_divert_it(noise):
    robot = {"detectors": [{"kind": "ring", "noise": noise}]}
    loop = arena({"obstacles": [LOOP]}, robot, robot, control="reflex")
    route = [((1, 1), (4, 1)), ((4, 1), (4, 5)), ((4, 5), (1, 1))]
    for _ in range(100):
        at = after(loop, 31).at
        assert min(naive.to_segment(at, *leg) for leg in route) < 1e-9
    assert count(loop, "collisions") > 0


def test_sensor_noise_changes_no_obstacle_or_path():
    world = {"obstacles": [BALL | {"velocity": [0.3, 0.2]}, {"kind": "scatter"}]}
    rings = [{"kind": "ring"}, {"kind": "ring", "noise": 0.1, "dropout": 0.2}]
    quiet, noisy = (arena(world, {"detectors": [ring]}, control="random") for ring in rings)
    quiet.run(2000), noisy.run(2000)
    assert quiet.world.obstacles() == noisy.world.obstacles()


@pytest.mark.parametrize("mover", [LOOP, BALL | {"velocity": [1, 0.4]}])
def test_a_saved_mover_goes_on_the_same_way(mover):
    loop = arena({"obstacles": [mover]}, ASIDE)
    copy = arena({"obstacles": [after(loop, 47).model_dump(mode="json")]}, ASIDE)
    assert after(copy, 200).at == pytest.approx(after(loop, 200).at)


def test_coasting_changes_no_path():
    balls = [BALL | {"at": [1 + n / 3, 2], "radius": 0.1, "velocity": [0.3 * n - 1, 0.7]} for n in range(11)]
    world = {"obstacles": [*balls, LOOP, {"kind": "scatter", "count": 5}]}
    coasting, stepped = (arena(world, control="reflex") for _ in range(2))
    coasting.run(600)
    for _ in range(600):
        for mover in stepped.world.solids.movers:
            mover.stop_coasting()
            mover.straight = 0.0
        stepped.run(1)
    assert any(mover.coasting for mover in coasting.world.solids.movers)
    assert coasting.world.obstacles() == stepped.world.obstacles()


@pytest.mark.parametrize(("heading", "struck"), [(0, 1), (90, 1), (180, 0)])
def test_a_robot_is_struck_only_if_it_was_not_heading_for_the_mover(heading, struck):
    ball = BALL | {"at": [2.3, 3], "velocity": [2, 0]}
    loop = arena({"obstacles": [ball]}, {"start": [3, 3, heading], "speed": 0.1, "heading_noise": 0})
    loop.run(1)
    assert (count(loop, "collisions"), count(loop, "struck")) == (1, struck)
