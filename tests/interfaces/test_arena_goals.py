import math

import naive_geometry as naive
import pytest
from arenas import arena, count

from animat.files.errors import InputError
from animat.interfaces.world import Unbuildable
from animat.jit.snapshot import restore, snapshot
from animat.scenarios import Simulation, load

EAST = {"start": [1, 3, 0], "heading_noise": 0}
HOME = {"name": "home", "at": [3, 3], "radius": 0.5, "goal": True}
SCREEN = {"kind": "wall", "from": [2, 0], "to": [2, 5]}


def paid(**terms):
    return EAST | {"reward": {"kind": "arena", "forward": 0, "collision": 0, "food": 0} | terms}


def totals(world, robot, steps, action="forward"):
    simulation = Simulation(
        load({"world": world, "robot": robot, "controller": {"kind": "fixed", "action": action}})
    )
    simulation.step(steps)
    return simulation.totals()


@pytest.mark.parametrize("world", [{"regions": [HOME]}, {"food": {"at": [[3, 3]]}}])
def test_progress_pays_by_the_metre(world):
    loop = arena(world, paid(progress=10))
    loop.run(20)
    assert count(loop, "reward") == pytest.approx(10, rel=0.02)


def test_progress_goes_round_a_wall_where_approach_goes_into_it():
    world, robots = {"regions": [HOME], "obstacles": [SCREEN]}, [paid(progress=1), paid(approach=1)]
    progress, approach = (arena(world, robot | {"start": [1, 3, 90]}) for robot in robots)
    before = progress.world.shortest_path(0)
    progress.run(20), approach.run(20)
    assert count(progress, "reward") == pytest.approx(before - progress.world.shortest_path(0))
    assert count(progress, "reward") > 0.7 and count(approach, "reward") < 0


def test_progress_turns_to_the_next_piece_of_food_with_no_jump():
    loop = arena({"food": {"at": [[2, 3]]}}, paid(progress=1))
    for _ in range(60):
        loop.run(1)
        assert abs(loop.agents[0].last_reward) < 0.06
    assert count(loop, "food") >= 1


def test_each_robot_has_its_own_goal():
    regions = [
        HOME | {"at": [2, 3], "size": [0.2, 6], "radius": None},
        {"name": "far", "at": [4, 1], "radius": 0.5},
    ]
    loop = arena({"regions": regions}, EAST, EAST | {"start": [1, 1, 0], "goal": "far"})
    loop.run(55)
    assert [count(loop, "goals", robot) for robot in (0, 1)] == [3, 1]
    assert count(loop, "entered:home", 1) == 1
    assert [region.name for region in loop.world.goals(1)] == ["far"]


def test_an_unknown_goal_is_refused():
    with pytest.raises(Unbuildable, match="did you mean 'home'"):
        arena({"regions": [HOME]}, {"goal": "hom"})


def test_success_and_efficiency_count_failures_as_nothing():
    straight = totals({"regions": [HOME]}, EAST, 200)
    assert (straight["success_rate"], straight["path_efficiency"]) == (1, pytest.approx(1, abs=0.04))
    blocked = totals({"regions": [HOME], "obstacles": [SCREEN], "time_limit": 50}, EAST, 200)
    assert (blocked["success_rate"], blocked["path_efficiency"]) == (0, 0)


def test_efficiency_is_the_shortest_path_over_the_path_taken():
    loop = arena({"regions": [HOME]}, EAST)
    loop.world.forward(0, -0.75)
    loop.run(50)
    assert count(loop, "trial_score") == pytest.approx(1.5 / 3, abs=0.02)


def test_a_collision_can_end_the_episode_and_spoils_an_arrival():
    world = {"regions": [HOME | {"at": [2.3, 3]}], "obstacles": [SCREEN], "end_on_collision": True}
    loop = arena(world, EAST | {"speed": 10})
    loop.run(3)
    assert [count(loop, name) for name in ("episodes", "collisions", "goals", "successes")] == [3, 3, 0, 0]
    assert loop.world.hit(0).what.startswith("the obstacle")


def test_reversing_is_not_forward_and_the_pose_is_current():
    loop = arena({}, EAST | {"speed": 0})
    loop.world.turn(0, 90)
    loop.world.forward(0, -0.5)
    assert loop.agents[0].pose == pytest.approx((1, 2.5, 90))
    loop.run(1)
    assert [count(loop, name) for name in ("forward", "reward", "distance")] == [0, 0, 0.5]


@pytest.mark.parametrize("robot", [99, 1, -1])
def test_restarting_a_robot_that_is_not_there_is_an_error(robot):
    with pytest.raises(InputError, match="no robot"):
        arena().world.restart(robot)


@pytest.mark.parametrize(
    "movers", [[], [{"kind": "circle", "at": [3, 3], "radius": 0.2, "velocity": [0.2, 0.1]}]]
)
def test_least_gap_is_the_least_of_each_window(movers):
    loop = arena({"obstacles": [*movers, {"kind": "scatter", "count": 4}]}, control="reflex", seed=2)
    for _ in range(2):
        before, gaps = count(loop, "least_gap"), []
        for _ in range(1000):
            loop.run(1)
            gaps.append(naive.clearance(loop.world, loop.agents[0].pose[:2], 0) - 0.12)
        assert count(loop, "least_gap") - before == pytest.approx(max(min(gaps), 0), abs=1e-7)


def test_cells_are_smaller_in_a_small_arena():
    loop = arena(
        {"size": [1, 1]}, {"radius": 0.037, "start": [0.05, 0.3, 0], "speed": 0.1, "heading_noise": 0}
    )
    loop.run(200)
    assert count(loop, "cells") == 8


def test_food_and_goals_can_be_placed_by_hand_and_rewound():
    loop = arena({}, EAST | {"detectors": ["beacon"]})
    world, saved, version = loop.world, snapshot(loop), loop.world.version
    world.add_food((1.5, 3))
    world.add_food((5, 5))
    world.remove_food(1)
    world.put_goal("home", (2, 3))
    assert world.version > version and world.food.tolist() == [[1.5, 3]]
    edited = snapshot(loop)
    for values, expected in ((edited, (1, 1)), (saved, (0, 0)), (edited, (1, 1))):
        restore(loop, values)
        loop.run(18)
        assert (count(loop, "food"), count(loop, "goals")) == expected
    world.remove_goal("home")
    assert world.regions == () and world.shortest_path(0) is None
    with pytest.raises(InputError, match="outside the arena"):
        world.add_food((7, 1))


def test_wanderers_start_clear_of_walls_and_go_their_own_ways():
    scatters = [
        {"kind": "scatter", "count": 20, "shape": "circle", "speed": 0.3, "name": "folk"},
        {"kind": "scatter"},
    ]
    world = arena({"obstacles": scatters}).world
    folk, scenery = [shape for shape in world.obstacles() if shape.moves], world.solids.scenery
    assert len({shape.velocity for shape in folk}) == 20
    assert all(math.hypot(*shape.velocity) == pytest.approx(0.3) for shape in folk)
    assert all(scenery.clearance(*shape.at, 0, scenery.used) > shape.radius for shape in folk)
