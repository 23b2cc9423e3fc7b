import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xcs_helpers import figures, learner_of, multiplexer

from animat.cfs.xcs.learner import Learner

NO_BREEDING = {"frozen": False, "ga_threshold": 1e9}
CHAIN = "0 : 0 experience=99\n0 : 1 prediction=-1\n1 : 0 prediction=100\n1 : 1 prediction=200 experience=99"

RULE = st.fixed_dictionaries(
    {
        "prediction": st.floats(1, 1000),
        "error": st.floats(0, 30),
        "fitness": st.floats(0.001, 1),
        "numerosity": st.integers(1, 20),
        "action_set_size": st.floats(1, 50),
        "experience": st.integers(0, 9),
    }
)


def slow_update(rules, payoff, gradient, beta=0.2, threshold=10):
    size, fitness = sum(r["numerosity"] for r in rules), sum(r["fitness"] for r in rules)
    for rule in rules:
        rule["experience"] += 1
        young = rule["experience"] < 1 / beta
        rate = 1 / rule["experience"] if young else beta
        share = rule["fitness"] / fitness if gradient and not young else 1
        rule["error"] += rate * (abs(payoff - rule["prediction"]) - rule["error"])
        rule["prediction"] += rate * share * (payoff - rule["prediction"])
        rule["action_set_size"] += rate * (size - rule["action_set_size"])
    kappas = [1 if r["error"] <= threshold else 0.1 * (r["error"] / threshold) ** -5 for r in rules]
    total = sum(kappa * rule["numerosity"] for kappa, rule in zip(kappas, rules))
    for kappa, rule in zip(kappas, rules):
        rule["fitness"] += beta * (kappa * rule["numerosity"] / total - rule["fitness"])


@given(st.lists(RULE, min_size=1, max_size=8), st.floats(0, 1000), st.booleans())
def test_the_update_agrees_with_the_definition(rules, payoff, gradient):
    texts = [f"{n:03b} : 1".replace("0", "#") for n in range(len(rules))]
    lines = [" ".join([text, *(f"{k}={v}" for k, v in rule.items())]) for text, rule in zip(texts, rules)]
    learner = learner_of("\n".join(lines), reward_range=1000, gradient=gradient, **NO_BREEDING)
    assert learner.act([1, 1, 1], explore=False) == 1
    learner.reward(payoff)
    slow_update(rules, payoff, gradient)
    for text, rule in zip(texts, rules):
        assert {name: figures(learner)[text][name] for name in rule} == pytest.approx(rule, abs=1e-9)


@pytest.mark.parametrize(("ending", "payoff"), [("terminated", 10), ("truncated", 110), ("goes on", 110)])
def test_only_termination_ends_the_future(ending, payoff):
    learner = learner_of(CHAIN, discount=0.5, **NO_BREEDING)
    assert learner.act([0], explore=False) == 0
    learner.reward(10, ending == "terminated", [1] if ending == "truncated" else None)
    learner.act([1], explore=False)
    assert figures(learner)["0 : 0"]["prediction"] == pytest.approx(0.2 * payoff)
    assert learner.xcs.error == pytest.approx(payoff)


def test_exploiting_can_leave_the_figures_alone():
    learner = learner_of(CHAIN, update_on_exploit=False, **NO_BREEDING)
    before = figures(learner)
    learner.act([1], explore=False)
    learner.reward(50)
    after = figures(learner)
    assert sum(own.pop("uses", 0) for own in after.values()) > 0
    assert (after, learner.xcs.error) == (before, 150)


def test_the_scale_of_the_rewards_makes_no_difference():
    inputs, payoffs = multiplexer(2, 3000)
    small, large = (Learner(6, 2, population=400).fit(inputs, payoffs * scale) for scale in (2**-10, 2**10))
    assert list(figures(small)) == list(figures(large))
    assert (large.predict(inputs).argmax(axis=1) == payoffs.argmax(axis=1)).mean() > 0.98


@pytest.mark.parametrize(("mistakes", "lessons"), [(0, 1), (4, 1 + 2 * 6)])
def test_a_mistake_is_rehearsed_without_being_made_again(mistakes, lessons):
    settings = {"explore_by": "step", "mistakes": mistakes, "rehearsals": 2}
    learner = learner_of(CHAIN, **settings, **NO_BREEDING)
    for bit, reward in [(0, -100)] + [(1, -1)] * 5:
        learner.act([bit], explore=False)
        learner.reward(reward)
    assert figures(learner)["0 : 0"]["experience"] == 99 + lessons
    assert sum(figures(learner)[text]["experience"] for text in ("1 : 0", "1 : 1")) == 99 + 5


def test_a_mistake_that_now_pays_is_rehearsed_as_it_now_is():
    learner = Learner(1, 1, explore_by="step", mistakes=4, rehearsals=50, wildcards=0, ga_threshold=1e9)
    for reward in (-100, 7):
        learner.act([1])
        learner.reward(reward)
        assert learner.predict([1]) == pytest.approx([reward], abs=0.01)


@pytest.mark.parametrize(
    ("settings", "early", "late"),
    [
        ({"explore": "alternate"}, 0.5, 0.5),
        ({"explore": "probability", "explore_probability": 0.2}, 0.2, 0.2),
        ({"explore": "changeover", "explore_probability": 0, "changeover_steps": 4000}, 0.75, 0),
    ],
)
def test_whole_episodes_are_explored_as_often_as_asked(settings, early, late):
    learner, purposes = Learner(1, 2, **settings), []
    for step in range(6000):
        learner.act([0])
        purposes.append(learner.xcs.exploring)
        learner.reward(1, terminated=step % 2 == 1)
    assert purposes[::2] == purposes[1::2]
    assert [np.mean(purposes[:2000]), np.mean(purposes[4000:])] == pytest.approx([early, late], abs=0.04)


@pytest.mark.parametrize(("patience", "tried"), [(0, {0}), (5, {0, 1})])
def test_a_long_wait_for_reward_makes_it_explore(patience, tried):
    settings = {"explore": "probability", "explore_probability": 0, "explore_by": "step"}
    learner = learner_of(
        "# : 0 prediction=0\n# : 1 prediction=-100", patience=patience, **settings, **NO_BREEDING
    )
    actions = []
    for _ in range(40):
        actions.append(learner.act([1]))
        learner.reward(-100 * actions[-1])
    assert set(actions[:6]) == {0} and set(actions) == tried
