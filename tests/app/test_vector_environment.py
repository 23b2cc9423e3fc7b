import copy
import pickle

import numpy as np
import pytest

from animat.files.errors import InputError

gymnasium = pytest.importorskip("gymnasium")
data_equivalence = pytest.importorskip("gymnasium.utils.env_checker").data_equivalence
Mode = gymnasium.vector.AutoresetMode

ID = "animat.app.environment:animat/Arena-v0"
STEER = {"robot.detectors.0.raw": True, "robot.effectors": [{"kind": "steer"}]}
GOAL = {"world.regions": [{"name": "home", "at": [3, 3], "radius": 1.5, "goal": True}]}
EVENTS = [{"at": 7, "do": "place"}, {"when": {"metric": "forward", "above": 12}, "do": "stop"}]


def play(envs, steps=120, seed=5):
    envs.action_space.seed(0)
    outcomes = [envs.reset(seed=seed)] if seed is not None else []
    return outcomes + [envs.step(envs.action_space.sample()) for _ in range(steps)]


def assert_same(ours, theirs):
    """A mean of nothing is None in one arena's info, and NaN in a batch."""
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys()
        for key in ours:
            if f"_{key}" in ours and key != "final_info":
                assert_same(list(ours[key][ours[f"_{key}"]]), list(theirs[key][ours[f"_{key}"]]))
            else:
                assert_same(ours[key], theirs[key])
    elif isinstance(ours, list | tuple):
        assert len(ours) == len(theirs)
        for pair in zip(ours, theirs):
            assert_same(*pair)
    elif isinstance(ours, np.ndarray):
        assert data_equivalence(ours, theirs, exact=True)
    else:
        assert np.isnan(ours) if theirs is None or np.isnan(theirs) else ours == theirs


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mode", [Mode.NEXT_STEP, Mode.SAME_STEP])
@pytest.mark.parametrize(
    "keys",
    [
        {"overrides": {"steps": 25}},
        {"max_episode_steps": 1000, "overrides": {"world.time_limit": 9, "robot.detectors.0.noise": 0.1}},
        {"overrides": STEER | GOAL | {"steps": 50}, "continuous": True},
        {"overrides": {"robot.effectors": [{"kind": "drive"}, {"kind": "compass"}], "steps": 25}},
        {"overrides": {"events": EVENTS}},
        {"scenario": {"extends": "avoid", "steps": 50, "robots": {"a": None, "b": None}}, "robot": "b"},
        {"scenario": "corridor"},
        {"scenario": "forage", "overrides": {"steps": 25, "world.seed": 3}},
        {"scenario": "deliver", "overrides": {"steps": 25}},
    ],
)
def test_it_gives_what_gymnasiums_own_loop_over_arenas_gives(keys, mode):
    native = gymnasium.make_vec(ID, 5, autoreset_mode=mode, threads=2, **keys)
    plain = gymnasium.make_vec(ID, 5, "sync", {"autoreset_mode": mode}, **keys)
    assert type(native).__name__ == "ArenaVectorEnv"
    assert (native.observation_space, native.action_space) == (plain.observation_space, plain.action_space)
    outcomes = play(native)
    assert_same(outcomes, play(plain))
    assert all(outcome[0] in native.observation_space for outcome in outcomes)
    assert sum(bool(outcome[-1]) for outcome in outcomes) > 1  # some episodes ended
    native.close()


def test_wheels_drive_through_courses(tmp_path):
    for width in (3, 4, 5):
        goal = f"{{name: end, at: [{width - 0.5}, 1], radius: 0.3, goal: true}}"
        room = f"world: {{size: [{width}, 2], regions: [{goal}]}}"
        (tmp_path / f"{width}.yaml").write_text(f"{room}\nrobot: {{start: [0.5, 1, 0]}}\n")
    lidar = {"kind": "ring", "beams": 90, "sectors": 90, "arc": 360, "range": 6, "raw": True}
    scenario = {
        "steps": 100,
        "world": {"courses": [f"{tmp_path}/*.yaml"], "end_on_collision": True},
        "robot": {"detectors": [lidar], "effectors": [{"kind": "wheels", "acceleration": [1, 90]}]},
    }
    native, plain = (
        gymnasium.make_vec(ID, 3, mode, scenario=scenario, continuous=True) for mode in (None, "sync")
    )
    for env in plain.envs:
        env.unwrapped.simulation.beginning = None  # so that it builds its first world from nothing
    play(native, 150, seed=9)
    assert_same(play(native, 250), play(plain, 250))
    first, _ = native.reset(seed=0, options={"course": [2, 0, 1]})
    assert first.max(axis=1).argsort().tolist() == [1, 2, 0]
    steps = [native.step(np.tile([1.0, 0.0], (3, 1))) for _ in range(99)]
    assert np.array([step[2] for step in steps]).argmax(axis=0).argsort().tolist() == [1, 2, 0]
    assert sum(step[4]["goals"] for step in steps if step[4]).min() == 1
    with pytest.raises(InputError, match="no course 3"):
        native.reset(options={"course": 3})


def test_gymnasiums_wrappers_count_its_episodes():
    envs = gymnasium.make_vec(ID, 3, max_episode_steps=10)
    *_, (_, _, _, truncated, infos) = play(gymnasium.wrappers.vector.RecordEpisodeStatistics(envs), 21)
    assert truncated.all()
    assert infos["episode"]["l"].tolist() == [10] * 3
    assert infos["episode"]["r"].tolist() == infos["reward"].tolist()


def test_with_no_autoreset_the_caller_resets_by_mask():
    envs = gymnasium.make_vec(ID, 2, max_episode_steps=3, autoreset_mode="Disabled")
    first = play(envs, 3)[0][0]
    observations, _ = envs.reset(seed=[5, None], options={"reset_mask": np.array([True, False])})
    assert (observations[0] == first[0]).all()
    assert [env.simulation.steps for env in envs.envs] == [0, 3]
    with pytest.raises(InputError, match="arena 1 is over"):
        envs.step([0, 0])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs))])
@pytest.mark.parametrize("steps", [7, 10])
def test_a_copy_goes_on_as_the_original_does(clone, steps):
    envs = gymnasium.make_vec(ID, 3, max_episode_steps=10)
    play(envs, steps)
    twin = clone(envs)
    assert_same(play(twin, 30, None), play(envs, 30, None))


def test_it_renders_each_arena():
    envs = gymnasium.make_vec(ID, 2, render_mode="rgb_array")
    envs.reset(seed=0)
    first, second = envs.render()
    assert first.shape == (512, 512, 3)
    assert (first != second).any()


@pytest.mark.parametrize("actions", [[0, 3], [-1, 0], [0], [0.5, 0], 1, None, [[0], []], ["0", "1"]])
def test_a_bad_action_is_named_and_takes_no_step(actions):
    envs = gymnasium.make_vec(ID, 2)
    envs.reset(seed=0)
    with pytest.raises(InputError, match="is not in"):
        envs.step(actions)
    assert envs.envs[0].simulation.steps == 0


def test_bad_calls_are_named():
    with pytest.raises(InputError, match="num_envs should be"):
        gymnasium.make_vec(ID, 0)
    envs = gymnasium.make_vec(ID, 2)
    with pytest.raises(InputError, match="call reset"):
        envs.step([0, 0])
    with pytest.raises(InputError, match="2 arenas, but 3 seeds"):
        envs.reset(seed=[1, 2, 3])


@pytest.mark.parametrize("mode", [Mode.NEXT_STEP, Mode.SAME_STEP])
def test_no_episodes_end_goes_through_python_and_the_simulation_catches_up(mode, monkeypatch):
    envs, plain = (
        gymnasium.make_vec(ID, 2, max_episode_steps=10, autoreset_mode=mode),
        gymnasium.make_vec(ID, 2, "sync", {"autoreset_mode": mode}, overrides={"steps": 10}),
    )
    play(envs, 0), play(plain, 35)
    for method in ("begin_episode", "attend"):
        monkeypatch.setattr(type(envs.envs[0]), method, None)
    play(envs, 35, None)
    for ours, theirs in zip(envs.get_attr("simulation"), plain.get_attr("simulation")):
        assert ours.scenario.seed == theirs.scenario.seed > 2**62
        assert (ours.digest(), ours.world.obstacles()) == (theirs.digest(), theirs.world.obstacles())


def test_a_reset_undoes_a_scripts_edits():
    envs = gymnasium.make_vec(ID, 2, max_episode_steps=5)
    play(envs, 8)
    simulation = envs.envs[1].simulation
    play(envs, 8, None)
    simulation.world.add({"kind": "circle", "at": [1, 1], "radius": 0.1})
    play(envs, 8, None)
    assert len(simulation.world.obstacles()) == 12


def test_the_success_rate_counts_the_episodes_that_were_cut_off():
    ends = [
        step[4] for step in play(gymnasium.make_vec(ID, 20, scenario="goal", max_episode_steps=150), 460)[1:]
    ]
    rates, goals = (
        np.concatenate([end[key][end["_goals"]] for end in ends if end]) for key in ("success_rate", "goals")
    )
    assert rates.tolist() == goals.tolist()
    assert 0 < rates.mean() < 0.5


def test_it_takes_the_keys_and_calls_that_gymnasiums_own_takes():
    envs = gymnasium.make_vec(
        ID, 2, overrides=STEER, continuous=True, disable_env_checker=True, max_episode_steps=-1
    )
    envs.set_attr("label", ["a", "b"])
    assert envs.get_attr("label") == ("a", "b")
    assert envs.call("render") == (None, None)
    with pytest.raises(ValueError, match="2 arenas, but 1 values"):
        envs.set_attr("label", ["a"])
    turned = []
    for size in (1.0, 1.01):
        envs.reset(seed=0)
        turned.append(envs.step([[size], [-size]])[0])
    assert_same(*turned)
