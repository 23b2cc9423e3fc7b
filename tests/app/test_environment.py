import copy
import pickle

import numpy as np
import pytest

from animat.files.errors import InputError
from animat.scenarios import Simulation, load

gymnasium = pytest.importorskip("gymnasium")
check_env = pytest.importorskip("gymnasium.utils.env_checker").check_env

STEER = {"robot.detectors.0.raw": True, "robot.effectors": [{"kind": "steer"}]}
LANE = {"world": {"size": [6, 6]}, "robot": {"start": [1, 3, 0], "heading_noise": 0}}
EVENTS = [
    {"every": 300, "do": "add", "obstacle": {"kind": "scatter", "count": 2}},
    {"when": {"metric": "forward", "above": 99}, "do": "break_sensor", "sectors": "left"},
]


def make(scenario="avoid", **keys):
    return gymnasium.make("animat.app.environment:animat/Arena-v0", scenario=scenario, **keys)


def play(env, seed, actions):
    first, _ = env.reset(seed=seed)
    return [(first.tolist(),)] + [(seen.tolist(), *rest) for seen, *rest in map(env.step, actions)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "keys",
    [
        {"render_mode": "rgb_array"},
        {"overrides": STEER, "continuous": True},
        {"overrides": {"robot.effectors": [{"kind": "drive"}, {"kind": "compass"}]}},
        {"scenario": {"extends": "avoid", "robots": {"a": None, "b": None}}, "robot": "b"},
    ],
)
def test_it_passes_gymnasiums_checker(keys):
    check_env(make(**keys).unwrapped)


def test_it_is_the_run_that_a_controller_would_have_had():
    noisy = {"robot.detectors.0.noise": 0.05, "steps": 300}
    noisy["events"] = [{"at": 100, "do": "place"}]
    env = make(overrides=noisy)
    steps = play(env, 3, [0] * 300)
    fixed = Simulation(load("avoid", noisy | {"seed": 3, "controller.kind": "fixed"}))
    for before, after in zip(steps, steps[1:]):  # noqa: RUF007
        fixed.step()
        ring, body = fixed.agents[0].bus.messages()
        assert "".join(map(str, before[0])) == ring[2:] + body[2:6]
        assert after[1] == fixed.agents[0].last_reward
    assert [step[3] for step in steps[1:]] == [False] * 299 + [True]
    assert steps[-1][4] == fixed.totals()
    assert fixed.totals()["collisions"] > 0


def test_the_same_seed_gives_the_same_run_and_kept_readings_stay():
    env, actions = make(overrides=STEER), np.arange(200) % 7 % 5
    assert play(env, 1, actions) == play(env, 1, actions) != play(env, 2, actions)
    kept, _ = env.reset(seed=1)
    before = kept.copy()
    assert (env.step(1)[0] != before).any()
    assert (kept == before).all()


def test_a_goal_terminates_where_it_is_and_a_time_limit_truncates():
    goal = [{"name": "home", "at": [5.8, 3], "radius": 0.2, "goal": True}]
    steps = play(make(LANE, overrides={"world.regions": goal}), 0, [0] * 100)
    seen, _, _, truncated, info = next(step for step in steps[1:] if step[2])
    assert (truncated, info["goals"], seen[6]) == (False, 1, 1)  # the far wall is near in front
    assert play(make(LANE, overrides={"world.time_limit": 5}), 0, [0] * 5)[-1][2:4] == (False, True)


def test_continuous_actions_span_the_effectors_range():
    env = make(LANE, overrides=STEER, continuous=True)
    play(env, 0, [np.array([0.5])])
    assert env.unwrapped.simulation.agents[0].pose[2] == pytest.approx(45)


def test_a_rescaled_action_may_be_at_its_bound():
    env = gymnasium.wrappers.RescaleAction(
        make(LANE, overrides=STEER, continuous=True), *np.float32([[0.1], [0.7]])
    )
    play(env, 0, [env.action_space.high])
    assert env.unwrapped.simulation.agents[0].pose[2] == pytest.approx(90)


@pytest.mark.parametrize(
    ("scenario", "overrides", "in_place"),
    [
        ("avoid", {"robot.detectors.0.noise": 0.05, "events": EVENTS}, True),
        ("avoid", {"robot": {"model": "turtlebot3"}, "world.renew": 200}, True),
        ("avoid", {"events": [{"at": 0, "do": "swap_wheels"}]}, True),
        ("forage", {}, True),
        ("goal", {}, True),
        ("traffic", {}, True),
        ("race", {}, True),
        ("corridor", {}, True),
    ],
)
def test_a_reset_leaves_nothing_of_the_last_episode(scenario, overrides, in_place):
    used, new = (make(scenario, overrides=overrides).unwrapped for _ in range(2))
    actions = np.arange(1100) % 7 % 2
    first = used.simulation.loop
    play(used, 1, actions)
    used.simulation.agents[0].bonus = 5
    new.simulation.beginning = None  # so that it builds the seed's world from nothing
    assert play(used, 2, actions) == play(new, 2, actions)
    assert (used.simulation.loop is first) == in_place
    results = [env.simulation.result().model_dump(exclude={"seconds"}) for env in (used, new)]
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("action", "keys"),
    [
        ("add", {"obstacle": {"kind": "scatter", "count": 30}}),
        ("swap_wheels", {}),
        ("break_sensor", {"sectors": "all", "reads": "near"}),
        ("set", {"values": {"robot.reward.forward": 7}}),
        ("stop", {}),
    ],
)
def test_a_reset_undoes_what_a_script_did(action, keys):
    env, actions = make().unwrapped, np.arange(300) % 7 % 2
    before = play(env, 1, actions)
    env.simulation.do(action, **keys)
    assert play(env, 1, actions) == before


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(clone):
    env, actions = make("traffic", render_mode="rgb_array"), np.arange(100) % 7 % 3
    play(env, 1, actions)
    env.render()
    twin = clone(env)
    assert [env.step(a)[1] for a in actions] == [twin.step(a)[1] for a in actions]
    assert twin.unwrapped.simulation.digest() == env.unwrapped.simulation.digest()
    assert play(twin, None, actions) == play(env, None, actions)


def test_frames_follow_the_robot():
    env = make(LANE, render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    play(env, 0, [0] * 40)
    assert (before.shape, before.dtype) == ((512, 512, 3), np.uint8)
    assert 100 < (env.render() != before).any(axis=2).sum() < 512 * 512 / 4


@pytest.mark.parametrize(
    ("keys", "action"),
    [
        ({}, 3),
        ({}, -1),
        ({}, 0.5),
        *(({"overrides": STEER, "continuous": True}, a) for a in ([np.nan], [0, 0])),
    ],
)
def test_a_bad_action_is_named(keys, action):
    with pytest.raises(InputError, match="is not in"):
        play(make(**keys).unwrapped, 0, [action])


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"robot": "robo"}, "did you mean 'robot'"), ({"continuous": True}, "only commands")],
)
def test_bad_arguments_are_named(keys, message):
    with pytest.raises(InputError, match=message):
        make(**keys)


@pytest.mark.parametrize(
    "keys", [{}, {"world.renew": True, "world.obstacles": [{"kind": "scatter", "count": 0}]}]
)
def test_the_last_frame_and_pose_are_where_the_episode_ended(keys):
    env = make(LANE, overrides=keys | {"world.end_on_collision": True}, render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    while not env.step(0)[2]:
        pass
    assert env.unwrapped.simulation.agent().pose == pytest.approx((5.88, 3, 0), abs=1e-3)
    assert (env.render() != first).any()


@pytest.mark.parametrize(
    "keys", [{"steps": 20}, {"world.time_limit": 20}, {"events": [{"at": 20, "do": "stop"}]}]
)
def test_every_truncation_is_a_failure(keys):
    *_, truncated, info = play(make("goal", overrides=keys), 0, [1] * 20)[-1]
    assert (truncated, info["trials"], info["success_rate"], info["path_efficiency"]) == (True, 1, 0, 0)


def test_an_action_outside_its_box_is_clipped():
    env = make(LANE, overrides=STEER, continuous=True).unwrapped
    play(env, 0, [np.array([1.3])])
    assert env.simulation.agents[0].pose[2] == pytest.approx(90)
