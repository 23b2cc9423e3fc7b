import json
import math

import naive_geometry as naive
import pytest
from arenas import arena, count
from pydantic import ValidationError

from animat.files.errors import InputError
from animat.interfaces.arena.settings import ArenaSettings
from animat.jit.snapshot import restore, snapshot

EAST = {"start": [1, 3, 0], "heading_noise": 0}
DOOR = {"kind": "box", "at": [3, 3], "size": [0.2, 2], "name": "door"}
GOAL = {"name": "home", "at": [3, 3], "radius": 0.52, "goal": True}
BUSY = {
    "obstacles": [
        DOOR,
        {"kind": "circle", "at": [1, 1], "radius": 0.3, "velocity": [0.3, 0.2], "name": "ball"},
        {"kind": "wall", "from": [4, 5], "to": [5, 5], "waypoints": [[4, 1]], "name": "bar"},
        {"kind": "polygon", "points": [[1, 4], [2, 4], [1, 5]]},
        {"kind": "scatter", "count": 5, "name": "rubble"},
    ],
    "food": 3,
    "regions": [GOAL | {"at": [5, 1]}],
    "time_limit": 300,
}


def test_food_is_eaten_on_the_way_and_reappears():
    robot = EAST | {"speed": 20, "reward": {"kind": "arena", "forward": 0}}
    loop = arena({"food": {"at": [[2, 3.2]]}}, robot)
    loop.run(1)
    assert (count(loop, "food"), loop.agents[0].last_reward) == (1, 10)
    assert math.dist(loop.world.food[0], (2, 3.2)) > 0.1


@pytest.mark.parametrize(("heading", "reward"), [(0, 0.5), (180, -0.5)])
def test_approach_pays_by_the_metre(heading, reward):
    robot = EAST | {"start": [1, 3, heading], "reward": {"kind": "arena", "forward": 0, "approach": 10}}
    loop = arena({"regions": [GOAL]}, robot)
    loop.run(2)
    assert loop.agents[0].last_reward == pytest.approx(reward)


def test_a_goal_ends_the_episode_and_regions_count_entries():
    loop = arena({"regions": [{"name": "mat", "at": [1.5, 3], "size": [0.5, 1]}, GOAL]}, EAST)
    loop.run(90)
    counts = [count(loop, name) for name in ("goals", "trial_steps", "entered:home", "entered:mat", "reward")]
    assert counts == [3, 90, 3, 3, 120]
    assert loop.world.statuses[0].x == 1


@pytest.mark.parametrize("goal", [GOAL, GOAL | {"radius": None, "size": [0.5, 0.5]}])
@pytest.mark.parametrize(("heading", "speed", "goals"), [(45, 60, 1), (45, 20, 0), (57, 60, 0), (225, 60, 0)])
def test_a_fast_robot_does_not_jump_over_a_goal(goal, heading, speed, goals):
    loop = arena({"regions": [goal]}, {"start": [1, 1, heading], "speed": speed})
    loop.run(1)
    assert count(loop, "goals") == goals


def test_the_time_limit_cuts_episodes_off_and_starts_avoid_the_goal():
    loop = arena({"regions": [GOAL | {"radius": 2.5}], "time_limit": 5}, {"speed": 0})
    loop.run(500)
    assert (count(loop, "episodes"), count(loop, "goals")) == (100, 0)
    assert loop.world.statuses[0].truncated


def test_metrics_follow_what_the_world_has():
    plain = [metric.name for metric in ArenaSettings().metrics()]
    assert plain == [
        "collisions",
        "forward",
        "cells",
        "distance",
        "reward",
        "contacts",
        "struck",
        "least_gap",
    ]
    assert {"food", "goals", "steps_to_goal", "entered:home"} < {
        m.name for m in ArenaSettings(**BUSY).metrics()
    }


def test_robots_see_and_block_each_other():
    loop = arena({}, EAST, {"start": [2, 3], "speed": 0})
    assert loop.world.cast(0, 0, 5) == pytest.approx(0.76)
    loop.run(20)
    assert loop.world.statuses[0].x == pytest.approx(1.76)
    assert loop.agents[0].detectors[0].ranges[10] == 0
    assert (count(loop, "collisions"), count(loop, "collisions", 1)) == (5, 0)


def test_adding_moving_and_removing_take_effect_at_once():
    loop = arena({}, EAST | {"speed": 0})
    world, ring = loop.world, loop.agents[0].detectors[0]
    for change, expected in (
        (lambda: world.add(DOOR | {"at": [1.4, 3]}), 0.18),
        (lambda: world.move("door", (2.2, 3), 90), 0.08),
        (lambda: world.remove("door"), 0.35),
    ):
        loop.run(1)
        change()
        loop.run(1)
        assert ring.ranges[10] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("name", ["door", "ball", "bar", "polygon-4", "rubble/2"])
def test_any_obstacle_moved_onto_a_robot_shoves_it_clear(name):
    world = arena(BUSY, {"start": [4, 3]}).world
    world.move(name, (4, 3), 30)
    assert world.obstacle_at(4, 3, 1e-9) == name
    place = world.statuses[0].x, world.statuses[0].y
    assert 0.12 - 1e-9 <= naive.clearance(world, place) < 0.2
    assert math.dist(place, (4, 3)) < 0.65


def test_a_scatter_is_added_and_removed_by_its_name():
    world = arena({}, EAST).world
    name = world.add({"kind": "scatter", "count": 3})
    assert list(world.outlines()) == [f"{name}/{number}" for number in (1, 2, 3)]
    world.remove(name)
    assert world.obstacles() == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda world: world.remove("dor"), "did you mean 'door'"),
        (lambda world: world.add(DOOR), "already taken"),
        (lambda world: world.add(DOOR | {"name": "rubble"}), "already taken"),
        (lambda world: world.add({"kind": "circle", "at": [1, 1]}), "radius: is missing"),
        (lambda world: world.add({"kind": "circle", "at": [3, 3], "radius": 9}), "no free place"),
        (lambda world: world.move("door", (1, math.nan)), "should be a number"),
        (lambda world: world.move("door", 3), "should be 2 numbers"),
        (lambda world: world.move("rubble", (1, 1)), "is a scatter"),
        (lambda world: world.place(0, (3, 3)), "inside the obstacle 'door'"),
        (lambda world: world.place(1, None), "no robot 1"),
        (lambda world: world.turn(-1, 5), "no robot -1"),
        (lambda world: world.forward(0, math.inf), "metres should be"),
        (lambda world: world.cast(0, 0, -1), "reach should be"),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(change, message):
    loop, untouched = arena(BUSY, control="reflex"), arena(BUSY, control="reflex")
    with pytest.raises(InputError, match=message):
        change(loop.world)
    loop.run(500), untouched.run(500)
    assert loop.agents[0].trail.digest == untouched.agents[0].trail.digest


def test_the_present_obstacles_make_the_same_world():
    loop = arena(BUSY)
    loop.run(100)
    saved = json.loads(json.dumps([shape.model_dump(mode="json") for shape in loop.world.obstacles()]))
    assert arena({"obstacles": saved}).world.outlines() == loop.world.outlines()


def test_a_restored_world_goes_on_identically():
    def build():
        return arena(BUSY, {"detectors": [{"kind": "ring", "noise": 0.02}, "beacon"]}, {}, control="reflex")

    def go_on(loop):
        loop.run(700)
        loop.world.add({"kind": "scatter", "count": 2})
        loop.world.remove("ball")
        loop.run(3000)
        return (
            [agent.trail.digest for agent in loop.agents],
            loop.world.counts.tolist(),
            loop.world.obstacles(),
        )

    loop, copy = build(), build()
    loop.run(450)
    loop.world.remove("rubble/1")
    loop.world.move("bar", (4.2, 4), 10)
    loop.world.move("door", (2, 3), 45)
    loop.world.add({"kind": "box", "at": [5, 3], "size": [0.3, 0.3], "velocity": [0.1, 0.4]})
    loop.world.swap_wheels(1)
    loop.agents[0].detectors[0].fail("right-side")
    loop.run(333)
    restore(copy, snapshot(loop))
    assert go_on(copy) == go_on(loop)
    assert count(loop, "food") > 0 < count(loop, "episodes")


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"obstacles": [DOOR, DOOR]}, "'door' is already taken"),
        ({"obstacles": [{"kind": "scatter", "count": 150_000}] * 2}, "the limit is 200,000"),
        ({"obstacles": [{"kind": "scatter", "size": [2, 1]}]}, "least size"),
        (
            {"obstacles": [DOOR | {"velocity": [1, 0], "waypoints": [[1, 1]]}]},
            "either a velocity or waypoints",
        ),
        ({"obstacles": [DOOR | {"speed": 1}]}, "needs waypoints"),
        ({"obstacles": [{"kind": "polygon", "points": [[0, 0], [2, 1], [2, 0], [0, 2]]}]}, "edges cross"),
        ({"obstacles": [{"kind": "polygon", "points": [[0, 0], [1, 1], [2, 2]]}]}, "enclose nothing"),
        ({"regions": [{"name": "a", "at": [1, 1]}]}, "either a size or a radius"),
        ({"size": [6, 1e9]}, "less than or equal"),
    ],
)
def test_bad_settings_are_refused(world, message):
    with pytest.raises(ValidationError, match=message):
        ArenaSettings.model_validate(world)
