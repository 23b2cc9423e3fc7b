import gc
import json
import subprocess
import sys

import numpy as np
import pytest
from pydantic import ValidationError
from small_worlds import play

from animat.files.errors import InputError
from animat.interfaces.world import Unbuildable, WorldSettings
from animat.jit.snapshot import restore, snapshot

gymnasium = pytest.importorskip("gymnasium")
spaces = gymnasium.spaces

LAKE = {"kind": "gymnasium", "id": "FrozenLake-v1", "options": {"is_slippery": False}}
POLE = {"kind": "gymnasium", "id": "CartPole-v1"}
PLACE = {"key": [1], "at": [3, 1]}


class Constant(gymnasium.Env):
    """Always shows the same, and pays the action."""

    open = 0

    def __init__(self, space, shown, pay=1.0):
        self.observation_space, self.action_space = space, spaces.Discrete(2, start=5)
        self.shown, self.pay = shown, pay
        Constant.open += 1

    def close(self):
        Constant.open -= 1

    def reset(self, seed=None, options=None):
        return self.shown, {}

    def step(self, action):
        return self.shown, action * self.pay, False, False, {}


gymnasium.register("Constant-v0", Constant, max_episode_steps=4)


def constant(space, shown, pay=1.0, **keys):
    options = {"space": space, "shown": shown, "pay": pay}
    return {"kind": "gymnasium", "id": "Constant-v0", "options": options, **keys}


def test_the_way_across_the_lake_succeeds_and_a_hole_does_not():
    way = {0: 1, 4: 1, 8: 2, 9: 1, 13: 2, 14: 2}
    _, figures = play(LAKE, lambda seen, _: way[int(seen[-1], 2)], 60, reward={"scale": 1000})
    assert figures == {"return": 1, "success_rate": 1, "trials": 10, "learning_problems": 0, "reward": 10_000}
    loop, figures = play(LAKE, lambda *_: 1, 30, reward={"failure": -7})
    assert (figures["return"], figures["success_rate"]) == (0, 0)
    assert loop.agents[0].controller.lessons[2] == (-7, True, False)


def test_the_time_limit_truncates():
    loop, figures = play(constant(spaces.Discrete(3), 0), lambda *_: 1, 4)
    assert loop.agents[0].controller.lessons[-2:] == [(6, False, False), (6, False, True)]
    assert figures["return"] == 24


def test_a_fallen_pole_is_no_success_and_a_balanced_one_is():
    assert play(POLE)[1]["success_rate"] == 0
    _, figures = play(POLE | {"real": True}, lambda _, x: int(x @ [0.1, 0.5, 10, 2] > 0), 1000)
    assert (figures["return"], figures["success_rate"]) == (500, 1)


@pytest.mark.parametrize(
    ("world", "bits", "words"),
    [
        (constant(spaces.Discrete(5, start=-1), 2), "011", ["state is 2"]),
        (constant(spaces.MultiBinary([1, 2]), [[0, 1]]), "01", ["not bit 0", "bit 1"]),
        (constant(spaces.Box(0, 4, (2,)), [2.5, 0], bins=4), "110000", ["x0 is 2 to 3", "x1 is under 1"]),
        (constant(spaces.Box(0, 4, (2,)), [0, 9], bins=[1, 2], bounds=[[0, 1]] * 2), "1", ["x1 is 0.5 up"]),
        (constant(spaces.MultiDiscrete([2, 4], start=[0, 5]), [1, 7]), "110", ["x0 is 1", "x1 is 7"]),
        (constant(spaces.Tuple([spaces.Discrete(4)] * 2), (3, 1)), "1101", ["x0 is 3", "x1 is 1"]),
        (
            constant(spaces.Dict(at=spaces.Box(0, 4, (2,)), key=spaces.MultiBinary(1)), PLACE, bins=2),
            "101",
            ["at.0 is 2 up", "at.1 is under 2", "key"],
        ),
        (constant(spaces.Box(0, np.inf, (1,), np.int64), [8], bins=4), "111", ["x0 is 6 up"]),
        (constant(spaces.Box(0, 2**31 - 1, (1,), np.int32), [8], bins=4), "111", ["x0 is 6 up"]),
        (constant(spaces.Box(0, 255, (1,), np.uint8), [8], bins=3), "00", ["x0 is under 85"]),
    ],
)
def test_observations_become_bits_with_words(world, bits, words):
    agent = play(world, lambda *_: 0, 1)[0].agents[0]
    assert agent.controller.seen == [bits]
    assert agent.bus.layout.words(agent.bus.messages()[0]) == words


def test_missing_bounds_are_the_same_for_every_seed():
    first, second = (play(POLE | {"real": True}, steps=0, seed=s)[0].world.observation for s in (0, 1))
    assert first == second
    assert first.reals[0].high == pytest.approx(4.8)
    assert 1 < first.reals[1].high < 5


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"id": "Pendulum-v1"}, "has Box actions"),
        (constant(spaces.Tuple([spaces.Discrete(2), spaces.Text(5)]), None), "has Text observations"),
        ({"id": "CartPol-v1"}, "CartPole"),
        ({"options": {"slipery": False}}, "slipery"),
        ({"options": {"map_name": "5x5"}}, "5x5"),
        ({"real": True}, "is for a Box"),
        (POLE | {"bins": [2, 2]}, "shows 4 numbers, and this lists 2"),
        (POLE | {"bounds": [[0, 1]]}, "shows 4 numbers, and this lists 1"),
        (constant(spaces.Box(0, 1, (96, 96)), None), "9,216 numbers"),
        (constant(spaces.Box(0, 1, (200,)), None), "1000 bits"),
    ],
)
def test_what_cannot_work_is_refused_by_name(world, message):
    with pytest.raises(Unbuildable, match=message):
        play({"kind": "gymnasium"} | world)


@pytest.mark.parametrize(
    ("world", "message"),
    [
        (constant(spaces.Box(0, 1, (1,)), [np.nan]), r"observation \[nan\], which is not finite"),
        (constant(spaces.Box(0, 1, (1,)), [0, 0], real=True), "has 2 numbers, not 1"),
        (constant(spaces.Discrete(2), 2), "not one of its 2 states"),
        (constant(spaces.Dict(a=spaces.Discrete(2)), {"b": 0}), "does not have the shape of its space"),
        (constant(spaces.Discrete(2), 0, np.inf), "Constant-v0: gave the reward inf"),
    ],
)
def test_a_misbehaving_environment_is_named(world, message):
    with pytest.raises(InputError, match=message):
        play(world)


def test_blackjack_is_played_by_its_sum():
    _, figures = play({"kind": "gymnasium", "id": "Blackjack-v1"}, lambda *_: 1, 200)
    assert figures["return"] == -1  # it always asks for another card


@pytest.mark.filterwarnings("error")
def test_an_id_with_no_version_is_the_latest():
    world = play({"kind": "gymnasium", "id": "CartPole"}, steps=1)[0].world
    assert (world.name, world.family, world.env.spec.max_episode_steps) == ("CartPole-v1", "CartPole", 500)
    assert play(constant(spaces.Discrete(2), 0), steps=1)[0].world.family == ""


def test_every_environment_that_is_opened_is_closed_once():
    gc.collect()
    before, unbounded = Constant.open, spaces.Box(0, np.inf, (1,))
    world = play(constant(unbounded, [1]), steps=1)[0].world
    assert Constant.open == before + 1
    world.close(), world.close()
    with pytest.raises(Unbuildable):
        play(constant(unbounded, [1], bins=[2, 2]))
    assert Constant.open == before
    play(constant(unbounded, [1]), steps=1)
    gc.collect()
    assert Constant.open == before


def test_an_id_never_imports_a_module():
    with pytest.raises(ValidationError, match="--plugin"):
        WorldSettings.choose({"kind": "gymnasium", "id": "my_envs:Mine-v0"})


def test_gymnasium_is_optional(monkeypatch):
    code = "import sys, animat.interfaces.catalogue; sys.exit('gymnasium' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(Unbuildable, match="pip install gymnasium"):
        play(LAKE)


@pytest.mark.parametrize("world", [POLE, POLE | {"real": True}, {"kind": "gymnasium"}])
def test_a_checkpoint_resumes_exactly(world):
    first, second = play(world, steps=77)[0], play(world, steps=0, seed=1)[0]
    values = snapshot(first)
    assert values["world.memo"]
    restore(second, values | {"world.memo": json.loads(json.dumps(values["world.memo"]))})
    first.run(300), second.run(300)
    assert first.agents[0].trail.digest == second.agents[0].trail.digest


def test_a_checkpoint_that_would_not_replay_is_refused():
    with pytest.raises(InputError, match="Constant-v0: cannot be checkpointed"):
        snapshot(play(constant(spaces.Discrete(2), 0))[0])
    values = snapshot(play(POLE | {"real": True}, steps=5)[0])
    values["world.episode_seed"] += 1
    with pytest.raises(InputError, match="did not replay"):
        restore(play(POLE | {"real": True}, steps=0)[0], values)
