"""Tape, coverage, goals in order, pushing to a bay, counted robots and `randomise`."""

import copy
import math
from pathlib import Path

import pytest

from animat.files.errors import InputError
from animat.interfaces.plugins import Controller, Detector, Reward, register
from animat.scenarios import Simulation, load
from animat.scenarios.spec.idle import idle_keys

EAST = {"start": [1, 3, 0], "heading_noise": 0}
AHEAD = {"kind": "fixed", "action": "forward"}


def simulate(steps=0, controller=AHEAD, **keys):
    simulation = Simulation(load({"controller": controller, **keys}))
    simulation.step(steps)
    return simulation


def words(simulation, detector=0):
    simulation.loop.sense()
    bus = simulation.agents[0].bus
    return bus.layout.words(bus.messages()[detector])


def test_floor_sensors_see_tape_and_patches():
    floor = [{"path": [[0, 3.03], [2, 3.03]]}, {"label": "spot", "at": [3, 3], "radius": 0.2}]
    sensors = [{"kind": "floor", "at": [[0.05, 0.03], [0.05, -0.03]]}, {"kind": "floor", "label": "spot"}]
    robot = EAST | {"detectors": sensors, "reward": {"forward": 0, "over": {"spot": 2}}}
    simulation = simulate(world={"floor": floor}, robot=robot)
    assert words(simulation) == ["left floor is marked", "right floor is bare"]
    simulation.step(40)
    assert (words(simulation), words(simulation, 1)) == (
        ["left floor is marked", "right floor is marked"],
        ["middle spot is marked"],
    )
    simulation.step(10)
    assert simulation.totals()["reward"] == 2 * simulation.totals()["over:spot"] in (14, 16, 18)


def test_straying_from_the_tape_fails_the_episode_and_each_layout_has_another_track():
    tape = {
        "path": [[0.5, 3], [2, 3], [2, 5], [1, 5]],
        "closed": True,
        "rounded": True,
        "shake": 0.3,
        "lost": 0.2,
    }
    simulation = simulate(world={"floor": [tape], "renew": True}, robot=EAST | {"start": [1.25, 3, 0]})
    before = simulation.world.fixed_figures()
    simulation.step(30)
    assert simulation.totals()["lost"] >= 1 and simulation.world.fixed_figures() != before


def test_coverage_is_the_share_of_the_reachable_floor():
    wall = {"kind": "wall", "from": [0, 4], "to": [6, 4]}
    robot = EAST | {"reward": {"forward": 0, "new_ground": 1}}
    simulation = simulate(80, world={"obstacles": [wall]}, robot=robot)
    swept = 4 * 0.24 + math.pi * 0.12**2
    assert simulation.totals()["coverage"] == pytest.approx(swept / 24, rel=0.1)
    assert simulation.totals()["reward"] == pytest.approx(80, rel=0.1)
    simulation.world.place(0, (1, 3, 0))
    before = simulation.totals()
    simulation.step(80)
    assert [simulation.totals()[name] for name in ("coverage", "reward")] == [
        before["coverage"],
        before["reward"],
    ]
    assert "coverage" in simulate(expect=[{"metric": "coverage", "above": 0}]).totals()
    walked = simulate(100_000, {"kind": "random"}, world={"coverage": True, "size": [2, 2]})
    assert walked.totals()["coverage"] == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize(("order", "goals", "reward"), [(["a", "b"], 1, 20), (["b", "a"], 0, 10)])
def test_goals_count_only_in_their_order(order, goals, reward):
    regions = [{"name": name, "at": [x, 3], "radius": 0.21} for name, x in (("a", 2), ("b", 4))]
    robot = EAST | {"goal": order, "detectors": ["beacon"], "reward": {"forward": 0}}
    simulation = simulate(56 if goals else 70, world={"regions": regions}, robot=robot)
    assert (simulation.totals()["goals"], simulation.totals()["reward"]) == (goals, reward)
    assert (words(simulation) == ["target is ahead"]) == bool(goals)


def test_a_puck_is_delivered_by_pushing_and_goes_back():
    world = {
        "things": [{"label": "puck", "at": [2, 3], "pushable": True, "carry_to": "bay"}],
        "regions": [{"name": "bay", "at": [4, 3], "radius": 0.5}],
    }
    simulation = simulate(46, world=world, robot=EAST | {"reward": {"forward": 0, "push": 100}})
    totals = simulation.totals()
    assert (totals["loads"], totals["pickups"], totals["collisions"]) == (1, 0, 0)
    assert totals["reward"] == pytest.approx(10 + 152, abs=0.01)
    assert [f.outline.centre for f in simulation.world.loose_figures()] == [(2, 3)]


def test_nothing_is_touched_eaten_fetched_or_charged_through_a_wall():
    there = [1.2, 3]
    world = {
        "things": [
            {"label": "dock", "at": there, "radius": 0.3},
            {"label": "cup", "at": there, "carry_to": "dock"},
        ],
        "food": {"at": [there]},
        "levels": [{"name": "charge", "refill_at": "dock"}],
    }
    walled = world | {"obstacles": [{"kind": "wall", "from": [1.125, 0], "to": [1.125, 6]}]}
    for keys, expected in ((world, True), (walled, False)):
        totals = simulate(1, world=keys, robot=EAST | {"speed": 0}).totals()
        assert [bool(totals[name]) for name in ("touches:dock", "food", "pickups", "refills:charge")] == [
            expected
        ] * 4


@pytest.mark.parametrize(("keys", "changes"), [({}, True), ({"time_limit": 5000}, False)])
def test_a_world_with_no_episodes_is_renewed_all_the_same(keys, changes):
    simulation = simulate(world={"obstacles": ["scatter"], "renew": True, **keys})
    before = simulation.world.outlines()
    simulation.step(999)
    assert simulation.world.outlines() == before
    simulation.step(1)
    assert (simulation.world.outlines() != before) == changes


@pytest.mark.parametrize("kind", ["holland", "xcs"])
def test_counted_robots_can_learn_one_list(kind):
    simulation = simulate(
        300, {"kind": kind, "shared_rules": True}, robot={"count": 3}, robots={"robot-2": EAST}
    )
    assert [agent.name for agent in simulation.agents] == ["robot-1", "robot-2", "robot-3"]
    assert [member.robot.start for member in simulation.members] == [None, (1, 3, 0), None]
    twin = copy.deepcopy(simulation)
    simulation.step(200), twin.step(200)
    assert simulation.digest() == twin.digest()
    assert len({str(agent.controller.rules()) for agent in simulation.agents}) == 1
    assert (
        len({str(a.controller.rules()) for a in simulate(300, {"kind": kind}, robot={"count": 3}).agents})
        == 3
    )


def test_randomise_draws_for_each_episode_and_is_saved():
    keys = {"world": {"time_limit": 10}, "robot": EAST, "randomise": {"robot.latency": [0.1, 0.3]}}
    simulation, seen = simulate(**keys), set()
    for _ in range(5):
        seen.add(latency := simulation.world.drawn(0)["latency"])
        simulation.step(9)
        assert simulation.agents[0].pose[0] == pytest.approx(1 + 0.5 * (0.9 - latency))
        simulation.step(1)
    assert len(seen) == 5 and all(0.1 <= latency <= 0.3 for latency in seen)
    simulation.step(4)
    twin = copy.deepcopy(simulation)
    simulation.step(30), twin.step(30)
    assert twin.digest() == simulation.digest()
    assert simulation.world.reseed(7) and simulation.world.drawn(0) == simulate(seed=7, **keys).world.drawn(0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("robot: {size: [0.3, 0.2], radius: 0.3}", "robot.size: give only one of"),
        ("robot: {size: [0.3, 0.2], axle: 0.2}", "robot.axle: the axle should lie within"),
        (
            "robot: {points: [[1, 0], [0, 1], [0.2, 0], [0, -1]]}",
            "robot.points: should be the corners of a convex",
        ),
        ("robot: {points: [[1, 0], [2, 0], [3, 0]]}", "robot.points: should be the corners of a convex"),
        ("robot: {latency: -1}", "robot.latency: should be greater"),
        ("robot: {count: 0}", "robot.count: should be greater"),
        ("robot: {count: 2, start: [1, 1]}", "is inside the robot 'robot-1'"),
        ("robot: {goal: [a, b]}", "robot.goal: unknown region 'a'"),
        ("robot: {goal: []}", "robot.goal: should be a region's name"),
        ("robot: {detectors: [floor]}", "needs tape or a patch"),
        ("robot: {detectors: [{kind: sonar, cone: 200}]}", "cone: should be less"),
        ("robot: {effectors: [wheels, ackermann]}", "one pair of wheels"),
        ("world: {floor: [{at: [1, 1]}]}", "floor.0: give either a path"),
        ("world: {things: [{label: p, pushable: true, at: [0.05, 3]}]}", "too near an obstacle"),
        (
            "world: {things: [{label: p, pushable: true, at: [[3, 3], [3.1, 3]]}]}",
            "too near the place of another",
        ),
        ("randomise: {robot.latncy: [0, 1]}", "cannot be drawn; these can: robot.speed"),
        ("randomise: {robot.latency: [1, 0]}", "the least value, then"),
        ("randomise: {robot.grip: [0, 1]}", "robot.grip: should be greater"),
    ],
)
def test_bad_values_are_refused_with_their_line(tmp_path, text, message):
    (path := tmp_path / "mine.yaml").write_text(f"steps: 10\n{text}\n")
    with pytest.raises(InputError, match=r"mine.yaml:2") as caught:
        Simulation(load(path))
    assert message in str(caught.value)


def test_keys_that_can_do_nothing_are_found(tmp_path):
    robot = {"detectors": ["beacon", {"kind": "beacon", "target": "light"}], "reward": {"approach": 1}}
    (course := tmp_path / "c.yaml").write_text("world: {levels: [{name: b}]}")
    scenario = load({"world": {"things": [{"label": "light"}], "courses": [str(course)]}, "robot": robot})
    assert [key[1:] for key, _ in idle_keys(scenario)] == [
        ("courses", 0),
        ("detectors", 0),
        ("reward", "approach"),
    ]


def test_a_plug_in_controller_gives_reals_and_sees_every_field():
    seen = []

    @register
    class Creeper(Controller):
        kind, stateless = "creeper", True

        def decide(self, senses):
            seen.append(
                (len(senses), senses["front"], senses["ring 1 front"], senses["ring 2 front"], self.dt)
            )
            return senses["front"] / 10, 0

    rings = [{"kind": "ring", "raw": True, "range": 9}, "ring"]
    simulation = simulate(1, "creeper", robot=EAST | {"detectors": rings, "effectors": ["wheels"]})
    assert seen == [(14, pytest.approx(4.88), pytest.approx(4.88), "clear", 0.1)]
    assert simulation.agents[0].pose[0] == pytest.approx(1.0488)
    with pytest.raises(InputError, match="use `wheels`"):
        simulate(1, "creeper", robot={"detectors": rings})


def test_a_plug_in_reward_can_add_to_the_arenas_and_a_detector_cannot_drive():
    @register
    class Tip(Reward):
        kind, stateless, adds = "tip", True, True

        def earned(self, robot):
            return 0.5

    @register
    class Pusher(Detector):
        kind, bits, stateless = "pusher", ("x",), True

        def sense(self, robot):
            robot.forward(0.1)

    assert simulate(4, robot=EAST | {"reward": {"kind": "tip"}}).totals()["reward"] == 6
    assert (
        simulate(4, robot=EAST | {"reward": {"kind": "tip", "base": {"forward": 2}}}).totals()["reward"] == 10
    )
    with pytest.raises(InputError, match="only an effector can move"):
        simulate(1, robot={"detectors": ["pusher"]})


@pytest.mark.parametrize(
    ("gains", "code"), [([], 0), (["--set", "controller.options={p: 0, i: 0, d: 0}"], 1)]
)
def test_the_pid_example_passes_its_test_and_fails_it_with_no_gains(animat, gains, code):
    examples = Path(__file__).parents[2] / "examples"
    outcome = animat(
        "test", examples / "pid.scenario.yaml", "--plugin", examples / "pid.py", "--jobs", 1, *gains
    )
    assert outcome.code == code, outcome
