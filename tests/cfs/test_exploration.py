"""How Holland's system explores: for how long, with held commands, and with trials of memory."""

import itertools
import random

import pytest

from animat.cfs.holland.learner import Learner
from animat.scenarios import Simulation, load


def exploration_at(step, scenario, overrides):
    simulation = Simulation(load(scenario, overrides))
    simulation.step(step)
    return simulation.agents[0].controller.output.conflict.exploration


def test_exploration_halves_after_a_quarter_of_the_scenarios_own_steps():
    scenario = {"steps": 400, "controller": {"holland": {"exploration": 0.4}}}
    assert exploration_at(101, scenario, {}) == pytest.approx(0.2)
    assert exploration_at(101, scenario, {"steps": 6000}) == pytest.approx(0.2)  # this says where to stop
    assert exploration_at(101, scenario, {"planned_steps": 200}) == pytest.approx(0.4 / 33)
    assert exploration_at(101, scenario, {"controller.holland.exploration_steps": 50}) == pytest.approx(
        0.4 / 33
    )


@pytest.mark.parametrize(
    ("hold", "reward", "ends", "mean"),
    [(4, 0, False, 25 / 12), (1, 0, False, 1), (4, -1, False, 1), (4, 0, True, 1)],
)
def test_a_drawn_command_is_held_until_a_fine_or_an_ending(hold, reward, ends, mean):
    # Holds last 1 + 1/2 + 1/3 + 1/4 steps on average, and one draw in 16 repeats the command by chance.
    learner = Learner(
        bits=1, commands=[*"abcdefghijklmnop"], exploration=1, exploration_steps=10**9, hold=hold
    )
    commands = []
    for _ in range(2000):
        commands.append(learner.decide("0"))
        learner.learn(reward, terminated=ends)
    assert 2000 / len(list(itertools.groupby(commands))) == pytest.approx(mean * 16 / 15, rel=0.07)


@pytest.mark.parametrize(("paid_steps", "expected"), [(1000, 0.0535), (50, 0)])
def test_it_explores_again_when_pay_that_came_often_has_fallen(paid_steps, expected):
    learner = Learner(bits=1, commands=["a", "b"], exploration=0.4, exploration_steps=1)

    def exploration_after(steps, reward):
        for _ in range(steps):
            learner.decide("0")
            learner.learn(reward)
        return learner.system.output.conflict.exploration

    assert exploration_after(paid_steps, 1) < 1e-5
    # In 1,000 steps the mean falls to 1/e of the best, of which 1% is forgotten: 0.1 x (1 - 0.368 / 0.792).
    assert exploration_after(1000, 0) == pytest.approx(expected, abs=0.0005)


def right_answers(learner, episodes, play):
    rng = random.Random(0)
    for _ in range(episodes):
        play(rng)
    learner.system.frozen = True
    return sum(play(rng) for _ in range(50))


def test_memory_picks_out_a_rare_cue_that_comes_in_the_middle_of_noise():
    learner = Learner(bits=[3, 2], commands=["a", "b"], memory=True, exploration_steps=3000)

    def play(rng):
        cue = rng.randrange(2)
        for step in range(8):
            noise = "111" if step == 7 else f"{rng.randrange(1, 7):03b}"
            right = learner.decide(noise, ("10", "01")[cue] if step == 3 else "00") == "ab"[cue]
            learner.learn(float(right and step == 7), terminated=step == 7)
        return right

    assert right_answers(learner, 2000, play) >= 47


def test_memory_keeps_the_first_of_many_messages_that_look_alike():
    learner = Learner(bits=1, commands=["0", "1"], memory=True, exploration_steps=2500)

    def play(rng):
        cards = rng.choices("01", k=12)
        for step, card in enumerate(cards):
            right = learner.decide(card) == cards[0]
            learner.learn(float(right), terminated=step == 11)
        return right

    assert right_answers(learner, 1200, play) >= 47
