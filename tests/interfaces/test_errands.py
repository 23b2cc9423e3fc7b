"""Things, levels and loads, and the beacon that points at them."""

import copy
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sightings import things_in

from animat.interfaces.arena.tasks.levels import levels_in
from animat.jit.snapshot import snapshot
from animat.scenarios import InputError, Simulation, load
from animat.scenarios.checkpoint import Checkpoint, save_checkpoint

UNPAID = {"forward": 0, "collision": 0, "reversal": 0}
DEPOT = {"label": "depot", "at": [3, 1]}
PARCEL = {"label": "parcel", "at": [2, 1], "carry_to": "depot"}


def going(world, action="forward", reward=None, **robot):
    """A robot at (1, 1) that faces along x, and goes 5 cm a step."""
    robot = {"start": [1, 1, 0], "heading_noise": 0, "reward": UNPAID | (reward or {})} | robot
    return Simulation(
        load({"world": world, "robot": robot, "controller": {"kind": "fixed", "action": action}})
    )


def after(simulation, steps):
    simulation.step(steps)
    return simulation.totals()


def senses(simulation):
    simulation.loop.sense()
    bus = simulation.agents[0].bus
    return [words for message in bus.messages() for words in bus.layout.words(message)]


def places(simulation):
    return np.array([(thing.x, thing.y) for thing in things_in(simulation.world)])


# Things


def test_nearness_touches_and_approach_are_counted_and_paid():
    world = {"things": [{"label": "lamp", "at": [3, 1], "near": 0.51}]}
    totals = after(going(world, reward={"near": {"lamp": 1}, "touch": {"lamp": 100}}), 60)
    assert (totals["near:lamp"], totals["touches:lamp"], totals["reward"]) == (21, 1, 121)
    assert after(going(world, reward={"towards": {"lamp": 10}}), 60)["reward"] == pytest.approx(10 * (2 - 1))


def test_a_fast_robot_touches_what_it_passes():
    assert (
        after(going({"things": [{"label": "dot", "at": [2, 1], "radius": 0.01}]}, speed=30), 1)["touches:dot"]
        == 1
    )


@pytest.mark.parametrize(
    ("on_touch", "trials", "successes"), [("reappear", 0, 0), ("fail", 1, 0), ("succeed", 1, 1)]
)
def test_a_touch_moves_a_thing_or_ends_the_episode(on_touch, trials, successes):
    simulation = going({"things": [{"label": "flag", "at": [2, 1], "on_touch": on_touch}]})
    totals = after(simulation, 16)
    assert (totals["touches:flag"], totals.get("trials", 0), totals.get("success_rate", 0)) == (
        1,
        trials,
        successes,
    )
    assert (places(simulation).tolist() == [[2, 1]]) == bool(trials)  # a new episode puts it back


@pytest.mark.parametrize("moves", ["wander", "chase"])
def test_moving_things_keep_their_speed_and_keep_off_walls(moves):
    things = [{"label": "bug", "count": 10, "moves": moves, "speed": 1}]
    simulation = Simulation(load("avoid", {"world.things": things, "controller.kind": "reflex"}))
    scenery, track = simulation.world.solids.scenery, [places(simulation)]
    for _ in range(400):
        simulation.step()
        track.append(places(simulation))
    strides = np.linalg.norm(np.diff(track, axis=0), axis=2)
    assert strides.max() < 0.1 + 1e-9 and strides.mean() > 0.03
    assert min(scenery.clearance(x, y, 0, scenery.used) for x, y in np.reshape(track, (-1, 2))) > 0.119


def test_a_chaser_goes_straight_for_a_robot_that_is_in_sight():
    def gap(**keys):
        simulation = going({"things": [{"label": "fox", "at": [4, 5], "moves": "chase", **keys}]}, "left")
        simulation.step(100)
        return math.dist(places(simulation)[0], (1, 1))

    assert gap() == pytest.approx(5 - 2)
    assert gap(sight=1) > 3.1


def test_scatters_keep_off_things_with_places_of_their_own():
    world = {"things": [{"label": "dock", "at": [3, 3]}], "obstacles": [{"kind": "scatter", "count": 14}]}
    for seed in range(20):
        assert Simulation(load({"world": world, "seed": seed})).world.obstacle_at(3, 3, 0.25) is None


# Levels


def test_a_level_lasts_as_long_as_it_says_and_then_ends_the_episode():
    simulation = going({"levels": [{"name": "fuel", "lasts": 3}]}, "left", detectors=["level"])
    seen = []
    for _ in range(3):
        seen += senses(simulation)
        assert after(simulation, 9)["empty:fuel"] == 0
    assert seen == ["fuel is high", "fuel is high", "fuel is under 50%"]
    totals = after(simulation, 3)
    assert (totals["empty:fuel"], totals["trials"], totals["reward"]) == (1, 1, -100)
    assert totals["level:fuel"] == pytest.approx(14.5 / 30) and levels_in(simulation.world, 0) == {"fuel": 1}


def test_a_level_may_drain_with_distance_and_run_out_without_an_end():
    simulation = going({"levels": [{"name": "ink", "lasts": 1e15, "per_metre": 0.5, "on_empty": "continue"}]})
    simulation.step(20)
    assert levels_in(simulation.world, 0)["ink"] == pytest.approx(0.5)
    assert after(simulation, 40)["empty:ink"] == 1 and simulation.agents[0].pose[0] == pytest.approx(4)


@pytest.mark.parametrize(("refill_time", "gained"), [(0, 0.19), (10, 0.03)])
def test_a_region_refills_at_once_or_over_time(refill_time, gained):
    world = {
        "regions": [{"name": "bay", "at": [2.05, 1], "size": [0.12, 1]}],
        "levels": [{"name": "fuel", "lasts": 10, "refill_at": "bay", "refill_time": refill_time}],
    }
    totals = after(going(world, reward={"refill": {"fuel": 1}}), 30)
    assert totals["refills:fuel"] == 1 and totals["reward"] == pytest.approx(gained)


# Loads


def test_a_robot_with_no_gripper_picks_up_and_delivers_by_itself():
    detectors = ["load", {"kind": "beacon", "target": "errand", "distances": [1.05]}]
    simulation = going({"things": [DEPOT, PARCEL]}, reward={"pick_up": 1}, detectors=detectors)
    assert senses(simulation) == ["load is nothing", "errand is ahead", "errand distance is within 1.05 m"]
    assert after(simulation, 17)["pickups"] == 1 and things_in(simulation.world)[1].carrier == 0
    assert senses(simulation) == ["load is parcel", "errand is ahead", "errand distance is far"]
    totals = after(simulation, 20)
    assert (totals["loads"], totals["reward"]) == (1, 11) and places(simulation)[1].tolist() == [2, 1]


def test_a_gripper_does_only_what_it_is_told_and_dropping_earns_nothing():
    touch = {"kind": "touch", "targets": ["parcel", "depot"]}
    simulation = going(
        {"things": [DEPOT, PARCEL]}, reward={"pick_up": 1}, effectors=["drive", "gripper"], detectors=[touch]
    )

    def grip(command, steps=1):
        simulation.agents[0].controller.commands[1] = ("wait", "pick up", "put down").index(command)
        totals = after(simulation, steps)
        return totals["pickups"], totals["loads"], totals["reward"]

    assert grip("wait", 18) == (0, 0, 0) and senses(simulation) == ["at parcel", "not at depot"]
    assert grip("pick up", 5) == (1, 0, 1)
    assert grip("put down") == (1, 0, 0) and places(simulation)[1] == pytest.approx([2.2, 1])
    assert grip("pick up", 15) == (2, 0, 1) and senses(simulation) == ["not at parcel", "at depot"]
    assert grip("put down") == (2, 1, 11)


def test_two_robots_cannot_hold_one_load():
    robots = {"a": {"start": [1, 1.13, 0]}, "b": {"start": [1, 0.87, 0]}}
    world = {"things": [DEPOT | {"at": [5, 5]}, PARCEL]}
    simulation = Simulation(
        load({"world": world, "robots": robots, "robot": {"heading_noise": 0}, "controller": "fixed"})
    )
    simulation.step(30)
    assert [simulation.totals(robot)["pickups"] for robot in (0, 1)] == [1, 0]


# The beacon


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.floats(-180, 180), st.floats(0.01, 2.5), st.floats(0, 360))
def test_bearings_and_distances_agree_with_an_arc_tangent(bearing, distance, heading):
    edges, limits, angle = [10.5, 35.5, 110.5], [1.501, 0.501], math.radians(heading + bearing)
    beacon = {"kind": "beacon", "target": "lamp", "bearings": edges, "distances": limits, "range": 2.001}
    lamp = {"label": "lamp", "at": [3 + distance * math.cos(angle), 3 + distance * math.sin(angle)]}
    simulation = going({"things": [lamp]}, start=[3, 3, heading], detectors=[beacon])
    simulation.loop.sense()
    bits = [int(bit) for bit in simulation.agents[0].bus.messages()[0][2:]]
    sides = [[side * bearing > edge for edge in edges] for side in (1, -1)]
    if abs(bearing) > 179.99 and bits[1] != sides[0][0]:  # straight behind is on either side
        sides.reverse()
    expected = [abs(bearing) <= edges[0], *sides[0], *sides[1], *(distance < limit for limit in limits)]
    assert bits == [bit and distance <= 2.001 for bit in expected]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_beacon_points_at_a_label_a_region_a_robot_food_or_a_goal(hidden):
    world = {
        "things": [{"label": "lamp", "at": [[5, 3], [3, 4]]}],
        "regions": [
            {"name": "bay", "at": [3, 1], "radius": 0.2},
            {"name": "home", "at": [3, 5], "radius": 0.2, "goal": True},
        ],
        "food": {"at": [[5, 3]]},
        "obstacles": [{"kind": "box", "at": [3, 3.5], "size": [0.5, 0.1]}],
        "line_of_sight": hidden,
    }
    beacons = [{"kind": "beacon", "target": name} for name in ("lamp", "bay", "other", "food", "goal")]
    robots = {"me": {"start": [3, 3, 0], "detectors": beacons}, "other": {"start": [2, 2]}}
    found = [words.split(" is ")[1] for words in senses(Simulation(load({"world": world, "robots": robots})))]
    lamp, goal = ("ahead", "out of range") if hidden else ("to the left", "to the left")
    assert found == [lamp, "to the right", "to the right", "ahead", goal]


# Events and saved state


def test_events_change_things_levels_and_loads():
    simulation = going({"things": [DEPOT, PARCEL], "levels": [{"name": "fuel"}]})
    simulation.step(20)
    simulation.do("lose_load")
    assert things_in(simulation.world)[1].carrier is None
    simulation.do("change_things", label="parcel", present=False)
    simulation.do("change_things", label="depot", to=[2, 4], moves="chase", speed=1)
    simulation.step()
    assert places(simulation)[:, 1] == pytest.approx([3.9], abs=1e-3)
    simulation.do("set_level", name="fuel", to=0)
    assert after(simulation, 1)["empty:fuel"] == 1
    simulation.do("set", values={"robot.reward.near": {"depot": 7}})
    simulation.do("change_things", label="depot", to=[1, 1])
    simulation.step()
    assert simulation.agents[0].last_reward == 7


BUSY = {
    "world": {
        "obstacles": [{"kind": "scatter", "count": 3}],
        "renew": 700,
        "things": [
            {"label": "depot", "count": 2, "radius": 0.5},
            {"label": "parcel", "count": 8, "radius": 0.3, "carry_to": "depot", "moves": "wander"},
            {"label": "fox", "moves": "chase", "sight": 2, "on_touch": "fail"},
        ],
        "levels": [{"name": "fuel", "lasts": 20, "refill_at": "depot", "refill_time": 1}],
    },
    "robot": {
        "detectors": ["ring", "load", "level", {"kind": "beacon", "target": "errand"}],
        "reward": {"towards": {"errand": 9}},
    },
    "robots": {"a": {}, "b": {"effectors": ["drive", "gripper"]}},
    "events": [{"at": 300, "do": "change_things", "label": "fox", "speed": 0.1}],
}


def test_checkpoints_copies_and_rewinds_keep_everything(tmp_path):
    simulation = Simulation(load(BUSY))
    simulation.step(555)
    save_checkpoint(simulation, tmp_path / "saved")
    moment, others = (
        simulation.snapshot(),
        [copy.deepcopy(simulation), Checkpoint.read(tmp_path / "saved").resume(load(BUSY))],
    )
    expected = after(simulation, 1500), simulation.digest()
    assert min(expected[0][metric] for metric in ("loads", "refills:fuel", "touches:fox")) > 0
    simulation.restore(moment)
    for other in (*others, simulation):
        assert (after(other, 1500), other.digest()) == expected


def test_a_reseeded_world_is_as_one_newly_built():
    used = Simulation(load(BUSY))
    used.step(1000)
    assert used.world.reseed(5)
    np.testing.assert_equal(snapshot(used.world), snapshot(Simulation(load(BUSY, {"seed": 5})).world))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("world: {things: [{label: a}, {label: a}]}", "things.1.label: the name 'a' is already taken"),
        ("world: {things: [{label: food}]}", "the name 'food' is already taken"),
        ("world: {things: [{label: a b}]}", "up to 40 letters"),
        ("world: {things: [{label: a, at: [9, 9]}]}", "things.0.at: (9, 9) is inside an obstacle or outside"),
        ("world: {things: [{label: a, count: 1, at: [[1, 1], [2, 2]]}]}", "has 2 places"),
        ("world: {things: [{label: a, carry_to: a}]}", "'a' is itself a load"),
        ("world: {things: [{label: depot}, {label: a, carry_to: dpot}]}", "did you mean 'depot'"),
        ("world: {levels: [{name: a, refill_at: b}]}", "levels.0.refill_at: unknown label or region 'b'"),
        ("robot: {detectors: [{kind: beacon, target: lamp}]}", "detectors.0.target: unknown target 'lamp'"),
        ("robot: {detectors: [{kind: beacon, bearings: [10], sectors: 5}]}", "give either bearings"),
        ("robot: {detectors: [level]}", "needs `world.levels`"),
        ("robot: {effectors: [gripper]}", "needs a load"),
        ("robot: {reward: {near: {lamp: 1}}}", "unknown label 'lamp'"),
        ("events: [{at: 1, do: set_level, name: fuel}]", "unknown level 'fuel'"),
        ("events: [{at: 1, do: lose_load}]", "needs a load to carry"),
    ],
)
def test_mistakes_are_refused_with_their_line(tmp_path, text, message):
    (path := tmp_path / "mine.yaml").write_text(f"steps: 10\n{text}\n")
    with pytest.raises(InputError) as error:
        Simulation(load(path))
    assert message in str(error.value) and "mine.yaml:2" in str(error.value)
