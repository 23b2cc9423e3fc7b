import math

import numpy as np
import pytest
from xcs_helpers import figures, multiplexer

from animat.cfs.xcs.learner import Learner
from animat.files.errors import InputError
from animat.jit.snapshot import restore, snapshot

INPUTS, PAYOFFS = multiplexer(2, 600)


def fitted(inputs=INPUTS, payoffs=PAYOFFS):
    return Learner(6, 2, population=200).fit(inputs, payoffs)


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i4", np.float16, float, object])
def test_any_dtype_and_memory_order_learn_the_same(dtype):
    inputs, expected = INPUTS.astype(dtype), fitted()
    for arranged in (np.asfortranarray(inputs), np.repeat(inputs, 2, axis=1)[:, ::2], inputs.tolist()):
        learner = fitted(arranged, np.asfortranarray(PAYOFFS.astype(dtype)))
        assert figures(learner) == figures(expected)
        assert np.array_equal(learner.predict(arranged), expected.predict(INPUTS))


def test_a_step_at_a_time_is_the_same_as_a_batch():
    learner = Learner(6, 2, population=200)
    for bits, payoffs in zip(INPUTS, PAYOFFS):
        learner.reward(payoffs[learner.act(bits, explore=True)])
    assert figures(learner) == figures(fitted())


def test_asking_and_recording_change_nothing():
    plain, asked = (Learner(6, 2, population=100) for _ in range(2))
    asked.xcs.recording = True
    for step, (bits, payoffs) in enumerate(zip(INPUTS, PAYOFFS)):
        actions = plain.act(bits), asked.act(bits)
        asked.predict(1 - bits), asked.explain(1 - bits)
        for learner, action in zip((plain, asked), actions):
            learner.reward(payoffs[action], terminated=step % 4 == 0)
    assert figures(asked) == figures(plain)


def test_frozen_it_exploits_and_no_figure_changes():
    learner = fitted()
    learner.xcs.frozen, before = True, str(learner.rules())
    for step, bits in enumerate(INPUTS[:100]):
        predictions = learner.predict(bits)
        assert predictions[learner.act(bits, explore=True)] == predictions.max()
        assert not learner.xcs.exploring
        learner.reward(-5, terminated=step % 2 == 0)
    assert str(learner.rules()) == before


@pytest.mark.parametrize("actions", [{"actions": 3}, {"amounts": [(-1, 1), (0, 5)]}])
def test_a_restored_copy_goes_on_identically(actions):
    def play(learner, steps):
        for step in steps:
            action = learner.act([*INPUTS[step], step % 7 / 7])
            learner.reward(np.sum(action) - 2 * INPUTS[step, 0], terminated=step % 5 == 0)

    settings = {"readings": [(0, 1)], "population": 150, "mistakes": 8, "ga_threshold": 3} | actions
    first, second = Learner(6, **settings), Learner(6, **settings)
    play(first, range(303))
    restore(second.xcs, snapshot(first.xcs))
    for learner in first, second:
        play(learner, range(303, 600))
    assert [(str(r), r.id) for r in first.rules().rules] == [(str(r), r.id) for r in second.rules().rules]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ([0, 1, math.nan], "NaN at position 2"),
        ([0, 1, -math.inf], "-inf at position 2; it should be a finite number"),
        ([0, 2, 0.5], "2 at position 1; it should be 0 or 1"),
        ([0.5, 1, 0.5], "0.5 at position 0"),
        ([math.nan, 1, 0], "NaN at position 0"),
        ([0, 1], "length 3"),
        (["0", "1", "1"], "real numbers"),
        ([0, 1, 1j], "real numbers"),
        ([0, 1, [2]], "array of numbers"),
    ],
)
def test_a_bad_input_is_named_and_nothing_is_learned(bad, cause):
    learner = Learner(2, 2, readings=[(0, 1)])
    for call in (learner.act, learner.predict, learner.explain, lambda x: learner.fit([x], [[0, 1]])):
        with pytest.raises(InputError, match=cause):
            call(bad)
    assert learner.xcs.size == 0


def test_a_batch_is_checked_before_any_of_it_is_learned():
    learner, inputs, payoffs = Learner(6, 2), INPUTS.copy(), PAYOFFS.copy()
    inputs[599, 4], payoffs[7, 1] = 3, math.inf
    with pytest.raises(InputError, match="row 599 of the inputs has 3 at position 4"):
        learner.fit(inputs, PAYOFFS)
    with pytest.raises(InputError, match=r"payoffs\[7, 1\] is inf"):
        learner.fit(INPUTS, payoffs)
    with pytest.raises(InputError, match=r"not \(600, 2\)"):
        learner.fit(INPUTS, PAYOFFS[:, 0])
    assert learner.xcs.size == 0


def test_bad_rewards_are_named():
    learner = Learner(1, 2)
    with pytest.raises(InputError, match="call act first"):
        learner.reward(1)
    learner.act([1])
    for reward in (math.nan, math.inf, np.float32("inf"), "1", None):
        with pytest.raises(InputError, match="the reward is"):
            learner.reward(reward)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"actions": 2}, "bits is 0"),
        ({"bits": 2}, "actions is 0"),
        ({"bits": 10**9, "actions": 2}, "limit is 512"),
        ({"bits": 2, "actions": 10**9}, "4,096"),
        ({"bits": 2, "actions": 9, "population": 8}, "each of 9 actions"),
        ({"readings": [(1, 0)], "actions": 2}, "reading 1"),
        ({"readings": (0, 1), "actions": 2}, "pairs"),
        ({"bits": 1, "amounts": [(0, 1)] * 6}, "too few"),
        ({"bits": 2, "actions": 2, "wildcard": 0.5}, "did you mean 'wildcards'"),
        ({"bits": 2, "actions": 2, "discount": 2}, "discount: should be less"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Learner(**arguments)


def test_the_population_limit_is_fixed_at_the_start():
    with pytest.raises(InputError, match="population is fixed"):
        fitted().configure(population=300)
