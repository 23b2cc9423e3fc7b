import numpy as np
import pytest
from pydantic import ValidationError
from small_worlds import play

from animat.cfs.bits.strings import pack
from animat.files.errors import InputError
from animat.interfaces.world import Unbuildable, WorldSettings
from animat.jit.snapshot import restore, snapshot
from animat.scenarios import load
from animat.sim.functions import ADDRESS_BITS, frog_payoff, multiplex


def naive_multiplexer(bits):
    address = ADDRESS_BITS[len(bits)]
    return int(bits[address + int(bits[:address], 2)])


@pytest.mark.parametrize(("bits", "answer"), [("101001", 0), ("01100010100100001000", 0), ("100010", 1)])
def test_known_multiplexer_answers(bits, answer):
    assert multiplex(pack(bits, 1)[None], ADDRESS_BITS[len(bits)]) == answer


@pytest.mark.parametrize("bits", ADDRESS_BITS)
def test_the_multiplexer_agrees_with_the_obvious_one(bits):
    loop, figures = play({"kind": "multiplexer", "bits": bits}, lambda seen, _: naive_multiplexer(seen[-1]))
    assert figures == {"accuracy": 1, "trials": 200, "learning_problems": 0, "reward": 200}
    ones = np.mean([[int(bit) for bit in problem] for problem in loop.agents[0].controller.seen], axis=0)
    assert np.all(abs(ones - 0.5) < 0.15)


def test_the_real_multiplexer_shows_only_reals():
    def policy(_, readings):
        return naive_multiplexer("".join(str(int(reading >= 0.5)) for reading in readings))

    loop, figures = play({"kind": "multiplexer", "real": True}, policy)
    assert figures["accuracy"] == 1
    assert set(loop.agents[0].controller.seen) == {""}


def test_payoffs_are_settings():
    _, figures = play("multiplexer", reward={"right": 1000, "wrong": 0})
    assert 0.4 < figures["accuracy"] < 0.6
    assert figures["reward"] == pytest.approx(figures["accuracy"] * 200_000)


@pytest.mark.parametrize("delay", [0, 6])
def test_the_corridor_needs_the_cue(delay):
    world, length = {"kind": "corridor", "delay": delay}, delay + 2
    loop, figures = play(world, lambda seen, _: int(seen[-min(length, len(seen))][1]), 100 * length)
    assert (figures["accuracy"], figures["trials"], figures["reward"]) == (1, 100, 100)
    assert loop.agents[0].controller.seen[1:length] == ["00"] * delay + ["01"]
    assert 0.35 < play(world, lambda *_: 0, 100 * length)[1]["accuracy"] < 0.65


def test_the_maze_pays_at_food_and_starts_anywhere():
    loop, figures = play({"kind": "maze", "grid": "...F\n"}, lambda *_: 2, 2000)
    assert figures["steps_to_food"] == pytest.approx(2, abs=0.1)
    assert figures["success_rate"] == 1
    assert set(loop.agents[0].controller.lessons) == {(0, False, False), (1000, True, False)}


def test_the_time_limit_truncates_unless_food_is_reached():
    loop, figures = play({"kind": "maze", "grid": ["..F"], "time_limit": 1}, lambda *_: 2)
    assert set(loop.agents[0].controller.lessons) == {(0, False, True), (1000, True, False)}
    loop, figures = play({"kind": "maze", "grid": ["..F"], "time_limit": 5}, lambda *_: 0)
    assert (figures["steps_to_food"], figures["success_rate"]) == (5, 0)


def test_maze_bits_carry_words():
    loop, _ = play({"kind": "maze", "grid": [".F"]}, steps=1)
    bus = loop.agents[0].bus
    assert bus.layout.words(bus.messages()[0])[1:3] == ["north-east is an obstacle", "east is food"]


def test_the_frog_is_scored_by_its_error_whatever_the_reward():
    assert [frog_payoff(0.25, jump) for jump in (0, 0.75, 1)] == [0.25, 1, 0.75]
    _, figures = play("frog", lambda _, readings: 0.9 - readings[0], reward={"scale": 10})
    assert figures["action_error"] == pytest.approx(0.1)
    assert figures["reward"] == pytest.approx(200 * 9)


@pytest.mark.parametrize("kind", ["maze", "multiplexer", "corridor", "frog"])
def test_a_restored_copy_goes_on_identically(kind):
    first, second = play(kind, steps=77)[0], play(kind, steps=0, seed=1)[0]
    restore(second, snapshot(first))
    first.run(300), second.run(300)
    assert first.agents[0].trail.digest == second.agents[0].trail.digest
    assert first.agents[0].trail.digest != play(kind, steps=377, seed=1)[0].agents[0].trail.digest


@pytest.mark.parametrize(
    ("world", "message"),
    [({"kind": "multiplexer", "bits": 7}, "one of 3, 6, 11"), ({"kind": "maze", "map": "a"}, "world.file")],
)
def test_bad_settings_say_what_would_do(world, message):
    with pytest.raises(ValidationError, match=message):
        WorldSettings.choose(world)


def test_a_bad_grid_or_a_second_robot_is_refused_by_key():
    with pytest.raises(Unbuildable, match="not a cell"):
        play({"kind": "maze", "grid": ["F?"]})
    with pytest.raises(Unbuildable, match="one robot"):
        WorldSettings.choose("frog").build({"a": None, "b": None}, 0, 0.1)


def test_a_maze_given_as_a_map_points_to_the_right_key(tmp_path):
    (tmp_path / "maze.txt").write_text("..F")
    with pytest.raises(InputError, match=r"world.kind: maze.*world.file"):
        load({"world": {"kind": "maze"}}, {"world.map": str(tmp_path / "maze.txt")})
