"""Several of Holland's systems on one rule list."""

import random

import pytest

from animat.cfs.holland.learner import Learner
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError
from animat.jit.snapshot import restore, snapshot


def team(count, **keys):
    learners = [Learner(bits=4, commands=["a", "b"], seed=n, **keys) for n in range(count)]
    for learner in learners[1:]:
        learner.system.share_rules(learners[0].system)
    return learners


def play(learners, steps, seed=0):
    """As in the loop, all decide before any is paid. Each sees only the views that begin with its number."""
    rng = random.Random(seed)
    for _ in range(steps):
        views = [f"{n:02b}{rng.getrandbits(2):02b}" for n in range(len(learners))]
        answers = [learner.decide(view) for learner, view in zip(learners, views)]
        for learner, view, answer in zip(learners, views, answers):
            learner.learn(answer == "ab"[view[1] != view[3]], terminated=rng.random() < 0.7)


def test_each_learns_from_what_only_the_others_met():
    first, _ = learners = team(2, exploration_steps=200)
    play(learners, 1500)
    assert first.system.population.clock == 3000
    first.system.frozen = True
    assert [first.decide(view) for view in ("0000", "0001", "0100", "0101")] == [*"abba"]


@pytest.mark.parametrize("keys", [{"max_rules": 12}, {"preset": "textbook", "max_rules": 12}])
def test_a_snapshot_holds_the_rules_once_and_goes_on_alike(keys):
    learners, copies = team(3, **keys), team(3, **keys)
    play(learners, 700)
    saved = [snapshot(learner.system) for learner in learners]
    assert ["population.strength" in values for values in saved] == [True, False, False]
    for learner, copy, values in zip(learners, copies, saved):
        restore(copy.system.bus, snapshot(learner.system.bus))
        restore(copy.system, values)
    for group in (learners, copies):
        play(group, 100, seed=1)
    assert learners[2].system.fingerprint() == copies[0].system.fingerprint()


def test_many_that_meet_the_same_surprise_do_not_overshoot():
    learners = team(10, breeding=0, exploration=0, discount=0)
    learners[0].system.load(parse_rules("00 1111 / 10 0000 strength=10"))  # it bids 1
    for _ in range(2):  # the first step is settled in the second
        for learner in learners:
            learner.decide("1111")
        for learner in learners:
            learner.learn(3)
    assert learners[0].system.appraise(["001111"])[0] == pytest.approx(3, abs=0.01)


def test_rules_that_one_loads_are_everyones():
    first, second = team(2)
    second.system.load(parse_rules("00 #### / 10 1000"))
    first.system.frozen = True
    assert first.decide("0000") == "b" and first.system.size == 1


def test_unlike_learners_cannot_share():
    with pytest.raises(InputError, match="same detectors"):
        Learner(bits=3, commands=["a", "b"]).system.share_rules(team(1)[0].system)
